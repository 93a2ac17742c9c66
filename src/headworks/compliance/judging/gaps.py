"""What could not be read, in a report or in a clause, and the verdicts that it takes away."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from headworks.compliance.in_force import StandardClause
from headworks.compliance.judging.branches import Judged
from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.rules import Rule
from headworks.compliance.sheet.entries import Quote
from headworks.compliance.terms import wording
from headworks.conditions.logic import leaves
from headworks.documents.model import Block, Document, Locator, Notice, Paragraph, Table
from headworks.documents.notices import GAP
from headworks.messages import Message
from headworks.reading.numbers import find_quantities
from headworks.reading.sentences import sentences

_REASSURING = ("pass", "not_applicable")
_HEADER_ROWS, _LONGEST_CONTEXT = 2, 400
_Place = tuple[object, ...]


def _place(file: int, locator: Locator) -> _Place:
    """Return the row or the paragraph."""
    return (file, locator.table, locator.row) if locator.table else (file, *locator[1:4])


def _column(file: int, locator: Locator) -> _Place:
    return file, locator.table, "column", locator.column


def _words_around(gap: Notice, block: Block) -> str:
    """Return a gap's row with its header, or its sentence. One on a line of its own has the sentence before it."""
    if isinstance(block, Table):
        row, column = gap.locator.row, gap.locator.column
        headers = (block.grid.get(n, {}).get(column) for n in range(1, _HEADER_ROWS + 1))
        cells = (*filter(None, headers), *block.grid.get(row, {}).values())
        return " ".join((block.caption, *(cell.text for cell in dict.fromkeys(cells))))[:_LONGEST_CONTEXT]
    own = [sentence.text for sentence in sentences(block.text)]
    return " ".join([text for text in own if GAP in text] or own[-1:])[-_LONGEST_CONTEXT:]


def _topics(text: str) -> Iterator[str]:
    """Yield the things and the properties that a text names, and each pair of characters that no list knows."""
    said = wording(text)
    yield from (term.name for term in said.terms if term.kind in ("thing", "property"))
    unlisted = [term for term in said.terms if term.kind == "word"]
    yield from (one.name + other.name for one, other in pairwise(unlisted) if one.end >= other.start - 1)


def _names(rule: Rule) -> Iterator[str]:
    yield from (rule.measure(), *rule.features, *(leaf.name for leaf in leaves(rule.when)))
    yield from (name for limit in rule.limits for addend in limit for name in addend.names)


class Gaps:
    """A report's gaps, by their places and by what the words around them speak of."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._wide = next((gap for own in documents for gap in own.gaps if gap.is_a_wide_gap), None)
        self._by_place: dict[_Place, Notice] = {}
        self._by_topic: dict[str, Notice] = {}
        self._asides = [(n, one) for n, own in enumerate(documents) for one in own.paragraphs if one.locator.aside]
        for file, document in enumerate(documents):
            for gap in (own for own in document.gaps if own.block >= 0):
                self._note(file, gap, document.blocks[gap.block])

    def _note(self, file: int, gap: Notice, block: Block) -> None:
        place = _place(file, block.locator if isinstance(block, Paragraph) else gap.locator)
        if gap.locator.column and gap.locator.row <= _HEADER_ROWS:
            self._by_place.setdefault(_column(file, gap.locator), gap)
        if self._by_place.setdefault(place, gap) is gap or gap.locator.column:
            for topic in _topics(_words_around(gap, block)):
                self._by_topic.setdefault(topic, gap)

    def _at(self, quotes: Sequence[Quote]) -> Notice | None:
        places = (place for own in quotes for place in (_place(*own[:2]), _column(*own[:2])))
        return next((self._by_place[place] for place in places if place in self._by_place), None)

    def _bearing_on(self, rule: Rule, outcome: Outcome) -> Notice | None:
        """A failure stands unless its own words have a gap. What is missing may be in a gap that speaks of it."""
        if outcome.verdict == "fail":
            return self._at([own for own in outcome.quotes if GAP in own.words])
        topics = (topic for name in _names(rule) for topic in _topics(name)) if self._by_topic else ()
        near = self._at(outcome.quotes) or next((self._by_topic[own] for own in topics if own in self._by_topic), None)
        return near or (self._wide if outcome.verdict in _REASSURING else None)

    def _unweighed_note(self, outcome: Outcome, judged: Sequence[Judged]) -> Paragraph | None:
        """Return a footnote to the value that gives a like number, such as 下游段为0.4m, and was not judged."""
        if outcome.verdict != "pass" or outcome.value is None or not self._asides:
            return None
        place, dimension = _place(*outcome.value.quote[:2]), outcome.value.quantity.dimension
        weighed = {own.locator for _, other in judged for own in other.quotes}
        notes = (own for file, own in self._asides if _place(file, own.locator) == place and own.locator not in weighed)
        return next(
            (own for own in notes if any(q.quantity.dimension == dimension for q in find_quantities(own.text))), None
        )

    def _reason(self, clause: StandardClause, pair: Judged, judged: Sequence[Judged]) -> Message | None:
        entry, outcome = pair
        if outcome.verdict == "manual":
            return None
        if clause.has_a_gap and not entry.corrected and outcome.verdict in _REASSURING:
            return Message.of("review.clause_gap")
        if gap := self._bearing_on(entry.rule, outcome):
            return Message.of("review.report_gap", where=gap.locator, cause=gap.message)
        if note := self._unweighed_note(outcome, judged):
            return Message.of("review.footnote", text=note.text[:_LONGEST_CONTEXT])
        return None

    def allowed_for(self, clause: StandardClause, judged: Sequence[Judged]) -> list[Judged]:
        """Return a clause's outcomes, with each that a gap bears on left to a person."""
        reasons = (self._reason(clause, pair, judged) for pair in judged)
        return [
            (entry, replace(outcome, verdict="manual", reason=reason) if reason else outcome)
            for (entry, outcome), reason in zip(judged, reasons, strict=True)
        ]
