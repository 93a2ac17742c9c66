"""Checking a tagger's pre-labels."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Literal

from fastapi import APIRouter, Response

from headworks.files.scratch import scratch_folder
from headworks.web.markup import paged
from headworks.web.shapes import Body, Count, Limit, Name, Words, gives
from headworks.web.visit import Visiting, attachment, attempt
from headworks.workspace import Workspace
from headworks.workspace.labelling import LABELS, write_corpus
from headworks.workspace.results import Example, Tag
from headworks.workspace.taggers import Tagging

api, pages = APIRouter(tags=["labels"]), APIRouter()
_TEXTS_A_PAGE = 10


@dataclass(frozen=True)
class Span:
    """Offsets count code points."""

    start: Count
    end: Count
    label: Name


@dataclass(frozen=True)
class PreLabelled:
    text: str
    group: str
    tags: list[Span]
    checked: bool


class Checked(Body):
    """With `checked` false, the text has its generated labels again."""

    model_config = Body.model_config | {"str_strip_whitespace": False}
    text: Words
    tags: list[Span]
    group: Name = ""
    checked: bool = True


def _examples(workspace: Workspace, task: Tagging) -> list[Example]:
    return workspace.label(task)


def _labelled(workspace: Workspace, task: Tagging) -> list[PreLabelled]:
    done = {example.text for example in workspace.checked_labels(task)}
    # Mixed, so that a page is not all of one template or one document.
    examples = sorted(
        {one.text: one for one in workspace.label(task)}.values(),
        key=lambda one: sha256(one.text.encode(errors="replace")).digest(),
    )
    return [PreLabelled(e.text, e.group, [Span(*tag) for tag in e.tags], e.text in done) for e in examples]


@api.get("/labels/{task}", **gives(list[PreLabelled]))
def labels(visit: Visiting, task: Tagging, offset: Count = 0, limit: Limit = 100) -> Response:
    """The text that `train` would use."""
    return visit.json(visit.lanes.think(_labelled, task)[offset : offset + limit])


@api.put("/labels/{task}", status_code=204)
def check_labels(visit: Visiting, task: Tagging, checked: Checked) -> None:
    example = Example(checked.text, tuple(Tag(own.start, own.end, own.label) for own in checked.tags), checked.group)
    if checked.checked:
        visit.change(lambda workspace: workspace.check_labels(task, example, author=visit.author))
    else:
        visit.change(lambda workspace: workspace.uncheck_labels(task, checked.text))


@pages.get("/graph/labels")
def labels_page(
    visit: Visiting,
    task: Tagging = "patrol",
    checked: bool = False,
    page: Count = 1,
    format: Literal["jsonl"] | None = None,
) -> Response:
    if format:
        with scratch_folder() as folder:
            write_corpus(visit.lanes.think(_examples, task), path := folder / f"{task}.jsonl")
            return attachment(path.name, path.read_bytes())
    found, fault = attempt(lambda: visit.lanes.think(_labelled, task))
    shown = paged([own for own in found or () if own.checked == checked], page, _TEXTS_A_PAGE)
    counts = {"done": sum(own.checked for own in found or ()), "total": len(found or ())}
    return visit.page("labels", task=task, checked=checked, page=shown, labels=LABELS[task], fault=fault, **counts)
