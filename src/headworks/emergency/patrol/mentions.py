"""The eight kinds of thing that a note mentions, as offsets into its unchanged text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, cast

from headworks.emergency.kinds import work_kinds
from headworks.emergency.lexicon import lexicon
from headworks.emergency.patrol.clauses import BLANK, Clause, blank
from headworks.emergency.patrol.gazetteer import Gazetteer
from headworks.emergency.patrol.note import Reading

MentionType = Literal["work", "chainage", "address", "office", "risk_value", "event", "factor", "part"]
_Span = tuple[MentionType, int, int]

_LEAD_IN = re.compile(rf"[{BLANK},;.!?。、 ]*(?:但是?|不过|只是|就是|发现|发生|出现)*")
_TAIL = f"{BLANK},;.!?。、 \n"
# Causes that people name in their own words.
_CAUSES = frozenset({"flood", "debris", "vessel"})


@dataclass(frozen=True)
class Mention:
    type: MentionType
    text: str
    start: int
    end: int


def _description(clause: Clause, taken: Sequence[_Span]) -> _Span:
    """The words for what was seen: from the first sign, up to the last before anything else is mentioned."""
    signs = [sign for sign in clause.signs if not any(left <= sign.start < right for _, left, right in taken)]
    lead_in = _LEAD_IN.match(clause.said)
    start = signs[0].start if signs else clause.start + (lead_in.end() if lead_in else 0)
    end = clause.start + len(clause.said.rstrip(_TAIL))
    for _, left, right in taken:
        if left <= start < right:
            start = right
        elif start < left < end:
            end = max((sign.end for sign in signs if sign.end <= left), default=left)
    return "event", start, end


def _free(spans: Iterable[_Span]) -> list[_Span]:
    """The spans that overlap none before them, in the note's order."""
    kept: list[_Span] = []
    for kind, start, end in spans:
        if start < end and all(end <= left or right <= start for _, left, right in kept):
            kept.append((kind, start, end))
    return sorted(kept, key=lambda span: span[1])


def find_mentions(reading: Reading, gazetteer: Gazetteer, work_span: tuple[int, int] | None) -> tuple[Mention, ...]:
    """No two overlap. `work_span` is the name of the work that was settled on, however loosely it was written."""
    note = reading.note
    troubled = [clause for finding in reading.findings for clause in finding.troubled]
    events = [word.shifted(clause.start) for clause in troubled for word in gazetteer.events.find(clause.said)]
    sure = sorted((match for match in reading.names if match.is_sure), key=lambda m: (-m.quality, m.start, -m.end))
    reaches = [w for w in work_kinds().generic.find(note) if w.labels & {"fill", "cut"}]
    said = [(clause.start, word) for clause in reading.clauses for word in gazetteer.factors.find(clause.said)]
    factors = [word.shifted(start) for start, word in said]
    factors += [w for clause in reading.clauses for w in clause.words if w.labels & _CAUSES and w.end - w.start > 1]
    spans: list[_Span] = [("chainage", found.start, found.end) for found in reading.chainages]
    spans += [("work", *work_span)] if work_span else []
    spans += [("work", match.start, match.end) for match in sure]
    spans += [("office", found.start, found.end) for found in reading.offices]
    spans += [("address", found.start, found.end) for found in reading.addresses]
    spans += [("risk_value", *span) for span in reading.values]
    # What the graph knows by name stands. A trained tagger has the say over the rest.
    spans += [
        (cast(MentionType, label), start, end) for start, end, label in reading.tags if label != "event" or troubled
    ]
    spans += [("work", word.start, word.end) for word in reaches]
    spans += [("event", word.start, word.end) for word in events]
    spans += [("factor", word.start, word.end) for word in factors]
    rest = lexicon().words.find_longest_first(blank(note, [span[1:] for span in _free(spans)]))
    spans += [("part", w.start, w.end) for w in rest if w.labels & lexicon().parts and w.end - w.start > 1]
    taken = _free(spans)
    starts = [word.start for word in events] + [start for kind, start, _ in taken if kind == "event"]
    unnamed = [clause for clause in troubled if not any(clause.start <= start < clause.end for start in starts)]
    spans = _free([*taken, *(_description(clause, taken) for clause in unnamed)])
    return tuple(Mention(kind, note[start:end], start, end) for kind, start, end in spans)
