"""A whole note: the places that it names, and the trouble that it reports at each."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from headworks.emergency.lexicon import lexicon, parts_in
from headworks.emergency.patrol.clauses import BLANK, Clause, blank, clauses
from headworks.emergency.patrol.gazetteer import Gazetteer
from headworks.emergency.patrol.names import NameMatch, Names
from headworks.emergency.patrol.symptoms import BENIGN, likelihoods
from headworks.learning.tagging import Tag, Tagger
from headworks.messages import HeadworksError
from headworks.text.chainage import WrittenChainage, find_chainages
from headworks.text.folding import fold, is_chinese
from headworks.text.phrases import Phrase

MAX_NOTE_LENGTH = 2000

# 风险量值为6.1; "risk value of 6.1"
_RISK_VALUE = re.compile(r"(?:风险量?值|量值|risk (?:value|score))[ :=是为约]{0,3}(?:of |is )?(\d{1,2}(?:\.\d{1,2})?)")
_TELLING = frozenset({"gate", "pipe", "fuel"})
_WHERE = re.compile(r"\b(?:on|in|at|along|of|the|and|is|are|was|were)\b")
_SAW_NONE = re.compile("无|[未没]有?(?:见|发现|看)")
_WORD = re.compile(r"[一-鿿a-z]{2}")
# How likely trouble must be for a clause to report it, and how unlikely for a note to be called clear.
_TROUBLE, _TROUBLE_WITH_A_SIGN, _DOUBT, _DOUBT_WITH_A_SIGN = 0.6, 0.3, 0.45, 0.12
_DOUBT_WITH_A_NEGATION = 0.3


class _Place(NamedTuple):
    start: int
    end: int
    is_name: bool


@dataclass(frozen=True)
class Finding:
    """Trouble at one place. `place` is the stretch of the note that says where; `context` is all that bears on it."""

    troubled: tuple[Clause, ...]
    context: tuple[Clause, ...]
    place: tuple[int, int]

    @cached_property
    def likelihoods(self) -> Mapping[str, float]:
        return likelihoods(self.context)

    @cached_property
    def hazards(self) -> Mapping[str, float]:
        return {name: p for name, p in self.likelihoods.items() if name in lexicon().hazards and p > 1e-5}

    @cached_property
    def said(self) -> str:
        return " ".join(clause.said.replace(BLANK, " ") for clause in self.context)

    @cached_property
    def parts(self) -> frozenset[str]:
        return parts_in(self.said)

    def apart(self) -> list["Finding"]:
        """Each clause, and each item of a list of signs, as a finding of its own."""
        pieces = [piece for clause in self.troubled for piece in clause.pieces()]
        return [replace(self, troubled=(piece,), context=(piece,)) for piece in pieces if len(pieces) > 1]


@dataclass(frozen=True)
class Reading:
    """`is_clear` only where the note says that nothing is wrong, and nothing in it is in doubt."""

    note: str
    offices: Sequence[Phrase]
    addresses: Sequence[Phrase]
    names: Sequence[NameMatch]
    chainages: Sequence[WrittenChainage]
    values: Sequence[tuple[int, int]]
    clauses: Sequence[Clause]
    findings: Sequence[Finding]
    is_clear: bool
    tags: Sequence[Tag]


def _trouble(clause: Clause) -> float:
    if clause.has("hazard_name") or clause.has("trouble"):
        return 1.0
    parts = [(w.start - clause.start, w.end - clause.start) for w in clause.words if w.labels <= lexicon().parts]
    # What is left of "no cracks on the slope" only says where.
    if not _WORD.search(_WHERE.sub("", blank(clause.said, parts))) and not clause.signs:
        return 0.0
    chances = likelihoods([clause])
    return 1 - sum(chances[label] for label in BENIGN)


def _place_runs(spans: Sequence[_Place], parts: Sequence[Clause], troubled: Sequence[Clause]) -> list[tuple[int, int]]:
    """Places with nothing reported between them are one place (湍河渡槽，K36+400), unless they are stops on a round."""
    reported = [clause for clause in parts if clause in troubled or clause.reassures]
    stops = [clause.end for clause in parts if clause.said[-1] in ",;。.!"]
    runs: list[_Place] = []
    for place in sorted(spans):
        last = runs[-1] if runs else None
        moved_on = last and last.is_name and place.is_name and any(last.end < at <= place.start for at in stops)
        if last and not moved_on and not any(last.end < clause.end <= place.start for clause in reported):
            runs[-1] = _Place(last.start, max(place.end, last.end), last.is_name or place.is_name)
        else:
            runs.append(place)
    return [(run.start, run.end) for run in runs]


def _place_of(clause: Clause, runs: Sequence[tuple[int, int]], parts: Sequence[Clause]) -> tuple[int, int]:
    """The last place before a clause, unless its own sentence names one only after it."""
    sentence = [other for other in parts if other.sentence == clause.sentence]
    before = [run for run in runs if run[0] < clause.end]
    after = [run for run in runs if run[0] >= clause.end]
    if before and before[-1][1] > sentence[0].start:
        return before[-1]
    if before and after and after[0][0] < sentence[-1].end:
        cleared = any(other.reassures for other in parts if before[-1][0] <= other.start < clause.start)
        return after[0] if cleared else before[-1]
    return before[-1] if before else after[0] if after else (0, 0)


def _findings(parts: Sequence[Clause], trouble: Mapping[Clause, float], spans: Sequence[_Place]) -> list[Finding]:
    troubled = [c for c in parts if trouble[c] >= (_TROUBLE_WITH_A_SIGN if c.signs else _TROUBLE)]
    if not troubled:
        # Trouble may show only in the clauses together, or in none of them: the planner weighs it.
        troubled = [clause for clause in parts if trouble[clause] >= _DOUBT_WITH_A_SIGN]
    runs = _place_runs(spans, parts, troubled)
    at: dict[tuple[int, int], list[Clause]] = defaultdict(list)
    for clause in parts:
        at[_place_of(clause, runs, parts)].append(clause)
    findings = []
    for place, here in at.items():
        if own := [clause for clause in here if clause in troubled]:
            sentences = {clause.sentence for clause in own}
            context = [c for c in here if c.sentence in sentences and (trouble[c] > 0.1 or c.words or c in own)]
            findings.append(Finding(tuple(own), tuple(context), place))
    return findings


def _leaves_doubt(clause: Clause, trouble: float) -> bool:
    """Calling trouble clear is the worst mistake, so whatever is not accounted for counts against it."""
    if clause.supposes or clause.has("doubt") or lexicon().named_in(clause.said):
        return True
    # A negation that denied no known trouble may be the trouble: 还没有下来, "no freeboard left".
    if clause.has("no") or clause.has("denial"):
        saw_none = not clause.has("no") and _SAW_NONE.search(clause.said)
        return clause.said.isascii() or trouble >= (_DOUBT_WITH_A_NEGATION if saw_none else _DOUBT_WITH_A_SIGN / 2)
    wary = bool(clause.signs) or (clause.contrasts and not clause.reassures)
    return trouble >= (_DOUBT_WITH_A_SIGN if wary else _DOUBT)


def _is_clear(parts: Sequence[Clause], trouble: Mapping[Clause, float], names_a_place: bool, note: str) -> bool:
    if any(_leaves_doubt(clause, trouble[clause]) for clause in parts):
        return False
    groups = lexicon().words.labels_in(note)
    of_a_patrol = names_a_place or bool(groups & {"patrol", "canal", "water", *lexicon().parts, *lexicon().signs})
    reassured = any(clause.reassures for clause in parts) or (is_chinese(note) and likelihoods(parts)["clear"] > 0.9)
    return of_a_patrol and reassured and not note.rstrip().endswith(("?", "？", "吗"))


def _silent_part(note: str, match: NameMatch) -> list[tuple[int, int]]:
    """A name says nothing of the trouble, except for the gate, pipe or gas that the trouble may be with."""
    tail = note[match.proper_end : match.end]
    telling = [word.shifted(match.proper_end) for word in lexicon().words.find(tail) if word.labels & _TELLING]
    edges = [match.start, *(edge for word in telling for edge in word[:2]), match.end - tail.endswith("闸")]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


def read_note(note: str, gazetteer: Gazetteer, names: Names, tagger: Tagger | None) -> Reading:
    if not note.strip():
        raise HeadworksError("error.empty_note")
    if len(note) > MAX_NOTE_LENGTH:
        raise HeadworksError("error.long_note", limit=MAX_NOTE_LENGTH, length=len(note))
    offices, chainages = gazetteer.office_names.find(note), find_chainages(note)
    matches = names.find(note, offices)
    sure = [match for match in matches if match.is_sure]

    def stands_alone(found: Phrase) -> bool:
        """The 沙河 of 沙河渡槽 is no office."""
        return not any(
            m.start <= found.start and found.end <= m.end and m.work.office_id not in found.labels for m in sure
        )

    offices = list(filter(stands_alone, offices))
    addresses = list(filter(stands_alone, gazetteer.addresses.find(note)))
    values = [match.span(1) for match in _RISK_VALUE.finditer(fold(note))]
    places = [_Place(m.start, m.end, True) for m in sure] + [_Place(c.start, c.end, False) for c in chainages]
    proper = [span for match in sure for span in _silent_part(note, match)]
    proper += [found[:2] for found in (*offices, *addresses)] + [found[:2] for found in chainages]
    parts = clauses(note, proper, [place.start for place in places], gazetteer.events)
    trouble = {clause: _trouble(clause) for clause in parts}
    is_clear = _is_clear(parts, trouble, bool(places or offices), note)
    tags = tagger.tag(note) if tagger else ()
    # A trained tagger may put a clause before the planner that the rules passed over. It never clears one.
    for clause in parts if max(trouble.values(), default=0) < _DOUBT_WITH_A_SIGN else ():
        if any(tag.label == "event" and note[tag.start : tag.end] in clause.said for tag in tags):
            trouble[clause] = _DOUBT_WITH_A_SIGN
    findings = [] if is_clear else _findings(parts, trouble, places)
    return Reading(note, offices, addresses, matches, chainages, values, parts, findings, is_clear, tags)
