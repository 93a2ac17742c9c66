"""Opening a store's file: privately, and without leaving a trace beside one that may only be read."""

import os
import sqlite3
import stat
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from headworks.messages import HeadworksError

# RETURNING came with this version. The JSON functions, which a build may leave out until 3.38, are needed too.
LEAST_SQLITE = (3, 35)
SECONDS_TO_WAIT_FOR_A_WRITER = 60
ONLY_ITS_OWNER = 0o600
_FAULTS = {"NOTADB": "not_a_store", "BUSY": "store_busy", "CORRUPT": "store_damaged"}
_FAULTS |= dict.fromkeys(("FULL", "IOERR"), "store_disk")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's complaints about the file or the disk into the catalogue's."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        kind = getattr(error, "sqlite_errorname", "").partition("_")[2].partition("_")[0]
        raise HeadworksError(f"error.{_FAULTS.get(kind, 'store')}", path=path, cause=error) from error


def _check_sqlite() -> None:
    refusal = HeadworksError("error.old_sqlite", found=sqlite3.sqlite_version, least=".".join(map(str, LEAST_SQLITE)))
    if sqlite3.sqlite_version_info < LEAST_SQLITE:
        raise refusal
    try:
        with closing(sqlite3.connect(":memory:")) as probe:
            probe.execute("SELECT json('[]')")
    except sqlite3.OperationalError as error:
        raise refusal from error


def files_of(path: Path) -> list[Path]:
    """Return the store's own file, and then the two in which SQLite keeps its log."""
    return [Path(f"{os.path.realpath(path)}{ending}") for ending in ("", "-wal", "-shm")]


def is_read_only(path: Path) -> bool:
    real = files_of(path)[0]
    return os.path.exists(real) and not (os.access(real, os.W_OK) and os.access(real.parent, os.W_OK))  # noqa: PTH110


def stamp_if_fixed(path: Path) -> tuple[int, int] | None:
    """Return the size and the time of a store that is read as if it could not change, and None for any other."""
    store, log, _ = files_of(path)
    if not is_read_only(store) or log.exists():
        return None
    return store.stat().st_size, store.stat().st_mtime_ns


def make_private(path: Path) -> None:
    """Take it from other users. A group that may write to it was given it on purpose, and keeps it."""
    for file in files_of(path):
        with suppress(OSError):
            mode = file.stat().st_mode
            file.chmod(mode & (0o660 if mode & stat.S_IWGRP else ONLY_ITS_OWNER))


def _prepare(path: Path) -> None:
    store, *logs = files_of(path)
    # If the file cannot be made, SQLite says why.
    with suppress(OSError):
        os.close(os.open(store, os.O_CREAT | os.O_EXCL | os.O_WRONLY, ONLY_ITS_OWNER))
    # A log that was made while the store was read-only is read-only too, and would bar every write.
    for log in (own for own in logs if not os.access(own, os.W_OK)):
        with suppress(OSError):
            log.chmod(stat.S_IMODE(store.stat().st_mode))


def connect(path: Path) -> sqlite3.Connection:
    _check_sqlite()
    store, log, _ = files_of(path)
    address = f"file:{quote(os.fsencode(store))}"
    if not is_read_only(store):
        _prepare(store)
    elif not log.exists():
        # Told that the file is fixed, SQLite makes no log.
        address += "?immutable=1"
    connection = sqlite3.connect(address, SECONDS_TO_WAIT_FOR_A_WRITER, isolation_level=None, uri=True)
    # Some builds leave what is deleted in the file's free pages unless they are told otherwise.
    connection.execute("PRAGMA secure_delete = ON")
    return connection


def private_copy(connection: sqlite3.Connection) -> sqlite3.Connection:
    """Return a copy in a temporary file that has no name, and close the original."""
    with closing(connection):
        connection.backup(copy := sqlite3.connect("", isolation_level=None))
    return copy
