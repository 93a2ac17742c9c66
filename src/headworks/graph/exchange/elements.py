"""The graph as nodes and edges with plain properties, the same in every format and engine."""

import json
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from headworks.documents.model import Locator
from headworks.graph.model import Attributes, Source, content_id
from headworks.graph.queries import Graph

OURS, HASH = "Headworks", "headworks_hash"
"""The label of every node of ours, and the property of every node and edge that changes whenever any other does."""
_CITED = ("attributes", "document", "document_id", "locator", "quote", HASH)
NODE_PROPERTIES = ("id", "name", "aliases", "chainage", *_CITED)
EDGE_PROPERTIES = ("id", "scope", "by", *_CITED)
_AS_JSON = json.JSONEncoder(ensure_ascii=False, sort_keys=True).encode


class Node(NamedTuple):
    label: str
    properties: dict[str, str]


class Edge(NamedTuple):
    """`labels` are those of its two ends."""

    type: str
    start: str
    end: str
    labels: tuple[str, str]
    properties: dict[str, str]


@cache
def label_of(kind: str) -> str:
    """
    >>> label_of("risk_value")
    'RiskValue'
    """
    return kind.title().replace("_", "")


@lru_cache(maxsize=4096)
def _place(locator: Locator) -> str:
    """One cell is cited by many facts in a row."""
    return locator.text("zh")


def _cited(attributes: Attributes, source: Source, *own: str) -> tuple[str, ...]:
    text = _AS_JSON(attributes) if attributes else "{}"
    values = *own, text, source.document, source.document_id, _place(source.locator), source.quote
    return *values, content_id(*values)


def nodes(graph: Graph) -> Iterator[Node]:
    """Each cites the first document that names it."""
    aliases = graph.aliases()
    for entity, (source, *_) in graph.everything():
        others = json.dumps(aliases.get(entity.id, []), ensure_ascii=False)
        own = entity.id, entity.name, others, entity.attributes.get("chainage", "")
        yield Node(
            label_of(entity.kind), dict(zip(NODE_PROPERTIES, _cited(entity.attributes, source, *own), strict=True))
        )


def edges(graph: Graph) -> Iterator[Edge]:
    for fact in graph.facts():
        ends = fact.relation.upper(), fact.subject.id, fact.object.id
        values = _cited(fact.attributes, fact.source, *ends, fact.id, fact.scope, fact.attributes.get("by", "rules"))
        labels = label_of(fact.subject.kind), label_of(fact.object.kind)
        yield Edge(*ends, labels, dict(zip(EDGE_PROPERTIES, values[len(ends) :], strict=True)))
