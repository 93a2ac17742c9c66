"""The rules in force: those read from the standards, under the packs and the decisions that stand over them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from headworks.compliance import layers
from headworks.compliance.amendments import (
    CONFIRMATION,
    CORRECTION,
    PACK,
    Amendment,
    Basis,
    Placed,
    RuleCorrection,
    bases_of,
    placed,
)
from headworks.compliance.encoding import decoded
from headworks.compliance.in_force import SHORT_ID, Rulebook, StandardClause, StandardRule
from headworks.compliance.packs import Pack, read_pack, shipped_packs
from headworks.graph.model import Entity, Fact, Source
from headworks.graph.queries import Graph
from headworks.messages import HeadworksError
from headworks.reading.imprints import number_key
from headworks.text.folding import name_key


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


def _bases(graph: Graph, document: str) -> dict[str, Basis]:
    mentions = list(graph.mentions(kind="clause", document=document))
    return bases_of(document, mentions[0][1].document, [own for own, _ in mentions]) if mentions else {}


def _placed(graph: Graph, bases: Mapping[str, Basis], document: str, action: str = CORRECTION) -> list[Placed]:
    return placed(list(map(Amendment, graph.decisions(action))), bases, document, graph.successors())


def number_of(standard: Entity) -> str:
    """Return what a pack knows a standard by: its number with its edition, or else its title."""
    return str(standard.attributes.get("number", standard.name))


def _packs(graph: Graph, standard: Entity) -> list[Pack]:
    """A pack that was imported comes before the one that ships."""
    key = number_key(number_of(standard))
    return [*(read_pack(own.value) for own in graph.decisions(PACK) if own.subject == key), *shipped_packs(key)]


def _read_clauses(graph: Graph, document: str, shown: str, bases: Mapping[str, Basis]) -> Iterator[StandardClause]:
    cells = {entity.id: source for entity, source in graph.mentions(kind="rule", document=document)}
    stated: dict[str, list[Fact]] = defaultdict(list)
    for fact in graph.facts(relation="states", document=document):
        stated[fact.subject.id].append(fact)

    def as_read(fact: Fact) -> StandardRule:
        cell, data = cells[fact.object.id], fact.object.attributes
        own_cell, doubts = None if cell == fact.source else cell, tuple(data.get("doubts", ()))
        return StandardRule(fact.object.id, decoded(data), data["words"], fact.source, own_cell, doubts=doubts)

    for fact in graph.facts(relation="has_clause", document=document):
        entity, rules = fact.object, tuple(map(as_read, stated[fact.object.id]))
        yield StandardClause(
            entity.id,
            shown,
            entity.name,
            bases[entity.id].text,
            fact.source,
            rules,
            bases[entity.id],
            has_a_gap=entity.attributes.get("has_a_gap", False),
            sort=entity.attributes.get("sort", "design"),
            is_numeric=entity.attributes.get("is_numeric", False) or any(own.rule.limits for own in rules),
            headings=tuple(entity.attributes.get("headings", "").splitlines()),
            numbers=frozenset(entity.attributes.get("numbers", "").split()),
        )


def _clauses(graph: Graph, standard: Entity, document: str, shown: str) -> Iterator[StandardClause]:
    bases, decided = _bases(graph, document), defaultdict[tuple[str, str], list[Placed]](list)
    for action in (CORRECTION, CONFIRMATION):
        for own in _placed(graph, bases, document, action):
            decided[action, own.clause_id].append(own)
    names = {
        name
        for (action, _), found in decided.items()
        if action == CORRECTION
        for own in found
        for name in own.amendment.replaces
    }
    former = {key[:SHORT_ID]: decoded(data) for key, data in graph.rules_ever_read(names).items()}
    packs = _packs(graph, standard)
    for clause in _read_clauses(graph, document, shown, bases):
        clause = layers.confirmed(layers.with_a_pack(clause, packs), decided[CONFIRMATION, clause.id])
        yield layers.corrected(clause, decided[CORRECTION, clause.id], former)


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
    entities = {source.document_id: entity for entity, source in mentions}
    titles = Counter(title for title, _ in standards.values())
    clauses = tuple(
        clause
        for document, (title, source) in standards.items()
        for clause in _clauses(
            graph, entities[document], document, title if titles[title] == 1 else f"{title} ({source.document})"
        )
    )
    counted = Counter(clause.understood for clause in clauses)
    return Rulebook(
        tuple(dict.fromkeys(clause.standard for clause in clauses)),
        {"wholly": counted["wholly"], "partly": counted["partly"], "not": counted["not"]},
        clauses,
        numbers=tuple(number_of(entities[document]) for document in standards),
    )
