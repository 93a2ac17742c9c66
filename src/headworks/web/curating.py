"""The graph: looking through it, merging, correcting, and checking labels for training."""

from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from headworks.graph import ontology
from headworks.graph.names import fusable_kinds
from headworks.learning.corpora import write_corpus
from headworks.learning.tagging import Example, Tag
from headworks.web.markup import paged, source_link
from headworks.web.shapes import Body, Count, Name, Words, gives
from headworks.web.visit import Visit, Visiting, attachment, attempt
from headworks.workspace import Workspace
from headworks.workspace.browsing import EntityDetails, Hit
from headworks.workspace.correcting import Corrected
from headworks.workspace.fusing import Proposal, Verdict
from headworks.workspace.labelling import LABELS

api, pages = APIRouter(tags=["graph"]), APIRouter()
Tagging = Literal["patrol", "clauses", "schemes"]
Limit = Annotated[int, Query(ge=1, le=10_000)]
_MOST_HITS, _FACTS_A_PAGE, _TEXTS_A_PAGE = 60, 40, 10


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


@dataclass(frozen=True)
class Span:
    """Offsets count code points."""

    start: Count
    end: Count
    label: Name


@dataclass(frozen=True)
class PreLabelled:
    text: str
    group: str
    tags: list[Span]
    checked: bool


class Checked(Body):
    model_config = Body.model_config | {"str_strip_whitespace": False}
    text: Words
    tags: list[Span]
    group: Name = ""


class Pair(Body):
    first: Name
    second: Name
    action: Literal["accept", "reject", "undo"]
    reason: Words = ""


class NewFact(Body):
    """`within` picks one of several statements, or its work."""

    subject: Name
    relation: Name
    object: Words
    within: Name | None = None
    reason: Words


class Mending(Body):
    """With no `to`, the fact is rejected."""

    to: Words | None = None
    reason: Words


def _proposals(workspace: Workspace, kind: str | None) -> list[Proposal]:
    return workspace.fusion().proposals(kind)


def _labelled(workspace: Workspace, task: Tagging) -> list[PreLabelled]:
    done = {example.text for example in workspace.checked_labels(task)}
    examples = {example.text: example for example in workspace.label(task)}.values()
    return [PreLabelled(e.text, e.group, [Span(*tag) for tag in e.tags], e.text in done) for e in examples]


def _details(visit: Visit, entity: str) -> EntityDetails:
    return visit.lanes.use(lambda workspace: workspace.show(entity))


@api.get("/graph/search", **gives(list[Hit]))
def search(visit: Visiting, text: Name, kind: Name = "", limit: Limit = _MOST_HITS) -> Response:
    return visit.json(_hits(visit, text, kind)[:limit])


def _hits(visit: Visit, text: str, kind: str) -> list[Hit]:
    return [hit for hit in visit.lanes.use(lambda workspace: workspace.search(text)) if kind in ("", hit.kind)]


@api.get("/graph/entities/{entity}", **gives(EntityDetails))
def entity(visit: Visiting, entity: Name, limit: Limit = 500) -> Response:
    """An entity, by its id or its name, with its first `limit` facts."""
    found = _details(visit, entity)
    return visit.json(replace(found, facts=found.facts[:limit]))


@api.get("/graph/entities/{entity}/neighbours", **gives(Neighbours))
def neighbours(visit: Visiting, entity: Name, limit: Limit = 30) -> Response:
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
    nodes = [GraphNode(e.id, e.name, e.kind, ontology.kind_label(e.kind, visit.language)) for e in ends.values()]
    edges = [
        GraphEdge(
            key, f.subject.id, f.object.id, ontology.relation_label(f.relation, visit.language), source_link(f.source)
        )
        for key, f in shown.items()
    ]
    return visit.json(Neighbours(nodes, edges, len(ranked) - len(shown)))


@api.get("/fusion/proposals", **gives(list[Proposal]))
def proposals(visit: Visiting, kind: Name | None = None) -> Response:
    return visit.json(visit.lanes.think(_proposals, kind))


@api.get("/fusion/decisions", **gives(list[Verdict]))
def list_merges(visit: Visiting) -> Response:
    return visit.json(visit.lanes.use(lambda workspace: workspace.fusion().verdicts()))


@api.post("/fusion/decisions", **gives(Verdict))
def decide_merge(visit: Visiting, pair: Pair) -> Response:
    who = {} if pair.action == "undo" else {"author": visit.author, "reason": pair.reason}
    return visit.json(visit.lanes.use(lambda own: getattr(own.fusion(), pair.action)(pair.first, pair.second, **who)))


@api.get("/corrections", **gives(list[Corrected]))
def list_corrections(visit: Visiting) -> Response:
    return visit.json(visit.lanes.use(lambda workspace: workspace.corrections().all()))


@api.post("/facts", **gives(Corrected))
def add_fact(visit: Visiting, fact: NewFact) -> Response:
    def add(workspace: Workspace) -> Corrected:
        triple = fact.subject, fact.relation, fact.object
        return workspace.corrections().add(*triple, within=fact.within, author=visit.author, reason=fact.reason)

    return visit.json(visit.lanes.use(add))


@api.post("/facts/{fact}/corrections", **gives(Corrected))
def correct_fact(visit: Visiting, fact: Name, mending: Mending) -> Response:
    def mend(workspace: Workspace) -> Corrected:
        own, who = workspace.corrections(), {"author": visit.author, "reason": mending.reason}
        return own.reject(fact, **who) if mending.to is None else own.change(fact, mending.to, **who)

    return visit.json(visit.lanes.use(mend))


@api.delete("/corrections/{correction}", **gives(Corrected))
def undo_correction(visit: Visiting, correction: Name) -> Response:
    return visit.json(visit.lanes.use(lambda workspace: workspace.corrections().undo(correction)))


@api.get("/labels/{task}", **gives(list[PreLabelled]))
def labels(visit: Visiting, task: Tagging, offset: Count = 0, limit: Limit = 100) -> Response:
    """The text that `train` would use."""
    return visit.json(visit.lanes.think(_labelled, task)[offset : offset + limit])


@api.put("/labels/{task}", status_code=204)
def check_labels(visit: Visiting, task: Tagging, checked: Checked) -> None:
    example = Example(checked.text, tuple(Tag(own.start, own.end, own.label) for own in checked.tags), checked.group)
    visit.lanes.use(lambda workspace: workspace.check_labels(task, example, author=visit.author))


@pages.get("/graph")
def graph_page(visit: Visiting, text: Name = "", kind: Name = "", entity: Name = "") -> Response:
    hits = _hits(visit, text, kind) if text.strip() else []
    start = entity or next((hit.id for hit in hits), "")
    values = {"text": text, "kind": kind, "hits": hits[:_MOST_HITS], "total": len(hits), "start": start}
    return visit.page("graph", kinds=ontology.kinds(), **values)


@pages.get("/graph/entities/{entity}")
def entity_panel(visit: Visiting, entity: Name, page: Count = 1) -> Response:
    found = _details(visit, entity)
    may = {action: ontology.correctable(action) for action in ("add", "change", "reject")}
    additions = [own for own in may["add"] if any(head == found.entity.kind for head, _ in ontology.ends(own))]
    return visit.page("entity", found=found, page=paged(found.facts, page, _FACTS_A_PAGE), may=may, additions=additions)


@pages.get("/graph/fusion")
def fusion_page(visit: Visiting, kind: Name | None = None, page: Count = 1) -> Response:
    found, verdicts = visit.lanes.think(_proposals, kind), visit.lanes.use(lambda own: own.fusion().verdicts())
    values = {"page": paged(found, page, 30), "total": len(found), "verdicts": verdicts}
    return visit.page("fusion", kind=kind, kinds=fusable_kinds(), **values)


@pages.get("/graph/corrections")
def corrections_page(visit: Visiting, page: Count = 1) -> Response:
    made, defects = visit.lanes.use(lambda own: own.corrections().all()), visit.lanes.think(Workspace.status).defects
    return visit.page("corrections", corrections=made[::-1], page=paged(defects, page), total=len(defects))


@pages.get("/graph/labels")
def labels_page(
    visit: Visiting,
    task: Tagging = "patrol",
    checked: bool = False,
    page: Count = 1,
    format: Literal["jsonl"] | None = None,
) -> Response:
    if format:
        with TemporaryDirectory() as folder:
            write_corpus(visit.lanes.think(Workspace.label, task), path := Path(folder, f"{task}.jsonl"))
            return attachment(path.name, path.read_bytes())
    found, fault = attempt(lambda: visit.lanes.think(_labelled, task))
    shown = paged([own for own in found or () if own.checked == checked], page, _TEXTS_A_PAGE)
    counts = {"done": sum(own.checked for own in found or ()), "total": len(found or ())}
    return visit.page("labels", task=task, checked=checked, page=shown, labels=LABELS[task], fault=fault, **counts)
