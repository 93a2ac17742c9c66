"""The scale that turns a risk value into a level, as the manual prints it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from headworks.documents.model import Cell, Table
from headworks.emergency.manual.tables import header_words
from headworks.graph.model import Evidence
from headworks.text import knowledge
from headworks.text.folding import fold, name_key, one_line

# (4,9]
_INTERVAL = re.compile(r"([\[(])(\d+(?:\.\d+)?)[,~](\d+(?:\.\d+)?)([\])])")
_ROMAN = {"Ⅰ": "I", "Ⅱ": "II", "Ⅲ": "III", "Ⅳ": "IV", "Ⅴ": "V"}


def level_name(text: str) -> str:
    """
    >>> level_name("Ⅱ级")
    'II'
    """
    name = one_line(text).removesuffix("级")
    return _ROMAN.get(name, fold(name).upper() if fold(name).strip("iv") == "" else name)


@dataclass(frozen=True)
class Level:
    name: str
    interval: re.Match[str]
    description: str = ""
    evidence: Evidence | None = None

    def holds(self, value: Decimal) -> bool:
        opening, low, high, closing = self.interval.groups()
        above = value > Decimal(low) or (opening == "[" and value == Decimal(low))
        return above and (value < Decimal(high) or (closing == "]" and value == Decimal(high)))


def scale_from(levels: Iterable[Sequence[str]]) -> list[Level]:
    """Each level is a name, an interval and a description."""
    return [Level(name, found, about) for name, text, about in levels if (found := _INTERVAL.fullmatch(text))]


def default_scale() -> list[Level]:
    return scale_from((*level, "") for level in knowledge.load("headworks.emergency", "headers")["levels"].items())


def printed_scale(table: Table) -> list[Level]:
    """The levels of a table that has a line of levels and a line of values, across or down."""
    across = [list(row.values()) for row in table.grid.values()]
    down = [[row[column] for row in table.grid.values() if column in row] for column in range(1, 7)]
    return _scale(table, across) or _scale(table, down)


def _scale(table: Table, lines: Sequence[list[Cell]]) -> list[Level]:
    headed = {header_words().meaning_of(line[0].text): line[1:] for line in reversed(lines) if len(line) > 1}
    names, values = headed.get("level", []), headed.get("value", [])
    if len(names) != len(values):
        return []
    words = headed.get("", []) if len(headed.get("", [])) == len(names) else []
    return [
        Level(
            level_name(name.text),
            interval,
            one_line(words[n].text) if words else "",
            Evidence(table.locate(value.row, value.column), value.text),
        )
        for n, (name, value) in enumerate(zip(names, values, strict=True))
        if (interval := _INTERVAL.fullmatch(name_key(value.text)))
    ]
