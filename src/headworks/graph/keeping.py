"""What a store keeps beside the graph: the reports and bills that people asked about, and who may sign in."""

import sqlite3
from dataclasses import astuple, dataclass, field
from typing import Literal

from headworks.graph.model import content_id
from headworks.graph.schema import Writing
from headworks.messages import HeadworksError

Purpose = Literal["report", "bill"]
Role = Literal["reader", "editor"]


@dataclass(frozen=True)
class KeptFile:
    """Its `id` is the `document_id` of the sources that cite it."""

    id: str
    name: str
    purpose: Purpose
    author: str
    made_at: str


@dataclass(frozen=True)
class User:
    """A person with a password, or a program with a token. `secret` is a hash of either."""

    name: str
    role: Role
    kind: Literal["password", "token"]
    secret: str = field(repr=False)


class KeptFiles:
    def __init__(self, connection: sqlite3.Connection, writing: Writing) -> None:
        self._db, self._writing = connection, writing

    def all(self, purpose: Purpose) -> list[KeptFile]:
        """The newest first."""
        query = "SELECT id, name, purpose, author, made_at FROM files WHERE purpose = ? ORDER BY rowid DESC"
        return [KeptFile(*row) for row in self._db.execute(query, (purpose,))]

    def get(self, file_id: str, purpose: Purpose | None = None) -> tuple[str, bytes]:
        """Its name and its bytes."""
        query = "SELECT name, content FROM files WHERE id = ? AND purpose = ifnull(?, purpose)"
        if (row := self._db.execute(query, (file_id, purpose)).fetchone()) is None:
            raise HeadworksError("error.no_document", name=file_id)
        return row[0], bytes(row[1])

    def put(self, name: str, content: bytes, purpose: Purpose, author: str) -> str:
        file_id = content_id(name, content)
        with self._writing():
            query = "INSERT OR IGNORE INTO files (id, name, purpose, author, content) VALUES (?, ?, ?, ?, ?)"
            self._db.execute(query, (file_id, name, purpose, author, content))
        return file_id

    def ids_of(self, content: bytes, purpose: Purpose) -> list[str]:
        """Return the ids that these bytes are kept under. Each name gives them another."""
        query = "SELECT id FROM files WHERE purpose = ? AND length(content) = ? AND content = ?"
        return [file_id for (file_id,) in self._db.execute(query, (purpose, len(content), content))]

    def reading(self, file_id: str) -> bytes | None:
        """Of a scan, whether it is kept here or is a document."""
        row = self._db.execute("SELECT content FROM readings WHERE id = ?", (file_id,)).fetchone()
        return bytes(row[0]) if row else None

    def put_reading(self, file_id: str, content: bytes) -> None:
        with self._writing():
            self._db.execute("INSERT OR REPLACE INTO readings VALUES (?, ?)", (file_id, content))

    def remove(self, file_id: str, purpose: Purpose) -> None:
        """The decisions about it stay, and hold again if it comes back."""
        with self._writing():
            if not self._db.execute("DELETE FROM files WHERE id = ? AND purpose = ?", (file_id, purpose)).rowcount:
                raise HeadworksError("error.no_document", name=file_id)


class Users:
    def __init__(self, connection: sqlite3.Connection, writing: Writing) -> None:
        self._db, self._writing = connection, writing

    def all(self) -> list[User]:
        return [User(*row) for row in self._db.execute("SELECT name, role, kind, secret FROM users ORDER BY name")]

    def put(self, user: User) -> None:
        with self._writing():
            self._db.execute("INSERT OR REPLACE INTO users VALUES (?, ?, ?, ?)", astuple(user))

    def remove(self, name: str) -> None:
        with self._writing():
            if not self._db.execute("DELETE FROM users WHERE name = ?", (name,)).rowcount:
                raise HeadworksError("error.no_account", name=name)
