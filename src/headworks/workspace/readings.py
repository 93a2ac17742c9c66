"""Stored files, read again. What OCR made of a scan is kept, since that takes seconds a page."""

from collections.abc import Iterable
from functools import lru_cache

from headworks.documents.model import Document
from headworks.documents.notices import GAP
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


def gaps_in(store: Store, sources: Iterable[Source], *, is_all_of_it_used: bool) -> list[Message]:
    """Return a caution for each document that an answer rests on, and that has a gap which may bear on the answer.

    A level rests on all of a plan's criteria. A manual's narrow gap matters only in the words that are cited.
    """
    cautions, cited = [], list(sources)
    with store.reading():
        for document_id, name in {source.document_id: source.document for source in cited}.items():
            is_cut = any(GAP in own.quote for own in cited if own.document_id == document_id)
            for gap in (own for own in store.notices(document_id) if own.is_a_gap):
                if gap.is_a_wide_gap or is_cut or (is_all_of_it_used and gap.message.key != "notice.picture"):
                    cautions.append(Message.of("notice.rests_on_a_gap", cause=gap.about(name)))
                    break
    return cautions


def keep(store: Store, name: str, content: bytes, purpose: Purpose, author: str) -> str:
    """Returns its id."""
    reading = packed(document_of(store, name, content))
    with store.writing():
        file_id = store.files.put(name, content, purpose, author)
        if reading:
            store.files.put_reading(file_id, reading)
    return file_id
