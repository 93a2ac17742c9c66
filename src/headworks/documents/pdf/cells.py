"""A box's lines as a cell's paragraphs. A PDF does not say which lines were wrapped, and which stand apart."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from headworks.documents.model import Cell
from headworks.documents.pdf.grid import Box, Grid
from headworks.documents.pdf.lines import STARTS_AN_ITEM, Line, ends_a_sentence, is_wide, run_on, was_wrapped
from headworks.text.folding import fold, name_key

# 6.1, 4-10, K15+125～K16+140
_A_FIGURE = re.compile(r"[a-z]{0,3}[\d.+\-~/ k]*\d")
_A_WHOLE_CHAINAGE = re.compile(r"\+(?:\d{3}(?:\.\d+)?|\d\d\.\d+)$")
_HALF_A_CHAINAGE = re.compile(r"\d\+\d\d?$")
_HALF_A_NUMBER = re.compile(r"\d\+\d\d?$|(?:\+\d{3}|(?:^|,)\d)\.$")
_AN_OPEN_END, _AN_OPEN_START = re.compile(r"\d ?[+~至]$"), re.compile(r"[+~] ?[a-z]{0,3}\d")
_A_CHAINAGE = re.compile(r"[a-z]{1,3} ?\d|\d+\+")
_UNFINISHED = ("+", "~", "-", "、", ",", "(", "至")


def is_half_a_value(line: Line) -> bool:
    return any(pattern.search(fold(line.text)) for pattern in (_HALF_A_CHAINAGE, _AN_OPEN_END))


def is_unfinished(line: Line) -> bool:
    return fold(line.text).endswith(_UNFINISHED) or is_half_a_value(line)


def _is_one_number(one: str, other: str) -> bool:
    """K15+1 above 25, or 8. above 8."""
    one, other = fold(one[-20:]), fold(other)
    return bool(_HALF_A_NUMBER.search(one)) and other[0].isdecimal() and not _A_CHAINAGE.match(other)


def must_go_on(line: Line, following: Line) -> bool:
    """K15+125～ and K15+1 cannot be the end of a value."""
    one, other = fold(line.text), fold(following.text)
    if _HALF_A_CHAINAGE.search(one):
        return _is_one_number(one, other)
    return bool(_AN_OPEN_END.search(one) or _AN_OPEN_START.match(other))


def is_cut_short(line: Line, following: Line, room: float) -> bool:
    """Within a word or a number, as happens only to one that is wider than its cell."""
    first = following.glyphs[0]
    is_one_word = " " not in line.text and line.text[-1].isascii() and following.text[0].isascii()
    return is_one_word and room < first.right - first.left + 0.5


class Known:
    """The document's own cells, as a guide to what stands alone and how a name ends."""

    def __init__(self, grids: Iterable[Grid], prose: Iterable[Line]) -> None:
        self._texts, self._endings, self._joints = Counter[str](), Counter[str](), Counter[str]()
        self._joints.update(line.text[at : at + 3] for line in prose for at in range(len(line.text) - 2))
        for box in (box for grid in grids for box in grid.boxes):
            self._texts[name_key(box.text)] += 1
            for line in box.lines:
                self._endings[line.text[-2:]] += line is box.lines[-1] or box.room_beside(line) > 2 * line.size
                self._joints.update(line.text[at : at + 3] for at in range(len(line.text) - 2))

    def has(self, text: str, times: int = 1) -> bool:
        return self._texts[name_key(text)] >= times

    def parts(self, one: str, other: str) -> bool:
        """Whether two lines look like two names: 甲河倒虹吸 above 乙河倒虹吸."""
        is_alike = one[-2:] == other[-2:] or one[:2] == other[:2] or one[-1] in "）)" or self._endings[one[-2:]] > 2
        return len(one) > 2 < len(other) and is_alike and not self._joints[one[-2:] + other[0]]


def _are_two_places(one: str, other: str) -> bool:
    return bool(_A_WHOLE_CHAINAGE.search(fold(one[-20:])) and _A_CHAINAGE.match(fold(other)))


def goes_on(line: Line, following: Line, room: float, known: Known | None) -> bool:
    """`known` is given for a cell that may be a list of names."""
    one, other = fold(line.text), fold(following.text)
    if STARTS_AN_ITEM.match(other) and not other[0].isdecimal():
        return False
    # Text may be indented on the right too.
    is_a_tail = len(other) <= 2 and len(one) > 8
    is_mid_sentence = (is_a_tail or not known) and is_wide(line.text[-1]) and not ends_a_sentence(one)
    if not was_wrapped(line, following, room - 2 * line.size * is_mid_sentence) or _are_two_places(one, other):
        return False
    if _A_FIGURE.fullmatch(one) and _A_FIGURE.fullmatch(other) and other[0] not in "~+.-":
        # The rest of a number is not of the same shape as its start, nor the next serial number.
        is_alike = re.sub(r"\d+", "0", one) == re.sub(r"\d+", "0", other)
        is_whole = one.isdecimal() and other.isdecimal() and len(one + other) < 12 and int(other) - int(one) != 1
        return is_cut_short(line, following, room) and (is_whole or not is_alike)
    return not (known and is_wide(line.text[-1]) and other[0] != "(" and known.parts(line.text, following.text))


def _paragraphs(box: Box, known: Known) -> Iterator[tuple[str, int]]:
    pitch = min((b.base - a.base for a, b in pairwise(box.lines) if a.page == b.page), default=0)
    is_prose = re.search("[，。；,;]", box.text) is not None
    text, page = box.lines[0].text, box.lines[0].page
    for line, following in pairwise(box.lines):
        room = box.room_beside(line)
        is_close = line.page != following.page or following.base - line.base < pitch + 0.4 * line.size
        is_close &= not _are_two_places(text, following.text)
        if _is_one_number(text, following.text):
            text += following.text
        elif must_go_on(line, following) or (is_close and goes_on(line, following, room, None if is_prose else known)):
            is_one = is_cut_short(line, following, room)
            text += following.text if is_one else run_on((line, following))[len(line.text) :]
        else:
            yield text, page
            text, page = following.text, following.page
    yield text, page


def cells_of(grid: Grid, page: int, known: Known) -> Iterator[Cell]:
    for box in sorted(grid.boxes, key=lambda box: (box.row, box.column)):
        texts, pages = zip(*(_paragraphs(box, known) if box.lines else [("", page)]), strict=True)
        if box.is_clipped and (is_unfinished(box.lines[-1]) or box.room_beside(box.lines[-1]) < box.lines[-1].size):
            texts = (*texts[:-1], f"{texts[-1]}…")
        page, extent = pages[0], (box.row_end - box.row, box.column_end - box.column)
        yield Cell(box.row + 1, box.column + 1, texts, *extent, pages, box.is_clipped)
