"""Stored files, read again. What OCR made of a scan is kept, since that takes seconds a page."""

from functools import lru_cache

from headworks.documents.model import Document
from headworks.documents.packing import packed, unpacked
from headworks.documents.reading import read_document
from headworks.graph.keeping import Purpose
from headworks.graph.model import content_id
from headworks.graph.store import Store

_read = lru_cache(maxsize=4)(read_document)


def document_of(store: Store, name: str, content: bytes) -> Document:
    with store.reading():
        kept = store.files.reading(content_id(name, content))
    return unpacked(kept) if kept else _read(name, content)


def keep(store: Store, name: str, content: bytes, purpose: Purpose, author: str) -> str:
    """Returns its id."""
    file_id = store.files.put(name, content, purpose, author)
    if reading := packed(document_of(store, name, content)):
        store.files.put_reading(file_id, reading)
    return file_id
