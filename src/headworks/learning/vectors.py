"""Word2Vec vectors: trained with gensim on a store's own text, and used without it."""

import math
import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from importlib import import_module
from operator import mul
from typing import Self

from headworks.learning.table import Table
from headworks.text.folding import fold

Vector = Sequence[float]

_COLUMNS = [str(n) for n in range(48)]
_LONGEST_WORD = 5
_RUN = re.compile(r"[一-鿿]+|[a-z]+")
# Below this many words, vectors are noise.
_SMALLEST_CORPUS = 5000


def cosine(first: Vector, second: Vector) -> float:
    """Of two vectors of length 1."""
    return float(sum(map(mul, first, second)))


def unit(vector: Vector) -> Vector:
    length = math.hypot(*vector)
    return [value / length for value in vector] if length else vector


@cache
def prepare_to_train() -> None:
    """Loading gensim takes longer than training does, so it can be begun while documents are still being read."""
    threading.Thread(target=import_module, args=("gensim.models",)).start()


class WordVectors:
    def __init__(self, table: Table) -> None:
        self.table, self._words = table, frozenset(table.names)
        self.vector = lru_cache(maxsize=4096)(self._vector)

    @classmethod
    def train(cls, texts: Iterable[str]) -> Self:
        """The same texts always give the same vectors."""
        import rjieba

        lines = sorted({line for text in texts for line in fold(text).splitlines()})
        cut = ([word for word in rjieba.cut(line) if _RUN.fullmatch(word)] for line in lines)
        sentences = [words for words in cut if len(words) > 1]
        if sum(map(len, sentences)) < _SMALLEST_CORPUS:
            return cls(Table.of({}, _COLUMNS))
        from gensim.models import Word2Vec

        settings = {"sg": 1, "window": 3, "negative": 3, "min_count": 2, "epochs": 4, "alpha": 0.08}
        trained = Word2Vec(sentences, vector_size=len(_COLUMNS), workers=1, seed=1, **settings).wv
        # Vectors from a small corpus share one large component, which would make every cosine near 1.
        centred = trained.vectors - trained.vectors.mean(axis=0)
        return cls(Table.of(dict(zip(trained.index_to_key, centred.tolist(), strict=True)), _COLUMNS))

    def _known_words(self, text: str) -> Iterator[str]:
        """Cut by the vocabulary itself, longest word first, so that no segmenter need be loaded."""
        for run in _RUN.findall(fold(text)):
            at = 0
            while at < len(run):
                sizes = [len(run)] if run.isascii() else range(_LONGEST_WORD, 0, -1)
                word = next((run[at : at + size] for size in sizes if run[at : at + size] in self._words), "")
                yield word
                at += len(run) if run.isascii() else len(word) or 1

    def _vector(self, text: str) -> Vector:
        """The mean direction of a text's words, of length 1; zero if none is known."""
        return unit(self.table.total(self._known_words(text)))
