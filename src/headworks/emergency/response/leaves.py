"""The three kinds of thing that a criterion asks of an incident."""

from dataclasses import dataclass
from fractions import Fraction

from headworks.conditions.logic import AllOf, AnyOf, Comparison, Condition, Trait
from headworks.conditions.wording import described
from headworks.text.folding import is_chinese

# Scales that say what has happened. The others only say to what, or where.
EVENTS = (
    "danger",
    "stage",
    "flood",
    "waterlogging",
    "drought",
    "cyclone",
    "rain",
    "colour",
    "response",
    "grade",
    "plant",
)


@dataclass(frozen=True)
class Measured(Comparison):
    """A number of an incident against a bound. `ceiling` is the top of its range, which the next level starts from.

    `bound` is the limit in the unit that the plan gives it in.
    """

    keys: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()
    waters: frozenset[str] = frozenset()
    ceiling: Fraction | None = None
    says_low: bool = False
    says_high: bool = False
    bound: str = ""


@dataclass(frozen=True)
class Reached(Trait):
    """A step on a scale, or any beyond it. `is_key` asks for 重点 or 重要 works.

    `within` is the most hours that a storm may be from landing.
    """

    scale: str = ""
    rank: int = 0
    subject: str = ""
    words: frozenset[str] = frozenset()
    waters: frozenset[str] = frozenset()
    is_key: bool = False
    within: int | None = None


@dataclass(frozen=True)
class Described(Trait):
    """Something with no number or scale, which is met by saying much the same."""

    words: frozenset[str] = frozenset()


Leaf = Measured | Reached | Described


def _worded(condition: Condition) -> Condition:
    if isinstance(condition, AllOf | AnyOf):
        parts = dict.fromkeys(map(_worded, condition.parts))
        names = [part.name for part in parts if isinstance(part, Trait)]
        repeated = {Trait(name) for name in names if any(name in other and name != other for other in names)}
        return type(condition)(tuple(part for part in parts if part not in repeated))
    assert isinstance(condition, Leaf)
    if isinstance(condition, Measured) and condition.keys:
        return Trait(f"{condition.name} {condition.operator} {condition.bound}")
    return Trait(condition.name.lstrip("并且"))


def in_words(condition: Condition, criterion: str) -> str:
    """A listed measure against its bound, and anything else in the criterion's own words."""
    return described(_worded(condition), "zh" if is_chinese(criterion) else "en")
