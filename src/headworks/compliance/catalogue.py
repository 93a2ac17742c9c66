"""The structures, parameters and conditions that rules name, as `catalogue.toml` and the user's additions give them."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from headworks.messages import HeadworksError
from headworks.reading.numbers import find_quantities
from headworks.text import knowledge
from headworks.text.folding import fold
from headworks.text.phrases import expand
from headworks.text.quantities import Quantity

GROUPS_OF_THINGS = ("structures", "parts", "temporary")
_Entry = TypeVar("_Entry")
_USES = ("value", "name", "kind", "case", "project")


def names_in(entry: str | list[str]) -> list[str]:
    return [word for listed in knowledge.words(entry) if listed for word in expand(listed)]


def any_of(words: Iterable[str]) -> re.Pattern[str]:
    spelt = sorted(map(fold, words), key=len, reverse=True)
    return re.compile("|".join(rf"(?<![a-z]){re.escape(w)}(?![a-z])" if w.isascii() else re.escape(w) for w in spelt))


@dataclass(frozen=True)
class Parameter:
    names: tuple[str, ...]
    symbols: tuple[str, ...]
    dimensions: frozenset[str]
    plausible: Quantity | None
    safer: str
    is_general: bool

    def is_plausible(self, amount: Quantity) -> bool:
        if self.plausible is None or amount.dimension != self.plausible.dimension:
            return True
        return self.plausible.ends[0] <= amount.ends[0] and amount.ends[1] <= self.plausible.ends[1]


@dataclass(frozen=True)
class Grade:
    """`named` finds its names in a text, and `hinted` those or its cues. `values` are by their numbers."""

    key: str
    name: str
    unit: str
    numbers: range
    named: re.Pattern[str]
    hinted: re.Pattern[str]
    values: Mapping[int, str]


@dataclass(frozen=True)
class Choice:
    """A condition whose `values` exclude each other. Each of those is a list of names."""

    of: str
    about: re.Pattern[str] | None
    values: tuple[tuple[str, ...], ...]
    names: tuple[str, ...]


def _plausible(ends: list[str]) -> Quantity | None:
    if not ends:
        return None
    (low,), (high,) = ([own.quantity for own in find_quantities(str(end))] for end in ends[-2:])
    return Quantity(low.value, high.dimension, high.unit, high.value)


def _parameter(entry: Mapping[str, Any]) -> Parameter:
    if entry.get("safer", "more") not in ("more", "less"):
        raise ValueError('safer should be "more" or "less"')
    return Parameter(
        tuple(names_in(entry["names"])),
        tuple(names_in(entry.get("symbols", ""))),
        frozenset(names_in(entry.get("dimensions", ""))),
        _plausible(entry.get("range", [])),
        entry.get("safer", ""),
        entry.get("general", False),
    )


def _grade(key: str, entry: Mapping[str, Any]) -> Grade:
    names, (first, last) = names_in(entry["names"]), entry["range"][-2:]
    hinted = any_of([*names, *names_in(entry.get("cues", ""))])
    values = dict(enumerate(names_in(entry.get("values", "")), first))
    return Grade(key, names[0], entry["unit"], range(first, last + 1), any_of(names), hinted, values)


def _choice(entry: Mapping[str, Any]) -> Choice:
    if entry["of"] not in _USES:
        raise ValueError(f"of should be one of {', '.join(_USES)}")
    about = any_of(names_in(entry["about"])) if "about" in entry else None
    return Choice(
        entry["of"],
        about,
        tuple(tuple(names_in(value)) for value in entry["values"]),
        tuple(names_in(entry.get("names", ""))),
    )


def _meaning(text: str, words: Iterable[str]) -> str:
    if not find_quantities(text) or any(word in text for word in words):
        raise ValueError("a meaning should be a condition on a number, such as 坝高 > 70 m")
    return text.strip()


@dataclass(frozen=True)
class Catalogue:
    """`things` has, for each of `GROUPS_OF_THINGS`, the names of each thing. `meanings` are conditions in words."""

    works: Mapping[str, tuple[str, ...]]
    things: Mapping[str, Mapping[str, tuple[str, ...]]]
    parameters: Mapping[str, Parameter]
    grades: Mapping[str, Grade]
    choices: Mapping[str, Choice]
    meanings: Mapping[str, str]
    usual_sizes: Mapping[str, Mapping[str, Quantity | None]]

    def grade_in(self, text: str, unit: str, start: int = 0, end: int = 0) -> Grade | None:
        """Return the kind of grade whose name or cue is nearest to a stretch of a folded text, if any is there."""
        plainest = self.usual_grade(unit).name

        def remoteness(hint: re.Match[str]) -> tuple[bool, int, int]:
            # The bare 级别 of 导流建筑物级别 says less than any other name or cue.
            return hint[0].endswith(plainest), max(hint.start() - end, start - hint.end(), 0), -len(hint[0])

        grades = (own for own in self.grades.values() if own.unit == unit)
        found = [(remoteness(hint), own.key) for own in grades for hint in own.hinted.finditer(text)]
        return self.grades[min(found)[1]] if found else None

    def usual_grade(self, unit: str) -> Grade:
        return next(own for own in self.grades.values() if own.unit == unit)

    def grade_called(self, name: str) -> Grade | None:
        return next((own for own in self.grades.values() if own.named.fullmatch(fold(name))), None)


def _entries(data: Mapping[str, Any], table: str, made: Callable[[str, Any], _Entry]) -> dict[str, _Entry]:
    found = {}
    for key, entry in data[table].items():
        try:
            found[key] = made(key, entry)
        except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
            cause = f"{table}.{key}: {f'{error} is missing' if isinstance(error, KeyError) else error}"
            raise HeadworksError("error.knowledge", file="catalogue.toml", cause=cause) from error
    return found


@cache
def catalogue() -> Catalogue:
    data = knowledge.load("headworks.compliance", "catalogue")
    return Catalogue(
        _entries(data, "works", lambda _, names: tuple(names_in(names))),
        {group: _entries(data, group, lambda key, names: (key, *names_in(names))) for group in GROUPS_OF_THINGS},
        _entries(data, "parameters", lambda _, entry: _parameter(entry)),
        _entries(data, "grades", _grade),
        _entries(data, "conditions", lambda _, entry: _choice(entry)),
        _entries(data, "meanings", lambda _, meaning: _meaning(meaning, data["meanings"])),
        _entries(data, "usual_sizes", lambda _, sizes: {key: _plausible(ends) for key, ends in sizes.items()}),
    )
