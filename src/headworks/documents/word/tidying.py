"""A document's body, made into what a reader sees: changes accepted, signs as text, and each text box once."""

import re

from lxml import etree

from headworks.documents.outline import SUPERSCRIPTS
from headworks.documents.word.names import TBL, TC, TR, VAL, Element, M, P, R, T, W, new_text, text_of, value_of
from headworks.documents.word.styles import Styles

# A run's fonts and sizes, unless it is raised, hidden or changed; borders; and spacing. They are most of a manual's
# XML, and parsing is much faster without.
LOOKS = re.compile(
    rb"<w:(?:rPr>(?:<w:(?!v|del |ins |moveFrom |rStyle|position)[^<>]*+(?<=/)>)*+</w:rPr>"
    rb"|tcBorders>(?:<w:[^<>]*+(?<=/)>)*+</w:tcBorders>"
    rb"|(?:jc|tcW|spacing|vAlign|widowControl|hideMark|shd|snapToGrid|adjustRightInd|autoSpaceD[EN])\b[^<>]*+(?<=/)>)"
)
_CHANGES = tuple(f"{W}{name}" for name in ("ins", "del", "moveFrom", "moveTo", "cellDel"))
# Tab stops, what tracked changes replaced, a word's reading, and the second copy that Word keeps of each text box.
_NOT_TEXT = (
    *(f"{W}{name}" for name in ("tabs", "tcPrChange", "trPrChange", "pPrChange", "rPrChange", "rt")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)
_WRAPPERS = tuple(f"{W}{name}" for name in ("sdt", "sdtContent", "customXml", "ins", "moveTo"))
# The Symbol font's signs, by their codes.
_SYMBOLS = dict(zip(b"\xa3\xb3\xb4\xb1\xb0\xb9\xbb\xb8\xd7-<>=+~%", "≤≥×±°≠≈÷·-<>=+~%", strict=True))
_SYMBOLS |= dict(zip(b"abcdefghlmnpqrstwxDFSW", "αβχδεφγηλμνπθρστωξΔΦΣΩ", strict=True))
_LEAST_RISE_IN_HALF_POINTS = 4


def _drop(element: Element | None) -> None:
    if element is not None and (parent := element.getparent()) is not None:
        parent.remove(element)


def _around(element: Element, *tags: str) -> Element | None:
    return next(element.iterancestors(*tags), None)


def _accept_changes(body: Element) -> bool:
    changes, joined = list(body.iter(*_CHANGES)), []
    for change in (own for own in changes if own.tag not in _WRAPPERS):
        holder = change.getparent()
        if holder is not None and holder.tag == f"{W}rPr":
            joined.append(_around(change, P, R))
        else:
            whole = holder is not None and holder.tag in (f"{W}trPr", f"{W}tcPr")
            _drop(_around(change, TR, TC) if whole else change)
    # A paragraph whose mark was deleted runs on into the next. The last comes first, so that each run moves once.
    for paragraph in reversed(joined):
        following = None if paragraph is None or paragraph.tag != P else next(paragraph.itersiblings(P, TBL), None)
        if paragraph is not None and following is not None and following.tag == P:
            following[:0] = [child for child in paragraph if child.tag != f"{W}pPr"]
            _drop(paragraph)
    return bool(changes)


def _raise(element: Element | None) -> None:
    """Keep 10⁴ from reading as 104."""
    for text in () if element is None or element.tag == P else element.iter(T):
        text.text = (text.text or "").translate(SUPERSCRIPTS)


def _write_formulas(body: Element) -> None:
    for text in list(body.iter(f"{M}t")):
        text.tag = T
    for part in list(body.iter(f"{M}sup", f"{M}num", f"{M}den", f"{M}rad", f"{M}d")):
        if part.tag == f"{M}sup":
            _raise(part)
        else:
            opening = {f"{M}den": "/", f"{M}rad": "√"}.get(str(part.tag), "")
            is_plain = part.tag != f"{M}d" and text_of(part).replace(".", "").isalnum()
            part.insert(0, new_text(opening + "(" * (not is_plain)))
            part.append(new_text(")" * (not is_plain)))


def _write_signs(body: Element, styles: Styles) -> None:
    marks = list(body.iter(*(f"{W}{name}" for name in ("vertAlign", "rStyle", "position", "vanish", "sym"))))
    by_style = styles.having((mark for mark in marks if mark.tag == f"{W}rStyle"), "rPr", "vertAlign")
    for mark in marks:
        said, run = mark.get(VAL, ""), _around(mark, R, P)
        if mark.tag == f"{W}sym":
            code = int(mark.get(f"{W}char", "0"), 16) & 0xFF if mark.get(f"{W}font") == "Symbol" else 0
            mark.tag, mark.text = T, _SYMBOLS.get(code, "□")
        elif mark.tag == f"{W}vanish":
            _drop(run if run is not None and run.tag == R and said not in ("0", "false") else None)
        elif mark.tag == f"{W}position":
            # Whole lines are often lifted to sit level with a formula.
            before = None if run is None else next(run.itersiblings(R, preceding=True), None)
            is_lifted = said.isdecimal() and int(said) >= _LEAST_RISE_IN_HALF_POINTS
            if is_lifted and before is not None and value_of(before, "rPr", "position") != said and run is not None:
                _raise(run if re.fullmatch(r"-?\d{1,2}", text_of(run)) else None)
        elif (by_style.get(said) if mark.tag == f"{W}rStyle" else said) == "superscript":
            _raise(run)


def tidy(body: Element, styles: Styles) -> bool:
    """True if it had tracked changes."""
    etree.strip_elements(body, *_NOT_TEXT, with_tail=False)
    had_changes = _accept_changes(body)
    # An unfilled content control shows only its prompt.
    for prompt in list(body.iter(f"{W}showingPlcHdr")):
        control = _around(prompt, f"{W}sdt") if prompt.get(VAL) not in ("0", "false") else None
        for text in () if control is None else control.iter(T):
            text.text = ""
    etree.strip_elements(body, f"{W}sdtPr", with_tail=False)
    etree.strip_tags(body, *_WRAPPERS)
    _write_formulas(body)
    _write_signs(body, styles)
    for box in reversed(list(body.iter(f"{W}txbxContent"))):
        if (anchor := _around(box, P)) is not None:
            for block in reversed(list(box)):
                anchor.addnext(block)
    return had_changes
