"""Worker processes that never outlive the one that started them."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.process import BaseProcess

# Windows allows a pool no more than 61.
CORES = min(os.cpu_count() or 1, 61)
SPARE_CORES = max(CORES - 1, 1)


def _follow_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _start() -> None:
    # Reading makes millions of small objects and few cycles; looking for those takes a fifth of the time.
    gc.set_threshold(200_000)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_the_parent, daemon=True).start()


def pool_of(processes: int) -> ProcessPoolExecutor:
    # A fork of a process that has threads, as one that has trained or that serves does, may hang.
    has_threads = "onnxruntime" in sys.modules or threading.active_count() > 1
    context = multiprocessing.get_context("spawn" if has_threads else None)
    return ProcessPoolExecutor(processes, context, initializer=_start)


def _run(work: Callable[..., None], *arguments: object) -> None:
    _start()
    work(*arguments)


def started(work: Callable[..., None], *arguments: object) -> BaseProcess:
    """Return a new process that is doing some work, and that can be ended at any moment."""
    process = multiprocessing.get_context("spawn").Process(target=_run, args=(work, *arguments))
    process.start()
    return process
