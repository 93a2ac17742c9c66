"""What stands over the rules that were read: a pack's, then those that a person confirmed, then corrections."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

from headworks.compliance.amendments import CONFIRMATION, Amendment, Placed
from headworks.compliance.encoding import decoded, encoded, identity, rule_key
from headworks.compliance.in_force import EVERY_RULE, SHORT_ID, Check, StandardClause, StandardRule
from headworks.compliance.likeness import Likenesses, are_on_one_thing
from headworks.compliance.packs import Pack
from headworks.compliance.rules import ClauseSort, Rule
from headworks.graph.model import Decision, content_id


def _standing_over(clause: StandardClause, rules: Sequence[tuple[str, Rule]], sort: ClauseSort) -> StandardClause:
    """Return a clause with other rules, given with their ids. A mandatory clause stays so, and stays in a review.

    Each cites the sentence and the cell of the rule that was read alike, or else its whole clause.
    """
    read, is_mandatory, cited = Likenesses([own.rule for own in clause.rules]), clause.is_mandatory(), []
    for rule_id, given in rules:
        rule = replace(given, severity="mandatory") if is_mandatory else given
        at = read.place_of(rule) if rule.type() != "manual" else None
        alike = StandardRule("", rule, clause.text, clause.source) if at is None else clause.rules[at]
        cited.append(replace(alike, id=rule_id, rule=rule, doubts=()))
    return replace(clause, rules=tuple(cited), sort="design" if is_mandatory else sort)


def with_a_pack(clause: StandardClause, packs: Sequence[Pack]) -> StandardClause:
    """The first pack that has the clause decides. A rule that was also read keeps its id, and so its departures."""
    pack = next((own for own in packs if clause.number in own.clauses), None)
    if pack is None:
        return clause
    packed, ids = pack.clauses[clause.number], {own.rule: own.id for own in clause.rules}
    if differences := packed.differences(clause.text, clause.numbers):
        return replace(clause, not_in_pack=tuple(differences))
    rules = [
        (ids.get(own) or content_id(clause.id, pack.key, identity(own)), own) for own in dict.fromkeys(packed.rules)
    ]
    return replace(_standing_over(clause, rules, packed.sort), check=Check(pack.checked_by, pack=pack.name))


def confirmation(clause: StandardClause, sort: ClauseSort, author: str) -> Decision:
    """Keep the rules that a person saw, so that they outlive any change to the reader or to a pack."""
    shown = {own.id for own in clause.rules}
    rules = [{"id": own.id, "rule": encoded(own.rule), "is_confirmed": own.id in shown} for own in clause.uncorrected]
    value = {"order": 0, "sort": sort, "rules": rules, "corrections": [own.id for own in clause.corrections]}
    return Decision(CONFIRMATION, clause.id, json.dumps(value, ensure_ascii=False), author, "", clause.basis.as_json())


def confirmed(clause: StandardClause, confirmations: Sequence[Placed]) -> StandardClause:
    """A rule that a correction had replaced was not confirmed, and is a draft if that is undone."""
    holding = [own.amendment.decision for own in confirmations if own.holds]
    if not holding:
        return clause
    value = json.loads(holding[-1].value)
    clause = _standing_over(clause, [(own["id"], decoded(own["rule"])) for own in value["rules"]], value["sort"])
    rules = (
        entry if own["is_confirmed"] else replace(entry, doubts=("replaced",))
        for entry, own in zip(clause.rules, value["rules"], strict=True)
    )
    check = Check("person", holding[-1].author, holding[-1].made_at)
    return replace(clause, rules=tuple(rules), check=check, not_in_pack=(), confirmations=tuple(holding))


def _has_a_new_rule(clause: StandardClause, holding: Sequence[Amendment]) -> bool:
    """Whoever writes a rule for a clause means it to be reviewed, unless they have classed the clause since."""
    seen = {name for own in clause.confirmations for name in json.loads(own.value)["corrections"]}
    return any(own.rule and own.id not in seen for own in holding)


def _replaced_by(clause: StandardClause, amendment: Amendment, former: Mapping[str, Rule]) -> dict[str, list[int]]:
    """Return, for each id that a correction names, the rules that it now stands for."""
    found: dict[str, list[int]] = {name: [] for name in amendment.replaces}
    for n, entry in enumerate(clause.rules):
        # Under another title or number, the rule had another id.
        then = content_id("rule", *rule_key(amendment.decision.subject, entry.rule, entry.words))
        for name in found.keys() & {entry.id[:SHORT_ID], then[:SHORT_ID], EVERY_RULE}:
            found[name].append(n)
    for name in [name for name, own in found.items() if not own and name in former]:
        at = Likenesses([entry.rule for entry in clause.rules]).place_of(former[name])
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
    former = {**former, **{name: rule for own in holding for name, rule in own.replaced_rules.items()}}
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
        sort="design" if _has_a_new_rule(clause, holding) else clause.sort,
        replaced=tuple(gone[n] for n in sorted(gone)),
        stale=tuple(sorted(stale)),
        corrections=tuple(own.amendment.shown(applies=own.holds) for own in corrections),
        decisions=tuple(own.decision for own in holding),
        lapsed=tuple(own.amendment.decision for own in corrections if not own.holds),
    )
