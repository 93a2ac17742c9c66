"""The trained reader: it marks what a text's words mean, as typed spans with a stance, and decides nothing."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from importlib.resources import files

import numpy as np

from headworks.learning.viterbi import Scores, best_path
from headworks.reading.scheme import CONTINUES, OUTSIDE, UNMARKED, WINDOW, Genre, Scorer
from headworks.reading.stance import STANCES, Stance
from headworks.reading.student import Student, softmax
from headworks.reading.tokens import Token, tokens

WEIGHTS = files("headworks.reading").joinpath("data", "reader.npz")
_OVERLAP = WINDOW // 2


@dataclass(frozen=True, eq=False)
class Mark:
    """A span of the text. `chances` has the probability of each label, of which `label` is the likeliest."""

    start: int
    end: int
    text: str
    label: str
    stance: Stance
    chances: Mapping[str, float]


@dataclass(frozen=True)
class Marked:
    """A text as it was read. The two arrays have a row for each token, and a column for each label or stance."""

    text: str
    topics: Mapping[str, float]
    labels: Sequence[str]
    tokens: Sequence[Token]
    edges: Sequence[int]
    label_chances: Scores
    stance_chances: Scores

    def _rows(self, start: int, end: int) -> list[int]:
        return [row for row, token in enumerate(self.tokens) if token.start < end and start < token.end]

    def _mark(self, rows: Sequence[int]) -> Mark:
        start, end = self.tokens[rows[0]].start, self.tokens[rows[-1]].end
        chances = dict(zip(self.labels, self.label_chances[rows].mean(0).tolist(), strict=True))
        label = max((label for label in chances if label != UNMARKED), key=chances.__getitem__)
        stances = dict(zip(STANCES, self.stance_chances[rows].mean(0).tolist(), strict=True))
        return Mark(start, end, self.text[start:end], label, max(stances, key=stances.__getitem__), chances)

    def mark_at(self, start: int, end: int) -> Mark:
        """Return the reading of any stretch that has a token, whether or not it was marked."""
        return self._mark(self._rows(start, end))

    def marks(self) -> list[Mark]:
        """Return the marked spans, in order."""
        spans: list[list[int]] = []
        for row, edge in enumerate(self.edges):
            if edge == CONTINUES and spans and spans[-1][-1] == row - 1:
                spans[-1].append(row)
            elif edge != OUTSIDE:
                spans.append([row])
        return list(map(self._mark, spans))

    def with_stance(self, stance: Stance, stretches: Collection[tuple[int, int]], labels: Collection[str]) -> "Marked":
        """Return the reading in which whatever has one of these labels within these stretches has this stance."""
        stances = self.stance_chances.copy()
        for row in (row for stretch in stretches for row in self._rows(*stretch)):
            if self._mark([row]).label in labels:
                stances[row] = [own == stance for own in STANCES]
        return replace(self, stance_chances=stances)

    def chances(self, labels: Collection[str], stances: Collection[Stance] = STANCES) -> list[float]:
        """Return for each token the probability that it has one of these labels, in one of these stances."""
        labelled = self.label_chances[:, [label in labels for label in self.labels]].sum(1)
        return list((labelled * self.stance_chances[:, [stance in stances for stance in STANCES]].sum(1)).tolist())


@cache
def scorer() -> Scorer:
    with WEIGHTS.open("rb") as file:
        return Student(file)


@cache
def version() -> str:
    return sha256(WEIGHTS.read_bytes()).hexdigest()[:8]


def _windows(count: int) -> Iterator[tuple[int, slice]]:
    """Yield the first token of each window, and those of its tokens that no other has more of the context for."""
    starts = range(0, max(count - _OVERLAP, 1), WINDOW - _OVERLAP)
    for start in starts:
        yield start, slice(0 if start == 0 else _OVERLAP // 2, None if start == starts[-1] else WINDOW - _OVERLAP // 2)


def read(genre: Genre, text: str) -> Marked:
    network, found = scorer(), tokens(text)
    scheme, words = network.scheme, [token.word for token in found]
    windows = [(network.scores(genre, words[start : start + WINDOW]), kept) for start, kept in _windows(len(words))]
    scores = np.concatenate([own[1:][kept] for own, kept in windows])
    topics = np.max([own[0, scheme.topic_columns] for own, _ in windows], axis=0)
    labels = scheme.labels_by_genre[genre]
    label_scores = scores[:, scheme.label_columns][:, [scheme.labels.index(label) for label in labels]]
    return Marked(
        text,
        dict(zip(scheme.topics, (0.5 + np.tanh(topics / 2) / 2).tolist(), strict=True)),
        labels,
        found,
        best_path(scores[:, scheme.edge_columns], network.transitions) if found else [],
        softmax(label_scores),
        softmax(scores[:, scheme.stance_columns]),
    )
