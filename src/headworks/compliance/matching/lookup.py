"""The values that are meant. A value of something else is worse than no value."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from headworks.compliance.matching.candidates import NAMES, Candidates
from headworks.compliance.matching.sought import Sought
from headworks.compliance.report.statements import Statements
from headworks.compliance.report.values import Role, Value
from headworks.learning.forest import Forest

# The chance at which a value is taken; at which the best is taken, if none reaches that; and at which one may be meant.
SURE, LIKELY, POSSIBLE = 0.5, 0.25, 0.08
_NAMED_SO = [NAMES.index(name) for name in ("letters in label", "plainly its", "same role")]
_SAME_ROLE = [NAMES.index("same role"), NAMES.index("same role in clause")]


@cache
def forest() -> Forest:
    return Forest.from_json(files("headworks.compliance").joinpath("data", "matcher.json").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Found:
    """`values` are meant, and `also` may be. `chances` has both."""

    values: tuple[Value, ...]
    also: tuple[Value, ...]
    chances: Mapping[Value, float]
    best: float


class Lookup:
    def __init__(self, report: Statements, whole: frozenset[str]) -> None:
        self._candidates = Candidates(report, whole)
        self.find = cache(self._find)

    def _find(self, sought: Sought, role: Role | None = None) -> Found:
        """With a `role`, the values that would be meant but for being existing or quoted ones."""
        groups, rows = self._candidates.of(sought)
        if role:
            rows[:, _SAME_ROLE] = 1
        # A value that has every word of the thing sought, and no other, needs no weighing.
        is_named = (rows[:, _NAMED_SO] > 0.999).all(axis=1) & (rows[:, NAMES.index("label not asked for")] < 0.2)
        weighed = zip(groups, forest().chances(rows).clip(0.8 * is_named).tolist(), strict=True)
        chances = {
            value: chance
            for group, chance in weighed
            if chance >= POSSIBLE and group[0].role == (role or sought.role)
            for value in group
        }
        best = max(chances.values(), default=0)
        least = max(min(SURE, 0.7 * best), LIKELY)
        values = tuple(value for value, chance in chances.items() if chance >= least)
        return Found(values, tuple(value for value, chance in chances.items() if chance < least), chances, best)
