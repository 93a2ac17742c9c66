"""A PDF's pages, as one flow of headings, paragraphs and tables."""

import re
import threading
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from importlib.util import find_spec
from itertools import groupby, pairwise
from math import inf
from typing import NamedTuple

import pypdfium2 as pdfium

from headworks.documents.marks import PICTURE
from headworks.documents.model import Locator
from headworks.documents.notices import NoticeKind
from headworks.documents.outline import Outline, is_a_page_number
from headworks.documents.pdf.cells import Known, cells_of
from headworks.documents.pdf.drawn import FEW_LETTERS, drawn
from headworks.documents.pdf.grid import Grid, ruled_tables
from headworks.documents.pdf.joining import joined
from headworks.documents.pdf.lines import Line, ends_a_sentence, is_wide, lines_of, run_on, was_wrapped
from headworks.documents.pdf.margins import Sheet, strip_margins
from headworks.documents.pdf.page import Page
from headworks.documents.pdf.unruled import in_reading_order, with_tables
from headworks.messages import HeadworksError
from headworks.text.folding import name_key

MAX_PAGES, MAX_LETTERS = 3000, 3_000_000
_ROOM_FOR_TWO_LINES = 45
# 续表3-1, 表3-1（续）, Table 2 (continued)
_GOES_ON = re.compile(r"\(?(?:续前?上?表|接上页).{0,40}|.{0,40}\((?:续.{0,3}|continued|cont\.)\)")
# The dots that lead to a page number in the contents
_LEADER = re.compile(r"[.…·]{4}\s?\d+$")
_A_CLAUSE = re.compile(r"\d{1,2}(?:\.\d{1,2}){2} ?(?![条节款])[一-鿿]{4}")
# 见图 leads to a figure's number, but 流程图 ends a caption.
_BEFORE_A_REFERENCE = re.compile(r"(?:[第表式见按、和或及]|[如见按照合据由在于与用、和或及(（，。]图)$")
# PDFium must not be used by two threads at once.
_PDFIUM = threading.Lock()


class _Frame(NamedTuple):
    """Where the text of pages of one shape ends, the usual step from a line to the next, and the usual size."""

    right: float
    foot: float
    pitch: float
    size: float


def _pages(content: bytes, outline: Outline) -> Iterator[Page]:
    with _PDFIUM, closing(pdfium.PdfDocument(content)) as file:
        if len(file) > MAX_PAGES:
            raise HeadworksError("error.too_many_pages", limit=f"{MAX_PAGES:,}")
        if file.get_formtype() == pdfium.raw.FORMTYPE_ACRO_FORM:
            file.init_forms()
        if file.count_attachments():
            outline.notice("embedded_part")
        letters, has_ocr = 0, find_spec("rapidocr") and find_spec("onnxruntime")
        for number in range(1, len(file) + 1):
            with closing(file[number - 1]) as source:
                pages = drawn(source, number)
                if pages[0].is_scan and has_ocr:
                    from headworks.documents.pdf.scan import scanned

                    pages = [scanned(source, number)]
            if (letters := letters + sum(len(page.glyphs) for page in pages)) > MAX_LETTERS:
                raise HeadworksError("error.too_many_letters", limit=f"{MAX_LETTERS:,}")
            if pages[0].is_scan:
                outline.note_scan(number)
                is_read = len(pages[0].glyphs) >= (1 if has_ocr else FEW_LETTERS)
                pages[0].notices.append(("page_ocr" if is_read else "page_unread", ""))
            yield from pages


def _sheet(page: Page) -> Sheet:
    grids, rest = ruled_tables(page)
    return Sheet(Page(page.number, page.width, page.height, notices=page.notices), lines_of(rest, page.number), grids)


def _frame(sheets: Sequence[Sheet], size: float) -> _Frame:
    """With too few full lines to show it, the right margin is taken to be like the left."""
    lines = [line for sheet in sheets for line in sheet.lines]
    feet = sorted(max([0, *(own.base for own in s.lines), *(own.ys[-1] for own in s.grids)]) for s in sheets)
    ends = sorted(line.right for line in lines if len(line.text) > 20 and not ends_a_sentence(line.text))
    # Some marks hang over the margin, and some lines stand outside it.
    crowds = (ends[bisect(ends, end - 13) : bisect(ends, end)] for end in reversed(ends))
    if full := next((own for own in crowds if len(own) > max(2, len(ends) / 12)), None):
        right = full[len(full) // 4]
    else:
        right = max([sheets[0].page.width - min((line.left for line in lines), default=0), *ends[-1:]])
    wrapped = ((a, b) for a, b in pairwise(lines) if a.right > right - a.size and not ends_a_sentence(a.text))
    steps = sorted(b.base - a.base for a, b in wrapped if b.base > a.base)
    return _Frame(right, feet[3 * len(feet) // 4], steps[len(steps) // 2] if steps else inf, size)


def _starts_a_clause(line: Line, following: Line, last_clause: tuple[int, ...]) -> bool:
    """A wrapped reference to 图4.2.1 looks like a clause too, but seldom has the next clause's number."""
    if not _A_CLAUSE.match(following.text) or _BEFORE_A_REFERENCE.search(line.text):
        return False
    return not line.text.endswith("图") or _clause_number(following) > last_clause


def _clause_number(line: Line) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", line.text)[:3])) if _A_CLAUSE.match(line.text) else ()


def _is_one_paragraph(lines: Sequence[Line], following: Line, frame: _Frame, last_clause: tuple[int, ...]) -> bool:
    line = lines[-1]
    if not (line.text.strip(PICTURE + " ") and following.text.strip(PICTURE + " ")):
        return False
    step = following.base - line.base
    is_mid_sentence = is_wide(line.text[-1]) and not ends_a_sentence(line.text) and step < 4 * line.size
    is_close = step < frame.pitch + 0.45 * line.size or line.page != following.page or is_mid_sentence
    # A first line may be indented, or may hang; a later one that starts further in begins a paragraph.
    is_indented = following.left > line.left + line.size and (len(lines) > 1 or ends_a_sentence(line.text))
    # Programs differ in where they may break a line.
    room = frame.right - line.right - 2.5 * line.size * (is_wide(line.text[-1]) and line.text[-1] not in "。：")
    is_a_title = line.size > 1.3 * frame.size and step < 1.6 * line.size and room < frame.right / 3
    is_wrapped = was_wrapped(line, following, 0 if is_a_title else room)
    is_wrapped &= not _starts_a_clause(line, following, last_clause)
    return (is_a_title or (is_close and not is_indented)) and is_wrapped and not _LEADER.search(line.text)


def _items(sheet: Sheet) -> Iterator[Line | Grid]:
    placed: list[Line | Grid] = [*sheet.grids, *sheet.lines]
    if sheet.grids:
        placed.sort(key=lambda own: own.ys[0] if isinstance(own, Grid) else own.base)
    for is_text, run in groupby(placed, key=lambda own: isinstance(own, Line)):
        items = list(run)
        yield from with_tables([own for own in items if isinstance(own, Line)]) if is_text else items


def _flow(
    sheets: Sequence[Sheet], frames: dict[tuple[int, int], _Frame], known: Known
) -> list[tuple[list[Line] | Grid, int]]:
    flow: list[tuple[list[Line] | Grid, int]] = []
    last_clause: tuple[int, ...] = ()
    for before, sheet in zip([None, *sheets], sheets, strict=False):
        items, last = list(_items(sheet)), flow[-1][0] if flow else None
        said = [own for own in items[:1] if isinstance(own, Line) and _GOES_ON.fullmatch(name_key(own.text))]
        first = next(iter(items[len(said) :]), None)
        if before and before.page.number < sheet.page.number and isinstance(last, Grid) and isinstance(first, Grid):
            is_at_the_foot = frames[before.shape].foot - last.ys[-1] < _ROOM_FOR_TWO_LINES
            items = items[len(said) + 1 :] if joined(last, first, is_at_the_foot, known) else items
        for item in items:
            last = flow[-1][0] if flow else None
            if (
                isinstance(item, Line)
                and isinstance(last, list)
                and _is_one_paragraph(last, item, frames[sheet.shape], last_clause)
            ):
                last.append(item)
            else:
                last_clause = (isinstance(item, Line) and _clause_number(item)) or last_clause
                flow.append(([item] if isinstance(item, Line) else item, sheet.page.number))
    return flow


def _add_notices(sheets: Sequence[Sheet], margins: Sequence[Line], outline: Outline) -> None:
    """A watermark or a running header is said once, however many pages have it."""
    running: list[tuple[NoticeKind, str, int]] = [
        ("margin", line.text, line.page) for line in margins if not is_a_page_number(line.text)
    ]
    said = set()
    for kind, text, page in [*((*own, sheet.page.number) for sheet in sheets for own in sheet.page.notices), *running]:
        key = kind, re.sub(r"^\W*\d+|\d+\W*$|第 ?\d+ ?页|[Pp]age \d+", "", text)
        if key not in said or kind not in ("margin", "watermark"):
            outline.notice(kind, text, Locator(page=page))
        said.add(key)


def read_pdf(content: bytes, outline: Outline) -> None:
    try:
        sheets = [_sheet(page) for page in _pages(content, outline)]
    except pdfium.PdfiumError as error:
        is_locked = error.err_code == pdfium.raw.FPDF_ERR_PASSWORD
        raise HeadworksError("error.encrypted" if is_locked else "error.corrupt", format="PDF", cause=error) from error
    by_shape, sizes = defaultdict(list), Counter[int]()
    for sheet in sheets:
        by_shape[sheet.shape].append(sheet)
    margins = [line for alike in by_shape.values() for line in strip_margins(alike)]
    for sheet in sheets:
        sheet.lines[:] = sheet.lines if sheet.grids else in_reading_order(sheet.lines, sheet.page.width)
        sizes.update(round(line.size) for line in sheet.lines for _ in line.text)
    known = Known((grid for s in sheets for grid in s.grids), (line for s in sheets for line in s.lines))
    usual = max(sizes, key=sizes.__getitem__, default=0)
    frames = {shape: _frame(alike, usual) for shape, alike in by_shape.items()}
    for block, outline.page in _flow([sheet for sheet in sheets if sheet.lines or sheet.grids], frames, known):
        if isinstance(block, Grid):
            cells = list(cells_of(block, outline.page, known))
            outline.add_table(cells)
            for outline.page in dict.fromkeys(cell.pages[-1] for cell in cells if cell.is_clipped):
                outline.notice("cell_clipped")
            if not block.is_ruled:
                outline.notice("unruled_table")
        else:
            is_large = block[0].size > 1.1 * usual and len(block) < 3 and not ends_a_sentence(block[-1].text)
            outline.add_text(run_on(block), unnumbered_level=2 * is_large)
    _add_notices(sheets, margins, outline)
