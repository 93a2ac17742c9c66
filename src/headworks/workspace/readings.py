"""Stored files, read again. What OCR made of a scan is kept, since that takes seconds a page."""

from collections.abc import Iterable
from functools import lru_cache

from headworks.documents.model import Document
from headworks.documents.packing import packed, unpacked
from headworks.documents.reading import read_document
from headworks.graph.keeping import Purpose
from headworks.graph.model import Source, content_id
from headworks.graph.store import Store
from headworks.messages import Message

_read = lru_cache(maxsize=4)(read_document)


def document_of(store: Store, name: str, content: bytes) -> Document:
    with store.reading():
        kept = store.files.reading(content_id(name, content))
    return unpacked(kept) if kept else _read(name, content)


def gaps_in(store: Store, sources: Iterable[Source]) -> list[Message]:
    """Return a caution for each document that an answer rests on, and of which some text could not be read."""
    cautions = []
    with store.reading():
        for document_id, name in {source.document_id: source.document for source in sources}.items():
            gaps = [own for own in store.notices(document_id) if own.is_a_gap and own.message.key != "notice.picture"]
            cautions += [Message.of("notice.rests_on_a_gap", cause=gap.about(name)) for gap in gaps[:1]]
    return cautions


def keep(store: Store, name: str, content: bytes, purpose: Purpose, author: str) -> str:
    """Returns its id."""
    file_id = store.files.put(name, content, purpose, author)
    if reading := packed(document_of(store, name, content)):
        store.files.put_reading(file_id, reading)
    return file_id
