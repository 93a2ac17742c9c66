"""Where work is done, so that slow work never stands before quick work.

A store's connection, and what is loaded from it, belong to one thread. So each thread and process has its own.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import copy_context
from functools import cache
from pathlib import Path
from queue import LifoQueue
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from headworks.messages import HeadworksError
from headworks.workspace import Workspace
from headworks.workspace.processes import pool_of
from headworks.workspace.results import User
from headworks.workspace.steady import Steady

Answer = TypeVar("Answer")
Held = TypeVar("Held", Workspace, Steady)
Given = ParamSpec("Given")
Lane = TypeVar("Lane")
_LANES_OF_A_KIND, _SECONDS_BETWEEN_LOOKS = 4, 0.2


class _Thread(Generic[Held]):
    def __init__(self, kind: Callable[[Path], Held], store: Path) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._held: Held = self._thread.submit(kind, store).result()

    def do(self, work: Callable[[Held], Answer]) -> Answer:
        # The request's context says that messages are for a page.
        return self._thread.submit(copy_context().run, work, self._held).result()

    def close(self) -> None:
        self._thread.submit(self._held.close)
        self._thread.shutdown()


_opened = cache(Workspace)


def _in_the_process(store: Path, work: Callable[..., Answer], arguments: Any, options: Any) -> Answer:
    return work(_opened(store), *arguments, **options)


class _Process:
    """It starts when it is first needed, and again after it has died."""

    def __init__(self, store: Path) -> None:
        self._store = store
        self._pool: ProcessPoolExecutor | None = None

    def do(self, work: Callable[..., Answer], arguments: Any, options: Any) -> Answer:
        self._pool = self._pool or pool_of(1)
        try:
            return self._pool.submit(_in_the_process, self._store, work, arguments, options).result()
        except BrokenExecutor as error:
            self._pool = None
            raise HeadworksError("error.reader_killed") from error

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


class _Shared(Generic[Lane]):
    """The free lane that was last used is taken first, since it has the most loaded."""

    def __init__(self, lanes: Sequence[Lane]) -> None:
        self.all, self._free = lanes, LifoQueue[Lane]()
        for lane in lanes:
            self._free.put(lane)

    @contextmanager
    def one(self) -> Iterator[Lane]:
        lane = self._free.get()
        try:
            yield lane
        finally:
            self._free.put(lane)


def _warm(workspace: Workspace) -> None:
    with suppress(HeadworksError):
        workspace.plan("K1+000 渗水")


class Lanes:
    def __init__(self, store: Path) -> None:
        self._quick, self._door = _Thread(Steady, store), _Thread(Workspace, store)
        self._threads = _Shared([_Thread(Workspace, store) for _ in range(_LANES_OF_A_KIND)])
        self._for_reviews, self._for_the_rest = (
            _Shared([_Process(store) for _ in range(_LANES_OF_A_KIND)]) for _ in range(2)
        )
        self.ask(_warm)
        self._closing, self._watcher = threading.Event(), threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def _watch(self) -> None:
        """Have the steady view notice when an ingest begins or ends, though nobody asks it anything."""
        while not self._closing.wait(_SECONDS_BETWEEN_LOOKS):
            with suppress(HeadworksError):
                self._quick.do(Steady.workspace)

    def users(self) -> list[User]:
        return self._door.do(lambda workspace: workspace.accounts().all())

    def revision(self) -> int:
        return self._door.do(lambda workspace: workspace.history().revision())

    def ask(self, work: Callable[[Workspace], Answer]) -> Answer:
        """For plans and responses, which people wait for in an emergency."""
        return self._quick.do(lambda steady: work(steady.workspace()))

    def use(self, work: Callable[[Workspace], Answer]) -> Answer:
        with self._threads.one() as lane:
            return lane.do(work)

    def think(
        self, work: Callable[Concatenate[Workspace, Given], Answer], /, *arguments: Given.args, **options: Given.kwargs
    ) -> Answer:
        """In another process, for what may take some seconds. `work` must be a function of a module."""
        with self._for_the_rest.one() as lane:
            return lane.do(work, arguments, options)

    def review(
        self, work: Callable[Concatenate[Workspace, Given], Answer], /, *arguments: Given.args, **options: Given.kwargs
    ) -> Answer:
        """The same for reviews, which may take minutes, and so have processes of their own."""
        with self._for_reviews.one() as lane:
            return lane.do(work, arguments, options)

    def close(self) -> None:
        self._closing.set()
        self._watcher.join()
        for process in (*self._for_reviews.all, *self._for_the_rest.all):
            process.close()
        self._quick.close()
        for thread in (self._door, *self._threads.all):
            thread.close()
