"""How a reader marks, within a text, what it could not read and what it left out. `Outline` removes the marks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from headworks.documents.notices import GAP, GAPS, LEFT_OUT, NoticeKind
from headworks.text.formulas import without_seams

# Unicode keeps these three codes for a program's own use.
_MARK = re.compile(f"\ufdd0({'|'.join((*GAPS, *LEFT_OUT, 'figure'))})\ufdd1([^\ufdd0-\ufdd2]*)\ufdd2")
_LINE_END = re.compile(r"[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_WIDEST_LOGO, _TALLEST_LOGO = 230, 90
PICTURE = "\ufffc"
"""A picture, for a reader that has room for only one character."""
ANY_MARK = re.compile(f"[\ufdd0-\ufdd2{PICTURE}{GAP}\u2063]")


class Mark(NamedTuple):
    kind: str
    text: str


def mark(kind: NoticeKind, text: str = "") -> str:
    """Return what to write in place of some content. `text` is as much of that content as is known."""
    return f"\ufdd0{kind}\ufdd1{_LINE_END.sub(' ', all_words(text))}\ufdd2"


def may_be_a_logo(width: float, height: float) -> bool:
    """Return whether a picture above all of a file's text is too small for a table. Its size is in points."""
    return 0 < width <= _WIDEST_LOGO and 0 < height <= _TALLEST_LOGO


def all_words(text: str) -> str:
    """Return a marked text with the words of its marks, to be shown in a notice."""
    return ANY_MARK.sub("", _MARK.sub(r"\2", without_seams(text)))


def shown(text: str) -> str:
    """Return a marked text as it is read. A gap keeps its place, so that the words around it do not run together.

    >>> shown(f"厚{mark('struck', '6')}400mm，宽{mark('equation')}m")
    '厚400mm，宽\ufffdm'
    """
    return ANY_MARK.sub(GAP, without_seams(_MARK.sub(lambda found: GAP if found[1] in GAPS else "", text)))


def marks_in(text: str) -> Iterator[Mark]:
    """Yield each mark. Neighbours of one kind are one, as a word is that was typed in several runs."""
    last, end = None, 0
    for found in _MARK.finditer(text):
        if last and last.kind == found[1] and end == found.start():
            last = Mark(last.kind, last.text + found[2])
        else:
            yield from filter(None, [last])
            last = Mark(found[1], found[2])
        end = found.end()
    yield from filter(None, [last])
    rest = _MARK.sub("", text)
    if PICTURE in rest:
        yield Mark("picture", "")
    if sign := re.search(f"[\ufdd0-\ufdd2{GAP}]", rest):
        yield Mark("sign", rest[max(sign.start() - 10, 0) : sign.end() + 10])
