"""People's decisions, and the history of every one that was made or withdrawn."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from headworks.graph.merges import DIFFERENT, SAME
from headworks.graph.model import Decision
from headworks.graph.schema import Writing
from headworks.messages import HeadworksError

_COLUMNS = "action, subject, value, author, reason, basis"


class Event(NamedTuple):
    """A decision as it was made. If it `is_withdrawal`, the author and the time are those of its withdrawal."""

    number: int
    is_withdrawal: bool
    decision: Decision


def _matter(decision: Decision) -> str:
    """Return what it is a decision on. Two people who decide one matter at once are in conflict."""
    if decision.action in (SAME, DIFFERENT):
        return f"pair {decision.subject} {decision.value}"
    return f"{decision.action} {decision.subject}"


def _columns(own: Decision) -> tuple[str, ...]:
    return own.action, own.subject, own.value, own.author, own.reason, own.basis


class Decisions:
    def __init__(self, connection: sqlite3.Connection, writing: Writing) -> None:
        self._db, self._writing = connection, writing
        self.editor = ""
        self._seen: int | None = None

    @contextmanager
    def made_by(self, editor: str, seen: int | None) -> Iterator[None]:
        """Within it, a change to any matter that has been decided since the revision `seen` is refused."""
        before = self.editor, self._seen
        self.editor, self._seen = editor, seen
        try:
            yield
        finally:
            self.editor, self._seen = before

    def withdrawn_by(self, editor: str) -> AbstractContextManager[None]:
        return self.made_by(editor, self._seen)

    def revision(self) -> int:
        """It rises with every decision."""
        return int(self._db.execute("SELECT ifnull(max(number), 0) FROM history").fetchone()[0])

    def history(self) -> list[Event]:
        """The newest first."""
        query = f"SELECT number, is_withdrawal, {_COLUMNS}, made_at FROM history ORDER BY number DESC"
        return [
            Event(number, bool(is_withdrawal), Decision(*own))
            for number, is_withdrawal, *own in self._db.execute(query)
        ]

    def check_is_fresh(self, decisions: Iterable[Decision]) -> None:
        """Refuse if someone has decided the matter of one of these since the editor last looked."""
        query = "SELECT author, made_at FROM history WHERE matter = ? AND number > ? ORDER BY number DESC"
        for matter in {_matter(own) for own in decisions} if self._seen is not None else ():
            if later := self._db.execute(query, (matter, self._seen)).fetchone():
                raise HeadworksError("error.changed_meanwhile", author=later[0] or "?", made_at=later[1])

    def record(self, decisions: Iterable[Decision], *, is_withdrawal: bool = False) -> None:
        """Add to the history alone, for a decision whose effect is kept elsewhere."""
        query = f"INSERT INTO history (matter, is_withdrawal, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        with self._writing():
            self._db.executemany(query, [(_matter(own), is_withdrawal, *_columns(own)) for own in decisions])

    def change(self, old: Iterable[Decision], new: Iterable[Decision]) -> None:
        """Put some decisions in place of others. One that is in both stays as it was made."""
        old, new = list(old), list(new)
        gone, made = [own for own in old if own not in new], [own for own in new if own not in old]
        decided_again = {_matter(own) for own in made}
        with self._writing():
            self.check_is_fresh([*gone, *made])
            query = "DELETE FROM decisions WHERE action = ? AND subject = ? AND value = ?"
            self._db.executemany(query, [_columns(own)[:3] for own in gone])
            query = f"INSERT OR REPLACE INTO decisions ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)"
            self._db.executemany(query, map(_columns, made))
            withdrawn = (own for own in gone if _matter(own) not in decided_again)
            self.record(
                (Decision(own.action, own.subject, own.value, self.editor, "", own.basis) for own in withdrawn),
                is_withdrawal=True,
            )
            self.record(made)

    def put_basis(self, decision: Decision, basis: str) -> None:
        with self._writing():
            query = "UPDATE decisions SET basis = ? WHERE action = ? AND subject = ? AND value = ?"
            self._db.execute(query, (basis, *_columns(decision)[:3]))

    def move(self, decision: Decision, subject: str) -> None:
        """File a decision under another name for the same thing. It keeps its author and its time."""
        with self._writing():
            query = "UPDATE OR REPLACE decisions SET subject = ? WHERE action = ? AND subject = ? AND value = ?"
            self._db.execute(query, (subject, *_columns(decision)[:3]))

    def joined_names(self) -> set[tuple[str, str]]:
        """Return the two names in each alias and each merge whose entities the current documents have."""
        query = """SELECT one.name, ifnull(other.name, value) FROM decisions JOIN entities one ON one.id = subject
            LEFT JOIN entities other ON other.id = value
            WHERE action = 'alias' OR (action = ? AND other.id IS NOT NULL)"""
        return set(self._db.execute(query, (SAME,)))

    def replace(self, action: str, subjects: Iterable[str], new: Iterable[Decision]) -> None:
        """Put decisions in place of all those of one kind on some subjects."""
        query = f"SELECT {_COLUMNS} FROM decisions WHERE action = ? AND subject = ?"
        with self._writing():
            rows = [row for subject in subjects for row in self._db.execute(query, (action, subject))]
            self.change((Decision(*row) for row in rows), new)
