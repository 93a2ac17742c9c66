"""Bridge schemes and carbon accounts."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import PurePath
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response, UploadFile
from pydantic import BaseModel, Field

from headworks import examples
from headworks.graph.keeping import KeptFile
from headworks.reports.saving import reports
from headworks.schemes import project
from headworks.schemes.carbon.account import Account
from headworks.schemes.carbon.factors import regions
from headworks.schemes.comparison import Comparison
from headworks.schemes.vocabulary import entries_of
from headworks.web.markup import paged
from headworks.web.shapes import SCHEME, SCHEMES, Body, Count, Format, Name, gives
from headworks.web.visit import Visit, Visiting, attempt, name_of
from headworks.workspace import Workspace
from headworks.workspace.bills import EnteredFactor

api, pages = APIRouter(tags=["schemes"]), APIRouter()
Amount = Annotated[float | Name | None, Field(description="A number, or text such as 1200万元")]
Terms = Annotated[list[Name], Field(default_factory=list)]
_WEIGHT = "weight_"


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


class Counting(BaseModel):
    """`region` and `year` choose the grid's factor. `column` and `sheet` settle which quantities are meant."""

    region: Name = ""
    year: Annotated[str, Field(pattern="^([0-9]{4})?$")] = ""
    column: Name = ""
    sheet: Terms
    format: Format | None = None


class Factor(Body):
    name: Name
    kgco2e: float | Name
    per: Annotated[Name, Field(examples=["t"])]
    source: Name


def _added(workspace: Workspace, name: str, content: bytes, author: str) -> str:
    return workspace.bills().add(name, content, author=author)


def _account(workspace: Workspace, bill: str, options: dict[str, Any]) -> Account:
    return workspace.bills().account(bill, **options)


def _counted(visit: Visit, bill: str, how: Counting) -> Account:
    sheets = [name.strip() for given in how.sheet for name in given.split("|") if name.strip()]
    options = {"region": how.region or None, "year": int(how.year) if how.year else None, "column": how.column or None}
    return visit.lanes.think(_account, bill, options | {"sheets": sheets})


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


@api.get("/carbon", **gives(list[KeptFile]))
def list_bills(visit: Visiting) -> Response:
    return visit.json(visit.lanes.use(lambda workspace: workspace.bills().all()))


@api.post("/carbon", **gives(Account, as_files=True))
def add_bill(visit: Visiting, file: UploadFile, how: Annotated[Counting, Query()]) -> Response:
    """Keep a bill of quantities, and work out its carbon. `Location` is its address, even with a 400."""
    bill = visit.lanes.think(_added, name_of(file), file.file.read(), visit.author)
    answer, fault = attempt(lambda: carbon(visit, bill, how))
    answer = answer or visit.json({"error": fault}, 400)
    answer.headers["Location"] = f"/api/carbon/{bill}"
    return answer


@api.get("/carbon/{bill}", **gives(Account, as_files=True))
def carbon(visit: Visiting, bill: Name, how: Annotated[Counting, Query()]) -> Response:
    made = _counted(visit, bill, how)
    return visit.result(made, how.format or "json", f"{PurePath(made.title).stem}-{visit.say('web.carbon')}")


@api.delete("/carbon/{bill}", status_code=204)
def remove_bill(visit: Visiting, bill: Name) -> None:
    visit.lanes.use(lambda workspace: workspace.bills().remove(bill))


@api.get("/factors", **gives(list[EnteredFactor]))
def list_factors(visit: Visiting) -> Response:
    return visit.json(visit.lanes.use(lambda workspace: workspace.bills().factors()))


@api.post("/factors", status_code=204)
def enter_factor(visit: Visiting, factor: Factor) -> None:
    """An emission factor for every bill and scheme of the store."""
    given = factor.name, str(factor.kgco2e), factor.per
    visit.lanes.use(lambda own: own.bills().enter_factor(*given, source=factor.source, author=visit.author))


@api.delete("/factors/{factor}", status_code=204)
def remove_factor(visit: Visiting, factor: Name) -> None:
    visit.lanes.use(lambda workspace: workspace.bills().remove_factor(factor))


def _described(form: Mapping[str, str]) -> dict[str, Any]:
    """A form's fields are all text, and most are empty."""
    given: dict[str, Any] = {name: form[name].strip() for name in Project.model_fields if form.get(name, "").strip()}
    for name in given.keys() & {*project.SETS, "geology", "exclude_methods"}:
        given[name] = re.split("[、,，;；\n]", given[name])
    return given | {"weights": {name: own for name in project.WEIGHTS if (own := form.get(_WEIGHT + name))}}


def _example(workspace: Workspace) -> dict[str, object]:
    for language in examples.held_in({own.document.name for own in workspace.documents()}):
        settings = tomllib.loads(examples.project(language).read_text(encoding="utf-8"))
        return {name: "、".join(own) if isinstance(own, list) else own for name, own in settings.items()}
    return {}


@pages.get("/schemes")
def schemes_page(visit: Visiting, format: Format | None = None) -> Response:
    form = visit.request.query_params
    described = _described(form)
    if format:
        return visit.result(visit.lanes.use(lambda own: own.recommend(described)), format, visit.say("compare.table"))
    is_asked = len(described) > 1 or bool(described["weights"])
    made, fault = attempt(lambda: visit.lanes.use(lambda own: own.recommend(described))) if is_asked else (None, None)
    return visit.page(
        "schemes",
        400 if fault else 200,
        form=form,
        fault=fault,
        comparison=made,
        report=made and reports(made, visit.language)[0],
        has_schemes="scheme" in visit.lanes.use(Workspace.kinds),
        example={} if is_asked else visit.lanes.use(_example),
        choices={name: entries_of(table) for name, table in project.CATEGORIES.items()},
        chosen={name: getattr(made.project, name) if made else form.get(name) for name in project.CATEGORIES},
        weights=project.WEIGHTS,
    )


@pages.get("/schemes/cases")
def library_page(visit: Visiting, page: Count = 1, format: Format | None = None) -> Response:
    if format:
        return list_schemes(visit, format)
    return visit.page("library", page=paged(visit.lanes.use(Workspace.schemes).cases, page))


@pages.get("/schemes/cases/{name}")
def case_page(visit: Visiting, name: Name, format: Format | None = None) -> Response:
    if format:
        return scheme(visit, name, format)
    return visit.page("case", report=reports(visit.lanes.use(lambda own: own.schemes(name)), visit.language)[0])


@pages.get("/carbon")
def bills_page(visit: Visiting) -> Response:
    files, factors = visit.lanes.use(lambda workspace: (workspace.bills().all(), workspace.bills().factors()))
    return visit.page("bills", files=files, factors=factors)


@pages.get("/carbon/{bill}")
def account_page(visit: Visiting, bill: Name, how: Annotated[Counting, Query()]) -> Response:
    if how.format:
        return carbon(visit, bill, how)
    name, _ = visit.lanes.use(lambda workspace: workspace.file(bill))
    made, fault = attempt(lambda: _counted(visit, bill, how))
    report = made and reports(made, visit.language)[0]
    values = {"name": name, "how": how, "account": made, "report": report, "fault": fault, "regions": regions()}
    return visit.page("account", 400 if fault else 200, **values)
