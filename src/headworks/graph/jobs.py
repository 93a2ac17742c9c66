"""Jobs, with the files that were sent for them and what became of each; and the ingests that are under way."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from headworks.files.liveness import Mark
from headworks.graph.schema import Writing
from headworks.messages import HeadworksError

_MOST_DISMISSED_KEPT = 200
_HAS_A_FILE_TO_READ = (
    "EXISTS (SELECT 1 FROM job_files WHERE job = jobs.id AND outcome IS NULL AND length(content) >= 0)"
)


class JobRow(NamedTuple):
    """`options` and `error` are JSON. `heard_at` is when its sender last sent something.

    It `is_due` while there is work to do on it.
    """

    id: str
    work: str
    options: str
    author: str
    made_at: str
    heard_at: float
    done: int
    total: int
    error: str | None
    is_dismissed: bool
    is_due: bool
    runner: Mark | None


class FileRow(NamedTuple):
    """`outcome` is JSON, or None until the file has been dealt with."""

    number: int
    name: str
    folder: str
    outcome: str | None
    is_here: bool


class JobRecords:
    def __init__(self, connection: sqlite3.Connection, writing: Writing) -> None:
        self._db, self._writing = connection, writing

    def _rows(self, where: str, *values: str) -> list[JobRow]:
        query = f"""SELECT id, work, options, author, made_at, heard_at, done, total, error, is_dismissed,
            error IS NULL AND (is_to_do OR {_HAS_A_FILE_TO_READ}) AS is_due, process, moment
            FROM jobs WHERE {where} ORDER BY rowid"""
        rows = self._db.execute(query, values)
        return [JobRow._make((*own, Mark(process, moment) if process else None)) for *own, process, moment in rows]

    def get(self, job: str) -> JobRow:
        if found := self._rows("id = ?", job):
            return found[0]
        raise HeadworksError("error.no_job")

    def undismissed(self) -> list[JobRow]:
        """The oldest first."""
        return self._rows("NOT is_dismissed")

    def add(self, job: str, work: str, options: str, author: str, files: Iterable[tuple[str, str]] | None) -> bool:
        """`files` are names with their folders, or None for work that takes none. False if the job is here already."""
        with self._writing():
            query = (
                "INSERT OR IGNORE INTO jobs (id, work, options, author, heard_at, is_to_do) VALUES (?, ?, ?, ?, ?, ?)"
            )
            if not self._db.execute(query, (job, work, options, author, time.time(), files is None)).rowcount:
                return False
            self.add_files(job, files or ())
            oldest = "SELECT id FROM jobs WHERE is_dismissed ORDER BY rowid DESC LIMIT -1 OFFSET ?"
            self._db.execute(f"DELETE FROM jobs WHERE id IN ({oldest})", (_MOST_DISMISSED_KEPT,))
            return True

    def add_files(self, job: str, files: Iterable[tuple[str, str]]) -> None:
        with self._writing():
            query = "INSERT INTO job_files (job, number, name, folder) VALUES (?, ?, ?, ?)"
            self._db.executemany(query, [(job, number, *file) for number, file in enumerate(files)])

    def files(self, job: str) -> list[FileRow]:
        query = (
            "SELECT number, name, folder, outcome, length(content) >= 0 FROM job_files WHERE job = ? ORDER BY number"
        )
        return [FileRow(*row) for row in self._db.execute(query, (job,))]

    def receive(self, job: str, number: int, content: bytes) -> None:
        """A file that is sent twice is taken once."""
        with self._writing():
            if not self._db.execute("SELECT 1 FROM job_files WHERE job = ? AND number = ?", (job, number)).fetchone():
                raise HeadworksError("error.no_job")
            query = "UPDATE job_files SET content = ? WHERE job = ? AND number = ? AND outcome IS NULL"
            self._db.execute(query, (content, job, number))
            self._db.execute("UPDATE jobs SET heard_at = ? WHERE id = ?", (time.time(), job))

    def content(self, job: str, number: int) -> bytes:
        query = "SELECT content FROM job_files WHERE job = ? AND number = ?"
        (content,) = self._db.execute(query, (job, number)).fetchone() or (None,)
        if content is None:
            raise HeadworksError("error.no_job")
        return bytes(content)

    def settle_file(self, job: str, number: int, outcome: str, stored_as: str = "") -> None:
        """`stored_as` is the id that the file now has. Once that is removed, the job forgets the file."""
        with self._writing():
            query = "UPDATE job_files SET outcome = ?, stored_as = ?, content = NULL WHERE job = ? AND number = ?"
            self._db.execute(query, (outcome, stored_as, job, number))

    def _set(self, job: str, **values: object) -> None:
        with self._writing():
            columns = ", ".join(f"{name} = ?" for name in values)
            self._db.execute(f"UPDATE jobs SET {columns} WHERE id = ?", (*values.values(), job))

    def set_progress(self, job: str, done: int, total: int) -> None:
        self._set(job, done=done, total=total)

    def set_done(self, job: str) -> None:
        self._set(job, is_to_do=False)

    def set_error(self, job: str, error: str | None) -> None:
        self._set(job, error=error)

    def set_runner(self, job: str, runner: Mark | None) -> None:
        self._set(job, process=runner and runner.process, moment=runner and runner.moment)

    def dismiss(self, job: str) -> None:
        with self._writing():
            self._set(job, is_dismissed=True)
            self._db.execute("UPDATE job_files SET content = NULL WHERE job = ? AND outcome IS NULL", (job,))


class Ingests:
    """Each records its process, so that one that was killed is not taken to be still running."""

    def __init__(self, connection: sqlite3.Connection, writing: Writing) -> None:
        self._db, self._writing = connection, writing

    def _marks(self) -> list[Mark]:
        return [Mark(*row) for row in self._db.execute("SELECT process, moment FROM ingests")]

    def is_one_running(self) -> bool:
        return any(mark.is_alive() for mark in self._marks())

    @contextmanager
    def running(self) -> Iterator[None]:
        mark, ending = Mark.now(), "DELETE FROM ingests WHERE process = ? AND moment = ?"
        with self._writing():
            self._db.executemany(ending, [own for own in self._marks() if not own.is_alive()])
            self._db.execute("INSERT INTO ingests VALUES (?, ?)", mark)
        try:
            yield
        finally:
            # On a full disk the mark stays, and lapses with this process.
            with suppress(HeadworksError), self._writing():
                self._db.execute(ending, mark)
