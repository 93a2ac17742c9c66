"""One quantity of one structure that is given two values."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from headworks.compliance.consistency.faults import Fault, rounding
from headworks.compliance.parameters import LEVELS, OF_THE_SITE
from headworks.compliance.sheet.data_sheet import DataSheet
from headworks.compliance.sheet.entries import Value
from headworks.compliance.terms import is_a_case, things_of_works, vocabulary, wording
from headworks.messages import Message

_SURE = 0.8
# Two readings of one quantity are near each other. Those that are far apart are of different things.
_MOST_TIMES_APART = 2.2
_MOST_METRES_APART = 12


class Identity(NamedTuple):
    """What a value is of, in the catalogue's terms where it has them."""

    structure: str
    parameter: str
    dimension: str
    terms: frozenset[str]
    cases: frozenset[str]


def identity_of(value: Value, sheet: DataSheet) -> Identity | None:
    """Return what a value is, where its own words say enough to know it again."""
    known = vocabulary()
    of_the_structure = things_of_works(sheet.structures.get(value.structure, "")) | set(
        wording(value.structure).features
    )
    named = [term for term in value.said.terms if term.name not in of_the_structure and term.name != value.parameter]
    named = [
        term
        for term in named
        if term.kind != "property" or term != value.named.head or value.parameter not in known.known
    ]
    terms = {
        term.name for term in named if not (term.kind == "word" and term.name.isascii() and not value.name.isascii())
    }
    # 坝高 and 最大坝高 are one thing, but the greatest stress is not the least.
    terms -= wording("最大").features if value.parameter in ("height", "span", "frost_depth", "grain_size") else set()
    terms |= set(re.findall(r"\d+", value.said.text + value.case))
    cases = wording(value.case).features
    is_of_the_project = value.parameter in (*LEVELS, *OF_THE_SITE) and not value.owners
    is_nameless = not terms and not value.structure and (value.parameter in known.general or not value.parameter)
    if is_nameless or not value.name or (not value.parameter and len(value.said.letters) < 3):
        return None
    is_main = sheet.structures.get(value.structure) == next(iter(sheet.structures.values()), "")
    is_alone = list(sheet.structures.values()).count(sheet.structures.get(value.structure, "")) == 1
    structure = (
        ""
        if is_main and (is_alone or (is_of_the_project and sheet.structures[value.structure] == "dam"))
        else value.structure
    )
    own_cases = frozenset(term for term in terms if any(is_a_case(t) and t.name == term for t in named))
    return Identity(
        structure, value.parameter, value.quantity.dimension, frozenset(terms - own_cases), cases | own_cases
    )


def _differ(one: Value, other: Value) -> bool:
    (low, high), (least, most) = one.quantity.ends, other.quantity.ends
    gap = max(low - most, least - high)
    # 62.5m may be given as 63m, but 8m and 8.5m are two widths.
    coarser = max(rounding(one), rounding(other))
    return gap > (coarser if coarser < abs(low) / 18 else 0)


def _are_near(one: Value, other: Value) -> bool:
    first, second = sorted(abs(own.quantity.value) for own in (one, other))
    if one.parameter in (*LEVELS, "elevation"):
        return second - first <= _MOST_METRES_APART
    return second <= _MOST_TIMES_APART * first or one.parameter in ("grade", "permeability")


def _fault(alike: Sequence[Value]) -> Fault | None:
    """Values in one paragraph or table are set side by side on purpose, so the words have not told them apart."""
    by_block: dict[object, list[Value]] = defaultdict(list)
    for value in alike:
        by_block[value.place[:2]].append(value)
    if any(_differ(own[0], other) for own in by_block.values() for other in own[1:]):
        return None
    first, *others = (own[0] for own in by_block.values())
    differing = [other for other in others if _differ(first, other)]
    if not differing or len({own.quantity.ends for own in differing}) > 1 or not _are_near(first, differing[0]):
        return None
    name = max(first.title, differing[0].title, key=len)
    message = Message.of("remark.two_values", name=name, first=first.shown, second=differing[0].shown)
    return Fault(message, (differing[0].quote, first.quote))


def two_values(sheet: DataSheet) -> Iterator[Fault]:
    alike: dict[Identity, list[Value]] = defaultdict(list)
    for value in sheet.values:
        is_stated = value.is_adopted and value.certainty >= _SURE and not value.base and not value.bound
        if is_stated and "total" not in value.relation and (identity := identity_of(value, sheet)):
            alike[identity].append(value)
    yield from filter(None, map(_fault, alike.values()))
