"""Looking through the graph."""

from dataclasses import dataclass, replace

from fastapi import APIRouter, Response

from headworks.web.markup import paged, source_link
from headworks.web.shapes import Count, Limit, Name, gives
from headworks.web.visit import Visit, Visiting
from headworks.workspace import vocabulary
from headworks.workspace.browsing import EntityDetails, Hit

api, pages = APIRouter(tags=["graph"]), APIRouter()
_HITS_A_PAGE, _FACTS_A_PAGE = 60, 40


@dataclass(frozen=True)
class GraphNode:
    id: str
    name: str
    kind: str
    kind_label: str


@dataclass(frozen=True)
class GraphEdge:
    """`link` is the page of its source."""

    id: str
    source: str
    target: str
    label: str
    link: str


@dataclass(frozen=True)
class Neighbours:
    """An edge stands for every fact of one relation between two entities. `more` edges were left out."""

    nodes: list[GraphNode]
    edges: list[GraphEdge]
    more: int


def _details(visit: Visit, entity: str) -> EntityDetails:
    return visit.lanes.use(lambda workspace: workspace.show(entity))


@api.get("/graph/search", **gives(list[Hit]))
def search(visit: Visiting, text: Name, kind: Name = "", offset: Count = 0, limit: Limit = _HITS_A_PAGE) -> Response:
    """`X-Total` says how many there are in all."""
    hits = _hits(visit, text, kind)
    answer = visit.json(hits[offset : offset + limit])
    answer.headers["X-Total"] = str(len(hits))
    return answer


def _hits(visit: Visit, text: str, kind: str) -> list[Hit]:
    return [hit for hit in visit.lanes.use(lambda workspace: workspace.search(text)) if kind in ("", hit.kind)]


@api.get("/graph/entities/{entity}", **gives(EntityDetails))
def entity(visit: Visiting, entity: Name, limit: Limit = 500) -> Response:
    """An entity, by its id or its name, with its first `limit` facts."""
    found = _details(visit, entity)
    return visit.json(replace(found, facts=found.facts[:limit]))


@api.get("/graph/entities/{entity}/neighbours", **gives(Neighbours))
def neighbours(visit: Visiting, entity: Name, limit: Limit = 18) -> Response:
    """Every relation has its turn, so that a common one does not crowd out the rest."""
    found, turns, ranked = _details(visit, entity), dict[str, int](), {}
    for fact in found.facts:
        if (key := f"{fact.subject.id} {fact.relation} {fact.object.id}") not in ranked:
            turns[fact.relation] = turns.get(fact.relation, 0) + 1
            ranked[key] = turns[fact.relation], fact
    shown = {key: ranked[key][1] for key in sorted(ranked, key=lambda key: ranked[key][0])[:limit]}
    ends = {end.id: end for fact in shown.values() for end in (fact.subject, fact.object)} | {
        found.entity.id: found.entity
    }
    nodes = [GraphNode(e.id, e.name, e.kind, vocabulary.kind_label(e.kind, visit.language)) for e in ends.values()]
    edges = [
        GraphEdge(
            key, f.subject.id, f.object.id, vocabulary.relation_label(f.relation, visit.language), source_link(f.source)
        )
        for key, f in shown.items()
    ]
    return visit.json(Neighbours(nodes, edges, len(ranked) - len(shown)))


@pages.get("/graph")
def graph_page(visit: Visiting, text: Name = "", kind: Name = "", entity: Name = "", page: Count = 1) -> Response:
    hits = _hits(visit, text, kind) if text.strip() else []
    shown = paged(hits, page, _HITS_A_PAGE)
    start = entity or next((hit.id for hit in shown.items), "")
    values = {"text": text, "kind": kind, "page": shown, "total": len(hits), "start": start}
    return visit.page("graph", kinds=vocabulary.kinds(), **values)


@pages.get("/graph/entities/{entity}")
def entity_panel(visit: Visiting, entity: Name, page: Count = 1) -> Response:
    found = _details(visit, entity)
    may = {action: vocabulary.correctable(action) for action in ("add", "change", "reject")}
    additions = vocabulary.additions(found.entity.kind)
    return visit.page("entity", found=found, page=paged(found.facts, page, _FACTS_A_PAGE), may=may, additions=additions)
