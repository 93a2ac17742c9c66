"""A rule as people write it: the fields of the Rules page, of a file of corrections and of a pack.

Whatever `fields_of` gives, `rule_from` reads back as the same rule.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_args

from headworks.compliance.naming import typed
from headworks.compliance.rules import Rule, Severity, sum_as_text
from headworks.compliance.written_conditions import condition_in, condition_text
from headworks.compliance.written_limits import plain, with_a_limit
from headworks.conditions.logic import (
    AllOf,
    Condition,
    conjuncts,
    denied,
    joined,
)
from headworks.messages import HeadworksError, Message
from headworks.text.folding import is_chinese

TEXTS = ("subject", "property", "limit", "severity", "table")
LISTS = ("needs", "forbids", "when", "unless")
SWITCHES = ("manual",)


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
        if key == "clause" and isinstance(value, int | float):
            raise HeadworksError("error.unquoted_clause", value=value)
        given = value if key in lists and isinstance(value, list) else [value]
        if not (isinstance(value, bool) if key in switches else all(isinstance(t, str) and plain(t) for t in given)):
            raise refusal(key, value)


def _condition(key: str, text: str) -> Condition:
    if (condition := condition_in(text)) is None:
        raise refusal(key, text)
    return denied(condition) if key == "unless" else condition


def rule_from(entry: Mapping[str, Any], severity: Severity = "required", kept: Condition | None = None) -> Rule:
    """`severity` is for an entry that gives none, and `kept` are conditions that hold beside the entry's own."""
    given = [key for key in ("limit", "needs", "forbids", "manual") if entry.get(key)]
    if len(given) != 1 or (given == ["limit"] and not entry.keys() & {"subject", "property"}):
        raise HeadworksError("error.correction_form")
    if (severity := entry.get("severity", severity)) not in get_args(Severity):
        raise refusal("severity", severity)
    conditions = [_condition(key, text) for key in ("when", "unless") for text in listed(entry, key)]
    subject, named, table = (plain(entry.get(key, "")) for key in ("subject", "property", "table"))
    base = Rule(subject, named, when=joined(AllOf, [kept or AllOf(), *conditions]), severity=severity, table=table)
    if given == ["limit"]:
        if (rule := with_a_limit(base, entry["limit"])) is None:
            raise refusal("limit", entry["limit"])
        return typed(rule)
    features = () if given == ["manual"] else tuple(map(plain, listed(entry, given[0])))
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
