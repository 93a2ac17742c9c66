"""Sheets of plain rows as an Excel file."""

import io
from collections.abc import Sequence

from openpyxl import Workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from headworks.reports.model import Sheet
from headworks.text.folding import printable

_LONGEST_CELL = 32_767


def _chart(sheet: Worksheet, series: int, rows: int) -> BarChart:
    chart = BarChart(barDir="bar", grouping="stacked", overlap=100)
    chart.add_data(Reference(sheet, 2, 1, 1 + series, 1 + rows), titles_from_data=True)
    chart.set_categories(Reference(sheet, 1, 2, 1, 1 + rows))
    chart.width, chart.x_axis.scaling.orientation = 22, "maxMin"
    chart.x_axis.delete = chart.y_axis.delete = False
    return chart


def render(sheets: Sequence[Sheet]) -> bytes:
    book, buffer = Workbook(), io.BytesIO()
    book.remove(book.worksheets[0])
    book.properties.creator = ""
    wrapped = Alignment(wrap_text=True, vertical="top", horizontal="left")
    for name, columns, rows, fills, charted in sheets:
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
        if charted:
            sheet.add_chart(_chart(sheet, charted, len(rows)), f"A{len(rows) + 3}")
    book.save(buffer)
    return buffer.getvalue()
