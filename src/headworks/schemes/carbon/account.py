"""Quantity times factor, exactly, by stage. A line that cannot be counted is listed, and is never taken for zero."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from headworks.documents.model import Locator, Notice
from headworks.graph.model import Source
from headworks.messages import Message
from headworks.schemes.amounts import Amount, amount_of, converted, unit_of
from headworks.schemes.carbon.factors import FREIGHT, STAGES, EmissionFactor, Factors, Stage, nominal_density
from headworks.schemes.carbon.items import Item
from headworks.schemes.carbon.materials import identify
from headworks.text.folding import fold
from headworks.text.numerals import IN_WORDS, number_in_words
from headworks.text.quantities import decimal

# 厚20cm, 厚度：200mm, 8cm厚, "150 mm thick"
_THICKNESS = re.compile(
    r"(?:厚度?|thickness|δ)[:为= ]?(\d+(?:\.\d+)? ?[cm]?m)(?![\d~-])"
    r"|(?<![\d.~-])(\d+(?:\.\d+)? ?[cm]?m) ?(?:厚|thick)(?!度?[:为 ]?\d)"
)


@dataclass(frozen=True)
class Line:
    """One product. `working` is its arithmetic. `estimate` if the factor or a density is not the thing's own."""

    name: str
    quantity: Fraction
    unit: str
    stage: Stage
    tco2e: Fraction
    factor: EmissionFactor
    working: str
    estimate: bool
    source: Source


@dataclass(frozen=True)
class Unmatched:
    name: str
    quantity: Fraction | None
    unit: str
    reason: Message
    source: Source

    @property
    def wants_a_factor(self) -> bool:
        """Whether one would let it be counted. The other lines need mending in the bill."""
        codes = "no_factor", "no_grade", "no_such_grade", "unit_differs", "no_energy"
        return self.reason.key.partition(".")[2] in codes


@dataclass(frozen=True)
class Account:
    """`by_stage` has only the stages that the bill covers. `repeats` are rows left out as sums of others."""

    title: str
    total_tco2e: Fraction
    complete: bool
    estimated: bool
    by_stage: Mapping[Stage, Fraction]
    lines: tuple[Line, ...]
    unmatched: tuple[Unmatched, ...]
    repeats: tuple[Source, ...] = ()
    unread: tuple[str, ...] = ()
    unused_factors: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()


class _UncountedError(Exception):
    def __init__(self, code: str, **values: object) -> None:
        self.reason = Message.of(f"carbon.{code}", **values)


@dataclass(frozen=True)
class _Working:
    """An amount, and how it was reached."""

    amount: Amount
    text: str
    estimate: bool = False

    def times(self, value: Fraction, unit: str, text: str, *, estimate: bool = False) -> "_Working":
        return _Working(Amount(value, unit), f"{self.text} {text}", self.estimate or estimate)


def _number(text: str, unit: str, code: str) -> Fraction:
    bare = text.removesuffix("次")
    amount = amount_of(str(number_in_words(bare)) if re.fullmatch(f"{IN_WORDS}+", bare) else bare)
    value = amount and (converted(amount, unit) if unit else None if amount.unit else amount.value)
    if value is None or value < (0 if unit else 1):
        raise _UncountedError(code, text=text)
    return value


def _weighed(start: _Working, item: Item, *, nominal: bool) -> _Working | None:
    """In tonnes, by the bill's own density if need be."""
    if (tonnes := converted(start.amount, "t")) is not None:
        return replace(start, amount=Amount(tonnes, "t"))
    number, _, per = fold(item.density).partition("/")
    mass, count = amount_of(number), converted(start.amount, per)
    if mass and count is not None and (each := converted(mass, "t")):
        return start.times(count * each, "t", f"× {item.density}")
    if item.density:
        raise _UncountedError("density_unreadable", text=item.density)
    density, volume = nominal_density(item.material), converted(start.amount, "m3")
    if density and volume is not None and (nominal or density == 1):
        return start.times(volume * density, "t", f"× {decimal(density)} t/m3", estimate=density != 1)
    return None


def _with_thickness(start: _Working, item: Item) -> _Working:
    found = {one or other for one, other in _THICKNESS.findall(fold(f"{item.name} {item.spec}"))}
    area, thickness = converted(start.amount, "m2"), amount_of(found.pop()) if len(found) == 1 else None
    if area is None or thickness is None or re.search(r"每层|[\d两二三]层|layers", fold(item.name + item.spec)):
        return start
    return start.times(area * (converted(thickness, "m") or 0), "m3", f"× {decimal(thickness.value)} {thickness.unit}")


class _Counter:
    def __init__(self, item: Item, quantity: Fraction, source: Source, factors: Factors) -> None:
        self._item, self._quantity, self._source, self._factors = item, quantity, source, factors
        joint = " × " if item.unit[:1].isdecimal() else " "
        self._start = _Working(Amount(quantity, item.unit), f"{decimal(quantity)}{joint}{item.unit}")

    def _line(self, working: _Working, factor: EmissionFactor, stage: Stage, uses: Fraction = Fraction(1)) -> Line:
        count = converted(working.amount, factor.per)
        if count is None:
            raise _UncountedError("unit_differs", unit=working.amount.unit, per=factor.per, name=factor.name)
        text = f"{working.text} × {decimal(factor.kgco2e)} kg/{f'({factor.per})' if '·' in factor.per else factor.per}"
        text += f" ÷ {decimal(uses)}" * (uses != 1)
        item, tco2e, estimate = self._item, count * factor.kgco2e / uses / 1000, factor.estimate or working.estimate
        return Line(item.title, self._quantity, item.unit, stage, tco2e, factor, text, estimate, self._source)

    def _used(self) -> Iterator[Line]:
        item, material = self._item, self._item.material
        factors = self._factors.of(item.name, item.spec, material)
        if item.dimension == "shift" and not any(converted(self._start.amount, f.per) is not None for f in factors):
            raise _UncountedError("no_energy")
        if not factors and material and material.key == "concrete":
            raise _UncountedError("no_such_grade" if material.grade else "no_grade", grade=material.grade)
        if not factors:
            raise _UncountedError("no_factor")
        if len({unit.dimension for factor in factors if (unit := unit_of(factor.per))}) < len(factors):
            raise _UncountedError("several_factors", names=" | ".join(factor.name.zh for factor in factors))
        uses = _number(item.uses, "", "uses_unreadable") if item.uses else Fraction(1)
        solid = _with_thickness(self._start, item)
        for working in (self._start, solid, None):
            working = working or _weighed(solid, item, nominal=False) or self._start
            if factor := next((f for f in factors if converted(working.amount, f.per) is not None), None):
                break
        factor = factor or factors[0]
        yield self._line(
            working or self._start, factor, factor.stage, uses if factor.stage == "production" else Fraction(1)
        )

    def _shifts(self) -> Iterator[Line]:
        shifts = converted(self._start.amount, "台班") or converted(self._start.amount, "h") or Fraction(0)
        for kind, text in self._item.per_shift:
            each = amount_of(text)
            unit = unit_of(each.unit) if each else None
            if not each or not unit or self._item.dimension != "shift":
                raise _UncountedError("energy_unreadable", text=text)
            factors = self._factors.of(kind, "", identify(kind, dimension=unit.dimension))
            if not factors:
                raise _UncountedError("no_fuel", text=f"{kind} {text}")
            factor = next((f for f in factors if converted(each, f.per) is not None), factors[0])
            yield self._line(self._start.times(shifts * each.value, each.unit, f"× {text}"), factor, "construction")

    def _hauled(self) -> Iterator[Line]:
        item, working = self._item, self._start
        if item.dimension != "freight":
            distance = _number(item.distance, "km", "distance_unreadable")
            weighed = _weighed(_with_thickness(working, item), item, nominal=True)
            if weighed is None:
                raise _UncountedError("no_mass", unit=item.unit)
            working = weighed.times(weighed.amount.value * distance, FREIGHT, f"× {decimal(distance)} km")
        vehicle = item.vehicle or f"{item.name} {item.spec}" * (item.dimension == "freight")
        if not (factor := self._factors.of_vehicle(vehicle)):
            raise _UncountedError("no_vehicle", text=vehicle.strip())
        yield self._line(working, factor, "transport")

    def parts(self) -> Iterator[Iterator[Line]]:
        item = self._item
        is_hauled = item.dimension == "freight" or bool(item.distance or item.vehicle)
        if item.per_shift:
            yield self._shifts()
        elif item.dimension != "freight" and not (item.only_hauled and is_hauled):
            yield self._hauled() if item.only_hauled and item.dimension != "shift" else self._used()
        if is_hauled:
            yield self._hauled()


def _counted(item: Item, source: Source, factors: Factors) -> Iterator[Line | Unmatched]:
    def unmatched(reason: Message) -> Unmatched:
        return Unmatched(item.title, item.quantity, item.unit, reason, source)

    if item.doubt or item.quantity is None:
        yield unmatched(Message.of(f"carbon.{item.doubt or 'no_quantity'}", text=source.quote))
    elif item.quantity and not unit_of(item.unit):
        yield unmatched(Message.of("carbon.unit_unknown" if item.unit else "carbon.no_unit", unit=item.unit))
    elif item.quantity:
        for part in _Counter(item, item.quantity, source, factors).parts():
            try:
                yield from part
            except _UncountedError as error:
                yield unmatched(error.reason)


def account(title: str, items: Iterable[Item], document: tuple[str, str], factors: Factors) -> Account:
    """`document` is the name and the id of the file that the items stand in."""
    results = [result for item in items for result in _counted(item, Source(*document, *item.evidence), factors)]
    lines = tuple(result for result in results if isinstance(result, Line))
    unmatched = tuple(result for result in results if isinstance(result, Unmatched))
    stages = [stage for stage in STAGES if any(line.stage == stage for line in lines)]
    by_stage = {stage: sum((line.tco2e for line in lines if line.stage == stage), Fraction(0)) for stage in stages}
    total, estimated = sum(by_stage.values(), Fraction(0)), any(line.estimate for line in lines)
    notices = tuple(Notice(remark, Locator()) for remark in factors.remarks)
    return Account(title, total, bool(lines) and not unmatched, estimated, by_stage, lines, unmatched, notices=notices)
