"""A limit worked out from the report's values, and a value compared with it, exactly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from headworks.compliance.matching.lookup import SURE, Lookup
from headworks.compliance.matching.sought import addend_of
from headworks.compliance.report.values import Value
from headworks.compliance.rules import ONE, Addend, Limit, sum_as_text
from headworks.compliance.terms import is_a_case, wording
from headworks.conditions.logic import Operator, Truth, compare
from headworks.text.quantities import Quantity

_MOST_READINGS = 64
_MUCH_LESS_LIKELY = 0.2
_FLOODS = {"design_flood_level": "flood:0", "check_flood_level": "flood:1"}


@dataclass(frozen=True)
class Worked:
    """One reading of a limit: its total, the sum as text, and the report's values that went into it."""

    total: Quantity
    text: str
    used: tuple[Value, ...]
    chance: float


def added(first: Quantity, second: Quantity) -> Quantity | None:
    if first.dimension != second.dimension:
        return None
    low, high = (a + b for a, b in zip(first.ends, second.ends, strict=True))
    return replace(first, value=low, high=None if high == low else high)


def _multiplied(factor: Quantity, amount: Quantity) -> Quantity:
    low, high = (a * b for a, b in zip(factor.ends, amount.ends, strict=True))
    return replace(amount, value=low, high=None if high == low else high)


def meets(value: Quantity, bound: Operator | None, operator: Operator, limit: Quantity) -> Truth:
    """A design that says only "at least 0.95" meets a least of 0.94, but says nothing of a most."""
    if bound and (bound in "≥>") != (operator in "≥>") and operator not in ("=", "in"):
        return False if compare(value, operator, limit) is False else None
    if bound and operator in ("=", "in"):
        return None
    return compare(value, "≥" if bound == operator == ">" else "≤" if bound == operator == "<" else operator, limit)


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
        value.is_of_the_same_reach(anchor),
        value.group == anchor.group,
        bool(value.said.words) and value.said.words <= anchor.said.words,
    )


class Arithmetic:
    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._chances: dict[Value, float] = {}

    def _closest(self, addend: Addend, like: Quantity, anchors: Sequence[Value], levels: frozenset[str]) -> list[Value]:
        """Of the values with a name, those in the same row, or else of the same case, or else of the same thing."""
        named = self._lookup.find(addend_of(addend, like))
        rows = {anchor.group for anchor in anchors if anchor.evidence.locator.table}
        beside = [v for v in named.also if v.group in rows and all(other.group != v.group for other in named.values)]
        found = [v for v in (*named.values, *beside) if not v.base and v not in anchors]
        own_level = (head := wording(addend.name).head) is not None and head.name in levels
        if levels and not own_level:
            levels |= {_FLOODS[level] for level in levels if level in _FLOODS}
            found = [v for v in found if _cases(v) & levels] or [
                v for v in found if not any(c.endswith("_level") or "flood" in c for c in _cases(v))
            ]
        for anchor in anchors:
            ties = [_ties(value, anchor) for value in found]
            found = [value for value, own in zip(found, ties, strict=True) if own == max(ties)]
        self._chances |= {value: max(named.chances[value], SURE * (value in beside)) for value in found}
        best = max((named.chances[value] for value in found), default=0)
        found = [value for value in found if named.chances[value] > best - _MUCH_LESS_LIKELY]
        return list({value.quantity: value for value in reversed(found)}.values())

    def _term(self, addend: Addend, value: Value | None) -> tuple[Quantity, str]:
        if value is None:
            return addend.amount, str(addend.amount)
        text = str(value.quantity) if addend.amount == ONE else f"{addend.amount} × {value.quantity}"
        amount = _multiplied(addend.amount, value.quantity)
        return amount, str(amount) if addend.amount.value == -1 else text

    def readings(self, limit: Limit, value: Value) -> tuple[list[Worked], list[str]]:
        """Each way to work out a limit for a value; or the names that the report has no value for."""
        levels = frozenset(
            h.name
            for a in limit
            if (h := wording(a.name).head) and h.name.endswith("_level") and h.name != "water_level"
        )
        choices: list[Sequence[Value | None]] = []
        for addend in limit:
            anchors = [value, *(c[0] for c in choices if len(c) == 1 and c[0])]
            choices.append(self._closest(addend, value.quantity, anchors, levels) if addend.name else [None])
        lacking = [addend.name for addend, found in zip(limit, choices, strict=True) if not found]
        return list(self._sums(limit, choices)), lacking

    def _sums(self, limit: Limit, choices: Sequence[Sequence[Value | None]]) -> Iterator[Worked]:
        for chosen in islice(product(*choices), _MOST_READINGS):
            terms = [self._term(addend, value) for addend, value in zip(limit, chosen, strict=True)]
            total: Quantity | None = terms[0][0]
            for amount, _ in terms[1:]:
                total = total and added(total, amount)
            if total:
                chance = min((self._chances[value] for value in chosen if value), default=1.0)
                yield Worked(total, sum_as_text(text for _, text in terms), tuple(filter(None, chosen)), chance)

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
