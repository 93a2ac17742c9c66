"""Which cells of a table of limits are keys, and which are values."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from headworks.compliance.catalogue import catalogue
from headworks.compliance.standard.passages import tidy
from headworks.compliance.terms import wording
from headworks.documents.model import Cell, Table
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold, name_key, one_line
from headworks.text.quantities import Quantity, unit_called

_UNIT = re.compile(
    r"[(\[](?:[^()]{0,20}(?:单位:?|,) ?|in )?(db\(a\)|[^()\[\]]{1,12})[)\]]"
    r"|\((%) of[^()]*\)|单位: ?([^\s,;)]+)|[/ ](m|mm|cm|kpa|mpa|%)$"
)
NOTHING = re.compile(r"[-—–_一/\\ ]*|不限|不作要求")
_SERIAL_NUMBERS = re.compile(r"序号|项次|no\.?|item")
_REMARKS = re.compile(r"备注|说明|remarks?|notes?")
_NO_CELL = Cell(0, 0, ())
Matrix = list[list[Cell]]


@lru_cache(maxsize=1 << 12)
def unit_in(text: str) -> Quantity | None:
    units = (unit_called(found[found.lastindex or 0]) for found in _UNIT.finditer(fold(text)))
    return next(filter(None, units), None)


@lru_cache(maxsize=1 << 12)
def unit_cut_from(text: str) -> str:
    """Return a header without its unit, with its capitals kept."""
    for found in reversed(list(_UNIT.finditer(fold(text)))):
        if unit_called(found[found.lastindex or 0]):
            text = text[: found.start()] + text[found.end() :]
    return text.strip()


def without_unit(text: str) -> str:
    return unit_cut_from(fold(one_line(text)))


def text_of(cell: Cell) -> str:
    return tidy(cell.text)


class Key(NamedTuple):
    """A header of a value's row or column. `axis` is the header that names such keys, if there is one."""

    text: str
    axis: str


class Entry(NamedTuple):
    cell: Cell
    keys: tuple[Key, ...]
    remark: str


def names_a_scale(text: str) -> bool:
    """Return whether a header names a grade or a parameter, of which the cells beside it are amounts."""
    folded = without_unit(text)
    is_a_grade = any(grade.named.search(folded) for grade in catalogue().grades.values())
    return is_a_grade or (wording(folded).head is not None and not find_quantities(folded))


def _panels(matrix: Matrix) -> list[Matrix]:
    """A narrow table is often printed as two halves side by side, under the same headers."""
    headers = [name_key(cell.text) for cell in matrix[0]]
    at = next((n for n in range(2, len(headers)) if headers[n] == headers[0] and matrix[0][n] is not matrix[0][0]), 0)
    return [[row[:at] for row in matrix], *_panels([row[at:] for row in matrix])] if at and headers[0] else [matrix]


@dataclass(frozen=True)
class Layout:
    """`kind_of` gives the dimension of a cell that is an amount. `is_sought` tells a header of what is limited."""

    kind_of: Callable[[Cell], str | None]
    is_sought: Callable[[str], bool]

    def _are_amounts(self, cells: list[Cell]) -> bool:
        filled = [cell for cell in cells if not NOTHING.fullmatch(text_of(cell))]
        return 2 * sum(self.kind_of(cell) is not None for cell in filled) >= len(filled)

    def _upright(self, matrix: Matrix) -> Matrix:
        """Put what is looked up last, if a table of two rows or two columns has it first."""
        if len(matrix[0]) == 2 and self.is_sought(matrix[0][0].text) and not self.is_sought(matrix[0][1].text):
            return [row[::-1] for row in matrix] if names_a_scale(matrix[0][1].text) else matrix
        if len(matrix) == 2 and self.is_sought(matrix[0][0].text) and not self.is_sought(matrix[1][0].text):
            return matrix[::-1] if names_a_scale(matrix[1][0].text) else matrix
        return matrix

    def _header_rows(self, matrix: Matrix) -> int:
        def is_merged_upwards(n: int) -> bool:
            return any(cell is above and cell.text for cell, above in zip(matrix[n], matrix[0], strict=True))

        def is_of_keys(n: int) -> bool:
            label, cells = matrix[n][0].text, [cell for cell in matrix[n] if cell is not matrix[n][0]]
            is_under_a_group = any(cell.columns > 1 and cell is not matrix[n - 1][0] for cell in matrix[n - 1])
            kinds, below = set(map(self.kind_of, cells)), set(map(self.kind_of, matrix[-1][1:])) - {None}
            is_another_scale = names_a_scale(label) and not self.is_sought(label)
            is_another_scale = is_another_scale and not names_a_scale(matrix[n + 1][0].text)
            return is_under_a_group and (kinds.isdisjoint(below) or is_another_scale or not label)

        count = 1
        while count < len(matrix) - 1 and (is_merged_upwards(count) or is_of_keys(count)):
            count += 1
        return count

    def _key_columns(self, headers: Matrix, body: Matrix) -> int:
        width = len(headers[0])
        sought = [n for n in range(width) if any(self.is_sought(row[n].text) for row in headers)]
        first = width
        while first > 1 and headers[0][first - 1] is not headers[0][0]:
            column = first - 1
            is_a_key = bool(sought) and column < sought[0] and names_a_scale(headers[-1][column].text)
            is_a_key = is_a_key and any(re.search("[<>≥≤~]|以[上下]", text_of(row[column])) for row in body)
            is_a_key = is_a_key or (
                column < width - 1 and catalogue().grade_called(without_unit(headers[-1][column].text)) is not None
            )
            if is_a_key or not self._are_amounts([row[column] for row in body]):
                break
            first = column
        return first

    @staticmethod
    def _column_keys(headers: Matrix, body: Matrix, first: int, column: int) -> Iterator[Key]:
        over = ""
        for n, row in enumerate(headers):
            cell, corner = row[column], row[first - 1]
            if not cell.text or (n and cell is headers[n - 1][column]):
                continue
            has_keys_below = any(later[column] is not cell and later[column].text for later in headers[n + 1 :])
            is_over_all = all(other is cell for other in row[first:])
            are_bare = has_keys_below and bool(re.match(r"[\d<>≥≤Ⅰ-Ⅹ一二三四五IVCM]", text_of(headers[n + 1][column])))
            if has_keys_below and (is_over_all or (are_bare and names_a_scale(cell.text))):
                # A header over several columns names the keys below it, or else the values.
                over = text_of(cell)
                yield from [Key(over, "")] if not are_bare and wording(without_unit(over)).head else []
                continue
            is_an_amount = bool(find_quantities(text_of(cell), is_a_number=True))
            names_this_row = corner.rows == 1 and (
                len(headers) > 1 or len(body) == 1 or (is_an_amount and names_a_scale(corner.text))
            )
            yield Key(text_of(cell), over or (text_of(corner) if names_this_row else ""))
            over = ""

    def _entries(self, matrix: Matrix) -> Iterator[Entry]:
        remarks = [row[-1] if _REMARKS.fullmatch(name_key(matrix[0][-1].text)) else _NO_CELL for row in matrix]
        kept = [
            n
            for n, cell in enumerate(matrix[0])
            if not (_SERIAL_NUMBERS.fullmatch(name_key(cell.text)) or cell is remarks[0])
        ]
        if len(kept) < 2:
            return
        matrix = self._upright([[row[n] for n in kept] for row in matrix])
        count = self._header_rows(matrix)
        headers, body = matrix[:count], matrix[count:]
        first, labels = self._key_columns(headers, body), dict[int, Cell]()
        for row, remark in zip(body, remarks[count:], strict=True):
            # A key that is left blank is that of the row above.
            changed = next((n for n in range(first) if row[n].text), first)
            labels = {n: own for n, own in labels.items() if n < changed} | dict(enumerate(row[changed:first], changed))
            by_cell = {cell: text_of(headers[-1][n]) for n, cell in reversed(labels.items()) if cell.text}
            row_keys = [Key(text_of(cell), axis) for cell, axis in reversed(by_cell.items())]
            for column in range(first, len(row)):
                yield Entry(row[column], (*row_keys, *self._column_keys(headers, body, first, column)), remark.text)

    def entries(self, table: Table) -> list[Entry]:
        """Return every cell of the body with its keys; or nothing, if the table is not keys beside and above values."""
        width = max((max(row) for row in table.grid.values()), default=0)
        matrix = [[row.get(n, _NO_CELL) for n in range(1, width + 1)] for row in table.grid.values()]
        while matrix and is_a_note(matrix[-1]):
            matrix.pop()
        if len(matrix) < 2 or any(map(is_a_note, matrix[1:])):
            return []
        found = [list(self._entries(panel)) for panel in _panels(matrix)]
        return [entry for own in found for entry in own] if all(found) else []


def is_a_note(row: list[Cell]) -> bool:
    return len({cell for cell in row if cell.text}) == 1 and row[0] is row[-1]
