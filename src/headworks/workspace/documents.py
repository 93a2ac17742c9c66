"""A store's documents: adding, listing and removing them, and opening one at a source."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from headworks.documents.model import Locator
from headworks.graph.connecting import files_of
from headworks.graph.model import StoredDocument
from headworks.workspace import browsing
from headworks.workspace.editions import Editions
from headworks.workspace.outcomes import DocumentKind, Outcome, Progress, Upload, quietly
from headworks.workspace.readings import document_of
from headworks.workspace.topic import AnyPath, Topic, login_name

if TYPE_CHECKING:
    from headworks.documents.excerpts import Excerpt
    from headworks.workspace.status import DocumentStatus, StoreStatus


class Documents(Topic):
    def ingest(
        self,
        paths: AnyPath | Iterable[AnyPath | Upload],
        kind: DocumentKind | None = None,
        *,
        processes: int = 1,
        progress: Progress = quietly,
        uploader: str = "",
    ) -> list[Outcome]:
        """Read files and folders. With several `processes`, a script needs `if __name__ == "__main__":`."""
        from headworks.workspace.ingestion import Ingestion

        given = [paths] if isinstance(paths, str | os.PathLike) else paths
        files = [path if isinstance(path, Upload) else Path(path) for path in given]
        return Ingestion(self._store, processes, progress, uploader or login_name()).ingest(files, kind)

    def reread(self, *, processes: int = 1, progress: Progress = quietly) -> list[Outcome]:
        """Read every current document again from its stored bytes, with the current extractor and knowledge."""
        from headworks.workspace.ingestion import Ingestion

        return Ingestion(self._store, processes, progress).reread()

    def remove(self, document: AnyPath) -> StoredDocument:
        """Remove a document by its id, its name, or the path that it was read from."""
        return Editions(self._store).remove(document).document

    def all(self) -> list["DocumentStatus"]:
        """The current ones."""
        from headworks.workspace.status import documents

        with self._store.reading():
            return documents(self._store)

    def status(self) -> "StoreStatus":
        from headworks.workspace.status import status

        with self._store.reading():
            return status(self._store)

    def kinds(self) -> Mapping[str, int]:
        """How many documents there are of each kind."""
        with self._store.reading():
            return Counter(document.kind for document in self._store.documents())

    def contents(self, document_id: str) -> list[browsing.Found]:
        """What was read from one document, kind by kind."""
        with self._store.reading():
            return browsing.contents(self._graph, document_id)

    def original(self, document_id: str) -> bytes:
        """A document's bytes, as they were ingested."""
        with self._store.reading():
            return self._store.original(document_id)

    def file(self, document_id: str) -> tuple[str, bytes]:
        """The name and the bytes of any edition of a document, a kept report or a kept bill."""
        with self._store.reading():
            if document := self._store.document(document_id):
                return document.name, self._store.original(document_id)
            return self._store.files.get(document_id)

    def excerpt(
        self, document_id: str, where: Locator, opening: str = "", length: int = 0, reach: int = 1
    ) -> "Excerpt":
        """What stands around a source, whose quote has this `opening` and `length`."""
        from headworks.documents.excerpts import excerpt

        return excerpt(document_of(self._store, *self.file(document_id)), where, opening, length, reach)

    def holds_file(self, path: AnyPath) -> bool:
        """Whether a path is the store's own, or one that a document was read from."""
        with self._store.reading():
            held = [*files_of(self._store.path), *(own for own, _ in self._store.origins())]
        real = Path(os.path.realpath(path))
        # Where names ignore case, two spellings may be one file.
        namesakes = (own for own in held if own.name.lower() == real.name.lower() and own.exists())
        return real in held or (real.exists() and any(map(real.samefile, namesakes)))
