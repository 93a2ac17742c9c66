"""The numbers of a report, with the units that engineers leave out."""

import re
from dataclasses import replace
from fractions import Fraction

from headworks.compliance.parameters import LEVELS, SLOPES, as_a_return_period
from headworks.compliance.terms import vocabulary
from headworks.reading.numbers import WrittenQuantity, find_quantities
from headworks.text.folding import fold
from headworks.text.quantities import NUMBER, Quantity, in_unit, unit_called

# The sign of 3×16m or 300×500, and not that of 2×10⁻⁵ or of a 1×7 strand.
_BY = re.compile(r"(?<=\d)(?<!(?<![\d.])1)( ?)[×xX*](?= ?\d)(?! ?10[\^⁻⁰¹²³⁴⁵⁶⁷⁸⁹-])")
_IN_A_LIST = re.compile(r" ?(?:[、和及与/+×x*]|,|and|, and) ?|\) ?")
# Φ12, @150 and DN300 are in millimetres.
_BEFORE_MILLIMETRES = re.compile(r"(?:[φΦ@∅]|dn|(?<![a-z])de?) ?$")
_A_SLOPE_FACTOR = re.compile(r"(?:系数|(?<![a-z])m)[ =为取]*$")
_FEWEST_MILLIMETRES = 50


def amounts_in(text: str) -> list[WrittenQuantity]:
    """Return each number, also those of a product.

    >>> [str(own.quantity) for own in amounts_in("3×16m，k=2×10⁻⁵cm/s")]
    ['3', '16 m', '0.00002 cm/s']
    """
    return find_quantities(_BY.sub(r"\1;", text))


def unit_of_the_list(text: str, amounts: list[WrittenQuantity], index: int) -> Quantity | None:
    """Return the unit that a bare number shares with the last of its list: 1.2、1.5和1.8m, (75+135+75)m."""
    for own, following in zip(amounts[index:], amounts[index + 1 :], strict=False):
        if own.quantity.unit or not _IN_A_LIST.fullmatch(fold(text[own.end : following.start])):
            return None
        after = re.match(r"\) ?([a-z]+)", fold(text[following.end : following.end + 6]))
        if following.quantity.unit or after:
            return unit_called(following.quantity.unit or (after[1] if after else ""))
    after = re.match(r"\) ?([a-z]+)", fold(text[amounts[index].end :][:6]))
    return unit_called(after[1]) if after else None


def as_meant(amount: Quantity, parameter: str, before: str, unit: Quantity | None = None) -> Quantity:
    """Return an amount of a parameter as rules have it. `before` is the words that lead up to it."""
    dimensions, before = vocabulary().dimensions.get(parameter, frozenset()), fold(before)
    if not amount.unit and unit and (not dimensions or unit.dimension in dimensions or unit.dimension == NUMBER):
        amount = in_unit(amount, unit)
    if not amount.unit and parameter in (*LEVELS, "elevation"):
        return in_unit(amount, unit_called("m"))
    is_a_size = dimensions == {"length"} and amount.value >= _FEWEST_MILLIMETRES and amount.value.denominator == 1
    is_small = parameter in ("thickness", "diameter", "cover") or before.endswith(("×", "x"))
    if not amount.unit and (_BEFORE_MILLIMETRES.search(before) or (is_a_size and is_small)):
        return in_unit(amount, unit_called("mm"))
    if not amount.unit and parameter in SLOPES and amount.value and _A_SLOPE_FACTOR.search(before):
        return Quantity(1 / amount.ends[1], NUMBER, ":", 1 / amount.value if amount.high else None)
    if parameter in ("settlement", "deflection") and amount.value < 0 and not amount.high:
        return amount.times(Fraction(-1))
    if parameter == "count" and not amount.unit:
        return replace(amount, dimension="count")
    return as_a_return_period(amount) if parameter == "return_period" else amount
