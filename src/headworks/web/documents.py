"""The first page, and the documents: adding, looking at and removing them."""

import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile

from headworks import examples
from headworks.messages import HeadworksError, Language, writing_to
from headworks.web.jobs import Job
from headworks.web.markup import paged
from headworks.web.shapes import Count, Name, gives
from headworks.web.visit import Visit, Visiting, attachment, name_of
from headworks.workspace import Workspace
from headworks.workspace.browsing import Found
from headworks.workspace.outcomes import DocumentKind, Outcome, Progress, Upload
from headworks.workspace.status import DocumentStatus, StoreStatus

api, pages = APIRouter(tags=["documents"]), APIRouter()


def _ingest(
    files: list[Upload], kind: DocumentKind | None, workspace: Workspace, processes: int, progress: Progress
) -> list[Outcome]:
    return workspace.ingest(files, kind, processes=processes, progress=progress)


def _examples(language: Language, workspace: Workspace, _: int, progress: Progress) -> list[Outcome]:
    files = [Upload(path.name, path) for path in sorted(examples.documents(language).iterdir())]
    outcomes, report, bill = (
        workspace.ingest(files, progress=progress),
        examples.report(language),
        examples.bill(language),
    )
    workspace.reviews().add(report.name, report.read_bytes())
    workspace.bills().add(bill.name, bill.read_bytes())
    return outcomes


def _without_examples(workspace: Workspace, *_: object) -> list[Outcome]:
    for kept in (workspace.reviews(), workspace.bills()):
        for file_id in examples.ids().keys() & {file.id for file in kept.all()}:
            kept.remove(file_id)
    for document_id in examples.ids().keys() & {own.document.id for own in workspace.documents()}:
        workspace.remove(document_id)
    return []


def _reread(workspace: Workspace, processes: int, progress: Progress) -> list[Outcome]:
    return workspace.reread(processes=processes, progress=progress)


def _remove(document_id: str, workspace: Workspace, *_: object) -> list[Outcome]:
    workspace.remove(document_id)
    return []


def _one(visit: Visit, document_id: str) -> DocumentStatus:
    if found := [own for own in visit.lanes.use(Workspace.documents) if own.document.id == document_id]:
        return found[0]
    raise HeadworksError("error.no_document", name=document_id)


@api.get("/status", **gives(StoreStatus))
def status(visit: Visiting) -> Response:
    """The documents, the counts of entities and facts, and the graph's defects."""
    return visit.json(visit.lanes.think(Workspace.status))


@api.get("/documents", **gives(list[DocumentStatus]))
def list_documents(visit: Visiting) -> Response:
    return visit.json(visit.lanes.use(Workspace.documents))


@api.post("/documents", **gives(Job, status=202))
def add_documents(
    visit: Visiting,
    files: list[UploadFile],
    kind: Annotated[DocumentKind | None, Form()] = None,
    replace: Annotated[bool, Form(description="Replace a document of the same name; else keep both")] = False,
) -> Response:
    """Start reading files into the graph. Their kind is detected unless it is given."""
    with writing_to("upload"):
        folder = TemporaryDirectory()
        uploads = [Upload(name_of(file), Path(folder.name, str(n)), replace) for n, file in enumerate(files)]
        for file, upload in zip(files, uploads, strict=True):
            with upload.content.open("wb") as copy:
                shutil.copyfileobj(file.file, copy)
    return visit.json(visit.jobs.start(partial(_ingest, uploads, kind), folder), 202)


@api.post("/examples", **gives(Job, status=202))
def add_examples(visit: Visiting) -> Response:
    """Start reading a fictional canal's documents. Only an empty store takes them."""
    if visit.lanes.use(Workspace.kinds):
        raise HeadworksError("error.not_empty")
    return visit.json(visit.jobs.start(partial(_examples, visit.language)), 202)


@api.delete("/examples", **gives(Job, status=202))
def remove_examples(visit: Visiting) -> Response:
    return visit.json(visit.jobs.start(_without_examples), 202)


@api.post("/reread", **gives(Job, status=202))
def reread(visit: Visiting) -> Response:
    return visit.json(visit.jobs.start(_reread), 202)


@api.get("/documents/{document_id}", **gives(list[Found]))
def document_contents(visit: Visiting, document_id: Name) -> Response:
    """What was read from a document, kind by kind."""
    _one(visit, document_id)
    return visit.json(visit.lanes.use(lambda workspace: workspace.contents(document_id)))


@api.delete("/documents/{document_id}", **gives(Job, status=202))
def remove_document(visit: Visiting, document_id: Name) -> Response:
    return visit.json(visit.jobs.start(partial(_remove, _one(visit, document_id).document.id)), 202)


@api.get(
    "/files/{document_id}", response_class=Response, responses={200: {"content": {"application/octet-stream": {}}}}
)
def original(visit: Visiting, document_id: Name) -> Response:
    """A document, a report or a bill, as it was given."""
    return attachment(*visit.lanes.use(lambda workspace: workspace.file(document_id)))


@api.get("/jobs/{job_id}", **gives(Job))
def job(visit: Visiting, job_id: Name) -> Response:
    return visit.json(visit.jobs.get(job_id))


@pages.get("/")
def home(visit: Visiting) -> Response:
    return visit.page("home", kinds=visit.lanes.use(Workspace.kinds))


@pages.get("/documents")
def documents_page(visit: Visiting, page: Count = 1) -> Response:
    # The jobs first: one that ends in between is then polled once more, and not missed.
    jobs = visit.jobs.all()
    running = [job for job in jobs if job.state in ("waiting", "running")]
    ended = [job for job in jobs if job.id in visit.request.query_params.getlist("job") and job not in running]
    documents = visit.lanes.use(Workspace.documents)
    return visit.page(
        "documents",
        documents=documents,
        page=paged(documents, page, 200),
        running=running,
        ended=ended,
        examples=examples.ids(),
    )


@pages.get("/documents/{document_id}")
def document_page(visit: Visiting, document_id: Name, page: Count = 1) -> Response:
    entry, contents = _one(visit, document_id), visit.lanes.use(lambda workspace: workspace.contents(document_id))
    return visit.page("document", entry=entry, contents=contents, page=paged(entry.notices, page))
