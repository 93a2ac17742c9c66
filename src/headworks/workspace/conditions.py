"""A file of a project's conditions: a name and a value, one pair a line or row."""

import re
from collections.abc import Iterator
from pathlib import Path

from headworks.documents.model import Cell, Document, Notice, Table, condensed, own_cells
from headworks.documents.notices import GAP, notice_of
from headworks.messages import HeadworksError, Message, in_file
from headworks.text.folding import name_key, one_line

_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".et", ".docx", ".doc", ".wps", ".rtf", ".odt", ".pdf")
_TRUTHS = dict.fromkeys(("是", "有", "true", "yes"), True) | dict.fromkeys(("否", "无", "false", "no"), False)
_NAMES = ("条件", "名称", "项目", "条件名称", "参数", "condition", "name", "item")
_VALUES = ("取值", "值", "数值", "内容", "情况", "条件值", "参数值", "value")
_QUOTES = "\"'“”‘’ "
_SEPARATOR = re.compile("[=＝:：\t]")


class Conditions(dict[str, str | bool]):
    """The conditions of a file. `remarks` say what else it held, and a review repeats them."""

    remarks: tuple[Message, ...] = ()


def _header(table: Table) -> tuple[int, list[tuple[int, int]]]:
    """Return the header's row, or 0, and the columns of each name and its value. Two lists may stand side by side."""
    rows = [(number, cells) for number, row in table.grid.items() if len(cells := own_cells(row)) > 1]
    for number, cells in rows:
        keys = {cell.column: name_key(cell.text) for cell in cells}
        names, values = ([column for column, key in keys.items() if key in words] for words in (_NAMES, _VALUES))
        if names and len(names) == len(values):
            return number, list(zip(names, values, strict=True))
        if number == rows[0][0] and name_key(cells[0].text) in _NAMES:
            return number, [(cells[0].column, cells[1].column)]
    return 0, []


def _with_its_unit(value: Cell, cells: list[Cell]) -> list[Cell]:
    from headworks.text.quantities import unit_called

    beside = (cell for cell in cells if abs(cell.column - value.column) == 1 and unit_called(cell.text))
    return [value, *beside][:2] if value.text[-1].isdecimal() else [value]


def _of_a_table(table: Table, notices: list[Notice]) -> Iterator[list[str]]:
    header, columns = _header(table)
    for number, row in table.grid.items():
        cells, used = own_cells(row), list[Cell]()
        if number == header or not cells:
            continue
        lists = [[row.get(column) for column in pair] for pair in columns] or [[*cells[:2], None][:2]]
        for name, value in lists if number > header else ():
            if name and name.text:
                written = _with_its_unit(value, cells) if value and value.text and value is not name else []
                used += [name, *written]
                yield [name.text, "".join(cell.text for cell in written)] if written else _SEPARATOR.split(name.text, 1)
        if rest := [cell.text for cell in cells if cell not in used]:
            notices.append(Notice(notice_of("no_condition", " | ".join(rest)), table.locate(number)))


def _of_a_document(document: Document, notices: list[Notice]) -> Iterator[list[str]]:
    """Beside a table, a line with a colon is more often a heading or a signature than a condition."""
    for block in document.blocks:
        if isinstance(block, Table):
            yield from _of_a_table(block, notices)
        elif re.search("[=＝]", block.text) or (not document.tables and _SEPARATOR.search(block.text)):
            yield _SEPARATOR.split(block.text, 1)
        else:
            notices.append(Notice(notice_of("no_condition", block.text), block.locator))


def _pairs(path: Path, notices: list[Notice]) -> Iterator[list[str]]:
    from headworks.documents.reading import load_text, open_document
    from headworks.documents.respelling import Respelt, plain_text

    if path.suffix.lower() in _TABLES:
        document = Respelt(open_document(path)[0]).document.whole()
        notices += document.notices
        yield from _of_a_document(document, notices)
        return
    for line in filter(None, (re.split(r"(?:^|\s)#", own)[0].strip() for own in load_text(path).splitlines())):
        if GAP in (plain := plain_text(line).text):
            raise HeadworksError("error.condition_line", line=line)
        yield _SEPARATOR.split(plain, 1)


def truth_of(value: str) -> str | bool:
    """是 and "no" are truths, and anything else stays as it is."""
    return _TRUTHS.get(name_key(value), value)


def read_conditions(path: Path | str) -> Conditions:
    """`级别 = 3级`, `地基 = 岩基`, `严寒地区 = 是`."""
    found, notices = Conditions(), list[Notice]()
    with in_file(path):
        for pair in _pairs(Path(path), notices):
            name, *rest = (one_line(part).strip(_QUOTES) for part in pair)
            value = truth_of(rest[0]) if rest else ""
            if not name or value == "" or found.setdefault(name, value) != value:
                raise HeadworksError("error.condition_line", line=" = ".join(map(str.strip, pair)))
        if not found:
            raise HeadworksError("error.no_conditions")
    found.remarks = tuple(own.about(Path(path).name) for own in condensed(notices))
    return found
