"""How the sheets of an .xls or .et file are shown."""

import io
import struct
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import olefile
import xlrd

from headworks.documents.excel.looks import Aside, Font, Look, SheetLooks, Style, font_of, is_plain
from headworks.documents.excel.number_formats import BUILT_IN

# The numbers of the records that xlrd passes over, and of the kinds of object that one of them describes.
_START, _END, _SHEET = 0x809, 0xA, 0x85
_HEADER, _FOOTER, _FILTERED = 0x14, 0x15, 0x9B
_OBJECT, _TEXT, _MORE = 0x5D, 0x1B6, 0x3C
_PICTURE, _COMMENT = 0x08, 0x19
_WHITE = (255, 255, 255)


def _records(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    """Yield those of the part that starts there, without those of any chart within it."""
    depth = 0
    while at + 4 <= len(stream):
        kind, length = struct.unpack_from("<HH", stream, at)
        depth += {_START: 1, _END: -1}.get(kind, 0)
        if depth <= 0:
            return
        if depth == 1:
            yield kind, stream[at + 4 : at + 4 + length]
        at += 4 + length


def _letters(data: bytes) -> str:
    """The first byte says whether a letter takes two."""
    return data[1:].decode("utf-16-le" if data[:1] == b"\1" else "latin-1", "replace")


def _add_objects(records: Iterator[tuple[int, bytes]], looks: SheetLooks) -> None:
    last_object = 0
    for (before, _), (kind, data) in pairwise(records):
        if kind in (_HEADER, _FOOTER):
            looks.asides.append(Aside("margin", _letters(data[2:])))
        elif kind == _FILTERED:
            looks.is_filtered = True
        elif kind == _OBJECT and (last_object := int.from_bytes(data[4:6], "little")) == _PICTURE:
            looks.asides.append(Aside("picture"))
        elif (before, kind) == (_TEXT, _MORE) and last_object != _COMMENT:
            looks.asides.append(Aside(None, _letters(data)))


def _font(book: Any, number: int) -> Font:
    font = book.font_list[number]
    is_white = book.colour_map.get(font.colour_index) == _WHITE
    return font_of(font.name, is_struck=bool(font.struck_out), is_raised=font.escapement == 1, is_white=is_white)


def _style(book: Any, style: Any) -> Style:
    fill, own = style.background, book.format_map.get(style.format_key)
    is_shaded = bool(fill.fill_pattern) and book.colour_map.get(fill.pattern_colour_index) != _WHITE
    number_format = BUILT_IN.get(style.format_key) or (own and own.format_str) or ""
    return Style(number_format, _font(book, style.font_index), is_shaded)


def _sheet(book: Any, sheet: Any, styles: list[Style]) -> SheetLooks:
    looks = SheetLooks()
    looks.hidden_rows = {row + 1 for row, own in sheet.rowinfo_map.items() if own.hidden or not own.height}
    looks.hidden_columns = {column + 1 for column, own in sheet.colinfo_map.items() if own.hidden or not own.width}
    looks.asides = [Aside("comment", own.text, (own.rowx + 1, own.colx + 1)) for own in sheet.cell_note_map.values()]
    for row in range(sheet.nrows):
        for column, cell in enumerate(sheet.row(row)):
            if cell.value == "":
                continue
            style = styles[cell.xf_index]
            changes = [(at, _font(book, font)) for at, font in sheet.rich_text_runlist_map.get((row, column), ())]
            starts = [(0, style.font), *changes, (None, style.font)] if changes else []
            runs = tuple((cell.value[start:end], font) for (start, font), (end, _) in pairwise(starts))
            if not is_plain(style, runs):
                number = cell.value if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE) else None
                looks.cells[row + 1, column + 1] = Look(style, number, runs)
    return looks


def _looks_of(content: bytes) -> dict[str, SheetLooks]:
    with olefile.OleFileIO(io.BytesIO(content)) as file:
        stream = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
    book = xlrd.open_workbook(file_contents=stream, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    styles = [_style(book, own) for own in book.xf_list]
    # The sixth byte of a sheet's record is 0 for one of cells.
    starts = [
        int.from_bytes(data[:4], "little") for kind, data in _records(stream, 0) if kind == _SHEET and not data[5]
    ]
    found = {sheet.name: _sheet(book, sheet, styles) for sheet in book.sheets()}
    for looks, start in zip(found.values(), starts, strict=False):
        _add_objects(_records(stream, start), looks)
    return found


def looks_of(content: bytes) -> dict[str, SheetLooks]:
    """Return none for a file whose formats are damaged. xlrd's faults have no base class of their own."""
    try:
        return _looks_of(content)
    except Exception:
        return {}
