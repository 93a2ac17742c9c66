"""Files into the store: read on as many cores as are given, and stored one transaction a document."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from headworks.documents.packing import packed
from headworks.documents.reading import load_file, read_document
from headworks.graph.extraction import Extraction
from headworks.graph.model import StoredDocument, content_id
from headworks.graph.store import Store
from headworks.messages import HeadworksError, Message
from headworks.text.folding import mended
from headworks.workspace import routing
from headworks.workspace.models import Models, models_of
from headworks.workspace.outcomes import DocumentKind, Outcome, Progress, Upload
from headworks.workspace.processes import pool_of

# What Word, Excel and the system leave in a folder.
_LITTER = ("~$", ".", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class _Job:
    name: str
    content: bytes
    kind: str | None
    models: Models
    path: Path | None = None
    older: str = ""


_Read = tuple[StoredDocument, Extraction, bytes | None] | Message


def _read(job: _Job) -> _Read:
    try:
        document = read_document(job.name, job.content)
        kind, extraction = routing.extract(document, content_id(job.name, job.content), job.kind, job.models)
    except HeadworksError as error:
        return error.message
    except Exception as error:  # One strange file must not cost the user the others.
        return Message.of("error.reader_failed", cause=f"{type(error).__name__}: {error}"[:200])
    counts = extraction.rows, extraction.rows_used
    version = routing.version(kind, job.models)
    return StoredDocument(extraction.document_id, job.name, kind, version, *counts), extraction, packed(document)


def _read_alone(job: _Job) -> _Read:
    """A process that dies takes its neighbours' work with it. Reading each again, alone, finds the file at fault."""
    with pool_of(1) as pool:
        try:
            return pool.submit(_read, job).result()
        except BrokenExecutor:
            return Message.of("error.reader_failed", cause="the reader was killed")


def _read_all(jobs: Iterable[_Job | Outcome], processes: int) -> Iterator[tuple[_Job, _Read] | Outcome]:
    """Each job's result in order, with only a few files in memory at a time."""
    if processes <= 1:
        yield from (job if isinstance(job, Outcome) else (job, _read(job)) for job in jobs)
        return
    waiting: deque[tuple[_Job, Future[_Read] | None] | Outcome] = deque()

    def finished() -> tuple[_Job, _Read] | Outcome:
        if isinstance(first := waiting.popleft(), Outcome):
            return first
        job, future = first
        return job, _read_alone(job) if future is None or future.exception() else future.result()

    with pool_of(processes) as pool:
        for job in jobs:
            try:
                waiting.append(job if isinstance(job, Outcome) else (job, pool.submit(_read, job)))
            except BrokenExecutor:
                waiting.append(job if isinstance(job, Outcome) else (job, None))
            if len(waiting) > 3 * processes:
                yield finished()
        while waiting:
            yield finished()


def _store_all(
    store: Store, jobs: Iterable[_Job | Outcome], count: int, processes: int, progress: Progress
) -> list[Outcome]:
    outcomes = []
    progress(0, count)
    for item in _read_all(jobs, min(processes, count)):
        outcomes.append(item if isinstance(item, Outcome) else _store(store, *item))
        progress(len(outcomes), count)
    return outcomes


def _store(store: Store, job: _Job, read: _Read) -> Outcome:
    file = str(job.path or job.name)
    if isinstance(read, Message):
        return Outcome(file, "refused", cause=read)
    document, extraction, reading = read
    known = any(stored.id == document.id for stored in store.documents())
    replaced = store.put(document, job.content, extraction, job.path and job.path.resolve(), job.older)
    if reading:
        store.files.put_reading(document.id, reading)
    result: Literal["added", "replaced", "reread"] = "replaced" if replaced else "reread" if known else "added"
    return Outcome(file, result, document, tuple(extraction.notices))


def _files(path: Path, store: Store, given: Sequence[Path]) -> list[Path]:
    if not path.is_dir():
        return [path]
    found: list[Path] = []
    derived = f"{store.path.name}.training", f"{store.path.name}.cypher"
    closed: list[OSError] = []
    for folder, folders, names in os.walk(path, onerror=closed.append):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in derived)
        found += [Path(folder, name) for name in sorted(names) if not name.startswith(_LITTER)]
        # A link may lead to far more than was meant, so it is named and not followed.
        links = (Path(folder, name) for name in folders if Path(folder, name).is_symlink())
        found += [link for link in links if not any(link.resolve().is_relative_to(own) for own in given)]
    found += [Path(error.filename) for error in closed]
    own = {Path(f"{store.path.resolve()}{suffix}") for suffix in ("", "-wal", "-shm")}
    return [file for file in found if file.resolve() not in own] or [path]


def ingest(
    store: Store, paths: Sequence[Path | Upload], kind: DocumentKind | None, processes: int, progress: Progress
) -> list[Outcome]:
    given = [path.resolve() for path in paths if isinstance(path, Path)]
    found = {file.resolve(): file for path in paths if isinstance(path, Path) for file in _files(path, store, given)}
    files: list[Path | Upload] = [*found.values(), *(path for path in paths if isinstance(path, Upload))]
    models = models_of(store)
    current = {
        d.id: d for d in store.documents() if d.extractor == routing.version(d.kind, models) and kind in (None, d.kind)
    }

    def uploaded(file: Upload) -> _Job | Outcome:
        content = file.content.read_bytes()
        if document := current.get(content_id(file.name, content)):
            return Outcome(file.name, "unchanged", document)
        namesakes = [d.id for d in store.documents() if file.replaces and d.name == file.name]
        if len(namesakes) > 1:
            return Outcome(file.name, "refused", cause=Message.of("error.several_to_replace"))
        return _Job(file.name, content, kind, models, older="".join(namesakes))

    def job(file: Path | Upload) -> _Job | Outcome:
        if isinstance(file, Upload):
            return uploaded(file)
        if file.is_symlink() and file.is_dir() and file not in paths:
            return Outcome(str(file), "refused", cause=Message.of("error.linked_folder"))
        try:
            content = load_file(file)
        except HeadworksError as error:
            return Outcome(str(file), "refused", cause=error.message)
        name = mended(file.name)
        if (document := current.get(content_id(name, content))) and document in store.documents():
            replaced = store.put_origin(file.resolve(), document)
            return Outcome(str(file), "replaced" if replaced else "unchanged", document)
        return _Job(name, content, kind, models, file)

    return _store_all(store, map(job, files), len(files), processes, progress)


def reread(store: Store, processes: int, progress: Progress, kinds: Sequence[str] | None = None) -> list[Outcome]:
    documents, models = [d for d in store.documents() if kinds is None or d.kind in kinds], models_of(store)
    jobs = (_Job(document.name, store.original(document.id), document.kind, models) for document in documents)
    return _store_all(store, jobs, len(documents), processes, progress)
