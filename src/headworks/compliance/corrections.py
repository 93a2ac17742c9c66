"""A person's corrections to rules, from a TOML file or from the Rules page."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from headworks.compliance import forms
from headworks.compliance.amendments import CORRECTION, Amendment
from headworks.compliance.encoding import encoded
from headworks.compliance.in_force import EVERY_RULE, SHORT_ID, Rulebook, StandardClause, StandardRule
from headworks.compliance.likeness import are_on_one_thing
from headworks.compliance.packs import entries_in
from headworks.compliance.rules import Rule
from headworks.compliance.standard.branches import with_rivals
from headworks.compliance.standard.checks import can_be_met
from headworks.compliance.terms import vocabulary, wording
from headworks.graph.model import Decision
from headworks.messages import HeadworksError, Message
from headworks.text.folding import fold, name_key, printable
from headworks.text.quantities import NUMBER, units


def _check_types(entry: Mapping[str, Any]) -> None:
    forms.check_types(entry, ("standard", "clause", "author", "reason"), ("replaces",), ("restore", "keep_conditions"))


def _dimensions(rule: Rule, clause: StandardClause) -> set[str]:
    """Return the kinds of unit that a rule's limit may have; none if nothing is known of its property."""
    head = wording(rule.measure()).head
    alike = (own.rule for own in clause.rules if not own.corrected and are_on_one_thing(own.rule, rule))
    stated = {addend.amount.dimension for own in alike for limit in own.limits for addend in limit if not addend.name}
    # A bare number in the clause's own rule may be the very misreading that is being corrected.
    return (stated - {NUMBER}) | vocabulary().dimensions.get(head.name if head else "", set())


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
    if "replaces" in entry and not entry.keys() & {"subject", "property", "limit", "needs", "forbids", "manual"}:
        if entry.keys() & {"when", "unless", "table"}:
            raise HeadworksError("error.correction_form")
        return None
    names = {name_key(own)[:SHORT_ID] for own in forms.listed(entry, "replaces")}
    replaced = [own.rule for own in clause.rules if own.id[:SHORT_ID] in names]
    keeps = entry.get("keep_conditions") and names
    if keeps and (len(replaced) != 1 or len(names) > 1):
        raise forms.refusal("keep_conditions", ", ".join(sorted(names)))
    rule = forms.rule_from(entry, (replaced or [clause.rules[0].rule])[0].severity, replaced[0].when if keeps else None)
    if not can_be_met(rule.when):
        raise HeadworksError("error.impossible_conditions")
    if rule.limits:
        _check_unit(rule, clause, entry["limit"])
    # A corrected cell stays a cell of its table, and so is settled together with the others.
    rule = replace(rule, table=rule.table or (replaced[0].table if len(replaced) == 1 else ""))
    return rule if keeps else with_rivals([*(own.rule for own in clause.rules if own.rule not in replaced), rule])[-1]


def clause_in(entry: Mapping[str, Any], book: Rulebook) -> StandardClause:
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
    file, entries = entries_in(text)
    found: dict[StandardClause, list[Decision]] = {}
    books = cache(rulebook)
    for n, own in enumerate(entries, 1):
        try:
            _check_types(entry := file | own)
            clause = clause_in(entry, books(entry.get("standard")))
            decisions = found.setdefault(clause, [])
            if not entry.get("restore"):
                decisions.append(_decision({"author": author} | entry, clause, _after(clause.lapsed) + len(decisions)))
        except HeadworksError as error:
            raise HeadworksError("error.in_entry", n=n, cause=error.message) from error
    return found


def one_more(entry: Mapping[str, Any], book: Rulebook, author: str) -> tuple[StandardClause, list[Decision]]:
    """Return a clause, and its corrections once an entry has joined them."""
    _check_types(entry)
    clause = clause_in(entry, book)
    if entry.get("restore"):
        return clause, []
    holding, order = list(map(Amendment, clause.decisions)), _after((*clause.decisions, *clause.lapsed))
    new = Amendment(_decision({"author": author, **entry}, clause, order))
    edited = {own.correction.id for own in _edited(entry, clause) if own.correction}
    holding = [own for own in holding if own.id not in edited]
    if rivals := [own.decision for own in holding if _are_rivals(own, new)]:
        raise HeadworksError("error.already_corrected", author=rivals[0].author or "?", made_at=rivals[0].made_at)
    return clause, [own.decision for own in (*holding, new) if own.rule or own.replaces]


def _are_rivals(earlier: Amendment, new: Amendment) -> bool:
    """Whether both replace one rule. Were both kept, the clause would have two limits for one thing."""
    if not (shared := set(earlier.replaces) & set(new.replaces)):
        return False
    if earlier.rule is None or new.rule is None:
        return shared != {EVERY_RULE}
    one, other = earlier.rule, new.rule
    are_two_bounds = all({one.operator, other.operator} & set(side) for side in ("≥>", "≤<"))
    is_one_subject = one.subject in other.subject or other.subject in one.subject
    return one.when == other.when and is_one_subject and not are_two_bounds and are_on_one_thing(one, other)


def _edited(entry: Mapping[str, Any], clause: StandardClause) -> list[StandardRule]:
    """Return the corrected rules that an entry corrects again."""
    names = {name_key(own)[:SHORT_ID] for own in forms.listed(entry, "replaces")}
    return [own for own in clause.rules if own.corrected and own.id[:SHORT_ID] in names]


def _decision(entry: Mapping[str, Any], clause: StandardClause, order: int) -> Decision:
    known = {
        EVERY_RULE,
        *clause.replaced,
        *clause.stale,
        *(rule.id[:SHORT_ID] for rule in (*clause.rules, *clause.uncorrected)),
    }
    replaces = [name_key(rule_id)[:SHORT_ID] for rule_id in forms.listed(entry, "replaces")]
    if unknown := [rule_id for rule_id in replaces if rule_id not in known]:
        raise HeadworksError("error.no_rule", name=unknown[0], number=clause.number)
    # A correction that is corrected again hands on the rules that it replaced.
    for edited in _edited(entry, clause):
        earlier = (
            own for own in map(Amendment, clause.decisions) if edited.correction and own.id == edited.correction.id
        )
        replaces = [
            *(own for own in replaces if own != edited.id[:SHORT_ID]),
            *(name for own in earlier for name in own.replaces),
        ]
    rule = _rule(entry, clause)
    value: dict[str, Any] = {"order": order, "replaces": replaces, "rule": rule and encoded(rule)}
    if clause.check:
        value["replaced"] = {
            own.id[:SHORT_ID]: encoded(own.rule) for own in clause.uncorrected if own.id[:SHORT_ID] in replaces
        }
    said = json.dumps(value, ensure_ascii=False)
    author, reason = (printable(entry.get(key, "")) for key in ("author", "reason"))
    return Decision(CORRECTION, clause.id, said, author, reason, clause.basis.as_json())
