"""The frame of a report's table: its caption, headers and body. A 续表 takes what it lacks from the table before."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from headworks.compliance.sheet.amounts import amounts_in
from headworks.compliance.standard.table_layout import unit_in, without_unit
from headworks.documents.captions import TABLE_LABEL
from headworks.documents.model import Cell, Table, own_cells
from headworks.text.folding import fold, one_line
from headworks.text.quantities import CLASSES, Quantity

_CONTINUED = re.compile(r"^续上?表|\((?:续表?\d?|cont(?:inued|'d|d?\.?))\)|\bcontinued$")
_MOST_HEADER_ROWS = 3
# Culvert C1 is no grade of concrete.
_A_TAG = re.compile(r"[cfwmp]\d")

_POINTING = re.compile(r"(?:[详参]?见|如|列[于入])(?:下表?|表[\d.\-－ ]*).*|[:：]$")


@dataclass(frozen=True)
class Frame:
    """`headers` has the words above each column, from the top down. `unit` is one that the caption gives."""

    label: str
    caption: str
    unit: Quantity | None
    headers: Mapping[int, tuple[str, ...]]
    body: Sequence[int]

    def header(self, column: int) -> str:
        return " ".join(self.headers.get(column, ()))


def text_of(cell: Cell | None) -> str:
    return one_line(cell.text) if cell else ""


def is_a_number(text: str) -> bool:
    amounts = amounts_in(text)
    if not amounts or _A_TAG.fullmatch(fold(text)) or amounts[0].quantity.dimension in (*CLASSES, "years"):
        return False
    return amounts[0].start <= 1 and len(text) - amounts[-1].end <= 2 and not re.match(r"\d+ ?[号#]", text)


def _is_a_lower_header(top: Mapping[int, Cell], below: Mapping[int, Cell]) -> bool:
    """It lies under a merge, or under the gaps and repeats that stand for one."""
    names = [text_of(top.get(column)) for column in sorted({*top, *below})]
    first = text_of(below.get(min(top)))
    has_gaps = not all(names[1:]) or len(set(names)) < len(names)
    return (first in ("", names[0]) and (has_gaps or not first)) or (has_gaps and len(own_cells(below)) > 2)


def _header_rows(table: Table, rows: Sequence[int]) -> int:
    def has_numbers(row: int) -> bool:
        return any(is_a_number(text_of(cell)) for cell in table.grid[row].values())

    first = [text_of(cell) for cell in own_cells(table.grid[rows[0]])]
    # Frequencies or depths may head the columns: 频率P | 0.05% | 1%
    is_a_scale = len(rows) > 1 and len(first) > 3 and all(map(is_a_number, first[1:])) and "频率" in first[0]
    if has_numbers(rows[0]) and not is_a_scale:
        return 0
    count = 1
    while count < min(len(rows) - 1, _MOST_HEADER_ROWS) and not has_numbers(rows[count]):
        if not _is_a_lower_header(table.grid[rows[count - 1]], table.grid[rows[count]]):
            break
        count += 1
    return count


def _headers(table: Table, rows: Sequence[int], columns: Sequence[int]) -> dict[int, tuple[str, ...]]:
    """An empty cell of an upper header continues the one to its left."""
    found: dict[int, list[str]] = {column: [] for column in columns}
    for row in rows:
        left = ""
        for column in columns:
            left = text_of(table.grid[row].get(column)) or (left if row != rows[-1] else "")
            found[column].append(left)
    return {column: tuple(dict.fromkeys(filter(None, texts))) for column, texts in found.items()}


def _without_prose(caption: str) -> str:
    """A sentence that stands before a table names it only in a clause that points to it: 各闸孔尺寸见下表."""
    if TABLE_LABEL.match(fold(caption)) or not re.search("[。，；]", caption):
        return caption
    pointing = (_POINTING.sub("", own) for own in re.split("[。，；]", caption) if _POINTING.search(own))
    return next(pointing, "")


def frame_of(table: Table, earlier: Sequence[Frame], *, follows_a_table: bool) -> Frame:
    """`earlier` are the frames of the tables before it."""
    full = [row for row, cells in table.grid.items() if len(own_cells(cells)) > 1]
    rows = [row for row, cells in table.grid.items() if full and row >= full[0] and own_cells(cells)]
    titles = (text_of(own) for row, cells in table.grid.items() if full and row < full[0] for own in own_cells(cells))
    title = " ".join((_without_prose(table.caption), *titles)).strip()
    numbered = TABLE_LABEL.search(fold(title))
    label = numbered[0].lstrip("续").replace(" ", "") if numbered else ""
    columns = sorted({column for row in rows for column in table.grid[row]})
    count = _header_rows(table, rows) if rows else 0
    headers, caption = _headers(table, rows[:count], columns), _CONTINUED.sub("", TABLE_LABEL.sub("", fold(title)))
    same = [own for own in earlier if label and own.label == label] or earlier
    if same and (_CONTINUED.search(fold(title)) or (follows_a_table and not title)):
        before = same[-1]
        is_headless = not count or (not title and headers != before.headers and len(headers) == len(before.headers))
        if is_headless and (not count or any(map(is_a_number, map(text_of, table.grid[rows[0]].values())))):
            return Frame(before.label, before.caption, before.unit, before.headers, rows)
        if title or headers == before.headers:
            return Frame(before.label, before.caption, unit_in(title) or before.unit, headers, rows[count:])
    return Frame(label, without_unit(caption).strip(), unit_in(title), headers, rows[count:])
