"""Bridge schemes: the library, and comparisons."""

import tomllib
from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from headworks import examples
from headworks.reports.saving import reports
from headworks.web.markup import paged
from headworks.web.shapes import SCHEME, SCHEMES, Body, Count, Format, Name, Terms, gives
from headworks.web.visit import Visiting, attempt
from headworks.workspace import Workspace, project_form
from headworks.workspace.results import Comparison

api, pages = APIRouter(tags=["schemes"]), APIRouter()
Amount = Annotated[float | Name | None, Field(description="A number, or text such as 1200万元")]


class Project(Body):
    """The keys of a project file, but for `factors`, which names a file: the store's own factors are used."""

    name: Name | None = None
    span_m: Amount = None
    deck_area_m2: Amount = None
    method: Name | None = None
    bridge_type: Name | None = None
    part: Name | None = None
    environment: Terms
    geology: Terms
    organizations: Terms
    machinery: Terms
    materials: Terms
    members: Terms
    risks: Terms
    exclude_methods: Terms
    max_carbon_kg_m2: Amount = None
    max_closure_days: Amount = None
    max_duration_days: Amount = None
    max_cost_yuan: Amount = None
    weights: dict[Name, Amount] | None = None
    threshold: Amount = None
    top: Amount = None
    measure: Literal["default", "paper"] | None = None
    region: Name | None = None
    year: Amount = None


@api.get("/schemes", **gives(SCHEMES, as_files=True))
def list_schemes(visit: Visiting, format: Format = "json") -> Response:
    return visit.result(visit.lanes.use(Workspace.schemes), format, visit.say("case.title"))


@api.post("/schemes/recommend", **gives(Comparison, as_files=True))
def recommend(visit: Visiting, described: Project, format: Format = "json") -> Response:
    """The schemes that fit a new bridge, compared on carbon."""
    made = visit.lanes.use(lambda workspace: workspace.recommend(described.model_dump(exclude_none=True)))
    return visit.result(made, format, visit.say("compare.table"))


@api.get("/schemes/cases/{scheme}", **gives(SCHEME, as_files=True))
def scheme(visit: Visiting, scheme: Name, format: Format = "json") -> Response:
    shelf = visit.lanes.use(lambda workspace: workspace.schemes(scheme))
    return visit.result(shelf, format, shelf.cases[0][0].name)


def _example(workspace: Workspace) -> dict[str, object]:
    if language := examples.language_among(own.document.id for own in workspace.documents()):
        settings = tomllib.loads(examples.project(language).read_text(encoding="utf-8"))
        between = "、" if language == "zh" else ", "
        return {name: between.join(own) if isinstance(own, list) else own for name, own in settings.items()}
    return {}


@pages.get("/schemes")
def schemes_page(visit: Visiting, format: Format | None = None) -> Response:
    form = visit.request.query_params
    described = project_form.described(form, Project.model_fields)
    if format:
        return visit.result(visit.lanes.use(lambda own: own.recommend(described)), format, visit.say("compare.table"))
    is_asked = len(described) > 1 or bool(described["weights"])
    made, fault = attempt(lambda: visit.lanes.use(lambda own: own.recommend(described))) if is_asked else (None, None)
    choices = project_form.choices()
    return visit.page(
        "schemes",
        400 if fault else 200,
        form=form,
        fault=fault,
        comparison=made,
        report=made and reports(made, visit.language)[0],
        has_schemes="scheme" in visit.lanes.use(Workspace.kinds),
        example={} if is_asked else visit.lanes.use(_example),
        choices=choices,
        chosen={name: getattr(made.project, name) if made else form.get(name) for name in choices},
        weights=project_form.WEIGHTS,
    )


@pages.get("/schemes/cases")
def library_page(visit: Visiting, page: Count = 1, format: Format | None = None) -> Response:
    if format:
        return list_schemes(visit, format)
    shelf = visit.lanes.use(Workspace.schemes)
    return visit.page("library", page=paged(shelf.cases, page), cautions=shelf.cautions)


@pages.get("/schemes/cases/{name}")
def case_page(visit: Visiting, name: Name, format: Format | None = None) -> Response:
    if format:
        return scheme(visit, name, format)
    return visit.page("case", report=reports(visit.lanes.use(lambda own: own.schemes(name)), visit.language)[0])
