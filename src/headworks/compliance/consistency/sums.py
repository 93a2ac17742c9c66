"""Totals, differences and stated ranges that the report's own numbers do not bear out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from headworks.compliance.consistency.faults import Fault, like, rounding
from headworks.compliance.judging.lookup import Lookup
from headworks.compliance.judging.query import Query
from headworks.compliance.judging.readings import Readings
from headworks.compliance.rules import ONE
from headworks.compliance.sheet.data_sheet import DataSheet
from headworks.compliance.sheet.entries import Value
from headworks.compliance.sheet.table_words import SUBTOTALS
from headworks.compliance.terms import wording
from headworks.messages import Message
from headworks.text.quantities import Quantity

_SURE, _SURE_FIT = 0.8, 0.85
# A total that is further off than this share is more likely of other parts than miscounted.
_MOST_ERROR = Fraction(3, 10)
# A range is of the nearest table within this many blocks.
_REACH = 4
_METRE = Quantity(ONE.value, "length", "m")
_A_WHOLE = re.compile("其中|of which")


def _mismatch(total: Value, parts: Sequence[Value]) -> Fault | None:
    if len(parts) < 2 or any(own.quantity.high or own.quantity.dimension != total.quantity.dimension for own in parts):
        return None
    added = sum((own.quantity.value for own in parts), Fraction(0))
    error = abs(added - total.quantity.value)
    slack = 0 if total.quantity.dimension == "count" else rounding(total) + sum(map(rounding, parts))
    if error <= slack or error > _MOST_ERROR * abs(total.quantity.value):
        return None
    about = {"name": total.title, "value": total.shown, "parts": " + ".join(own.written for own in parts[:12])}
    return Fault(Message.of("remark.wrong_total", total=like(total, added), **about), (total.quote, parts[0].quote))


def _distinct(values: Sequence[Value]) -> list[Value]:
    """A number that is of two structures counts once."""
    return list({(own.quote, own.start): own for own in values}.values())


def _of_a_paragraph(values: Sequence[Value]) -> Iterator[Fault | None]:
    numbers = _distinct([own for own in values if own.relation in ("total", "addend") and own.is_adopted])
    totals = [own for own in numbers if own.relation == "total"]
    for total in totals:
        alike = [own for own in numbers if own.quantity.dimension == total.quantity.dimension]
        parts = [own for own in alike if own.relation == "addend" and abs(own.place.line - total.place.line) <= 1]
        lines = {own.place for own in parts}
        unmarked = [o for o in values if o.place in lines and not o.relation and o.parameter == total.parameter]
        if [own.relation for own in alike].count("total") == 1 and not unmarked:
            yield _mismatch(total, parts)


def _of_a_table(values: Sequence[Value]) -> Iterator[Fault | None]:
    """A 合计 row sums its column, and a 合计 column its row. One that any subset of levels bears out is right."""
    lines: dict[object, list[Value]] = defaultdict(list)
    for value in _distinct(values):
        lines["column", value.quote.locator.column].append(value)
        lines["row", value.quote.locator.row].append(value)
    for (axis, _), line in ((key, own) for key, own in lines.items() if isinstance(key, tuple)):
        totals = [own for own in line if own.relation == f"{axis} total"]
        parts = [
            own
            for own in line
            if own not in totals and own.quantity.dimension == (totals or line)[0].quantity.dimension
        ]
        has_levels = any(SUBTOTALS.search(own.clause) or _A_WHOLE.search(own.clause) for own in parts)
        if len(totals) == 1 and not has_levels and len({own.quote for own in parts}) == len(parts):
            yield _mismatch(totals[0], parts)


def _only(lookup: Lookup, phrase: str, besides: Value) -> Value | None:
    """Return the structure's one value for a level or a size, if it has just one."""
    found = lookup.find(Query(phrase, _METRE))
    values = [own for own in found.values if found.fits[own] >= _SURE_FIT and not own.base and own is not besides]
    values = [own for own in values if own.place[:2] == besides.place[:2]] or values
    return values[0] if len({own.quantity.ends for own in values}) == 1 and not values[0].quantity.high else None


def _wrong_difference(value: Value, top: Value, base: Value, name_of_the_base: str, actual: Fraction) -> Fault:
    about = {"name": top.title, "base": name_of_the_base, "value": value.shown, "top": top.shown, "bottom": base.shown}
    message = Message.of("remark.wrong_difference", actual=like(value, actual), **about)
    return Fault(message, (value.quote, top.quote, base.quote))


def _difference(value: Value, lookup: Lookup) -> Fault | None:
    """Check 堤顶高程21.50m，比设计洪水位高1.20m against the level."""
    line = [own for own in lookup.scope.sheet.by_line[value.place] if own.parameter == "elevation" and not own.base]
    own = [
        one
        for one in line
        if one.owners == value.owners and one.structure == value.structure and one.start < value.start
    ]
    top = (
        own[-1]
        if own
        else _only(
            lookup, f"{''.join(value.owners)}高程" if "顶" in value.label else f"{''.join(value.owners)}顶高程", value
        )
        if value.owners and value.quantity.value > 0
        else None
    )
    base = _only(lookup, value.base if wording(value.base).head else f"{value.base}高程", value)
    if not top or not base or top is base or top.quantity.high:
        return None
    actual = top.quantity.value - base.quantity.value
    error = abs(actual - value.quantity.value)
    if error <= rounding(value) + rounding(top) + rounding(base) or error > max(abs(value.quantity.value), Fraction(1)):
        return None
    return _wrong_difference(value, top, base, value.base, abs(actual))


def _height(value: Value, lookup: Lookup) -> Fault | None:
    """Check a dam's greatest height against its crest and its lowest foundation."""
    top, base = _only(lookup, "坝顶高程", value), _only(lookup, "最低建基面高程", value)
    if not top or not base or "建基" not in base.label or base.structure != value.structure:
        return None
    actual = top.quantity.value - base.quantity.value
    if not rounding(value) + rounding(top) + rounding(base) < abs(actual - value.quantity.value) < _MOST_ERROR * actual:
        return None
    return _wrong_difference(value, top, base, base.label, actual)


def _range(sheet: DataSheet, value: Value) -> Fault | None:
    """Check 安全系数为1.33～1.80 against the table just before or after it."""
    file, block, _ = value.place
    tables = (
        sheet.by_block.get((file, at), ())
        for at in sorted(range(block - _REACH, block + _REACH + 1), key=lambda own: abs(own - block))
        if (file, at) in sheet.tables
    )
    alike = [
        o
        for o in next(tables, ())
        if o.is_adopted and (o.parameter, o.quantity.dimension) == (value.parameter, value.quantity.dimension)
    ]
    alike = [
        o
        for o in alike
        if o.structure == value.structure
        and wording(f"{value.said.text},{value.case}").features - {"extreme:0", "extreme:1"}
        <= wording(f"{o.said.text},{o.case},{o.topic}").features
    ]
    low, high = value.quantity.ends
    outside = [
        own
        for own in alike
        if own.quantity.value < low - rounding(value) or own.quantity.ends[1] > high + rounding(value)
    ]
    # The range is of that table if one of its ends is there.
    if not outside or 2 * len(outside) > len(alike) or not any(own.quantity.value in (low, high) for own in alike):
        return None
    message = Message.of("remark.wrong_range", name=value.title, range=value.shown, value=outside[0].shown)
    return Fault(message, (value.quote, outside[0].quote))


def wrong_sums(readings: Readings) -> Iterator[Fault]:
    sheet, found = readings.sheet, list[Fault | None]()
    for block, values in sheet.by_block.items():
        found += _of_a_table(values) if block in sheet.tables else _of_a_paragraph(values)
    checked = set()
    for value in (own for own in sheet.values if own.is_adopted and own.certainty >= _SURE and not own.bound):
        lookup, is_a_length = readings.of(value.structure, None).lookup, value.quantity.dimension == "length"
        if value.quantity.high is not None:
            found += [_range(sheet, value)] if not value.is_in_a_table and value.parameter else []
        elif value.base and is_a_length:
            found.append(_difference(value, lookup))
        elif (
            is_a_length
            and "坝高" in value.name
            and "最大" in value.label
            and (value.structure, value.quantity) not in checked
        ):
            checked.add((value.structure, value.quantity))
            found.append(_height(value, lookup))
    yield from filter(None, found)
