"""A view of a store that keeps still while documents are pouring in."""

import time
from pathlib import Path

from headworks.workspace.workspace import Workspace

# An ingest that has stored nothing for so long is slow, and what it has stored so far is shown.
_PATIENCE_SECONDS = 10


class Steady:
    """Each new document would make a planner load afresh, so during an ingest answers come from one state.

    At any other time nothing is held, since a reader keeps the log from being moved into the store's file.
    """

    def __init__(self, path: Path) -> None:
        self._view, self._live = Workspace(path), Workspace(path)
        self._held: tuple[object, int] | None = None
        self._seen: tuple[object, float] = None, 0

    def workspace(self) -> Workspace:
        """For reading only. It must be called often, since it is what notices that an ingest has ended."""
        (state, is_at_rest), revision = self._live.state(), self._live.history().revision()
        if state != self._seen[0]:
            self._seen = state, time.monotonic()
        has_paused = time.monotonic() - self._seen[1] > _PATIENCE_SECONDS
        if is_at_rest:
            if self._held:
                self._view.release()
            self._held = None
        # What a person decides shows at once, ingest or no ingest.
        elif not self._held or self._held[1] != revision or (has_paused and self._held[0] != state):
            self._view.hold()
            self._held = state, revision
        return self._view

    def close(self) -> None:
        self._view.close()
        self._live.close()
