"""Small fictional documents, built in each format from one description.

A table is rows of texts. "^" continues the cell above and "<" the cell to the left; "\\n" starts a line in a cell.
"""

import csv
import io
from html import escape

import docx
import openpyxl
import xlwt

RISKS = [
    ["建筑物名称", "桩号", "风险量值", "风险事件", "风险因子", "预防措施编号"],
    ["柳河渡槽\n杨河渡槽", "K1+100～K1+300\nK2+100～K2+300", "6.5\n9.5", "槽墩冲刷破坏", "河道洪水", "1-1"],
    ["^", "^", "^", "^", "河道采砂", "1-2"],
    ["^", "^", "^", "槽身渗漏", "止水老化", "1-3"],
]
PREVENTION = [
    ["编号", "风险因子", "预防措施"],
    ["1-1", "河道洪水", "汛后量测河床"],
    ["1-2", "河道采砂", "劝离采砂船"],
    ["1-3", "止水老化", "逐缝查看"],
]
CONTROLS = [["风险事件", "控制措施"], ["槽墩冲刷", "用挖掘机抛块石"], ["槽身渗漏", "降低水位后贴土工膜"]]


def merges(rows):
    """Each cell as (row, column, last row, last column, text), counted from 0."""
    for r, row in enumerate(rows):
        for c, text in enumerate(row):
            if text not in ("^", "<"):
                last_row, last_column = r, c
                while last_row + 1 < len(rows) and rows[last_row + 1][c] == "^":
                    last_row += 1
                while last_column + 1 < len(row) and row[last_column + 1] == "<":
                    last_column += 1
                yield r, c, last_row, last_column, text


def saved(save):
    buffer = io.BytesIO()
    save(buffer)
    return buffer.getvalue()


def word(*blocks):
    document = docx.Document()
    for block in blocks:
        if isinstance(block, str):
            document.add_heading(block[2:], 1) if block.startswith("# ") else document.add_paragraph(block)
            continue
        table = document.add_table(len(block), len(block[0]))
        for r, c, last_row, last_column, text in merges(block):
            cell = table.cell(r, c).merge(table.cell(last_row, last_column))
            for n, line in enumerate(text.split("\n")):
                (cell.add_paragraph() if n else cell.paragraphs[0]).add_run(line)
    return saved(document.save)


def html(*blocks):
    parts = []
    for block in blocks:
        if isinstance(block, str):
            parts.append(f"<h1>{escape(block[2:])}</h1>" if block.startswith("# ") else f"<p>{escape(block)}</p>")
            continue
        rows = [""] * len(block)
        for r, c, last_row, last_column, text in merges(block):
            lines = escape(text).replace("\n", "<br>")
            rows[r] += f'<td rowspan="{last_row - r + 1}" colspan="{last_column - c + 1}">{lines}</td>'
        parts.append("<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>")
    return "".join(parts).encode()


def unmerged(rows):
    return [["" if text in ("^", "<") else text for text in row] for row in rows]


def markdown(*blocks):
    parts = []
    for block in blocks:
        if not isinstance(block, str):
            head, *rows = ("|" + "|".join(row).replace("\n", "<br>") + "|" for row in unmerged(block))
            block = "\n".join([head, "|-" * len(block[0]) + "|", *rows])
        parts.append(block)
    return "\n\n".join(parts).encode()


def xlsx(*tables):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for n, rows in enumerate(tables, 1):
        sheet = book.create_sheet(f"表{n}")
        for r, c, last_row, last_column, text in merges(rows):
            sheet.cell(r + 1, c + 1, text)
            if (r, c) != (last_row, last_column):
                sheet.merge_cells(start_row=r + 1, start_column=c + 1, end_row=last_row + 1, end_column=last_column + 1)
    return saved(book.save)


def xls(*tables):
    book = xlwt.Workbook()
    for n, rows in enumerate(tables, 1):
        sheet = book.add_sheet(f"表{n}")
        for r, c, last_row, last_column, text in merges(rows):
            sheet.write_merge(r, last_row, c, last_column, text)
    return saved(book.save)


def comma_separated(*tables, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(row for rows in tables for row in (*unmerged(rows), []))
    return text.getvalue().encode(encoding)


def manual(folder, *blocks, office="柳林管理处", name=None):
    """Write a manual as HTML, which keeps merges; by default the small one above."""
    path = folder / (name or f"{office}.html")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(html(f"{office}风险手册", *(blocks or (RISKS, PREVENTION, CONTROLS))))
    return path


def seen(document):
    """A document's paragraphs and cells, and the kind and the words of each of its notices."""
    texts = [own.text for block in document.blocks for own in getattr(block, "cells", [block]) if own.text]
    return texts, [(own.message.key.removeprefix("notice."), own.words) for own in document.notices]
