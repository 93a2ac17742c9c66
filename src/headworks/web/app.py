"""The application, put together."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.params import Depends
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from headworks import __version__
from headworks.messages import HeadworksError, Language, Message
from headworks.web import (
    bridges,
    carbon,
    curating,
    documents,
    exploring,
    incidents,
    labelling,
    reviewing,
    signing,
    sources,
)
from headworks.web.guard import Guard
from headworks.web.jobs import Jobs
from headworks.web.lanes import Lanes
from headworks.web.shapes import FAULTS
from headworks.web.visit import Visit

_STATUSES = dict.fromkeys(("no_document", "no_entity", "no_fact", "no_correction", "no_job", "no_scheme"), 404)
_STATUSES |= dict.fromkeys(("store", "store_busy", "store_disk", "store_damaged"), 503)


def _fault(request: Request, error: Exception) -> Response:
    match error:
        case HeadworksError(message=message):
            return Visit.of(request).refusal(message, _STATUSES.get(message.key.partition(".")[2], 400))
        case RequestValidationError():
            causes = "; ".join(f"{'.'.join(map(str, own['loc'][1:]))}: {own['msg']}" for own in error.errors()[:5])
            return Visit.of(request).refusal(Message.of("error.invalid", cause=causes), 422)
    assert isinstance(error, HTTPException)
    said = error.detail if isinstance(error.detail, Message) else Message.of("error.invalid", cause=error.detail)
    answer = Visit.of(request).refusal(
        Message.of("error.no_page") if error.status_code == 404 else said, error.status_code
    )
    answer.headers.update(error.headers or {})
    return answer


def create_app(
    store: Path, language: Language = "zh", hosts: Sequence[str] = (), *, is_shared: bool = False
) -> FastAPI:
    """`hosts` are the names that it answers to, beside loopback's. If it `is_shared`, nobody gets in unnamed."""

    @asynccontextmanager
    async def running(app: FastAPI) -> AsyncIterator[None]:
        with closing(Lanes(store)) as app.state.lanes, closing(Jobs(store)) as app.state.jobs:
            yield

    # The pages that FastAPI would add for the API load their scripts from the internet.
    app = FastAPI(title="Headworks", version=__version__, lifespan=running, docs_url=None, redoc_url=None)
    app.router.redirect_slashes = False
    app.state.language, app.state.sessions = language, signing.Sessions()
    token = Depends(HTTPBearer(auto_error=False, description="Needed once the store has accounts"))
    for topic in (documents, incidents, reviewing, bridges, carbon, exploring, curating, labelling, sources):
        app.include_router(topic.api, prefix="/api", responses=FAULTS, dependencies=[token])
        app.include_router(topic.pages, include_in_schema=False)
    app.include_router(signing.pages, include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[("headworks.web", "static")]))
    for kind in (HeadworksError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _fault)
    app.add_middleware(Guard, hosts=hosts, is_shared=is_shared)
    return app
