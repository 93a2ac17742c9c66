"""Mending the graph: merges and corrections."""

from typing import Literal

from fastapi import APIRouter, Response

from headworks.graph.names import fusable_kinds
from headworks.web.markup import paged
from headworks.web.shapes import Body, Count, Name, Words, gives
from headworks.web.visit import Visiting
from headworks.workspace import Workspace
from headworks.workspace.correcting import Corrected
from headworks.workspace.fusing import Proposal, Verdict

api, pages = APIRouter(tags=["graph"]), APIRouter()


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


@pages.get("/graph/fusion")
def fusion_page(visit: Visiting, kind: Name | None = None, page: Count = 1) -> Response:
    found, verdicts = visit.lanes.think(_proposals, kind), visit.lanes.use(lambda own: own.fusion().verdicts())
    values = {"page": paged(found, page, 30), "total": len(found), "verdicts": verdicts}
    return visit.page("fusion", kind=kind, kinds=fusable_kinds(), **values)


@pages.get("/graph/corrections")
def corrections_page(visit: Visiting, page: Count = 1) -> Response:
    made, defects = visit.lanes.use(lambda own: own.corrections().all()), visit.lanes.think(Workspace.status).defects
    return visit.page("corrections", corrections=made[::-1], page=paged(defects, page), total=len(defects))
