"""Boosted decision trees, stored as JSON and run with numpy."""

import json
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]


class Forest:
    """Every tree is complete to one depth, in heap order. A row goes right where its column is above the threshold."""

    def __init__(
        self, names: Sequence[str], columns: list[list[int]], thresholds: list[list[float]], leaves: list[list[float]]
    ) -> None:
        self.names = tuple(names)
        self._columns, self._thresholds = np.array(columns), np.array(thresholds, np.float32)
        self._leaves = np.array(leaves, np.float32)

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(**json.loads(text))

    def chances(self, rows: Matrix) -> Matrix:
        """
        >>> stump = Forest(["x"], [[0]], [[1.0]], [[-9.0, 0.0]])
        >>> stump.chances(np.array([[1.0], [2.0]], np.float32)).round(2).tolist()
        [0.0, 0.5]
        """
        count, inner = self._columns.shape
        starts, row_starts = np.arange(count) * inner, (np.arange(len(rows)) * rows.shape[1])[:, None]
        node, flat = np.zeros((len(rows), count), np.intp), rows.ravel()
        for _ in range(inner.bit_length()):
            at = node + starts
            node = 2 * node + 1 + (flat.take(row_starts + self._columns.take(at)) > self._thresholds.take(at))
        odds = self._leaves.take(node - inner + np.arange(count) * (inner + 1)).sum(axis=1)
        chances: Matrix = 1 / (1 + np.exp(-odds))
        return chances
