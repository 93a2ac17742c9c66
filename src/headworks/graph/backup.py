"""Copies of a whole store, with its originals, decisions and models, made and restored while it is in use."""

import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from headworks.graph.schema import APPLICATION_ID, migrate
from headworks.graph.store import SECONDS_TO_WAIT_FOR_A_WRITER, address, explained
from headworks.messages import HeadworksError, writing_to


def _opened(path: Path) -> "closing[sqlite3.Connection]":
    return closing(sqlite3.connect(address(path), SECONDS_TO_WAIT_FOR_A_WRITER, isolation_level=None, uri=True))


def back_up(store: Path, path: Path) -> None:
    """The copy is of one moment. It appears only once it is whole, and never replaces a file."""
    if path.exists():
        raise HeadworksError("error.exists", path=path)
    with writing_to(path), TemporaryDirectory(dir=path.parent, prefix=".") as folder:
        with explained(store), _opened(store) as source, _opened(part := Path(folder, "part")) as copy:
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        part.rename(path)


def restore(path: Path, store: Path) -> Path | None:
    """In one transaction, so that others see the old store or the new. Returns where the old one was saved."""
    if not path.is_file():
        raise HeadworksError("error.in_file", file=path, cause=HeadworksError("error.no_file").message)
    with writing_to(store), TemporaryDirectory(dir=store.parent, prefix=".") as folder:
        back_up(path, checked := Path(folder, "checked"))
        with explained(path), _opened(checked) as source:
            if source.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
                raise HeadworksError("error.not_a_store", path=path)
            if (verdict := source.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                raise HeadworksError("error.store", path=path, cause=verdict)
            migrate(source, str(path))
            names = (Path(f"{store}.before-restore-{n}") for n in count(1))
            if kept := next(name for name in names if not name.exists()) if store.exists() else None:
                back_up(store, kept)
            with explained(store), _opened(store) as target:
                source.backup(target)
                target.execute("PRAGMA journal_mode = WAL")
    return kept
