"""A file of patrol notes: one a line, or one a row."""

from collections.abc import Mapping
from pathlib import Path

from headworks.documents.model import Cell, Heading, Table
from headworks.messages import HeadworksError, in_file
from headworks.text.folding import one_line

# The columns that say where, and are read before a row's note.
_PLACES = ("office", "address", "work", "chainage")
_ROWS_ABOVE_A_HEADER, _LONGEST_HEADER = 10, 12


def _whole(row: Mapping[int, Cell]) -> str:
    return "，".join(one_line(cell.text) for cell in dict.fromkeys(row.values()) if cell.text)


def _rows(table: Table) -> list[str]:
    from headworks.emergency.manual.tables import meaning_of

    grid = [row for row in table.grid.values() if _whole(row)]
    first = 0
    for n, header in enumerate(grid[:_ROWS_ABOVE_A_HEADER]):
        meanings = {column: meaning_of(cell.text) for column, cell in header.items()}
        notes = [column for column, meaning in meanings.items() if meaning == "note"]
        if notes and len(set(header.values())) > 1:
            columns = [column for place in _PLACES for column in meanings if meanings[column] == place] + notes
            columns += [c for c in header if c not in columns and meanings[c] not in ("number", "bookkeeping")]
            rows = (
                {c: row[c] for c in (*columns, *sorted(row.keys() - header.keys())) if c in row}
                for row in grid[n + 1 :]
            )
            return list(filter(None, map(_whole, rows)))
        first = n + 1 if notes and len(_whole(header)) <= _LONGEST_HEADER else first
    # With no header to choose by, a row is one note: its commas may only have looked like separators.
    return [_whole(row) for row in grid[first:]]


def _notes(path: Path) -> list[str]:
    from headworks.documents.decoding import decode
    from headworks.documents.formats import format_of
    from headworks.documents.reading import load_file, read_document

    content = load_file(path)
    if content.strip() and format_of(path.name, content) == "text":
        return [line.strip() for line in decode(content).replace("\r", "\n").split("\n") if line.strip()]
    document = read_document(path.name, content).whole()
    rows = [note for table in document.tables for note in _rows(table)]
    return rows if document.tables else [p.text for p in document.paragraphs if not isinstance(p, Heading)]


def read_notes(path: Path | str) -> list[str]:
    """In a table, a row: the columns that give the place, the one headed 巡查记录 or "note", and then any others."""
    with in_file(path):
        if notes := _notes(Path(path)):
            return notes
        raise HeadworksError("error.empty")
