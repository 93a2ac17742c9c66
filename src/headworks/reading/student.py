"""The small network that ships, run with numpy alone. `training/reader/student.py` is its twin in PyTorch.

Its file holds arrays and JSON, and no code. Matrices are stored in eight bits and multiplied as floats, so that it
needs no special instructions of the processor.
"""

import json
from collections.abc import Sequence
from typing import IO

import numpy as np

from headworks.learning.viterbi import Scores
from headworks.reading.scheme import Genre, Scheme
from headworks.reading.tokens import entry_of

# The vocabulary's first entry stands for every word that it lacks.
UNKNOWN = 0
EPSILON = 1e-5


def softmax(scores: Scores) -> Scores:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    chances: Scores = odds / odds.sum(-1, keepdims=True)
    return chances


def _normalised(rows: Scores) -> Scores:
    scaled: Scores = rows / np.sqrt((rows * rows).mean(-1, keepdims=True) + EPSILON)
    return scaled


class SmallNetwork:
    """Each block is a convolution over a token's neighbours, attention over the text, and a feed-forward layer."""

    def __init__(self, file: IO[bytes]) -> None:
        with np.load(file) as stored:
            arrays = dict(stored)
        self.card = card = json.loads(arrays.pop("card").tobytes())
        self._ids = {entry: number for number, entry in enumerate(card["vocabulary"])}
        self._blocks: int = card["blocks"]
        self.weights: dict[str, Scores] = {
            name: array * arrays[f"{name}.scale"] if array.dtype == np.int8 else array for name, array in arrays.items()
        }

    def _linear(self, name: str, rows: Scores) -> Scores:
        return rows @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _convolved(self, block: str, rows: Scores) -> Scores:
        taps = self.weights[f"{block}.taps"]
        padded = np.pad(rows, ((len(taps) // 2, len(taps) // 2), (0, 0)))
        mixed: Scores = np.sum([tap * padded[at : at + len(rows)] for at, tap in enumerate(taps)], axis=0)
        return mixed

    def _attended(self, block: str, rows: Scores) -> Scores:
        """A head knows how far apart two tokens are, and not where they stand."""
        by_distance = self.weights[f"{block}.by_distance"]
        heads, reach = len(by_distance), by_distance.shape[1] // 2
        projected = self._linear(f"{block}.project", rows).reshape(len(rows), 3, heads, -1)
        queries, keys, values = projected.transpose(1, 2, 0, 3)
        places = np.arange(len(rows))
        distances = np.clip(places - places[:, None], -reach, reach) + reach
        affinity = queries @ keys.transpose(0, 2, 1) * queries.shape[-1] ** -0.5 + by_distance[:, distances]
        return self._linear(f"{block}.merge", (softmax(affinity) @ values).transpose(1, 0, 2).reshape(rows.shape))

    def outputs(self, entries: Sequence[str], hints: Scores | None = None) -> Scores:
        """Return a row for each of these entries of the vocabulary. `hints` are added to their vectors."""
        ids = [self._ids.get(entry, UNKNOWN) for entry in entries]
        rows = self.weights["embedding.weight"][ids]
        rows = rows if hints is None else rows + hints
        for block in (f"blocks.{number}" for number in range(self._blocks)):
            rows = rows + self._convolved(block, _normalised(rows))
            rows = rows + self._attended(block, _normalised(rows))
            widened = np.maximum(self._linear(f"{block}.widen", _normalised(rows)), 0)
            rows = rows + self._linear(f"{block}.narrow", widened)
        return self._linear("output", _normalised(rows))


class Student(SmallNetwork):
    """The reader of notes, incidents and criteria."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.scheme = Scheme(**self.card["scheme"])
        self.transitions = self.weights["transitions"]

    def scores(self, genre: Genre, words: Sequence[str]) -> Scores:
        return self.outputs([f"<{genre}>", *map(entry_of, words)])
