"""Reviews of design reports."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Annotated

from fastapi import APIRouter, Query, Response, UploadFile

from headworks.reports import review_report
from headworks.web.markup import paged
from headworks.web.shapes import Body, Count, Format, Name, Standards, Words, gives
from headworks.web.uploads import jobs_to_show, to_its_result
from headworks.web.visit import Editor, Visiting, only_file
from headworks.workspace import Workspace
from headworks.workspace.results import WORST_FIRST, KeptFile, Review, Severity, Verdict

api, pages = APIRouter(tags=["review"]), APIRouter()
AllClauses = Annotated[bool, Query(description="Also those that only define, give a method or address the builder")]


class Condition(Body):
    """With no `value`, what the report says holds again."""

    name: Name
    value: Name | None = None


class Reason(Body):
    reason: Words


def _added(workspace: Workspace, name: str, content: bytes, author: str) -> Review:
    return workspace.reviews().review(workspace.reviews().add(name, content, author=author))


def _review(workspace: Workspace, report: str, standards: Sequence[str], all_clauses: bool) -> Review:
    return workspace.reviews().review(report, standards, all_clauses=all_clauses)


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
def review(
    visit: Visiting, report: Name, standards: Standards, format: Format = "json", all_clauses: AllClauses = False
) -> Response:
    made = visit.lanes.review(_review, report, standards, all_clauses)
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
    all_clauses: bool = False,
    page: Count = 1,
    format: Format | None = None,
) -> Response:
    if format:
        return review(visit, report, standards, format, all_clauses)
    made = visit.lanes.review(_review, report, standards, all_clauses)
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
        all_clauses=all_clauses,
        given=given,
        chosen=standards,
        standards=[own.document for own in documents if own.document.kind == "standard"],
        wording=review_report,
    )
