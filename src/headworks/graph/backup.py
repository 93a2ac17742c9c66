"""Copies of a whole store, with its originals, decisions and models, made and restored while it is in use."""

import os
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

from headworks.files.scratch import scratch_folder
from headworks.graph.connecting import ONLY_ITS_OWNER, connect, explained
from headworks.graph.mending import Follow
from headworks.graph.model import content_id
from headworks.graph.schema import APPLICATION_ID, transaction
from headworks.graph.store import Store
from headworks.messages import HeadworksError, Message, writing_to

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


def back_up(store: Path, path: Path, *, is_verified: bool = True) -> None:
    """The copy appears only once it is whole, sound and on the disk. It never replaces a file."""
    with writing_to(path), scratch_folder(path.parent) as folder:
        if os.path.lexists(path):
            raise FileExistsError
        _copy(store, part := folder / "part")
        if is_verified:
            _verify(part, store)
        with part.open("rb+") as file:
            os.fsync(file.fileno())
        part.rename(path)


def _take_accounts(live: sqlite3.Connection, restored: sqlite3.Connection) -> None:
    with transaction(restored):
        restored.execute("DELETE FROM users")
        restored.executemany("INSERT INTO users VALUES (?, ?, ?, ?)", live.execute("SELECT * FROM users"))


def restore(path: Path, store: Path, follow: Follow) -> Path | None:
    """Others see the old store or the new. Returns where the old one was saved, if there was one.

    The accounts stay as they are: the backup's may have been revoked since, or it may have had none.
    """
    if not path.is_file():
        raise HeadworksError("error.in_file", file=path, cause=Message.of("error.no_file"))
    with writing_to(store), scratch_folder(store.parent) as folder:
        _copy(path, checked := folder / path.name)
        _verify(checked, path)
        Store(checked, follow).close()
        kept = None
        if store.exists() and store.stat().st_size:
            Store(store, follow).close()
            kept = next(name for n in count(1) if not (name := Path(f"{store}.before-restore-{n}")).exists())
            # Damage to the store may be why it is being restored.
            back_up(store, kept, is_verified=False)
        with explained(store), closing(connect(checked)) as restored, closing(connect(store)) as live:
            # Whatever was running when the backup was made is running no longer.
            restored.executescript("DELETE FROM ingests; UPDATE jobs SET process = NULL")
            if kept:
                _take_accounts(live, restored)
            restored.backup(live)
            live.execute("PRAGMA journal_mode = WAL")
        with closing(Store(store, follow)) as opened:
            opened.checkpoint()
    return kept
