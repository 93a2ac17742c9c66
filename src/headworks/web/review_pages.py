"""Reviews of design reports: the pages."""

from typing import Any

from fastapi import APIRouter, Response

from headworks.reports import review_sheets, review_wording
from headworks.web.markup import paged
from headworks.web.reviewing import WHOLE_PROJECT, Filtering, passages_of, review, reviewed
from headworks.web.shapes import Count, Format, Name, Standards
from headworks.web.uploads import jobs_to_show, to_its_result
from headworks.web.visit import Visiting
from headworks.workspace import Workspace
from headworks.workspace.results import STANDINGS, Filter, names_sought

pages = APIRouter()
_VALUES_A_PAGE = 100


def _kept(workspace: Workspace, report: str) -> dict[str, Any]:
    reviews = workspace.reviews()
    standards = [own.document for own in workspace.documents() if own.document.kind == "standard"]
    return {"standards": standards, "in_use": reviews.standards(report), "parts": reviews.file_ids(report)}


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
    wanted: Filtering,
    all_clauses: bool = False,
    page: Count = 1,
    format: Format | None = None,
) -> Response:
    if format:
        return review(visit, report, standards, wanted, format, all_clauses)
    made = visit.lanes.review(reviewed, report, standards, all_clauses, wanted)
    return visit.page(
        "review",
        review=made,
        page=paged(review_wording.with_verdict(made, wanted.verdict or "fail"), page),
        wanted=wanted,
        all_clauses=all_clauses,
        chosen=standards,
        wording=review_wording,
        names_sought=names_sought,
        whole_project=WHOLE_PROJECT,
        **visit.lanes.review(_kept, report),
    )


@pages.get("/review/{report}/sheet")
def sheet_page(
    visit: Visiting, report: Name, wanted: Filtering, page: Count = 1, format: Format | None = None
) -> Response:
    if format:
        return review(visit, report, [], wanted, format)
    made = visit.lanes.review(reviewed, report, (), False, Filter(structure=wanted.structure))
    return visit.page(
        "data_sheet",
        review=made,
        page=paged(made.values, page, _VALUES_A_PAGE),
        wanted=wanted,
        wording=review_wording,
        sheets=review_sheets,
        standings=STANDINGS,
        whole_project=WHOLE_PROJECT,
    )


@pages.get("/review/{report}/point")
def pointing_page(
    visit: Visiting, report: Name, sought: Name, name: Name = "", structure: Name = "", words: Name = ""
) -> Response:
    """`sought` has a line for each value that a rule needs, and `name` is the one to point at."""
    names = sought.splitlines() or [""]
    name = name if name in names else names[0]
    found = visit.lanes.review(passages_of, report, words or name)
    return visit.page(
        "pointing", report=report, names=names, name=name, structure=structure, words=words or name, passages=found
    )
