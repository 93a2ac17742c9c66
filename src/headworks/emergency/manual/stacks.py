"""Works stacked line by line in one cell, beside stacks of their chainages, types and risk values.

Two stacks are paired only where their counts agree. Where they do not, the works stand without those values and
the row is reported.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple, TypeVar

from headworks.documents.model import Cell
from headworks.emergency.kinds import work_kinds
from headworks.emergency.manual.tables import HeadedTable, Row
from headworks.graph.extraction import Extraction
from headworks.graph.model import Evidence
from headworks.text.chainage import Chainage, WrittenChainage, find_chainages
from headworks.text.folding import fold, one_line

T = TypeVar("T")

_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_BETWEEN_VALUES = re.compile(r"[,、;\s]+")
# A value that ran into the next: each has one digit before its point, or two, and one or two after.
_ONE_VALUE = re.compile(r"[1-9]\d?\.\d\d?")
_HIGHEST_VALUE = 25
_LONGEST_RUN, _LONGEST_NAME = 24, 200


@dataclass(frozen=True)
class StackedWork:
    """One work of a row. `evidence` quotes its name, or its chainage if it has no name."""

    name: str
    evidence: Evidence
    chainage: Chainage | None = None
    chainage_evidence: Evidence | None = None
    is_reversed: bool = False
    stated_type: str = ""
    address: Evidence | None = None
    value: Decimal | None = None
    value_evidence: Evidence | None = None
    level: Evidence | None = None
    office: Evidence | None = None


class _Place(NamedTuple):
    chainage: Chainage | None
    evidence: Evidence
    is_reversed: bool


def _readings(run: str) -> list[list[str]]:
    """Every way to cut digits that ran together, such as 6.86.8, into risk values."""
    if not run:
        return [[]]
    heads = [run[:size] for size in (3, 4, 5) if size <= len(run) and _ONE_VALUE.fullmatch(run[:size])]
    return [[h, *rest] for h in heads if Decimal(h) <= _HIGHEST_VALUE for rest in _readings(run[len(h) :])]


def split_values(line: str) -> list[Decimal] | None:
    """The risk values on a line; None if it holds anything else, or can be read in two ways.

    >>> split_values("6.86.8"), split_values("7.8，8"), split_values("6.812.5")
    ([Decimal('6.8'), Decimal('6.8')], [Decimal('7.8'), Decimal('8')], None)
    """
    values: list[str] = []
    for run in filter(None, _BETWEEN_VALUES.split(fold(line))):
        readings = [[run]] if _NUMBER.fullmatch(run) else _readings(run) if len(run) <= _LONGEST_RUN else []
        if len(readings) != 1:
            return None
        values += readings[0]
    return [Decimal(value) for value in values]


def _run_together(name: str) -> list[str]:
    """Names with no break between them, cut after each word that ends one: 甲河渡槽乙河渡槽."""
    ends = [word.end for word in work_kinds().generic.find(name) if any(word.labels) and word.end - word.start > 1]
    names = [name[start:end].strip("、，, ") for start, end in zip([0, *ends], ends, strict=False)]
    proper = all((found := work_kinds().generic.find(piece)) and found[0].start >= 2 for piece in names)
    return names if proper and ends and ends[-1] == len(name) else [name]


class _Stacks:
    def __init__(self, table: HeadedTable, row: Row, extraction: Extraction) -> None:
        self._table, self._row, self._extraction = table, row, extraction

    def _notice(self, key: str, cell: Cell, **values: object) -> None:
        self._extraction.notice(key, self._table.cite(cell).locator, **values)

    def _layouts(self, cell: Cell) -> list[list[Evidence]]:
        """A cell's items as its filled lines, as its paragraphs, and as all its lines with the empty ones."""
        locate, several = self._table.table.locate, len(cell.lines) > 1
        lines = [Evidence(locate(cell.row, cell.column, n * several), t.strip()) for n, t in enumerate(cell.lines, 1)]
        paragraphs, at = [], 0
        for text in cell.paragraphs:
            paragraphs.append(lines[at]._replace(quote=text.strip()))
            at += text.count("\n") + 1
        return [[line for line in lines if line.quote], [item for item in paragraphs if item.quote], lines]

    def _chainages(self, line: Evidence) -> list[_Place]:
        written = find_chainages(line.quote)
        if not written and line.quote.strip("/—- "):
            self._extraction.notice("chainage_unreadable", line.locator, text=line.quote)
        return [self._checked(found, line) for found in written]

    def _checked(self, found: WrittenChainage, line: Evidence) -> _Place:
        if found.chainage is None or found.is_reversed:
            fault = "chainage_reversed" if found.chainage else "chainage_impossible"
            self._extraction.notice(fault, line.locator, text=line.quote[found.start : found.end])
        return _Place(found.chainage, line, found.is_reversed)

    def _values(self, line: Evidence) -> list[tuple[Decimal | None, Evidence]]:
        values = split_values(line.quote)
        if values is None:
            self._extraction.notice("value_unreadable", line.locator, text=line.quote)
        return [(None, line)] if values is None else [(value, line) for value in values]

    def _aligned(self, cell: Cell, count: int, read: Callable[[Evidence], list[T]]) -> list[list[T]] | None:
        """What a cell holds for each of `count` works; None if no reading of it has that many items."""
        filled, paragraphs, lines = self._layouts(cell)
        items = [read(line) for line in filled]
        flat = [[item] for line in items for item in line]
        if len(filled) == count or len(flat) == count:
            return items if len(filled) == count else flat
        if count == 1:
            return [[item for line in items for item in line]]
        fitting = next((layout for layout in (paragraphs, lines) if len(layout) == count), None)
        return [read(line) for line in fitting] if fitting else None

    def _names(self, count: int) -> list[Evidence]:
        """The names, read so that there are `count` of them if the cell allows."""
        cell = self._row.get("work")
        if cell is None:
            return []
        filled, paragraphs, _ = self._layouts(cell)
        if len(filled) != count and len(paragraphs) == count:
            return paragraphs
        if len(filled) >= count:
            return filled
        pieces = [line._replace(quote=name) for line in filled for name in _run_together(line.quote)]
        if len(pieces) == count:
            self._notice("names_run_together", cell, names="、".join(piece.quote for piece in pieces))
            return pieces
        return filled

    def _places(self, count: int) -> list[list[_Place]] | None:
        """The chainages of each work, with starts joined to ends where they have a column each."""
        first, last = self._row.get("chainage") or self._row.get("start"), self._row.get("end")
        if first is None or first is self._row.get("work"):
            return [[] for _ in range(count)]
        starts = self._aligned(first, count, self._chainages)
        ends = self._aligned(last, count, self._chainages) if last and last is not first else [[]] * count
        if starts is None or ends is None or any(e and len(e) != len(s) for s, e in zip(starts, ends, strict=True)):
            self._notice("misaligned_chainages", first, works=count, found=len(self._layouts(first)[0]))
            return None
        return [[*map(self._joined, s, e)] if e else s for s, e in zip(starts, ends, strict=True)]

    def _joined(self, start: _Place, end: _Place) -> _Place:
        if start.chainage is None or end.chainage is None:
            return start._replace(chainage=None)
        text = f"{start.chainage}～{str(end.chainage).removeprefix('K')}"
        place = self._checked(find_chainages(text)[0], start.evidence._replace(quote=text))
        return place._replace(evidence=start.evidence)

    def _beside(self, meaning: str, count: int) -> Sequence[Evidence | None]:
        """A column of words: one for each work, or one for all."""
        cell = self._row.get(meaning)
        if cell is None:
            return [None] * count
        layouts = self._layouts(cell)
        whole = [self._table.cite(cell)] * count if count == 1 or len(layouts[0]) == 1 else None
        return whole or next((layout for layout in layouts if len(layout) == count), [None] * count)

    def _with_values(self, groups: list[list[StackedWork]]) -> list[StackedWork]:
        works = [work for group in groups for work in group]
        cell = self._row.get("value")
        if cell is None:
            return works
        found = [value for line in self._layouts(cell)[0] for value in self._values(line)]
        is_a_part = bool(cell.pages) and (cell.is_clipped or len(cell.lines) > len(found))
        if len(found) == len(works):
            values = found
        elif (len(found) == 1 or len(found) > len(works)) and len({v for v, _ in found}) == 1 and not is_a_part:
            values = [found[0]] * len(works)
        elif (each := self._aligned(cell, len(groups), self._values)) and all(len(item) <= 1 for item in each):
            nothing = (None, self._table.cite(cell))
            values = [item[0] if item else nothing for item, group in zip(each, groups, strict=True) for _ in group]
        else:
            self._notice("misaligned_values", cell, works=len(works), found=len(found))
            return works
        return [replace(w, value=value, value_evidence=cited) for w, (value, cited) in zip(works, values, strict=True)]

    def works(self) -> list[StackedWork]:
        placed = self._row.get("chainage") or self._row.get("start")
        lines = self._layouts(placed)[0] if placed else []
        names = self._names(len(lines))
        count = len(names) or len(lines)
        places = self._places(count) or [[] for _ in range(count)]
        columns = [self._beside(meaning, count) for meaning in ("work_kind", "address", "level", "office")]
        groups = []
        for n, (stated_type, address, level, office) in enumerate(zip(*columns, strict=True)):
            name, own = self._name_and_place(names[n]) if names else ("", [])
            work = StackedWork(
                name[:_LONGEST_NAME],
                names[n] if names else lines[n],
                stated_type=one_line(stated_type.quote) if stated_type else "",
                address=address,
                level=level,
                office=office,
            )
            along = [replace(work, chainage=c, chainage_evidence=e, is_reversed=r) for c, e, r in places[n] or own]
            groups.append(along or [work])
        return self._with_values(groups)

    def _name_and_place(self, line: Evidence) -> tuple[str, list[_Place]]:
        """A name may end in its own chainage: 刁河渡槽K14+465～K15+125."""
        written = find_chainages(line.quote)
        if not written or line.quote[written[-1].end :].strip("）) 段处"):
            return one_line(line.quote), []
        return one_line(line.quote[: written[0].start]).rstrip("（("), [self._checked(w, line) for w in written]


def _is_one_name(name: str) -> bool:
    words = work_kinds().generic.find(name)
    return len(_run_together(name)) == 1 and bool(words) and len(name) > 3 and len(name) - words[-1].end < 5


def _evened(row: Row) -> Row:
    """In a PDF, stacks that overflow lose their ends. What is left still pairs from the top, if its names are sound."""
    stacks = {meaning: cell for meaning in ("work", "chainage", "value") if (cell := row.get(meaning))}
    if not any(cell.is_clipped for cell in stacks.values()):
        return row
    # A last line that ends in … may be half of one.
    items = {meaning: [text for text in cell.lines if not text.endswith("…")] for meaning, cell in stacks.items()}
    first = next(iter(stacks))
    count = len(items[first])
    sound = next((n for n, name in enumerate(items.get("work", ())) if not _is_one_name(name)), count)
    is_even = len({len(own) for own in items.values()}) == 1
    evened = {}
    for meaning, cell in stacks.items():
        own = items[meaning]
        is_cut = cell.is_clipped if len(own) < count else stacks[first].is_clipped
        if meaning != first and is_cut and not is_even:
            own = (own[: min(sound, count)] + [""] * count)[:count]
        evened[meaning] = [replace(cell, paragraphs=tuple(own))]
    return Row(row.number, {**row.cells, **evened})


def stacked_works(table: HeadedTable, row: Row, extraction: Extraction) -> list[StackedWork]:
    return _Stacks(table, _evened(row), extraction).works()
