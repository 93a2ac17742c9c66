"""What a tagger is, whether it is made of patterns or trained."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class Tag(NamedTuple):
    """A labelled stretch of a text, by offsets into it."""

    start: int
    end: int
    label: str


class Tagger(Protocol):
    def tag(self, text: str) -> Sequence[Tag]:
        """In order, with none overlapping another."""
        ...
