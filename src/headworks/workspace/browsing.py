"""What a store holds, for a person who looks through it."""

from collections.abc import Mapping
from dataclasses import dataclass

from headworks.graph import ontology
from headworks.graph.model import Entity, Fact, Notice, Source, StoredDocument, StoredModel
from headworks.graph.queries import Graph
from headworks.graph.store import Store
from headworks.messages import HeadworksError
from headworks.text.folding import name_key
from headworks.workspace.models import models_of

_MOST_CHOICES = 12


@dataclass(frozen=True)
class DocumentStatus:
    """`outdated` if an earlier release, or other knowledge, read it: `reread` brings it up to date."""

    document: StoredDocument
    outdated: bool
    notices: tuple[Notice, ...]


@dataclass(frozen=True)
class StoreStatus:
    format_version: int
    documents: tuple[DocumentStatus, ...]
    entities: Mapping[str, int]
    facts: Mapping[str, int]
    models: tuple[StoredModel, ...]


@dataclass(frozen=True)
class Hit:
    """`where` tells namesakes apart: a work's office and chainage."""

    id: str
    kind: str
    name: str
    where: str


@dataclass(frozen=True)
class EntityDetails:
    """`scopes` names the statements within which the facts hold."""

    entity: Hit
    aliases: tuple[str, ...]
    sources: tuple[Source, ...]
    facts: tuple[Fact, ...]
    scopes: Mapping[str, str]


def status(store: Store) -> StoreStatus:
    from headworks.workspace.routing import version

    models = models_of(store)
    documents = (
        DocumentStatus(d, d.extractor != version(d.kind, models), tuple(store.notices(d.id))) for d in store.documents()
    )
    entities, facts = store.graph.entity_counts(), store.graph.fact_counts()
    return StoreStatus(
        store.format_version,
        tuple(documents),
        {kind: entities.get(kind, 0) for kind in ontology.kinds()},
        {relation: facts.get(relation, 0) for relation in ontology.relations()},
        models.held,
    )


def _hits(graph: Graph, entities: list[Entity]) -> list[Hit]:
    offices = {office.id: office.name for office in graph.entities("office")}
    places = ((offices.get(e.attributes.get("office", "")), e.attributes.get("chainage")) for e in entities)
    return [Hit(e.id, e.kind, e.name, " ".join(filter(None, p))) for e, p in zip(entities, places, strict=True)]


def search(graph: Graph, text: str) -> list[Hit]:
    """Things first, and after them the statements that are merely named after them."""
    return _hits(graph, sorted(graph.search(text), key=lambda entity: ontology.is_statement(entity.kind)))


def find(graph: Graph, name: str) -> Hit:
    """The one entity with this id, name or alias."""
    aliased = {d.subject for d in graph.decisions() if d.action == "alias" and name_key(d.value) == name_key(name)}
    named = [e for e in graph.search(name) if name_key(e.name) == name_key(name) or e.id in aliased]
    things = [entity for entity in named if not ontology.is_statement(entity.kind)]
    hits = _hits(graph, graph.entities(entity_id=name) or things or named)
    if not hits:
        raise HeadworksError("error.no_entity", name=name)
    if len(hits) > 1:
        choices = [f"\n  {hit.id}  {hit.where or hit.kind}" for hit in hits[:_MOST_CHOICES]]
        more = "\n  …" * (len(hits) > _MOST_CHOICES)
        raise HeadworksError("error.several_entities", name=name, choices="".join(choices) + more)
    return hits[0]


def details(graph: Graph, name: str) -> EntityDetails:
    hit = find(graph, name)
    within = (fact for fact in graph.facts(scope=hit.id) if hit.id not in (fact.subject.id, fact.object.id))
    facts = (*graph.facts(subject=hit.id), *graph.facts(target=hit.id), *within)
    scopes = {
        scope: graph.entities(entity_id=scope)[0].name for scope in dict.fromkeys(f.scope for f in facts) if scope
    }
    aliases = tuple(d.value for d in graph.decisions() if d.action == "alias" and d.subject == hit.id)
    return EntityDetails(hit, aliases, tuple(source for _, source in graph.mentions(hit.id)), facts, scopes)
