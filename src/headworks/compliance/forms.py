"""A rule as people write it: the fields of the Rules page, of a file of corrections and of a pack.

Whatever `fields_of` gives, `rule_from` reads back as the same rule.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_args

from headworks.compliance.catalogue import catalogue
from headworks.compliance.naming import names_a_size, typed
from headworks.compliance.rules import ONE, Addend, Limit, Rule, Severity, sum_as_text
from headworks.compliance.standard.formulas import FormulaReader, negated
from headworks.compliance.standard.glossary import Glossary, grain_sizes
from headworks.compliance.standard.preconditions import precondition
from headworks.compliance.standard.requirements import rules_of
from headworks.compliance.standard.statements import Statement
from headworks.compliance.terms import wording
from headworks.conditions.logic import (
    AllOf,
    AnyOf,
    Comparison,
    Condition,
    Not,
    Operator,
    Trait,
    conjuncts,
    denied,
    joined,
)
from headworks.messages import HeadworksError, Message
from headworks.reading.numbers import find_quantities
from headworks.text.folding import is_chinese, narrowed
from headworks.text.quantities import Quantity, has_an_unknown_unit, in_unit, unit_called

TEXTS = ("subject", "property", "limit", "severity", "table")
LISTS = ("needs", "forbids", "when", "unless")
SWITCHES = ("manual",)
_BONDS: tuple[tuple[str, type[AllOf] | type[AnyOf]], ...] = ((" (?:或|OR) ", AnyOf), (" (?:且|AND) ", AllOf))
_SIGNS: dict[str, Operator] = {"≥": "≥", "≤": "≤", ">": ">", "<": "<", "=": "="}
_COMPARED = re.compile(r"(?P<name>.+?) (?P<sign>[≥≤><=]) (?P<value>[^≥≤><=]+)")
# 荷载组合 = “基本组合” 〔完建、正常蓄水位〕
_A_TRAIT = re.compile(r"(?:(?P<axis>[^“”]+?) = )?(?:“(?P<quoted>.+)”|(?P<name>[^“”〔=]+?))(?: 〔(?P<aliases>.+)〕)?")
# 不应小于3m, 应高出设计水位0.5m
_IN_A_CLAUSE_S_WORDS = re.compile(
    r"(?P<verb>(?:不?[应宜得]|(?:shall|should|must) )?(?:(?:not )?be )?"
    r"(?:(?P<way>高[出于]|低于)(?=\D+\d.*m)|不?[大小高低少多陡缓厚]于|不?超过|采用|[为取])?)"
    r"(?(way)(?P<datum>\D+))(?P<value>.+?)[。.]?"
)
_OPENING, _CLOSING = "(“〔", ")”〕"


def refusal(key: str, value: object) -> HeadworksError:
    return HeadworksError("error.correction_value", name=Message.of(f"field.{key}"), value=value)


def listed(entry: Mapping[str, Any], key: str) -> list[str]:
    value = entry.get(key, [])
    return [value] if isinstance(value, str) else list(value)


def check_types(
    entry: Mapping[str, Any], texts: tuple[str, ...], lists: tuple[str, ...], switches: tuple[str, ...]
) -> None:
    """Refuse a key that is neither a rule's nor one of these, and a value of the wrong type."""
    texts, lists, switches = (*texts, *TEXTS), (*lists, *LISTS), (*switches, *SWITCHES)
    for key, value in entry.items():
        if key not in (*texts, *lists, *switches):
            raise HeadworksError("error.correction_key", name=key, choices=", ".join((*texts, *lists, *switches)))
        given = value if key in lists and isinstance(value, list) else [value]
        if not (isinstance(value, bool) if key in switches else all(isinstance(t, str) and t.strip() for t in given)):
            raise refusal(key, value)


def _plain(text: str) -> str:
    return " ".join(narrowed(text).split()).replace(">=", "≥").replace("<=", "≤")


def _outside_brackets(text: str, bond: str) -> list[str]:
    def depth(at: int) -> int:
        return sum(map(text[:at].count, _OPENING)) - sum(map(text[:at].count, _CLOSING))

    edges = [0, *(edge for cut in re.finditer(bond, text) if not depth(cut.start()) for edge in cut.span()), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _whole_amount(text: str) -> Quantity | None:
    found = find_quantities(text)
    is_whole = len(found) == 1 and found[0][:2] == (0, len(text)) and not has_an_unknown_unit(found[0].quantity)
    return found[0].quantity if is_whole else None


def _leaf(text: str) -> Condition:
    if (compared := _COMPARED.fullmatch(text)) and (amount := _whole_amount(compared["value"])):
        grade = catalogue().grade_called(compared["name"])
        if grade and grade.values:
            return precondition(f"{grade.name}{compared['sign']}{compared['value']}")
        amount = in_unit(amount, unit_called(grade.unit)) if grade else amount
        operator = "in" if amount.high and compared["sign"] == "=" else _SIGNS[compared["sign"]]
        return Comparison(grade.name if grade else compared["name"], operator, amount)
    trait = _A_TRAIT.fullmatch(text)
    if trait and (
        trait["quoted"] or trait["aliases"] or (trait["axis"] and precondition(trait["name"]) == Trait(trait["name"]))
    ):
        aliases = tuple(trait["aliases"].split("、")) if trait["aliases"] else ()
        return Trait(trait["quoted"] or trait["name"], axis=trait["axis"] or "", aliases=aliases)
    return precondition(re.sub(" ?= ?", "为", text))


def _condition(text: str) -> Condition:
    for bond, kind in _BONDS:
        if len(pieces := _outside_brackets(text, bond)) > 1:
            parts = list(map(_condition, pieces))
            return AllOf() if AllOf() in parts else joined(kind, parts)
    inner, denials = re.subn("^(?:非|NOT) | ?= ?(?:否|false|no)$", "", text, count=1)
    if not denials and not text.startswith("("):
        inner, denials = re.subn("!=|≠|<>", "=", text, count=1)
    if denials:
        part = _condition(inner)
        return part if part == AllOf() else denied(part)
    if text.startswith("(") and text.endswith(")"):
        return _condition(text[1:-1].strip())
    return _leaf(re.sub(" ?= ?(?:是|true|yes)$", "", text)) if text else AllOf()


def condition_from(key: str, text: str) -> Condition:
    """`级别 ≠ 1级` and `严寒地区 = 否` are denials, and so is whatever stands under `unless`."""
    if (condition := _condition(_plain(text))) == AllOf():
        raise refusal(key, text)
    return denied(condition) if key == "unless" else condition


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


def _addend(text: str) -> Addend | None:
    if amount := _whole_amount(text):
        return Addend(amount)
    product, *over = text.split(" ÷ ")
    first, *others = product.split(" × ")
    if others or over:
        factor = _whole_amount(first)
        names = others if factor else [first, *others]
        divisors = [own for own in map(_whole_amount, over) if own]
        if not names or any(map(_whole_amount, names)) or any(own.unit or not own.value for own in divisors):
            return None
        for divisor in divisors:
            factor = replace((factor or ONE).times(1 / divisor.value), unit="/")
        return Addend(
            factor or ONE, names[0], "", tuple(names[1:]), tuple(own for own in over if not _whole_amount(own))
        )
    # 安全加高 0.5 m
    for space in re.finditer(" ", text):
        if amount := _whole_amount(text[space.end() :]):
            return Addend(amount, label=text[: space.start()])
    natural = FormulaReader(Glossary()).addend(text)
    if natural and natural.name and natural.amount != ONE:
        return natural
    return (
        Addend(ONE, text)
        if names_a_size(text) or wording(text).things or text in grain_sizes() or wording(text).choices
        else None
    )


def _sum(text: str) -> Limit | None:
    first, *rest = re.split(" ([+−-]) ", text)
    addends = []
    for sign, words in zip(("+", *rest[::2]), (first, *rest[1::2]), strict=True):
        addend = _addend(words) or (Addend(ONE, words) if rest and not find_quantities(words) else None)
        if addend is None:
            return None
        addends.append(addend if sign == "+" else negated(addend))
    return tuple(addends)


def _limited(base: Rule, text: str) -> Rule:
    """A limit is written as `rules` prints it, or else in the words of a clause."""
    plain = _plain(text)
    if plain[0] in _SIGNS:
        limits = [_sum(own) for own in re.split(" (?:或|OR|or) ", plain[1:].strip())]
        is_in_signs = " " in plain[2:] or not re.search("[加与和或]", plain)
        if is_in_signs and all(limits):
            is_a_range = plain[0] == "=" and any(addend.amount.high for addend in limits[0] or ())
            return replace(base, operator="in" if is_a_range else _SIGNS[plain[0]], limits=tuple(filter(None, limits)))
    # Whatever stands before the 应 of a clause's words is its subject, which is given apart.
    words = re.split(r"(?=不?[应宜得](?![力急]))|(?=\b(?:shall|should|must)\b)", plain.removeprefix("="), maxsplit=1)[
        -1
    ]
    found = _IN_A_CLAUSE_S_WORDS.fullmatch(words.strip())
    statement = (
        Statement(
            "limit",
            found["value"].strip(),
            found["verb"],
            (base.subject,),
            (base.property,),
            base.when,
            base.severity,
            found["datum"] or "",
            found["verb"],
        )
        if found
        else None
    )
    rules = rules_of(statement, Glossary()) if statement else []
    names = [name for rule in rules for limit in rule.limits for addend in limit for name in addend.names]
    if len(rules) != 1 or not all(names_a_size(name) or wording(name).things for name in names):
        raise refusal("limit", text)
    return replace(rules[0], table=base.table)


def rule_from(entry: Mapping[str, Any], severity: Severity = "required", kept: Condition | None = None) -> Rule:
    """`severity` is for an entry that gives none, and `kept` are conditions that hold beside the entry's own."""
    given = [key for key in ("limit", "needs", "forbids", "manual") if entry.get(key)]
    if len(given) != 1 or (given == ["limit"] and not entry.keys() & {"subject", "property"}):
        raise HeadworksError("error.correction_form")
    if (severity := entry.get("severity", severity)) not in get_args(Severity):
        raise refusal("severity", severity)
    conditions = [condition_from(key, text) for key in ("when", "unless") for text in listed(entry, key)]
    subject, named, table = (_plain(entry.get(key, "")) for key in ("subject", "property", "table"))
    base = Rule(subject, named, when=joined(AllOf, [kept or AllOf(), *conditions]), severity=severity, table=table)
    if given == ["limit"]:
        return typed(_limited(base, entry["limit"]))
    features = () if given == ["manual"] else tuple(map(_plain, listed(entry, given[0])))
    return typed(replace(base, features=features, forbids=given == ["forbids"]))


def fields_of(rule: Rule) -> dict[str, Any]:
    """Return the fields that are not empty."""
    in_chinese = is_chinese(rule.sentence("en").replace("级", "").replace("类", ""))
    limits = (" 或 " if in_chinese else " OR ").join(map(sum_as_text, rule.limits))
    fields = {
        "subject": rule.subject,
        "property": rule.property,
        "limit": f"{rule.sign()} {limits}" if limits else "",
        "forbids" if rule.forbids else "needs": list(rule.features),
        "manual": rule.type() == "manual",
        "when": [condition_text(part, in_chinese=in_chinese) for part in conjuncts(rule.when)],
        "severity": rule.severity,
        "table": rule.table,
    }
    return {key: value for key, value in fields.items() if value}
