"""Patrol notes and incidents."""

from fastapi import APIRouter, Response

from headworks import examples
from headworks.reports.model import level_name
from headworks.reports.response_report import fact_in_words, level_of
from headworks.reports.saving import reports
from headworks.web.shapes import Body, Format, Name, Words, gives
from headworks.web.strip_map import strip_map
from headworks.web.visit import Visit, Visiting, attempt
from headworks.workspace import Workspace, read_notes
from headworks.workspace.results import Plan, Stretch, Work
from headworks.workspace.results import Response as Answer

api, pages = APIRouter(tags=["incidents"]), APIRouter()


class Note(Body):
    """`office`, `work` and `event` settle what the note leaves open."""

    note: Words
    office: Name | None = None
    work: Name | None = None
    event: Name | None = None


class Incident(Body):
    """For a patrol note, `place` is its work's office and address, and `event` is its plan's."""

    text: Words
    place: Name | None = None
    event: Name | None = None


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
    made = visit.lanes.ask(lambda workspace: workspace.respond(**incident.model_dump()))
    return visit.result([made], format, visit.say("web.respond"))


def _samples(visit: Visit, kind: str) -> list[str] | None:
    """Texts to try, if the store holds the examples; None if it has no document of this kind at all."""
    held = {own.document.id for own in visit.lanes.use(Workspace.documents) if own.document.kind == kind}
    if language := examples.language_among(held):
        return read_notes(examples.notes(language)) if kind == "manual" else [examples.INCIDENTS[language]]
    return [] if held else None


def _to_pick_from(workspace: Workspace, office: str) -> tuple[list[str], list[Work]]:
    """Return the offices; and the works of the one that is chosen, or of the only one."""
    offices = sorted({work.office for work in workspace.works()})
    works = [work for work in workspace.works() if work.office == office or len(offices) == 1]
    return offices, sorted(works, key=lambda work: (work.chainage.start if work.chainage else 0, work.name))


@pages.get("/patrol")
def patrol_page(
    visit: Visiting,
    note: Words = "",
    office: Name = "",
    work: Name = "",
    event: Name = "",
    format: Format | None = None,
) -> Response:
    asked = Note(note=note, office=office or None, work=work or None, event=event or None)
    if format:
        return plan(visit, asked, format)
    if not note.strip():
        return visit.page("patrol", note="", plan=None, fault=None, samples=_samples(visit, "manual"))

    def planned(workspace: Workspace) -> dict[str, object]:
        made = workspace.plan(**asked.model_dump())
        offices, works = ([], []) if made.work or made.status == "all_clear" else _to_pick_from(workspace, office)
        drawn = strip_map(made, workspace.strip(made.work.id) if made.work else [])
        (report,) = reports([made], visit.language)
        return {"plan": made, "report": report, "map": drawn, "offices": offices, "works": works}

    found, fault = attempt(lambda: visit.lanes.ask(planned))
    shown = found or {"plan": None}
    return visit.page("patrol", 400 if fault else 200, note=note, office=office, fault=fault, samples=[], **shown)


@pages.get("/respond")
def respond_page(
    visit: Visiting, text: Words = "", place: Name = "", event: Name = "", format: Format | None = None
) -> Response:
    asked = Incident(text=text, place=place or None, event=event or None)
    if format:
        return respond(visit, asked, format)
    if not text.strip():
        samples = _samples(visit, "response-plan")
        return visit.page("respond", text="", carried={}, answer=None, fault=None, samples=samples)
    answer, fault = attempt(lambda: visit.lanes.ask(lambda workspace: workspace.respond(**asked.model_dump())))
    carried = asked.model_dump(exclude={"text"}, exclude_none=True)
    words = {"level_name": level_name, "level_of": level_of, "fact_in_words": fact_in_words}
    status = 400 if fault else 200
    return visit.page("respond", status, text=text, carried=carried, answer=answer, fault=fault, samples=[], **words)
