"""A part of a Word file, made into what its author sees: changes accepted, and signs, formulas and fields as text."""

import re

from lxml import etree

from headworks.documents import symbols
from headworks.documents.marks import mark
from headworks.documents.word.fields import write_fields
from headworks.documents.word.formulas import write_formulas
from headworks.documents.word.names import (
    OFF,
    TBL,
    TC,
    TR,
    VAL,
    Element,
    M,
    P,
    R,
    T,
    W,
    around,
    new_text,
    replace_with,
    text_of,
)
from headworks.documents.word.objects import write_objects
from headworks.documents.word.runs import apply_looks
from headworks.documents.word.styles import Styles

# A run's fonts and sizes, unless they change what it says; borders; and spacing. They are most of a manual's XML, and
# parsing is much faster without. Shading is kept only where there is white text, which it may make visible.
_LOOKS = (
    rb"<w:(?:rPr>(?:<w:(?!v|del |ins |moveFrom |rStyle|position|d?strike%s)[^<>]*+(?<=/)>)*+</w:rPr>"
    rb"|tcBorders>(?:<w:[^<>]*+(?<=/)>)*+</w:tcBorders>"
    rb"|(?:jc|tcW|spacing|vAlign|widowControl|hideMark%s|snapToGrid|adjustRightInd|autoSpaceD[EN])\b[^<>]*+(?<=/)>)"
)
_PLAIN_LOOKS = re.compile(_LOOKS % (b"", b"|shd"))
_LOOKS_BESIDE_RARE_ONES = re.compile(_LOOKS % (rb'|color w:val="(?i:FFFFFF)|rFonts[^<>]*"' + symbols.FONT_NAMES, b""))
_A_RARE_LOOK = re.compile(rb'<w:color w:val="(?i:FFFFFF)'), re.compile(rb'w:(?:ascii|hAnsi)="' + symbols.FONT_NAMES)
_CHANGES = tuple(f"{W}{name}" for name in ("ins", "del", "moveFrom", "moveTo", "cellDel"))
_COMPATIBLE = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
# Tab stops, what tracked changes replaced, and the second copy that Word keeps of each text box.
_NOT_TEXT = (
    *(f"{W}{name}" for name in ("tabs", "tcPrChange", "trPrChange", "pPrChange", "rPrChange")),
    f"{_COMPATIBLE}Fallback",
)
_WRAPPERS = tuple(f"{W}{name}" for name in ("sdt", "sdtContent", "customXml", "smartTag", "ins", "moveTo"))


def without_looks(xml: bytes, *, keeps_rare_ones: bool) -> bytes:
    has_rare_ones = keeps_rare_ones or any(pattern.search(xml) for pattern in _A_RARE_LOOK)
    return (_LOOKS_BESIDE_RARE_ONES if has_rare_ones else _PLAIN_LOOKS).sub(b"", xml)


def _drop(element: Element | None) -> None:
    if element is not None and (parent := element.getparent()) is not None:
        parent.remove(element)


def _accept_changes(body: Element) -> bool:
    changes, joined = list(body.iter(*_CHANGES)), []
    for change in (own for own in changes if own.tag not in _WRAPPERS):
        holder = change.getparent()
        if holder is not None and holder.tag == f"{W}rPr":
            joined.append(around(change, P, R))
        else:
            whole = holder is not None and holder.tag in (f"{W}trPr", f"{W}tcPr")
            _drop(around(change, TR, TC) if whole else change)
    # A paragraph whose mark was deleted runs on into the next. The last comes first, so that each run moves once.
    for paragraph in reversed(joined):
        following = None if paragraph is None or paragraph.tag != P else next(paragraph.itersiblings(P, TBL), None)
        if paragraph is not None and following is not None and following.tag == P:
            following[:0] = [child for child in paragraph if child.tag != f"{W}pPr"]
            _drop(paragraph)
    return bool(changes)


def _leave_out_prompts(body: Element) -> None:
    """An unfilled content control shows only its prompt."""
    for prompt in list(body.iter(f"{W}showingPlcHdr")):
        control = around(prompt, f"{W}sdt") if prompt.get(VAL) not in OFF else None
        for text in () if control is None else control.iter(T):
            text.text = mark("prompt", text.text or "")


def tidy(body: Element, styles: Styles) -> bool:
    """Return whether it had tracked changes."""
    etree.strip_elements(body, *_NOT_TEXT, with_tail=False)
    had_changes = _accept_changes(body)
    for text in list(body.iter(f"{M}t")):
        text.tag = T
    apply_looks(body, styles)
    _leave_out_prompts(body)
    etree.strip_elements(body, f"{W}sdtPr", with_tail=False)
    etree.strip_tags(body, *_WRAPPERS, f"{_COMPATIBLE}AlternateContent", f"{_COMPATIBLE}Choice")
    for reading in list(body.iter(f"{W}rt")):
        replace_with(reading, new_text(mark("ruby", text_of(reading))))
    write_formulas(body)
    write_objects(body)
    write_fields(body)
    return had_changes
