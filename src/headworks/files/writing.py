"""A file that appears whole or not at all, and never in place of a store."""

import errno
import os
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO
from urllib.parse import quote

from headworks.files.scratch import scratch_path
from headworks.messages import HeadworksError, writing_to

_SMALLEST_DATABASE = 512


def _is_a_database(path: Path) -> bool:
    """SQLite is asked, since opening and closing the file here would drop this process's locks on it."""
    if not (path.is_file() and path.stat().st_size >= _SMALLEST_DATABASE):
        return False
    try:
        with closing(sqlite3.connect(f"file:{quote(os.fsencode(path))}?immutable=1", uri=True)) as database:
            database.execute("PRAGMA schema_version")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorname not in ("SQLITE_NOTADB", "SQLITE_CANTOPEN")
    return True


def check_is_no_store(path: Path) -> None:
    """Refuse a store, a backup, and the log beside either, under whatever name or link they are reached."""
    real = Path(os.path.realpath(path))
    with writing_to(path):
        if _is_a_database(real) or _is_a_database(Path(re.sub("-(?:wal|shm|journal)$", "", str(real)))):
            raise HeadworksError("error.would_overwrite_store", path=path)


@contextmanager
def written(path: Path, *, may_replace: bool = True) -> Iterator[IO[bytes]]:
    """Yield a file to fill. It takes the place of `path` only once it is whole and on the disk."""
    with writing_to(path):
        if not may_replace and os.path.lexists(path):
            raise FileExistsError
        if path.exists() and not path.is_file():
            # A pipe or a device has no contents to lose, and must stay what it is.
            with path.open("wb") as stream:
                yield stream
            return
        check_is_no_store(path)
        real = Path(os.path.realpath(path))
        if real.exists() and not os.access(real, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        with scratch_path(real.parent) as part:
            with part.open("xb") as file:
                if real.exists():
                    shutil.copymode(real, part)
                yield file
                file.flush()
                os.fsync(file.fileno())
            part.replace(real)


def write_file(path: Path, content: bytes, *, may_replace: bool = True) -> None:
    with written(path, may_replace=may_replace) as file:
        file.write(content)
