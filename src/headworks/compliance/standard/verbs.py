"""The comparison that a requirement's verb makes."""

import re

from headworks.compliance.naming import parameter_of
from headworks.conditions.logic import Operator
from headworks.reading.comparisons import BEFORE, operator_of
from headworks.text.folding import fold

PERMITS = re.compile(r"(?<![认许不])可(?![靠能行见])|\bmay\b(?! not)")
_MODAL = re.compile(r"[应宜得]当?|必须|分别|[且并也亦均都尚还]|可以?|\b(?:shall|should|must|may|be|also|and|but)\b ?")
_AT_LEAST = re.compile(
    r"(?:及其?|或)?以上$|或更[多大高]$|最[小少低](?:[为取\d]|$)|起码"
    r"| ?or (?:more|greater|higher|better|steeper)$|minimum"
)
_AT_MOST = re.compile(
    r"(?:及其?|或)?以[下内]$|最[大多高](?:[为取\d]|$)| ?or (?:less|lower|smaller|flatter)$|maximum|limited to"
)
_LEAST = re.compile(r"最小|下限|最低|不[小低]于|minimum|least")
_MOST = re.compile(r"最[大陡]|上限|最高|不[大高]于|maximum|steepest")
_PLAINER = (
    ("严禁|禁止|避免|不允许|不[能准]", "不"),
    (r"\b(?:neither|in no case|never)\b", "not"),
    ("大于等于", "≥"),
    ("小于等于", "≤"),
    (r"not (?:\w+ )*?(?=\w+ than|exceed|below|above)", "not "),
)


def bare(verb: str) -> str:
    """Return a verb without its word of obligation.

    >>> bare("不应小于"), bare("shall not be less than")
    ('不小于', 'not less than')
    """
    words = fold(verb)
    for pattern, plainer in _PLAINER:
        words = re.sub(pattern, plainer, words)
    return " ".join(_MODAL.sub("", words).split())


def operator_in(verb: str, value: str = "") -> Operator | None:
    """Return the comparison that a verb makes, with the 以上 or "or less" after its value."""
    if found := BEFORE.search(bare(verb)) or BEFORE.match(fold(value)):
        return operator_of(found)
    for text in (fold(value), bare(verb)):
        if _AT_LEAST.search(text):
            return "≥"
        if _AT_MOST.search(text):
            return "≤"
    return None


def bound_by_its_kind(measure: str) -> Operator | None:
    """A safety factor that a standard merely gives is a least, and a crack's width a most."""
    parameter = parameter_of(measure)
    if parameter is None or not parameter.safer:
        return None
    return "≥" if parameter.safer == "more" else "≤"


def direction(text: str) -> Operator | None:
    """Return the bound that a name or a header implies, as 最小厚度 does."""
    least, most = _LEAST.search(fold(text)), _MOST.search(fold(text))
    return "≥" if least and not most else "≤" if most and not least else None
