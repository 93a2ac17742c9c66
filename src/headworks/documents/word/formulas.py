"""Word's own formulas, and the EQ fields that came before them, on one line."""

import re

from headworks.documents.marks import mark
from headworks.documents.word.names import OFF, Element, M, T, around, new_text, replace_with
from headworks.text import formulas

# \f(1,500), \r(3,8), \s\up4(2), \o\ac(○,1). The brackets of a switch that has been worked out are kept apart.
_SWITCH = re.compile(r"\\([a-z])((?: ?\\[a-z]{2} ?-?\d*)*) ?\(([^()\\]*)\)", re.IGNORECASE)
_KEPT_APART, _PUT_BACK = str.maketrans("()", "\x01\x02"), str.maketrans("\x01\x02", "()")
_FONT_SWITCH = re.compile(r'\\\* ?(?:"[^"]*"|\w+)')
_LONGEST_FIELD = 500


def _setting(element: Element, name: str, default: str) -> str:
    found = element.find(f"*/{M}{name}")
    return default if found is None else found.get(f"{M}val", "")


def _linear(element: Element, before: str = "") -> str:
    def part(name: str) -> str:
        return "".join(_linear(own) for own in element.iterchildren(M + name))

    if element.tag == T:
        return element.text or ""
    match str(element.tag).removeprefix(M):
        case "f":
            return formulas.fraction(part("num"), part("den"))
        case "rad":
            return formulas.root(part("deg"), part("e"))
        case "sSub" | "sSup" | "sSubSup" | "nary":
            is_an_operator = element.tag == f"{M}nary"
            text = _setting(element, "chr", "∫") if is_an_operator else part("e")
            text += formulas.lowered(before + text, index) if (index := part("sub")) else ""
            text += formulas.raised(before + text, power) if (power := part("sup")) else ""
            return text + part("e") if is_an_operator else text
        case "d":
            inside = _setting(element, "sepChr", "|").join(map(_linear, element.iterchildren(f"{M}e")))
            return _setting(element, "begChr", "(") + inside + _setting(element, "endChr", ")")
        case "m" | "mr" | "eqArr" | "limLow" | "limUpp" | "sPre":
            return "; ".join(filter(None, map(_linear, element)))
        case "phant" if _setting(element, "show", "on") in OFF:
            return ""
    text = ""
    for child in element:
        text += _linear(child, (before + text[-20:])[-20:])
    return text


def write_formulas(body: Element) -> None:
    for formula in [own for own in body.iter(f"{M}oMath") if around(own, f"{M}oMath") is None]:
        is_on_its_own_line = around(formula, f"{M}oMathPara") is not None and formula.getnext() is not None
        text = _linear(formula).replace("−", "-")
        replace_with(formula, new_text(f"{text}\n" if is_on_its_own_line else text))


def _switched(found: re.Match[str]) -> str:
    options, parts = found[2].lower(), [own.strip().translate(_PUT_BACK) for own in re.split("[,;，]", found[3])]
    match found[1].lower(), parts:
        case "f", [top, bottom]:
            text = formulas.fraction(top, bottom)
        case "r", [*degree, number] if len(degree) < 2:
            text = formulas.root("".join(degree), number)
        case "s", [script] if "up" in options:
            text = formulas.raised(found.string[: found.start()], script)
        case "s", [script] if "do" in options:
            text = formulas.lowered(found.string[: found.start()], script)
        case "o", ["○", number] if number.isdecimal() and 0 < int(number) <= 20:
            text = chr(ord("①") + int(number) - 1)
        case _:
            return found[0]
    return text.translate(_KEPT_APART)


def of_a_field(code: str) -> str:
    r"""Return what an EQ field shows, or a gap. `code` follows the letters EQ.

    >>> formulas.without_seams(of_a_field(r"\f(1,\r(3,8))"))
    '1/(∛8)'
    """
    text, last = _FONT_SWITCH.sub("", code[:_LONGEST_FIELD]).strip(), ""
    while text != last:
        last, text = text, _SWITCH.sub(_switched, text)
    return mark("equation", code) if "\\" in text or len(code) > _LONGEST_FIELD else text.translate(_PUT_BACK)
