"""What is wrong with the graph as it stands, corrections included."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from headworks.emergency.kinds import RIVER
from headworks.emergency.manual.levels import default_scale
from headworks.graph.model import FOLLOWS, Fact, Source
from headworks.graph.queries import Graph
from headworks.graph.store import Store
from headworks.messages import Message

Kind = Literal["dangling", "no_measure", "contradiction"]
_DANGLING = ("notice.dangling_code", "notice.dangling_reference", "notice.code_mismatch")
_OPPOSED = {"needs_technology": "rejects", "covers": "leaves_out"}


@dataclass(frozen=True)
class Defect:
    """`facts` are the ids of those to look at, or to correct."""

    kind: Kind
    message: Message
    source: Source
    facts: tuple[str, ...] = ()


def _stated(graph: Graph, relation: str) -> list[Fact]:
    return [fact for fact in graph.facts(relation=relation) if fact.scope]


def _without_a_measure(graph: Graph, events: list[Fact]) -> Iterator[Defect]:
    """The tables on local flooding offer prevention only, by design."""
    seen = {(f.scope, f.subject.id) for relation in ("controlled_by", "handled_as") for f in _stated(graph, relation)}
    for fact in events:
        if (fact.scope, fact.object.id) not in seen and fact.subject.attributes.get("type") != RIVER:
            seen.add((fact.scope, fact.object.id))
            message = Message.of(
                "defect.without_measure", event=fact.object.name, work=fact.subject.name, scope=fact.scope[:8]
            )
            yield Defect("no_measure", message, fact.source, (fact.id,))


def _contradiction(key: str, *facts: Fact, **values: object) -> Defect:
    said = " / ".join(dict.fromkeys(fact.object.name for fact in facts))
    message = Message.of(f"defect.{key}", name=facts[0].subject.name, said=said, **values)
    return Defect("contradiction", message, facts[-1].source, tuple(fact.id for fact in facts))


def _risks_at_odds(graph: Graph, events: list[Fact]) -> Iterator[Defect]:
    """One place has its own values for ice, for water quality and so on, so only those of one topic are compared."""
    values = {(fact.scope, fact.subject.id): fact for fact in _stated(graph, "has_value")}
    topics = {entry.id: entry.attributes.get("topic") for entry in graph.entities("risk_entry")}
    given: dict[tuple[object, ...], dict[str, Fact]] = defaultdict(dict)
    for fact in events:
        if (value := values.get((fact.scope, fact.subject.id))) and fact.subject.attributes.get("chainage"):
            given[fact.subject.id, fact.object.id, topics[fact.scope]][value.object.name] = value
    for facts in {
        tuple(f.id for f in own.values()): list(own.values()) for own in given.values() if len(own) > 1
    }.values():
        yield _contradiction("values", *facts, place=facts[0].subject.attributes["chainage"])
    scale = default_scale()
    for level in _stated(graph, "has_level"):
        value = values.get((level.scope, level.subject.id))
        # A level that came from the manual's own scale is right by that scale.
        if value and level.attributes.keys().isdisjoint(("description", FOLLOWS)):
            fitting = [own.name for own in scale if own.holds(Decimal(value.object.name))]
            if fitting and level.object.name not in fitting:
                yield _contradiction("level", value, level, fitting=fitting[0])


def _opposed(graph: Graph) -> Iterator[Defect]:
    for relation, opposite in _OPPOSED.items():
        denied = {(fact.scope, fact.object.id): fact for fact in _stated(graph, opposite)}
        for fact in _stated(graph, relation) if denied else ():
            if other := denied.pop((fact.scope, fact.object.id), None):
                yield _contradiction(opposite, fact, other)


def defects(store: Store) -> Iterator[Defect]:
    for document in store.documents():
        for notice in store.notices(document.id):
            if notice.message.key in _DANGLING:
                yield Defect("dangling", notice.message, Source(document.name, document.id, notice.locator, ""))
    events = _stated(store.graph, "has_event")
    yield from _without_a_measure(store.graph, events)
    yield from _risks_at_odds(store.graph, events)
    yield from _opposed(store.graph)
