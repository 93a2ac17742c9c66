"""A rule as plain data, and back. Stores hold this form, so it may only grow."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from headworks.compliance.rules import Addend, Rule
from headworks.conditions.logic import AllOf, AnyOf, Comparison, Condition, Not, Trait, with_leaves
from headworks.text.folding import fold
from headworks.text.quantities import Quantity


def _amount_data(amount: Quantity) -> tuple[str, ...]:
    return amount.dimension, amount.unit, *map(str, dict.fromkeys(amount.ends))


def _amount(data: Sequence[str]) -> Quantity:
    dimension, unit, low, *high = data
    return Quantity(Fraction(low), dimension, unit, Fraction(high[0]) if high else None)


def _condition_data(condition: Condition) -> tuple[Any, ...]:
    match condition:
        case Comparison(name, operator, limit, term):
            return operator, name, _amount_data(limit), *filter(None, [term])
        case Trait(name, rivals, axis, aliases, term):
            return "is", name, tuple(map(_condition_data, rivals)), axis, aliases, *filter(None, [term])
        case Not(part):
            return "not", _condition_data(part)
        case _:
            return "and" if isinstance(condition, AllOf) else "or", *map(_condition_data, condition.parts)


def _trait(data: Sequence[Any]) -> Trait:
    _, name, rivals, axis, aliases, *term = data
    return Trait(name, tuple(map(_trait, rivals)), axis, tuple(aliases), *term)


def _condition(data: Sequence[Any]) -> Condition:
    kind, *rest = data
    if kind in ("and", "or"):
        return (AllOf if kind == "and" else AnyOf)(tuple(map(_condition, rest)))
    if kind == "not":
        return Not(_condition(rest[0]))
    return _trait(data) if kind == "is" else Comparison(rest[0], kind, _amount(rest[1]), *rest[2:])


def _addend_data(addend: Addend) -> tuple[Any, ...]:
    factors = (addend.times, addend.over) if addend.times or addend.over else ()
    return _amount_data(addend.amount), addend.name, addend.label, *factors


def _addend(data: Sequence[Any]) -> Addend:
    amount, name, label, *factors = data
    return Addend(_amount(amount), name, label, *map(tuple, factors))


def encoded(rule: Rule) -> dict[str, Any]:
    limits = tuple(tuple(map(_addend_data, limit)) for limit in rule.limits)
    return vars(rule) | {"limits": limits, "when": _condition_data(rule.when)}


def _without_names(rule: Rule) -> dict[str, Any]:
    """A rule stays the same rule when the catalogue gains a name for one of its terms."""
    data = encoded(replace(rule, when=with_leaves(rule.when, lambda leaf: replace(leaf, term=""))))
    return {key: value for key, value in data.items() if key not in ("structure", "parameter")}


def identity(rule: Rule) -> str:
    """Return what the id of a rule that nobody read from a sentence is made of."""
    return json.dumps(_without_names(rule))


def rule_key(clause_id: str, rule: Rule, words: str) -> tuple[str, str]:
    """Return what the id of a rule that was read from these words is made of."""
    return clause_id, json.dumps(_without_names(rule) | {"words": fold(words).rstrip("。.")})


def decoded(data: Mapping[str, Any]) -> Rule:
    """What is empty may be left out."""
    limits = (tuple(map(_addend, limit)) for limit in data.get("limits", ()))
    return Rule(
        data.get("subject", ""),
        data.get("property", ""),
        data.get("operator"),
        tuple(limits),
        tuple(data.get("features", ())),
        data["forbids"],
        _condition(data["when"]),
        data["severity"],
        data.get("table", ""),
        data.get("structure", ""),
        data.get("parameter", ""),
    )
