"""How a sheet is shown, whichever format it is stored in. Rows and columns count from 1."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from headworks.documents import symbols
from headworks.documents.marks import mark
from headworks.documents.notices import NoticeKind
from headworks.text.formulas import SUPERSCRIPTS

Place = tuple[int, int]


class Font(NamedTuple):
    """`name` is given only for a font of signs."""

    is_struck: bool = False
    is_raised: bool = False
    is_white: bool = False
    name: str = ""

    def drawn(self, text: str, *, is_shaded: bool) -> str:
        text = symbols.as_drawn(text, self.name) if self.name else text
        if self.is_struck or (self.is_white and not is_shaded):
            return mark("struck" if self.is_struck else "hidden", text)
        return text.translate(SUPERSCRIPTS) if self.is_raised else text


class Style(NamedTuple):
    number_format: str = ""
    font: Font = Font()
    is_shaded: bool = False


class Look(NamedTuple):
    """`number` is what the cell stores, if that is one. `runs` are given for a text in several fonts."""

    style: Style = Style()
    number: float | None = None
    runs: tuple[tuple[str, Font], ...] = ()


class Aside(NamedTuple):
    """Something on a sheet that is no cell's value. With no `kind`, it is the text of a text box."""

    kind: NoticeKind | None
    text: str = ""
    place: Place = (0, 0)


@dataclass
class SheetLooks:
    """`cells` has only those that are not shown plainly. `is_filtered` if a filter has hidden the hidden rows."""

    cells: dict[Place, Look] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    is_filtered: bool = False
    asides: list[Aside] = field(default_factory=list)


def font_of(name: str, *, is_struck: bool, is_raised: bool, is_white: bool) -> Font:
    return Font(is_struck, is_raised, is_white, name if symbols.is_of_signs(name) else "")


def is_plain(style: Style, runs: Iterable[tuple[str, Font]]) -> bool:
    return style[:2] in (("", Font()), ("General", Font())) and all(font == Font() for _, font in runs)
