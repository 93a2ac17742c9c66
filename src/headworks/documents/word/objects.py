"""What a Word file holds besides text. A text box is read, and the rest are gaps."""

import re

from headworks.documents.marks import mark, may_be_a_logo
from headworks.documents.notices import Gap
from headworks.documents.packages import UNITS_A_POINT
from headworks.documents.word.names import Element, P, T, W, around, new_paragraph, new_text

_HOLDERS = tuple(f"{W}{name}" for name in ("drawing", "pict", "object", "altChunk", "subDoc", "contentPart"))
_PICTURED = ("{*}blip", "{*}imagedata", "{*}chart", "{*}relIds", "{*}contentPart")
_AN_EQUATION, _A_DRAWING = re.compile("Equation|MathType|KSEE|Math"), re.compile("Visio|CAD|Paint|PBrush|Picture|Graph")


def _kind(holder: Element) -> Gap | None:
    if holder.tag in (f"{W}altChunk", f"{W}subDoc"):
        return "embedded_part"
    if holder.find(f"{W}control") is not None:
        return "field"
    if programs := [
        own.get("ProgID") or own.get(f"{W}progId", "") for own in holder.iter("{*}OLEObject", f"{W}objectEmbed")
    ]:
        if _AN_EQUATION.search(programs[0]):
            return "equation"
        return "picture" if _A_DRAWING.search(programs[0]) else "embedded_part"
    return "picture" if holder.tag == f"{W}object" or next(holder.iter(*_PICTURED), None) is not None else None


def lettering(holder: Element) -> str:
    """Return the words of WordArt, and of shapes that are drawn with no text box."""
    art = (own.get("string", "") for own in holder.iter("{*}textpath"))
    drawn = (own.text or "" for own in holder.iter("{*}t") if "drawingml" in str(own.tag))
    return " ".join(filter(None, (*art, *drawn)))


def _floats(holder: Element) -> bool:
    return any(str(own.tag).endswith("}anchor") or "position:absolute" in own.get("style", "") for own in holder)


def _is_a_logo(holder: Element, body: Element) -> bool:
    size, first = next(holder.iter("{*}extent"), None), next(body.iter(*_HOLDERS, T))
    sides = () if size is None else [int(size.get(side, 0)) / UNITS_A_POINT for side in ("cx", "cy")]
    return first is holder and bool(sides) and may_be_a_logo(*sides)


def write_objects(body: Element) -> None:
    """Whatever floats follows the paragraph that it hangs on, so that it does not cut a sentence."""
    for box in reversed(list(body.iter(f"{W}txbxContent"))):
        if (anchor := around(box, P)) is not None:
            for block in reversed(list(box)):
                anchor.addnext(block)
    for holder in [own for own in body.iter(*_HOLDERS) if around(own, *_HOLDERS) is None]:
        anchor, kind = around(holder, P), _kind(holder)
        if kind == "picture" and _is_a_logo(holder, body):
            holder.addprevious(new_text(mark("figure")))
        elif kind and anchor is not None and not _floats(holder):
            holder.addprevious(new_text(mark(kind)))
        elif kind:
            (holder if anchor is None else anchor).addnext(new_paragraph(mark(kind)))
        if anchor is not None and (words := lettering(holder)):
            anchor.addnext(new_paragraph(words))
