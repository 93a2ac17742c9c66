"""What the objects behind a `Workspace` share. Each has one topic, and loads what that needs only when it is asked."""

import getpass
import os
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from headworks.graph.mending import Change, Draft
from headworks.graph.store import Store

AnyPath = str | os.PathLike[str]
Value = TypeVar("Value")


class Topic:
    def __init__(self, store: Store) -> None:
        self._store, self._graph = store, store.graph


class Loaded(Generic[Value]):
    """Something that is slow to load from a store, kept for as long as its key stays the same."""

    def __init__(self) -> None:
        self._kept: tuple[object, Value] | None = None

    def get(self, key: object, load: Callable[[], Value]) -> Value:
        if self._kept is None or self._kept[0] != key:
            self._kept = key, load()
        return self._kept[1]


def follow(draft: Draft, change: Change) -> None:
    """Only a manual has facts that follow from others."""
    from headworks.emergency.manual import following

    following.follow(draft, change)


def open_store(path: Path) -> Store:
    return Store(path, follow)


def login_name() -> str:
    """It is empty where the system has no name for this user, as in some containers."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return ""
