"""A document as headings, paragraphs and tables, each knowing where it stands in its file."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from headworks.messages import HeadworksError, Language, Message, say

UNREAD = ("notice.page_unread", "notice.embedded_part", "notice.cell_clipped", "notice.unworked_formulas")


class Locator(NamedTuple):
    """Where a person finds something in a file. Numbers count from 1; 0 and "" mean "does not apply".

    `correction` says who, and why, where the words are a person's and not the file's. `ocr` marks words that
    were read from a picture.
    """

    sheet: str = ""
    section: str = ""
    paragraph: int = 0
    file_line: int = 0
    table: int = 0
    label: str = ""
    row: int = 0
    column: int = 0
    line: int = 0
    correction: str = ""
    page: int = 0
    ocr: bool = False

    def position(self) -> dict[str, str | int]:
        """The fields that apply."""
        return {name: value for name, value in self._asdict().items() if value}

    def text(self, language: Language) -> str:
        """
        >>> Locator(table=7, label="表3-5", row=6, column=4).text("en")
        '表3-5 (table 7 of the file), row 6, column 4'
        """
        parts = [say("locator.ocr" if self.ocr else "locator.page", language, n=self.page)] if self.page else []
        parts += [self.section] if self.section else []
        if self.sheet:
            cell = f"{_column_letters(self.column)}{self.row}" if self.column else ""
            parts.append(say("locator.sheet", language, sheet=self.sheet, cell=cell).strip())
        elif self.table:
            name = "labelled_table" if self.label else "table"
            parts.append(say(f"locator.{name}", language, label=self.label, n=self.table))
        numbers = {"paragraph": self.paragraph, "file_line": self.file_line, "row": self.row, "column": self.column}
        if self.sheet and self.column:
            numbers = {}
        parts += [say(f"locator.{name}", language, n=n) for name, n in (numbers | {"line": self.line}).items() if n]
        parts += [say("locator.correction", language, note=self.correction)] if self.correction else []
        return say("locator.separator", language).join(parts)


def _column_letters(column: int) -> str:
    before, last = divmod(column - 1, 26)
    return (_column_letters(before) if before else "") + chr(ord("A") + last)


@dataclass(frozen=True)
class Paragraph:
    text: str
    locator: Locator


@dataclass(frozen=True)
class Heading(Paragraph):
    level: int


@dataclass(frozen=True, eq=False)
class Cell:
    """A cell, stored once with its extent. Within a paragraph, a line break is a newline.

    In a PDF, `pages` has the page of each line. `is_clipped` if its text overflows it, so that its end may be lost.
    """

    row: int
    column: int
    paragraphs: tuple[str, ...]
    rows: int = 1
    columns: int = 1
    pages: tuple[int, ...] = ()
    is_clipped: bool = False
    text: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", "\n".join(self.paragraphs).strip())

    @property
    def lines(self) -> list[str]:
        """Every line, empty ones too: in a stack, an empty line may hold a place."""
        return [line for paragraph in self.paragraphs for line in paragraph.split("\n")]


@dataclass(frozen=True)
class Table:
    cells: tuple[Cell, ...]
    locator: Locator
    caption: str = ""
    scanned_pages: frozenset[int] = frozenset()

    @cached_property
    def grid(self) -> dict[int, dict[int, Cell]]:
        """The cell at each row and column, in order; a merged cell stands at every place that it covers."""
        grid: dict[int, dict[int, Cell]] = defaultdict(dict)
        for cell in self.cells:
            for row in range(cell.row, cell.row + cell.rows):
                for column in range(cell.column, cell.column + cell.columns):
                    grid[row][column] = cell
        return {row: dict(sorted(grid[row].items())) for row in sorted(grid)}

    def locate(self, row: int, column: int = 0, line: int = 0) -> Locator:
        if not self.locator.page:
            return Locator(*self.locator[:6], row, column, line)
        cells = self.grid.get(row, {})
        cell = cells.get(column) or max(cells.values(), key=lambda own: own.row, default=None)
        page = cell.pages[min(max(line, 1), len(cell.pages)) - 1] if cell else self.locator.page
        return Locator(*self.locator[:6], row, column, line, page=page, ocr=page in self.scanned_pages)


Block = Paragraph | Table


@dataclass(frozen=True)
class Notice:
    """Something in a document that was left unused, or that is wrong there."""

    message: Message
    locator: Locator


@dataclass(frozen=True)
class Document:
    """`notices` are its reader's."""

    name: str
    blocks: tuple[Block, ...]
    notices: tuple[Notice, ...] = ()

    @property
    def unread(self) -> list[Notice]:
        """Those about a part that could not be read at all."""
        return [own for own in self.notices if own.message.key in UNREAD]

    def whole(self) -> "Document":
        """For a use that has no way to say what was left out."""
        if unread := self.unread:
            raise HeadworksError("error.partly_read", where=unread[0].locator, cause=unread[0].message)
        return self

    @property
    def paragraphs(self) -> list[Paragraph]:
        return [block for block in self.blocks if isinstance(block, Paragraph)]

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks if isinstance(block, Table)]
