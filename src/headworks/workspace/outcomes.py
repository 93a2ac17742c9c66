"""What ingestion is told, and what it tells."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from headworks.documents.model import Notice
from headworks.graph.model import StoredDocument
from headworks.messages import Message

DocumentKind = Literal["manual", "table", "response-plan", "standard", "scheme", "triples"]
Progress = Callable[[int, int], None]
"""Told how many files are done, and of how many."""


class Upload(NamedTuple):
    """A file that has a name and no place of its own. It may replace the one document of that name."""

    name: str
    content: Path
    replaces: bool = False


@dataclass(frozen=True)
class Outcome:
    """What became of one file. A refused one has a `cause`, and leaves any older self in the store."""

    file: str
    result: Literal["added", "replaced", "unchanged", "reread", "refused"]
    document: StoredDocument | None = None
    notices: tuple[Notice, ...] = ()
    cause: Message | None = None
