"""From a file to a `Document`."""

from functools import partial
from importlib import import_module
from pathlib import Path

from headworks.documents.formats import format_of
from headworks.documents.model import Document, condensed
from headworks.documents.outline import Outline
from headworks.messages import HeadworksError
from headworks.text.folding import mended

MAX_FILE_MB = 200
# Raise this whenever a change makes the same file give another document.
REVISION = 2

# Module and function, imported when first needed so that commands start fast.
_READERS = {
    "word": ("word.reading", "read_word"),
    "pdf": ("pdf.reading", "read_pdf"),
    "markdown": ("markup.markdown", "read_markdown"),
    "html": ("markup.reading", "read_html"),
    "text": ("plain", "read_text"),
    "csv": ("plain", "read_csv"),
    "json": ("records", "read_json"),
    "workbook": ("excel.reading", "read_workbook"),
}


def load_text(path: Path) -> str:
    """A file of settings that a user typed, whatever its extension."""
    from headworks.documents.decoding import decode

    return decode(load_file(path))


def load_file(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise HeadworksError("error.empty_folder" if path.is_dir() else "error.no_file")
        if path.stat().st_size > MAX_FILE_MB << 20:
            raise HeadworksError("error.too_large", limit=MAX_FILE_MB)
        return path.read_bytes()
    except OSError as error:
        raise HeadworksError("error.unreadable", cause=error.strerror) from error


def open_document(path: Path) -> tuple[Document, bytes]:
    """A file that is read and not stored."""
    content = load_file(path)
    return read_document(mended(path.name), content), content


def read_document(name: str, content: bytes) -> Document:
    """
    >>> read_document("a.csv", "物资;数量\\n块石;80".encode("gbk")).tables[0].grid[2][1].text
    '块石'
    """
    outline = Outline()
    if content.strip():
        kind = format_of(name, content)
        module, function = _READERS.get(kind, ("office", "read_converted"))
        reader = getattr(import_module(f"headworks.documents.{module}"), function)
        (reader if kind in _READERS else partial(reader, kind))(content, outline)
    document = outline.document(name)
    if document.blocks:
        return document
    if any(own.message.key == "notice.page_unread" for own in document.notices):
        raise HeadworksError("error.only_scans")
    raise condensed(document.notices)[0].refusal() if document.notices else HeadworksError("error.empty")
