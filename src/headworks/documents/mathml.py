"""MathML, and LaTeX by way of MathML, on one line."""

import re
import unicodedata
from contextlib import suppress

from lxml import etree

from headworks.documents.marks import mark
from headworks.text import formulas

_Element = etree._Element
_LONGEST_FORMULA = 2000
_PLAIN_SIGNS = str.maketrans("⩽⩾≦≧−⋅∗\xa0", "≤≥≤≥-·* ", "\u2061\u2062")
# The converter does not know these commands, and hands them on.
_COMMANDS = {r"\permil": "‰", r"\textperthousand": "‰", r"\degree": "°", r"\celsius": "℃", r"\textcelsius": "℃"}
_CIRCLED = re.compile(r"\\textcircled ?\{ ?([1-9]) ?\}")
_A_COMMAND = re.compile(r"(?<!\\)\\[A-Za-z]")
_PASSED_OVER = ("annotation", "annotation-xml", "mphantom")


def _name(element: _Element) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def _token(element: _Element) -> str:
    written = "".join(element.itertext()).translate(_PLAIN_SIGNS)
    if not (text := written.strip()):
        # A space that was asked for keeps two numbers apart.
        return formulas.SEAM if written else ""
    if text.startswith("\\") and len(text) > 1:
        return _COMMANDS.get(text) or mark("equation", text)
    # Bold and italic letters have codes of their own.
    text = "".join(unicodedata.normalize("NFKC", own) if own > "\U0001d3ff" else own for own in text)
    is_a_tag = _name(element) == "mtext" and text.startswith("(")
    return f" {text}" if is_a_tag else text


def _scripted(name: str, parts: list[str], before: str) -> str:
    base, *scripts = parts
    if name in ("msub", "msubsup", "munder", "munderover"):
        base += formulas.lowered(before + base, scripts.pop(0))
    is_an_accent = name == "mover" and len(scripts[0]) == 1 and not scripts[0].isalnum()
    return base + formulas.raised(before + base, scripts[0]) if scripts and not is_an_accent else base


def linear(element: _Element, before: str = "") -> str:
    """Return a formula's text. `before` is the end of what has been written, which a power may belong to."""
    name = _name(element)
    if name in _PASSED_OVER:
        return ""
    if name == "mspace":
        return "  " if element.get("width", "").startswith(("1", "2")) else ""
    if not len(element):
        return _token(element)
    parts: list[str] = []
    for child in element:
        parts.append(linear(child, "".join((before, *parts[-20:]))[-20:]))
    text = "".join(parts)
    match name, len(parts):
        case "mfrac", 2:
            return formulas.fraction(*parts)
        case "msqrt", _:
            return formulas.root("", text)
        case "mroot", 2:
            return formulas.root(parts[1], parts[0])
        case ("msub" | "msup" | "munder" | "mover", 2) | ("msubsup" | "munderover", 3):
            return _scripted(name, parts, before)
        case "menclose", _ if "strike" in element.get("notation", ""):
            return mark("struck", text)
        case "mfenced", _:
            return f"{element.get('open', '(')}{', '.join(parts)}{element.get('close', ')')}"
        case "mtable" | "mtr" | "mlabeledtr", _:
            return ("; " if name == "mtable" else "  ").join(parts)
    return text


def from_latex(formula: str, before: str = "") -> str:
    r"""Return a formula's text, or a gap.

    >>> formulas.without_seams(from_latex(r"1 8 6 0 \mathrm{~N}/\mathrm{mm}^{2} \leqslant \sqrt[3]{8}"))
    '1860N/mm²≤∛8'
    >>> formulas.without_seams(from_latex(r"C_{\\mathrm{in}} \\geqslant 2"))
    'Cin≥2'
    """
    from latex2mathml.converter import convert

    # A page that was saved from a script has each backslash twice.
    if not _A_COMMAND.search(formula):
        formula = formula.replace("\\\\", "\\")
    if len(formula) <= _LONGEST_FORMULA:
        # The converter's faults have no base class of their own.
        with suppress(Exception):
            return linear(
                etree.fromstring(
                    convert(_CIRCLED.sub(lambda own: chr(ord("①") + int(own[1]) - 1), formula)),
                    etree.XMLParser(resolve_entities=False),
                ),
                before,
            )
    return mark("equation", formula)
