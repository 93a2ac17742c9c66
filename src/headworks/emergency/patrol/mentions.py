"""The eight kinds of thing that a note mentions, as offsets into its unchanged text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, cast

from headworks.emergency.kinds import work_kinds
from headworks.emergency.lexicon import lexicon
from headworks.emergency.patrol.gazetteer import Gazetteer
from headworks.emergency.patrol.note import Reading
from headworks.emergency.patrol.troubles import Trouble

MentionType = Literal["work", "chainage", "address", "office", "risk_value", "event", "factor", "part"]
_Span = tuple[MentionType, int, int]

# Causes that people name in their own words.
_CAUSES = frozenset({"flood", "debris", "vessel"})


@dataclass(frozen=True)
class Mention:
    type: MentionType
    text: str
    start: int
    end: int


def _description(trouble: Trouble, taken: Sequence[_Span]) -> _Span:
    """The words for what was seen: from the first sign, up to the last before anything else is mentioned."""
    signs = [sign for sign in trouble.signs if not any(left <= sign.start < right for _, left, right in taken)]
    start, end = signs[0].start if signs else trouble.start, trouble.end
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
    troubled = list(dict.fromkeys(finding.trouble for finding in reading.findings))
    events = [word.shifted(trouble.start) for trouble in troubled for word in gazetteer.events.find(trouble.said)]
    sure = sorted((match for match in reading.names if match.is_sure), key=lambda m: (-m.quality, m.start, -m.end))
    reaches = [w for w in work_kinds().generic.find(note) if w.labels & {"fill", "cut"}]
    words = lexicon().words.find_longest_first(note)
    causes = [word for word in words if word.labels & _CAUSES and word.end - word.start > 1]
    factors = [*gazetteer.factors.find(note), *causes] if troubled else []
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
    spans += [("part", w.start, w.end) for w in words if w.labels & lexicon().parts and w.end - w.start > 1]
    taken = _free(spans)
    starts = [word.start for word in events] + [start for kind, start, _ in taken if kind == "event"]
    unnamed = [own for own in troubled if not any(own.start <= start < own.end for start in starts)]
    spans = _free([*taken, *(_description(trouble, taken) for trouble in unnamed)])
    return tuple(Mention(kind, note[start:end], start, end) for kind, start, end in spans)
