"""Reviews of design reports: the API."""

from collections.abc import Callable, Sequence
from pathlib import PurePath
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Response, UploadFile
from pydantic import Field

from headworks.web.shapes import Body, Format, Name, Standards, Terms, Words, gives
from headworks.web.visit import Editor, Visit, Visiting, name_of, only_file
from headworks.workspace import Workspace
from headworks.workspace.results import Filter, KeptFile, Passage, Review, Severity, Standing, Verdict, filtered

api = APIRouter(tags=["review"])
AllClauses = Annotated[bool, Query(description="Also those that only define, give a method or address the builder")]
# An empty part of a query is left out of a link, so this stands for what is said of no one structure.
WHOLE_PROJECT = "-"
_Change = Literal["set_condition", "confirm_profile", "point", "mark_misread", "accept"]


class Condition(Body):
    """With no `value`, what the report says holds again. A `name` such as 主坝/级别 is for that structure alone."""

    name: Name
    value: Name | None = None


class Profile(Body):
    """`answers` are by the fields' names. One that is null goes back to what the report says."""

    structure: Name = ""
    answers: Annotated[dict[Name, Name | None], Field(default_factory=dict, max_length=100)]


class Number(Body):
    name: Name
    structure: Name = ""
    case: Name = ""
    standing: Standing = "design"


class Chosen(Body):
    """`standards` are ids."""

    standards: Terms


class Reason(Body):
    reason: Words


def _filter(verdict: Verdict | None = None, severity: Severity | None = None, structure: Name | None = None) -> Filter:
    return Filter(verdict, severity, "" if structure == WHOLE_PROJECT else structure)


Filtering = Annotated[Filter, Depends(_filter)]


def _added(workspace: Workspace, files: Sequence[tuple[str, bytes]], author: str) -> Review:
    reviews = workspace.reviews()
    for name, content in files:
        reviews.check(name, content)
    report = reviews.add(*files[0], author=author)
    for name, content in files[1:]:
        reviews.add_file(report, name, content, author=author)
    return reviews.review(report)


def reviewed(workspace: Workspace, report: str, standards: Sequence[str], all_clauses: bool, wanted: Filter) -> Review:
    return filtered(workspace.reviews().review(report, standards, all_clauses=all_clauses), wanted)


def passages_of(workspace: Workspace, report: str, words: str) -> list[Passage]:
    return workspace.reviews().passages(report, words)


def _changed(
    workspace: Workspace, editor: Editor, change: _Change, arguments: Sequence[Any], options: dict[str, Any]
) -> None:
    method: Callable[..., None] = getattr(workspace.reviews(), change)
    with editor.at(workspace):
        method(*arguments, author=editor.name, **options)


def _change(visit: Visit, change: _Change, *arguments: Any, **options: Any) -> None:
    """These changes read the report, and so are made where it has been read already."""
    visit.lanes.review(_changed, visit.editor, change, arguments, options)


@api.get("/review", **gives(list[KeptFile]))
def list_reports(visit: Visiting) -> Response:
    return visit.json(visit.lanes.use(lambda workspace: workspace.reviews().all()))


@api.post("/review", **gives(Review, as_files=True))
def add_report(visit: Visiting, file: list[UploadFile], format: Format = "json") -> Response:
    """Keep a design report, in one file or several, and judge it against the standards that are proposed for it."""
    made = visit.lanes.review(_added, [(name_of(own.filename), own.file.read()) for own in file], visit.author)
    answer = visit.result(made, format, visit.say("web.review"))
    answer.headers["Location"] = f"/api/review/{made.id}"
    return answer


@api.get("/review/{report}", **gives(Review, as_files=True))
def review(
    visit: Visiting,
    report: Name,
    standards: Standards,
    wanted: Filtering,
    format: Format = "json",
    all_clauses: AllClauses = False,
) -> Response:
    made = visit.lanes.review(reviewed, report, standards, all_clauses, wanted)
    return visit.result(made, format, f"{PurePath(made.report).stem}-{visit.say('web.review')}")


@api.delete("/review/{report}", status_code=204)
def remove_report(visit: Visiting, report: Name) -> None:
    """Remove a report, or one of its further files."""
    visit.lanes.use(lambda workspace: workspace.reviews().remove(report))


@api.post("/review/{report}/files", status_code=204)
def add_file(visit: Visiting, report: Name, file: list[UploadFile]) -> None:
    """Keep a further file of a report."""
    visit.lanes.review(_added_file, report, *only_file(file), visit.author)


def _added_file(workspace: Workspace, report: str, name: str, content: bytes, author: str) -> None:
    workspace.reviews().add_file(report, name, content, author=author)


@api.put("/review/{report}/standards", status_code=204)
def choose_standards(visit: Visiting, report: Name, chosen: Chosen) -> None:
    visit.change(lambda workspace: workspace.reviews().choose_standards(report, chosen.standards, author=visit.author))


@api.put("/review/{report}/conditions", **gives(Review))
def set_condition(visit: Visiting, report: Name, condition: Condition) -> Response:
    """Correct or supply one of the project's conditions."""
    _change(visit, "set_condition", report, condition.name, condition.value)
    return visit.json(visit.lanes.review(reviewed, report, (), False, Filter()))


@api.put("/review/{report}/profile", status_code=204)
def confirm_profile(visit: Visiting, report: Name, profile: Profile) -> None:
    _change(visit, "confirm_profile", report, profile.structure, profile.answers)


@api.get("/review/{report}/passages", **gives(list[Passage]))
def passages(visit: Visiting, report: Name, words: Name) -> Response:
    """The sentences and rows that best fit some words, with the ids of their numbers."""
    return visit.json(visit.lanes.review(passages_of, report, words))


@api.put("/review/{report}/numbers/{number}", status_code=204)
def point(visit: Visiting, report: Name, number: Name, said: Number) -> None:
    """Say what one of the report's numbers is."""
    _change(visit, "point", report, number, said.name, structure=said.structure, case=said.case, standing=said.standing)


@api.delete("/review/{report}/numbers/{number}", status_code=204)
def unpoint(visit: Visiting, report: Name, number: Name) -> None:
    _change(visit, "point", report, number, None)


@api.put("/review/{report}/misread/{finding}", status_code=204)
def mark_misread(visit: Visiting, report: Name, finding: Name) -> None:
    """Mark a finding or a remark as resting on a misreading."""
    _change(visit, "mark_misread", report, finding)


@api.delete("/review/{report}/misread/{finding}", status_code=204)
def unmark_misread(visit: Visiting, report: Name, finding: Name) -> None:
    visit.change(lambda workspace: workspace.reviews().unmark_misread(report, finding))


@api.put("/review/{report}/departures/{finding}", status_code=204)
def accept_departure(visit: Visiting, report: Name, finding: Name, why: Reason) -> None:
    _change(visit, "accept", report, finding, reason=why.reason)


@api.delete("/review/{report}/departures/{finding}", status_code=204)
def withdraw_departure(visit: Visiting, report: Name, finding: Name) -> None:
    visit.change(lambda workspace: workspace.reviews().withdraw(report, finding))
