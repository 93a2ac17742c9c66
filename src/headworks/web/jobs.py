"""Changes to the documents: one at a time, in the background, in a process of their own."""

import multiprocessing
import os
import secrets
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from headworks.messages import HeadworksError, Message
from headworks.workspace import Workspace
from headworks.workspace.outcomes import Outcome, Progress
from headworks.workspace.processes import SPARE_CORES, pool_of

Work = Callable[[Workspace, int, Progress], list[Outcome]]
"""Given the store, a number of processes, and what to tell of its progress. It must be possible to pickle it."""
_MOST_KEPT = 50
_DONE, _TOTAL, _STOP = range(3)
_counts: Any = None


@dataclass(frozen=True)
class Job:
    """`done` of `total` files are read. A job can be "done" with some of its `files` refused."""

    id: str
    state: Literal["waiting", "running", "done", "failed"] = "waiting"
    done: int = 0
    total: int = 0
    files: tuple[Outcome, ...] = ()
    error: Message | None = None


def _prepare(counts: Any) -> None:
    global _counts
    _counts = counts
    if hasattr(os, "nice"):
        os.nice(10)


def _progress(done: int, total: int) -> None:
    _counts[_DONE], _counts[_TOTAL] = done, total
    if _counts[_STOP]:
        raise HeadworksError("error.stopped")


def _work(store: Path, work: Work) -> list[Outcome]:
    with Workspace(store) as workspace:
        return work(workspace, SPARE_CORES, _progress)


class Jobs:
    def __init__(self, store: Path) -> None:
        self._store, self._queue = store, ThreadPoolExecutor(1)
        self._jobs: dict[str, Job] = {}
        self._counts = multiprocessing.get_context("spawn").RawArray("i", 3)

    def _run(self, job: Job, work: Work, folder: TemporaryDirectory[str] | None) -> None:
        self._counts[_DONE] = self._counts[_TOTAL] = 0
        self._jobs[job.id] = replace(job, state="running")
        try:
            with pool_of(1, partial(_prepare, self._counts)) as process:
                files = tuple(process.submit(_work, self._store, work).result())
            ended = Job(job.id, "done", len(files), len(files), files)
        except HeadworksError as error:
            ended = replace(job, state="failed", error=error.message)
        except Exception as error:  # Or the job would seem to run for ever.
            cause = "the reader was killed" if isinstance(error, BrokenExecutor) else repr(error)[:200]
            ended = replace(job, state="failed", error=Message.of("error.reader_failed", cause=cause))
        if folder:
            folder.cleanup()
        self._jobs[job.id] = ended

    def start(self, work: Work, folder: TemporaryDirectory[str] | None = None) -> Job:
        """`folder` is removed when the job ends."""
        job = Job(secrets.token_hex(8))
        for old in [own for own in self.all() if own.state in ("done", "failed")][:-_MOST_KEPT]:
            self._jobs.pop(old.id, None)
        self._jobs[job.id] = job
        self._queue.submit(self._run, job, work, folder)
        return job

    def all(self) -> list[Job]:
        """The oldest first."""
        counts = {"done": self._counts[_DONE], "total": self._counts[_TOTAL]}
        return [replace(job, **counts) if job.state == "running" else job for job in list(self._jobs.values())]

    def get(self, job_id: str) -> Job:
        if found := [job for job in self.all() if job.id == job_id]:
            return found[0]
        raise HeadworksError("error.no_job")

    def close(self) -> None:
        """The job in hand stops after its present document."""
        self._counts[_STOP] = 1
        self._queue.shutdown(cancel_futures=True)
