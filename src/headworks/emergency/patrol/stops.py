"""The places that a note names, and which trouble is at which."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from headworks.emergency.patrol.troubles import Span, Trouble
from headworks.reading.sentences import clauses, sentences

# K15+500[和]K30+200堤脚冒浑水 is at both.
_AND = re.compile(r"[和及与跟、/]|还有|\band\b|^[,，]$")


class Stop(NamedTuple):
    """A place in a note. One that `is_elsewhere` is on works that are not the canal's."""

    start: int
    end: int
    forms: frozenset[Literal["name", "chainage"]]
    is_withdrawn: bool = False
    is_elsewhere: bool = False


def _are_one(first: Stop, second: Stop, note: str, reported: Sequence[Span]) -> bool:
    """Whether two mentions with nothing reported between them are of one place: 湍河渡槽，K36+400."""
    if second.start < first.end:
        return True
    between = note[first.end : second.start]
    if first.is_withdrawn != second.is_withdrawn or any(first.end <= at < second.start for at, _ in reported):
        return False
    if "chainage" in first.forms & second.forms:
        return False
    # In 某水库放水，滏阳河渡槽…, the reservoir is only the cause.
    if first.is_elsewhere and "name" in second.forms and len(clauses(f"{between}.")) > 1:
        return False
    is_listed = _AND.search(between) is not None or len(clauses(f"{between}.")) > 1
    return not (is_listed and "name" in first.forms & second.forms)


def stops_of(mentions: Sequence[Stop], note: str, reported: Sequence[Span]) -> list[Stop]:
    """Join the mentions of one place. `reported` are the note's troubles and reassurances."""
    stops: list[Stop] = []
    for stop in sorted(mentions, key=lambda own: own[:2]):
        if stops and _are_one(stops[-1], stop, note, reported):
            first = stops.pop()
            is_elsewhere = first.is_elsewhere or stop.is_elsewhere
            stop = Stop(
                first.start, max(first.end, stop.end), first.forms | stop.forms, first.is_withdrawn, is_elsewhere
            )
        stops.append(stop)
    return stops


def with_corrections(
    stops: Sequence[Stop], taken_back: Sequence[Trouble], reported: Sequence[Span]
) -> tuple[list[Stop], list[Trouble]]:
    """Return the places, and the troubles that were not taken back but only moved.

    A correction that ends on a new place, and reports nothing there, is of the place: 甲闸卡阻，更正，是乙闸. Where no
    other place is given, it is not.
    """
    if all(stop.is_withdrawn for stop in stops) and taken_back:
        return [stop._replace(is_withdrawn=False) for stop in stops], []
    if len(stops) < 2 or stops[-1].is_withdrawn or any(start >= stops[-1].start for start, _ in reported):
        return list(stops), []
    moved = [trouble for trouble in taken_back if trouble.start >= stops[0].start]
    first = next((stop for stop in reversed(stops) if moved and stop.start <= moved[0].start), None)
    corrected = [stop._replace(is_withdrawn=True) if stop is first else stop for stop in stops]
    return corrected, [replace(trouble, stance="stated") for trouble in moved[:1]]


def _nearest(trouble: Trouble, stops: Sequence[Stop], note: str, reported: Sequence[Span]) -> Stop | None:
    """Return the last place before a trouble, unless that is done with and the trouble's own comes after it."""
    before, after = [s for s in stops if s.start < trouble.end], [s for s in stops if s.start >= trouble.end]
    if not before or not after:
        return next(iter(before[-1:] + after[:1]), None)
    clause = next(own for own in clauses(note) if trouble.end <= own.end)
    # "The bank has failed at K196+800" has its place in its own clause.
    ends_with_a_place = after[0].start < clause.end and not any(after[0].start <= at < clause.end for at, _ in reported)
    if ends_with_a_place and before[-1].end <= min(clause.start, trouble.start):
        return after[0]
    sentence = next(own for own in sentences(note) if trouble.start < own.end)
    is_done_with = any(before[-1].end <= start < trouble.start for start, _ in reported)
    bound = after[1].start if len(after) > 1 else len(note)
    has_its_own = any(after[0].start <= start < bound for start, _ in reported)
    return after[0] if is_done_with and not has_its_own and after[0].start < sentence.end else before[-1]


def places_of(trouble: Trouble, stops: Sequence[Stop], note: str, reported: Sequence[Span]) -> list[Stop]:
    """Return where a trouble is: at one place, at each of a list, or at the place that corrects the one first given."""
    stop = _nearest(trouble, stops, note, reported)
    if stop is None:
        return []
    if stop.is_withdrawn:
        standing = [own for own in stops if not own.is_withdrawn]
        free = [own for own in standing if not any(0 <= start - own.end < 3 for start, _ in reported)]
        later = [own for own in free if own.start > stop.start]
        return later[:1] or free[-1:]
    listed = [stop]
    for other in reversed(stops[: stops.index(stop)]):
        between = note[other.end : listed[0].start]
        is_apart = other.is_withdrawn or any(other.end <= start < listed[0].start for start, _ in reported)
        if is_apart or len(between) > 12 or not _AND.search(between):
            break
        listed.insert(0, other)
    return listed
