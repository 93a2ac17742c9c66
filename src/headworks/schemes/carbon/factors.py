"""Emission factors: the built-in ones, with a user's before them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from typing import Any, Literal

from headworks.graph.model import Source
from headworks.messages import HeadworksError, Message, Wording
from headworks.schemes.amounts import unit_of
from headworks.schemes.carbon.materials import NOTHING, Material, ends_there, identify, marks, materials_named, residue
from headworks.text import knowledge
from headworks.text.folding import fold, name_key
from headworks.text.phrases import Phrases

Stage = Literal["production", "transport", "construction"]
STAGES: tuple[Stage, ...] = ("production", "transport", "construction")
FREIGHT = "t·km"
_NO_FIT = (0, 0)
_LOAD = re.compile(r"(\d+) ?(?:t|吨|tonne)")
_LORRY = re.compile("车|汽运|公路|lorry|truck|hgv|road")


@dataclass(frozen=True)
class EmissionFactor:
    """`kgco2e` for one `per`. A user's own has the cell that it stands in as `cell`."""

    name: Wording
    kgco2e: Fraction
    per: str
    stage: Stage
    source: Wording | Message
    year: int | None = None
    boundary: Wording | None = None
    estimate: bool = False
    cell: Source | None = field(default=None, compare=False)


@cache
def _built_in() -> dict[str, Any]:
    return knowledge.load("headworks.schemes", "factors")


@cache
def _carriers() -> Phrases:
    return Phrases({key: knowledge.words(entry["names"]) for key, entry in _built_in()["carriers"].items()})


def _published(zh: str, en: str, value: str | Fraction, per: str, source: str) -> EmissionFactor:
    about = _built_in()["sources"][source]
    origin, boundary = Wording(**about["source"]), Wording(**about["boundary"])
    return EmissionFactor(Wording(zh, en), Fraction(value), per, about["stage"], origin, about.get("year"), boundary)


def nominal_density(material: Material | None) -> Fraction | None:
    density = _built_in()["densities"].get(material.key) if material else None
    return Fraction(density) if density else None


def _concrete(grade: str) -> EmissionFactor | None:
    table = _built_in()["concrete"]
    known = {int(strength): Fraction(value) for strength, value in table["grades"].items()}
    strength, (low, high) = int(grade[1:]) if grade[1:].isdecimal() else 0, (min(known), max(known))
    if strength not in known and not table["estimated"][-2] <= strength <= table["estimated"][-1]:
        return None
    value = known.get(strength, known[low] + (known[high] - known[low]) * (strength - low) / (high - low))
    factor = _published(f"{grade} 混凝土", f"{grade} concrete", value, "m3", "materials")
    origin = Message.of("carbon.interpolated", low=low, high=high, source=factor.source)
    return factor if strength in known else replace(factor, source=origin, estimate=True)


def regions() -> list[Wording]:
    """Those that have a factor for their grid; the whole country first."""
    return [Wording(zh, entry["en"]) for zh, entry in _built_in()["grid"].items()]


def _grid(region: str | None, year: int | None) -> EmissionFactor:
    areas, wanted = _built_in()["grid"], name_key(region or next(iter(_built_in()["grid"])))
    area = next((zh for zh, entry in areas.items() if wanted.startswith(zh) or wanted == name_key(entry["en"])), None)
    if area is None:
        choices = Wording("、".join(areas), ", ".join(entry["en"] for entry in areas.values()))
        raise HeadworksError("error.no_region", name=region, choices=choices)
    years = {int(known): value for known, value in areas[area]["years"].items()}
    year = max(years) if year is None else year
    if year not in years:
        raise HeadworksError("error.no_year", name=region or area, year=year, choices=", ".join(map(str, years)))
    factor = _published(f"电力（{area}）", f"electricity ({areas[area]['en']})", years[year], "kWh", "grid")
    return replace(factor, year=year)


def _vehicle(text: str) -> EmissionFactor | None:
    """A lorry needs its load, and its fuel too unless only one kind is made so large."""
    text = fold(text)
    if found := _carriers().find(text):
        entry = _built_in()["carriers"][min(found[0].labels)]
        return _published(entry["zh"], entry["en"], entry["value"], FREIGHT, "haulage")
    loads, lorries = _LOAD.findall(text), _built_in()["lorries"]
    fuels = materials_named(text) & set(lorries) or set(lorries)
    kinds = [lorries[fuel] for fuel in fuels if len(loads) == 1 and loads[0] in lorries[fuel]["loads"]]
    if len(kinds) != 1 or not _LORRY.search(text) or re.search("电动|electric|lng", text):
        return None
    kind, load = kinds[0], loads[0]
    return _published(f"{kind['zh']} {load}t", f"{load} t {kind['en']}", kind["loads"][load], FREIGHT, "haulage")


class _Own:
    """A user's factor, and the lines that it is for."""

    def __init__(self, factor: EmissionFactor) -> None:
        self.factor, self._name = factor, fold(factor.name.zh)
        # What stands in brackets is mostly where it came from: 水泥（海螺）.
        bare = re.sub(r"\(.*\)", "", self._name)
        self._material = identify(bare, dimension=_dimension(factor))
        self._marks, self._grades = marks(self._name), [int(n) for n in re.findall(r"(?<![a-z])c(\d\d)", self._name)]
        self._words = [word for word in residue(bare) if not marks(word) and not (self._marks and word.isascii())]

    def _has_grade(self, grade: str) -> bool:
        strength = int(grade[1:]) if grade[1:].isdecimal() else 0
        is_a_range = len(self._grades) == 2 and re.search(r"\d ?[~至-] ?c", self._name)
        return self._grades[0] <= strength <= self._grades[1] if is_a_range else strength in self._grades

    def fit(self, name: str, spec: str, material: Material | None) -> tuple[int, int]:
        """The closer the greater: HRB400钢筋 comes before 钢筋, which fits any reinforcement."""
        whole, own = fold(f"{name} {spec}"), self._material
        if _tokens(self._name) == _tokens(whole):
            return 3, 0
        if own and own.key and material and own.key == material.key:
            is_other = (self._grades and not self._has_grade(material.grade)) or (
                self._marks and marks(whole) - self._marks
            )
            if is_other or not all(word in name_key(whole) for word in self._words):
                return _NO_FIT
            is_unmarked = bool(self._marks and not marks(whole))
            return 2 - is_unmarked, 3 * len(self._marks) + 2 // max(len(self._grades), 1) * bool(self._grades) + sum(
                map(len, self._words)
            )
        if _tokens(self._name) == _tokens(name):
            return 2, len(self._name)
        at = fold(name).rfind(self._name)
        is_unknown = material in (None, NOTHING) and own in (material, None)
        return (
            (1, len(self._name)) if is_unknown and at >= 0 and ends_there(fold(name), at + len(self._name)) else _NO_FIT
        )


def _tokens(text: str) -> list[str]:
    """50t履带吊 and 履带吊 50t have the same."""
    return sorted(re.findall(r"[a-z\d.]+|[一-鿿]+", fold(text)))


class Factors:
    """`region` and `year` choose the grid's factor; the default is the newest for the whole country.

    `remarks` say what the user's file held besides its factors.
    """

    def __init__(
        self,
        users: Sequence[EmissionFactor] = (),
        region: str | None = None,
        year: int | None = None,
        remarks: Sequence[Message] = (),
    ):
        self.remarks = tuple(remarks)
        self._grid = _grid(region, year)
        self.own = tuple(users)
        self.identity = (*users, self._grid, *remarks)
        self._users = [_Own(factor) for factor in users]
        self._found: dict[tuple[str, str, Material | None], list[EmissionFactor]] = {}

    def _of_users(self, name: str, spec: str, material: Material | None) -> list[EmissionFactor]:
        ranks = [own.fit(name, spec, material) for own in self._users]
        best = max(ranks, default=_NO_FIT)
        return [own.factor for own, rank in zip(self._users, ranks, strict=True) if rank == best != _NO_FIT]

    def _published(self, material: Material | None) -> EmissionFactor | None:
        if material is None:
            return None
        if material.key == "electricity":
            return self._grid
        if material.key == "concrete":
            return _concrete(material.grade)
        if entry := _built_in()["factors"].get(material.key):
            factor = _published(entry["zh"], entry["en"], entry["value"], entry["per"], entry["source"])
            return replace(factor, estimate=material.is_near)
        return None

    def of(self, name: str, spec: str, material: Material | None) -> list[EmissionFactor]:
        """Several only where a user's fit equally well, as one thing in several units does."""
        if (key := (name, spec, material)) not in self._found:
            self._found[key] = self._of_users(name, spec, material) or [*filter(None, [self._published(material)])]
        return self._found[key]

    def of_vehicle(self, text: str) -> EmissionFactor | None:
        published = _vehicle(text)
        own = [
            factor
            for factor in self.own
            if _dimension(factor) == "freight"
            and (name_key(factor.name.zh) in name_key(text) or (published and _vehicle(factor.name.zh) == published))
        ]
        return max(own, key=lambda factor: len(factor.name.zh), default=published)


def _dimension(factor: EmissionFactor) -> str:
    unit = unit_of(factor.per)
    return unit.dimension if unit else ""


def stage_of(name: str, per: str) -> Stage:
    """For a user's factor that does not say."""
    unit, material = unit_of(per), identify(name)
    if unit and unit.dimension == "freight":
        return "transport"
    is_fuel = material and material.key in (
        "natural_gas",
        *(k for k, f in _built_in()["factors"].items() if f["source"] == "fuels"),
    )
    is_work = unit and unit.dimension in ("energy", "shift", "labour", "time")
    return "construction" if is_fuel or is_work else "production"
