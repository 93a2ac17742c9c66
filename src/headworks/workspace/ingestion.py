"""Files into the store, one transaction a document."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from headworks.documents.reading import load_file
from headworks.graph.connecting import files_of
from headworks.graph.model import StoredDocument, content_id
from headworks.graph.store import Store
from headworks.messages import HeadworksError, Message
from headworks.text.folding import mended
from headworks.workspace import placing, routing
from headworks.workspace.extracting import Given, Read, read_all, take_imprints
from headworks.workspace.models import models_of
from headworks.workspace.outcomes import DocumentKind, Outcome, Progress, Upload, quietly

# What Word, Excel and the system leave in a folder.
_LITTER = ("~$", ".", "Thumbs.db", "desktop.ini")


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
    own = files_of(store.path)
    return [file for file in found if file.resolve() not in own] or [path]


@dataclass
class Ingestion:
    """`record` is told each file's number and outcome, in the transaction that stores it."""

    store: Store
    processes: int = 1
    progress: Progress = quietly
    uploader: str = ""
    record: Callable[[int, Outcome], None] | None = None

    def __post_init__(self) -> None:
        self._models = models_of(self.store)
        self._versions: dict[str, str] = {}
        self._prepared: set[str] = set()

    def ingest(self, paths: Sequence[Path | Upload], kind: DocumentKind | None) -> list[Outcome]:
        given = [path.resolve() for path in paths if isinstance(path, Path)]
        found = {
            own.resolve(): own for path in paths if isinstance(path, Path) for own in _files(path, self.store, given)
        }
        files: list[Path | Upload] = [*found.values(), *(path for path in paths if isinstance(path, Upload))]

        def prepared(file: Path | Upload) -> Given | Outcome:
            if isinstance(file, Upload):
                return self._of_an_upload(file, kind)
            if file.is_symlink() and file.is_dir() and file not in paths:
                return Outcome(str(file), "refused", cause=Message.of("error.linked_folder"))
            return self._of_a_path(file, kind)

        return self._store_all(map(prepared, files), len(files))

    def reread(self, kinds: Sequence[str] | None = None) -> list[Outcome]:
        with self.store.reading():
            documents = [own for own in self.store.documents() if kinds is None or own.kind in kinds]

        def prepared(document: StoredDocument) -> Given | Outcome:
            with self.store.reading():
                if not self._is_current(document.id):
                    return Outcome(document.name, "unchanged", document)
                return Given(document.name, self.store.original(document.id), document.kind, self._models)

        return self._store_all(map(prepared, documents), len(documents), is_rereading=True)

    def _is_current(self, document_id: str) -> bool:
        return self.store.document(document_id) is not None and self.store.lines.current_of(document_id) == document_id

    def _needs_no_reading(self, document: StoredDocument, kind: DocumentKind | None) -> bool:
        if document.kind not in self._versions:
            self._versions[document.kind] = routing.version(document.kind, self._models)
        is_up_to_date = document.extractor == self._versions[document.kind]
        return kind in (None, document.kind) and (is_up_to_date or not self._is_current(document.id))

    def _unchanged(self, file: str, document: StoredDocument) -> Outcome:
        remarks = () if self._is_current(document.id) else placing.remarks_on(self.store, document, placing.Before())
        return Outcome(file, "unchanged", document, remarks=remarks)

    def _of_an_upload(self, file: Upload, kind: DocumentKind | None) -> Given | Outcome:
        with self.store.reading():
            content = file.content.read_bytes()
            known = self.store.document(content_id(file.name, content))
            if known and kind not in (None, known.kind) and not file.replaces:
                cause = Message.of("error.held_as_another_kind", kind=Message.of(f"cli.{known.kind}"))
                return Outcome(file.name, "refused", cause=cause)
            if known and self._needs_no_reading(known, kind) and (self._is_current(known.id) or not file.replaces):
                return self._unchanged(file.name, known)
        return Given(file.name, content, kind or (known.kind if known else None), self._models, replaces=file.replaces)

    def _of_a_path(self, file: Path, kind: DocumentKind | None) -> Given | Outcome:
        try:
            content = load_file(file)
        except HeadworksError as error:
            return Outcome(str(file), "refused", cause=error.message)
        name, origin = mended(file.name), file.resolve()
        with self.store.writing():
            known = self.store.document(content_id(name, content))
            if known and self._needs_no_reading(known, kind) and self.store.read_from(origin) in (None, known.id):
                self.store.put_origin(origin, known.id)
                return self._unchanged(str(file), known)
        return Given(name, content, kind, self._models, file)

    def _store_all(self, files: Iterable[Given | Outcome], count: int, *, is_rereading: bool = False) -> list[Outcome]:
        outcomes: list[Outcome] = []
        with self.store.ingesting():
            self.progress(0, count)
            for item in read_all(files, min(self.processes, count)):
                if not isinstance(item, Outcome) and isinstance(item[1], Read):
                    self._prepare_for(item[1].document)
                with self.store.writing():
                    outcome = item if isinstance(item, Outcome) else self._store(*item, is_rereading=is_rereading)
                    if self.record:
                        self.record(len(outcomes), outcome)
                outcomes.append(outcome)
                self.progress(len(outcomes), count)
        return outcomes

    def _prepare_for(self, document: StoredDocument) -> None:
        """A new document can be compared only with those that have an imprint, and format 4 took none."""
        with self.store.reading():
            is_new = self.store.document(document.id) is None
        if is_new and document.kind not in self._prepared:
            self._prepared.add(document.kind)
            take_imprints(self.store, document.kind, self.processes)

    def _has_a_copy(self, document_id: str) -> bool:
        """An unchanged copy elsewhere keeps an older self current. A path that the file has left does not."""
        return any(own == document_id and path.exists() for path, own in self.store.origins())

    def _store(self, given: Given, read: Read | Message, *, is_rereading: bool) -> Outcome:
        store, file = self.store, str(given.path or given.name)
        if isinstance(read, Message):
            return Outcome(file, "refused", cause=read)
        document = read.document
        is_known = store.document(document.id) is not None
        previous = store.read_from(given.path.resolve()) if given.path else None
        is_changed = previous not in (None, document.id)
        # It may have been removed or superseded while it was being read.
        if (is_rereading or (is_known and previous == document.id)) and not self._is_current(document.id):
            return self._unchanged(file, document) if is_known else Outcome(file, "unchanged", document)
        is_first_compared = not self._is_current(document.id) or document.id in store.lines.without_imprint(
            document.kind
        )
        before = placing.Before.of(store, (own.id for own in store.documents()))
        read.put(store, self.uploader)
        if given.path:
            store.put_origin(given.path.resolve(), document.id)
        older = placing.namesake_to_replace(store, document) if given.replaces else None
        # An edit to an edition that was set aside must not bring it back unasked.
        was_set_aside = is_changed and previous is not None and not self._is_current(previous)
        if is_changed and previous and not was_set_aside and not self._has_a_copy(previous):
            older = previous
        of_replacing = placing.remarks_on_replacing(store, document, older) if older else []
        if older:
            store.lines.supersede(older, document.id)
        placing.recognise(store, document, may_win=is_first_compared and not was_set_aside, may_lose=is_first_compared)
        store.apply_corrections()
        result: Literal["added", "replaced", "reread"] = (
            "replaced" if older or is_changed else "reread" if is_known else "added"
        )
        remarks = *of_replacing, *placing.remarks_on(store, document, before._replace(current=before.current - {older}))
        return Outcome(file, result, document, tuple(read.extraction.notices), remarks=remarks)
