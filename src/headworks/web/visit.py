"""One request: who asks, in what language, and the ways of answering."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Annotated, Any, NamedTuple, TypeVar
from urllib.parse import quote, urlencode

from fastapi import Depends, Request, Response, UploadFile
from fastapi.responses import HTMLResponse

from headworks.messages import HeadworksError, Language, Message, say
from headworks.reports.data import to_json
from headworks.reports.saving import Result, rendered
from headworks.text.folding import printable
from headworks.web.lanes import Lanes
from headworks.web.markup import filled
from headworks.web.running import Runner
from headworks.web.shapes import MEDIA_TYPES, Format
from headworks.workspace import Workspace
from headworks.workspace.results import User

LANGUAGE, REVISION = "headworks_lang", "X-Revision"
_LONGEST_NAME = 200
Answer = TypeVar("Answer")


def name_of(path: str | None) -> str:
    """Only a label: no upload is ever written under its own name."""
    return printable(PureWindowsPath(path or "").name)[-_LONGEST_NAME:]


def only_file(files: list[UploadFile]) -> tuple[str, bytes]:
    """A call that answers for one file must not pass over a second."""
    if len(files) != 1:
        raise HeadworksError("error.one_file", count=len(files))
    return name_of(files[0].filename), files[0].file.read()


def attachment(name: str, content: bytes, media_type: str = "application/octet-stream") -> Response:
    safe = quote(re.sub(r'[\\/:*?"<>|\s]', "_", name))
    return Response(
        content, headers={"Content-Disposition": f"attachment; filename*=UTF-8''{safe}"}, media_type=media_type
    )


def attempt(work: Callable[[], Answer]) -> tuple[Answer | None, Message | None]:
    """For a page that shows a fault beside the form that caused it."""
    try:
        return work(), None
    except HeadworksError as error:
        return None, error.message


class Editor(NamedTuple):
    """Who makes a change, and the revision that they last saw, if they say. It can be sent to another process."""

    name: str
    seen: int | None

    def at(self, workspace: Workspace) -> AbstractContextManager[None]:
        return workspace.history().editing(self.name, self.seen)


@dataclass(frozen=True)
class Visit:
    request: Request
    language: Language

    @classmethod
    def of(cls, request: Request) -> "Visit":
        wishes = request.query_params.get("lang"), request.cookies.get(LANGUAGE), request.app.state.language
        return cls(request, "en" if next(own for own in wishes if own in ("zh", "en")) == "en" else "zh")

    @property
    def lanes(self) -> Lanes:
        lanes: Lanes = self.request.app.state.lanes
        return lanes

    @property
    def runner(self) -> Runner:
        runner: Runner = self.request.app.state.runner
        return runner

    @property
    def user(self) -> User | None:
        user: User | None = self.request.state.user
        return user

    @property
    def author(self) -> str:
        return self.user.name if self.user else ""

    @property
    def editor(self) -> Editor:
        seen = self.request.headers.get(REVISION, "")
        return Editor(self.author, int(seen) if re.fullmatch("[0-9]{1,15}", seen) else None)

    def change(self, work: Callable[[Workspace], Answer]) -> Answer:
        """Make or withdraw a decision. The answer then gives the revision that includes it."""

        def changed(workspace: Workspace) -> Answer:
            with self.editor.at(workspace):
                answer = work(workspace)
            self.request.state.revision = workspace.history().revision()
            return answer

        return self.lanes.use(changed)

    @property
    def is_editor(self) -> bool:
        return self.user is not None and self.user.role == "editor"

    @property
    def wants_json(self) -> bool:
        is_a_script = "x-fragment" in self.request.headers
        return is_a_script or str(self.request.scope["path"]).startswith(("/api/", "/openapi.json"))

    def say(self, key: str, /, **values: object) -> str:
        return say(key, self.language, **values)

    def link(self, **changes: object) -> str:
        """To this page, with some of its query changed; None leaves a part out."""
        kept = [(name, value) for name, value in self.request.query_params.multi_items() if name not in changes]
        return "?" + urlencode([(name, value) for name, value in (*kept, *changes.items()) if value not in (None, "")])

    def json(self, value: object, status: int = 200) -> Response:
        return Response(to_json(value, self.language).encode(errors="replace"), status, media_type=MEDIA_TYPES["json"])

    def result(self, result: Result, kind: Format, name: str) -> Response:
        """As JSON, or as a file to download."""
        if kind == "json":
            return self.json(result[0] if isinstance(result, list) else result)
        return attachment(f"{name}.{kind}", rendered(result, f".{kind}", self.language), MEDIA_TYPES[kind])

    def page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        return HTMLResponse(filled(template, self.language, visit=self, **values), status)

    def refusal(self, message: Message, status: int) -> Response:
        if self.wants_json or not self.user:
            return self.json({"error": message}, status)
        return self.page("fault", status, fault=message)


async def _visit(request: Request, lang: Language | None = None) -> Visit:
    return Visit.of(request)


Visiting = Annotated[Visit, Depends(_visit)]
