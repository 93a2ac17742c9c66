"""Numbers and units as the cells of a bill have them: 2,460.5, (22.00), 52.6吨, 10m3, 万kWh."""

import re
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from headworks.text import knowledge
from headworks.text.folding import fold
from headworks.text.powers import plain_numbers
from headworks.text.quantities import unit_called

_SIGNS = str.maketrans("²³₂−–", "232--")
_MULTIPLIERS = {"": 1, "十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_MULTIPLIED = re.compile(r"(10⁴|10\^4|10{0,6}(?!\d)|[十百千万亿])(.+)")
_DIGITS = r"\d{1,3}(?:[, ']\d{3}){1,4}(?:\.\d{1,15})?|\d{1,15}(?:\.\d{0,20})?|\.\d{1,15}"
_AMOUNT = re.compile(
    rf"(?:约|≈|~|approx\.? ?|about )?(?P<sign>[-+(]?) ?(?P<digits>{_DIGITS})(?P<power>e[+-]?\d\d?)?(?![\d,.])"
    r" ?(?P<myriads>[万亿]?)\)? ?(?P<unit>[^\d+×*~/%-].{0,20}|)"
)
_IN_HEADER = re.compile(r"[(\[]([^()\[\]]+)[)\]]|[/_, ] ?([^/_, ]+)$")


class Unit(NamedTuple):
    """`size` is in the dimension's first unit: t, m³, m², m, kWh."""

    dimension: str
    size: Fraction


class Amount(NamedTuple):
    value: Fraction
    unit: str = ""


@cache
def _bill_units() -> dict[str, Unit]:
    table = knowledge.load("headworks.schemes", "bills")["units"]
    return {
        spelling: Unit(dimension, Fraction(size))
        for dimension, units in table.items()
        for spellings, size in units.items()
        for spelling in fold(spellings).split("|")
    }


def _plain_unit(key: str) -> Unit | None:
    known = unit_called(key)
    return _bill_units().get(key) or (Unit(known.dimension, known.value) if known else None)


@lru_cache(maxsize=4096)
def unit_of(text: str) -> Unit | None:
    """
    >>> unit_of("10m³"), unit_of("万kW·h").size, unit_of("C30")
    (Unit(dimension='volume', size=Fraction(10, 1)), Fraction(10000, 1), None)
    """
    key = re.sub(r"[\s.·•⋅*×()-]|(?<=m)\^|实体$", "", fold(text).translate(_SIGNS))
    found = _MULTIPLIED.fullmatch(key)
    if found and (unit := _plain_unit(found[2])):
        return Unit(unit.dimension, unit.size * (_MULTIPLIERS.get(found[1]) or _power(found[1])))
    return _plain_unit(key)


def _power(text: str) -> int:
    return int(text) if text.isascii() and text.isdecimal() else 10**4


def converted(amount: Amount, unit: str) -> Fraction | None:
    have, want = unit_of(amount.unit), unit_of(unit)
    return amount.value * have.size / want.size if have and want and have.dimension == want.dimension else None


def unit_in_header(label: str) -> str:
    """
    >>> [unit_in_header(label) for label in ("方量（m3）", "用量/t", "数量(单位:吨)", "钢筋（HRB400）")]
    ['m3', 't', '吨', '']
    """
    for found in _IN_HEADER.finditer(fold(label)):
        start, end = found.span(found.lastindex or 0)
        unit = re.split("[:：]", label[start:end])[-1].strip()
        if unit_of(unit):
            return unit
    return ""


def amount_of(text: str) -> Amount | None:
    """One number, and perhaps its unit. A range, a sum or a remark is no amount.

    >>> amount_of("（2，460.5）"), amount_of("4.6万度"), amount_of("120+35")
    (Amount(value=Fraction(-4921, 2), unit=''), Amount(value=Fraction(46000, 1), unit='度'), None)
    """
    text = text.strip().replace("\u202f", " ")
    found = _AMOUNT.fullmatch(plain_numbers(fold(text)).translate(_SIGNS))
    if not found or (found["unit"] and not unit_of(found["unit"])):
        return None
    digits = re.sub("[, ']", "", found["digits"])
    value = Fraction(digits + (found["power"] or "")) * _MULTIPLIERS[found["myriads"]]
    return Amount(-value if found["sign"] in ("-", "(") else value, text[found.start("unit") :])
