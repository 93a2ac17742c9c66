"""The clause tagger's network: its input, the columns of its output, and the markings that those give."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.resources import files

import numpy as np

from headworks.compliance.standard.links import link_chances
from headworks.compliance.standard.marks import ROLES, SORTS, Marking, Span
from headworks.learning.viterbi import Scores, best_paths
from headworks.reading.student import SmallNetwork, softmax
from headworks.reading.tokens import Token, entry_of, tokens

WEIGHTS = files("headworks.compliance").joinpath("data", "tagger.npz")
OPENING, AFTER_THE_LEAD_IN = "<clause>", "<item>"
# Mark 0 is outside every span. Each role then has one for its first token, and one for the others.
MARKS, LINK_WIDTH = 1 + 2 * len(ROLES), 48
MARK_COLUMNS, SORT_COLUMNS = slice(0, MARKS), slice(MARKS, MARKS + len(SORTS))
LINK_COLUMNS = slice(SORT_COLUMNS.stop, SORT_COLUMNS.stop + 2 * LINK_WIDTH)
_TOKENS_OF_A_LEAD_IN, _CANDIDATES, _WORTH_TRYING = 24, 6, 0.02


def words_before(lead_in: str) -> list[str]:
    """Return what the network reads before a sentence. Its last row has the scores for the sentence's sort."""
    return [OPENING, *(token.word for token in tokens(lead_in)[-_TOKENS_OF_A_LEAD_IN:]), AFTER_THE_LEAD_IN]


def entries_of(words: Sequence[str]) -> list[str]:
    return [word if word in (OPENING, AFTER_THE_LEAD_IN) else entry_of(word) for word in words]


def _stretches(path: Sequence[int]) -> list[tuple[int, int, int]]:
    """Return the first token, the last token and the role of each span."""
    found: list[tuple[int, int, int]] = []
    for at, mark in enumerate(path):
        role, goes_on = divmod(mark - 1, 2)
        if mark and goes_on and found and found[-1][1:] == (at - 1, role):
            found[-1] = found[-1][0], at, role
        elif mark:
            found.append((at, at, role))
    return found


@dataclass(frozen=True)
class Network:
    """`outputs` gives a row for each word. `weights` are the CRF's transitions and the link head's."""

    outputs: Callable[[Sequence[str]], Scores]
    weights: Mapping[str, Scores]

    def markings(self, text: str, lead_in: str = "") -> list[Marking]:
        """Return the likeliest markings of a sentence, the best first."""
        found, before = tokens(text), words_before(lead_in)
        if not found:
            return [Marking("definition")]
        rows = self.outputs([*before, *(token.word for token in found)])[len(before) - 1 :]
        sorts = softmax(rows[0, SORT_COLUMNS])
        paths = best_paths(rows[1:, MARK_COLUMNS], self.weights["transitions"], _CANDIDATES)
        paths = [paths[0], *((path, chance) for path, chance in paths[1:] if chance >= _WORTH_TRYING)]
        return [self._marking(text, found, rows[1:, LINK_COLUMNS], sorts, *own) for own in paths]

    def with_links(self, text: str, lead_in: str, spans: Sequence[Span]) -> Marking:
        """Return a marking of spans that were found elsewhere."""
        found, before = tokens(text), words_before(lead_in)
        vectors = self.outputs([*before, *(token.word for token in found)])[len(before) :, LINK_COLUMNS]
        rows = [
            [n for n, token in enumerate(found) if token.start < end and start < token.end] for start, end, _ in spans
        ]
        kept = tuple(span for span, own in zip(spans, rows, strict=True) if own)
        means = np.array([vectors[own].mean(0) for own in rows if own])
        return Marking("design", kept, link_chances(text, kept, means, self.weights))

    def _marking(
        self, text: str, found: Sequence[Token], vectors: Scores, sorts: Scores, path: Sequence[int], chance: float
    ) -> Marking:
        stretches = _stretches(path)
        spans = tuple(Span(found[first].start, found[last].end, ROLES[role]) for first, last, role in stretches)
        means = np.array([vectors[first : last + 1].mean(0) for first, last, _ in stretches])
        links = link_chances(text, spans, means, self.weights)
        return Marking(SORTS[int(sorts.argmax())], spans, links, chance, float(sorts[SORTS.index("design")]))


def network_in(small: SmallNetwork) -> Network:
    return Network(lambda words: small.outputs(entries_of(words)), small.weights)


@cache
def shipped() -> Network:
    with WEIGHTS.open("rb") as file:
        return network_in(SmallNetwork(file))


@cache
def version() -> str:
    return sha256(WEIGHTS.read_bytes()).hexdigest()[:8]
