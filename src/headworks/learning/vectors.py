"""Word vectors from a store's own text: the leading directions of how much likelier words are beside one another.

This factorises the table that Word2Vec's skip-gram does (Levy and Goldberg, 2014), with numpy alone.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Self

import numpy as np
import rjieba

from headworks.text.folding import fold

Vector = Sequence[float]

WIDTH, WINDOW = 48, 3
_LONGEST_WORD, _MOST_WORDS, _ITERATIONS = 5, 3000, 6
_RUN = re.compile(r"[一-鿿]+|[a-z]+")
# Below this many words, vectors are noise.
_SMALLEST_CORPUS = 5000


def cosine(first: Vector, second: Vector) -> float:
    """Of two vectors of length 1."""
    return float(np.dot(first, second))


def unit(vector: Vector) -> Vector:
    return list((np.divide(vector, np.linalg.norm(vector) or 1)).tolist())


def words_of(texts: Iterable[str]) -> list[list[str]]:
    """Return each distinct line as its words, in an order that depends only on the lines."""
    lines = sorted({line for text in texts for line in fold(text).splitlines()})
    cut = ([word for word in rjieba.cut(line) if _RUN.fullmatch(word)] for line in lines)
    return [words for words in cut if len(words) > 1]


class WordVectors:
    def __init__(self, rows: Mapping[str, Vector]) -> None:
        self._rows = rows
        self.vector = lru_cache(maxsize=4096)(self._vector)

    @classmethod
    def train(cls, texts: Iterable[str]) -> Self:
        """The same texts always give the same vectors."""
        lines = words_of(texts)
        counts = Counter(word for words in lines for word in words)
        numbers = {word: n for n, (word, count) in enumerate(counts.most_common(_MOST_WORDS)) if count > 1}
        if counts.total() < _SMALLEST_CORPUS or len(numbers) < WIDTH:
            return cls({})
        together = np.zeros((len(numbers), len(numbers)), np.float32)
        known = [[numbers[word] for word in words if word in numbers] for words in lines]
        pairs = [
            pair for own in known for apart in range(1, WINDOW + 1) for pair in zip(own, own[apart:], strict=False)
        ]
        np.add.at(together, tuple(np.array(pairs, int).reshape(-1, 2).T), 1)
        together += together.T
        totals = together.sum(0) + 1
        information = np.log(np.maximum(together * totals.sum() / totals / totals[:, None], 1))
        # Subspace iteration finds the leading directions far sooner than a whole decomposition.
        directions = information[:, :WIDTH]
        for _ in range(_ITERATIONS):
            directions = np.linalg.qr(information @ directions).Q
        rows = information @ directions
        # Vectors from a small corpus share one large component, which would make every cosine near 1.
        return cls(dict(zip(numbers, (rows - rows.mean(0)).tolist(), strict=True)))

    def _known_words(self, text: str) -> Iterator[str]:
        """Cut by the vocabulary itself, longest word first."""
        for run in _RUN.findall(fold(text)):
            at = 0
            while at < len(run):
                sizes = [len(run)] if run.isascii() else range(_LONGEST_WORD, 0, -1)
                word = next((run[at : at + size] for size in sizes if run[at : at + size] in self._rows), "")
                if word:
                    yield word
                at += len(run) if run.isascii() else len(word) or 1

    def _vector(self, text: str) -> Vector:
        """The mean direction of a text's words, of length 1; zero if none is known."""
        return unit(np.sum([[0.0] * WIDTH, *(self._rows[word] for word in self._known_words(text))], axis=0))
