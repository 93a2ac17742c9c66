"""From the entities that were tagged to the relations between them, a window at a time."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from headworks.learning.tagging import Link, Span, Tag
from headworks.learning.viterbi import Scores
from headworks.learning.windows import Window

Numbers = NDArray[np.int64]
LINKER_INPUTS = ("features", "entities", "heads")
# Memory is for this many heads with every tail, and never for every pair.
_HEADS_AT_ONCE = 8


def placed(
    tags: Sequence[Tag], spans: Sequence[Span], windows: Sequence[Window], labels: Sequence[str]
) -> Iterator[tuple[Sequence[Tag], Numbers]]:
    """For each window, the tags that lie wholly in it; and for each its first unit there, its last, and its label."""
    starts, ends = [start for start, _ in spans], [end for _, end in spans]
    firsts, lasts = [bisect_right(ends, t.start) for t in tags], [bisect_left(starts, t.end) - 1 for t in tags]
    for window in windows:
        own = range(bisect_left(firsts, window.start), bisect_left(lasts, window.end))
        rows = [(firsts[n] - window.start, lasts[n] - window.start, labels.index(tags[n].label)) for n in own]
        yield [tags[n] for n in own], np.array(rows, np.int64)


def some_heads(count: int) -> Iterator[Numbers]:
    """The numbers of `count` entities, a few at a time. One alone has no relations."""
    for first in range(0, count if count > 1 else 0, _HEADS_AT_ONCE):
        yield np.arange(first, min(first + _HEADS_AT_ONCE, count), dtype=np.int64)


@dataclass(frozen=True)
class Linker:
    """`score` gives each head and each tail the log of the likelihood of no relation, and then of each relation."""

    relations: Sequence[str]
    score: Callable[[Scores, Numbers, Numbers], Scores]

    def links(self, features: Scores, tags: Sequence[Tag], entities: Numbers) -> Iterator[tuple[Link, float]]:
        """Each with its likelihood, were its ends sure."""
        for heads in some_heads(len(tags)):
            logs = self.score(features, entities, heads)
            best = logs.argmax(2)
            for head, tail in zip(*best.nonzero(), strict=True):
                link = Link(tags[heads[head]], self.relations[best[head, tail] - 1], tags[tail])
                yield link, float(np.exp(logs[head, tail].max()))
