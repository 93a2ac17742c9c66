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
    from headworks.emergency.manual.tables import header_words

    grid = {number: row for number, row in table.grid.items() if _whole(row)}
    if found := header_words().find(table, lambda meanings: "note" in meanings):
        header, meanings = grid[found.row], found.meanings
        columns = [column for first in (*_PLACES, "note") for column in meanings if meanings[column] == first]
        columns += [c for c in header if c not in columns and meanings.get(c) not in ("number", "bookkeeping")]
        below = (row for number, row in grid.items() if number > found.row)
        rows = ({c: row[c] for c in (*columns, *sorted(row.keys() - header.keys())) if c in row} for row in below)
        return list(filter(None, map(_whole, rows)))
    # With no header to choose by, a row is one note: its commas may only have looked like separators.
    notes = list(map(_whole, grid.values()))
    titles = [
        number
        for number, text in enumerate(notes[:_ROWS_ABOVE_A_HEADER], 1)
        if len(text) <= _LONGEST_HEADER and header_words().meaning_of(text) == "note"
    ]
    return notes[max(titles, default=0) :]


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
