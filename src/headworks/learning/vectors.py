"""Word2Vec vectors: trained with gensim on a store's own text, and used without it."""

import io
import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from headworks.text.folding import fold

Vector = NDArray[np.float32]

_DIMENSIONS = 64
_LONGEST_WORD = 6
_RUN = re.compile(r"[一-鿿]+|[a-z]+")
# Below this many words, vectors are noise.
_SMALLEST_CORPUS = 5000


class WordVectors:
    def __init__(self, words: Sequence[str] = (), matrix: Vector | None = None) -> None:
        self._rows = {word: row for row, word in enumerate(words)}
        self._matrix = np.zeros((0, _DIMENSIONS), np.float32) if matrix is None else matrix

    @classmethod
    def train(cls, texts: Iterable[str]) -> "WordVectors":
        """The same texts always give the same vectors."""
        import rjieba

        lines = sorted({line for text in texts for line in fold(text).splitlines()})
        sentences = [[word for word in rjieba.cut(line) if _RUN.fullmatch(word)] for line in lines]
        if sum(map(len, sentences)) < _SMALLEST_CORPUS:
            return cls()
        from gensim.models import Word2Vec

        model = Word2Vec(sentences, vector_size=_DIMENSIONS, min_count=1, sg=1, epochs=10, workers=1, seed=1)
        # Vectors from a small corpus share one large component, which would make every cosine near 1.
        return cls(model.wv.index_to_key, model.wv.vectors - model.wv.vectors.mean(axis=0))

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, words=np.array("\n".join(self._rows)), matrix=self._matrix)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "WordVectors":
        with np.load(io.BytesIO(content)) as arrays:
            return cls(str(arrays["words"]).split(), arrays["matrix"])

    def _known_words(self, text: str) -> Iterable[str]:
        """Cut by the vocabulary itself, longest word first, so that no segmenter need be loaded."""
        for run in _RUN.findall(fold(text)):
            at = 0
            while at < len(run):
                sizes = [len(run)] if run.isascii() else range(_LONGEST_WORD, 0, -1)
                word = next((run[at : at + size] for size in sizes if run[at : at + size] in self._rows), "")
                if word:
                    yield word
                at += len(run) if run.isascii() else len(word) or 1

    def vector(self, text: str) -> Vector:
        """The mean direction of a text's words, of length 1; zero if none is known."""
        rows = [self._rows[word] for word in self._known_words(text)]
        return unit(self._matrix[rows].sum(axis=0))


def unit(vector: Vector) -> Vector:
    length = float(np.linalg.norm(vector))
    return vector / np.float32(length) if length else vector
