"""The names in Word's XML."""

from lxml import etree

Element = etree._Element
MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W, M = f"{{{MAIN}}}", "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
P, R, T, TBL, TR, TC, VAL = (f"{W}{name}" for name in ("p", "r", "t", "tbl", "tr", "tc", "val"))
OFF = ("0", "false", "off")
MARKS = {f"{W}br": "\n", f"{W}cr": "\n", f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}noBreakHyphen": "-"}


def value_of(element: Element | None, *path: str) -> str | None:
    """The `val` of a descendant, or None if there is none."""
    found = None if element is None else element.find("/".join(W + step for step in path))
    return None if found is None else found.get(VAL, "")


def text_of(paragraph: Element) -> str:
    return "".join([MARKS.get(str(piece.tag)) or piece.text or "" for piece in paragraph.iter(T, *MARKS)])


def around(element: Element, *tags: str) -> Element | None:
    return next(element.iterancestors(*tags), None)


def replace_with(element: Element, other: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.replace(element, other)


def new_text(text: str) -> Element:
    element = etree.Element(T)
    element.text = text
    return element


def new_paragraph(text: str) -> Element:
    paragraph = etree.Element(P)
    paragraph.append(new_text(text))
    return paragraph
