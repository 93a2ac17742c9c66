"""What a report states, as immutable values."""

import re
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Literal

from headworks.compliance.terms import Wording, is_a_measure_of, vocabulary, wording
from headworks.conditions.logic import Operator
from headworks.graph.model import Evidence
from headworks.messages import HeadworksError
from headworks.text import knowledge
from headworks.text.folding import fold
from headworks.text.quantities import NUMBER, Quantity

Role = Literal["design", "existing", "quoted", "deferred", "rejected"]
"""Of the design; of the works before it; a limit or a need that is only quoted; left for later; or dropped."""


@cache
def _cue(role: Role) -> re.Pattern[str]:
    try:
        return re.compile("|".join(knowledge.load("headworks.compliance", "cues")[role]))
    except (re.error, TypeError) as error:
        raise HeadworksError("error.knowledge", file="cues.toml", cause=error) from error


@lru_cache(maxsize=1 << 15)
def role_in(text: str) -> Role | None:
    """The role that the last marker in a folded text gives to what follows it."""
    roles: tuple[Role, ...] = ("existing", "design", "quoted")
    marks = [
        (cue.end() if role == "design" else cue.start(), role) for role in roles for cue in _cue(role).finditer(text)
    ]
    if any(role == "quoted" for _, role in marks) and not re.search(
        "设计(?:取|采用)|实[取际]|本工程|取(?:用|值)?$", text
    ):
        return "quoted"
    # In 原设计 and "the original design", the second word changes nothing.
    marks = [
        (at, role) for at, role in marks if role != "quoted" and not text.endswith(("原设计", "original design"), 0, at)
    ]
    return max(marks)[1] if marks else None


def is_given_up(text: str) -> bool:
    return _cue("rejected").search(text) is not None


def is_deferred(text: str) -> bool:
    return _cue("deferred").search(fold(text)) is not None


@dataclass(frozen=True, eq=False)
class Value:
    """A number of the report, and what it is of.

    `label` is the words that name it, and `owners` the things that it belongs to, the nearest last. Around it stand
    its `clause`, between two commas; `around`, its phrase or row with the load cases in force; `lead_in`, its
    sentence so far; the `earlier` sentence; and `wider`, its headings and caption. `case` is its row's keys, for a
    person to read, and `gaps` are the cells in line with it that are left for later. `group` is shared by the values
    of one sentence or row. `bound` is set where the design gives a least or a most, and `base` where it gives a
    height above another.
    """

    quantity: Quantity
    role: Role
    label: str
    owners: tuple[str, ...]
    around: str
    lead_in: str
    wider: str
    evidence: Evidence
    group: tuple[int, int]
    bound: Operator | None = None
    base: str = ""
    clause: str = ""
    earlier: str = ""
    case: str = ""
    gaps: tuple[Evidence, ...] = ()

    def is_of_the_same_reach(self, other: "Value") -> bool:
        """Whether two rows, or two columns, bear one name: 甲段, "Reach 2"."""
        return bool(self.case and other.case) and any(
            a and a == b for a, b in zip(self._reach, other._reach, strict=True)
        )

    @cached_property
    def _reach(self) -> tuple[object, object]:
        where = self.evidence.locator
        return (where.table, where.column), wording(self.case).words - wording(self.label.rpartition(" ")[2]).words

    @cached_property
    def said(self) -> Wording:
        return wording(self.label)

    @cached_property
    def head(self) -> str:
        return head_of(self.said, self.quantity)

    @cached_property
    def level(self) -> float | None:
        """Roughly, in metres, if it is one."""
        return float(self.quantity.value) if self.head.endswith(("elevation", "_level")) and not self.base else None

    @cached_property
    def near(self) -> frozenset[str]:
        return self.said.features | wording(self.around).features | wording(self.lead_in).features

    @cached_property
    def is_temporary(self) -> bool:
        reach = -3 if self.label.isascii() and "temporary" in self.lead_in + self.clause else -2
        things = (
            self.said.things
            if self.head.endswith(("_level", *OF_THE_SITE))
            else (*self.owners[reach:], *self.said.things)
        )
        return any(vocabulary().classes.get(thing) == "temporary" for thing in things)


_OF_A_DIMENSION = {
    "C": "strength_class",
    "F": "frost_class",
    "W": "seepage_class",
    "P": "seepage_class",
    "M": "strength_class",
}
_OF_A_DIMENSION |= {"级": "grade", "等": "等", "类": "类", "count": "count"}
_USUALLY = {"power": "power", "voltage": "voltage", "flow": "flow", "speed": "velocity"}
OF_THE_SITE = ("grade", "等", "intensity", "frost_depth", "temperature", "bearing")
SLOPES = ("slope", "bed_slope", "cross_slope")


def head_of(said: Wording, amount: Quantity) -> str:
    """The property that an amount is of. Some amounts say it themselves: C30, 1:2.5, 50年一遇."""
    fitting = [name for name in said.names("property") if is_a_measure_of(name, amount)]
    named = said.head.name if said.head and said.head.name in fitting else fitting[-1] if fitting else ""
    if amount.unit == ":":
        return named if named in SLOPES else "slope"
    if amount.unit in ("年一遇", "year") and named != "life":
        return "return_period"
    if not named and amount.dimension == "number" and not amount.unit and "mode" in said.choices:
        return "safety_factor"
    if not named and amount.dimension == "length" and "end" in said.choices:
        return "elevation"
    return _OF_A_DIMENSION.get(amount.dimension, named) or _USUALLY.get(amount.dimension, "")


def as_a_return_period(amount: Quantity) -> Quantity:
    """Return a flood's frequency, such as 1/50 or 2%, in years. Any other amount is left as it is."""
    if amount.dimension != NUMBER or not 0 < amount.ends[0] <= amount.ends[1] < 1:
        return amount
    return Quantity(1 / amount.ends[1], "years", "年一遇", 1 / amount.value if amount.high else None)


@dataclass(frozen=True, eq=False)
class Remark:
    """A clause of the report's prose, or a row of a table, for what it says is there or is not."""

    said: Wording
    role: Role
    owners: tuple[str, ...]
    sentence: Wording
    evidence: Evidence
    is_title: bool = False
