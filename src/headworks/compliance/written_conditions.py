"""A condition as people type it, and as a form shows it."""

import re

from headworks.compliance.catalogue import catalogue
from headworks.compliance.standard.preconditions import precondition
from headworks.compliance.written_limits import SIGNS, plain, whole_amount
from headworks.conditions.logic import (
    AllOf,
    AnyOf,
    Comparison,
    Condition,
    Not,
    Trait,
    denied,
    joined,
)
from headworks.text.quantities import in_unit, unit_called

_BONDS: tuple[tuple[str, type[AllOf] | type[AnyOf]], ...] = ((" (?:或|OR) ", AnyOf), (" (?:且|AND) ", AllOf))
# Between two comparisons, a comma or a lower-case word is a bond too. Elsewhere it is part of a name.
_BETWEEN_COMPARISONS = re.compile(r"([≥≤><=][^≥≤><=“”]*?)(?: (or|and) |(,) ?(?!\d{3}))(?=[^≥≤><=“”,]+[≥≤><=])")
_COMPARED = re.compile(r"(?P<name>[^≥≤><=]+?) (?P<sign>[≥≤><=]) (?P<value>[^≥≤><=]+)")
# 荷载组合 = “基本组合” 〔完建、正常蓄水位〕
_A_TRAIT = re.compile(r"(?:(?P<axis>[^“”]+?) = )?(?:“(?P<quoted>.+)”|(?P<name>[^“”〔=]+?))(?: 〔(?P<aliases>.+)〕)?")
_OPENING, _CLOSING = "(“〔", ")”〕"
_LONGEST = 600


def _outside_brackets(text: str, bond: str) -> list[str]:
    def depth(at: int) -> int:
        return sum(map(text[:at].count, _OPENING)) - sum(map(text[:at].count, _CLOSING))

    edges = [0, *(edge for cut in re.finditer(bond, text) if not depth(cut.start()) for edge in cut.span()), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _leaf(text: str) -> Condition:
    if (compared := _COMPARED.fullmatch(text)) and (amount := whole_amount(compared["value"])):
        grade = catalogue().grade_called(compared["name"])
        if grade and grade.values:
            return precondition(f"{grade.name}{compared['sign']}{compared['value']}")
        amount = in_unit(amount, unit_called(grade.unit)) if grade else amount
        operator = "in" if amount.high and compared["sign"] == "=" else SIGNS[compared["sign"]]
        return Comparison(grade.name if grade else compared["name"], operator, amount)
    trait = _A_TRAIT.fullmatch(text)
    if trait and (
        trait["quoted"] or trait["aliases"] or (trait["axis"] and precondition(trait["name"]) == Trait(trait["name"]))
    ):
        aliases = tuple(trait["aliases"].split("、")) if trait["aliases"] else ()
        return Trait(trait["quoted"] or trait["name"], axis=trait["axis"] or "", aliases=aliases)
    return precondition(re.sub(" ?= ?", "为", re.sub(" ?([≥≤><]) ?", r"\1", text)))


def _condition(text: str) -> Condition:
    """Return no condition at all if any part of the text says nothing."""
    for bond, kind in _BONDS:
        if len(pieces := _outside_brackets(text, bond)) > 1:
            parts = list(map(_condition, pieces))
            return AllOf() if AllOf() in parts else joined(kind, parts)
    inner, denials = re.subn("^(?:非|NOT) | ?= ?(?i:否|false|no)$", "", text, count=1)
    if not denials and not text.startswith(("(", "“")):
        inner, denials = re.subn("!=|≠|<>", "=", text, count=1)
    if denials:
        part = _condition(inner)
        return part if part == AllOf() else denied(part)
    if text.startswith("(") and text.endswith(")"):
        return _condition(text[1:-1].strip())
    return _leaf(re.sub(" ?= ?(?i:是|true|yes)$", "", text)) if text else AllOf()


def condition_in(text: str) -> Condition | None:
    """`级别 ≠ 1级` and `严寒地区 = 否` are denials. Return None if the text says nothing."""
    if len(text) > _LONGEST:
        return None
    bonded = _BETWEEN_COMPARISONS.sub(lambda found: f"{found[1]} {(found[2] or 'and').upper()} ", plain(text))
    condition = _condition(bonded)
    return None if condition == AllOf() else condition


def condition_text(condition: Condition, *, in_chinese: bool) -> str:
    def inner(part: Condition) -> str:
        text = condition_text(part, in_chinese=in_chinese)
        return f"({text})" if isinstance(part, AllOf | AnyOf) else text

    match condition:
        case Comparison(name, operator, limit):
            return f"{name} {'=' if operator == 'in' else operator} {limit}"
        case Trait(name, _, axis, aliases):
            words = name if _condition(name) == Trait(name) else f"“{name}”"
            return (f"{axis} = " if axis else "") + words + (f" 〔{'、'.join(aliases)}〕" if aliases else "")
        case Not(part):
            return f"{'非' if in_chinese else 'NOT'} {inner(part)}"
        case AllOf(parts):
            return (" 且 " if in_chinese else " AND ").join(map(inner, parts))
        case AnyOf(parts):
            return (" 或 " if in_chinese else " OR ").join(map(inner, parts))
