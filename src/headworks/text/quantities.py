"""Quantities in running text, exact and with their units: 700 mm, 8～20m, 1:2.5, C30, Ⅱ级, three feet."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property
from typing import NamedTuple

from headworks.text import knowledge
from headworks.text.folding import fold
from headworks.text.numerals import ENGLISH_NUMBERS, IN_WORDS, ROMAN, number_in_words
from headworks.text.powers import plain_numbers

NUMBER = "number"
CLASSES = ("级", "等", "类")

_RAISED = str.maketrans("²³⁰¹⁴⁵⁶⁷⁸⁹⁻∶−", "2301456789-:-")
_DIGITS = r"\d{1,3}(?:,\d{3}){1,4}(?:\.\d{1,12})?(?!\d)|\d{1,3}(?: \d{3}){0,2} 000(?![\d.])|\d{1,12}(?:\.\d{1,12})?"
_ONE = rf"(?:{_DIGITS})(?:/\d{{1,6}}(?:\.\d+)?(?!\d)| ?[×x*] ?(?:10?\^|10(?=-))-?\d{{1,2}}|e[+-]?\d{{1,2}})?"
_SLOPE = r"(?:\d{1,2}(?:\.\d+)? ?[hv]? ?:|1 in(?= \d)) ?\d{1,5}(?:\.\d+)? ?[hv]?(?![a-z\d])"
_UNTIL = r" ?(?:~|—|–|-|至|到| to ) ?"
# Numbers that only name something: 表4-1, 第9.3.3条, K1+150, GB 50016, 1×7钢绞线, 3号
_LABEL = (
    r"(?:[表图式第]|table|figure|clause|section|station|no\.|(?<![a-z])(?:gb|sl|jtg|jgj|dl)(?:/t)?) ?[a-z]?\d[\d.\-+]*"
    r"|(?<![a-z])[a-z]{0,9}(?<!\d)\d++\+\d{3}(?:\.\d+)?|(?<!\d)\d++(?:\.\d+){2,}|(?<!\d)\d++ ?[号#]"
    r"|(?<!\d)\d++ ?×(?= ?\d)(?! ?(?:10?\^|10-))"
)
# 万m³, 10⁴m³
_OF_MANY = re.compile(r"[×x]?(万|亿|10[48]) ?(.+)")
_SUPERSCRIPT = re.compile(r"10(⁻[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2})")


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


class WrittenQuantity(NamedTuple):
    start: int
    end: int
    quantity: Quantity


def decimal(value: Fraction) -> str:
    """Exactly if twelve digits allow, and otherwise to six and marked as rounded.

    >>> decimal(Fraction(7, 10)), decimal(Fraction(1, 3))
    ('0.7', '≈0.333333')
    """
    exact = Decimal(f"{Decimal(value.numerator) / value.denominator:.12g}")
    return f"{exact.normalize():f}" if exact == value else f"≈{Decimal(f'{exact:.6g}').normalize():f}"


@cache
def _units() -> dict[str, Quantity]:
    table = knowledge.load("headworks.text", "units")
    spelt = (
        (unit, name, size) for name, units in table.items() for us, size in units.items() for unit in us.split("|")
    )
    return {fold(unit): Quantity(Fraction(size), name, unit) for unit, name, size in spelt}


def unit_called(text: str) -> Quantity | None:
    """One of a unit, such as a table's header gives."""
    key = fold(text).translate(_RAISED).strip()
    if (many := _OF_MANY.fullmatch(key)) and (unit := _units().get(many[2])):
        word, size = ("万", 10**4) if many[1] in ("万", "104") else ("亿", 10**8)
        return replace(unit.times(Fraction(size)), unit=word + unit.unit)
    return _units().get(key)


def in_unit(number: Quantity, unit: Quantity | None) -> Quantity:
    """A bare number, given the unit that stands elsewhere."""
    if unit is None or number.unit:
        return number
    return replace(number.times(unit.value), dimension=unit.dimension, unit=unit.unit)


@cache
def _pattern() -> re.Pattern[str]:
    units = sorted(_units(), key=len, reverse=True)
    # "in" and "a" are words too: "3 in the table".
    wordlike = {"in": r"in(?! (?:the|a|all|each|table|any|both|total)\b)", "a": r"(?<=\d)a"}
    unit = "|".join(
        wordlike.get(u, re.escape(u)) + r"(?![a-z\d]|/[a-z])" * u.isascii() * u[-1].isalnum() for u in units
    )
    counted = "|".join(
        u for u in units if _units()[u].dimension in ("count", "times", "years", "angle", *CLASSES) or u.endswith("米")
    )
    return re.compile(
        rf"(?P<label>{_LABEL})"
        rf"|(?<![\d.])(?P<slope>{_SLOPE})(?:{_UNTIL}(?P<slope_to>{_SLOPE}))?"
        r"|(?:(?<![a-z\d])|(?<=\d)(?=[fwp]\d))(?P<grade>[cfwmp]|mu)(?P<mark>\d{1,4}(?:\.5)?)(?:/\d\d)?(?![\d.]*\d|[a-eg-oq-vx-z]|[fwp](?!\d))"
        r"|(?<![\d.])(?P<feet>\d{1,3}) ?(?:ft|feet) (?P<inches>\d{1,2}) ?in(?:ches)?\b"
        rf"|(?:(?<![a-z\d.])|(?<=dn))(?P<sign>(?<![\d)%a-z一-鿿])-|(?<=[温程为至位于在达取])-)?(?P<first>{_ONE})"
        rf"(?: ?(?:{unit})?{_UNTIL}\+?(?P<last>{_ONE}))?(?P<myriads>万"
        rf"|亿)?[ -]?(?P<unit>{unit}|(?<=\d)[a-z]{{1,4}}(?:/[a-z]+\d?)?\b)?"
        rf"|(?<![a-z第])(?P<roman>{ROMAN})(?:{_UNTIL}(?P<roman_to>{ROMAN}))? ?(?P<class>[级等类度])"
        rf"|(?<![第同统唯每任])(?P<words>{IN_WORDS}{{1,5}}|[单双](?=[层排回]))(?P<counted>{counted})|(?P<half>一半|\bhalf\b)"
        rf"|\b(?P<english>{'|'.join(ENGLISH_NUMBERS)})\b[ -]?(?P<english_unit>{unit})?"
    )


def _number(text: str) -> Fraction:
    mantissa, *exponent = re.split(r"[×x*](?:10?\^|10)", text.replace(",", "").replace(" ", ""))
    top, _, bottom = mantissa.partition("/")
    return Fraction(top) / (Fraction(bottom or 1) or 1) * Fraction(10) ** int(exponent[0] if exponent else 0)


def _gradient(text: str) -> Fraction | None:
    """1:2.5 and 2.5H:1V are the same slope. So is 2.5:1, as English has it."""
    text = text.replace(" in ", ":")
    first, second = (Fraction(part.strip(" hv")) for part in text.split(":"))
    run_first = "h" in text.split(":")[0] or ("v" not in text and second == 1)
    rise, run = (second, first) if run_first else (first, second)
    return rise / run if run and (1 in (first, second) or "h" in text) else None


def _with_unit(low: Fraction, high: Fraction | None, unit: str) -> Quantity:
    ends = sorted([low] if high is None else [low, high])
    bare = Quantity(ends[0], high=ends[1] if ends[-1] != ends[0] else None)
    return in_unit(bare, unit_called(unit) or Quantity(Fraction(1), fold(unit), unit)) if unit else bare


def _quantity(match: re.Match[str], text: str) -> Quantity | None:
    def written(group: str) -> str:
        return text[match.start(group) : match.end(group)] if match[group] else ""

    if match["slope"]:
        ends = [_gradient(end) for end in (match["slope"], match["slope_to"] or match["slope"])]
        return replace(_with_unit(ends[0], ends[1], ""), unit=":") if ends[0] and ends[1] else None
    if match["feet"]:
        return _with_unit(int(match["feet"]) + Fraction(int(match["inches"]), 12), None, "ft")
    if match["grade"]:
        return Quantity(Fraction(match["mark"]), match["grade"].upper(), match["grade"].upper())
    if match["first"]:
        scale = {"万": 10**4, "亿": 10**8}.get(match["myriads"], 1)
        high = scale * _number(match["last"]) if match["last"] else None
        found = _with_unit(scale * _number(match["first"]) * (-1 if match["sign"] else 1), high, written("unit"))
        return replace(found, unit="/") if "/" in match["first"] and not found.unit else found
    if match["roman"]:
        low, top = (Fraction(number_in_words(end)) for end in (match["roman"], match["roman_to"] or match["roman"]))
        return _with_unit(low, top, match["class"])
    if words := match["words"] or match["english"]:
        return _with_unit(Fraction(number_in_words(words)), None, written("counted") or written("english_unit"))
    return Quantity(Fraction(1, 2)) if match["half"] else None


def find_quantities(text: str) -> list[WrittenQuantity]:
    """
    >>> [str(found.quantity) for found in find_quantities("见表4-1：厚700mm，缝距8～20m，坡比1:2.5，C30，Ⅱ级")]
    ['700 mm', '8～20 m', '1:2.5', 'C30', '2级']
    """
    # 10⁻⁴ becomes 1^-4, which keeps the offsets.
    marked = _SUPERSCRIPT.sub(lambda power: f"1^{power[1]}", plain_numbers(fold(text))).translate(_RAISED)
    found = []
    for match in _pattern().finditer(marked):
        if quantity := _quantity(match, text):
            found.append(WrittenQuantity(match.start(), match.start() + len(match[0].rstrip(" -")), quantity))
    return found
