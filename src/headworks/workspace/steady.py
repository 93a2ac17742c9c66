"""A view of a store that keeps still while documents are pouring in."""

import time
from pathlib import Path

from headworks.workspace.workspace import Workspace

# An ingest that has stored nothing for so long is slow or dead, and is no longer waited for.
_PATIENCE_SECONDS = 10


class Steady:
    """Each new document would make a planner load afresh. So answers come from the store as it last stood at rest."""

    def __init__(self, path: Path) -> None:
        self._held, self._live = Workspace(path), Workspace(path)
        self._shown: object = None
        self._seen: tuple[object, float] = None, 0

    def workspace(self) -> Workspace:
        """For reading only."""
        state, is_at_rest = self._live.state()
        if state != self._seen[0]:
            self._seen = state, time.monotonic()
        is_due = is_at_rest or self._shown is None or time.monotonic() - self._seen[1] > _PATIENCE_SECONDS
        if state != self._shown and is_due:
            self._held.hold()
            self._shown = state
        return self._held

    def close(self) -> None:
        self._held.close()
        self._live.close()
