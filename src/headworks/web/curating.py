"""Mending the graph: merges, corrections, and the history of every decision."""

from typing import Literal

from fastapi import APIRouter, Response

from headworks.web.documents import status_of
from headworks.web.markup import paged
from headworks.web.shapes import Body, Count, Limit, Name, Words, gives
from headworks.web.visit import Visiting
from headworks.workspace import Workspace
from headworks.workspace.correcting import Corrected, RuleCorrection
from headworks.workspace.fusing import Verdict
from headworks.workspace.history import Entry
from headworks.workspace.proposing import Proposal
from headworks.workspace.vocabulary import fusable_kinds

api, pages = APIRouter(tags=["graph"]), APIRouter()


class Pair(Body):
    """With "accept", `name` is the one of the two whose name they go by."""

    first: Name
    second: Name
    action: Literal["accept", "reject", "undo"]
    name: Name = ""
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
    name = {"name": pair.name} if pair.action == "accept" else {}
    return visit.json(
        visit.change(lambda own: getattr(own.fusion(), pair.action)(pair.first, pair.second, **who, **name))
    )


@api.get("/corrections", **gives(list[Corrected]))
def list_corrections(visit: Visiting) -> Response:
    return visit.json(visit.lanes.use(lambda workspace: workspace.corrections().all()))


@api.post("/facts", **gives(Corrected))
def add_fact(visit: Visiting, fact: NewFact) -> Response:
    def add(workspace: Workspace) -> Corrected:
        triple = fact.subject, fact.relation, fact.object
        return workspace.corrections().add(*triple, within=fact.within, author=visit.author, reason=fact.reason)

    return visit.json(visit.change(add))


@api.post("/facts/{fact}/corrections", **gives(Corrected))
def correct_fact(visit: Visiting, fact: Name, mending: Mending) -> Response:
    def mend(workspace: Workspace) -> Corrected:
        # With no accounts, everybody has one name. So even an id from before that name's own correction is stale.
        own = workspace.corrections()
        if mending.to is None:
            return own.reject(fact, author=visit.author, reason=mending.reason, is_strict=True)
        return own.change(fact, mending.to, author=visit.author, reason=mending.reason, is_strict=True)

    return visit.json(visit.change(mend))


@api.delete("/corrections/{correction}", **gives(Corrected | RuleCorrection))
def undo_correction(visit: Visiting, correction: Name) -> Response:
    return visit.json(visit.change(lambda workspace: workspace.corrections().undo(correction)))


@api.get("/history", **gives(list[Entry]))
def history(visit: Visiting, offset: Count = 0, limit: Limit = 100) -> Response:
    """Every decision that was made or withdrawn, the newest first."""
    return visit.json(visit.lanes.use(lambda workspace: workspace.history().all())[offset : offset + limit])


@pages.get("/graph/history")
def history_page(visit: Visiting, page: Count = 1) -> Response:
    return visit.page("history", page=paged(visit.lanes.use(lambda workspace: workspace.history().all()), page))


@pages.get("/graph/fusion")
def fusion_page(
    visit: Visiting, kind: Name | None = None, page: Count = 1, first: Name = "", second: Name = ""
) -> Response:
    """`first` and `second` are the pair that has just been decided, which can be undone at once."""
    found, verdicts = visit.lanes.think(_proposals, kind), visit.lanes.use(lambda own: own.fusion().verdicts())
    values = {"page": paged(found, page, 30), "total": len(found), "verdicts": verdicts}
    values["just"] = [own for own in verdicts if {own.first.id, own.second.id} == {first, second} and own.made_at]
    return visit.page("fusion", kind=kind, kinds=fusable_kinds(), **values)


@pages.get("/graph/corrections")
def corrections_page(visit: Visiting, page: Count = 1) -> Response:
    to_facts, to_rules = visit.lanes.use(lambda own: (own.corrections().all(), own.corrections().to_rules()))
    made: list[Corrected | RuleCorrection] = [*to_facts, *to_rules]
    made.sort(key=lambda own: (not own.applies, own.made_at))
    defects = visit.lanes.think(status_of).defects
    return visit.page("corrections", corrections=made[::-1], page=paged(defects, page), total=len(defects))
