"""What ingestion is told, and what it tells."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from headworks.documents.model import Notice
from headworks.graph.model import StoredDocument
from headworks.messages import Message

__all__ = ["DocumentKind", "Notice", "Outcome", "Progress", "Readable", "Upload", "quietly"]
DocumentKind = Literal["manual", "table", "response-plan", "standard", "scheme", "triples"]
Progress = Callable[[int, int], None]
"""Told how many files are done, and of how many."""


def quietly(*_: object) -> None:
    """No progress is shown."""


class Readable(Protocol):
    def read_bytes(self) -> bytes: ...


class Upload(NamedTuple):
    """A file that has a name and no place of its own. If it `replaces`, it is a new edition of its namesake."""

    name: str
    content: Readable
    replaces: bool = False


@dataclass(frozen=True)
class Outcome:
    """What became of one file. A refused one has a `cause`, and leaves any older self in the store.

    `remarks` say how it stands to its other editions, and what became of their corrections. `kept_as` is the id of a
    report or a bill.
    """

    file: str
    result: Literal["added", "replaced", "unchanged", "reread", "refused"]
    document: StoredDocument | None = None
    notices: tuple[Notice, ...] = ()
    cause: Message | None = None
    remarks: tuple[Message, ...] = ()
    kept_as: str = ""
