"""The range that the words of one number give: 10人以上、30人以下, 3～6万（含6万）亩, 五十多人."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from headworks.conditions.logic import Operator
from headworks.reading.comparisons import AFTER, BEFORE, BETWEEN, operator_of
from headworks.reading.numbers import WrittenQuantity, find_quantities
from headworks.text.folding import fold
from headworks.text.quantities import Quantity, in_unit, unit_called

# 3个县以上, "100 people or more"
_AFTER_ITS_NOUN = re.compile(rf"(?:[一-鿿]{{1,2}}?| [a-z]+)(?:{AFTER.pattern})")
_SO_MANY_OR = re.compile("[及或]")
_SHORT_OF = re.compile("(?:不满|不到|未达到?|未满|(?<![附最])近|nearly|almost) ?$")
_PAST, _AND_MORE = re.compile("(?<![不未])(?:(?:超|逾|突破)了?|过了)$"), re.compile("[多余]")
_LEAD, _REACH = re.compile(r".*[\d,;。]", re.DOTALL), 16
# (含), (不含本数), (含6万)
_NOTE = re.compile(r"\((不)?(?:含|包括)([^)]{0,16})\)")
_DAY_NUMBER = re.compile(r"第(?=[\d一二两三四五六七八九十]{1,3}天)")
_IN_BRACKETS = re.compile(r"[(（]([^()（）]{1,8})[)）]\s*$")
# 多个省 and 数座水库 are at least two.
_SEVERAL = re.compile(
    r"(?:好几|[很许好]?多|数|若干)(?=[个座条省市县处站地])(?<![\d十百千万].)|\b(?:several|multiple|both)\b"
)


class Endpoints(NamedTuple):
    """What a document says of its own 以下 and 以上."""

    below_includes: bool = False
    above_includes: bool = True


USUAL_ENDPOINTS = Endpoints()


class Limit(NamedTuple):
    """One end of a range, in its dimension's own unit. It `is_stressed` if the text says 含 in so many words."""

    value: Fraction
    is_included: bool
    is_stressed: bool = False


@dataclass(frozen=True)
class Bounds:
    """`unit` is one of the unit that the text gives them in."""

    low: Limit | None
    high: Limit | None
    unit: Quantity


def _operator(text: str, found: WrittenQuantity, endpoints: Endpoints) -> Operator | None:
    after = AFTER.match(text, found.end) or _AFTER_ITS_NOUN.match(text, found.end)
    if after and after[0].endswith("以上") and not _SO_MANY_OR.search(after[0]):
        return "≥" if endpoints.above_includes else ">"
    if after and after.lastgroup == "lt":
        return "≤" if endpoints.below_includes else "<"
    if _SHORT_OF.search(text, 0, found.start):
        return "<"
    if _PAST.search(text, 0, found.start) or _AND_MORE.search(text, found.start, found.end + 1):
        return ">"
    before = [match for match in BEFORE.finditer(text, 0, found.start) if found.start - match.end() < 2]
    words = after or next(reversed(before), None)
    return operator_of(words) if words else None


def _numbers(text: str) -> list[WrittenQuantity]:
    return find_quantities(text, is_a_number=True)


def _side_of(note: re.Match[str], limits: dict[str, Limit], unit: Quantity) -> str | None:
    """Return the end of a range that a note such as (含) is of: the one that it names, or else the one before it."""
    named = {in_unit(own.quantity, unit).value for own in _numbers(note[2])}
    if side := next((side for side, limit in limits.items() if limit.value in named), None):
        return side
    earlier = _numbers(_NOTE.sub("", note.string[: note.start()]))
    is_past_the_low = len(earlier) > 1 or any(own.quantity.high for own in earlier)
    return next((side for side in (("high", "low") if is_past_the_low else ("low", "high")) if side in limits), None)


def bounds_in(
    whole: str, start: int = 0, end: int | None = None, endpoints: Endpoints = USUAL_ENDPOINTS
) -> Bounds | None:
    """Return the range that a stretch of a text gives. A number by itself is a threshold, and so a lower limit.

    The words around the stretch may hold its comparison, or a header's unit.

    >>> bounds = bounds_in("3～6万（含6万）亩")
    >>> bounds.low.value / bounds.unit.value, bounds.high.is_stressed
    (Fraction(30000, 1), True)
    """
    before, words = fold(whole[max(start - _REACH, 0) : start]), fold(whole[start:end])
    # What is on its third day has lasted three.
    words = _DAY_NUMBER.sub(" ", words)
    lead, after = _LEAD.sub("", before), fold(whole[start + len(words) :][:_REACH])
    text = _SEVERAL.sub("2", BETWEEN.sub(r"\1 to ", _NOTE.sub("", words)) + after[:1]).removesuffix(after[:1])
    found = [own._replace(start=own.start + len(lead), end=own.end + len(lead)) for own in _numbers(text)]
    if not found:
        return None
    named = [unit_called(own.quantity.unit) for own in found] + [unit_called(u) for u in _IN_BRACKETS.findall(before)]
    # 12户38人 is a number of people.
    known = sorted(filter(None, named), key=lambda own: own.dimension == "households")
    unit = known[0] if known else Quantity(Fraction(1))
    limits: dict[str, Limit] = {}
    for own in found:
        quantity, operator = in_unit(own.quantity, unit), _operator(lead + text + after, own, endpoints)
        if quantity.dimension != unit.dimension:
            continue
        if operator in ("<", "≤") and quantity.high is None:
            limits.setdefault("high", Limit(quantity.value, operator == "≤"))
        else:
            limits.setdefault("low", Limit(quantity.value, operator != ">"))
        if quantity.high is not None:
            limits.setdefault("high", Limit(quantity.high, True))
    for note in _NOTE.finditer(words):
        if side := _side_of(note, limits, unit):
            limits[side] = Limit(limits[side].value, not note[1], not note[1])
    return Bounds(limits.get("low"), limits.get("high"), unit)
