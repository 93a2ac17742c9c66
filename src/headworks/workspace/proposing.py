"""Proposals that two entities are one thing."""

from collections.abc import Callable
from dataclasses import dataclass

from headworks.graph.model import Source
from headworks.graph.names import Named
from headworks.graph.queries import Graph
from headworks.learning.fusion import LEAST_SCORE, Likeness, Ranker, candidates, decided, expanded, full_names, likeness
from headworks.learning.vectors import WordVectors
from headworks.workspace.browsing import Hit


@dataclass(frozen=True)
class Side:
    """`expanded` is the name as it was compared."""

    entity: Hit
    expanded: str
    documents: int
    source: Source


@dataclass(frozen=True)
class Proposal:
    """`score` is the SVM's margin; it ranks, and is no probability."""

    first: Side
    second: Side
    score: float
    likeness: Likeness


def proposals(graph: Graph, kinds: list[str], vectors: WordVectors, hit: Callable[[Named], Hit]) -> list[Proposal]:
    """The likeliest first."""
    merges = graph.merges
    names = full_names(merges)

    def side(entity: Named) -> Side:
        return Side(hit(entity), expanded(names[entity.id]), entity.documents, next(graph.mentions(entity.id))[1])

    pairs = list(candidates(merges, names, kinds))
    alike = [likeness(names[first.id], names[second.id], vectors) for first, second in pairs]
    scored = zip(pairs, Ranker(vectors, decided(merges, names)).scores(alike), alike, strict=True)
    found = [Proposal(side(a), side(b), round(score, 3), own) for (a, b), score, own in scored if score > LEAST_SCORE]
    return sorted(found, key=lambda own: (-own.score, own.first.entity.id, own.second.entity.id))
