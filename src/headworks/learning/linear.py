"""A linear classifier over named features, stored as plain arrays."""

from collections.abc import Iterable, Sequence
from typing import IO

import numpy as np
from numpy.typing import NDArray


class LinearClassifier:
    def __init__(self, labels: Sequence[str], features: Sequence[str], weights: NDArray[np.int8], scale: float) -> None:
        """`weights` has a row for each feature and a last row of biases, in units of `scale`."""
        self.labels = tuple(labels)
        self._rows = {feature: row for row, feature in enumerate(features)}
        self._weights = weights
        self._scale = scale

    def save(self, file: IO[bytes]) -> None:
        names = np.frombuffer("\n".join(self._rows).encode(), np.uint8)
        np.savez_compressed(file, labels=self.labels, features=names, weights=self._weights, scale=self._scale)

    @classmethod
    def load(cls, file: IO[bytes]) -> "LinearClassifier":
        with np.load(file) as arrays:
            features = arrays["features"].tobytes().decode().split("\n")
            return cls(arrays["labels"].tolist(), features, arrays["weights"], float(arrays["scale"]))

    def scores(self, features: Iterable[tuple[str, float]]) -> dict[str, float]:
        """The log-odds of each label, up to a constant, for features with their values."""
        known = [(self._rows[name], value) for name, value in features if name in self._rows]
        rows, values = zip(*known, (-1, 1.0), strict=True)
        totals = np.array(values) @ self._weights[list(rows)] * self._scale
        return dict(zip(self.labels, totals.tolist(), strict=True))
