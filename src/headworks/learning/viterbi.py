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


def best_paths(scores: Scores, transitions: Scores, count: int) -> list[tuple[list[int], float]]:
    """Return the likeliest sequences, the best first, each with its probability."""
    marks, inner = scores.shape[1], transitions[:-1, :-1].astype(np.float64)
    odds, steps = np.exp(inner), []
    best = np.full((marks, count), -np.inf)
    best[:, 0] = totals = transitions[-1, :-1].astype(np.float64) + scores[0]
    for own in scores[1:]:
        through = (inner.T[:, :, None] + best).reshape(marks, -1)
        steps.append(np.argpartition(-through, count - 1, axis=1)[:, :count])
        best = np.take_along_axis(through, steps[-1], 1) + own[:, None]
        totals = np.log(np.exp(totals - totals.max()) @ odds + 1e-300) + totals.max() + own
    ends, total = (best + transitions[:-1, -1:]).ravel(), np.logaddexp.reduce(totals + transitions[:-1, -1])
    found = []
    for end in np.argsort(-ends)[:count]:
        places = [int(end)]
        for step in reversed(steps):
            places.append(int(step.flat[places[-1]]))
        found.append(([place // count for place in reversed(places)], float(np.exp(ends[end] - total))))
    return [(path, chance) for path, chance in found if chance > 0]
