"""From a file to a `Document`, by its extension."""

import io
import os
import zipfile
from collections.abc import Callable
from importlib import import_module
from pathlib import Path, PurePath

from headworks.documents.model import Document
from headworks.documents.outline import Outline
from headworks.messages import HeadworksError

MAX_FILE_MB = 200
MAX_UNZIPPED_MB = 200

# Module and function, imported when first needed so that commands start fast.
_READERS = {
    ".docx": ("word", "read_word"),
    ".md": ("markup", "read_markdown"),
    ".markdown": ("markup", "read_markdown"),
    ".html": ("markup", "read_html"),
    ".htm": ("markup", "read_html"),
    ".txt": ("plain", "read_text"),
    ".csv": ("plain", "read_csv"),
    ".tsv": ("plain", "read_csv"),
    ".json": ("records", "read_json"),
    ".jsonl": ("records", "read_json"),
    ".xlsx": ("spreadsheet", "read_workbook"),
    ".xls": ("spreadsheet", "read_workbook"),
}


def _reader(name: str) -> Callable[[bytes, Outline], None]:
    extension = PurePath(name).suffix.lower()
    if extension not in _READERS:
        raise HeadworksError("error.unsupported", extension=extension or name, choices=" ".join(_READERS))
    module, function = _READERS[extension]
    reader: Callable[[bytes, Outline], None] = getattr(import_module(f"headworks.documents.{module}"), function)
    return reader


def load_text(path: Path) -> str:
    """A file of settings that a user typed, whatever its extension."""
    from headworks.documents.decoding import decode

    return decode(load_file(path, any_type=True))


def load_file(path: Path, *, any_type: bool = False) -> bytes:
    """The bytes of a file of a supported type and size."""
    try:
        if not path.is_file():
            raise HeadworksError("error.empty_folder" if path.is_dir() else "error.no_file")
        if not any_type:
            _reader(path.name)
        if path.stat().st_size > MAX_FILE_MB << 20:
            raise HeadworksError("error.too_large", limit=MAX_FILE_MB)
        return path.read_bytes()
    except OSError as error:
        raise HeadworksError("error.unreadable", cause=error.strerror) from error


def _check_unzipped_size(content: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            size = sum(part.file_size for part in package.infolist() if part.filename.endswith(".xml"))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return  # Not a package, or a broken one, which its reader will say.
    if size > MAX_UNZIPPED_MB << 20:
        raise HeadworksError("error.too_large_unzipped", limit=MAX_UNZIPPED_MB)


def open_document(path: Path) -> tuple[Document, bytes]:
    """A file that is read and not stored. A name in bytes that are not UTF-8 is made into text."""
    content = load_file(path)
    return read_document(os.fsencode(path.name).decode(errors="replace"), content), content


def read_document(name: str, content: bytes) -> Document:
    """
    >>> read_document("a.csv", "物资;数量\\n块石;80".encode("gbk")).tables[0].grid[2][1].text
    '块石'
    """
    reader, outline = _reader(name), Outline()
    if content.strip():
        _check_unzipped_size(content)
        reader(content, outline)
    if not outline.blocks:
        raise HeadworksError("error.empty")
    return Document(name, tuple(outline.blocks))
