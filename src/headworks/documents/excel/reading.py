"""A table a sheet, at the sheet's own rows and columns, and as the sheet shows it."""

import io
import math
import re
from collections.abc import Iterator, Sequence
from importlib import import_module

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from headworks.documents.excel import number_formats
from headworks.documents.excel.looks import Aside, Look, Place, SheetLooks
from headworks.documents.limits import check_size
from headworks.documents.marks import all_words, mark
from headworks.documents.model import Cell, Locator
from headworks.documents.outline import Outline, is_a_page_number
from headworks.messages import HeadworksError

# &L, &"宋体,常规" and &12 set a header's place and font. &P and &N stand for numbers.
_HEADER_CODE = re.compile(r'&(?:"[^"]*"|\d+|K\w{6}|(?P<number>[PN])|[A-Z])')


def _as_stored(value: object) -> str:
    if isinstance(value, CellError):
        return mark("error_cell", value.value)
    if isinstance(value, float) and not math.isfinite(value):
        return mark("error_cell", str(value))
    return (number_formats.shown(value, "") or "") if isinstance(value, float) else str(value)


def _as_shown(value: object, look: Look) -> str:
    stored, (pattern, font, is_shaded) = _as_stored(value), look.style
    if look.runs:
        return "".join(own.drawn(text, is_shaded=is_shaded) for text, own in look.runs)
    if look.number is not None and math.isfinite(look.number):
        shown = number_formats.shown(look.number, pattern)
    else:
        shown = number_formats.shown_text(stored, pattern) if isinstance(value, str) else None
    if shown == "":
        return mark("hidden", stored)
    return font._replace(is_raised=False).drawn(shown or stored, is_shaded=is_shaded)


def _texts(sheet: CalamineSheet, looks: SheetLooks) -> Iterator[tuple[Place, str]]:
    check_size(sheet.height * sheet.width)
    top, left = sheet.start or (0, 0)
    rows: Sequence[Sequence[object]] = sheet.to_python(preserve_errors=True)
    for row, values in enumerate(rows, top + 1):
        for column, value in enumerate(values, left + 1):
            if value != "":
                look = looks.cells.get((row, column))
                yield (row, column), _as_shown(value, look) if look else _as_stored(value)


def _in_view(first: int, last: int, hidden: set[int]) -> tuple[int, int] | None:
    """Return the first row or column of a cell that is not hidden, and how many reach from it to the last such."""
    start = next((own for own in range(first, last + 1) if own not in hidden), None)
    return None if start is None else (start, next(own for own in range(last, 0, -1) if own not in hidden) - start + 1)


def _cells(sheet: CalamineSheet, looks: SheetLooks) -> tuple[list[Cell], list[Cell]]:
    """Return the cells that are in view, and those that are not. A merge hides all its cells but the first."""
    ends = {(top + 1, left + 1): (foot + 1, right + 1) for (top, left), (foot, right) in sheet.merged_cell_ranges or ()}
    shown, hidden, covered = list[Cell](), list[Cell](), dict[Place, str]()
    for (row, column), text in _texts(sheet, looks):
        if not text.strip() or covered.get((row, column)) == text:
            continue
        last_row, last_column = ends.get((row, column), (row, column))
        rows, columns = _in_view(row, last_row, looks.hidden_rows), _in_view(column, last_column, looks.hidden_columns)
        if not rows or not columns or (row, column) in covered:
            hidden.append(Cell(row, column, (all_words(text),)))
            continue
        shown.append(Cell(rows[0], columns[0], tuple(text.splitlines()), rows[1], columns[1]))
        if (row, column) in ends:
            check_size(len(covered) + (last_row - row + 1) * (last_column - column + 1))
            covered |= {(r, c): text for r in range(row, last_row + 1) for c in range(column, last_column + 1)}
    return sorted(shown, key=lambda own: (own.row, own.column)), hidden


def _say_hidden(cells: list[Cell], looks: SheetLooks, sheet: Locator, outline: Outline) -> None:
    """A hidden row has one notice, and so has a hidden column."""
    groups: dict[Place, list[Cell]] = {}
    for cell in cells:
        is_of_a_column = cell.column in looks.hidden_columns and cell.row not in looks.hidden_rows
        groups.setdefault((0, cell.column) if is_of_a_column else (cell.row, 0), []).append(cell)
    for (row, column), own in groups.items():
        # A filter is a way to look at a list, and withdraws nothing from it.
        is_filtered = looks.is_filtered and row in looks.hidden_rows
        where = sheet._replace(row=own[0].row, column=column)
        outline.notice("filtered_rows" if is_filtered else "hidden", " | ".join(cell.text for cell in own), where)


def _add_aside(aside: Aside, sheet: Locator, outline: Outline) -> None:
    where = sheet._replace(row=aside.place[0], column=aside.place[1])
    if aside.kind is None:
        for line in aside.text.splitlines():
            outline.add_aside(line, where)
    elif aside.kind != "margin":
        outline.notice(aside.kind, aside.text, where)
    elif not is_a_page_number(text := _HEADER_CODE.sub(lambda code: "1" if code["number"] else " ", aside.text)):
        outline.notice("margin", text, sheet)


def _read_sheet(sheet: CalamineSheet, looks: SheetLooks | None, outline: Outline) -> None:
    looks = looks or SheetLooks(asides=[Aside("formats_unread")])
    shown, hidden = _cells(sheet, looks)
    where = outline.add_table(shown, caption=sheet.name, sheet=sheet.name).locator
    _say_hidden(hidden, looks, where, outline)
    # Notices come before text boxes, so that they stand in the table.
    for aside in sorted(looks.asides, key=lambda own: own.kind is None):
        is_hidden = aside.place[0] in looks.hidden_rows or aside.place[1] in looks.hidden_columns
        is_withdrawn = is_hidden and aside.kind == "unworked_formulas"
        _add_aside(aside._replace(kind="hidden") if is_withdrawn else aside, where, outline)


def _read(workbook: CalamineWorkbook, looks: dict[str, SheetLooks], outline: Outline) -> None:
    for about in (own for own in workbook.sheets_metadata if own.typ == SheetTypeEnum.WorkSheet):
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=True)
        if about.visible == SheetVisibleEnum.Visible:
            _read_sheet(sheet, looks.get(about.name), outline)
        else:
            words = [text for _, text in _texts(sheet, SheetLooks())]
            words += (own.text for own in looks.get(about.name, SheetLooks()).asides)
            outline.notice("hidden_sheet", " ".join(words), outline.add_table((), sheet=about.name).locator)


def read_workbook(content: bytes, outline: Outline) -> None:
    # An .xlsx file's extent is checked as its looks are read, and so before its values are loaded.
    looks = import_module(f"headworks.documents.excel.{'xlsx' if content.startswith(b'PK') else 'xls'}").looks_of(
        content
    )
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            _read(workbook, looks, outline)
    except CalamineError as error:
        raise HeadworksError("error.corrupt", format="Excel", cause=error) from error
    except BaseException as error:
        # Rust's panics are no `Exception`.
        if type(error).__name__ != "PanicException":
            raise
        raise HeadworksError("error.corrupt", format="Excel", cause=error) from error
