"""A person's corrections to rules, from a TOML file."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, get_args

from headworks.compliance.amendments import CORRECTION, Amendment
from headworks.compliance.encoding import encoded
from headworks.compliance.rulebook import EVERY_RULE, SHORT_ID, Rulebook, StandardClause
from headworks.compliance.rules import Rule, Severity
from headworks.compliance.standard.limits import Demand, demand
from headworks.compliance.standard.preconditions import joined, precondition
from headworks.compliance.terms import vocabulary, wording
from headworks.conditions.logic import AllOf, Condition, Not
from headworks.graph.model import Decision
from headworks.messages import HeadworksError, Message
from headworks.text.folding import fold, name_key, printable
from headworks.text.quantities import NUMBER, units

_TEXTS = ("standard", "clause", "subject", "property", "limit", "severity", "author", "reason")
_LISTS = ("replaces", "needs", "forbids", "when", "unless")
_SWITCHES = ("restore", "keep_conditions")


def _refusal(key: str, value: object) -> HeadworksError:
    return HeadworksError("error.correction_value", name=Message.of(f"field.{key}"), value=value)


def _listed(entry: Mapping[str, Any], key: str) -> list[str]:
    value = entry.get(key, [])
    return [value] if isinstance(value, str) else list(value)


def _check_types(entry: Mapping[str, Any]) -> None:
    for key, value in entry.items():
        if key not in (*_TEXTS, *_LISTS, *_SWITCHES):
            raise HeadworksError("error.correction_key", name=key, choices=", ".join((*_TEXTS, *_LISTS, *_SWITCHES)))
        texts = value if key in _LISTS and isinstance(value, list) else [value]
        if not (isinstance(value, bool) if key in _SWITCHES else all(isinstance(t, str) and t.strip() for t in texts)):
            raise _refusal(key, value)


def _condition(key: str, text: str) -> Condition:
    """`级别 ≠ 1级` and `严寒地区 = 否` are denials."""
    plain = fold(text).replace(">=", "≥").replace("<=", "≤")
    plain, denials = re.subn("!=|≠|<>", "=", plain)
    plain, more = re.subn(" ?= ?(?:否|false|no)$", "", re.sub(" ?= ?(?:是|true|yes)$", "", plain))
    if (condition := precondition(re.sub(" ?= ?", "为", plain))) == AllOf():
        raise _refusal(key, text)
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
        raise _refusal("limit", text)
    return asked


def _dimensions(rule: Rule, clause: StandardClause) -> set[str]:
    """Return the kinds of unit that a rule's limit may have; none if nothing is known of its property."""
    head = wording(rule.measure()).head
    alike = (own.rule for own in clause.rules if not own.corrected and _is_about(own.rule, rule))
    stated = {addend.amount.dimension for own in alike for limit in own.limits for addend in limit if not addend.name}
    # A bare number in the clause's own rule may be the very misreading that is being corrected.
    return (stated - {NUMBER}) | vocabulary().dimensions.get(head.name if head else "", set())


def _is_about(own: Rule, other: Rule) -> bool:
    heads = [wording(rule.measure()).head for rule in (own, other)]
    return heads[0].name == heads[1].name if heads[0] and heads[1] else own.property == other.property != ""


def _check_unit(rule: Rule, clause: StandardClause, text: str) -> None:
    """A limit in the wrong kind of unit could never be compared with a report's value."""
    wanted = _dimensions(rule, clause)
    for amount in (addend.amount for limit in rule.limits for addend in limit if not addend.name):
        # A count needs no unit, and a strength may be given as a grade such as C30.
        stands_for = "count" if not amount.unit else "pressure" if amount.dimension.isupper() else ""
        # Nought is the same in any unit, and a percentage may be a share of a design value.
        is_free = amount.unit == "%" and ("%" in fold(clause.text) or "pressure" in wanted)
        is_free = is_free or (not amount.unit and amount.value == 0)
        if wanted and not is_free and wanted.isdisjoint((amount.dimension, stands_for)):
            known = dict.fromkeys(unit.unit for unit in units().values() if unit.dimension in wanted - {NUMBER})
            named = sorted(known, key=len)[:4] or sorted(wanted - {NUMBER})
            key = "unwanted_unit" if not named else "wrong_unit" if amount.unit else "no_unit"
            about = {"name": Message.of("field.limit"), "value": text, "measure": rule.measure()}
            raise HeadworksError(f"error.{key}", choices=", ".join(named), **about)


def _rule(entry: Mapping[str, Any], clause: StandardClause) -> Rule | None:
    """None for an entry that only takes rules away."""
    given = [key for key in ("limit", "needs", "forbids") if key in entry]
    if not given and "replaces" in entry and not entry.keys() & {"subject", "property"}:
        return None
    if len(given) != 1 or (given == ["limit"] and not entry.keys() & {"subject", "property"}):
        raise HeadworksError("error.correction_form")
    severity = entry.get("severity", clause.rules[0].rule.severity)
    if severity not in get_args(Severity):
        raise _refusal("severity", severity)
    replaced = {name_key(own)[:SHORT_ID] for own in _listed(entry, "replaces") if entry.get("keep_conditions")}
    kept = [own.rule.when for own in clause.rules if own.id[:SHORT_ID] in replaced]
    if replaced and (len(kept) != 1 or len(replaced) > 1):
        raise _refusal("keep_conditions", ", ".join(sorted(replaced)))
    conditions = [*kept, *(_condition(key, text) for key in ("when", "unless") for text in _listed(entry, key))]
    when = joined(AllOf, [own for own in conditions if own != AllOf()])
    subject, named = (fold(entry.get(key, "")).strip() for key in ("subject", "property"))
    if given != ["limit"]:
        features = tuple(map(fold, _listed(entry, given[0])))
        return Rule(subject, named, None, (), features, given == ["forbids"], when, severity)
    asked = _demand(entry["limit"])
    rule = Rule(subject, named, asked.operator, asked.limits, when=when, severity=severity)
    _check_unit(rule, clause, entry["limit"])
    return rule


def _clause(entry: Mapping[str, Any], book: Rulebook) -> StandardClause:
    number = name_key(entry.get("clause", ""))
    found = {clause.id: clause for clause in book.clauses if name_key(clause.number) == number}
    if len(found) != 1:
        raise HeadworksError("error.several_clauses" if found else "error.no_clause", number=number)
    return next(iter(found.values()))


def _after(decisions: Iterable[Decision]) -> int:
    """Return the next place in the order of a clause's corrections."""
    return max((Amendment(own).order + 1 for own in decisions), default=0)


def read_corrections(
    text: str, rulebook: Callable[[str | None], Rulebook], author: str
) -> dict[StandardClause, list[Decision]]:
    """Return the decisions for each clause that a file speaks of. `author` is for the entries that name none."""
    try:
        file = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise HeadworksError("error.not_toml", cause=error) from error
    entries = file.pop("rule", None)
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise HeadworksError("error.no_corrections")
    found: dict[StandardClause, list[Decision]] = {}
    books = cache(rulebook)
    for n, own in enumerate(entries, 1):
        try:
            _check_types(entry := file | own)
            clause = _clause(entry, books(entry.get("standard")))
            decisions = found.setdefault(clause, [])
            if not entry.get("restore"):
                decisions.append(_decision({"author": author} | entry, clause, _after(clause.lapsed) + len(decisions)))
        except HeadworksError as error:
            raise HeadworksError("error.in_entry", n=n, cause=error.message) from error
    return found


def one_more(entry: Mapping[str, Any], book: Rulebook, author: str) -> tuple[StandardClause, list[Decision]]:
    """Return a clause, and its corrections once an entry has joined them."""
    _check_types(entry)
    clause = _clause(entry, book)
    if entry.get("restore"):
        return clause, []
    holding, order = list(map(Amendment, clause.decisions)), _after((*clause.decisions, *clause.lapsed))
    new = Amendment(_decision({"author": author, **entry}, clause, order))
    if rivals := [own.decision for own in holding if _are_rivals(own, new)]:
        raise HeadworksError("error.already_corrected", author=rivals[0].author or "?", made_at=rivals[0].made_at)
    return clause, [own.decision for own in (*holding, new)]


def _are_rivals(earlier: Amendment, new: Amendment) -> bool:
    """Whether both replace one rule. Were both kept, the clause would have two limits for one thing."""
    if not (shared := set(earlier.replaces) & set(new.replaces)):
        return False
    if earlier.rule is None or new.rule is None:
        return shared != {EVERY_RULE}
    one, other = earlier.rule, new.rule
    are_two_bounds = all({one.operator, other.operator} & set(side) for side in ("≥>", "≤<"))
    is_one_subject = one.subject in other.subject or other.subject in one.subject
    return one.when == other.when and is_one_subject and not are_two_bounds and _is_about(one, other)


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
    said = json.dumps({"order": order, "replaces": replaces, "rule": rule and encoded(rule)}, ensure_ascii=False)
    author, reason = (printable(entry.get(key, "")) for key in ("author", "reason"))
    return Decision(CORRECTION, clause.id, said, author, reason, clause.basis.as_json())
