"""A value on the wrong side of the report's own allowable one, and whatever the report admits to falling short."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from headworks.compliance.catalogue import catalogue
from headworks.compliance.consistency.faults import Fault
from headworks.compliance.sheet.data_sheet import DataSheet
from headworks.compliance.sheet.entries import Place, Value
from headworks.compliance.sheet.table_words import symbol_in
from headworks.compliance.terms import is_a_case, role_of, vocabulary, wording
from headworks.conditions.logic import Operator, compare
from headworks.messages import Message

_SURE = 0.8
# A limit is compared with values within this many blocks of it.
_REACH = 14
_MOST_TIMES_APART = 3
_LONGEST_QUOTE = 120
# The parameter of a limit, and those of the values that it bounds from above.
_CAPS = {"bearing": ("stress", "pressure"), "allowable_gradient": ("exit_gradient", "bed_slope", "")}
_LESS_IS_SAFER = ("stress", "exit_gradient", "settlement", "eccentricity", "axial_load_ratio", "slenderness", "loss")


def _way(limit: Value, value: Value) -> Operator | None:
    """Return which way a limit bounds. The catalogue knows that better than the reader does."""
    if limit.quantity.high is not None:
        return "in"
    parameter = catalogue().parameters.get(value.parameter)
    if (limit.parameter in _CAPS and value.parameter != limit.parameter) or value.parameter in _LESS_IS_SAFER:
        return "≥" if "最小" in value.name and value.parameter == "stress" and limit.bound == "≥" else "≤"
    if parameter and parameter.safer:
        return "≥" if parameter.safer == "more" else "≤"
    if "抗力" in limit.clause:
        return "≤"
    if limit.bound:
        return "≥" if limit.bound in "≥>" else "≤"
    return (
        "≥" if any(word in limit.clause for word in ("所需", "需要", "最小", "计算", "required", "minimum")) else None
    )


def _are_of_one_property(limit: Value, value: Value) -> bool:
    if limit.quantity.dimension != value.quantity.dimension or bool(limit.base) != bool(value.base):
        return False
    if limit.parameter in _CAPS and value.parameter in _CAPS[limit.parameter]:
        return True
    symbols = symbol_in(limit.name), symbol_in(value.name)
    if limit.parameter and limit.parameter in (value.parameter, *value.other_parameters):
        return True
    is_unnamed = not limit.named.head and limit.place == value.place
    return is_unnamed or (symbols[0] == symbols[1] != "") or (limit.named.letters == value.named.letters != frozenset())


def _telling(value: Value) -> dict[str, frozenset[str]]:
    """Return the choices that set a value apart: its mode of failure, its side, its load combination."""
    said = wording(f"{value.said.text},{value.case}")
    found = {name: own for name, own in said.choices.items() if role_of(min(own)) in ("name", "value", "case")}
    return found | ({"numeral": frozenset(said.names("numeral"))} if said.names("numeral") else {})


def _agreement(limit: Value, value: Value) -> int | None:
    """Return how many of a limit's own words a value shares, or None if the limit is for something else."""
    if limit.structure and value.structure and limit.structure != value.structure:
        return None
    mine, theirs = _telling(value), _telling(limit)
    if any(name in mine and mine[name].isdisjoint(own) for name, own in theirs.items() if name != "extreme"):
        return None
    if limit.place == value.place:
        alike = [field for field in ("case", "owners") if getattr(limit, field) == getattr(value, field)]
        return len(limit.said.features & value.said.features) + len(alike)
    cases, own_cases = (wording(own.case) for own in (limit, value))
    wanted = frozenset(term.name for term in cases.terms if is_a_case(term) or term.kind == "numeral") or cases.features
    things = set(limit.owned_by.things)
    named = wording(
        ",".join((*value.owners, *value.qualifiers, value.name, value.structure, value.topic.rpartition("\n")[2]))
    )
    words = limit.owned_by.words | limit.qualified_by.features
    if not wanted <= own_cases.features or not things <= named.features or len(words - named.features) > len(words) / 2:
        return None
    return len(wanted) + len(things) + len(words & named.features) + len(theirs.keys() & mine.keys())


def _chapter(value: Value) -> str:
    """A table's topic ends in its caption, which is no heading."""
    headings = value.topic.rpartition("\n")[0] if value.is_in_a_table else value.topic
    return headings.partition("\n")[0]


class OwnLimits:
    """Finds the allowable value that the report itself sets against each of its values."""

    def __init__(self, sheet: DataSheet) -> None:
        self._sheet, self._by_block = sheet, defaultdict[tuple[int, int], list[Value]](list)
        for value in sheet.values:
            if value.standing == "allowable" and value.certainty >= _SURE:
                self._by_block[value.place[:2]].append(value)
        self.of = cache(self._of)

    def _in_its_line(self, value: Value) -> list[Value]:
        """Of several limits in one sentence, a value's own is the next one, unless another value comes first."""
        line = self._sheet.by_line[value.place]
        limits = [own for own in line if own.standing == "allowable" and own.certainty >= _SURE]
        limits = [own for own in limits if _are_of_one_property(own, value) and _agreement(own, value) is not None]
        if value.is_in_a_table and not limits:
            # 桩顶最大轴力 is set against the 容许承载力 in the next column.
            beside = (
                own
                for own in line
                if own.standing == "allowable" and own.quote.locator.column == value.quote.locator.column + 1
            )
            return [
                own for own in beside if own.quantity.dimension == value.quantity.dimension and own.parameter in _CAPS
            ]
        if value.is_in_a_table or len(limits) < 2:
            return limits
        alike = [
            own
            for own in line
            if own.is_adopted and _are_of_one_property(limits[0], own) and own.structure == value.structure
        ]
        starts = sorted({own.start for own in alike}), sorted({own.start for own in limits})
        if len(starts[0]) == len(starts[1]) and value.start in starts[0]:
            return [own for own in limits if own.start == starts[1][starts[0].index(value.start)]]
        return limits

    def _nearby(self, value: Value) -> list[Value]:
        """A result may have its limit in a table or a paragraph near it, if that has no result beside it."""
        file, block, _ = value.place
        reach = _REACH if value.is_in_a_table or value.standing == "computed" else 0
        near = (own for at in range(block - reach, block + reach + 1) for own in self._by_block.get((file, at), ()))
        found = [own for own in near if own.place != value.place and _are_of_one_property(own, value)]
        found = [own for own in found if _chapter(own) == _chapter(value) and not self._has_a_result(own)]
        return [own for own in found if own.place[:2] == value.place[:2] or own.parameter not in vocabulary().general]

    def _has_a_result(self, limit: Value) -> bool:
        return any(own.is_adopted and _are_of_one_property(limit, own) for own in self._sheet.by_line[limit.place])

    def _of(self, value: Value) -> Value | None:
        """Return its limit, if the limits that fit it best are all the same."""
        if not value.is_adopted or value.place not in self._sheet.by_line:
            return None
        limits = self._in_its_line(value) or self._nearby(value)
        agreeing = [(own, shared) for own in limits if (shared := _agreement(own, value)) is not None]
        best = [own for own, shared in agreeing if shared == max(shared for _, shared in agreeing)]
        return best[0] if len({own.quantity.ends for own in best}) == 1 else None

    def _way_of_the_column(self, limit: Value, value: Value) -> Operator | None:
        """Where nothing says which way a limit bounds, the other rows of its table show it."""
        others = [own for own in self._sheet.by_block[value.place[:2]] if own.is_adopted and own.place != value.place]
        limits = ((own, self.of(own)) for own in others if own.name == value.name)
        are_under = {
            own.quantity.value < its.quantity.value for own, its in limits if its and its.quantity != own.quantity
        }
        return ("≤" if True in are_under else "≥") if len(are_under) == 1 and limit.is_in_a_table else None

    def _breach(self, value: Value) -> Fault | None:
        limit = self.of(value) if value.certainty >= _SURE and not value.bound else None
        way = limit and (_way(limit, value) or self._way_of_the_column(limit, value))
        if not limit or not way or compare(value.quantity, way, limit.quantity) is not False:
            return None
        sizes = sorted(abs(own.quantity.ends[1]) for own in (value, limit))
        if sizes[1] > _MOST_TIMES_APART * sizes[0]:
            return None
        key = {"≥": "under_its_limit", "≤": "over_its_limit"}.get(way, "outside_its_range")
        message = Message.of(f"remark.{key}", name=value.title, value=value.shown, limit=limit.shown)
        return Fault(message, (value.quote, limit.quote))

    def faults(self) -> Iterator[Fault]:
        said: set[Place] = set()
        numbers: set[tuple[Place, int, object]] = set()
        for value in self._sheet.values if self._by_block else ():
            if (key := (value.place, value.start, value.quote)) not in numbers and (fault := self._breach(value)):
                numbers.add(key)
                said.add(value.place)
                yield fault
        for claim in self._sheet.claims:
            if not claim.holds and claim.is_adopted and claim.certainty >= _SURE and claim.place not in said:
                said.add(claim.place)
                line = self._sheet.by_line.get(claim.place, ()) if claim.is_in_a_table else ()
                words = " ".join((claim.clause, *(own.shown for own in line))) if line else claim.sentence
                yield Fault(Message.of("remark.admitted", words=words[-_LONGEST_QUOTE:]), (claim.quote,))
