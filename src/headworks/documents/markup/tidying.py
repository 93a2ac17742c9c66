"""A web page, made into what a browser shows: without what is hidden or struck out, and with the rest as text."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import tinycss2
from cssselect import HTMLTranslator, SelectorError
from lxml import etree

from headworks.documents import mathml, symbols
from headworks.documents.marks import mark
from headworks.documents.model import Gap, LeftOut
from headworks.text.formulas import SUPERSCRIPTS

_Element = etree._Element
Looks = dict[str, str]
_TELLING = ("display", "visibility", "text-decoration", "text-decoration-line", "vertical-align", "font-family")
_TELLING_COLOURS = ("color", "background", "background-color")
_WHITE = ("white", "#fff", "#ffffff", "rgb(255,255,255)")
_BY_TAG = {tag: {"text-decoration": "line-through"} for tag in ("s", "del", "strike")} | {
    "sup": {"vertical-align": "super"}
}
_BY_ATTRIBUTE = {"face": "font-family", "color": "color", "bgcolor": "background"}
_GAPS: dict[str, Gap] = {"img": "picture", "svg": "picture", "canvas": "picture"}
_GAPS |= dict.fromkeys(("iframe", "frame", "object", "embed"), "embedded_part")
# Each is tried on the whole page.
_MOST_STYLE_RULES = 500


def _looks(declarations: object) -> Looks:
    parsed = (own for own in tinycss2.parse_blocks_contents(declarations) if own.type == "declaration")
    wanted = (own for own in parsed if own.lower_name in (*_TELLING, *_TELLING_COLOURS))
    return {own.lower_name: "".join(tinycss2.serialize(own.value).lower().split()) for own in wanted}


def _style_rules(root: _Element) -> Iterator[tuple[str, Looks]]:
    for sheet in root.iter("style"):
        for rule in tinycss2.parse_stylesheet(sheet.text or "", skip_comments=True):
            if rule.type == "qualified-rule" and (looks := _looks(rule.content)):
                yield tinycss2.serialize(rule.prelude), looks


def _looks_of_all(root: _Element, rules: list[tuple[str, Looks]]) -> dict[_Element, Looks]:
    """A later rule wins over an earlier one, and an element's own style over both."""
    found: dict[_Element, Looks] = defaultdict(dict)
    for element in root.iter(*_BY_TAG):
        found[element] |= _BY_TAG[str(element.tag)]
    for element in root.xpath("//*[@hidden or @face or @color or @bgcolor]"):
        found[element] |= {look: element.get(name).lower() for name, look in _BY_ATTRIBUTE.items() if element.get(name)}
        found[element] |= {} if element.get("hidden") is None else {"display": "none"}
    for selector, looks in rules:
        # A selector that a browser would not know either selects nothing.
        with suppress(SelectorError, etree.XPathError, RecursionError):
            for element in root.xpath(HTMLTranslator().css_to_xpath(selector)):
                found[element] |= looks
    inline: dict[str, Looks] = {}
    for element in root.xpath("//*[@style]"):
        if (style := element.get("style")) not in inline:
            inline[style] = _looks(style)
        found[element] |= inline[style]
    return dict(found)


def _why_left_out(element: _Element, looks: dict[_Element, Looks]) -> LeftOut | None:
    own = looks[element]
    if own.get("display") == "none" or own.get("visibility") in ("hidden", "collapse"):
        return "hidden"
    if "line-through" in own.get("text-decoration", "") + own.get("text-decoration-line", ""):
        return "struck"
    if own.get("color") not in _WHITE:
        return None
    # A class may be shaded by a style sheet that is in another file.
    near = [*element.iterancestors(), *element.iter()]
    shades = (looks.get(one, {}).get(look, "white") for one in near for look in ("background", "background-color"))
    return "hidden" if all(shade in _WHITE for shade in shades) and not any(one.get("class") for one in near) else None


def _become(element: _Element, text: str) -> None:
    element[:], element.text = [], text


def _leave_out(element: _Element, kind: LeftOut) -> None:
    """A cell keeps its place."""
    cells = list(element.iter("td", "th")) if element.tag in ("table", "thead", "tbody", "tfoot", "tr") else []
    for own in cells or [element]:
        _become(own, mark(kind, "".join(own.itertext())))


def _redraw(element: _Element, looks: Looks) -> None:
    font, is_raised = looks.get("font-family", "").partition(",")[0], looks.get("vertical-align") == "super"

    def drawn(text: str | None) -> str:
        signs = symbols.as_drawn(text or "", font)
        return signs.translate(SUPERSCRIPTS) if is_raised else signs

    for own in element.iter() if is_raised or symbols.is_of_signs(font) else ():
        own.text = drawn(own.text)
        own.tail = own.tail if own is element else drawn(own.tail)


def _write_controls(root: _Element) -> None:
    for control in root.iter("input"):
        if (kind := control.get("type", "").lower()) in ("checkbox", "radio"):
            control.text = "☐" if control.get("checked") is None else "☑"
        elif kind not in ("hidden", "password", "submit", "button"):
            control.text = control.get("value")
    for control in list(root.iter("select")):
        chosen = control.xpath(".//option[@selected]") or control.xpath(".//option")[:1]
        _become(control, " ".join(own.text or "" for own in chosen))


def tidy(root: _Element) -> bool:
    """Return whether all of the page's styles could be applied."""
    rules = list(islice(_style_rules(root), _MOST_STYLE_RULES + 1))
    looks = _looks_of_all(root, rules)
    etree.strip_elements(root, "head", "script", "style", "template", "rp", with_tail=False)
    _write_controls(root)
    for formula in list(root.iter("math")):
        _become(formula, mathml.linear(formula))
    for element, own in looks.items():
        _redraw(element, own)
    for element in list(root.iter(*_GAPS)):
        if element.tag == "embed":
            # The parser does not know that it has no end, and puts what follows inside it.
            element.text = mark("embedded_part") + (element.text or "")
        else:
            _become(element, mark(_GAPS[str(element.tag)], " ".join(element.itertext()).strip()))
    for element in list(root.iter("rt")):
        _leave_out(element, "ruby")
    for element in looks:
        if kind := _why_left_out(element, looks):
            _leave_out(element, kind)
    return len(rules) <= _MOST_STYLE_RULES
