"""The rules in force: those read from the standards, as people have corrected them."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from headworks.compliance.encoding import decoded
from headworks.compliance.rules import Rule
from headworks.graph.model import Decision, Fact, Source, content_id
from headworks.graph.queries import Graph
from headworks.messages import HeadworksError
from headworks.text.folding import name_key

CORRECTION = "rule"
EVERY_RULE = "all"
# As much of a rule's id as is shown. Within one clause, that tells it from the others.
SHORT_ID = 6
Understanding = Literal["wholly", "partly", "not"]


@dataclass(frozen=True)
class StandardRule:
    """`words` is its sentence, `source` its paragraph, and `cell` the table's cell that gave its limit."""

    id: str
    rule: Rule
    words: str
    source: Source
    cell: Source | None = None
    corrected: bool = False


@dataclass(frozen=True)
class StandardClause:
    """`replaced` are the ids of rules that were corrected, and `stale` of those that the standard no longer gives.

    It `has_a_gap` if part of it could not be read. Only a rule that a person has written can then be passed.
    """

    id: str
    standard: str
    number: str
    text: str
    source: Source
    rules: tuple[StandardRule, ...]
    replaced: tuple[str, ...] = ()
    stale: tuple[str, ...] = ()
    has_a_gap: bool = False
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


def _corrected(clause: StandardClause, corrections: Sequence[Decision]) -> StandardClause:
    said = sorted((json.loads(decision.value) for decision in corrections), key=lambda entry: entry["order"])
    replaced = {rule_id for entry in said for rule_id in entry["replaces"]}
    kept = [entry for entry in clause.rules if replaced.isdisjoint((entry.id[:SHORT_ID], EVERY_RULE))]
    for entry in said:
        if entry["rule"]:
            rule_id = content_id(clause.id, json.dumps(entry["rule"]))
            kept.append(StandardRule(rule_id, decoded(entry["rule"]), clause.text, clause.source, corrected=True))
    by_hand = StandardRule(clause.id, Rule(), clause.text, clause.source, corrected=True)
    stale = tuple(sorted(replaced - {EVERY_RULE, *(entry.id[:SHORT_ID] for entry in clause.rules)}))
    gone = tuple(entry.id[:SHORT_ID] for entry in clause.rules if entry not in kept)
    return replace(clause, rules=tuple(kept or [by_hand]), replaced=gone, stale=stale)


def _clauses(graph: Graph, document: str, shown: str) -> Iterator[StandardClause]:
    cells = {entity.id: source for entity, source in graph.mentions(kind="rule", document=document)}
    stated: dict[str, list[Fact]] = defaultdict(list)
    for fact in graph.facts(relation="states", document=document):
        stated[fact.subject.id].append(fact)
    corrections: dict[str, list[Decision]] = defaultdict(list)
    for decision in graph.decisions():
        corrections[decision.subject] += [decision] * (decision.action == CORRECTION)

    def in_force(fact: Fact) -> StandardRule:
        cell, data = cells[fact.object.id], fact.object.attributes
        return StandardRule(
            fact.object.id, decoded(data), data["words"], fact.source, None if cell == fact.source else cell
        )

    for fact in graph.facts(relation="has_clause", document=document):
        entity = fact.object
        rules = tuple(map(in_force, stated[entity.id]))
        text, has_a_gap = entity.attributes["text"], entity.attributes.get("has_a_gap", False)
        clause = StandardClause(entity.id, shown, entity.name, text, fact.source, rules, has_a_gap=has_a_gap)
        yield _corrected(clause, corrections[entity.id]) if corrections[entity.id] else clause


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
