"""Which document supersedes which, and which may.

Editions of one document form a *line*. All but the current one keep their bytes and give no facts. An edition that is
removed keeps its place in the line, so that the corrections made on it still reach the current one.
"""

import json
import sqlite3
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from headworks.graph.schema import Writing

# The decision that two documents are not editions of one; and, in the history, that one was chosen over another.
DISTINCT, CHOSEN = "distinct", "chosen"
_WHAT_WAS_READ = ("evidence", "entities", "facts", "rejected_facts", "applied", "notices")


@dataclass(frozen=True)
class Edition:
    """`title`, `number` and `date` are as the document gives them. `supersedes` and `superseded_by` are ids.

    What is not known is empty.
    """

    id: str
    name: str
    kind: str
    title: str
    number: str
    date: str
    uploader: str
    added_at: str
    supersedes: str
    superseded_by: str


@dataclass(frozen=True)
class Doubt:
    """Two current documents that may be editions of one. `second` is the likelier to be the later."""

    first: Edition
    second: Edition


def successors(connection: sqlite3.Connection) -> dict[str, str]:
    """Return the id of the edition that took each superseded one's place, in the order in which that happened."""
    return dict(connection.execute("SELECT id, successor FROM superseded ORDER BY rowid"))


def last_of_line(successor: Mapping[str, str], document_id: str) -> str:
    """
    >>> last_of_line({"a": "b", "b": "c"}, "a")
    'c'
    """
    while document_id in successor:
        document_id = successor[document_id]
    return document_id


class Lines:
    def __init__(self, connection: sqlite3.Connection, writing: Writing) -> None:
        self._db, self._writing = connection, writing

    def all(self, ids: Collection[str] | None = None) -> list[Edition]:
        """Current or not, in the order in which they were added. With `ids`, only those."""
        query = """SELECT id, name, kind, ifnull(imprint, '{}'), uploader, added_at FROM documents
            JOIN editions ON document = number WHERE ?1 IS NULL OR id IN (SELECT value FROM json_each(?1))
            ORDER BY number"""
        rows = self._db.execute(query, (None if ids is None else json.dumps(list(ids)),)).fetchall()
        successor, held = successors(self._db), {own for (own,) in self._db.execute("SELECT id FROM documents")}
        following = {}
        for own in (own for own in successor if own in held):
            following[own] = successor[own]
            while following[own] not in held:
                following[own] = successor[following[own]]
        preceding = {later: earlier for earlier, later in following.items()}
        found = []
        for own, name, kind, imprint, *added in rows:
            said = json.loads(imprint)
            printed = [said.get(field, "") for field in ("title", "number", "date")]
            found.append(Edition(own, name, kind, *printed, *added, preceding.get(own, ""), following.get(own, "")))  # type: ignore[call-arg]
        return found

    def current_of(self, document_id: str) -> str:
        return last_of_line(successors(self._db), document_id)

    def imprints(self, kind: str) -> dict[str, str | None]:
        """Return that of each current document of a kind, by its id. An earlier release took none."""
        query = """SELECT id, imprint FROM current_documents JOIN editions ON document = number
            WHERE kind = ? ORDER BY number"""
        return dict(self._db.execute(query, (kind,)))

    def without_imprint(self, kind: str) -> list[str]:
        query = """SELECT id FROM current_documents JOIN editions ON document = number
            WHERE kind = ? AND imprint IS NULL"""
        return [own for (own,) in self._db.execute(query, (kind,))]

    def unread_namesakes(self, document_id: str) -> list[str]:
        """Return the current documents with no imprint that share its kind, and its file's name, title or office."""
        query = """SELECT DISTINCT other.id FROM documents own JOIN current_documents other USING (kind)
            JOIN editions ON document = other.number WHERE own.id = ? AND imprint IS NULL AND (own.name = other.name
            OR EXISTS (SELECT 1 FROM entities a JOIN entities b USING (kind, name) WHERE a.document = own.number
            AND b.document = other.number AND kind IN ('office', 'standard', 'response_plan', 'scheme')))"""
        return [own for (own,) in self._db.execute(query, (document_id,))]

    def put_imprint(self, document_id: str, imprint: str) -> None:
        with self._writing():
            query = "UPDATE editions SET imprint = ? WHERE document = (SELECT number FROM documents WHERE id = ?)"
            self._db.execute(query, (imprint, document_id))

    def supersede(self, earlier: str, later: str) -> None:
        """`later` must be current."""
        with self._writing():
            for table in _WHAT_WAS_READ:
                query = f"DELETE FROM {table} WHERE document = (SELECT number FROM documents WHERE id = ?)"
                self._db.execute(query, (earlier,))
            self._db.execute("DELETE FROM doubts WHERE ? IN (first, second)", (earlier,))
            self._db.execute("INSERT OR REPLACE INTO superseded VALUES (?, ?)", (earlier, later))

    def doubts(self) -> list[Doubt]:
        pairs = self._db.execute("SELECT first, second FROM doubts ORDER BY rowid").fetchall()
        editions = {own.id: own for own in self.all({key for pair in pairs for key in pair})} if pairs else {}
        return [Doubt(editions[first], editions[second]) for first, second in pairs]

    def set_doubt(self, first: str, second: str, *, is_open: bool) -> None:
        with self._writing():
            self._db.execute("DELETE FROM doubts WHERE first IN (?1, ?2) AND second IN (?1, ?2)", (first, second))
            if is_open:
                self._db.execute("INSERT INTO doubts VALUES (?, ?)", (first, second))
