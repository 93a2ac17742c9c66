"""The stretch of a document around a cited place, with the cited words marked."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from headworks.documents.model import Block, Cell, Document, Heading, Locator, Paragraph, Table

_BLOCKS_AROUND, _ROWS_AROUND, _HEADER_ROWS, _ROWS_OF_ANOTHER_TABLE, _MOST_COLUMNS = 5, 12, 2, 4, 60


@dataclass(frozen=True)
class Marked:
    """A text in three parts, of which the middle one is cited."""

    before: str
    cited: str = ""
    after: str = ""


@dataclass(frozen=True)
class ShownCell:
    text: Marked
    rows: int
    columns: int
    is_cited: bool


@dataclass(frozen=True)
class ShownRow:
    """`number` is the row's own, so a jump shows where rows are left out."""

    number: int
    cells: tuple[ShownCell, ...]


@dataclass(frozen=True)
class ShownBlock:
    """A paragraph has `text`, and a table `rows`. `is_cut` if the table has more."""

    text: Marked | None = None
    is_heading: bool = False
    rows: tuple[ShownRow, ...] = ()
    is_cut: bool = False


@dataclass(frozen=True)
class Excerpt:
    """`is_found` is false for a place that the document lacks, or a fact that cites only its name."""

    document: str
    locator: Locator
    is_found: bool
    blocks: tuple[ShownBlock, ...]


def _marked(text: str, opening: str, length: int, start: int = 0) -> Marked:
    """All of it, if the quote is not there as it was read."""
    at = text.find(opening, start) if opening in text[start:] else text.find(opening)
    end = at + max(length, len(opening))
    return Marked(text[:at], text[at:end], text[end:]) if opening and at >= 0 else Marked("", text)


def _shown_table(table: Table, where: Locator | None, opening: str, length: int, reach: int) -> ShownBlock:
    numbers = list(table.grid)
    row, column = (where.row, where.column) if where else (0, 0)
    at = next((n for n, number in enumerate(numbers) if number >= row), 0)
    around = reach * (_ROWS_AROUND if where else _ROWS_OF_ANOTHER_TABLE)
    near = numbers[max(at - around, 0) : at + around + 1]
    kept = sorted({*numbers[:_HEADER_ROWS], *near})
    used = sorted({own for number in kept for own in table.grid[number]})
    first = max(next((n for n, own in enumerate(used) if own >= column), 0) - _MOST_COLUMNS // 2, 0)
    columns, seen = used[first : first + _MOST_COLUMNS], set[Cell]()

    def cells(number: int) -> Iterator[ShownCell]:
        line = table.grid[number]
        for cell, places in groupby(line.get(own) for own in columns):
            width = len(list(places))
            if cell is None:
                yield from [ShownCell(Marked(""), 1, 1, False)] * width
            elif cell not in seen:
                seen.add(cell)
                is_cited = cell.row <= row < cell.row + cell.rows and (
                    not column or table.grid[row].get(column) is cell
                )
                whole, text = "\n".join(cell.lines), Marked(cell.text)
                if where and is_cited:
                    start = sum(len(own) + 1 for own in cell.lines[: max(where.line - 1, 0)])
                    text = _marked(whole, opening, length, start)
                yield ShownCell(
                    text, bisect_left(kept, cell.row + cell.rows) - bisect_left(kept, number), width, is_cited
                )

    rows = tuple(ShownRow(number, tuple(cells(number))) for number in kept)
    return ShownBlock(rows=rows, is_cut=len(kept) < len(numbers) or len(columns) < len(used))


def _is_at(block: Block, where: Locator) -> bool:
    own = block.locator
    if own.aside != where.aside:
        return False
    if own.table:
        return own.table == where.table
    return not where.table and (own.section, own.paragraph, own.file_line) == where[1:4]


def excerpt(document: Document, where: Locator, opening: str = "", length: int = 0, reach: int = 1) -> Excerpt:
    """The quote is known by its `opening` and its `length`. `reach` multiplies how much is shown around it.

    >>> from headworks.documents.reading import read_document
    >>> excerpt(read_document("a.txt", "堤顶宽5m。坡比1:3。".encode()), Locator(file_line=1), "坡比", 6).blocks[0].text
    Marked(before='堤顶宽5m。', cited='坡比1:3。', after='')
    """
    blocks = document.blocks
    placed = [n for n, block in enumerate(blocks) if _is_at(block, where)]
    # Two sections may have one heading.
    quoted = [n for n in placed if isinstance(block := blocks[n], Paragraph) and opening in block.text]
    at = next(iter(quoted or placed), None)

    def shown(n: int, block: Block) -> ShownBlock:
        if isinstance(block, Table):
            return _shown_table(block, where if n == at else None, opening, length, reach)
        return ShownBlock(
            _marked(block.text, opening, length) if n == at else Marked(block.text), isinstance(block, Heading)
        )

    around = reach * (2 if where.table else _BLOCKS_AROUND)
    first = max((at or 0) - around, 0)
    near = enumerate(blocks[first : (at or 0) + around + 1], first)
    return Excerpt(document.name, where, at is not None, tuple(shown(*pair) for pair in near))
