"""Quantities, exact and with their units. `reading.numbers` finds them in text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property
from math import prod

from headworks.text import knowledge
from headworks.text.folding import fold

NUMBER = "number"
CLASSES = ("级", "等", "类")

# Each kind of amount as powers of the metre, the kilonewton and the second, which are the first units of these kinds
_POWERS = {NUMBER: (0, 0, 0), "length": (1, 0, 0), "area": (2, 0, 0), "volume": (3, 0, 0), "force": (0, 1, 0)}
_POWERS |= {"pressure": (-2, 1, 0), "line_load": (-1, 1, 0), "unit_weight": (-3, 1, 0), "time": (0, 0, 1)}
_POWERS |= {"speed": (1, 0, -1), "flow": (3, 0, -1), "unit_flow": (2, 0, -1)}

IN_LINE = str.maketrans("²³⁰¹⁴⁵⁶⁷⁸⁹⁻∶−", "2301456789-:-")
# 万m³, 10⁴m³
_OF_MANY = re.compile(r"[×x]?(万|亿|10[48]) ?(.+)")


@dataclass(frozen=True)
class Quantity:
    """`value` and `high` (the top of a range) are in the dimension's first unit; `unit` is as written.

    A slope is the number rise ÷ run, with the unit ":". A grade such as C30 has its letter for dimension and unit.
    """

    value: Fraction
    dimension: str = NUMBER
    unit: str = ""
    high: Fraction | None = None

    @property
    def ends(self) -> tuple[Fraction, Fraction]:
        return self.value, self.value if self.high is None else self.high

    def times(self, factor: Fraction) -> "Quantity":
        return replace(self, value=self.value * factor, high=None if self.high is None else self.high * factor)

    def _one(self, value: Fraction) -> str:
        if self.unit == "/" and value > Fraction(1, 2):
            return str(value)
        if self.unit in (":", "/") and value:
            return f"1{self.unit}{decimal(1 / value)}"
        return (
            f"{self.unit}{decimal(value)}" if self.dimension == self.unit.upper() != "" and self.unit.isascii() else ""
        )

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        ends = dict.fromkeys(self.ends)
        if self._one(self.value):
            return "～".join(map(self._one, ends))
        size = unit.value if (unit := unit_called(self.unit)) else 1
        space = " " * (self.unit[:1].isascii() and self.unit[:1].isalpha())
        return "～".join(decimal(value / size) for value in ends) + space + self.unit


def decimal(value: Fraction) -> str:
    """Exactly if twelve digits allow, and otherwise to six and marked as rounded.

    >>> decimal(Fraction(7, 10)), decimal(Fraction(1, 3))
    ('0.7', '≈0.333333')
    """
    exact = Decimal(f"{Decimal(value.numerator) / value.denominator:.12g}")
    return f"{exact.normalize():f}" if exact == value else f"≈{Decimal(f'{exact:.6g}').normalize():f}"


@cache
def units() -> dict[str, Quantity]:
    table = knowledge.load("headworks.text", "units")
    spelt = (
        (unit, name, size) for name, own in table.items() for names, size in own.items() for unit in names.split("|")
    )
    return {fold(unit): Quantity(Fraction(size), name, unit) for unit, name, size in spelt}


def unit_called(text: str) -> Quantity | None:
    """One of a unit, such as a table's header gives."""
    key = fold(text).translate(IN_LINE).strip()
    if (many := _OF_MANY.fullmatch(key)) and (unit := units().get(many[2])):
        word, size = ("万", 10**4) if many[1] in ("万", "104") else ("亿", 10**8)
        return replace(unit.times(Fraction(size)), unit=word + unit.unit)
    return units().get(key)


def has_an_unknown_unit(amount: Quantity) -> bool:
    """Return whether the letters after a number are no unit, as those of 0.65fpk are not."""
    return amount.unit.isalpha() and not amount.dimension.isupper() and unit_called(amount.unit) is None


def product_of(factor: Quantity, powers: Sequence[tuple[Quantity, int]], like: Quantity) -> Quantity | None:
    """Return a factor times each amount to its power, in the unit of `like`; or None, if it is of another kind."""
    if any(own.dimension not in _POWERS or own.high or not own.value for own, _ in powers):
        return None
    dimension = tuple(sum(_POWERS[own.dimension][n] * power for own, power in powers) for n in range(3))
    if dimension != _POWERS.get(like.dimension):
        return None
    return replace(
        factor.times(prod((own.value**power for own, power in powers), start=Fraction(1))),
        dimension=like.dimension,
        unit=like.unit,
    )


def in_unit(number: Quantity, unit: Quantity | None) -> Quantity:
    """A bare number, given the unit that stands elsewhere."""
    if unit is None or number.unit:
        return number
    return replace(number.times(unit.value), dimension=unit.dimension, unit=unit.unit)
