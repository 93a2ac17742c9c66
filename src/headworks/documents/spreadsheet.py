"""Excel workbooks (.xlsx, .xls): a table a sheet, at the sheet's own rows and columns."""

import io

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from headworks.documents.looks import as_shown
from headworks.documents.model import Cell
from headworks.documents.outline import Outline, check_size
from headworks.messages import HeadworksError


def read_workbook(content: bytes, outline: Outline) -> None:
    content = as_shown(content, outline) if content.startswith(b"PK") else content
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            for name in workbook.sheet_names:
                outline.add_table(_cells(workbook.get_sheet_by_name(name)), caption=name, sheet=name)
    except CalamineError as error:
        raise HeadworksError("error.corrupt", format="Excel", cause=error) from error
    except BaseException as error:
        # Rust's panics are no `Exception`.
        if type(error).__name__ != "PanicException":
            raise
        raise HeadworksError("error.corrupt", format="Excel", cause=error) from error


def _cells(sheet: CalamineSheet) -> list[Cell]:
    check_size(sheet.height * sheet.width)
    top, left = sheet.start or (0, 0)
    ends = dict(sheet.merged_cell_ranges or ())
    cells = []
    for row, values in enumerate(sheet.to_python(), top):
        for column, value in enumerate(values, left):
            # Excel shows 15 digits; more would turn a formula's 6.1 into 6.1000000000000005.
            text = f"{value:.15g}" if isinstance(value, float) else str(value)
            if text.strip():
                last_row, last_column = ends.get((row, column), (row, column))
                extent = last_row - row + 1, last_column - column + 1
                cells.append(Cell(row + 1, column + 1, tuple(text.splitlines()), *extent))
    return cells
