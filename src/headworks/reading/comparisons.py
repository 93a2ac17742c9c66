"""The words that make a number a limit: 不小于, 以上, "at least"."""

import re
from dataclasses import replace

from headworks.conditions.logic import AllOf, AnyOf, Comparison, Condition, Operator
from headworks.reading.numbers import WrittenQuantity, find_quantities
from headworks.text.folding import fold
from headworks.text.quantities import CLASSES, Quantity, in_unit

_MORE = "大于|高于|多于|超过|超出|长于|厚于|宽于|深于|陡于|"
_MORE += (
    r"\b(?:exceeds?|exceeding|over|above"
    r"|(?:more|greater|higher|larger|longer|thicker|wider|deeper|taller|steeper) than)\b"
)
_LESS = "小于|低于|少于|短于|薄于|窄于|浅于|缓于|不足|"
_LESS += r"\b(?:under|below|(?:less|lower|smaller|shorter|thinner|narrower|shallower|fewer|flatter) than)\b"
_OR_EQUAL = "或?等于| or equal to"
# 不小于, 大于或等于, ≥, "at least"; 不应小于 once its 应 is gone
BEFORE = re.compile(
    rf"(?P<ge>≥|>=|⩾|至少|达到(?!或)|at least|a minimum of|equal or exceed|(?:等于|达到)或者?(?:{_MORE})"
    rf"|(?:{_MORE})(?:{_OR_EQUAL})|(?:不|未|not? )(?:be )?(?:{_LESS}))"
    r"|(?P<le>≤|<=|⩽|至多|最多|at most|up to(?: and including)?|within|a maximum of"
    rf"|等于或(?:{_LESS})|(?:{_LESS})(?:{_OR_EQUAL})|(?:不|未|not? )(?:be )?(?:{_MORE}))"
    rf"|(?P<gt>>|{_MORE})|(?P<lt><|{_LESS})"
)
# 以上 includes its number. 以下 does not, unless it is 及以下.
AFTER = re.compile(
    r" ?(?:(?P<ge>(?:及其?|或)?以上|or (?:more|greater|higher|larger|above|over)|and (?:above|over))"
    r"|(?P<le>(?:及其?|或)以下|以内|or (?:less|lower|smaller|below|under)|and (?:below|under))|(?P<lt>以下))"
)
BETWEEN = re.compile(r"between (\S+(?: [a-z/\d]+)?) and ")
_OPERATORS: dict[str | None, Operator] = {"ge": "≥", "le": "≤", "gt": ">", "lt": "<"}
REVERSED: dict[Operator, Operator] = {"≥": "≤", "≤": "≥", ">": "<", "<": ">", "=": "=", "in": "in"}
# 4、5级 and Ⅱ、Ⅲ类 share their last word; "Class 2" has it first.
_LIST_OF_CLASSES = re.compile(r"([\dⅠ-Ⅹ一二三四五六七八九])(?=(?:[、,或和及][\dⅠ-Ⅹ一二三四五六七八九])+([级等类度]))")
_NOT_A_NAME = re.compile(r"^[ ,、且但而]*(?:and |but |is |are |the )*|(?:[ ,的为在是]|\b(?:is|are|of))*$")


def operator_of(match: re.Match[str]) -> Operator:
    return _OPERATORS[match.lastgroup]


def for_dimension(operator: Operator, limit: Quantity, words: str) -> Operator:
    """Of classes, 1 is the highest: 不低于2级 and 2级以上 both mean 1 or 2."""
    return REVERSED[operator] if limit.dimension in CLASSES and not re.search("[≥≤<>]", words) else operator


def _comparison(text: str, start: int, found: WrittenQuantity, unit: Quantity | None) -> tuple[Comparison, int]:
    """A quantity with the words around it, and where those end."""
    before = [match for match in BEFORE.finditer(text, start, found.start) if found.start - match.end() < 2]
    after, limit = AFTER.match(text, found.end), in_unit(found.quantity, unit)
    words = before[-1] if before else after
    operator = for_dimension(operator_of(words), limit, words[0]) if words else "in" if limit.high else "="
    name = _NOT_A_NAME.sub("", text[start : before[-1].start() if before else found.start])
    return Comparison(name, operator, limit), after.end() if after else found.end


def comparisons(text: str, name: str = "", unit: Quantity | None = None) -> Condition | None:
    """The numbers of a condition or a table's key; None if it has none. `name` is for one that the text leaves out.

    >>> from headworks.conditions.wording import described
    >>> described(comparisons("4、5级", "级别"), "zh"), described(comparisons("3<H≤6", "堤高"), "zh")
    ('级别 = 4级 或 级别 = 5级', '堤高 > 3 且 堤高 ≤ 6')
    """
    text = _LIST_OF_CLASSES.sub(r"\1\2", fold(text))
    text = re.sub(r"\bclass(?:es)? (\d)(?:,| or| and) (?:class )?(\d)\b", r"class \1 or class \2", text)
    text = re.sub(r"(\w+[级等类度])及\1(?=以[上下])", r"\1及", text)
    text = BETWEEN.sub(r"\1 to ", text)
    found, start = list[Comparison](), 0
    for written in find_quantities(text):
        comparison, start = _comparison(text, start, written, unit)
        if symbol := re.match(r" ?([<≤])(?=[^\d,;且或]{1,40}[<≤])", text[start:]):
            comparison, start = replace(comparison, operator=">" if symbol[1] == "<" else "≥"), start + symbol.end()
        own = comparison.name if len(comparison.name) > 1 and comparison.name not in ("or", "and") else ""
        found.append(replace(comparison, name=own or (found[-1].name if found else "")))
    if not found:
        return None
    # "more than 16 ft high"
    size = re.match(r" ?(high|tall|long|wide|deep|thick|in diameter)\b", text[start:])
    found = [replace(c, name=f"{c.name} {size[1]}".strip()) for c in found] if size else found
    after = _NOT_A_NAME.sub("", text[start:].removeprefix("之间").lstrip("的-—"))
    last = next((c.name for c in reversed(found) if c.name), "")
    named = tuple(replace(c, name=c.name or last or f"{name}{after}") for c in found)
    either = all(c.operator in ("=", "in") for c in named) and len({c.limit.dimension for c in named}) == 1
    return (
        named[0]
        if len(named) == 1
        else AnyOf(named)
        if either or re.search("或(?![等以小大])| or (?!equal|more|less)", text)
        else AllOf(named)
    )
