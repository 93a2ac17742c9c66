"""The report reader's network, run with numpy alone. `training/reports/networks.py` is its twin in PyTorch.

It finds the features and claims of a paragraph. For each of those, and for each number, it then weighs every token of
the paragraph and its headings: whether that names its structure, its owner, its property, and so on.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import accumulate, groupby
from typing import TypeVar

import numpy as np

from headworks.compliance.sheet.hints import hints_of
from headworks.compliance.sheet.marks import BOUNDS, PHRASES, RELATIONS, ROLES, STANDINGS, Link, Mark, Role
from headworks.compliance.sheet.windows import Numbers, Window, numbers_in, windows
from headworks.compliance.standard.network import entries_of
from headworks.learning.viterbi import Scores
from headworks.reading.numbers import WrittenQuantity
from headworks.reading.student import SmallNetwork, softmax

WEIGHTS = files("headworks.compliance").joinpath("data", "report_reader.npz")
PAIR_WIDTH = 64
# A token's row has its chances of being outside a phrase, beginning one and going on with one; then two vectors for it
# as an anchor and two for it as an anchor's words; and last the scores of its classes.
PHRASE_COLUMNS = slice(0, 3)
ANCHOR_COLUMNS = slice(3, 3 + 2 * PAIR_WIDTH)
TOKEN_COLUMNS = slice(ANCHOR_COLUMNS.stop, ANCHOR_COLUMNS.stop + 2 * PAIR_WIDTH)
CLASS_COLUMNS = slice(TOKEN_COLUMNS.stop, None)
# A token is taken for part of a phrase, or for an anchor's words, from these chances up.
_IN_A_PHRASE, _AT_ALL_LIKELY = 0.4, 0.05
_LINKED, _LINKED_ALONE, _POSSIBLY_LINKED = 0.5, 0.6, 0.2
_Class = TypeVar("_Class", bound=str)


def class_sizes(kinds: Sequence[str]) -> list[int]:
    return [len(own) for own in (kinds, STANDINGS, BOUNDS, RELATIONS)]


def _sigmoid(scores: Scores) -> Scores:
    chances: Scores = 1 / (1 + np.exp(-scores.clip(-30, 30)))
    return chances


def _likeliest(names: Sequence[_Class], scores: Scores) -> dict[_Class, float]:
    chances = softmax(scores)
    order = np.argsort(-chances)[:3]
    return {names[n]: float(chances[n]) for n in order if n == order[0] or chances[n] >= _AT_ALL_LIKELY}


def _phrases(window: Window, chances: Scores, numbers: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    found: list[tuple[int, int]] = []
    in_numbers = {n for start, end in numbers for n in range(start, end)}
    for n in range(window.first, len(chances)):
        outside, begins, goes_on = chances[n]
        if 1 - outside < _IN_A_PHRASE:
            continue
        if found and found[-1][1] == n and goes_on > begins:
            found[-1] = found[-1][0], n + 1
        else:
            found.append((n, n + 1))
    return [(start, end) for start, end in found if not in_numbers.issuperset(range(start, end))]


def _runs(chances: Scores) -> Iterator[list[int]]:
    """Yield each stretch of tokens that is likely somewhere and possible throughout. A lone one must be likelier."""
    places = np.flatnonzero(chances >= _POSSIBLY_LINKED).tolist()
    for _, run in groupby(enumerate(places), lambda pair: pair[1] - pair[0]):
        own = [place for _, place in run]
        if chances[own].max() >= (_LINKED if len(own) > 1 else _LINKED_ALONE):
            yield own


def _links(window: Window, chances: Scores) -> dict[Role, tuple[Link, ...]]:
    found: dict[Role, tuple[Link, ...]] = {}
    for role in np.flatnonzero(chances.max(0) >= _LINKED).tolist():
        for run in _runs(chances[:, role]):
            own = [place for place in run if window.tokens[place].end]
            if own and (source := window.sources[own[0]]) is window.sources[own[-1]]:
                start, end = window.tokens[own[0]].start, window.tokens[own[-1]].end
                place = -1 if own[0] < len(window.heading_depths) else start
                found[ROLES[role]] = (
                    *found.get(ROLES[role], ()),
                    Link(source[start:end], place, float(chances[own, role].max())),
                )
    return found


class ReportReader:
    def __init__(self, small: SmallNetwork) -> None:
        self._small, self._weights = small, small.weights
        self._kinds: list[str] = small.card["kinds"]
        self._hints = {hint: number for number, hint in enumerate(small.card["hints"])}

    def _pairs(self, anchors: Scores, offered: Scores, starts: Numbers, clues: Numbers) -> tuple[Scores, Scores]:
        """Return the chance of each role for each anchor and token, and a summary of each anchor's tokens.

        A second look at each pair knows how many stretches of each role the first look found nearer to the anchor.
        """
        weights: Mapping[str, Scores] = self._weights
        added, multiplied = slice(0, PAIR_WIDTH), slice(PAIR_WIDTH, None)
        hidden = anchors[:, None, added] + offered[:, added] + anchors[:, None, multiplied] * offered[:, multiplied]
        for n in range(clues.shape[2]):
            hidden += weights["clues"][clues[:, :, n]]
        hidden = np.maximum(hidden, 0)
        first = np.pad(_sigmoid(hidden @ weights["first"] + weights["first_bias"]), ((0, 0), (1, 1), (0, 0)))
        begun = np.maximum(first[:, 1:-1] - first[:, :-2], 0).cumsum(1)
        nearer = np.log1p(np.abs(begun - begun[np.arange(len(starts)), starts][:, None]))
        summary = hidden.max(1)
        around = np.concatenate([hidden, nearer, first[:, :-2], first[:, 2:]], axis=2)
        second = np.maximum(around @ weights["around"] + (summary @ weights["summary"])[:, None], 0)
        return _sigmoid(second @ weights["second"] + weights["second_bias"]), summary

    def _marks(self, window: Window, amounts: Sequence[WrittenQuantity]) -> Iterator[Mark]:
        hints = self._weights["hints"][hints_of(window, self._hints)].sum(1)
        rows, numbers = self._small.outputs(entries_of(window.words), hints), numbers_in(window, amounts)
        anchors = [*numbers, *_phrases(window, softmax(rows[:, PHRASE_COLUMNS]), list(numbers))]
        if not anchors:
            return
        means = np.array([rows[start:end].mean(0) for start, end in anchors])
        starts, clues = np.array([start for start, _ in anchors]), window.clues(anchors, list(numbers))
        chances, summary = self._pairs(means[:, ANCHOR_COLUMNS], rows[:, TOKEN_COLUMNS], starts, clues)
        classes = means[:, CLASS_COLUMNS] + summary @ self._weights["classes"]
        by_class = np.split(classes, list(accumulate(class_sizes(self._kinds)))[:-1], axis=1)
        for n, (stretch, kinds, standings, bounds, relations) in enumerate(zip(anchors, *by_class, strict=True)):
            is_a_number = n < len(numbers)
            possible = slice(len(PHRASES), None) if is_a_number else slice(0, len(PHRASES))
            of_the_tokens = window.tokens[stretch[0]].start, window.tokens[stretch[1] - 1].end
            start, end = (numbers[stretch].start, numbers[stretch].end) if is_a_number else of_the_tokens
            yield Mark(
                start,
                end,
                _likeliest(self._kinds[possible], kinds[possible]),
                _likeliest(STANDINGS, standings),
                BOUNDS[bounds.argmax()],
                RELATIONS[relations.argmax()],
                _links(window, chances[n]),
            )

    def marks(self, text: str, headings: Sequence[str], amounts: Sequence[WrittenQuantity]) -> list[Mark]:
        """Return the marks of a paragraph in their order. `amounts` are its numbers."""
        found = (mark for window in windows(text, headings) for mark in self._marks(window, amounts))
        return sorted(found, key=lambda mark: mark.start)


@cache
def shipped() -> ReportReader:
    with WEIGHTS.open("rb") as file:
        return ReportReader(SmallNetwork(file))
