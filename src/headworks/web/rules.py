"""The rules of the standards: checking them, correcting them, and taking them elsewhere in packs."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Header, Query, Response, UploadFile

from headworks.messages import HeadworksError, Message
from headworks.reports import rules_report
from headworks.text.folding import name_key
from headworks.web import checklist
from headworks.web.checklist import Order, State
from headworks.web.shapes import Body, Count, Format, Name, Standards, Words, gives
from headworks.web.visit import Visit, Visiting, attachment, attempt, only_file
from headworks.workspace import Workspace
from headworks.workspace.results import (
    SHORT_ID,
    ClauseSort,
    Rulebook,
    Severity,
    StandardClause,
    Understanding,
    fields_of,
)

api, pages = APIRouter(tags=["rules"]), APIRouter()
_VERSION = "X-Clause-Version"
Version = Annotated[
    str | None, Header(alias=_VERSION, description="As it was last seen. If it is another now, the answer is 409.")
]
Standard = Annotated[str | None, Query(max_length=500, description="An id or part of a title")]
_FOR_CLAUSES = {
    "checklist": checklist,
    "fields_of": fields_of,
    "short": SHORT_ID,
    "sorts": get_args(ClauseSort),
    "wording": rules_report,
}


class RuleCorrection(Body):
    """The keys of a [[rule]] entry in a file of corrections."""

    clause: Name
    standard: Name | None = None
    replaces: Name | None = None
    subject: Name | None = None
    property: Name | None = None
    limit: Name | None = None
    needs: list[Name] | None = None
    forbids: list[Name] | None = None
    manual: bool | None = None
    when: list[Words] | None = None
    unless: list[Name] | None = None
    keep_conditions: bool | None = None
    severity: Severity | None = None
    table: Name | None = None
    reason: Words | None = None
    restore: bool | None = None


class Confirmation(Body):
    """`sort` says whom the clause addresses, if that was misread."""

    clause: Name
    standard: Name | None = None
    sort: ClauseSort | None = None


@dataclass(frozen=True)
class RulePack:
    """`text` is the file, and `remarks` are what a person should know of it."""

    name: str
    text: str
    remarks: tuple[Message, ...]


def _clause(workspace: Workspace, standard: str | None, number: str) -> StandardClause:
    found = [own for own in workspace.rules(standard or ()).clauses if name_key(own.number) == name_key(number)]
    if len({own.id for own in found}) != 1:
        raise HeadworksError("error.several_clauses" if found else "error.no_clause", number=number)
    return found[0]


def _change_clause(
    visit: Visit, standard: str | None, number: str, version: str | None, change: Callable[[Workspace], None]
) -> None:
    """A revision guards one kind of decision. A version also keeps anyone from confirming rules that they never saw."""

    def if_unchanged(workspace: Workspace) -> None:
        if version and version != checklist.version_of(_clause(workspace, standard, number)):
            raise HeadworksError("error.clause_changed", number=number)
        change(workspace)

    visit.change(if_unchanged)


@api.get("/rules", **gives(Rulebook, as_files=True))
def rules(visit: Visiting, standards: Standards, format: Format = "json") -> Response:
    return visit.result(visit.lanes.use(lambda workspace: workspace.rules(standards)), format, visit.say("web.rules"))


@api.get("/rules/clause", **gives(StandardClause))
def one_clause(visit: Visiting, clause: Name, standard: Standard = None) -> Response:
    """One clause and its rules. The header X-Clause-Version can be sent back with a change to them."""
    found = visit.lanes.use(lambda workspace: _clause(workspace, standard, clause))
    answer = visit.json(found)
    answer.headers[_VERSION] = checklist.version_of(found)
    return answer


@api.post("/rules/corrections", status_code=204)
def correct_rule(visit: Visiting, correction: RuleCorrection, version: Version = None) -> None:
    """Add, replace or remove a rule; or, with `restore`, drop a clause's corrections."""
    entry = correction.model_dump(exclude_none=True) | {"author": visit.author}
    _change_clause(visit, correction.standard, correction.clause, version, lambda own: own.correct_rule(entry))


@api.put("/rules/confirmations", status_code=204)
def confirm_rules(visit: Visiting, confirmation: Confirmation, version: Version = None) -> None:
    """Record that a clause's rules are right and complete as they stand. Its drafts are then trusted."""
    standard, clause = confirmation.standard, confirmation.clause

    def confirm(workspace: Workspace) -> None:
        workspace.confirm_rules(clause, standard or (), sort=confirmation.sort, author=visit.author)

    _change_clause(visit, standard, clause, version, confirm)


@api.delete("/rules/confirmations", status_code=204)
def unconfirm_rules(visit: Visiting, clause: Name, standard: Standard = None, version: Version = None) -> None:
    """Go back to the rules that are read, or to a pack's. Corrections stay."""
    _change_clause(visit, standard, clause, version, lambda own: own.unconfirm_rules(clause, standard or ()))


@api.get("/rules/pack", **gives(RulePack))
def export_pack(visit: Visiting, standard: Standard = None, format: Literal["json", "toml"] = "json") -> Response:
    """One standard's checked rules. With `format=toml`, the answer is the file alone."""
    text, remarks = visit.lanes.use(lambda workspace: workspace.pack(standard or ()))
    top = tomllib.loads(text)
    name = "-".join(filter(None, (top["standard"], top["edition"])))
    if format == "toml":
        return attachment(f"{name}.toml", text.encode(), "application/toml")
    return visit.json(RulePack(name, text, tuple(remarks)))


@api.get("/rules/packs", **gives(list[str]))
def list_packs(visit: Visiting) -> Response:
    """The names of the packs that were imported."""
    return visit.json(visit.lanes.use(lambda workspace: workspace.packs()))


@api.post("/rules/packs", **gives(Message))
def import_pack(visit: Visiting, file: list[UploadFile]) -> Response:
    """Keep a pack, in place of any earlier one for that edition. The answer says how much of it applies."""
    _, content = only_file(file)
    return visit.json(visit.change(lambda workspace: workspace.add_pack(content, author=visit.author)))


@api.delete("/rules/packs", status_code=204)
def remove_pack(visit: Visiting, name: Name) -> None:
    visit.change(lambda workspace: workspace.remove_pack(name))


def _called(clauses: Sequence[StandardClause], name: str) -> StandardClause | None:
    return next((own for own in clauses if name in (own.number, checklist.key_of(own))), None)


@pages.get("/rules")
def rules_page(
    visit: Visiting,
    standards: Standards,
    text: Name = "",
    understood: Understanding | None = None,
    state: State | None = None,
    order: Order = "urgency",
    clause: Name = "",
    rule: Name = "",
    page: Count = 1,
    format: Format | None = None,
) -> Response:
    """It opens at `clause`, on whichever page has that, and marks `rule`."""
    if format:
        return rules(visit, standards, format)
    book, problem = attempt(lambda: visit.lanes.use(lambda workspace: workspace.rules(standards)))
    documents, packs = visit.lanes.use(lambda workspace: (workspace.documents(), workspace.packs()))
    every = book.clauses if book else ()
    clauses = checklist.chosen(every, {own for own in (understood, state) if own}, text, order)
    landing = _called(clauses, clause)
    return visit.page(
        "rules",
        book=book,
        problem=problem,
        page=checklist.page_of(clauses, page, landing),
        counts=checklist.counted(every),
        standards=[own.document for own in documents if own.document.kind == "standard"],
        shown={own.source.document_id: own.standard for own in every},
        packs=packs,
        text=text,
        understood=understood,
        state=state,
        order=order,
        landing=landing,
        marked=rule,
        **_FOR_CLAUSES,
    )


@pages.get("/rules/clause")
def clause_fragment(visit: Visiting, clause: Name, standard: Standard = None) -> Response:
    """The page's script asks for a clause again once it has changed."""
    found = visit.lanes.use(lambda workspace: _clause(workspace, standard, clause))
    return visit.page("clause", clause=found, landing=None, marked="", **_FOR_CLAUSES)
