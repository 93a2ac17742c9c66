"""A person's corrections to rules, from a TOML file."""

import json
import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, get_args

from headworks.compliance.encoding import encoded
from headworks.compliance.rulebook import CORRECTION, EVERY_RULE, SHORT_ID, Rulebook, StandardClause
from headworks.compliance.rules import Rule, Severity
from headworks.compliance.standard.limits import Demand, demand
from headworks.compliance.standard.preconditions import joined, precondition
from headworks.compliance.terms import wording
from headworks.conditions.logic import AllOf, Condition, Not
from headworks.graph.model import Decision
from headworks.messages import HeadworksError
from headworks.text.folding import fold, name_key

_TEXTS = ("standard", "clause", "subject", "property", "limit", "severity", "author", "reason")
_LISTS = ("replaces", "needs", "forbids", "when", "unless")
_SWITCHES = ("restore", "keep_conditions")


def _listed(entry: Mapping[str, Any], key: str) -> list[str]:
    value = entry.get(key, [])
    return [value] if isinstance(value, str) else list(value)


def _check_types(entry: Mapping[str, Any]) -> None:
    for key, value in entry.items():
        if key not in (*_TEXTS, *_LISTS, *_SWITCHES):
            raise HeadworksError("error.correction_key", name=key, choices=", ".join((*_TEXTS, *_LISTS, *_SWITCHES)))
        texts = value if key in _LISTS and isinstance(value, list) else [value]
        if not (isinstance(value, bool) if key in _SWITCHES else all(isinstance(t, str) and t.strip() for t in texts)):
            raise HeadworksError("error.correction_value", name=key, value=value)


def _condition(key: str, text: str) -> Condition:
    """`级别 ≠ 1级` and `严寒地区 = 否` are denials."""
    plain = fold(text).replace(">=", "≥").replace("<=", "≤")
    plain, denials = re.subn("!=|≠|<>", "=", plain)
    plain, more = re.subn(" ?= ?(?:否|false|no)$", "", re.sub(" ?= ?(?:是|true|yes)$", "", plain))
    if (condition := precondition(re.sub(" ?= ?", "为", plain))) == AllOf():
        raise HeadworksError("error.correction_value", name=key, value=text)
    return Not(condition) if (denials + more + (key == "unless")) % 2 else condition


def _demand(text: str) -> Demand:
    """Whatever stands before the 应 of a clause's words is its subject, which is given apart."""
    words = re.split(
        r"(?=不?[应宜得](?![力急]))|(?=\b(?:shall|should|must)\b)", re.sub(r"^ ?= ?", "", fold(text)), maxsplit=1
    )[-1]
    modal = re.match(r"不?[应宜得]|(?:shall|should|must)|", words)
    asked = demand(words[: modal.end()] if modal else "", words[modal.end() if modal else 0 :].strip("。. "))
    names = [wording(addend.name) for limit in (asked.limits if asked else ()) for addend in limit if addend.name]
    is_one = asked is not None and bool(asked.limits) and (len(asked.limits) == 1 or asked.either)
    if asked is None or not is_one or asked.rest or not all(name.head or name.things for name in names):
        raise HeadworksError("error.correction_value", name="limit", value=text)
    return asked


def _rule(entry: Mapping[str, Any], clause: StandardClause) -> Rule | None:
    """None for an entry that only takes rules away."""
    given = [key for key in ("limit", "needs", "forbids") if key in entry]
    if not given and "replaces" in entry and not entry.keys() & {"subject", "property"}:
        return None
    if len(given) != 1 or (given == ["limit"] and not entry.keys() & {"subject", "property"}):
        raise HeadworksError("error.correction_form")
    severity = entry.get("severity", clause.rules[0].rule.severity)
    if severity not in get_args(Severity):
        raise HeadworksError("error.correction_value", name="severity", value=severity)
    replaced = {name_key(own)[:SHORT_ID] for own in _listed(entry, "replaces") if entry.get("keep_conditions")}
    kept = [own.rule.when for own in clause.rules if own.id[:SHORT_ID] in replaced]
    if replaced and (len(kept) != 1 or len(replaced) > 1):
        raise HeadworksError("error.correction_value", name="keep_conditions", value=", ".join(sorted(replaced)))
    conditions = [*kept, *(_condition(key, text) for key in ("when", "unless") for text in _listed(entry, key))]
    when = joined(AllOf, [own for own in conditions if own != AllOf()])
    subject, named = (fold(entry.get(key, "")).strip() for key in ("subject", "property"))
    if given != ["limit"]:
        features = tuple(map(fold, _listed(entry, given[0])))
        return Rule(subject, named, None, (), features, given == ["forbids"], when, severity)
    asked = _demand(entry["limit"])
    return Rule(subject, named, asked.operator, asked.limits, when=when, severity=severity)


def _clause(entry: Mapping[str, Any], book: Rulebook) -> StandardClause:
    number = name_key(entry.get("clause", ""))
    found = {clause.id: clause for clause in book.clauses if name_key(clause.number) == number}
    if len(found) != 1:
        raise HeadworksError("error.several_clauses" if found else "error.no_clause", number=number)
    return next(iter(found.values()))


def read_corrections(text: str, rulebook: Callable[[str | None], Rulebook]) -> dict[str, list[Decision]]:
    """The decisions for each clause that the file speaks of, by the clause's id."""
    try:
        file = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise HeadworksError("error.not_toml", cause=error) from error
    entries = file.pop("rule", None)
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise HeadworksError("error.no_corrections")
    found: dict[str, list[Decision]] = {}
    books = cache(rulebook)
    for n, own in enumerate(entries, 1):
        try:
            _check_types(entry := file | own)
            clause = _clause(entry, books(entry.get("standard")))
            decisions = found.setdefault(clause.id, [])
            if not entry.get("restore"):
                decisions.append(_decision(entry, clause, len(decisions)))
        except HeadworksError as error:
            raise HeadworksError("error.in_entry", n=n, cause=error.message) from error
    return found


def one_more(entry: Mapping[str, Any], book: Rulebook, earlier: Sequence[Decision]) -> tuple[str, list[Decision]]:
    """A clause's id, and its corrections once an entry has joined them."""
    _check_types(entry)
    clause = _clause(entry, book)
    own = [decision for decision in earlier if decision.subject == clause.id]
    return clause.id, [] if entry.get("restore") else [*own, _decision(entry, clause, len(own))]


def _decision(entry: Mapping[str, Any], clause: StandardClause, order: int) -> Decision:
    known = {
        EVERY_RULE,
        *clause.replaced,
        *clause.stale,
        *(rule.id[:SHORT_ID] for rule in clause.rules if not rule.corrected),
    }
    replaces = [name_key(rule_id)[:SHORT_ID] for rule_id in _listed(entry, "replaces")]
    if unknown := [rule_id for rule_id in replaces if rule_id not in known]:
        raise HeadworksError("error.no_rule", name=unknown[0], number=clause.number)
    rule = _rule(entry, clause)
    value = {"order": order, "replaces": replaces, "rule": rule and encoded(rule)}
    said = json.dumps(value, ensure_ascii=False)
    return Decision(CORRECTION, clause.id, said, entry.get("author", ""), entry.get("reason", ""))
