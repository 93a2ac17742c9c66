"""A limit worked out from the report's values, and a value compared with it, exactly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from headworks.compliance.judging.lookup import Lookup
from headworks.compliance.report.values import Value
from headworks.compliance.rules import ONE, Addend, Limit, sum_as_text
from headworks.compliance.terms import is_a_case, share, wording
from headworks.conditions.logic import Operator, Truth, compare
from headworks.text.quantities import NUMBER, Quantity

_MOST_READINGS = 64
_FLOODS = {"design_flood_level": "flood:0", "check_flood_level": "flood:1"}


@dataclass(frozen=True)
class Worked:
    """One reading of a limit: its total, the sum as text, and the report's values that went into it."""

    total: Quantity
    text: str
    used: tuple[Value, ...]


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


class Arithmetic:
    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup

    def _closest(
        self, addend: Addend, like: Quantity | None, anchors: Sequence[Value], levels: frozenset[str]
    ) -> list[Value]:
        """Of the values with a name, those in the same row, or else of the same case, or else of the same thing."""
        named = self._lookup.find(addend.name, like)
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
            tests = (
                lambda v: v.group == anchor.group and len(found) > 1 and v.evidence.locator.table,  # noqa: B023
                lambda v: _cases(v) and _cases(v) == _cases(anchor),  # noqa: B023
                lambda v: "side" in v.said.choices and v.said.choices["side"] == anchor.said.choices.get("side"),  # noqa: B023
                lambda v: v.group == anchor.group,  # noqa: B023
                lambda v: v.said.words and share(v.said.words, anchor.said.words) == 1,  # noqa: B023
            )
            found = next((kept for test in tests if (kept := list(filter(test, found)))), found)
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
        like = Quantity(ONE.value, value.quantity.dimension) if value.quantity.dimension != NUMBER else None
        choices: list[Sequence[Value | None]] = []
        for addend in limit:
            anchors = [value, *(c[0] for c in choices if len(c) == 1 and c[0])]
            choices.append(self._closest(addend, like, anchors, levels) if addend.name else [None])
        lacking = [addend.name for addend, found in zip(limit, choices, strict=True) if not found]
        return list(self._sums(limit, choices)), lacking

    def _sums(self, limit: Limit, choices: Sequence[Sequence[Value | None]]) -> Iterator[Worked]:
        for chosen in islice(product(*choices), _MOST_READINGS):
            terms = [self._term(addend, value) for addend, value in zip(limit, chosen, strict=True)]
            total: Quantity | None = terms[0][0]
            for amount, _ in terms[1:]:
                total = total and added(total, amount)
            if total:
                yield Worked(total, sum_as_text(text for _, text in terms), tuple(filter(None, chosen)))

    def as_a_multiple(self, value: Value) -> Value | None:
        """按堤高的4%, as a length."""
        bases = self._closest(Addend(ONE, value.base), None, [value], frozenset())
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
