"""A file of patrol notes: one a line, or one a row."""

from pathlib import Path

from headworks.documents.model import Heading, Table
from headworks.messages import HeadworksError
from headworks.text.folding import one_line

# The columns that say where, and are read before a row's note.
_PLACES = ("office", "address", "work", "chainage")
_ROWS_ABOVE_A_HEADER = 10


def _rows(table: Table) -> list[str]:
    from headworks.emergency.manual.tables import meaning_of

    grid = [row for row in table.grid.values() if any(cell.text for cell in row.values())]
    for n, header in enumerate(grid[:_ROWS_ABOVE_A_HEADER]):
        meanings = {column: meaning_of(cell.text) for column, cell in header.items()}
        notes = [column for column, meaning in meanings.items() if meaning == "note"]
        is_title = len(set(header.values())) == 1 and any(len(set(row.values())) > 1 for row in grid[n + 1 :])
        if notes and not is_title:
            columns = [column for place in _PLACES for column in meanings if meanings[column] == place] + notes
            filled = (row for row in grid[n + 1 :] if any(column in row and row[column].text for column in notes))
            return [" ".join(dict.fromkeys(one_line(row[c].text) for c in columns if c in row)) for row in filled]
    if len({cell.column for cell in table.cells if cell.text}) > 1:
        raise HeadworksError("error.note_column")
    return [one_line(cell.text) for cell in table.cells if cell.text]


def _notes(path: Path) -> list[str]:
    from headworks.documents.decoding import decode
    from headworks.documents.reading import load_file, read_document

    content = load_file(path)
    if path.suffix.lower() == ".txt":
        return [line.strip() for line in decode(content).replace("\r", "\n").split("\n") if line.strip()]
    document = read_document(path.name, content)
    rows = [note for table in document.tables for note in _rows(table)]
    return rows if document.tables else [p.text for p in document.paragraphs if not isinstance(p, Heading)]


def read_notes(path: Path | str) -> list[str]:
    """In a table, the column headed 巡查记录 or "note", after whatever columns give the place."""
    try:
        if notes := _notes(Path(path)):
            return notes
        raise HeadworksError("error.empty")
    except HeadworksError as error:
        raise HeadworksError("error.in_file", file=path, cause=error.message) from error
