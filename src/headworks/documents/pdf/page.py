"""What stands on a page, in points from its top left corner."""

from dataclasses import dataclass, field
from typing import NamedTuple

from headworks.documents.notices import NoticeKind


class Glyph(NamedTuple):
    """`base` is the height of the line that it stands on."""

    text: str
    left: float
    right: float
    base: float
    size: float

    @property
    def middle(self) -> float:
        return self.base - 0.35 * self.size


class Rule(NamedTuple):
    """A level line at the height `at`, or an upright one that far across."""

    at: float
    start: float
    end: float


@dataclass
class Page:
    """`is_scan` if its words are only in a picture; any `glyphs` are then some program's reading of it."""

    number: int
    width: float
    height: float
    glyphs: list[Glyph] = field(default_factory=list)
    levels: list[Rule] = field(default_factory=list)
    uprights: list[Rule] = field(default_factory=list)
    is_scan: bool = False
    notices: list[tuple[NoticeKind, str]] = field(default_factory=list)
