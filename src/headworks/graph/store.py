"""The store: one SQLite file, and every change that can be made to it."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import astuple
from pathlib import Path
from urllib.parse import quote

from headworks.documents.model import Locator, Notice
from headworks.graph import corrections
from headworks.graph.extraction import Extraction, locator_json
from headworks.graph.keeping import KeptFiles, Users
from headworks.graph.merges import DIFFERENT, SAME
from headworks.graph.model import Decision, StoredDocument, StoredModel, content_id
from headworks.graph.queries import SUMMARIES, Graph
from headworks.graph.schema import format_version, migrate, transaction
from headworks.messages import HeadworksError, Message

SECONDS_TO_WAIT_FOR_A_WRITER = 60
_FAULTS = {"NOTADB": "not_a_store", "BUSY": "store_busy", "CORRUPT": "store_damaged"}
_FAULTS |= dict.fromkeys(("FULL", "IOERR"), "store_disk")
_DECIDE = "INSERT OR REPLACE INTO decisions (action, subject, value, author, reason) VALUES (?, ?, ?, ?, ?)"


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's complaints about the file or the disk into the catalogue's."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        kind = getattr(error, "sqlite_errorname", "").partition("_")[2].partition("_")[0]
        raise HeadworksError(f"error.{_FAULTS.get(kind, 'store')}", path=path, cause=error) from error


def address(path: Path) -> str:
    """In a folder that cannot be written, SQLite cannot keep its log, and reads the file only if told it is fixed."""
    path = path.resolve()
    is_fixed = path.exists() and not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
    return f"file:{quote(os.fsencode(path))}{'?immutable=1' * is_fixed}"


def _columns(decision: Decision) -> tuple[str, ...]:
    """The store gives it its time."""
    return astuple(decision)[:-1]


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        with explained(path):
            self._db = sqlite3.connect(address(path), SECONDS_TO_WAIT_FOR_A_WRITER, isolation_level=None, uri=True)
            try:
                migrate(self._db, str(path))
                self._db.execute("PRAGMA foreign_keys = ON")
                self._db.execute("PRAGMA cache_size = -64000")
            except BaseException:
                self._db.close()
                raise
        self.graph = Graph(self._db)
        self.files, self.users = KeptFiles(self._db, self._writing), Users(self._db, self._writing)

    def close(self) -> None:
        self._db.close()

    @property
    def format_version(self) -> int:
        return format_version(self._db)

    @contextmanager
    def reading(self) -> Iterator[tuple[int, int]]:
        """Hold one state of the store for several questions. What it yields changes whenever the store does."""
        with explained(self.path), nullcontext() if self._db.in_transaction else transaction(self._db, "DEFERRED"):
            yield self.graph.state()

    def hold(self) -> None:
        """Go on reading the store as it now stands, until this is called again. Nothing can be written meanwhile."""
        with explained(self.path):
            self._db.rollback()
            self._db.execute("BEGIN")
            self.graph.state()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with explained(self.path), transaction(self._db):
            yield

    def documents(self) -> list[StoredDocument]:
        rows = self._db.execute("SELECT id, name, kind, extractor, rows, rows_used FROM documents ORDER BY name, id")
        return [StoredDocument(*row) for row in rows]

    def origins(self) -> list[tuple[Path, str]]:
        """Each path that a document was read from, with the document's id."""
        rows = self._db.execute("SELECT path, id FROM origins JOIN documents ON number = document ORDER BY path")
        return [(Path(os.fsdecode(path)), document_id) for path, document_id in rows]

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
        self, document: StoredDocument, content: bytes, extraction: Extraction, origin: Path | None, older: str = ""
    ) -> bool:
        """Store a document and all that was read from it, in one transaction. True if it replaced an older self.

        That is the one from the same `origin`, or the one whose id is `older`.
        """
        with self._writing():
            (number,) = self._db.execute(
                """INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
                kind = excluded.kind, extractor = excluded.extractor, rows = excluded.rows,
                rows_used = excluded.rows_used RETURNING number""",
                astuple(document),
            ).fetchall()[0]
            corrections.revert(self._db, document.name)
            self._db.execute("INSERT OR IGNORE INTO originals VALUES (?, ?)", (number, content))
            for table, rows in _rows(extraction).items():
                self._db.execute(f"DELETE FROM {table} WHERE document = ?", (number,))
                if rows:
                    self._db.executemany(f"INSERT INTO {table} VALUES ({number}{', ?' * len(rows[0])})", rows)
            replaced = origin is not None and self._set_origin(origin, document.id)
            query = "SELECT number FROM documents WHERE id = ? AND id != ?"
            if gone := self._db.execute(query, (older, document.id)).fetchone():
                self._db.execute("UPDATE origins SET document = ? WHERE document = ?", (number, *gone))
                self._supersede(gone[0], document.id)
            corrections.apply(self._db, document.name)
            return replaced or bool(gone)

    def _supersede(self, older: int, document_id: str) -> None:
        corrections.hand_on(self._db, older, document_id)
        self._db.execute("DELETE FROM documents WHERE number = ?", (older,))

    def put_origin(self, origin: Path, document: StoredDocument) -> bool:
        """Record that a stored document also stands at this path. True if it replaced an older self."""
        with self._writing():
            if replaced := self._set_origin(origin, document.id):
                corrections.apply(self._db, document.name)
            return replaced

    def _set_origin(self, origin: Path, document_id: str) -> bool:
        path = os.fsencode(origin)
        older = self._db.execute(
            "SELECT document FROM origins JOIN documents ON number = document WHERE path = ? AND id != ?",
            (path, document_id),
        ).fetchone()
        self._db.execute(
            "INSERT OR REPLACE INTO origins SELECT ?, number FROM documents WHERE id = ?", (path, document_id)
        )
        if older:
            # An unchanged copy elsewhere keeps the older self; a path that the file has moved away from does not.
            copies = self._db.execute("SELECT path FROM origins WHERE document = ?", older).fetchall()
            if not any(Path(os.fsdecode(copy)).exists() for (copy,) in copies):
                self._supersede(older[0], document_id)
        return older is not None

    def remove(self, document_id: str) -> None:
        with self._writing():
            for (name,) in self._db.execute(
                "DELETE FROM documents WHERE id = ? RETURNING name", (document_id,)
            ).fetchall():
                corrections.apply(self._db, name)

    def decide(self, decision: Decision) -> None:
        with self._writing():
            self._db.execute(_DECIDE, _columns(decision))

    def decide_anew(self, action: str, subjects: Iterable[str], decisions: Iterable[Decision]) -> None:
        """Replace all decisions of one kind about some entities, in one transaction."""
        with self._writing():
            query = "DELETE FROM decisions WHERE action = ? AND subject = ?"
            self._db.executemany(query, ((action, subject) for subject in subjects))
            self._db.executemany(_DECIDE, map(_columns, decisions))

    def decide_pair(self, pair: tuple[str, str], decision: Decision | None) -> None:
        """In place of any on whether these two are one thing."""
        with self._writing():
            self._db.execute(
                "DELETE FROM decisions WHERE action IN (?, ?) AND subject = ? AND value = ?", (SAME, DIFFERENT, *pair)
            )
            self._db.executemany(_DECIDE, map(_columns, filter(None, [decision])))

    def correct(self, document: str, replaced: str, decision: Decision | None) -> None:
        """Record a correction to the documents of one name, or forget one, or both; and bring their facts into line."""
        with self._writing():
            query = "DELETE FROM decisions WHERE action = ? AND subject IN (?, ?)"
            self._db.execute(query, (corrections.CORRECTION, replaced, decision and decision.subject))
            self._db.executemany(_DECIDE, map(_columns, filter(None, [decision])))
            corrections.apply(self._db, document)
        self.summarise()

    def extracted(self, document_id: str) -> corrections.Extracted:
        (number,) = self._db.execute("SELECT number FROM documents WHERE id = ?", (document_id,)).fetchone()
        return corrections.Extracted(self._db, number)

    def identity(self) -> str:
        """Random, and carried by a backup. It tells this store's copy on a server from another's."""
        return str(self._db.execute("SELECT id FROM identity").fetchone()[0])

    def state(self) -> str:
        """Changes whenever the graph does."""
        merged = sorted(f"{key}{group[0].id}" for key, group in self.graph.merges.groups.items())
        return content_id(self.basis(), *merged, *(part for own in self.graph.decisions() for part in _columns(own)))

    def models(self) -> list[StoredModel]:
        return [StoredModel(*row) for row in self._db.execute("SELECT id, task, language FROM models ORDER BY 2, 3")]

    def model(self, model_id: str) -> bytes:
        row = self._db.execute("SELECT content FROM models WHERE id = ?", (model_id,)).fetchone()
        if row is None:
            raise HeadworksError("error.model_replaced")
        return bytes(row[0])

    def put_model(self, model: StoredModel, card: str, content: bytes) -> None:
        """In place of any for the same task and language."""
        with self._writing():
            self._db.execute("INSERT OR REPLACE INTO models VALUES (?, ?, ?, ?, ?)", (*astuple(model), card, content))

    def remove_models(self, task: str) -> int:
        with self._writing():
            return self._db.execute("DELETE FROM models WHERE task = ?", (task,)).rowcount

    def basis(self) -> str:
        """Changes whenever a document comes, goes or is read by another extractor."""
        return content_id(*(document.id + document.extractor for document in self.documents()))

    def _stale_summaries(self) -> list[str]:
        basis, query = self.graph.basis(), "SELECT 1 FROM derived WHERE name = ? AND basis = ?"
        return [name for name in SUMMARIES if not self._db.execute(query, (name, basis)).fetchone()]

    def is_summarised(self) -> bool:
        """Summaries are made last, so this is the sign that no ingest is half done."""
        return not self._stale_summaries()

    def summarise(self) -> None:
        """Bring the graph's summaries up to date."""
        with self.reading():
            basis, stale = self.graph.basis(), self._stale_summaries()
            made = {name: json.dumps(self.graph.worked_out(name), ensure_ascii=False).encode() for name in stale}
        for name, content in made.items():
            with self._writing():
                self._db.execute("INSERT OR REPLACE INTO derived VALUES (?, ?, ?)", (name, basis, content))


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
