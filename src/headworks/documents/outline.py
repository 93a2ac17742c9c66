"""What every reader does alike: count blocks, tell headings, and place each block and each gap."""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby, islice

from headworks.documents import marks
from headworks.documents.captions import (
    TABLE_LABEL,
    caption_after,
    is_a_figure_after,
    is_a_figure_s_caption,
    is_a_table_expected,
)
from headworks.documents.limits import MAX_CELLS, check_paragraphs, check_size, check_text
from headworks.documents.model import Block, Cell, Document, Heading, Locator, Notice, Paragraph, Table
from headworks.documents.notices import GAP, GAPS, LEFT_OUT, NoticeKind, notice_of
from headworks.messages import Message
from headworks.text.folding import fold, name_key

# A heading that only its number marks: "3.1.2 输水渠道风险", "1工程概况". Not "2018年8月", nor a whole sentence.
_NUMBERED_HEADING = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,4})\.? {0,4}(?![年月日号])[a-z一-鿿][^。;:,]{1,60}(?<![\d.])")
# 3, - 3 -, iv, 第3页 共9页, Page 3 of 9, 3/9. Word may store no digits for them.
_PAGE_NUMBER = re.compile(r"[-—–·]*(?:第|page)?(?:\d{0,4}|[ivxⅰ-ⅻⅠ-Ⅻ]{1,5})页?(?:[,/]?(?:共|of|/)\d{0,4}页?)?[-—–·]*")
_LONGEST_HEADING = 300


def is_a_page_number(text: str) -> bool:
    return _PAGE_NUMBER.fullmatch(name_key(text)) is not None


class Outline:
    """Collects a file's blocks in order, and turns the marks in their text into notices.

    A reader of pages keeps `page` up to date.
    """

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.page, self._scanned = 0, set[int]()
        self._notices: list[Notice] = []
        self._lone_pictures: list[Notice] = []
        self._figures: list[Locator] = []
        self._section = ""
        self._paragraphs = self._tables = self._cells = self._letters = 0

    def _here(self, file_line: int = 0) -> Locator:
        paragraph = 0 if file_line else self._paragraphs
        return self._on_the_page(Locator(section=self._section, paragraph=paragraph, file_line=file_line))

    def notice(self, kind: NoticeKind, text: str = "", where: Locator | None = None) -> None:
        """Say something of the file. Its place is after the last block, unless `where` says otherwise."""
        where, block = Locator(page=self.page) if where is None else where, len(self.blocks) - 1
        if where.page:
            block = bisect(self.blocks, where.page, key=lambda own: own.locator.page) - 1
        self._add_notice(kind, marks.all_words(text), where, block)

    def _add_notice(self, kind: str, text: str, where: Locator, block: int) -> None:
        if kind == "figure":
            self._figures.append(where)
        elif text.strip() or kind not in LEFT_OUT:
            self._notices.append(Notice(notice_of(kind, text), where, block))

    def note_scan(self, page: int) -> None:
        self._scanned.add(page)

    def _on_the_page(self, locator: Locator) -> Locator:
        return locator._replace(page=self.page, ocr=self.page in self._scanned) if self.page else locator

    def _count(self, text: str) -> None:
        check_text(text, self._letters)
        self._letters += len(text)

    def _say(self, found: Iterable[marks.Mark], where: Locator) -> None:
        for kind, text in found:
            self._add_notice(kind, text, where, len(self.blocks) - 1)

    def _add_marks_alone(self, found: Sequence[marks.Mark], where: Locator) -> None:
        """A picture on a line of its own may prove to be a figure, once its caption has been read."""
        self._say((mark for mark in found if mark.kind != "picture"), where)
        for mark in (mark for mark in found if mark.kind == "picture"):
            if is_a_table_expected(self.blocks):
                self._say([mark._replace(kind="table_picture")], where)
            else:
                self._lone_pictures.append(Notice(notice_of(*mark), where, len(self.blocks) - 1))

    def add_text(self, text: str, level: int = 0, file_line: int = 0, unnumbered_level: int = 0) -> None:
        """Add a paragraph, or a heading if it has a level or a section number."""
        text, found = _unmarked(text)
        if not (text := text.strip()).strip(GAP + " \n\t"):
            self._add_marks_alone(found, self._here(file_line))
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
        locator = self._here(file_line)
        self.blocks.append(Heading(text, locator, level) if level else Paragraph(text, locator))
        self._say(found, locator)

    def add_aside(self, text: str, where: Locator | None) -> None:
        """Add a footnote, an endnote or a sheet's text box, after the block that `where` is a place in."""
        (text, found), where = _unmarked(text), (where or self._here())._replace(aside=True)
        if text := text.strip():
            self._count(text)
            check_paragraphs(len(self.blocks) + 1)
            self.blocks.append(Paragraph(text, where))
        self._say(found, where)

    def add_table(self, cells: Iterable[Cell], caption: str = "", sheet: str = "") -> Table:
        """Add a table, unless it is empty. With no caption of its own, it takes the short paragraph above it."""
        kept, found = list(cells), list[tuple[Cell, marks.Mark]]()
        self._tables += 1
        self._cells += sum(cell.rows * cell.columns for cell in kept)
        check_size(self._cells)
        for at, cell in enumerate(kept):
            if marks.ANY_MARK.search(cell.text):
                texts, own = zip(*map(_unmarked, cell.paragraphs), strict=True)
                kept[at] = replace(cell, paragraphs=texts)
                found += [(cell, mark) for of_a_paragraph in own for mark in of_a_paragraph]
        caption, of_the_caption = _unmarked(caption)
        for text in (caption, *(cell.text for cell in kept)):
            self._count(text)
        caption = caption or caption_after(self.blocks)
        label = TABLE_LABEL.match(fold(caption))
        locator = Locator(sheet=sheet, table=self._tables, label=caption[: label.end()] if label else "")
        table = Table(tuple(kept), self._on_the_page(locator), caption, frozenset(self._scanned))
        if any(cell.text for cell in kept):
            self.blocks.append(table)
        self._say(of_the_caption, table.locator)
        for (row, kind), group in groupby(found, key=lambda own: (own[0].row, own[1].kind)):
            own_marks = list(group)
            if kind in LEFT_OUT and len({cell for cell, _ in own_marks}) > 1:
                # A row that is struck out has one notice.
                self._say([marks.Mark(kind, " | ".join(mark.text for _, mark in own_marks))], table.locate(row))
                continue
            for cell, mark in own_marks:
                self._say([mark], table.locate(row, cell.column))
        return table

    def document(self, name: str) -> Document:
        """A figure shows what the text says, so it is no gap. Any other picture may be a formula or a table."""
        notices, figures = list(self._notices), list(self._figures)
        for pictured in self._lone_pictures:
            if is_a_figure_after(pictured.block, self.blocks) and not pictured.words:
                figures.append(pictured.locator)
            else:
                notices.append(pictured)
        if figures:
            notices.append(Notice(Message.of("notice.figures", count=len(figures)), figures[0]))
        return Document(name, tuple(self.blocks), tuple(notices))


def _unmarked(text: str) -> tuple[str, list[marks.Mark]]:
    """Return a text as it is read, and its marks. A picture that has its caption beside it is a figure."""
    if not marks.ANY_MARK.search(text):
        return text, []
    shown, found = marks.shown(text), list(marks.marks_in(text))
    gaps = {mark for mark in found if mark.kind in GAPS}
    if gaps == {("picture", "")} and is_a_figure_s_caption(shown.strip(GAP + " \n")):
        return shown.replace(GAP, ""), [mark._replace(kind="figure") if mark in gaps else mark for mark in found]
    return shown, found


def plain_cells(rows: Iterable[Iterable[str]]) -> list[Cell]:
    """The filled cells of rows that have no merges. They are counted first, which is far quicker than making them."""
    filled = ((row, n, text) for row, texts in enumerate(rows, 1) for n, text in enumerate(texts, 1) if text.strip())
    check_size(len(kept := list(islice(filled, MAX_CELLS + 1))))
    return [Cell(row, column, tuple(text.splitlines())) for row, column, text in kept]
