"""A document as headings, paragraphs and tables, each knowing where it stands in its file."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from headworks.documents.notices import GAP_KEYS, WIDE_KEYS, notice_of
from headworks.messages import HeadworksError, Language, Message, say

_MOST_OF_A_KIND = 10


class Locator(NamedTuple):
    """Where a person finds something in a file. Numbers count from 1; 0 and "" mean "does not apply".

    `correction` says who, and why, where the words are a person's and not the file's. `ocr` marks words that
    were read from a picture, and `aside` those of a footnote, an endnote or a sheet's text box at that place.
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
    aside: bool = False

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
        parts += [say("locator.aside", language)] if self.aside else []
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


def own_cells(row: Mapping[int, Cell]) -> list[Cell]:
    """Return the filled cells of a row of a grid. A merged cell counts once."""
    return [cell for cell in dict.fromkeys(row.values()) if cell.text]


@dataclass(frozen=True)
class Notice:
    """Something in a document that was left unused, or that is wrong there.

    A reader's notice stands in or after the block of that index, and before the first one if that is negative.
    """

    message: Message
    locator: Locator
    block: int = field(default=-1, compare=False)

    @property
    def is_a_gap(self) -> bool:
        return self.message.key in GAP_KEYS

    @property
    def is_a_wide_gap(self) -> bool:
        return self.message.key in WIDE_KEYS

    @property
    def words(self) -> str:
        """The file's own words that it quotes."""
        return str(dict(self.message.values).get("text", ""))

    def refusal(self) -> HeadworksError:
        """Return it as an error, for a use that cannot go on without what it speaks of."""
        return HeadworksError("error.partly_read", where=self.locator, cause=self.message)

    def about(self, file: str) -> Message:
        """Return it as one sentence, for a result that is mainly about another file."""
        return Message.of("notice.in_file", file=file, where=self.locator, cause=self.message)


def condensed(notices: Iterable[Notice]) -> list[Notice]:
    """Return notices for a person to read: gaps first, and past the first few of a kind, one that counts the rest."""
    ordered = sorted(dict.fromkeys(notices), key=lambda own: not own.is_a_gap)
    totals, seen, kept = Counter(own.message.key for own in ordered), Counter[str](), []
    for own in ordered:
        seen[key := own.message.key] += 1
        if seen[key] < _MOST_OF_A_KIND or totals[key] == _MOST_OF_A_KIND:
            kept.append(own)
        elif seen[key] == _MOST_OF_A_KIND:
            more = Message.of("notice.and_more", count=totals[key] - _MOST_OF_A_KIND)
            kept += [own, Notice(more, own.locator, own.block)]
    return kept


@dataclass(frozen=True)
class Document:
    """Whatever its file shows is in its `blocks`, or in one of its `notices`."""

    name: str
    blocks: tuple[Block, ...]
    notices: tuple[Notice, ...] = ()

    @property
    def gaps(self) -> list[Notice]:
        """The notices of what could not be read. Nothing that one of them bears on may be called sound or complete."""
        return [own for own in self.notices if own.is_a_gap]

    def whole(self) -> "Document":
        """For a use that cannot go on past a gap."""
        if gaps := self.gaps:
            raise gaps[0].refusal()
        return self

    def without_asides(self) -> "Document":
        """Return it for an extractor whose lists a footnote would cut. Each is said, and one with a number is a gap."""
        kept = [number for number, block in enumerate(self.blocks) if not block.locator.aside]
        if len(kept) == len(self.blocks):
            return self
        notices = list(self.notices)
        for number, block in enumerate(self.blocks):
            if block.locator.aside and isinstance(block, Paragraph):
                kind = "aside_with_a_number" if any(map(str.isdecimal, block.text)) else "aside"
                notices.append(Notice(notice_of(kind, block.text), block.locator, number))
        moved = (replace(own, block=bisect(kept, own.block) - 1) for own in notices)
        return Document(self.name, tuple(self.blocks[number] for number in kept), tuple(moved))

    @property
    def paragraphs(self) -> list[Paragraph]:
        return [block for block in self.blocks if isinstance(block, Paragraph)]

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks if isinstance(block, Table)]
