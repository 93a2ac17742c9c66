"""Carbon accounts, and the factors that people enter."""

from pathlib import PurePath
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response, UploadFile
from pydantic import BaseModel, Field

from headworks.reports.saving import reports
from headworks.web.shapes import Body, Format, Name, Terms, gives
from headworks.web.uploads import jobs_to_show, to_its_result
from headworks.web.visit import Visit, Visiting, attempt, only_file
from headworks.workspace import Workspace
from headworks.workspace.bills import EnteredFactor, regions
from headworks.workspace.results import Account, KeptFile

api, pages = APIRouter(tags=["carbon"]), APIRouter()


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


@api.get("/carbon", **gives(list[KeptFile]))
def list_bills(visit: Visiting) -> Response:
    return visit.json(visit.lanes.use(lambda workspace: workspace.bills().all()))


@api.post("/carbon", **gives(Account, as_files=True))
def add_bill(visit: Visiting, file: list[UploadFile], how: Annotated[Counting, Query()]) -> Response:
    """Keep a bill of quantities, and work out its carbon. `Location` is its address, even with a 400."""
    bill = visit.lanes.think(_added, *only_file(file), visit.author)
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
    visit.change(lambda own: own.bills().enter_factor(*given, source=factor.source, author=visit.author))


@api.delete("/factors/{factor}", status_code=204)
def remove_factor(visit: Visiting, factor: Name) -> None:
    visit.change(lambda workspace: workspace.bills().remove_factor(factor))


@pages.get("/carbon")
def bills_page(visit: Visiting) -> Response:
    jobs = jobs_to_show(visit, "bills")
    files, factors = visit.lanes.use(lambda workspace: (workspace.bills().all(), workspace.bills().factors()))
    return to_its_result(visit, jobs) or visit.page("bills", jobs=jobs, files=files, factors=factors)


@pages.get("/carbon/{bill}")
def account_page(visit: Visiting, bill: Name, how: Annotated[Counting, Query()]) -> Response:
    if how.format:
        return carbon(visit, bill, how)
    name, _ = visit.lanes.use(lambda workspace: workspace.file(bill))
    made, fault = attempt(lambda: _counted(visit, bill, how))
    report = made and reports(made, visit.language)[0]
    values = {"name": name, "how": how, "account": made, "report": report, "fault": fault, "regions": regions()}
    return visit.page("account", 400 if fault else 200, **values)
