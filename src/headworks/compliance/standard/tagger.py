"""The tagger that reads a standard's sentences: the one that ships, or a store's own where that is sure."""

from collections.abc import Sequence
from typing import Protocol

from headworks.compliance.standard import network
from headworks.compliance.standard.clauses import table_numbers
from headworks.compliance.standard.marks import DEMANDS, ROLES, Marking, Span
from headworks.learning.tagging import Reader, Tag
from headworks.reading.comparisons import BEFORE
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold

_SURE = 0.9


class Marker(Protocol):
    def markings(self, text: str, lead_in: str = "") -> Sequence[Marking]:
        """Return the likeliest markings of a sentence, the best first."""
        ...


def tags_of(marking: Marking) -> list[Tag]:
    """Return the spans under the paper's seven labels."""
    return [Tag(start, end, "Rprop" if role in DEMANDS else role) for start, end, role in marking.spans]


def spans_of(text: str, tags: Sequence[Tag]) -> list[Span]:
    """Return the paper's labels as spans. A condition takes in the property and the comparison that lead up to it."""
    spans: list[Span] = []
    for start, end, label in tags:
        for part in ("cmp", "prop") if label == "ARprop" else ():
            if spans and spans[-1].role == part and not text[spans[-1].end : start].strip():
                start = spans.pop().start
        if label == "Rprop":
            is_compared = bool(spans) and spans[-1].role == "cmp" and BEFORE.search(fold(text[spans[-1].start : end]))
            is_a_limit = is_compared or find_quantities(text[start:end]) or table_numbers(text[start:end])
            spans.append(Span(start, end, "limit" if is_a_limit else "feature"))
        else:
            spans += [Span(start, end, role) for role in ROLES if role == label]
    return spans


class ClauseTagger:
    """One wrong tag can turn a rule round, so a store's `model` is heeded only where it is sure of every one."""

    def __init__(self, model: Reader | None = None) -> None:
        self._model = model

    def markings(self, text: str, lead_in: str = "") -> Sequence[Marking]:
        tags = self._model.read_all([text])[0].tags if self._model else {}
        if min(tags.values(), default=0) < _SURE:
            return network.shipped().markings(text, lead_in)
        return [network.shipped().with_links(text, lead_in, spans_of(text, list(tags)))]

    def tag(self, text: str) -> Sequence[Tag]:
        tags = self._model.read_all([text])[0].tags if self._model else {}
        return tuple(tags) if min(tags.values(), default=0) >= _SURE else tags_of(network.shipped().markings(text)[0])
