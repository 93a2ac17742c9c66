"""A limit worked out from the report's values, and a value compared with it, exactly."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import islice, product
from operator import attrgetter

from headworks.compliance.matching.lookup import LIKELY, SURE, Lookup
from headworks.compliance.matching.sought import Sought, addend_of
from headworks.compliance.report.statements import Statements
from headworks.compliance.report.values import Value
from headworks.compliance.rules import ONE, Addend, Limit, sum_as_text
from headworks.compliance.terms import is_a_case, wording
from headworks.conditions.logic import Operator, Truth, compare
from headworks.text.quantities import Quantity, product_of

# With more ways than this to work out a limit, none is taken.
MOST_READINGS = 8
# In a long report, only this many values on each side are near enough to go with one.
_NEAREST = 10
_MUCH_LESS_LIKELY = 0.2
_MOST_METRES_APART = 100
_FLOODS = {"design_flood_level": "flood:0", "check_flood_level": "flood:1"}


@dataclass(frozen=True)
class Worked:
    """One reading of a limit: its total, and each addend with the report's value for it, if it needs one."""

    total: Quantity
    terms: tuple[tuple[Addend, Value | None], ...]
    chance: float
    figures: str = ""

    @property
    def used(self) -> tuple[Value, ...]:
        return tuple(value for _, value in self.terms if value)

    @property
    def text(self) -> str:
        """The sum in figures."""
        return self.figures or sum_as_text(
            replace(a, name=str(value.quantity)) if value else a.amount for a, value in self.terms
        )


def added(first: Quantity, second: Quantity) -> Quantity | None:
    if first.dimension != second.dimension:
        return None
    low, high = (a + b for a, b in zip(first.ends, second.ends, strict=True))
    return replace(first, value=low, high=None if high == low else high)


def _multiplied(factor: Quantity, amount: Quantity) -> Quantity:
    if factor == ONE:
        return amount
    low, high = (a * b for a, b in zip(factor.ends, amount.ends, strict=True))
    return replace(amount, value=low, high=None if high == low else high)


def meets(value: Quantity, bound: Operator | None, operator: Operator, limit: Quantity) -> Truth:
    """A design that says only "at least 0.95" meets a least of 0.94, but says nothing of a most."""
    if bound and (bound in "≥>") != (operator in "≥>") and operator not in ("=", "in"):
        return False if compare(value, operator, limit) is False else None
    if bound and operator in ("=", "in"):
        return None
    return compare(value, "≥" if bound == operator == ">" else "≤" if bound == operator == "<" else operator, limit)


@lru_cache(maxsize=1 << 14)
def _cases(value: Value) -> frozenset[str]:
    """The load cases and water levels that a value's own words speak of."""
    terms = (term for text in (value.label, value.around) for term in wording(text).terms)
    return frozenset(t.name for t in terms if is_a_case(t))


def _ties(value: Value, anchor: Value) -> tuple[bool, ...]:
    """What a value has in common with one that it will be set against, the most telling first."""
    sides = [v.said.choices.get("side") or v.said.choices.get("opening") for v in (value, anchor)]
    return (
        value.group == anchor.group and bool(value.evidence.locator.table),
        bool(_cases(value)) and _cases(value) == _cases(anchor),
        sides[0] is not None and sides[0] == sides[1],
        len(anchor.owners) > 1 and anchor.owners[-2] in value.owners[-2:],
        value.is_of_the_same_reach(anchor),
        value.group == anchor.group,
        bool(value.said.words) and value.said.words <= anchor.said.words,
    )


def _is_far_off(value: Value, anchor: Value) -> bool:
    """A level that a rule sets against another lies near it. One that does not is a height, or of another site."""
    return value.level is not None and anchor.level is not None and abs(value.level - anchor.level) > _MOST_METRES_APART


class Arithmetic:
    def __init__(self, report: Statements, lookup: Lookup) -> None:
        self._report, self._lookup, self._ordered = report, lookup, cache(self._in_order)
        self._chances: dict[Value, float] = {}

    def _in_order(self, sought: Sought, levels: frozenset[str]) -> list[Value]:
        """The values with a name that go with some water levels: the 浪高 at the 正常蓄水位."""
        found = sorted((v for v in self._lookup.find(sought).values if not v.base), key=attrgetter("group"))
        if not levels or sought.head in levels:
            return found
        levels |= {_FLOODS[level] for level in levels if level in _FLOODS}
        of_no_level = [v for v in found if not any(case.endswith("_level") or "flood" in case for case in _cases(v))]
        return [value for value in found if _cases(value) & levels] or of_no_level

    def _closest(self, addend: Addend, like: Quantity, anchors: Sequence[Value], levels: frozenset[str]) -> list[Value]:
        """Of the values with a name, those in the same row, or else of the same case, or else of the same thing."""
        sought = addend_of(addend, like)
        named, ordered = self._lookup.find(sought), self._ordered(sought, levels)
        at = bisect(ordered, anchors[0].group, key=attrgetter("group"))
        found = [value for value in ordered[max(at - _NEAREST, 0) : at + _NEAREST] if value not in anchors]
        rows = {a.group for a in anchors if a.evidence.locator.table} - {value.group for value in found}
        beside = [v for row in sorted(rows) for v in self._report.by_group[row] if v in named.chances]
        beside = [v for v in beside if v not in anchors and not v.base and (not levels or named.chances[v] < LIKELY)]
        found = [value for value in found + beside if not _is_far_off(value, anchors[0])]
        for anchor in anchors if len(found) > 1 else ():
            ties = [_ties(value, anchor) for value in found]
            closest = max(ties, default=())
            found = [value for value, own in zip(found, ties, strict=True) if own == closest]
        self._chances |= {value: max(named.chances[value], SURE * (value in beside)) for value in found}
        best = max((named.chances[value] for value in found), default=0)
        found = [value for value in found if named.chances[value] > best - _MUCH_LESS_LIKELY]
        return list({value.quantity: value for value in reversed(found)}.values())

    def readings(self, limit: Limit, value: Value) -> tuple[list[Worked], list[str]]:
        """Each way to work out a limit for a value; or the names that the report has no value for."""
        levels = frozenset(
            h.name
            for a in limit
            if (h := wording(a.name).head) and h.name.endswith("_level") and h.name != "water_level"
        )
        if len(limit) == 1 and len(limit[0].names) > 1:
            return self._products(limit[0], value)
        if any(len(addend.names) > 1 for addend in limit):
            return [], []
        choices: list[Sequence[Value | None]] = []
        for addend in limit:
            anchors = [value, *(c[0] for c in choices if len(c) == 1 and c[0])]
            choices.append(self._closest(addend, value.quantity, anchors, levels) if addend.name else [None])
        lacking = [addend.name for addend, found in zip(limit, choices, strict=True) if not found]
        return list(self._sums(limit, choices)), lacking

    def _products(self, addend: Addend, value: Value) -> tuple[list[Worked], list[str]]:
        """Multiply and divide the report's values. The result counts only if it is of the compared value's kind."""
        choices = [self._closest(Addend(ONE, name), ONE, [value], frozenset()) for name in addend.names]
        signs, found = [1] * (1 + len(addend.times)) + [-1] * len(addend.over), []
        for chosen in islice(product(*choices), MOST_READINGS + 1):
            powers = [(own.quantity, sign) for own, sign in zip(chosen, signs, strict=True)]
            if total := product_of(addend.amount, powers, value.quantity):
                terms = tuple((Addend(ONE, name), own) for name, own in zip(addend.names, chosen, strict=True))
                first, *others = (str(own.quantity) for own in chosen)
                figures = replace(
                    addend,
                    name=first,
                    times=tuple(others[: len(addend.times)]),
                    over=tuple(others[len(addend.times) :]),
                )
                found.append(Worked(total, terms, min(self._chances[own] for own in chosen), str(figures)))
        return found, [name for name, own in zip(addend.names, choices, strict=True) if not own]

    def _sums(self, limit: Limit, choices: Sequence[Sequence[Value | None]]) -> Iterator[Worked]:
        for chosen in islice(product(*choices), MOST_READINGS + 1):
            terms = tuple(zip(limit, chosen, strict=True))
            first, *others = (_multiplied(a.amount, value.quantity) if value else a.amount for a, value in terms)
            total: Quantity | None = first
            for amount in others:
                total = total and added(total, amount)
            if total:
                yield Worked(total, terms, min((self._chances[value] for value in chosen if value), default=1.0))

    def as_a_multiple(self, value: Value) -> Value | None:
        """按堤高的4%, as a length."""
        bases = self._closest(Addend(ONE, value.base), ONE, [value], frozenset())
        return (
            replace(value, quantity=_multiplied(value.quantity, bases[0].quantity), base="")
            if len(bases) == 1
            else None
        )

    def absolute(self, value: Value) -> Value | None:
        """梁底高出校核洪水位0.8m, as a level."""
        if value.quantity.dimension != "length":
            return self.as_a_multiple(value)
        bases = self._closest(Addend(ONE, value.base), Quantity(ONE.value, "length"), [value], frozenset())
        total = added(bases[0].quantity, value.quantity) if len(bases) == 1 else None
        return replace(value, quantity=total, base="") if total else None
