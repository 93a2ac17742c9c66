"""Jobs: announcing files, sending them one by one, and what became of each."""

from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import Field

from headworks.text.folding import printable
from headworks.web.shapes import Body, Count, Name, gives
from headworks.web.visit import Visit, Visiting, name_of
from headworks.workspace.jobs import Announced, Destination, Job, Jobs
from headworks.workspace.outcomes import DocumentKind

api, pages = APIRouter(tags=["jobs"]), APIRouter()
MOST_FILES_A_JOB = 1000
_BYTES = {"requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}}


class File(Body):
    """`path` is its name, after any folders. `size` is in bytes."""

    path: Annotated[str, Field(max_length=4000)]
    size: Annotated[int, Field(ge=0)] = 0


class Announcement(Body):
    """`kind` is for documents, and is detected unless it is given."""

    to: Destination = "documents"
    files: Annotated[list[File], Field(min_length=1, max_length=MOST_FILES_A_JOB)]
    kind: DocumentKind | None = None


def announced(path: str | None, size: int | None) -> Announced:
    folder = printable("/".join(PureWindowsPath(path or "").parts[:-1]))
    return Announced(name_of(path), folder[-200:], size or 0)


def started(visit: Visit, start: Callable[[Jobs], Job]) -> Response:
    job = visit.lanes.use(lambda workspace: start(workspace.jobs()))
    visit.runner.wake()
    return visit.json(job, 202)


def jobs_to_show(visit: Visit, to: Destination) -> list[Job]:
    """Return those that have not been dismissed, the newest first. They are the same for everybody."""
    jobs = visit.lanes.use(lambda workspace: workspace.jobs().all())
    own = (job for job in jobs[::-1] if job.work == to or (to == "documents" and job.work not in ("reports", "bills")))
    return [job for job in own if job.files or job.error or not job.has_ended]


def to_its_result(visit: Visit, jobs: list[Job]) -> Response | None:
    """Someone who has just sent one report or one bill is taken on to it."""
    asked = [job for job in jobs if job.id in visit.request.query_params.getlist("job")]
    if len(asked) == 1 and asked[0].state == "done" and asked[0].total == 1 and asked[0].files[0].kept_as:
        return RedirectResponse(f"{visit.request.url.path}/{asked[0].files[0].kept_as}", 303)
    return None


async def _content(request: Request) -> bytes:
    return await request.body()


@api.get("/jobs", **gives(list[Job]))
def list_jobs(visit: Visiting) -> Response:
    """Those that have not been dismissed."""
    return visit.json(visit.lanes.use(lambda workspace: workspace.jobs().all()))


@api.get("/jobs/{job_id}", **gives(Job))
def job(visit: Visiting, job_id: Name) -> Response:
    return visit.json(visit.lanes.use(lambda workspace: workspace.jobs().get(job_id)))


@api.put("/jobs/{job_id}", **gives(Job, status=202))
def announce(
    visit: Visiting, job_id: Annotated[str, Path(pattern="^[0-9a-f]{16,32}$")], said: Announcement
) -> Response:
    """List the files that will be sent, under a random id of 16 to 32 hexadecimal digits. It is safe to repeat."""
    files = [announced(own.path, own.size) for own in said.files]
    return started(visit, lambda jobs: jobs.announce(job_id, said.to, files, visit.author, kind=said.kind))


@api.put("/jobs/{job_id}/files/{number}", status_code=204, openapi_extra=_BYTES)
def receive(visit: Visiting, job_id: Name, number: Count, content: Annotated[bytes, Depends(_content)]) -> None:
    """Send the bytes of one announced file, counting from 0. It is safe to repeat."""
    visit.lanes.use(lambda workspace: workspace.jobs().receive(job_id, number, content))
    visit.runner.wake()


@api.post("/jobs/{job_id}/retry", **gives(Job, status=202))
def retry(visit: Visiting, job_id: Name) -> Response:
    """Go on with a job that failed."""
    return started(visit, lambda jobs: jobs.retry(job_id))


@api.delete("/jobs/{job_id}", status_code=204)
def dismiss(visit: Visiting, job_id: Name) -> None:
    """Stop listing a job, and stop waiting for its files."""
    visit.lanes.use(lambda workspace: workspace.jobs().dismiss(job_id))
