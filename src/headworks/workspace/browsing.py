"""What a store holds, for a person who looks through it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from headworks.graph import ontology
from headworks.graph.model import Decision, Entity, Fact, Source
from headworks.graph.queries import Graph
from headworks.messages import HeadworksError
from headworks.text.chainage import Chainage, find_chainages
from headworks.text.folding import name_key
from headworks.workspace.rule_triples import WithTriples
from headworks.workspace.topic import Topic

SHORT_ID, _MOST_CHOICES, _MOST_OF_A_KIND = 8, 12, 200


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


@dataclass(frozen=True)
class Named:
    id: str
    name: str
    source: Source


@dataclass(frozen=True)
class Found:
    """A document's entities of one kind: how many, and the first of them."""

    kind: str
    count: int
    entities: tuple[Named, ...]


def contents(graph: Graph, document_id: str) -> list[Found]:
    by_kind: dict[str, list[Named]] = {kind: [] for kind in ontology.kinds() if not ontology.is_statement(kind)}
    for entity, source in sorted(graph.mentions(document=document_id), key=lambda pair: pair[1].locator):
        by_kind.get(entity.kind, []).append(Named(entity.id, entity.name, source))
    return [Found(kind, len(own), tuple(own[:_MOST_OF_A_KIND])) for kind, own in by_kind.items() if own]


def hits_of(graph: Graph, entities: list[Entity]) -> list[Hit]:
    offices = {office.id: office.name for office in graph.entities("office")}
    places = ((offices.get(e.attributes.get("office", "")), e.attributes.get("chainage")) for e in entities)
    return [Hit(e.id, e.kind, e.name, " ".join(filter(None, p))) for e, p in zip(entities, places, strict=True)]


def search(graph: Graph, text: str) -> list[Hit]:
    """Things first, and after them the statements that are merely named after them.

    A chainage in the text also finds whatever lies there, the shortest stretch first.
    """
    found = sorted(graph.search(text), key=lambda entity: ontology.is_statement(entity.kind))
    for start, end, wanted, _ in find_chainages(text)[:1]:
        words = f"{text[:start]} {text[end:]}".replace("桩号", "")
        named = graph.search(words) if words.strip() else [*graph.entities("work"), *graph.entities("material_point")]
        places = ((Chainage.parse(own.attributes.get("chainage", "")), own) for own in named)
        there = [(place.length, own) for place, own in places if place and wanted and place.within(wanted)]
        found = [*(own for _, own in sorted(there, key=lambda pair: (pair[0], pair[1].name, pair[1].id))), *found]
    return hits_of(graph, list(dict.fromkeys(found)))


def is_its_id(text: str, entity_id: str) -> bool:
    return len(text) >= SHORT_ID and entity_id.startswith(text)


def only(name: str, hits: Sequence[Hit], several: str = "error.several_entities") -> Hit:
    if not hits:
        raise HeadworksError("error.no_entity", name=name)
    if len(hits) > 1:
        choices = [f"\n  {hit.id}  {hit.where or hit.kind}" for hit in hits[:_MOST_CHOICES]]
        raise HeadworksError(several, name=name, choices="".join(choices) + "\n  …" * (len(hits) > _MOST_CHOICES))
    return hits[0]


def find(graph: Graph, name: str, kinds: Collection[str] = ()) -> Hit:
    """The one entity with this id, start of an id, name or alias; and of one of these kinds, if any are given."""
    aliased = {own for own, others in graph.aliases().items() if name_key(name) in map(name_key, others)}
    named = [e for e in graph.search(name) if name_key(e.name) == name_key(name) or e.id in aliased]
    found = [
        e for e in (graph.starting(name) if len(name) >= SHORT_ID else []) or named if not kinds or e.kind in kinds
    ]
    return only(name, hits_of(graph, [entity for entity in found if not ontology.is_statement(entity.kind)] or found))


def details(graph: Graph, name: str) -> EntityDetails:
    hit = find(graph, name)
    within = (fact for fact in graph.facts(scope=hit.id) if hit.id not in (fact.subject.id, fact.object.id))
    facts = (*graph.facts(subject=hit.id), *graph.facts(target=hit.id), *within)
    scopes = {
        scope: graph.entities(entity_id=scope)[0].name for scope in dict.fromkeys(f.scope for f in facts) if scope
    }
    aliases = tuple(graph.aliases().get(hit.id, ()))
    return EntityDetails(hit, aliases, tuple(source for _, source in graph.mentions(hit.id)), facts, scopes)


class Browser(Topic):
    def search(self, text: str) -> list[Hit]:
        """Entities that have every word of the text in their name, an alias, their office or their chainage."""
        with self._store.reading():
            return search(WithTriples(self._graph), text)

    def show(self, entity: str) -> EntityDetails:
        """An entity, by its id or its name, with every fact that it takes part in."""
        with self._store.reading():
            return details(WithTriples(self._graph), entity)

    def alias(self, entity: str, name: str, *, author: str = "", reason: str = "") -> None:
        """Record another name for an entity. It outlives edits to the documents, and their removal."""
        with self._store.writing():
            self._store.decisions.change(
                [], [Decision("alias", find(WithTriples(self._graph), entity).id, name, author, reason)]
            )
