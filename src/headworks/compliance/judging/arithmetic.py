"""A limit worked out from a structure's values, and a value compared with it, exactly."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import islice, product
from operator import attrgetter
from typing import NamedTuple

from headworks.compliance.judging.lookup import CERTAIN, Lookup
from headworks.compliance.judging.query import Query, addend_of
from headworks.compliance.parameters import LEVELS
from headworks.compliance.rules import ONE, Addend, Limit, sum_as_text
from headworks.compliance.sheet.entries import Value
from headworks.compliance.terms import is_a_case, wording
from headworks.conditions.logic import Operator, Truth, compare
from headworks.text.quantities import Quantity, product_of

# With more ways than this to work out a limit, none is taken.
MOST_READINGS = 8
# In a long report, only this many values on each side are near enough to go with one.
_NEAREST = 15
_MUCH_LESS_LIKELY = 0.12
_MOST_METRES_APART = 150
_FLOODS = {"design_flood_level": "flood:0", "check_flood_level": "flood:1"}


class Term(NamedTuple):
    """A report's value for a name in a limit, and how surely it is the one meant."""

    value: Value
    fit: float


@dataclass(frozen=True)
class Worked:
    """One reading of a limit: its total, the sum in figures, and the report's values that went into it."""

    total: Quantity
    text: str
    used: tuple[Value, ...]
    fit: float


def added(first: Quantity, second: Quantity) -> Quantity | None:
    if first.dimension != second.dimension:
        return None
    low, high = (a + b for a, b in zip(first.ends, second.ends, strict=True))
    return replace(first, value=low, high=None if high == low else high)


def multiplied(factor: Quantity, amount: Quantity) -> Quantity:
    if factor == ONE:
        return amount
    low, high = sorted(a * b for a, b in zip(factor.ends, amount.ends, strict=True))
    return replace(amount, value=low, high=None if high == low else high)


def meets(value: Quantity, bound: Operator | None, operator: Operator, limit: Quantity) -> Truth:
    """A design that says only "at least 0.95" meets a least of 0.94, but says nothing of a most."""
    if bound and (bound in "≥>") != (operator in "≥>") and operator not in ("=", "in"):
        return False if compare(value, operator, limit) is False else None
    return compare(value, "≥" if bound and operator == ">" else "≤" if bound and operator == "<" else operator, limit)


@lru_cache(maxsize=1 << 14)
def cases_of(value: Value) -> frozenset[str]:
    """Return the load cases and water levels that a value's own words speak of."""
    return frozenset(term.name for term in (*value.said.terms, *wording(value.case).terms) if is_a_case(term))


def _ties(value: Value, anchor: Value) -> tuple[bool, ...]:
    """Return what a value has in common with one that it will be set against, the most telling first."""
    sides = [own.said.choices.get("side") or own.said.choices.get("opening") for own in (value, anchor)]
    return (
        value.structure == anchor.structure,
        value.place == anchor.place and value.is_in_a_table,
        bool(cases_of(value)) and cases_of(value) == cases_of(anchor),
        bool(value.case) and value.case == anchor.case,
        sides[0] is not None and sides[0] == sides[1],
        not set(value.qualifiers).isdisjoint(anchor.qualifiers),
        not set(value.owners).isdisjoint(anchor.owners),
        value.place == anchor.place,
        value.place[:2] == anchor.place[:2],
    )


def are_of_several_cases(readings: Sequence[Worked], value: Value) -> bool:
    """Return whether a limit's readings differ only by the load cases of one table, and the value has none."""
    used = [own for reading in readings for own in reading.used]
    is_one_table = len({(own.place[:2], own.label) for own in used}) == 1 and used[0].is_in_a_table
    return is_one_table and not value.case and len({own.case for own in used}) == len(used)


def _is_a_level(value: Value) -> bool:
    return value.parameter in (*LEVELS, "elevation") and not value.base


def _is_far_off(value: Value, anchor: Value) -> bool:
    """A level that a rule sets against another lies near it. One that does not is a height, or of another site."""
    are_levels = _is_a_level(value) and _is_a_level(anchor)
    return are_levels and abs(value.quantity.value - anchor.quantity.value) > _MOST_METRES_APART


class Arithmetic:
    def __init__(self, lookup: Lookup) -> None:
        self._lookup, self._ordered = lookup, cache(self._in_order)

    def _in_order(self, query: Query, levels: frozenset[str]) -> list[Value]:
        """Return the values with a name that go with some water levels: the 浪高 at the 正常蓄水位."""
        found = sorted((own for own in self._lookup.find(query).values if not own.base), key=attrgetter("place"))
        if not levels or query.parameter in levels:
            return found
        levels |= {_FLOODS[level] for level in levels if level in _FLOODS}
        of_no_level = [own for own in found if not any(case in LEVELS or "flood" in case for case in cases_of(own))]
        return [value for value in found if cases_of(value) & levels] or of_no_level

    def _closest(self, addend: Addend, like: Quantity, anchors: Sequence[Value], levels: frozenset[str]) -> list[Term]:
        """Return the values with a name that are in the same row, or else of the same case, or of the same thing."""
        query = addend_of(addend, like)
        fits, ordered = self._lookup.find(query).fits, self._ordered(query, levels)
        at = bisect(ordered, anchors[0].place, key=attrgetter("place"))
        near = ordered[max(at - _NEAREST, 0) : at + _NEAREST]
        found = [own for own in near if own not in anchors and not _is_far_off(own, anchors[0])]
        found = [own for own in found if fits[own] >= CERTAIN] or found
        for anchor in anchors if len(found) > 1 else ():
            ties = [_ties(value, anchor) for value in found]
            found = [value for value, own in zip(found, ties, strict=True) if own == max(ties)]
        best = max((fits[value] for value in found), default=0)
        kept = {own.quantity: Term(own, fits[own]) for own in reversed(found) if fits[own] > best - _MUCH_LESS_LIKELY}
        return list(kept.values())

    def readings(self, limit: Limit, value: Value) -> tuple[list[Worked], list[str]]:
        """Return each way to work out a limit for a value, and the names that the report has no value for."""
        heads = (wording(addend.name).head for addend in limit)
        levels = frozenset(head.name for head in heads if head and head.name in LEVELS and head.name != "water_level")
        if len(limit) == 1 and len(limit[0].names) > 1:
            return self._products(limit[0], value)
        if any(len(addend.names) > 1 for addend in limit):
            return [], []
        choices: list[Sequence[Term | None]] = []
        for addend in limit:
            anchors = [value, *(own[0].value for own in choices if len(own) == 1 and own[0])]
            choices.append(self._closest(addend, value.quantity, anchors, levels) if addend.name else [None])
        lacking = [addend.name for addend, found in zip(limit, choices, strict=True) if not found]
        return list(_sums(limit, choices)), lacking

    def _products(self, addend: Addend, value: Value) -> tuple[list[Worked], list[str]]:
        """Multiply and divide the report's values. The result counts only if it is of the compared value's kind."""
        choices = [self._closest(Addend(ONE, name), ONE, [value], frozenset()) for name in addend.names]
        signs, found = [1] * (1 + len(addend.times)) + [-1] * len(addend.over), []
        for chosen in islice(product(*choices), MOST_READINGS + 1):
            used = tuple(own.value for own in chosen)
            powers = [(own.quantity, sign) for own, sign in zip(used, signs, strict=True)]
            if total := product_of(addend.amount, powers, value.quantity):
                first, *others = (str(own.quantity) for own in used)
                times, over = tuple(others[: len(addend.times)]), tuple(others[len(addend.times) :])
                figures = replace(addend, name=first, times=times, over=over)
                found.append(Worked(total, str(figures), used, min(own.fit for own in chosen)))
        return found, [name for name, own in zip(addend.names, choices, strict=True) if not own]

    def absolute(self, value: Value) -> Term | None:
        """Return 梁底高出校核洪水位0.8m as a level, and 按堤高的4% as a length."""
        is_a_height = value.quantity.dimension == "length"
        name = f"{value.base}高程" if is_a_height and not wording(value.base).head else value.base
        bases = self._closest(
            Addend(ONE, name), Quantity(ONE.value, "length") if is_a_height else ONE, [value], frozenset()
        )
        if len(bases) != 1:
            return None
        base = bases[0].value.quantity
        total = added(base, value.quantity) if is_a_height else multiplied(value.quantity, base)
        return Term(replace(value, quantity=total, base=""), bases[0].fit) if total else None


def _sums(limit: Limit, choices: Sequence[Sequence[Term | None]]) -> Iterator[Worked]:
    for chosen in islice(product(*choices), MOST_READINGS + 1):
        terms = list(zip(limit, chosen, strict=True))
        first, *others = (multiplied(a.amount, own.value.quantity) if own else a.amount for a, own in terms)
        total: Quantity | None = first
        for amount in others:
            total = total and added(total, amount)
        if total:
            text = sum_as_text(replace(a, name=str(own.value.quantity)) if own else a.amount for a, own in terms)
            used = [own for own in chosen if own]
            yield Worked(total, text, tuple(own.value for own in used), min((own.fit for own in used), default=1.0))
