"""The store as a whole: its state, a steady view of it, and its backups."""

from pathlib import Path

from headworks.graph import backup
from headworks.workspace.topic import AnyPath, Topic, follow


def restore(path: AnyPath, store: AnyPath) -> Path | None:
    """Make a store what a backup was, but for its accounts. Returns where the store was saved, if there was one."""
    return backup.restore(Path(path), Path(store).expanduser(), follow)


class Upkeep(Topic):
    def state(self) -> tuple[object, bool]:
        """What changes whenever the store does; and whether it is at rest, with no ingest running."""
        with self._store.reading() as state:
            return state, self._store.is_at_rest()

    def hold(self) -> None:
        """Answer from the store as it now stands, until this or `release` is called. Nothing can be written."""
        self._store.hold()

    def release(self) -> None:
        """Answer from the live store again. While it is held, its file alone is not a whole copy."""
        self._store.release()

    def back_up(self, path: AnyPath) -> None:
        """Copy the whole store to a new file, for `restore`, and verify the copy. Others may go on using it."""
        backup.back_up(self._store.path, Path(path))
