"""The first page, and the documents: adding, looking at and removing them, and choosing among their editions."""

from typing import Annotated, Literal, NamedTuple

from fastapi import APIRouter, Form, Response, UploadFile

from headworks import examples
from headworks.messages import HeadworksError
from headworks.web.markup import paged
from headworks.web.shapes import Body, Count, Name, Words, gives
from headworks.web.uploads import announced, jobs_to_show, started
from headworks.web.visit import Editor, Visit, Visiting, attachment
from headworks.workspace import Workspace
from headworks.workspace.browsing import Found
from headworks.workspace.editions import Doubt, Edition
from headworks.workspace.jobs import Job
from headworks.workspace.outcomes import DocumentKind, Outcome
from headworks.workspace.status import DocumentStatus, StoreStatus

api, pages = APIRouter(tags=["documents"]), APIRouter()


class Choice(Body):
    """With "use", the document supersedes the `other`. With "separate", they are not editions of one document.

    By default, the other is the one that superseded it, or that it may be an edition of.
    """

    action: Literal["use", "separate"]
    document: Name
    other: Name | None = None
    reason: Words = ""


class _Spooled(NamedTuple):
    upload: UploadFile

    def read_bytes(self) -> bytes:
        return self.upload.file.read()


def status_of(workspace: Workspace) -> StoreStatus:
    return workspace.status()


def _chosen(workspace: Workspace, choice: Choice, editor: Editor) -> Outcome:
    choose = workspace.editions().use if choice.action == "use" else workspace.editions().separate
    with editor.at(workspace):
        return choose(choice.document, choice.other, author=editor.name, reason=choice.reason)


def _line(visit: Visit, document_id: str) -> list[Edition]:
    if line := visit.lanes.use(lambda workspace: workspace.editions().line(document_id)):
        return line
    raise HeadworksError("error.no_document", name=document_id)


def _edition(visit: Visit, document_id: str) -> Edition:
    if found := [own for own in _line(visit, document_id) if own.id == document_id]:
        return found[0]
    raise HeadworksError("error.no_document", name=document_id)


@api.get("/status", **gives(StoreStatus))
def status(visit: Visiting) -> Response:
    """The documents, the counts of entities and facts, and the graph's defects."""
    return visit.json(visit.lanes.think(status_of))


@api.get("/documents", **gives(list[DocumentStatus]))
def list_documents(visit: Visiting) -> Response:
    """The current editions."""
    return visit.json(visit.lanes.use(Workspace.documents))


@api.post("/documents", **gives(Job, status=202))
def add_documents(
    visit: Visiting,
    files: list[UploadFile],
    kind: Annotated[DocumentKind | None, Form()] = None,
    replace: Annotated[bool, Form(description="Each is a new edition of the document of its name")] = False,
) -> Response:
    """Start reading files into the graph. Their kind is detected unless it is given."""
    given = [(announced(file.filename, file.size), _Spooled(file)) for file in files]
    return started(visit, lambda jobs: jobs.upload("documents", given, visit.author, kind=kind, replace=replace))


@api.post("/examples", **gives(Job, status=202))
def add_examples(visit: Visiting) -> Response:
    """Start reading a fictional canal's documents. Only an empty store takes them."""
    if visit.lanes.use(Workspace.kinds):
        raise HeadworksError("error.not_empty")
    return started(visit, lambda jobs: jobs.start("examples", visit.author, language=visit.language))


@api.delete("/examples", **gives(Job, status=202))
def remove_examples(visit: Visiting) -> Response:
    return started(visit, lambda jobs: jobs.start("remove-examples", visit.author))


@api.post("/reread", **gives(Job, status=202))
def reread(visit: Visiting) -> Response:
    return started(visit, lambda jobs: jobs.start("reread", visit.author))


@api.get("/documents/{document_id}", **gives(list[Found]))
def document_contents(visit: Visiting, document_id: Name) -> Response:
    """What was read from a document, kind by kind."""
    _edition(visit, document_id)
    return visit.json(visit.lanes.use(lambda workspace: workspace.contents(document_id)))


@api.delete("/documents/{document_id}", **gives(Job, status=202))
def remove_document(visit: Visiting, document_id: Name) -> Response:
    _edition(visit, document_id)
    return started(visit, lambda jobs: jobs.start("remove", visit.author, document=document_id))


@api.get("/editions", **gives(list[Edition]))
def list_editions(visit: Visiting) -> Response:
    """Every document, current or not."""
    return visit.json(visit.lanes.use(lambda workspace: workspace.editions().all()))


@api.get("/editions/doubts", **gives(list[Doubt]))
def list_doubts(visit: Visiting) -> Response:
    """The pairs that may be editions of one document."""
    return visit.json(visit.lanes.use(lambda workspace: workspace.editions().doubts()))


@api.post("/editions/decisions", **gives(Outcome))
def choose_edition(visit: Visiting, choice: Choice) -> Response:
    return visit.json(visit.lanes.think(_chosen, choice, visit.editor))


@api.get(
    "/files/{document_id}", response_class=Response, responses={200: {"content": {"application/octet-stream": {}}}}
)
def original(visit: Visiting, document_id: Name) -> Response:
    """A document, a report or a bill, as it was given."""
    return attachment(*visit.lanes.use(lambda workspace: workspace.file(document_id)))


@pages.get("/")
def home(visit: Visiting) -> Response:
    kinds, doubts = visit.lanes.use(lambda workspace: (workspace.kinds(), workspace.editions().doubts()))
    return visit.page("home", kinds=kinds, doubts=doubts)


@pages.get("/documents")
def documents_page(visit: Visiting, page: Count = 1) -> Response:
    # The jobs first: one that ends in between is then polled once more, and not missed.
    jobs = jobs_to_show(visit, "documents")

    def shown(workspace: Workspace) -> dict[str, object]:
        documents, editions = workspace.documents(), workspace.editions()
        listed = paged(documents, page, 200)
        with_earlier = (own.document.id for own in listed.items if own.edition.supersedes)
        return {
            "documents": documents,
            "page": listed,
            "doubts": editions.doubts(),
            "selves": {own: len(editions.older_selves(own)) for own in with_earlier},
            "lapsed": workspace.corrections().lapsed(),
        }

    return visit.page("documents", jobs=jobs, examples=examples.ids(), **visit.lanes.use(shown))


@pages.get("/documents/{document_id}")
def document_page(visit: Visiting, document_id: Name, page: Count = 1) -> Response:
    """An earlier edition leads to the current one, whose page lists it."""
    line, documents = _line(visit, document_id), visit.lanes.use(Workspace.documents)
    entry = next((own for own in documents if own.document.id == line[0].id), None)
    if entry is None:
        raise HeadworksError("error.no_document", name=document_id)
    others = [own.edition for own in documents if own.document.kind == entry.document.kind and own != entry]
    contents = visit.lanes.use(lambda workspace: workspace.contents(entry.document.id))
    return visit.page(
        "document", entry=entry, line=line, others=others, contents=contents, page=paged(entry.notices, page)
    )
