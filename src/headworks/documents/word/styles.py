"""What a paragraph's or a run's style says, with what it inherits."""

import re
from collections.abc import Iterable, Iterator

from headworks.documents.word.names import VAL, Element, W, value_of

_HEADING = re.compile(r"(?:heading|标题) ?([1-9])", re.IGNORECASE)
_LONGEST_CHAIN = 20


class Styles:
    def __init__(self, styles: Element | None) -> None:
        self._styles = {} if styles is None else {own.get(f"{W}styleId"): own for own in styles.iter(f"{W}style")}

    def _chain(self, name: str | None) -> Iterator[Element]:
        for _ in range(_LONGEST_CHAIN):
            if name is None or name not in self._styles:
                return
            yield self._styles[name]
            name = value_of(self._styles[name], "basedOn")

    def says(self, name: str | None, *path: str) -> str | None:
        return next((said for style in self._chain(name) if (said := value_of(style, *path)) is not None), None)

    def settings(self, name: str | None, setting: str) -> Iterator[Element]:
        """Yield each use of a setting anywhere in a style, and then in those that it is based on."""
        return (own for style in self._chain(name) for own in style.iter(W + setting))

    def have_white_letters(self) -> bool:
        of_letters = (name for name, style in self._styles.items() if style.get(f"{W}type") in ("character", None))
        return any((self.says(name, "rPr", "color") or "").upper() == "FFFFFF" for name in of_letters)

    def heading_level(self, name: str | None) -> int:
        """Return the level of a style that Word calls a heading."""
        heading = _HEADING.fullmatch(self.says(name, "name") or "")
        return int(heading[1]) if heading else 0

    def outline_level(self, name: str | None) -> str | None:
        """Return the level, counted from 0, that a style gives or inherits. Level 9 is that of body text."""
        for style in self._chain(name):
            heading = _HEADING.fullmatch(value_of(style, "name") or "")
            if level := value_of(style, "pPr", "outlineLvl") or (heading and str(int(heading[1]) - 1)):
                return level
        return None

    def having(self, uses: Iterable[Element], *path: str) -> dict[str | None, str]:
        """Of the styles that are used: a file may define hundreds."""
        names = {use.get(VAL) for use in uses}
        return {name: said for name in names if (said := self.says(name, *path)) is not None}
