"""The values that are worth weighing for something sought, and their clues."""

import math
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache

import numpy as np

from headworks.compliance.matching import clues
from headworks.compliance.matching.clues import Clues, Surroundings
from headworks.compliance.matching.conflicts import conflicts
from headworks.compliance.matching.sought import Sought
from headworks.compliance.report.statements import Statements
from headworks.compliance.report.values import Value
from headworks.compliance.terms import is_a_measure_of, vocabulary, wording
from headworks.learning.forest import Matrix

# With more candidates than this, only those that have nearly as many of the words as the best are weighed.
_MANY, _NEARLY = 24, 0.85
# Clues that are also given as their distance from the best candidate's.
_COMPARED = [
    n for n, name in enumerate(clues.NAMES) if name.startswith(("letters", "pairs", "words in", "things in", "tail in"))
]
_COMPARED += [
    clues.NAMES.index(name) for name in ("same head", "thing is the owner", "modifiers borne out", "plainly its")
]
NAMES: tuple[str, ...] = (
    *clues.NAMES,
    *(f"{clues.NAMES[n]}, below the best" for n in _COMPARED),
    "label not asked for, above the best",
)
_IN_A_CLAUSE = [clues.NAMES.index(name) for name in ("letters in clause", "letters in lead_in", "pairs in lead_in")]
NAMES += (
    *(f"{clues.NAMES[n]}, below the quoted best" for n in _IN_A_CLAUSE),
    "letters, below the deferred best",
    "labels with the same head",
)
_RIVAL = clues.NAMES.index("same role"), clues.NAMES.index("label not asked for")


class Candidates:
    """Values that differ only in their number and place are one candidate, however often a long report has them."""

    def __init__(self, report: Statements, whole: frozenset[str]) -> None:
        self._whole, alike = whole, defaultdict[object, list[Value]](list)
        for v in report.values:
            size = v.quantity.value and round(math.log2(abs(v.quantity.value)))
            alike[v.label, v.owners, v.around, v.lead_in, v.role, v.wider, v.base, v.quantity.dimension, size].append(v)
        self.groups = list(alike.values())
        self._all = whole | frozenset(report.things)
        self._near = [Surroundings(group[0]) for group in self.groups]
        holders, wider, dimensions = (defaultdict[str, list[int]](list) for _ in range(3))
        for n, (value, *_) in enumerate(self.groups):
            own = value.said.letters | wording(value.clause).letters | {value.head}
            for key in own:
                holders[key].append(n)
            for key in own | {*value.owners[-3:]} | wording(value.wider.rpartition("\n")[2]).letters:
                wider[key].append(n)
            dimensions["" if value.base else value.quantity.dimension].append(n)
        self._holders, self._wider = ({key: np.array(ns) for key, ns in index.items()} for index in (holders, wider))
        self._dimensions = {name: np.array(numbers) for name, numbers in dimensions.items()}
        self._deferred = {remark.sentence.letters for remark in report.remarks if remark.role == "deferred"}
        self._weight = cache(self._weight_of)
        self._counts = Counter({key: len(numbers) for key, numbers in holders.items()})

    def _weight_of(self, key: str) -> float:
        return math.log(1 + (len(self.groups) or 1) / max(self._counts[key], len(self.groups) / 50, 1))

    def _numbers(self, sought: Sought) -> list[int]:
        heads, is_in = (sought.head, *vocabulary().akin.get(sought.head, ())), np.zeros(len(self.groups), bool)
        for key in (*heads, *sought.said.letters):
            is_in[self._holders.get(key, [])] = True
        for name, numbers in self._dimensions.items():
            amount = self.groups[numbers[0]][0].quantity
            fits = (
                name == sought.like.dimension
                if sought.like
                else is_a_measure_of(sought.head, replace(amount, unit="?"))
            )
            is_in[numbers] &= fits or not name
        if is_in.sum() > _MANY:
            score = np.zeros(len(self.groups))
            for key in sorted({*sought.said.letters, *sought.things, *heads}):
                score[self._wider.get(key, [])] += self._weight(key) * (1 if key in sought.said.letters else 2)
            ranked = np.sort(score[is_in])
            is_in &= (score > ranked[-_MANY]) | (score >= _NEARLY * ranked[-1])
        return [int(n) for n in np.flatnonzero(is_in) if not conflicts(sought, self.groups[n][0], self._whole)]

    def _left_for_later(self, sought: Sought) -> float:
        """The most of the sought's words that a sentence has which leaves something for later."""
        weights = {key: self._weight(key) for key in sorted(sought.said.letters)}
        shares = (sum(w for key, w in weights.items() if key in letters) for letters in self._deferred)
        return max(shares, default=0) / (sum(weights.values()) or 1)

    def of(self, sought: Sought) -> tuple[list[list[Value]], Matrix]:
        """Each candidate, and a row of `NAMES` for it."""
        numbers, found = (
            self._numbers(sought),
            Clues(sought, self._weight, self._all if sought.of_any_part else self._whole),
        )
        rows = np.array([found.of(self._near[n]) for n in numbers], np.float32).reshape(-1, len(clues.NAMES))
        rivals = rows[rows[:, _RIVAL[0]] > 0]
        below = rivals[:, _COMPARED].max(axis=0, initial=-1) - rows[:, _COMPARED]
        above = rows[:, _RIVAL[1]] - rivals[:, _RIVAL[1]].min(initial=1)
        # Where the report only quotes the limit, or puts the matter off, those words fit better than any value's.
        quoted = rows[[self.groups[n][0].role == "quoted" for n in numbers]][:, _IN_A_CLAUSE].max(axis=0, initial=0)
        unstated = [quoted - rows[:, _IN_A_CLAUSE], self._left_for_later(sought) - rows[:, _IN_A_CLAUSE[1]]]
        is_same = rows[:, clues.NAMES.index("same head")] * rows[:, _RIVAL[0]] > 0
        labels = {self.groups[n][0].said.letters for n, same in zip(numbers, is_same, strict=True) if same}
        crowd = np.full(len(rows), min(len(labels), 6))
        return [self.groups[n] for n in numbers], np.column_stack([rows, below, above, *unstated, crowd]).astype(
            np.float32
        )
