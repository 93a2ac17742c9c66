"""What every reader does alike: count blocks, tell headings and captions, and give each block its locator."""

import re
from collections.abc import Iterable
from itertools import islice

from headworks.documents.model import Block, Cell, Heading, Locator, Notice, Paragraph, Table
from headworks.messages import HeadworksError, Message
from headworks.text.folding import fold

MAX_CELLS, MAX_PARAGRAPHS, MAX_LETTERS, MAX_SENTENCE = 2_000_000, 200_000, 10_000_000, 10_000
# That of the XML and HTML parser
MAX_NESTING = 255
SUPERSCRIPTS = str.maketrans("0123456789０１２３４５６７８９+-−－–", "⁰¹²³⁴⁵⁶⁷⁸⁹" * 2 + "⁺⁻⁻⁻⁻")

# A heading that only its number marks: "3.1.2 输水渠道风险", "1工程概况". Not "2018年8月", nor a whole sentence.
_NUMBERED_HEADING = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,4})\.? {0,4}(?![年月日号])[a-z一-鿿][^。;:,]{1,60}(?<![\d.])")
# "表3.1-5  控制措施", "Table 4: Stock"
TABLE_LABEL = re.compile(r"(?:[续附]?表|table) ?[a-z]?\d{1,3}(?:[.\-—]\d{1,3}){0,4}")
_UNIT_LINE = re.compile(r"\(?(?:单位|units?) ?:")
_LONGEST_CAPTION, _LONGEST_HEADING = 100, 300
_SENTENCE_END = re.compile(r"[。；！？\n]|[.;!?] ")


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise HeadworksError("error.too_many_cells", limit=f"{MAX_CELLS:,}")


def check_text(text: str, letters_before: int = 0) -> None:
    if letters_before + len(text) > MAX_LETTERS:
        raise HeadworksError("error.too_many_letters", limit=f"{MAX_LETTERS:,}")
    if len(text) > MAX_SENTENCE and len(longest := max(_SENTENCE_END.split(text), key=len)) > MAX_SENTENCE:
        raise HeadworksError("error.long_sentence", limit=f"{MAX_SENTENCE:,}", text=longest[:20])


def check_paragraphs(count: int) -> None:
    if count > MAX_PARAGRAPHS:
        raise HeadworksError("error.too_many_paragraphs", limit=f"{MAX_PARAGRAPHS:,}")


class Outline:
    """Collects a file's blocks in order. A reader of pages keeps `page` up to date."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.notices: list[Notice] = []
        self.page, self._scanned = 0, set[int]()
        self._section = ""
        self._paragraphs = self._tables = self._cells = self._letters = 0

    def notice(self, key: str) -> None:
        self.notices.append(Notice(Message.of(f"notice.{key}"), Locator(page=self.page)))

    def note_scan(self, page: int, is_read: bool) -> None:
        self.page = page
        self._scanned.add(page)
        self.notice("page_ocr" if is_read else "page_unread")

    def _on_the_page(self, locator: Locator) -> Locator:
        return locator._replace(page=self.page, ocr=self.page in self._scanned) if self.page else locator

    def _count(self, text: str) -> None:
        check_text(text, self._letters)
        self._letters += len(text)

    def add_text(self, text: str, level: int = 0, file_line: int = 0, unnumbered_level: int = 0) -> None:
        """Add a paragraph, or a heading if it has a level or a section number."""
        if not (text := text.strip()):
            return
        self._count(text)
        folded = fold(text[: _LONGEST_HEADING + 1])
        if TABLE_LABEL.match(folded) or len(text) > _LONGEST_HEADING:
            level = 0
        elif numbered := _NUMBERED_HEADING.fullmatch(folded):
            level = level or numbered[1].count(".") + 1
        else:
            level = level or unnumbered_level
        self._paragraphs += 1
        check_paragraphs(len(self.blocks) + 1)
        if level:
            self._section, self._paragraphs = " ".join(text.split())[:40], 0
        locator = Locator(section=self._section, paragraph=0 if file_line else self._paragraphs, file_line=file_line)
        locator = self._on_the_page(locator)
        self.blocks.append(Heading(text, locator, level) if level else Paragraph(text, locator))

    def add_table(self, cells: Iterable[Cell], caption: str = "", sheet: str = "") -> None:
        """Add a table. With no caption of its own, it takes the short paragraph above it."""
        kept = tuple(cells)
        self._tables += 1
        self._cells += sum(cell.rows * cell.columns for cell in kept)
        check_size(self._cells)
        for text in (caption, *(cell.text for cell in kept)):
            self._count(text)
        if not any(cell.text for cell in kept):
            return
        above = self.blocks[-1] if self.blocks else None
        if not caption and isinstance(above, Paragraph) and len(above.text) <= _LONGEST_CAPTION:
            caption = above.text
            # 单位：mm may stand between a caption and its table.
            before = self.blocks[-2] if len(self.blocks) > 1 and _UNIT_LINE.match(fold(caption)) else None
            caption = f"{before.text} {caption}" if isinstance(before, Paragraph) else caption
        label = TABLE_LABEL.match(fold(caption))
        locator = Locator(sheet=sheet, table=self._tables, label=caption[: label.end()] if label else "")
        self.blocks.append(Table(kept, self._on_the_page(locator), caption, frozenset(self._scanned)))


def plain_cells(rows: Iterable[Iterable[str]]) -> list[Cell]:
    """The filled cells of rows that have no merges. They are counted first, which is far quicker than making them."""
    filled = ((row, n, text) for row, texts in enumerate(rows, 1) for n, text in enumerate(texts, 1) if text.strip())
    check_size(len(kept := list(islice(filled, MAX_CELLS + 1))))
    return [Cell(row, column, tuple(text.splitlines())) for row, column, text in kept]
