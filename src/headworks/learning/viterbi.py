"""The best sequence of marks under a linear-chain CRF."""

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]


def best_path(scores: Scores, transitions: Scores) -> list[int]:
    """Viterbi. `transitions[i, j]` is for going from i to j; its last row is the start, and its last column the end."""
    best, steps = transitions[-1, :-1] + scores[0], []
    for own in scores[1:]:
        through = best[:, None] + transitions[:-1, :-1]
        steps.append(through.argmax(0))
        best = through.max(0) + own
    path = [int((best + transitions[:-1, -1]).argmax())]
    for step in reversed(steps):
        path.append(int(step[path[-1]]))
    return path[::-1]
