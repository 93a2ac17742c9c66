"""Letters into lines, and lines into paragraphs."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from headworks.documents.pdf.page import Glyph
from headworks.text.folding import fold
from headworks.text.formulas import SUPERSCRIPTS

# （1）, 2）, 3、, ①, 第三条, 4.2.4 …, 表3-1 …, a bullet. Not 1.5倍 or 0.6 m.
STARTS_AN_ITEM = re.compile(
    r"\(?\d{1,2}\)|\d{1,2}(?:、|\.(?!\d))|[①-⒇•●■◆▪➢\ufffd\uf000-\uf0ff]"
    r"|\(?[一二三四五六七八九十]{1,3}[)、]|\(?[a-h]\) "
    r"|第[^ ]{1,6}[条章节] |(?:\d{1,2}|[a-z])(?:\.\d{1,2}){2,4}(?![\d.节条])"
    r"|\d{1,2}\.\d{1,2} (?![a-z]{1,3}\b(?<!the)(?<!all))|[续附]?表 ?\d[\d.\-]* |注\d?:"
)
_ENDS_A_SENTENCE = re.compile(r"[。;:!?.][)”]?$")
_CLOSING = "，。、；：！？）》”’%,.;:)]"
_OPENING = "（《“‘(["


def is_wide(letter: str) -> bool:
    return letter >= "\u2e80"


@dataclass(frozen=True)
class Line:
    glyphs: tuple[Glyph, ...]
    page: int

    @cached_property
    def _inked(self) -> list[Glyph]:
        return [glyph for glyph in self.glyphs if glyph.text.strip()]

    @cached_property
    def _main(self) -> Glyph:
        return sorted(self._inked, key=lambda glyph: glyph.size)[3 * len(self._inked) // 4]

    @property
    def size(self) -> float:
        return self._main.size

    @property
    def base(self) -> float:
        return self._main.base

    @property
    def left(self) -> float:
        return self._inked[0].left

    @property
    def right(self) -> float:
        return self._inked[-1].right

    @cached_property
    def text(self) -> str:
        """Chinese is set a little apart from digits and Latin letters, and that is no space."""
        parts, last = [], self.glyphs[0]
        for glyph in self.glyphs:
            widest = 0.7 if is_wide(glyph.text) or is_wide(last.text) else 0.17
            is_apart = glyph.left - last.right > widest * self.size and " " not in (glyph.text, last.text)
            is_raised = glyph.size < 0.9 * self.size and glyph.base < self.base - 0.15 * self.size
            parts.append(" " * is_apart + (glyph.text.translate(SUPERSCRIPTS) if is_raised else glyph.text))
            last = glyph
        return "".join(parts).strip()

    @cached_property
    def first_word(self) -> float:
        """The width of what cannot be broken at its start."""
        glyphs = self.glyphs[self.glyphs.index(self._inked[0]) :]
        for one, other in pairwise(glyphs):
            may_break = is_wide(one.text) or is_wide(other.text) or other.text == " "
            may_break |= other.left - one.right > 0.17 * self.size
            if may_break and other.text not in _CLOSING and one.text not in _OPENING:
                return one.right - self.left
        return self.right - self.left

    def pieces(self, gap: float) -> list["Line"]:
        """Cut wherever its letters stand further apart than so many letters' widths."""
        cuts = {other for one, other in pairwise(self._inked) if other.left - one.right > gap * self.size}
        starts = [0, *(n for n, glyph in enumerate(self.glyphs) if glyph in cuts), len(self.glyphs)]
        return [
            Line(self.glyphs[start:end], self.page)
            for start, end in pairwise(starts)
            if any(g.text.strip() for g in self.glyphs[start:end])
        ]


def lines_of(glyphs: Iterable[Glyph], page: int) -> list[Line]:
    groups: list[list[Glyph]] = []
    tallest = Glyph("", 0, 0, 0, 0)
    for glyph in sorted(glyphs, key=lambda glyph: glyph.middle):
        if not groups or glyph.middle - tallest.middle > 0.55 * max(glyph.size, tallest.size):
            groups.append([])
            tallest = glyph
        tallest = glyph if glyph.size > tallest.size else tallest
        groups[-1].append(glyph)
    ordered = (tuple(sorted(group, key=lambda glyph: glyph.left + glyph.right)) for group in groups)
    return [Line(group, page) for group in ordered if any(glyph.text.strip() for glyph in group)]


def ends_a_sentence(text: str) -> bool:
    return _ENDS_A_SENTENCE.search(fold(text[-2:])) is not None


def was_wrapped(line: Line, following: Line, room: float) -> bool:
    """Whether the next line goes on only because its first word did not fit in the `room` that was left."""
    is_latin = not is_wide(line.text[-1]) or not is_wide(following.text[0])
    if room > following.first_word + 0.3 * line.size * is_latin or abs(line.size - following.size) > 0.15 * line.size:
        return False
    item = STARTS_AN_ITEM.match(fold(following.text))
    # 表3-1 and 4.2.4 may be references, in the middle of a sentence.
    return not (item and (ends_a_sentence(line.text) or item[0].endswith((")", "、", ".")) or room > line.size))


def run_on(lines: Sequence[Line]) -> str:
    """A space stood where Latin words were parted."""
    parts = [lines[0].text]
    for before, line in pairwise(lines):
        is_spaced = not (is_wide(before.text[-1]) or is_wide(line.text[0]) or before.text[-1] in "-/+~–")
        parts.append(" " * is_spaced + line.text)
    return "".join(parts)
