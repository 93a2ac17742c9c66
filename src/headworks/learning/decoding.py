"""From a network's scores to tags, whether PyTorch or ONNX Runtime gave them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from headworks.learning.tagging import OUTSIDE, Tag, from_marks
from headworks.learning.windows import Cutter, Window

Scores = NDArray[np.float32]
_PIECES_A_BATCH = 512


def marks_for(labels: Sequence[str]) -> list[str]:
    return [OUTSIDE, *(f"{position}-{label}" for label in labels for position in "BI")]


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


def _well_formed(transitions: Scores, marks: Sequence[str]) -> Scores:
    """I-work follows only B-work or I-work."""
    barred = [[to[:1] == "I" and since[2:] != to[2:] for to in (*marks, "")] for since in (*marks, "")]
    return np.where(barred, -np.inf, transitions).astype(np.float32)


def _batches(windows: Sequence[Window]) -> Iterator[list[Window]]:
    """Of like lengths, so that little is padding."""
    batch: list[Window] = []
    for window in sorted(windows, key=lambda window: (len(window.ids), window)):
        if batch and (len(batch) + 1) * len(window.ids) > _PIECES_A_BATCH:
            yield batch
            batch = []
        batch.append(window)
    yield from filter(None, [batch])


@dataclass(frozen=True)
class NetworkTagger:
    """`score` gives each unit of each window a score for each mark. With no `transitions`, each takes its best."""

    cutter: Cutter
    marks: Sequence[str]
    transitions: Scores | None
    score: Callable[[Sequence[Window]], Scores]

    def tag(self, text: str) -> tuple[Tag, ...]:
        return self.tag_all([text])[0]

    def tag_all(self, texts: Sequence[str]) -> list[tuple[Tag, ...]]:
        cuts = [self.cutter.cut(text) for text in texts]
        scored: dict[Window, Scores] = {}
        for batch in _batches(list({window for _, windows in cuts for window in windows})):
            scored.update(zip(batch, self.score(batch), strict=True))
        transitions = None if self.transitions is None else _well_formed(self.transitions, self.marks)
        tagged = []
        for spans, windows in cuts:
            scores, reached = np.zeros((len(spans), len(self.marks)), np.float32), 0
            for window in windows:
                # Each window gives the half of an overlap for which it has more of the context.
                start, reached = (window.start + reached) // 2, window.end
                scores[start:reached] = scored[window][start - window.start : len(window.firsts)]
            path = scores.argmax(1) if transitions is None or not spans else best_path(scores, transitions)
            tagged.append(from_marks((self.marks[n] for n in path), spans))
        return tagged
