"""Files read into what the store takes, on as many cores as are given."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from headworks.documents.packing import packed
from headworks.documents.reading import read_document
from headworks.graph.extraction import Extraction
from headworks.graph.model import StoredDocument, content_id
from headworks.graph.store import Store
from headworks.messages import HeadworksError, Message
from headworks.workspace import routing
from headworks.workspace.bases import complete_bases
from headworks.workspace.models import Models, models_of
from headworks.workspace.outcomes import Outcome
from headworks.workspace.processes import pool_of
from headworks.workspace.profiles import profile_of


@dataclass(frozen=True)
class Given:
    """A file to read. It has a `path`, or is an upload that perhaps `replaces` its namesake, or is stored already."""

    name: str
    content: bytes
    kind: str | None
    models: Models
    path: Path | None = None
    replaces: bool = False


class Read(NamedTuple):
    """`profile` is JSON, and `scan` is what OCR made of it."""

    document: StoredDocument
    content: bytes
    extraction: Extraction
    profile: str
    scan: bytes | None

    def put(self, store: Store, uploader: str = "") -> None:
        store.put(self.document, self.content, self.extraction, self.profile, uploader)
        complete_bases(store, self.document, self.extraction)
        if self.scan:
            store.files.put_reading(self.document.id, self.scan)


def _read(given: Given) -> Read | Message:
    """The bytes are left out, so that they need not cross between processes twice."""
    try:
        document = read_document(given.name, given.content)
        kind, extraction = routing.extract(document, content_id(given.name, given.content), given.kind, given.models)
        profile = profile_of(document, kind, extraction).as_json()
    except HeadworksError as error:
        return error.message
    except Exception as error:  # One strange file must not cost the user the others.
        return Message.of("error.reader_failed", cause=f"{type(error).__name__}: {error}"[:200])
    version, counts = routing.version(kind, given.models), (extraction.rows, extraction.rows_used)
    stored = StoredDocument(extraction.document_id, given.name, kind, version, *counts)
    return Read(stored, b"", extraction, profile, packed(document))


def _whole(given: Given, read: Read | Message) -> tuple[Given, Read | Message]:
    return given, read if isinstance(read, Message) else read._replace(content=given.content)


def _as_stored(store: Store, document_id: str) -> Given:
    with store.reading():
        content, document = store.original(document_id), store.document(document_id)
        assert document is not None
        return Given(document.name, content, document.kind, models_of(store))


def read_again(store: Store, document_id: str) -> Read:
    """Read a stored edition, which is about to become the current one."""
    given = _as_stored(store, document_id)
    _, read = _whole(given, _read(given))
    if isinstance(read, Message):
        raise HeadworksError("error.in_file", file=given.name, cause=read)
    return read


def _read_alone(given: Given) -> Read | Message:
    """A process that dies takes its neighbours' work with it. Reading each again, alone, finds the file at fault."""
    with pool_of(1) as pool:
        try:
            return pool.submit(_read, given).result()
        except BrokenExecutor:
            return Message.of("error.reader_killed")


def read_all(files: Iterable[Given | Outcome], processes: int) -> Iterator[tuple[Given, Read | Message] | Outcome]:
    """Yield each file's result in order, with only a few in memory at a time. An outcome is passed on as it is."""
    if processes <= 1:
        yield from (own if isinstance(own, Outcome) else _whole(own, _read(own)) for own in files)
        return
    waiting: deque[tuple[Given, Future[Read | Message] | None] | Outcome] = deque()

    def finished() -> tuple[Given, Read | Message] | Outcome:
        if isinstance(first := waiting.popleft(), Outcome):
            return first
        given, future = first
        return _whole(given, _read_alone(given) if future is None or future.exception() else future.result())

    with pool_of(processes) as pool:
        for own in files:
            try:
                waiting.append(own if isinstance(own, Outcome) else (own, pool.submit(_read, own)))
            except BrokenExecutor:
                waiting.append(own if isinstance(own, Outcome) else (own, None))
            if len(waiting) > 3 * processes:
                yield finished()
        while waiting:
            yield finished()


def take_imprints(store: Store, kind: str, processes: int) -> None:
    """Read each current document of a kind that has no imprint, and give it one. Its facts stay as they are."""
    with store.reading():
        lacking = store.lines.without_imprint(kind)
    for item in read_all((_as_stored(store, own) for own in lacking), min(processes, len(lacking))):
        if not isinstance(item, Outcome) and isinstance(read := item[1], Read):
            with store.writing():
                store.lines.put_imprint(read.document.id, read.profile)
                complete_bases(store, read.document, read.extraction)
