"""Temporary files and folders. What a killed process left is removed by the next that works in the same place.

`tempfile` is not used to make them: on Windows it never returns from a folder that the user may not write to.
"""

import os
import platform
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from headworks.files.liveness import Mark


def _prefix() -> str:
    """It names this computer, since a process's number means nothing on another that shares the folder."""
    return f".headworks-{zlib.crc32(platform.node().encode(errors='replace')):08x}-"


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()


def sweep(folder: Path) -> None:
    for path in folder.glob(f"{_prefix()}*"):
        with suppress(ValueError):
            process, moment, _ = path.name.removeprefix(_prefix()).split("-")
            if not Mark(int(process), int(moment)).is_alive():
                _remove(path)


@contextmanager
def scratch_path(folder: Path) -> Iterator[Path]:
    """Yield an unused, hidden path in a folder. Whatever stands there at the end is removed."""
    sweep(folder)
    mark = Mark.now()
    path = folder / f"{_prefix()}{mark.process}-{int(mark.moment)}-{os.urandom(4).hex()}"
    try:
        yield path
    finally:
        _remove(path)


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """Yield an empty folder that only its owner can read; by default, among the system's temporary files."""
    from tempfile import gettempdir

    with scratch_path(parent or Path(gettempdir())) as path:
        path.mkdir(0o700)
        yield path
