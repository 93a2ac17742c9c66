"""Where work is done, so that slow work never stands before quick work.

A store's connection, and what is loaded from it, belong to one thread. So each lane is a thread with its own.
"""

import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from queue import LifoQueue
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from headworks.graph.keeping import User
from headworks.messages import HeadworksError
from headworks.workspace import Workspace
from headworks.workspace.processes import pool_of
from headworks.workspace.steady import Steady

Answer = TypeVar("Answer")
Held = TypeVar("Held", Workspace, Steady)
Given = ParamSpec("Given")
_SHARED_LANES = 4


class _Lane(Generic[Held]):
    def __init__(self, kind: Callable[[Path], Held], store: Path) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._held: Held = self._thread.submit(kind, store).result()

    def do(self, work: Callable[[Held], Answer]) -> Answer:
        return self._thread.submit(work, self._held).result()

    def close(self) -> None:
        self._thread.submit(self._held.close)
        self._thread.shutdown()


_opened = cache(Workspace)


def _in_the_process(store: Path, work: Callable[..., Answer], arguments: Any, options: Any) -> Answer:
    return work(_opened(store), *arguments, **options)


def _warm(workspace: Workspace) -> None:
    with suppress(HeadworksError):
        workspace.plan("K1+000 渗水")


class Lanes:
    def __init__(self, store: Path) -> None:
        self._quick, self._door = _Lane(Steady, store), _Lane(Workspace, store)
        # After the threads, so that the pool knows not to fork.
        self._store, self._process, self._lock = store, pool_of(1), threading.Lock()
        self._all = [_Lane(Workspace, store) for _ in range(_SHARED_LANES)]
        # The lane that was last used has the most loaded.
        self._free: LifoQueue[_Lane[Workspace]] = LifoQueue()
        for lane in self._all:
            self._free.put(lane)
        self.ask(_warm)

    def users(self) -> list[User]:
        return self._door.do(lambda workspace: workspace.accounts().all())

    def ask(self, work: Callable[[Workspace], Answer]) -> Answer:
        """For plans and responses, which people wait for in an emergency."""
        return self._quick.do(lambda steady: work(steady.workspace()))

    def use(self, work: Callable[[Workspace], Answer]) -> Answer:
        lane = self._free.get()
        try:
            return lane.do(work)
        finally:
            self._free.put(lane)

    def think(
        self, work: Callable[Concatenate[Workspace, Given], Answer], /, *arguments: Given.args, **options: Given.kwargs
    ) -> Answer:
        """In another process, for what may take many seconds. `work` must be a function of a module."""
        process = self._process
        try:
            return process.submit(_in_the_process, self._store, work, arguments, options).result()
        except BrokenExecutor as error:
            with self._lock:
                self._process = pool_of(1) if self._process is process else self._process
            raise HeadworksError("error.reader_failed", cause="the reader was killed") from error

    def close(self) -> None:
        self._process.shutdown(cancel_futures=True)
        self._quick.close()
        for lane in (self._door, *self._all):
            lane.close()
