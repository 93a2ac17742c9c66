"""Running the store's jobs, each in a process of its own. A job that a stop or a kill cut short is taken up again."""

import os
import threading
import time
from collections import Counter
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path

from headworks.messages import HeadworksError, Message
from headworks.workspace import Workspace
from headworks.workspace.jobs import Jobs, Work
from headworks.workspace.outcomes import Outcome
from headworks.workspace.processes import SPARE_CORES, started

# Each kind of job has a queue, so that a bill never waits for a report. Changes to the documents keep their order.
_QUEUES: dict[tuple[Work, ...], int] = {
    ("documents", "reread", "remove", "examples", "remove-examples"): 1,
    ("reports",): 3,
    ("bills",): 3,
}
_SECONDS_WHILE_BUSY, _SECONDS_WHILE_IDLE, _MOST_DEATHS = 0.1, 2, 2


def _work(store: Path, job_id: str) -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    try:
        with Workspace(store) as workspace:
            workspace.jobs().run(job_id, SPARE_CORES)
    except HeadworksError:
        # Not even the failure could be recorded, as on a full disk. The job stays due, and is tried again.
        time.sleep(_SECONDS_WHILE_IDLE)


class Runner:
    def __init__(self, store: Path) -> None:
        self._store, self._running = store, dict[str, BaseProcess]()
        self._deaths = Counter[tuple[str, int | None]]()
        self._woken, self._is_stopping = threading.Event(), False
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def wake(self) -> None:
        """Say that a job may have become due."""
        self._woken.set()

    def _blame(self, jobs: Jobs, job_id: str) -> None:
        """A file that kills its reader twice is refused, so that the others can go in."""
        number, cause = jobs.file_in_hand(job_id), Message.of("error.reader_killed")
        self._deaths[job_id, number] += 1
        if self._deaths[job_id, number] < _MOST_DEATHS:
            return
        if number is None:
            jobs.fail(job_id, cause)
        else:
            jobs.settle(job_id, number, Outcome("", "refused", cause=cause))

    def _turn(self, jobs: Jobs) -> None:
        for job_id, process in list(self._running.items()):
            if process.exitcode is not None:
                if process.exitcode:
                    self._blame(jobs, job_id)
                jobs.let_go(job_id)
                del self._running[job_id]
        for works, most_at_once in _QUEUES.items():
            while due := jobs.claim(works, most_at_once, self._running):
                try:
                    self._running[due] = started(_work, self._store, due)
                except OSError as error:
                    jobs.fail(due, Message.of("error.system", cause=error))
                    jobs.let_go(due)

    def _watch(self) -> None:
        with Workspace(self._store) as workspace:
            while not self._is_stopping:
                # The store may be busy or full now, and not at the next turn.
                with suppress(HeadworksError):
                    self._turn(workspace.jobs())
                self._woken.wait(_SECONDS_WHILE_BUSY if self._running else _SECONDS_WHILE_IDLE)
                self._woken.clear()
            for job_id, process in self._running.items():
                process.terminate()
                process.join()
                with suppress(HeadworksError):
                    workspace.jobs().let_go(job_id)

    def close(self) -> None:
        self._is_stopping = True
        self.wake()
        self._thread.join()
