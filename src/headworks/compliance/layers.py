"""What stands over the rules that were read: a pack's, then those that a person confirmed, then corrections."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

from headworks.compliance.amendments import CONFIRMATION, Amendment, Placed
from headworks.compliance.encoding import decoded, encoded, identity, rule_key
from headworks.compliance.in_force import EVERY_RULE, SHORT_ID, Check, StandardClause, StandardRule
from headworks.compliance.likeness import are_on_one_thing, place_of
from headworks.compliance.packs import Pack
from headworks.compliance.rules import ClauseSort, Rule
from headworks.graph.model import Decision, content_id


def _cited(clause: StandardClause, rule_id: str, rule: Rule) -> StandardRule:
    """Return a rule with the sentence and the cell of the one that was read alike, or else with its whole clause."""
    at = place_of(rule, [own.rule for own in clause.rules]) if rule.type() != "manual" else None
    if at is None:
        return StandardRule(rule_id, rule, clause.text, clause.source)
    return replace(clause.rules[at], id=rule_id, rule=rule, doubts=())


def with_a_pack(clause: StandardClause, packs: Sequence[Pack]) -> StandardClause:
    """The first pack that has the clause decides."""
    pack = next((own for own in packs if clause.number in own.clauses), None)
    if pack is None:
        return clause
    packed = pack.clauses[clause.number]
    if lacking := packed.lacks(clause.text, clause.numbers):
        return replace(clause, not_in_pack=tuple(lacking))
    rules = [replace(rule, severity="mandatory") if clause.is_mandatory() else rule for rule in packed.rules]
    cited = (_cited(clause, content_id(clause.id, pack.key, identity(rule)), rule) for rule in dict.fromkeys(rules))
    return replace(clause, rules=tuple(cited), sort=packed.sort, check=Check(pack.checked_by, pack=pack.name))


def confirmation(clause: StandardClause, sort: ClauseSort, author: str) -> Decision:
    """Keep the rules that a person saw, so that they outlive any change to the reader or to a pack."""
    shown = {own.id for own in clause.rules}
    rules = [
        {"id": own.id, "rule": encoded(own.rule), "doubts": () if own.id in shown else own.doubts}
        for own in clause.uncorrected
    ]
    value = {"order": 0, "sort": sort, "rules": rules}
    return Decision(CONFIRMATION, clause.id, json.dumps(value, ensure_ascii=False), author, "", clause.basis.as_json())


def confirmed(clause: StandardClause, confirmations: Sequence[Placed]) -> StandardClause:
    holding = [own.amendment.decision for own in confirmations if own.holds]
    if not holding:
        return clause
    latest, read = holding[-1], {own.id: own for own in clause.rules}
    value = json.loads(latest.value)
    rules = (
        replace(
            read.get(own["id"]) or _cited(clause, own["id"], decoded(own["rule"])),
            rule=decoded(own["rule"]),
            doubts=tuple(own["doubts"]),
        )
        for own in value["rules"]
    )
    check = Check("person", latest.author, latest.made_at)
    return replace(
        clause, rules=tuple(rules), sort=value["sort"], check=check, not_in_pack=(), confirmations=tuple(holding)
    )


def _replaced_by(clause: StandardClause, amendment: Amendment, former: Mapping[str, Rule]) -> dict[str, list[int]]:
    """Return, for each id that a correction names, the rules that it now stands for."""
    found: dict[str, list[int]] = {name: [] for name in amendment.replaces}
    for n, entry in enumerate(clause.rules):
        # Under another title or number, the rule had another id.
        then = content_id("rule", *rule_key(amendment.decision.subject, entry.rule, entry.words))
        for name in found.keys() & {entry.id[:SHORT_ID], then[:SHORT_ID], EVERY_RULE}:
            found[name].append(n)
    for name in [name for name, own in found.items() if not own and name in former]:
        at = place_of(former[name], [entry.rule for entry in clause.rules])
        found[name] = [] if at is None else [at]
    return found


def _may_be_meant(entry: StandardRule, name: str, amendment: Amendment, former: Mapping[str, Rule]) -> bool:
    """Return whether a rule may be the one that a correction was meant to replace, and is no longer read."""
    if entry.rule.type() == "manual":
        return False
    return name not in former or any(are_on_one_thing(entry.rule, own) for own in (former[name], amendment.rule) if own)


def corrected(clause: StandardClause, corrections: Sequence[Placed], former: Mapping[str, Rule]) -> StandardClause:
    """`former` has the rules that were once in force, by their short ids."""
    clause = replace(clause, uncorrected=clause.rules)
    if not corrections:
        return clause
    holding = [own.amendment for own in corrections if own.holds]
    named = [(name, places, own) for own in holding for name, places in _replaced_by(clause, own, former).items()]
    gone = {
        n: name if name != EVERY_RULE else clause.rules[n].id[:SHORT_ID] for name, places, _ in named for n in places
    }
    stale = {name: own for name, places, own in named if not places and name != EVERY_RULE}
    kept = [
        replace(entry, doubts=("replaced",))
        if not clause.confirmations and any(_may_be_meant(entry, *own, former) for own in stale.items())
        else entry
        for n, entry in enumerate(clause.rules)
        if n not in gone
    ]
    for own in holding:
        if own.rule:
            rule_id = content_id(clause.id, identity(own.rule))
            kept.append(StandardRule(rule_id, own.rule, clause.text, clause.source, None, own.shown(applies=True)))
    if not kept:
        kept = [StandardRule(clause.id, Rule(), clause.text, clause.source, None, holding[-1].shown(applies=True))]
    return replace(
        clause,
        rules=tuple(kept),
        # Whoever writes a rule for a clause means it to be reviewed.
        sort="design" if not clause.confirmations and any(own.rule for own in holding) else clause.sort,
        replaced=tuple(gone[n] for n in sorted(gone)),
        stale=tuple(sorted(stale)),
        corrections=tuple(own.amendment.shown(applies=own.holds) for own in corrections),
        decisions=tuple(own.decision for own in holding),
        lapsed=tuple(own.amendment.decision for own in corrections if not own.holds),
    )
