"""Quantities, exact and with their units. `reading.numbers` finds them in text."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property

from headworks.text import knowledge
from headworks.text.folding import fold

NUMBER = "number"
CLASSES = ("级", "等", "类")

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


def in_unit(number: Quantity, unit: Quantity | None) -> Quantity:
    """A bare number, given the unit that stands elsewhere."""
    if unit is None or number.unit:
        return number
    return replace(number.times(unit.value), dimension=unit.dimension, unit=unit.unit)
