"""A table's cells. Only Word's own marks make a merge: equal neighbours never do."""

from dataclasses import dataclass

from headworks.documents.limits import check_size
from headworks.documents.model import Cell
from headworks.documents.word.names import MARKS, TC, TR, VAL, Element, P, T, W

_DOWN, _ACROSS, _SPAN, _SKIP = (f"{W}{name}" for name in ("vMerge", "hMerge", "gridSpan", "gridBefore"))


@dataclass
class _GrowingCell:
    element: Element
    row: int
    column: int
    paragraphs: list[str]
    rows: int = 1
    columns: int = 1
    goes_on_across: bool = False


def _as_written(table: Element) -> list[_GrowingCell]:
    """One pass over the table's elements in order: looking into each cell in turn takes several times as long."""
    cells: list[_GrowingCell] = []
    cell, row = _GrowingCell(table, 0, 0, [""]), 0
    for element in table.iter(T, P, TC, TR, _DOWN, _ACROSS, _SPAN, _SKIP, *MARKS):
        tag = element.tag
        if tag == P:
            cell.paragraphs.append("")
        elif tag == T and cell.paragraphs:
            cell.paragraphs[-1] += element.text or ""
        elif tag == TC:
            cell = _GrowingCell(element, row, cell.column + cell.columns, [])
            cells.append(cell)
        elif tag == _DOWN:
            cell.rows = int(element.get(VAL) == "restart")
        elif tag == _ACROSS:
            cell.goes_on_across = element.get(VAL) != "restart"
        elif tag == TR:
            cell, row = _GrowingCell(table, 0, 0, [""]), row + 1
        elif tag in (_SPAN, _SKIP):
            cell.columns = max(1, int(element.get(VAL, "1")) + (tag == _SKIP))
        elif cell.paragraphs:
            cell.paragraphs[-1] += MARKS[str(tag)]
    check_size(sum(cell.columns for cell in cells))
    return cells


def cells_of(table: Element) -> dict[Cell, Element]:
    """Of a table that holds no other."""
    cells: list[_GrowingCell] = []
    above: dict[int, _GrowingCell] = {}
    for cell in _as_written(table):
        first = above.get(cell.column)
        if cell.goes_on_across and cell.column > 1 and cells:
            if cells[-1].row == cell.row and cells[-1].column + cells[-1].columns == cell.column:
                cells[-1].columns += cell.columns
                cells[-1].paragraphs += [text for text in cell.paragraphs if text.strip()]
        elif cell.rows == 0 and first and first.row + first.rows == cell.row:
            first.rows += 1
            first.paragraphs += [text for text in cell.paragraphs if text.strip()]
        else:
            cell.rows, above[cell.column] = 1, cell
            cells.append(cell)
    return {Cell(c.row, c.column, tuple(c.paragraphs), c.rows, c.columns): c.element for c in cells}
