"""The eight kinds of thing that a note mentions, as offsets into its unchanged text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from headworks.emergency.kinds import work_kinds
from headworks.emergency.lexicon import lexicon
from headworks.emergency.patrol.clauses import BLANK, Clause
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


def _event_spans(clause: Clause, gazetteer: Gazetteer) -> list[_Span]:
    """An event by its name; or else the words that describe it, from the first sign on."""
    if named := gazetteer.events.find(clause.said):
        return [("event", clause.start + word.start, clause.start + word.end) for word in named]
    lead_in = _LEAD_IN.match(clause.said)
    start = clause.signs[0].start if clause.signs else clause.start + (lead_in.end() if lead_in else 0)
    return [("event", start, clause.start + len(clause.said.rstrip(_TAIL)))]


def _free(spans: Iterable[_Span]) -> list[_Span]:
    """The spans that overlap none before them. An event's words give way to what stands inside them."""
    kept: list[_Span] = []
    for kind, start, end in spans:
        for _, left, right in sorted(kept, key=lambda span: span[1]) if kind == "event" else ():
            start, end = (right, end) if left <= start < right else (start, min(end, left) if start < left else end)
        if start < end and all(end <= left or right <= start for _, left, right in kept):
            kept.append((kind, start, end))
    return sorted(kept, key=lambda span: span[1])


def find_mentions(reading: Reading, gazetteer: Gazetteer, work_span: tuple[int, int] | None) -> tuple[Mention, ...]:
    """No two overlap. `work_span` is the name of the work that was settled on, however loosely it was written."""
    note = reading.note
    troubled = [clause for finding in reading.findings for clause in finding.troubled]
    events = [span for clause in troubled for span in _event_spans(clause, gazetteer)]
    sure = sorted((match for match in reading.names if match.is_sure), key=lambda m: (-m.quality, m.start, -m.end))
    reaches = [w for w in work_kinds().generic.find(note) if w.labels & {"fill", "cut"}]
    said = [(clause.start, word) for clause in reading.clauses for word in gazetteer.factors.find(clause.said)]
    factors = [word.shifted(start) for start, word in said]
    factors += [w for clause in reading.clauses for w in clause.words if w.labels & _CAUSES and w.end - w.start > 1]
    parts = [word for word in lexicon().words.find(note) if word.labels & lexicon().parts and word.end - word.start > 1]
    spans: list[_Span] = [("chainage", found.start, found.end) for found in reading.chainages]
    spans += [("work", *work_span)] if work_span else []
    spans += [("work", match.start, match.end) for match in sure]
    spans += [("office", found.start, found.end) for found in reading.offices]
    spans += [("address", found.start, found.end) for found in reading.addresses]
    spans += [("risk_value", *span) for span in reading.values]
    spans += [("work", word.start, word.end) for word in reaches]
    spans += events
    spans += [("factor", word.start, word.end) for word in factors]
    spans += [("part", word.start, word.end) for word in parts]
    return tuple(Mention(kind, note[start:end], start, end) for kind, start, end in _free(spans))
