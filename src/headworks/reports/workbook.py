"""Sheets of plain rows as an Excel file."""

import io
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from headworks.text.folding import printable

_LONGEST_CELL = 32_767


class Sheet(NamedTuple):
    """`columns` are headers with their widths. `fills` colour the cells that hold exactly some text."""

    name: str
    columns: Mapping[str, int]
    rows: Sequence[Sequence[str | int | float]]
    fills: Mapping[str, str] = {}


def render(sheets: Sequence[Sheet]) -> bytes:
    book, buffer = Workbook(), io.BytesIO()
    book.remove(book.worksheets[0])
    book.properties.creator = ""
    wrapped = Alignment(wrap_text=True, vertical="top")
    for name, columns, rows, fills in sheets:
        sheet = book.create_sheet(name)
        for number, row in enumerate([list(columns), *rows], 1):
            for column, value in enumerate(row, 1):
                cell = sheet.cell(number, column, printable(value)[:_LONGEST_CELL] if isinstance(value, str) else value)
                cell.alignment = wrapped
                if isinstance(value, str):
                    # Or text that starts with "=" would be a formula.
                    cell.data_type = "s"
                if colour := "F1F4F8" if number == 1 else fills.get(str(value)):
                    cell.fill, cell.font = PatternFill("solid", fgColor=colour), Font(bold=True)
        for column, width in enumerate(columns.values(), 1):
            sheet.column_dimensions[get_column_letter(column)].width = width
        sheet.freeze_panes, sheet.auto_filter.ref, sheet.print_title_rows = "A2", sheet.dimensions, "1:1"
        sheet.page_setup.orientation, sheet.page_setup.fitToHeight, sheet.page_setup.fitToPage = "landscape", 0, True
    book.save(buffer)
    return buffer.getvalue()
