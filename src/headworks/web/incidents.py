"""Patrol notes and incidents."""

from fastapi import APIRouter, Response

from headworks import examples
from headworks.emergency.planning.plan import Plan
from headworks.emergency.planning.strip import Stretch
from headworks.emergency.response.response import Response as Answer
from headworks.reports.model import level_name
from headworks.reports.saving import reports
from headworks.web.shapes import Body, Format, Name, Words, gives
from headworks.web.strip_map import strip_map
from headworks.web.visit import Visit, Visiting, attempt
from headworks.workspace import Workspace, read_notes

api, pages = APIRouter(tags=["incidents"]), APIRouter()


class Note(Body):
    """`office`, `work` and `event` settle what the note leaves open."""

    note: Words
    office: Name | None = None
    work: Name | None = None
    event: Name | None = None


class Incident(Body):
    text: Words


@api.post("/plan", **gives(Plan, as_files=True))
def plan(visit: Visiting, note: Note, format: Format = "json") -> Response:
    """What to do about what a patrol saw."""
    made = visit.lanes.ask(lambda workspace: workspace.plan(**note.model_dump()))
    return visit.result([made], format, visit.say("report.title"))


@api.get("/works/{work}/strip", **gives(list[Stretch]))
def strip(visit: Visiting, work: Name) -> Response:
    """The works of one work's office along the route, each with its worst risk."""
    return visit.json(visit.lanes.ask(lambda workspace: workspace.strip(work)))


@api.post("/respond", **gives(Answer, as_files=True))
def respond(visit: Visiting, incident: Incident, format: Format = "json") -> Response:
    """Which emergency plans apply, and at what level."""
    made = visit.lanes.ask(lambda workspace: workspace.respond(incident.text))
    return visit.result([made], format, visit.say("web.respond"))


def _samples(visit: Visit, kind: str) -> list[str] | None:
    """Texts to try, if the store holds the examples; None if it has no document of this kind at all."""
    held = {own.document.id for own in visit.lanes.use(Workspace.documents) if own.document.kind == kind}
    if language := examples.language_among(held):
        return read_notes(examples.notes(language)) if kind == "manual" else [examples.INCIDENTS[language]]
    return [] if held else None


@pages.get("/patrol")
def patrol_page(
    visit: Visiting, note: Words = "", work: Name = "", event: Name = "", format: Format | None = None
) -> Response:
    if format:
        return plan(visit, Note(note=note, work=work or None, event=event or None), format)
    if not note.strip():
        return visit.page("patrol", note="", plan=None, fault=None, samples=_samples(visit, "manual"))

    def planned(workspace: Workspace) -> tuple[Plan, list[Stretch]]:
        made = workspace.plan(note, work=work or None, event=event or None)
        return made, workspace.strip(made.work.id) if made.work else []

    found, fault = attempt(lambda: visit.lanes.ask(planned))
    if not found:
        return visit.page("patrol", 400, note=note, plan=None, fault=fault, samples=[])
    (report,), drawn = reports([found[0]], visit.language), strip_map(*found)
    return visit.page("patrol", note=note, plan=found[0], report=report, map=drawn, fault=None, samples=[])


@pages.get("/respond")
def respond_page(visit: Visiting, text: Words = "", format: Format | None = None) -> Response:
    if format:
        return respond(visit, Incident(text=text), format)
    if not text.strip():
        return visit.page("respond", text="", answer=None, fault=None, samples=_samples(visit, "response-plan"))
    answer, fault = attempt(lambda: visit.lanes.ask(lambda workspace: workspace.respond(text)))
    status = 400 if fault else 200
    return visit.page("respond", status, text=text, answer=answer, fault=fault, samples=[], level_name=level_name)
