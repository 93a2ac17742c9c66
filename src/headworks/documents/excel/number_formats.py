"""What a cell shows under its number format, with every digit that it stores: 5%, K15+500, 1:2.5, Φ25."""

import operator
import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(r'"[^"]*"?|[\\!_*].|\[[^\]]*\]|general|G/通用格式|E[+-][0#]+|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d+(?:\.\d+)?)\]")
_COMPARED = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_ELAPSED = re.compile(r"\[[hms]+\]", re.IGNORECASE)
_DIGITS, _GENERAL = ("0", "#", "?"), ("general", "g/通用格式", "@")
_LONGEST_FORMAT = 255
BUILT_IN = {9: "0%", 10: "0.00%", 14: "y", 15: "y", 16: "d", 17: "y", 18: "h", 19: "h", 20: "h", 21: "h", 22: "y"}
BUILT_IN |= dict.fromkeys((*range(27, 37), *range(45, 48), *range(50, 59)), "y")


class _Section(NamedTuple):
    """One of a format's parts between semicolons. In `whole`, None is the place of a digit."""

    condition: tuple[str, Decimal] | None
    whole: tuple[str | None, ...]
    after: str
    power_of_ten: int
    has_digits: bool


def _literal(token: str) -> str:
    """A sign of money says nothing of the number, and nor does padding."""
    if token[0] in "_*[" or token.lower().startswith(("e+", "e-")):
        return ""
    text = token.strip('"') if token[0] == '"' else token[-1]
    return text.strip("¥￥$€£")


def _section(tokens: list[str]) -> _Section:
    found = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
    condition = (found[1], Decimal(found[2])) if found else None
    places = [n for n, token in enumerate(tokens) if token in _DIGITS or token.lower() in _GENERAL]
    if not places:
        return _Section(condition, (), "".join(map(_literal, tokens)), 0, False)
    is_a_fraction = "/" in tokens[places[0] : places[-1] + 2]
    point = places[0] + 1 if is_a_fraction else tokens.index(".") if "." in tokens else places[-1] + 1
    whole = tuple(None if n in places else _literal(tokens[n]) for n in range(point) if tokens[n] != ",")
    rest = [token for token in tokens[max(point, places[-1] + 1) :] if token not in (",", ".")]
    rest = [token for token in rest if not (is_a_fraction and (token == "/" or token.isdecimal()))]
    # Each comma that ends the digits divides by a thousand.
    shape = "".join("0" if n in places else token if token in ",." else "x" for n, token in enumerate(tokens))
    thousands = sum(map(len, re.findall(r"(?<=0),+(?![,0])", shape)))
    return _Section(
        condition, whole, "".join(map(_literal, rest)).rstrip("-"), 2 * tokens.count("%") - 3 * thousands, True
    )


@lru_cache(maxsize=1024)
def _sections(pattern: str) -> tuple[_Section, ...] | None:
    """Return None for a date or a time."""
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(pattern[:_LONGEST_FORMAT]):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    has_digits = any(token in _DIGITS or token.lower() in _GENERAL for token in parts[0])
    bare = "".join(token for token in parts[0] if len(token) == 1 or _ELAPSED.fullmatch(token)).lower()
    if re.search("[hm]:|:s|yy|aaa|\\[", bare) or (re.search("[ymdhs]", bare) and not has_digits):
        return None
    # A part that gives only a colour or a condition shows the number plainly.
    parts = [[*part, "General"] if part and all(token[0] == "[" for token in part) else part for part in parts]
    return tuple(map(_section, parts))


def _chosen(sections: tuple[_Section, ...], value: Decimal) -> _Section:
    if any(own.condition for own in sections):
        fitting = (own for own in sections if not own.condition or _COMPARED[own.condition[0]](value, own.condition[1]))
        return next(fitting, _section(["General"]))
    if value < 0 and len(sections) > 1:
        return sections[1]
    return sections[2] if value == 0 and len(sections) > 2 else sections[0]


def _filled(section: _Section, value: Decimal) -> str:
    """Digits fill their places from the right, as in K0+000, and the first place takes all that are left."""
    digits, _, decimals = f"{abs(value).scaleb(section.power_of_ten).normalize():f}".partition(".")
    whole = section.whole if None in section.whole else (*section.whole, None)
    first = whole.index(None)
    inner = list(whole[first:])
    if any(inner[: len(inner) - inner[::-1].index(None)]):
        left = list(digits.zfill(inner.count(None)))
        filled = [left.pop() if own is None else own for own in reversed(inner)]
        digits = "".join((*left, *reversed(filled)))
    else:
        digits += "".join(filter(None, inner))
    point = "" if "." in digits or not decimals else "."
    return f"{''.join(filter(None, whole[:first]))}{digits}{point}{decimals}{section.after}".strip()


def shown(number: float, pattern: str) -> str | None:
    """Return None for a date or a time, and "" if the format hides the number.

    >>> [shown(*own) for own in ((0.05, "0.0%"), (15040.5, '"K"0"+"000'), (2.5, '"1:"0.0'), (120000, "0.0,"))]
    ['5%', 'K15+040.5', '1:2.5', '120']
    """
    if (sections := _sections(pattern or "General")) is None:
        return None
    # Excel shows 15 digits; more would turn a formula's 6.1 into 6.1000000000000005.
    value = Decimal(f"{number:.15g}")
    section = _chosen(sections, value)
    if not section.has_digits:
        is_a_zero = value == 0 and any(own.has_digits for own in sections) and not section.after.strip(" -—–")
        return "0" if is_a_zero else section.after.strip()
    text = _filled(section, value)
    if value == 0 and re.fullmatch(r"[-—–] *0", text):
        return "0"
    if value < 0 and not (len(sections) > 1 and section.condition is None and re.search("[-−]|负", text)):
        return f"-{text.strip('()（） ') if text.startswith(('(', '（')) else text}"
    return text


def shown_text(text: str, pattern: str) -> str:
    """Return a cell of text as its format shows it.

    >>> shown_text("30", '"C"@'), shown_text("旧", ";;;")
    ('C30', '')
    """
    sections = _sections(pattern) or ()
    if len(sections) < 4 and "@" not in pattern.rpartition(";")[2]:
        return text
    section = sections[-1] if sections else _section(["@"])
    return "".join(text if own is None else own for own in section.whole) + section.after
