"""The rules in force: those read from the standards, as people have corrected them."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from headworks.compliance.amendments import CORRECTION, Amendment, Basis, Placed, RuleCorrection, bases_of, placed
from headworks.compliance.encoding import decoded, encoded, rule_key
from headworks.compliance.rules import Rule
from headworks.graph.model import Decision, Fact, Source, content_id
from headworks.graph.queries import Graph
from headworks.messages import HeadworksError, Message
from headworks.text.folding import name_key

EVERY_RULE = "all"
# As much of a rule's id as is shown. Within one clause, that tells it from the others.
SHORT_ID = 6
Understanding = Literal["wholly", "partly", "not"]


@dataclass(frozen=True)
class StandardRule:
    """`words` is its sentence, `source` its paragraph, and `cell` the table's cell that gave its limit.

    It is `corrected` if it is a person's and not the standard's own. `correction` then says whose, and why.
    """

    id: str
    rule: Rule
    words: str
    source: Source
    cell: Source | None = None
    correction: RuleCorrection | None = None
    corrected: bool = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "corrected", self.correction is not None)


@dataclass(frozen=True)
class StandardClause:
    """`replaced` are the ids of rules that were corrected, and `stale` of those that the standard no longer gives.

    It `has_a_gap` if part of it could not be read. Only a rule that a person has written can then be passed.
    `corrections` has those that have lapsed too. `decisions` are those that hold, as they are stored, and `lapsed`
    the others.
    """

    id: str
    standard: str
    number: str
    text: str
    source: Source
    rules: tuple[StandardRule, ...]
    basis: Basis = field(repr=False)
    replaced: tuple[str, ...] = ()
    stale: tuple[str, ...] = ()
    has_a_gap: bool = False
    corrections: tuple[RuleCorrection, ...] = ()
    decisions: tuple[Decision, ...] = field(default=(), repr=False)
    lapsed: tuple[Decision, ...] = field(default=(), repr=False)
    understood: Understanding = field(init=False)

    def __post_init__(self) -> None:
        manual = {entry.rule.type() == "manual" for entry in self.rules}
        object.__setattr__(self, "understood", "partly" if len(manual) > 1 else "not" if True in manual else "wholly")


@dataclass(frozen=True)
class Rulebook:
    """`understood` counts the clauses whose requirements all became rules, some did, and none did."""

    standards: tuple[str, ...]
    understood: dict[Understanding, int]
    clauses: tuple[StandardClause, ...]
    cautions: tuple[Message, ...] = ()


def _named(standards: dict[str, tuple[str, Source]], name: str) -> list[str]:
    names = {key: (name_key(title), name_key(source.document), key) for key, (title, source) in standards.items()}
    exact = [key for key in names if name_key(name) in names[key]]
    if found := exact or [key for key in names if any(name_key(name) in text for text in names[key][:2])]:
        return found
    choices = "".join(f"\n  {title}  ({source.document})" for title, source in standards.values())
    raise HeadworksError("error.no_such_standard", name=name, choices=choices)


def _chosen(standards: dict[str, tuple[str, Source]], names: Sequence[str]) -> dict[str, tuple[str, Source]]:
    if not standards:
        raise HeadworksError("error.no_standard")
    return {key: standards[key] for name in names for key in _named(standards, name)} or standards


def _is_named(entry: StandardRule, amendment: Amendment) -> str | None:
    """Return the id by which a correction names a rule. Under another title or number, the rule had another id."""
    then = content_id("rule", *rule_key(amendment.decision.subject, entry.rule, entry.words))
    return next((own for own in (entry.id[:SHORT_ID], then[:SHORT_ID], EVERY_RULE) if own in amendment.replaces), None)


def _corrected(clause: StandardClause, corrections: Sequence[Placed]) -> StandardClause:
    holding = [own.amendment for own in corrections if own.holds]
    named = {entry.id: {name for own in holding if (name := _is_named(entry, own))} for entry in clause.rules}
    kept = [entry for entry in clause.rules if not named[entry.id]]
    for own in holding:
        if own.rule:
            rule_id = content_id(clause.id, json.dumps(encoded(own.rule)))
            kept.append(StandardRule(rule_id, own.rule, clause.text, clause.source, None, own.shown(applies=True)))
    if not kept:
        kept = [StandardRule(clause.id, Rule(), clause.text, clause.source, None, holding[-1].shown(applies=True))]
    stale = {rule_id for own in holding for rule_id in own.replaces}.difference([EVERY_RULE], *named.values())
    return replace(
        clause,
        rules=tuple(kept),
        replaced=tuple(rule_id[:SHORT_ID] for rule_id, names in named.items() if names),
        stale=tuple(sorted(stale)),
        corrections=tuple(own.amendment.shown(applies=own.holds) for own in corrections),
        decisions=tuple(own.decision for own in holding),
        lapsed=tuple(own.amendment.decision for own in corrections if not own.holds),
    )


def _bases(graph: Graph, document: str) -> dict[str, Basis]:
    mentions = list(graph.mentions(kind="clause", document=document))
    return bases_of(document, mentions[0][1].document, [own for own, _ in mentions]) if mentions else {}


def _placed(graph: Graph, bases: Mapping[str, Basis], document: str) -> list[Placed]:
    return placed(list(map(Amendment, graph.decisions(CORRECTION))), bases, document, graph.successors())


def _clauses(graph: Graph, document: str, shown: str) -> Iterator[StandardClause]:
    cells = {entity.id: source for entity, source in graph.mentions(kind="rule", document=document)}
    stated: dict[str, list[Fact]] = defaultdict(list)
    for fact in graph.facts(relation="states", document=document):
        stated[fact.subject.id].append(fact)
    bases, corrections = _bases(graph, document), defaultdict[str, list[Placed]](list)
    for own in _placed(graph, bases, document):
        corrections[own.clause_id].append(own)

    def in_force(fact: Fact) -> StandardRule:
        cell, data = cells[fact.object.id], fact.object.attributes
        return StandardRule(
            fact.object.id, decoded(data), data["words"], fact.source, None if cell == fact.source else cell
        )

    for fact in graph.facts(relation="has_clause", document=document):
        entity = fact.object
        rules, basis = tuple(map(in_force, stated[entity.id])), bases[entity.id]
        has_a_gap = entity.attributes.get("has_a_gap", False)
        clause = StandardClause(
            entity.id, shown, entity.name, basis.text, fact.source, rules, basis, has_a_gap=has_a_gap
        )
        yield _corrected(clause, corrections[entity.id]) if corrections[entity.id] else clause


def rule_corrections(graph: Graph) -> list[RuleCorrection]:
    """Return every one, the oldest first. One applies if some current standard still has its clause's wording."""
    decisions = sorted(graph.decisions(CORRECTION), key=lambda own: own.made_at)
    documents = [source.document_id for _, source in graph.mentions(kind="standard")] if decisions else []
    found = (own for document in documents for own in _placed(graph, _bases(graph, document), document))
    holding = {own.amendment.decision for own in found if own.holds}
    return [Amendment(own).shown(applies=own in holding) for own in decisions]


def rulebook(graph: Graph, names: Sequence[str] = ()) -> Rulebook:
    """Of every standard, or of those whose title or file name holds one of `names`."""
    mentions = sorted(graph.mentions(kind="standard"), key=lambda mention: (mention[0].name, mention[1].document))
    standards = _chosen({source.document_id: (entity.name, source) for entity, source in mentions}, names)
    titles = Counter(title for title, _ in standards.values())
    clauses = tuple(
        clause
        for document, (title, source) in standards.items()
        for clause in _clauses(graph, document, title if titles[title] == 1 else f"{title} ({source.document})")
    )
    counted = Counter(clause.understood for clause in clauses)
    return Rulebook(
        tuple(dict.fromkeys(clause.standard for clause in clauses)),
        {"wholly": counted["wholly"], "partly": counted["partly"], "not": counted["not"]},
        clauses,
    )
