"""From a network's scores to tags and relations, whether PyTorch or ONNX Runtime gave them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from headworks.learning.linking import Linker, placed
from headworks.learning.tagging import OUTSIDE, Link, Reading, Span, Tag, from_marks
from headworks.learning.viterbi import Scores, best_path
from headworks.learning.windows import Cutter, Window

_PIECES_A_BATCH, _TEXTS_AT_ONCE = 512, 256


def marks_for(labels: Sequence[str]) -> list[str]:
    return [OUTSIDE, *(f"{position}-{label}" for label in labels for position in "BI")]


def likelihoods(scores: Scores, transitions: Scores, entities: Sequence[Sequence[int]]) -> list[float]:
    """Of each entity, given by its first unit, its last, and its label's number: that it is there, and no longer."""
    total, steps = np.logaddexp.reduce, transitions[:-1, :-1]
    before, after = [transitions[-1, :-1] + scores[0]], [transitions[:-1, -1]]
    for ahead, behind in zip(scores[1:], scores[:0:-1], strict=True):
        before.append(total(before[-1][:, None] + steps, 0) + ahead)
        after.append(total(steps + behind + after[-1], 1))
    after.reverse()
    logs = []
    for first, last, label in entities:
        mark, inside = 2 * label + 1, 2 * label + 2
        log = before[first][mark]
        for at in range(first + 1, last + 1):
            log, mark = log + steps[mark, inside] + scores[at, inside], inside
        onward = steps[mark] + scores[last + 1] + after[last + 1] if last + 1 < len(scores) else None
        logs.append(log + (after[last][mark] if onward is None else total(np.delete(onward, inside))))
    return [min(float(np.exp(log - total(before[0] + after[0]))), 1) for log in logs]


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
    """`score` gives each unit of each window a score for each mark, and then its features for the `linker`.

    With no `transitions`, each unit takes its best mark.
    """

    cutter: Cutter
    marks: Sequence[str]
    transitions: Scores | None
    score: Callable[[Sequence[Window]], Scores]
    linker: Linker | None = None

    def tag(self, text: str) -> tuple[Tag, ...]:
        return self.tag_all([text])[0]

    def tag_all(self, texts: Sequence[str]) -> list[tuple[Tag, ...]]:
        return [self._tags(spans, self._joined(windows, scored)) for spans, windows, scored in self._scored(texts)]

    def read_all(self, texts: Sequence[str]) -> list[Reading]:
        return [self._read(*own) for own in self._scored(texts)]

    def _scored(self, texts: Sequence[str]) -> Iterator[tuple[list[Span], list[Window], dict[Window, Scores]]]:
        for at in range(0, len(texts), _TEXTS_AT_ONCE):
            cuts = [self.cutter.cut(text) for text in texts[at : at + _TEXTS_AT_ONCE]]
            scored: dict[Window, Scores] = {}
            for batch in _batches(list({window for _, windows in cuts for window in windows})):
                scored.update(zip(batch, self.score(batch), strict=True))
            yield from ((*cut, scored) for cut in cuts)

    @cached_property
    def _steps(self) -> Scores:
        free = np.zeros((len(self.marks) + 1,) * 2, np.float32)
        return free if self.transitions is None else _well_formed(self.transitions, self.marks)

    def _joined(self, windows: Sequence[Window], scored: Mapping[Window, Scores]) -> Scores:
        """Each window gives the half of an overlap for which it has more of the context."""
        scores, reached = np.zeros((windows[-1].end if windows else 0, len(self.marks)), np.float32), 0
        for window in windows:
            start, reached = (window.start + reached) // 2, window.end
            scores[start:reached] = scored[window][start - window.start : len(window.firsts), : len(self.marks)]
        return scores

    def _tags(self, spans: Sequence[Span], scores: Scores) -> tuple[Tag, ...]:
        return from_marks((self.marks[n] for n in best_path(scores, self._steps)), spans) if spans else ()

    def _read(self, spans: Sequence[Span], windows: Sequence[Window], scored: Mapping[Window, Scores]) -> Reading:
        scores, links, count = self._joined(windows, scored), dict[Link, float](), len(self.marks)
        if not (tags := self._tags(spans, scores)):
            return Reading({}, links)
        labels = [mark[2:] for mark in self.marks[1::2]]
        ((_, entities),) = placed(tags, spans, [Window(0, (), tuple(range(len(spans))))], labels)
        sure = dict(zip(tags, likelihoods(scores.astype(float), self._steps, entities.tolist()), strict=True))
        if not self.linker:
            return Reading(sure, links)
        for window, within in zip(windows, placed(tags, spans, windows, labels), strict=True):
            features = np.ascontiguousarray(scored[window][: len(window.firsts), count:])
            links |= {
                link: own * sure[link.head] * sure[link.tail] for link, own in self.linker.links(features, *within)
            }
        return Reading(sure, links)
