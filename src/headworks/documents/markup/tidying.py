"""A web page, made into what a browser shows: without what is hidden or struck out, and with the rest as text."""

from lxml import etree

from headworks.documents import mathml, symbols
from headworks.documents.marks import mark
from headworks.documents.markup.styles import WHITE, Looks, Styles, is_shaded, is_zero
from headworks.documents.notices import Gap, LeftOut
from headworks.text.folding import printable
from headworks.text.formulas import SUPERSCRIPTS, lowered

_Element = etree._Element
_GAPS: dict[str, Gap] = {"img": "picture", "svg": "picture", "canvas": "picture"}
_GAPS |= dict.fromkeys(("iframe", "frame", "object", "embed"), "embedded_part")


def _why_left_out(element: _Element, styles: Styles) -> LeftOut | None:
    own = styles.of[element]
    if own.get("display") == "none" or own.get("visibility") in ("hidden", "collapse") or is_zero(own.get("opacity")):
        return "hidden"
    if "line-through" in own.get("text-decoration", "") + own.get("text-decoration-line", ""):
        return "struck"
    # An element within it could have a size or a colour of its own.
    if len(element) > 0 and any(inner in styles.of or inner.get("class") for inner in element.iterdescendants()):
        return None
    if own.get("color") in WHITE and not styles.may_shade_anything:
        return (
            None if any(is_shaded(styles.of.get(one, {})) for one in (element, *element.iterancestors())) else "hidden"
        )
    return "hidden" if is_zero(own.get("font-size")) else None


def _become(element: _Element, text: str) -> None:
    """The parser lets control characters through, which may not be written back."""
    element[:], element.text = [], printable(text)


def _leave_out(element: _Element, kind: LeftOut) -> None:
    """A cell keeps its place."""
    cells = list(element.iter("td", "th")) if element.tag in ("table", "thead", "tbody", "tfoot", "tr") else []
    for own in cells or [element]:
        _become(own, mark(kind, "".join(own.itertext())))


def _text_before(element: _Element) -> str:
    if (previous := element.getprevious()) is not None:
        return previous.tail or "".join(previous.itertext())
    return "" if (parent := element.getparent()) is None else parent.text or ""


def _redraw(element: _Element, looks: Looks) -> None:
    font, height = looks.get("font-family", "").partition(",")[0], looks.get("vertical-align")

    def drawn(text: str | None) -> str:
        signs = symbols.as_drawn(printable(text or ""), font)
        if height == "sub":
            return lowered(_text_before(element), signs)
        return signs.translate(SUPERSCRIPTS) if height == "super" else signs

    for own in element.iter() if height in ("sub", "super") or symbols.is_of_signs(font) else ():
        own.text = drawn(own.text)
        if own is not element:
            own.tail = drawn(own.tail)


def _write_controls(root: _Element) -> None:
    for control in list(root.iter("input")):
        if (kind := control.get("type", "").lower()) in ("checkbox", "radio"):
            control.text = "☐" if control.get("checked") is None else "☑"
        elif kind not in ("hidden", "password", "submit", "button"):
            _become(control, control.get("value", ""))
    for control in list(root.iter("select")):
        chosen = control.xpath(".//option[@selected]") or control.xpath(".//option")[:1]
        _become(control, " ".join(own.text or "" for own in chosen))


def tidy(root: _Element, styles: Styles) -> None:
    etree.strip_elements(root, "head", "script", "style", "template", "rp", with_tail=False)
    _write_controls(root)
    for formula in list(root.iter("math")):
        _become(formula, mathml.linear(formula))
    for element, own in styles.of.items():
        _redraw(element, own)
    for element in list(root.iter(*_GAPS)):
        if element.tag == "embed":
            # The parser does not know that it has no end, and puts what follows inside it.
            element.text = mark("embedded_part") + printable(element.text or "")
        else:
            _become(element, mark(_GAPS[str(element.tag)], " ".join(element.itertext()).strip()))
    for element in list(root.iter("rt")):
        _leave_out(element, "ruby")
    for element in styles.of:
        if kind := _why_left_out(element, styles):
            _leave_out(element, kind)
