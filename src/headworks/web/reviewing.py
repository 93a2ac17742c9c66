"""Reviews of design reports, and the rules behind them."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Annotated

from fastapi import APIRouter, Query, Response, UploadFile

from headworks.reports import review_report, rules_report
from headworks.text.folding import name_key
from headworks.web.markup import paged
from headworks.web.shapes import Body, Count, Format, Name, Words, gives
from headworks.web.uploads import jobs_to_show, to_its_result
from headworks.web.visit import Editor, Visiting, attempt, only_file
from headworks.workspace import Workspace
from headworks.workspace.results import (
    SHORT_ID,
    WORST_FIRST,
    KeptFile,
    Review,
    Rulebook,
    Severity,
    Understanding,
    Verdict,
)

api, pages = APIRouter(tags=["review"]), APIRouter()
Standards = Annotated[list[Name], Query(alias="standard", default_factory=list, description="Ids or parts of titles")]


class Condition(Body):
    """With no `value`, what the report says holds again."""

    name: Name
    value: Name | None = None


class Reason(Body):
    reason: Words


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
    when: list[Name] | None = None
    unless: list[Name] | None = None
    keep_conditions: bool | None = None
    severity: Severity | None = None
    reason: Words | None = None
    restore: bool | None = None


def _added(workspace: Workspace, name: str, content: bytes, author: str) -> Review:
    return workspace.reviews().review(workspace.reviews().add(name, content, author=author))


def _review(workspace: Workspace, report: str, standards: Sequence[str]) -> Review:
    return workspace.reviews().review(report, standards)


def _with_condition(workspace: Workspace, report: str, name: str, value: str | None, editor: Editor) -> Review:
    with editor.at(workspace):
        workspace.reviews().set_condition(report, name, value, author=editor.name)
    return workspace.reviews().review(report)


def _accept(workspace: Workspace, report: str, finding: str, editor: Editor, reason: str) -> None:
    with editor.at(workspace):
        workspace.reviews().accept(report, finding, author=editor.name, reason=reason)


@api.get("/review", **gives(list[KeptFile]))
def list_reports(visit: Visiting) -> Response:
    return visit.json(visit.lanes.use(lambda workspace: workspace.reviews().all()))


@api.post("/review", **gives(Review, as_files=True))
def add_report(visit: Visiting, file: list[UploadFile], format: Format = "json") -> Response:
    """Keep a design report, and judge it against every standard."""
    made = visit.lanes.review(_added, *only_file(file), visit.author)
    answer = visit.result(made, format, visit.say("web.review"))
    answer.headers["Location"] = f"/api/review/{made.id}"
    return answer


@api.get("/review/{report}", **gives(Review, as_files=True))
def review(visit: Visiting, report: Name, standards: Standards, format: Format = "json") -> Response:
    made = visit.lanes.review(_review, report, standards)
    return visit.result(made, format, f"{PurePath(made.report).stem}-{visit.say('web.review')}")


@api.delete("/review/{report}", status_code=204)
def remove_report(visit: Visiting, report: Name) -> None:
    visit.lanes.use(lambda workspace: workspace.reviews().remove(report))


@api.put("/review/{report}/conditions", **gives(Review))
def set_condition(visit: Visiting, report: Name, condition: Condition) -> Response:
    """Correct or supply one of the project's conditions."""
    return visit.json(visit.lanes.review(_with_condition, report, condition.name, condition.value, visit.editor))


@api.put("/review/{report}/departures/{finding}", status_code=204)
def accept_departure(visit: Visiting, report: Name, finding: Name, why: Reason) -> None:
    visit.lanes.review(_accept, report, finding, visit.editor, why.reason)


@api.delete("/review/{report}/departures/{finding}", status_code=204)
def withdraw_departure(visit: Visiting, report: Name, finding: Name) -> None:
    visit.change(lambda workspace: workspace.reviews().withdraw(report, finding))


@api.get("/rules", **gives(Rulebook, as_files=True))
def rules(visit: Visiting, standards: Standards, format: Format = "json") -> Response:
    return visit.result(visit.lanes.use(lambda workspace: workspace.rules(standards)), format, visit.say("web.rules"))


@api.post("/rules/corrections", status_code=204)
def correct_rule(visit: Visiting, correction: RuleCorrection) -> None:
    """Add, replace or remove a rule; or, with `restore`, drop a clause's corrections."""
    entry = correction.model_dump(exclude_none=True) | {"author": visit.author}
    visit.change(lambda workspace: workspace.correct_rule(entry))


@pages.get("/review")
def reports_page(visit: Visiting) -> Response:
    jobs = jobs_to_show(visit, "reports")
    files, kinds = visit.lanes.use(lambda workspace: (workspace.reviews().all(), workspace.kinds()))
    return to_its_result(visit, jobs) or visit.page(
        "reports", jobs=jobs, files=files, has_standards="standard" in kinds
    )


@pages.get("/review/{report}")
def review_page(
    visit: Visiting,
    report: Name,
    standards: Standards,
    verdict: Verdict | None = None,
    severity: Severity | None = None,
    page: Count = 1,
    format: Format | None = None,
) -> Response:
    if format:
        return review(visit, report, standards, format)
    made = visit.lanes.review(_review, report, standards)
    given, documents = visit.lanes.use(lambda own: (own.reviews().conditions(report), own.documents()))
    ordered = (
        finding for own in WORST_FIRST if verdict in (None, own) for finding in review_report.worst_first(made, own)
    )
    return visit.page(
        "review",
        review=made,
        page=paged([finding for finding in ordered if severity in (None, finding.severity)], page),
        verdict=verdict,
        severity=severity,
        given=given,
        chosen=standards,
        standards=[own.document for own in documents if own.document.kind == "standard"],
        wording=review_report,
    )


@pages.get("/rules")
def rules_page(
    visit: Visiting,
    standards: Standards,
    text: Name = "",
    understood: Understanding | None = None,
    page: Count = 1,
    format: Format | None = None,
) -> Response:
    if format:
        return rules(visit, standards, format)
    book, _ = attempt(lambda: visit.lanes.use(lambda workspace: workspace.rules(standards)))
    clauses = [
        clause
        for clause in (book.clauses if book else ())
        if understood in (None, clause.understood) and name_key(text) in name_key(clause.number + clause.text)
    ]
    return visit.page(
        "rules",
        book=book,
        page=paged(clauses, page, 50),
        text=text,
        understood=understood,
        short=SHORT_ID,
        wording=rules_report,
    )
