"""A whole note: the places that it names, and the trouble that it reports at each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from headworks.emergency.kinds import RIVER
from headworks.emergency.lexicon import lexicon
from headworks.emergency.patrol.clearance import left_over, reassurances
from headworks.emergency.patrol.gazetteer import Gazetteer
from headworks.emergency.patrol.names import NameMatch, Names
from headworks.emergency.patrol.stops import Stop, places_of, stops_of, with_corrections
from headworks.emergency.patrol.troubles import Span, Trouble, troubles_in, with_plain_stances, withdrawn
from headworks.learning.tagging import Tag, Tagger
from headworks.messages import HeadworksError
from headworks.reading.reader import Mark, Marked, read
from headworks.text.chainage import WrittenChainage, find_chainages
from headworks.text.folding import fold
from headworks.text.phrases import Phrase

MAX_NOTE_LENGTH = 2000
NOWHERE: Span = (0, 0)
_LETTERS_OF_A_NAME = 2

# 风险量值为6.1; "risk value of 6.1"
_RISK_VALUE = re.compile(r"(?:风险量?值|量值|risk (?:value|score))[ :=是为约]{0,3}(?:of |is )?(\d{1,2}(?:\.\d{1,2})?)")


@dataclass(frozen=True)
class Finding:
    """Trouble at one place. `place` is the stretch of the note that says where."""

    trouble: Trouble
    place: Span = NOWHERE
    is_elsewhere: bool = False


@dataclass(frozen=True)
class Reading:
    """Names and chainages that the note withdraws are left out. `left_over` are the clauses that bar an all-clear."""

    note: str
    offices: Sequence[Phrase]
    addresses: Sequence[Phrase]
    names: Sequence[NameMatch]
    chainages: Sequence[WrittenChainage]
    values: Sequence[Span]
    findings: Sequence[Finding]
    left_over: Sequence[Span]
    is_clear: bool
    tags: Sequence[Tag]


def _is_withdrawn(marked: Marked, start: int, end: int) -> bool:
    mark = marked.mark_at(start, end)
    return mark.label == "at" and mark.stance in ("corrected", "denied")


def _names_other_works(mark: Mark, accounted_for: Sequence[WrittenChainage | Phrase]) -> bool:
    """An office and its chainages are the canal's, unless something else is named beside them."""
    letters = enumerate(mark.text, mark.start)
    rest = [own for at, own in letters if own.isalpha() and not any(o.start <= at < o.end for o in accounted_for)]
    return len(rest) >= _LETTERS_OF_A_NAME


def _mentions(
    marked: Marked, sure: Sequence[NameMatch], chainages: Sequence[WrittenChainage], offices: Sequence[Phrase]
) -> Iterator[Stop]:
    """What the reader takes for another owner's works is the canal's all the same if a manual has its name."""
    for match in sure:
        yield Stop(match.start, match.end, frozenset(("name",)), _is_withdrawn(marked, match.start, match.end))
    for found in chainages:
        yield Stop(found.start, found.end, frozenset(("chainage",)), _is_withdrawn(marked, found.start, found.end))
    known = [(own.start, own.end) for own in sure if own.work.kind != RIVER and own.basis == "name"]
    known += [found[:2] for found in offices if found.end - found.start > 2]
    for mark in marked.marks():
        is_known = any(start < mark.end and mark.start < end for start, end in known)
        if mark.label == "elsewhere" and not is_known and _names_other_works(mark, [*chainages, *offices]):
            yield Stop(mark.start, mark.end, frozenset(), mark.stance == "corrected", is_elsewhere=True)


def _findings(
    troubles: Sequence[Trouble], stops: Sequence[Stop], note: str, reported: Sequence[Span]
) -> Iterator[Finding]:
    for trouble in troubles:
        places = places_of(trouble, stops, note, reported)
        yield from [Finding(trouble, stop[:2], stop.is_elsewhere) for stop in places] or [Finding(trouble)]


def read_note(note: str, gazetteer: Gazetteer, names: Names, tagger: Tagger | None) -> Reading:
    if not note.strip():
        raise HeadworksError("error.empty_note")
    if len(note) > MAX_NOTE_LENGTH:
        raise HeadworksError("error.long_note", limit=MAX_NOTE_LENGTH, length=len(note))
    marked, offices, chainages = read("note", note), gazetteer.office_names.find(note), find_chainages(note)
    matches = names.find(note, offices)
    sure = [match for match in matches if match.is_sure]

    def stands_alone(found: Phrase) -> bool:
        """The 沙河 of 沙河渡槽 is no office."""
        return not any(
            m.start <= found.start and found.end <= m.end and m.work.office_id not in found.labels for m in sure
        )

    offices = list(filter(stands_alone, offices))
    addresses = list(filter(stands_alone, gazetteer.addresses.find(note)))
    proper = [(match.start, match.end) for match in sure] + [found[:2] for found in (*offices, *addresses)]
    proper += [(found.start, found.end) for found in chainages]
    marked = with_plain_stances(marked, proper)
    # A tagger that a user has trained may put a clause before the planner. It never clears one.
    tags = tagger.tag(note) if tagger else ()
    events = [found[:2] for found in (*gazetteer.events.find(note), *lexicon().names.find(note))]
    troubles = troubles_in(marked, proper, events + [tag[:2] for tag in tags if tag.label == "event"])
    reassuring, doubts = reassurances(marked), left_over(marked, proper)
    taken_back = withdrawn(marked)
    reported = [*reassuring, *((trouble.start, trouble.end) for trouble in (*troubles, *taken_back))]
    stops = stops_of(list(_mentions(marked, sure, chainages, offices)), note, reported)
    stops, moved = with_corrections(stops, taken_back, reported)
    troubles = sorted((*troubles, *moved), key=lambda trouble: trouble.start)
    void = [stop for stop in stops if stop.is_withdrawn or stop.is_elsewhere]

    def stands(start: int) -> bool:
        return not any(stop.start <= start < stop.end for stop in void)

    return Reading(
        note,
        [found for found in offices if not _is_withdrawn(marked, found.start, found.end)] or offices,
        addresses,
        [match for match in matches if stands(match.start)],
        [found for found in chainages if stands(found.start)],
        [match.span(1) for match in _RISK_VALUE.finditer(fold(note))],
        list(_findings(troubles, stops, note, reported)),
        doubts,
        bool(reassuring) and not troubles and not doubts,
        tags,
    )
