"""Copies of a whole store, with its originals, decisions and models, made and restored while it is in use."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from headworks.files.scratch import scratch_folder
from headworks.graph.connecting import ONLY_ITS_OWNER, connect, explained
from headworks.graph.mending import Follow
from headworks.graph.model import content_id
from headworks.graph.schema import APPLICATION_ID, transaction
from headworks.graph.store import Store
from headworks.messages import HeadworksError, Message, writing_to

_UNFINISHED = "SELECT job FROM job_files WHERE outcome IS NULL"
_KEPT_BYTES = """SELECT id, name, content FROM documents JOIN originals ON document = number
    UNION ALL SELECT id, name, content FROM files"""


def _copy(source: Path, target: Path) -> None:
    """The copy is of one moment, and has none of the source's free pages."""
    target.touch(ONLY_ITS_OWNER)
    with explained(source), closing(connect(source)) as database:
        if database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
            raise HeadworksError("error.not_a_store", path=source)
        database.execute("VACUUM INTO CAST(? AS TEXT)", (os.fsencode(target.absolute()),))


def _damage(database: sqlite3.Connection) -> Message | None:
    """SQLite checks its own structure. A file's id is a hash of it, and so checks its bytes."""
    verdict = database.execute("PRAGMA integrity_check(1)").fetchone()[0]
    if verdict != "ok" or (verdict := database.execute("PRAGMA foreign_key_check").fetchone()):
        return Message.of("error.unsound_structure", cause=verdict)
    for file_id, name, content in database.execute(_KEPT_BYTES):
        if content_id(name, content) != file_id:
            return Message.of("error.unsound_file", name=name)
    return None


def _verify(copy: Path, source: Path) -> None:
    with explained(source), closing(connect(copy)) as database:
        if damage := _damage(database):
            raise HeadworksError("error.store_damaged", path=source, cause=damage)


def _copy_every_page(source: Path, target: Path) -> None:
    """This works on a damaged store too."""
    with explained(source), closing(connect(source)) as database, closing(connect(target)) as copy:
        database.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")


@contextmanager
def _appearing_as(path: Path) -> Iterator[Path]:
    """Yield where to make a copy. It appears only once it is whole and on the disk, and never replaces a file."""
    with writing_to(path), scratch_folder(path.parent) as folder:
        if os.path.lexists(path):
            raise FileExistsError
        yield (part := folder / "part")
        with part.open("rb+") as file:
            os.fsync(file.fileno())
        part.rename(path)


def back_up(store: Path, path: Path) -> None:
    with _appearing_as(path) as part:
        _copy(store, part)
        _verify(part, store)


def _is_blank(live: sqlite3.Connection) -> bool:
    """A server that is started on a new computer makes such a store before there is anything to restore."""
    return not any(
        live.execute(f"SELECT 1 FROM {table}").fetchone() for table in ("users", "documents", "files", "history")
    )


def _carry_over(live: sqlite3.Connection, restored: sqlite3.Connection, table: str, rows: str = "1") -> None:
    """Put the live store's rows of a table in place of the backup's."""
    restored.execute(f"DELETE FROM {table}")
    for row in live.execute(f"SELECT * FROM {table} WHERE {rows}"):
        restored.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def restore(path: Path, store: Path, follow: Follow) -> Path | None:
    """Others see the old store or the new. Returns where the old one was saved, unless it was blank or not there.

    The accounts stay as they are: the backup's may have been revoked since, or it may have had none. So do the uploads
    that are still to be read.
    """
    if not path.is_file():
        raise HeadworksError("error.in_file", file=path, cause=Message.of("error.no_file"))
    with writing_to(store), scratch_folder(store.parent) as folder:
        _copy(path, checked := folder / path.name)
        _verify(checked, path)
        for own in (checked, store):
            Store(own, follow).close()
        with explained(store), closing(connect(checked)) as restored, closing(connect(store)) as live:
            kept = None
            if not _is_blank(live):
                kept = next(name for n in count(1) if not (name := Path(f"{store}.before-restore-{n}")).exists())
                with _appearing_as(kept) as part:
                    _copy_every_page(store, part)
            with transaction(restored):
                if kept:
                    _carry_over(live, restored, "users")
                _carry_over(live, restored, "ingests")
                _carry_over(live, restored, "jobs", f"id IN ({_UNFINISHED})")
                _carry_over(live, restored, "job_files", f"job IN ({_UNFINISHED})")
            restored.backup(live)
        with closing(Store(store, follow)) as opened:
            opened.checkpoint()
            opened.forget_copies()
    return kept
