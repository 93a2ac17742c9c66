"""One quantity of one structure that is given two values.

Two values are of one quantity if their words are the same. They also are if the words of one are among those of the
other, and no third value could be meant.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from headworks.compliance.consistency.faults import Fault, rounding
from headworks.compliance.parameters import LEVELS, OF_THE_SITE
from headworks.compliance.sheet.data_sheet import DataSheet
from headworks.compliance.sheet.entries import Value
from headworks.compliance.terms import things_of_works, vocabulary, wording
from headworks.messages import Message

_SURE = 0.75
# Two figures for one quantity are near each other. Those that are far apart are of different things.
_MOST_TIMES_APART, _MOST_TIMES_APART_IN_OTHER_WORDS = 2, Fraction(3, 2)
_MOST_METRES_APART = 6
_MOST_WORDS_LEFT_OUT = 4
# With more quantities than this of one parameter, a structure's are compared only by their very words.
_MOST_COMPARED = 150
# These words make a quantity another one, and so are never left out.
_TELLING = re.compile(r"\d+|[Ⅰ-Ⅹ一二三四五六七八九甲乙丙丁左右东西南北内外首末单净]|.*:\d+")


class _Kind(NamedTuple):
    structure: str
    parameter: str
    dimension: str


@dataclass(frozen=True)
class _Quantity:
    """The values that have the same `words`."""

    words: frozenset[str]
    values: Sequence[Value]

    def is_ambiguous(self) -> bool:
        """Values in one paragraph or table are set side by side on purpose, so the words have not told them apart."""
        firsts: dict[object, Value] = {}
        return any(_differ(firsts.setdefault(own.place[:2], own), own) for own in self.values)


def _words(value: Value, sheet: DataSheet) -> frozenset[str]:
    """Return a value's words, by the catalogue's names where it has any, less its structure and parameter."""
    said = wording(f"{value.said.text},{value.case}")
    of_the_structure = things_of_works(sheet.structures.get(value.structure, "")) | wording(value.structure).keys
    found = set(re.findall(r"\d+", said.text))
    for term in said.terms:
        is_listed = term.kind == "choice" or term.name in vocabulary().known or term.name in vocabulary().classes
        is_a_symbol = term.kind == "word" and term.name.isascii() and not said.text.isascii()
        if not is_a_symbol and term.name not in of_the_structure:
            found |= {term.name} if is_listed or term.name.isascii() else set(term.name)
    # 坝高 and 最大坝高 are one thing, but the greatest stress is not the least.
    greatest = wording("最大").features if value.parameter in ("height", "span", "frost_depth", "grain_size") else ()
    return frozenset(found.difference(greatest, of_the_structure, [value.parameter, "count"]))


def _kind(value: Value, sheet: DataSheet) -> _Kind:
    """Where a report has one structure of its main type, what names none is of that."""
    types = list(sheet.structures.values())
    is_of_the_main_type = bool(types) and sheet.structures.get(value.structure) == types[0]
    is_of_a_reservoir = value.parameter in (*LEVELS, *OF_THE_SITE) and not value.owners and types[:1] == ["dam"]
    is_shared = is_of_the_main_type and (types.count(types[0]) == 1 or is_of_a_reservoir)
    is_listed = value.parameter in vocabulary().known and value.parameter != "count"
    dimension = value.quantity.dimension
    return _Kind(
        "" if is_shared else value.structure,
        value.parameter if is_listed else "",
        "" if dimension in ("number", "count") else dimension,
    )


def _differ(one: Value, other: Value) -> bool:
    (low, high), (least, most) = one.quantity.ends, other.quantity.ends
    gap = max(low - most, least - high)
    # 62.5m may be given as 63m, but 8m and 8.5m are two widths.
    coarser = max(rounding(one), rounding(other))
    return gap > (coarser if coarser < abs(low) / 18 else 0)


def _are_near(one: Value, other: Value, most_times: Fraction | int) -> bool:
    first, second = sorted(abs(own.quantity.value) for own in (one, other))
    if one.parameter in (*LEVELS, "elevation"):
        return second - first <= _MOST_METRES_APART
    return second <= most_times * first or one.parameter in ("grade", "permeability")


def _fault(first: Value, second: Value) -> Fault:
    first, second = sorted((first, second), key=lambda own: own.place)
    message = Message.of(
        "remark.two_values", name=max(first.title, second.title, key=len), first=first.shown, second=second.shown
    )
    return Fault(message, (second.quote, first.quote))


def _in_the_same_words(quantity: _Quantity, kind: _Kind) -> Iterator[Fault]:
    first, *others = quantity.values
    differing = [own for own in others if _differ(first, own)]
    is_named = bool(quantity.words or kind.structure) or (kind.parameter and kind.parameter not in vocabulary().general)
    is_named = is_named or bool(first.said.things)
    if (
        is_named
        and len({own.quantity.ends for own in differing}) == 1
        and _are_near(first, differing[0], _MOST_TIMES_APART)
    ):
        yield _fault(first, differing[0])


def _may_be_short_for(short: _Quantity, full: _Quantity) -> bool:
    """梁高 may be short for 箱梁梁高. So may 主墩桩长 for the 桩长 of a sentence on the 主墩."""
    left_out = full.words - short.words
    if (
        any(_TELLING.fullmatch(word) for word in left_out | (short.words - full.words))
        or len(left_out) > _MOST_WORDS_LEFT_OUT
    ):
        return False
    return any(short.words - full.words <= wording(own.sentence).keys for own in full.values[:3])


def _in_other_words(quantities: Sequence[_Quantity], kind: _Kind) -> Iterator[Fault]:
    """One of the two stands in a table, which is where a report sums itself up in few words."""
    related: dict[int, set[int]] = defaultdict(set)
    for n, one in enumerate(quantities):
        for m, other in enumerate(quantities):
            is_telling = bool(one.words & other.words) or (
                bool(kind.parameter) and not one.words and kind.parameter not in vocabulary().general
            )
            if n != m and is_telling and _may_be_short_for(one, other):
                related[n].add(m)
                related[m].add(n)
    for n, others in related.items():
        if len(others) == 1 and n < (m := min(others)) and related[m] == {n}:
            one, other = quantities[n], quantities[m]
            pairs = [(a, b) for a in one.values[:5] for b in other.values[:5]]
            are_apart = all(a.place[:2] != b.place[:2] and _differ(a, b) for a, b in pairs)
            first, second = pairs[0]
            is_summed_up = first.is_in_a_table != second.is_in_a_table
            if (
                are_apart
                and is_summed_up
                and not one.is_ambiguous()
                and not other.is_ambiguous()
                and _are_near(first, second, _MOST_TIMES_APART_IN_OTHER_WORDS)
            ):
                yield _fault(first, second)


def two_values(sheet: DataSheet) -> Iterator[Fault]:
    by_kind: dict[_Kind, dict[frozenset[str], list[Value]]] = defaultdict(lambda: defaultdict(list))
    for value in sheet.values:
        is_stated = value.is_adopted and value.certainty >= _SURE and not value.base and not value.bound
        if is_stated and (value.name or (value.owners and value.parameter)) and " total" not in value.relation:
            by_kind[_kind(value, sheet)][_words(value, sheet)].append(value)
    for kind, by_words in by_kind.items():
        quantities = [_Quantity(*own) for own in by_words.items() if kind.parameter or len(own[0]) > 1]
        for quantity in (own for own in quantities if not own.is_ambiguous()):
            yield from _in_the_same_words(quantity, kind)
        yield from _in_other_words(quantities, kind) if len(quantities) <= _MOST_COMPARED else ()
