"""A fact's source, opened at its cell or sentence."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from headworks.web.shapes import Count, Name, Words, gives
from headworks.web.visit import Visit, Visiting
from headworks.workspace.results import Excerpt, Locator

api, pages = APIRouter(tags=["sources"]), APIRouter()
_WIDE = 40


class Place(BaseModel):
    """A source's `position`, with the start and the length of its quote."""

    sheet: Name = ""
    section: Name = ""
    paragraph: Count = 0
    file_line: Count = 0
    table: Count = 0
    label: Name = ""
    row: Count = 0
    column: Count = 0
    line: Count = 0
    correction: Words = ""
    page: Count = 0
    ocr: bool = False
    aside: bool = False
    opening: Words = ""
    length: Count = 0
    reach: Annotated[int, Field(ge=1, le=_WIDE, description="Multiplies how much is shown around it")] = 1


def _excerpt(visit: Visit, document_id: str, place: Place) -> Excerpt:
    where = Locator(**place.model_dump(include=set(Locator._fields)))
    return visit.lanes.use(lambda own: own.excerpt(document_id, where, place.opening, place.length, place.reach))


@api.get("/source/{document_id}", **gives(Excerpt))
def source(visit: Visiting, document_id: Name, place: Annotated[Place, Query()]) -> Response:
    """What stands around a source, with the cited words apart."""
    return visit.json(_excerpt(visit, document_id, place))


@pages.get("/source/{document_id}")
def source_page(visit: Visiting, document_id: Name, place: Annotated[Place, Query()]) -> Response:
    """A page's script asks for the excerpt alone."""
    template = "excerpt" if "x-fragment" in visit.request.headers else "source"
    return visit.page(template, excerpt=_excerpt(visit, document_id, place), document_id=document_id, place=place)
