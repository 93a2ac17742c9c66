"""One quantity of one structure that is given two values.

Two values are of one quantity if their words are the same. They also are if their words are much alike,
and no third value is as likely to be meant.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from headworks.compliance.consistency.faults import Fault, rounding
from headworks.compliance.parameters import LEVELS, OF_THE_SITE
from headworks.compliance.sheet.data_sheet import DataSheet
from headworks.compliance.sheet.entries import Value
from headworks.compliance.terms import role_of, set_of, things_of_works, vocabulary, wording
from headworks.messages import Message

_SURE = 0.75
# Two figures for one quantity are near each other. Those that are far apart are of different things.
_MOST_TIMES_APART, _MOST_TIMES_APART_IN_OTHER_WORDS = 2, Fraction(3, 2)
_MOST_METRES_APART, _MOST_GRADES_APART = 6, 2
_MOST_WORDS_LEFT_OUT = 3
# What a particular parameter counts for beside a shared word, and a word that only stands nearby beside an unsaid one.
_OF_A_PARAMETER, _OF_A_WORD_AROUND = 2, 0.25
_POSSIBLY_THE_SAME, _THE_SAME, _LEAD = 0.35, 0.45, 0.05
# With more quantities than this of one parameter, they are compared only by their very words.
_MOST_COMPARED = 400
# These words make a quantity another one, and so are never left out.
_TELLING = re.compile(r"\d+|[a-zⅠ-Ⅹ一二三四五六七八九甲乙丙丁左右东西南北内外首末单净]|.*:\d+")


class _Kind(NamedTuple):
    structure: str
    parameter: str
    dimension: str


@dataclass(frozen=True, eq=False)
class _Quantity:
    """The values that have the same `words`."""

    structure: str
    parameter: str
    words: frozenset[str]
    values: Sequence[Value]

    @cached_property
    def around(self) -> frozenset[str]:
        """The words of its sentences and of the headings over them."""
        texts = (text for own in self.values[:3] for text in (own.sentence, own.topic.rpartition("\n")[2]))
        return frozenset().union(*(wording(text).keys | set(text) for text in texts))

    def is_ambiguous(self) -> bool:
        """Values in one paragraph or table are set side by side on purpose, so the words have not told them apart."""
        firsts: dict[object, Value] = {}
        return any(_differ(firsts.setdefault(own.place[:2], own), own) for own in self.values)


def _words(value: Value, sheet: DataSheet) -> frozenset[str]:
    """Return a value's words, by the catalogue's names where it has any, less its structure and parameter."""
    said = wording(f"{value.said.text},{value.case}")
    of_the_structure = things_of_works(sheet.structures.get(value.structure, "")) | wording(value.structure).keys
    found = set(re.findall(r"\d+|(?<![a-z])[a-z](?=[区座栋楼段型向])", said.text))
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
    types, main = list(sheet.structures.values()), sheet.main_works
    is_of_the_main_type = sheet.structures.get(value.structure) == main
    is_of_a_reservoir = value.parameter in (*LEVELS, *OF_THE_SITE) and not value.owners and main == "dam"
    is_shared = is_of_the_main_type and (types.count(main) == 1 or is_of_a_reservoir)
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
    if one.parameter == "grade":
        return second - first <= _MOST_GRADES_APART
    return second <= most_times * first or one.parameter == "permeability"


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


def _likeness(one: _Quantity, other: _Quantity) -> float:
    """Return how nearly two quantities have the same words. A word may stand in the other's sentence or heading."""
    if one.structure != other.structure and one.structure and other.structure:
        return 0
    if one.words and other.words and one.words.isdisjoint(other.words):
        return 0
    apart = one.words ^ other.words
    if any(_TELLING.fullmatch(word) and not _is_a_kind(word) for word in apart) or _are_rivals(one, other):
        return 0
    unsaid = [
        {word for word in a.words - b.words - b.around if not _is_a_kind(word)} for a, b in ((one, other), (other, one))
    ]
    if all(unsaid) or len(set().union(*unsaid)) > _MOST_WORDS_LEFT_OUT:
        return 0
    shared = len(one.words & other.words) + _OF_A_PARAMETER * len({one.parameter} - {""} - set(vocabulary().general))
    shared += 1 if one.structure and one.structure == other.structure and one.words | other.words else 0
    weight = len(apart) * _OF_A_WORD_AROUND + len(set().union(*unsaid))
    return shared / (shared + weight) if shared else 0


def _is_a_kind(word: str) -> bool:
    """A table of main figures leaves out the 混凝土 of 混凝土防渗墙."""
    return ":" in word and role_of(word) in ("kind", "project")


def _are_rivals(one: _Quantity, other: _Quantity) -> bool:
    sets = [{set_of(word) for word in a.words - b.words if ":" in word} for a, b in ((one, other), (other, one))]
    return not sets[0].isdisjoint(sets[1])


def _in_other_words(quantities: Sequence[_Quantity]) -> Iterator[Fault]:
    """Each of the two must be the other's best match, and no other match may bear either of them out."""
    alike: dict[_Quantity, dict[_Quantity, float]] = defaultdict(dict)
    for one, other in combinations(quantities, 2):
        if (likeness := _likeness(one, other)) >= _POSSIBLY_THE_SAME:
            alike[one][other] = alike[other][one] = likeness

    def is_its_match(one: _Quantity, other: _Quantity) -> bool:
        rivals = {own: likeness for own, likeness in alike[one].items() if own is not other}
        is_borne_out = any(not _differ(own.values[0], one.values[0]) for own in rivals)
        return not is_borne_out and max(rivals.values(), default=0) < alike[one][other] - _LEAD

    for one, other in combinations(alike, 2):
        if alike[one].get(other, 0) >= _THE_SAME and is_its_match(one, other) and is_its_match(other, one):
            pairs = [(a, b) for a in one.values[:5] for b in other.values[:5]]
            are_apart = all(a.topic != b.topic and _differ(a, b) for a, b in pairs)
            first, second = pairs[0]
            is_plain = not (
                one.is_ambiguous() or other.is_ambiguous() or (first.is_in_a_table and second.is_in_a_table)
            )
            if are_apart and is_plain and _are_near(first, second, _MOST_TIMES_APART_IN_OTHER_WORDS):
                yield _fault(first, second)


def two_values(sheet: DataSheet) -> Iterator[Fault]:
    by_kind: dict[_Kind, dict[frozenset[str], list[Value]]] = defaultdict(lambda: defaultdict(list))
    for value in sheet.values:
        is_stated = value.is_adopted and value.certainty >= _SURE and not value.base and not value.bound
        if is_stated and (value.name or (value.owners and value.parameter)):
            by_kind[_kind(value, sheet)][_words(value, sheet)].append(value)
    by_measure: dict[tuple[str, str], list[_Quantity]] = defaultdict(list)
    for kind, by_words in by_kind.items():
        named = (own for own in by_words.items() if kind.parameter or len(own[0]) > 1)
        quantities = [_Quantity(kind.structure, kind.parameter, *own) for own in named]
        by_measure[kind.parameter, kind.dimension] += quantities
        for quantity in (own for own in quantities if not own.is_ambiguous()):
            yield from _in_the_same_words(quantity, kind)
    for quantities in by_measure.values():
        yield from _in_other_words(quantities) if len(quantities) <= _MOST_COMPARED else ()
