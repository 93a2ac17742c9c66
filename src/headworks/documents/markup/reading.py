"""A web page's paragraphs and tables, in order."""

import re
from collections.abc import Iterator, Mapping

from lxml import etree, html

from headworks.documents.decoding import decode
from headworks.documents.limits import MAX_LETTERS, MAX_NESTING, check_size
from headworks.documents.markup.styles import Styles
from headworks.documents.markup.tidying import tidy
from headworks.documents.model import Cell, Locator
from headworks.documents.outline import Outline
from headworks.documents.packages import check_elements
from headworks.messages import HeadworksError

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {"p", "div", "li", "ul", "ol", "dl", "dt", "dd", "pre", "blockquote", "section", "article", "center"}
_BLOCKS |= {"body", "main", "header", "footer", "figure", "figcaption", "tr", "td", "th", "hr", *_HEADINGS}
_SPACE = re.compile(r"[ \t\r\n]+")
A_PICTURE = re.compile(r"data:image/[\w+]{1,9};base64,[\w+/=]*+")
NOTE_LABEL = re.compile(r"\[\^[^\]\s]{1,30}\](?!:)")
SOURCE_LINE = "data-source-line"

_Element = etree._Element


def read_html(content: bytes, outline: Outline) -> None:
    read_markup(decode(content), outline)


def read_markup(markup: str, outline: Outline, notes: Mapping[str, str] = {}) -> None:
    """`notes` are Markdown's footnotes, by their labels."""
    check_elements(content := A_PICTURE.sub("", markup).encode())
    try:
        root = html.document_fromstring(content, parser := html.HTMLParser(encoding="utf-8", remove_comments=True))
    except etree.ParserError as error:
        raise HeadworksError("error.empty") from error
    # Past its own limits, the parser drops the rest of the page and goes on.
    if any(own.level_name == "FATAL" for own in parser.error_log):
        is_deep = any("depth" in own.message for own in parser.error_log)
        key, limit = ("too_deep", MAX_NESTING) if is_deep else ("too_many_letters", f"{MAX_LETTERS:,}")
        raise HeadworksError(f"error.{key}", limit=limit)
    tidy(root, styles := Styles(root))
    if not styles.are_all_applied:
        outline.notice("formats_unread")
    if styles.has_outer_sheets:
        outline.notice("outer_styles")

    unplaced = dict(notes)

    def add_notes(text: str, where: Locator | None) -> None:
        for label in NOTE_LABEL.findall(text) if notes else ():
            unplaced.pop(label, None)
            outline.add_aside(notes.get(label, ""), where)

    for element, text in _flow(root, root):
        if element.tag == "table":
            # A tag left open in the caption swallows the rows after it.
            element.extend(_rows(element))
            caption = " ".join(part for title in element.findall("caption") for _, part in _flow(title, title))
            table = outline.add_table(_cells(element), caption.strip())
            for cell in table.cells if notes else ():
                add_notes(cell.text, table.locate(cell.row, cell.column))
            outline.add_text(_outside_cells(element))
        else:
            first = _number(element, SOURCE_LINE, 0)
            for offset, line in enumerate(text.split("\n")):
                outline.add_text(line, _HEADINGS.get(str(element.tag), 0), first + offset if first else 0)
                add_notes(line, outline.blocks[-1].locator if outline.blocks else None)
    # A footnote whose mark stands anywhere else, as in a caption, comes last.
    for text in unplaced.values():
        outline.add_aside(text, None)


def _flow(element: _Element, block: _Element) -> list[tuple[_Element, str]]:
    """The runs of text under an element, each with the block that it belongs to, and the tables between them."""
    runs: list[tuple[_Element, list[str]]] = []
    for owner, text in _pieces(element, block):
        if runs and runs[-1][0] is owner:
            runs[-1][1].append(text)
        else:
            runs.append((owner, [text]))
    joined = [(owner, re.sub(" ?\n ?", "\n", "".join(texts)).strip(" ")) for owner, texts in runs]
    return [(owner, text) for owner, text in joined if text or owner.tag == "table"]


def _pieces(element: _Element, block: _Element) -> Iterator[tuple[_Element, str]]:
    def spaced(text: str | None) -> str:
        return (text or "") if block.tag == "pre" else _SPACE.sub(" ", text or "")

    yield block, "\n" if element.tag == "br" else spaced(element.text)
    for child in element:
        if child.tag == "table":
            yield child, ""
        elif isinstance(child.tag, str):
            yield from _pieces(child, child if child.tag in _BLOCKS else block)
        yield block, spaced(child.tail)


def _number(element: _Element, attribute: str, default: int) -> int:
    value = element.get(attribute, "").strip()
    return (int(value) if value.isdecimal() and len(value) < 10 else 0) or default


def _paragraphs(cell: _Element) -> Iterator[str]:
    for owner, text in _flow(cell, cell):
        if owner.tag == "table":
            yield from (text for title in owner.findall("caption") for _, text in _flow(title, title))
            yield from (paragraph for inner in _cells(owner) for paragraph in inner.paragraphs)
            yield from filter(None, [_outside_cells(owner)])
        else:
            yield text


def _outside_cells(part: _Element) -> str:
    """Return the text of a table that stands in no cell, which a browser shows all the same."""
    inside = ("" if own.tag in ("td", "th", "caption") else _outside_cells(own) for own in part)
    texts = (part.text, *(text for own, within in zip(part, inside, strict=True) for text in (within, own.tail)))
    return " ".join(text.strip() for text in texts if text and not text.isspace())


def _rows(table: _Element) -> list[_Element]:
    return [row for row in table.iter("tr") if next(row.iterancestors("table")) is table]


def _cells(table: _Element) -> list[Cell]:
    rows = _rows(table)
    cells, covered = [], 0
    busy_until: dict[int, int] = {}
    for row, row_element in enumerate(rows, 1):
        column = 1
        for element in row_element.iterchildren("td", "th"):
            while busy_until.get(column, 0) >= row:
                column += 1
            height, width = min(_number(element, "rowspan", 1), len(rows) - row + 1), _number(element, "colspan", 1)
            check_size(covered := covered + height * width)
            cells.append(Cell(row, column, tuple(_paragraphs(element)), height, width))
            busy_until.update(dict.fromkeys(range(column, column + width), row + height - 1))
            column += width
    return cells
