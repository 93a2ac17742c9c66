"""A file of patrol notes: one a line, a paragraph or a row."""

from pathlib import Path
from typing import TYPE_CHECKING

from headworks.messages import HeadworksError, in_file

if TYPE_CHECKING:
    from headworks.emergency.patrol.log import Notes


def _notes(path: Path) -> "Notes":
    from headworks.documents.decoding import decode
    from headworks.documents.formats import format_of
    from headworks.documents.reading import load_file, read_document
    from headworks.documents.respelling import Respelt
    from headworks.emergency.patrol.log import Notes, is_a_header, notes_in

    content = load_file(path)
    name = path.name
    if content.strip() and format_of(name, content) == "text":
        lines = [line.strip() for line in decode(content).replace("\r", "\n").split("\n") if line.strip()]
        # It may be a table that was pasted, with tabs; or one that was saved, with a header and commas.
        if lines and is_a_header(lines[0]):
            name += ".csv"
        elif len([line for line in lines if "\t" in line]) < 2:
            return Notes(lines)
    document = read_document(name, content)
    gaps = Respelt(document).document.gaps
    if wide := next((gap for gap in gaps if gap.is_a_wide_gap), None):
        raise wide.refusal()
    return notes_in(document, gaps)


def read_notes(path: Path | str) -> "Notes":
    """Return a list of notes, whose `notices` say what else the file held."""
    with in_file(path):
        if notes := _notes(Path(path)):
            return notes
        raise HeadworksError("error.no_notes")
