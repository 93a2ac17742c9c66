"""The application, put together."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from pathlib import Path

from fastapi import FastAPI
from fastapi.params import Depends
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from headworks import __version__
from headworks.messages import Language
from headworks.web import (
    bridges,
    carbon,
    curating,
    documents,
    exploring,
    faults,
    incidents,
    labelling,
    review_pages,
    reviewing,
    rules,
    signing,
    sources,
    uploads,
)
from headworks.web.guard import Guard
from headworks.web.lanes import Lanes
from headworks.web.running import Runner
from headworks.web.shapes import FAULTS
from headworks.web.throttle import Throttle

_TOPICS = (documents, uploads, incidents, rules, bridges, carbon, exploring, curating, labelling, sources)


def create_app(
    store: Path, language: Language = "zh", hosts: Sequence[str] = (), *, is_shared: bool = False
) -> FastAPI:
    """`hosts` are the names that it answers to, beside loopback's. If it `is_shared`, nobody gets in unnamed."""

    @asynccontextmanager
    async def running(app: FastAPI) -> AsyncIterator[None]:
        with closing(Lanes(store)) as app.state.lanes, closing(Runner(store)) as app.state.runner:
            yield

    # The pages that FastAPI would add for the API load their scripts from the internet.
    app = FastAPI(title="Headworks", version=__version__, lifespan=running, docs_url=None, redoc_url=None)
    app.router.redirect_slashes = False
    app.state.language, app.state.sessions, app.state.throttle = language, signing.Sessions(), Throttle()
    token = Depends(HTTPBearer(auto_error=False, description="Needed once the store has accounts"))
    for topic in _TOPICS:
        app.include_router(topic.api, prefix="/api", responses=FAULTS, dependencies=[token])
        app.include_router(topic.pages, include_in_schema=False)
    app.include_router(reviewing.api, prefix="/api", responses=FAULTS, dependencies=[token])
    for pages in (review_pages.pages, signing.pages):
        app.include_router(pages, include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[("headworks.web", "static")]))
    for kind in faults.KINDS:
        app.add_exception_handler(kind, faults.answer)
    app.add_middleware(Guard, hosts=hosts, is_shared=is_shared)
    return app
