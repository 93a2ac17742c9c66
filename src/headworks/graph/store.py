"""The store: one SQLite file, its transactions, and the documents and models that it holds."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import astuple
from pathlib import Path

from headworks.documents.model import Locator, Notice
from headworks.graph import connecting, mending
from headworks.graph.connecting import explained
from headworks.graph.corrections import Extracted
from headworks.graph.decisions import Decisions
from headworks.graph.editions import Lines
from headworks.graph.extraction import Extraction, locator_json
from headworks.graph.jobs import Ingests, JobRecords
from headworks.graph.keeping import KeptFiles, Users
from headworks.graph.model import StoredDocument, StoredModel, content_id
from headworks.graph.queries import SUMMARIES, Graph
from headworks.graph.schema import MIGRATIONS, format_version, migrate, transaction
from headworks.messages import HeadworksError, Message

_MILLISECONDS_TO_WAIT_FOR_READERS = 600
_DOCUMENT = "id, name, kind, extractor, rows, rows_used"


class Store:
    """`follow` adds to a correction what the applications derive from it."""

    def __init__(self, path: Path, follow: mending.Follow) -> None:
        self.path, self._follow = path, follow
        self._is_writing = False
        self._state: tuple[object, str] = None, ""
        with explained(path):
            self._stamp = connecting.stamp_if_fixed(path)
            self._db = connecting.connect(path)
            try:
                self._bring_up_to_date()
                self._db.execute("PRAGMA foreign_keys = ON")
                self._db.execute("PRAGMA cache_size = -64000")
            except BaseException:
                self._db.close()
                raise
        parts = self._db, self.writing
        self.graph, self.decisions, self.lines = Graph(self._db), Decisions(*parts), Lines(*parts)
        self.files, self.users = KeptFiles(*parts), Users(*parts)
        self.jobs, self._ingests = JobRecords(*parts), Ingests(*parts)

    def _bring_up_to_date(self) -> None:
        is_older = 0 < format_version(self._db) < len(MIGRATIONS)
        is_a_copy = is_older and connecting.is_read_only(self.path)
        if is_a_copy:
            self._db = connecting.private_copy(self._db)
        migrate(self._db, str(self.path), then=lambda: mending.apply(self._db, self._follow))
        if not connecting.is_read_only(self.path):
            # A backup has no log, and without one a reader would block every writer.
            self._db.execute("PRAGMA journal_mode = WAL")
        if is_a_copy:
            self._db.execute("PRAGMA query_only = ON")
        elif is_older:
            connecting.make_private(self.path)
            # An earlier release may have left removed documents in free pages. The store is sound even if this fails.
            with suppress(sqlite3.OperationalError):
                self._db.execute("VACUUM")
            self.checkpoint()

    def close(self) -> None:
        self._db.close()

    @property
    def format_version(self) -> int:
        return format_version(self._db)

    @contextmanager
    def reading(self) -> Iterator[tuple[int, int]]:
        """Hold one state of the store for several questions. What it yields changes whenever the store does."""
        if self._stamp and self._stamp != connecting.stamp_if_fixed(self.path):
            raise HeadworksError("error.store_changed", path=self.path)
        with explained(self.path), nullcontext() if self._db.in_transaction else transaction(self._db, "DEFERRED"):
            yield self.graph.state()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Whatever is read and written within it is one transaction, during which nobody else writes."""
        if self._is_writing:
            yield
            return
        self._is_writing = True
        try:
            with explained(self.path), transaction(self._db):
                yield
        except BaseException:
            # What was worked out from the rows that are now rolled back must not be remembered.
            self._state = None, ""
            self.graph.forget()
            raise
        finally:
            self._is_writing = False
        # An ingest is followed by a checkpoint of its own, and until then a reader is sure to be in the way.
        with explained(self.path):
            if self.is_at_rest():
                self.checkpoint()

    def checkpoint(self) -> None:
        """Move the log into the store's own file, so that a copy of that is whole and the log keeps nothing removed.

        If a reader is in the way, or the disk is full, it is left to the next checkpoint.
        """
        (patience,) = self._db.execute("PRAGMA busy_timeout").fetchone()
        self._db.execute(f"PRAGMA busy_timeout = {_MILLISECONDS_TO_WAIT_FOR_READERS}")
        with suppress(sqlite3.OperationalError):
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        self._db.execute(f"PRAGMA busy_timeout = {patience}")

    @contextmanager
    def ingesting(self) -> Iterator[None]:
        """Let others know that documents are pouring in, and leave summaries and checkpoints until the end."""
        with self._ingests.running():
            yield
            self.summarise()

    def is_at_rest(self) -> bool:
        return not self._ingests.is_one_running()

    def hold(self) -> None:
        """Go on reading the store as it now stands, until this or `release` is called. Nothing can be written."""
        with explained(self.path):
            self._db.rollback()
            self._db.execute("BEGIN")
            self.graph.state()

    def release(self) -> None:
        self._db.rollback()
        self.checkpoint()

    def documents(self) -> list[StoredDocument]:
        """The current ones."""
        rows = self._db.execute(f"SELECT {_DOCUMENT} FROM current_documents ORDER BY name, id")
        return [StoredDocument(*row) for row in rows]

    def document(self, document_id: str) -> StoredDocument | None:
        """Current or not."""
        row = self._db.execute(f"SELECT {_DOCUMENT} FROM documents WHERE id = ?", (document_id,)).fetchone()
        return StoredDocument(*row) if row else None

    def origins(self) -> list[tuple[Path, str]]:
        """Each path that a document was read from, with the document's id."""
        rows = self._db.execute("SELECT path, id FROM origins JOIN documents ON number = document ORDER BY path")
        return [(Path(os.fsdecode(path)), document_id) for path, document_id in rows]

    def read_from(self, origin: Path) -> str | None:
        """Return the id of the document that was last read from a path."""
        query = "SELECT id FROM origins JOIN documents ON number = document WHERE path = ?"
        row = self._db.execute(query, (os.fsencode(origin),)).fetchone()
        return str(row[0]) if row else None

    def put_origin(self, origin: Path, document_id: str) -> None:
        with self.writing():
            query = "INSERT OR REPLACE INTO origins SELECT ?, number FROM documents WHERE id = ?"
            self._db.execute(query, (os.fsencode(origin), document_id))

    def original(self, document_id: str) -> bytes:
        query = "SELECT content FROM originals JOIN documents ON number = document WHERE id = ?"
        row = self._db.execute(query, (document_id,)).fetchone()
        if row is None:
            raise HeadworksError("error.no_document", name=document_id)
        return bytes(row[0])

    def notices(self, document_id: str) -> list[Notice]:
        rows = self._db.execute(
            """SELECT message, arguments, locator FROM notices n JOIN documents d ON d.number = n.document
            WHERE d.id = ? ORDER BY n.number""",
            (document_id,),
        )
        return [
            Notice(Message.of(key, **json.loads(values)), Locator(**json.loads(where))) for key, values, where in rows
        ]

    def put(
        self, document: StoredDocument, content: bytes, extraction: Extraction, imprint: str, uploader: str
    ) -> None:
        """Store a document as a current one, with all that was read from it. `apply_corrections` must follow."""
        with self.writing():
            (number,) = self._db.execute(
                """INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
                kind = excluded.kind, extractor = excluded.extractor, rows = excluded.rows,
                rows_used = excluded.rows_used RETURNING number""",
                astuple(document),
            ).fetchall()[0]
            mending.revert(self._db, number)
            self._db.execute("DELETE FROM superseded WHERE id = ?", (document.id,))
            self._db.execute("INSERT OR IGNORE INTO originals VALUES (?, ?)", (number, content))
            self._db.execute(
                """INSERT INTO editions VALUES (?, ?, CURRENT_TIMESTAMP, '', ?)
                ON CONFLICT (document) DO UPDATE SET imprint = excluded.imprint""",
                (number, uploader, imprint),
            )
            for table, rows in _rows(extraction).items():
                self._db.execute(f"DELETE FROM {table} WHERE document = ?", (number,))
                if rows:
                    self._db.executemany(f"INSERT INTO {table} VALUES ({number}{', ?' * len(rows[0])})", rows)

    def remove(self, document_id: str) -> None:
        """`apply_corrections` must follow."""
        with self.writing():
            self._db.execute("DELETE FROM documents WHERE id = ?", (document_id,))
            self._db.execute("DELETE FROM derived")

    @property
    def folder_of_copies(self) -> Path:
        """Where the embedded engine keeps its copy of the graph."""
        return Path(f"{self.path}.cypher")

    def forget_copies(self) -> None:
        """They would still have what has been removed. The next query makes another."""
        for copy in self.folder_of_copies.glob("*.lbdb"):
            with suppress(OSError):
                copy.unlink()

    def apply_corrections(self) -> None:
        """Bring the facts into line with the corrections, after a change to those or to the documents."""
        with self.writing():
            mending.apply(self._db, self._follow)

    def extracted(self, document_id: str) -> Extracted:
        (number,) = self._db.execute("SELECT number FROM documents WHERE id = ?", (document_id,)).fetchone()
        return Extracted(self._db, number)

    def identity(self) -> str:
        """Random, and carried by a backup. It tells this store's copy on a server from another's."""
        return str(self._db.execute("SELECT id FROM identity").fetchone()[0])

    def state(self) -> str:
        """Changes whenever the graph or a model does, and not with an upload that is still to be read."""
        if self._state[0] != self.graph.state():
            merged = sorted(f"{key}{group[0].id}" for key, group in self.graph.merges.groups.items())
            decided = (
                f"{own.action}{own.subject}{own.value}{own.author}{own.reason}" for own in self.graph.decisions()
            )
            models = (own.id for own in self.models())
            self._state = self.graph.state(), content_id(self.graph.basis(), *merged, *decided, *models)
        return self._state[1]

    def models(self) -> list[StoredModel]:
        return [StoredModel(*row) for row in self._db.execute("SELECT id, task, language FROM models ORDER BY 2, 3")]

    def model(self, model_id: str) -> bytes:
        row = self._db.execute("SELECT content FROM models WHERE id = ?", (model_id,)).fetchone()
        if row is None:
            raise HeadworksError("error.model_replaced")
        return bytes(row[0])

    def put_model(self, model: StoredModel, card: str, content: bytes) -> None:
        """In place of any for the same task and language."""
        with self.writing():
            self._db.execute("INSERT OR REPLACE INTO models VALUES (?, ?, ?, ?, ?)", (*astuple(model), card, content))

    def remove_models(self, task: str) -> int:
        with self.writing():
            return self._db.execute("DELETE FROM models WHERE task = ?", (task,)).rowcount

    def summarise(self) -> None:
        """Bring the graph's summaries up to date."""
        with self.reading():
            basis, query = self.graph.basis(), "SELECT 1 FROM derived WHERE name = ? AND basis = ?"
            stale = [name for name in SUMMARIES if not self._db.execute(query, (name, basis)).fetchone()]
            made = [
                (name, basis, json.dumps(self.graph.worked_out(name), ensure_ascii=False).encode()) for name in stale
            ]
        if made:
            with self.writing():
                self._db.executemany("INSERT OR REPLACE INTO derived VALUES (?, ?, ?)", made)


def _rows(extraction: Extraction) -> dict[str, list[tuple[object, ...]]]:
    return {
        "evidence": [(number, *evidence) for number, evidence in enumerate(extraction.evidence)],
        "entities": [(entity_id, *rest) for entity_id, rest in extraction.entities.items()],
        "facts": [(number, *fact, evidence) for number, (fact, evidence) in enumerate(extraction.facts.items())],
        "notices": [
            (number, notice.message.key, json.dumps(dict(notice.message.values)), locator_json(notice.locator))
            for number, notice in enumerate(extraction.notices)
        ],
    }
