"""Word (.docx), read from its XML so that merged cells keep their extents."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from headworks.documents.model import Cell
from headworks.documents.outline import SUPERSCRIPTS, Outline
from headworks.messages import HeadworksError

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_P, _TBL, _TR, _TC, _T, _VAL = (f"{_W}{name}" for name in ("p", "tbl", "tr", "tc", "t", "val"))
_MERGE, _SPAN, _SKIP = (f"{_W}{name}" for name in ("vMerge", "gridSpan", "gridBefore"))
_MARKS = {f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}tab": "\t", f"{_W}noBreakHyphen": "-"}
_WRAPPERS = {f"{_W}{name}" for name in ("sdt", "sdtContent", "customXml", "ins", "moveTo")}
# Tab stops, what tracked changes replaced, and the second copy that Word keeps of each text box.
_NOT_TEXT = (
    f"{_W}tabs",
    f"{_W}moveFrom",
    f"{_W}tcPrChange",
    f"{_W}trPrChange",
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)
# A run's fonts and sizes, unless it is raised. They are most of a manual's XML, and parsing is twice as fast without.
_RUN_LOOKS = re.compile(rb"<w:rPr>(?:<w:[^v][^>]*+(?<=/)>)*+</w:rPr>")
_HEADING_STYLE = re.compile(r"(?:heading|标题) ?([1-9])", re.IGNORECASE)

_Element = etree._Element


def read_word(content: bytes, outline: Outline) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            parser = etree.XMLParser(resolve_entities=False, collect_ids=False)
            root = etree.fromstring(_RUN_LOOKS.sub(b"", package.read("word/document.xml")), parser)
            has_styles = "word/styles.xml" in package.namelist()
            levels = _heading_levels(etree.fromstring(package.read("word/styles.xml"), parser)) if has_styles else {}
        body = root.find(f"{_W}body")
        if body is None:
            raise ValueError("no document body")
        _read_body(body, levels, outline)
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError, etree.LxmlError) as error:
        raise HeadworksError("error.corrupt", format="Word (.docx)", cause=error) from error


def _read_body(body: _Element, levels: dict[str | None, int], outline: Outline) -> None:
    etree.strip_elements(body, *_NOT_TEXT, with_tail=False)
    _raise_superscripts(body)
    for block in _children(body, _P, _TBL):
        if block.tag == _TBL:
            outline.add_table(_cells(block))
        else:
            style = block.find(f"{_W}pPr/{_W}pStyle")
            outline.add_text(_text(block), 0 if style is None else levels.get(style.get(_VAL), 0))


def block_elements(body: _Element) -> list[_Element]:
    """The element of each block of the `Document` that a body gives. The body is not changed."""
    copy = etree.fromstring(etree.tostring(body), etree.XMLParser(resolve_entities=False, huge_tree=True))
    etree.strip_elements(copy, *_NOT_TEXT, with_tail=False)
    pairs = zip(_children(body, _P, _TBL), _children(copy, _P, _TBL), strict=True)
    return [
        block
        for block, read in pairs
        if (any(c.text for c in _cells(read)) if read.tag == _TBL else _text(read).strip())
    ]


def cell_element(table: _Element, row: int, column: int) -> _Element:
    """The cell that covers a place, or the last of its row."""
    line = list(_children(table, _TR))[row - 1]
    skipped = line.find(f"{_W}trPr/{_SKIP}")
    reached = 0 if skipped is None else int(skipped.get(_VAL, "0"))
    cells = list(_children(line, _TC))
    for cell in cells:
        span = cell.find(f"{_W}tcPr/{_SPAN}")
        if (reached := reached + (1 if span is None else int(span.get(_VAL, "1")))) >= column:
            return cell
    return cells[-1]


def _heading_levels(styles: _Element) -> dict[str | None, int]:
    levels = {}
    for name in styles.iterfind(f"{_W}style/{_W}name"):
        if (heading := _HEADING_STYLE.fullmatch(name.get(_VAL, ""))) and (style := name.getparent()) is not None:
            levels[style.get(f"{_W}styleId")] = int(heading[1])
    return levels


def _raise_superscripts(body: _Element) -> None:
    """Keep 10⁴ from reading as 104."""
    for alignment in body.iter(f"{_W}vertAlign"):
        if alignment.get(_VAL) == "superscript":
            for run in alignment.iterancestors(f"{_W}r", _P):
                for text in run.iterchildren(_T):
                    text.text = (text.text or "").translate(SUPERSCRIPTS)
                break


def _children(parent: _Element, *tags: str) -> Iterator[_Element]:
    """Children with these tags, looking through content controls and tracked insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag in _WRAPPERS:
            yield from _children(child, *tags)


def _text(paragraph: _Element) -> str:
    return "".join([_MARKS.get(str(piece.tag)) or piece.text or "" for piece in paragraph.iter(_T, *_MARKS)])


@dataclass
class _GrowingCell:
    row: int
    column: int
    paragraphs: list[str]
    rows: int = 1
    columns: int = 1


def _cells(table: _Element) -> list[Cell]:
    """One pass over the table's elements in order: looking into each cell in turn takes several times as long."""
    for inner in list(table.iterdescendants(_TBL)):
        # A nested table becomes lines of the cell that holds it.
        etree.strip_elements(inner, f"{_W}trPr", f"{_W}tcPr")
        etree.strip_tags(inner, _TR, _TC)
    cells: list[_GrowingCell] = []
    above: dict[int, _GrowingCell] = {}
    cell, row = _GrowingCell(0, 0, [""]), 0
    for element in table.iter(_T, _P, _TC, _TR, _MERGE, _SPAN, _SKIP, *_MARKS):
        tag = element.tag
        if tag == _P:
            cell.paragraphs.append("")
        elif tag == _T and cell.paragraphs:
            cell.paragraphs[-1] += element.text or ""
        elif tag == _TC:
            cell = _GrowingCell(row, cell.column + cell.columns, [])
            cells.append(cell)
        elif tag == _MERGE:
            cell.rows = int(element.get(_VAL) == "restart")
        elif tag == _TR:
            cell, row = _GrowingCell(0, 0, [""]), row + 1
        elif tag in (_SPAN, _SKIP):
            cell.columns = max(1, int(element.get(_VAL, "1")) + (tag == _SKIP))
        elif cell.paragraphs:
            cell.paragraphs[-1] += _MARKS[str(tag)]

    for cell in cells:
        first = above.get(cell.column)
        if cell.rows == 0 and first and first.row + first.rows == cell.row:
            first.rows += 1
            first.paragraphs += [text for text in cell.paragraphs if text.strip()]
        else:
            cell.rows, above[cell.column] = 1, cell
    return [Cell(c.row, c.column, tuple(c.paragraphs), c.rows, c.columns) for c in cells if c.rows]
