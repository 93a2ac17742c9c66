"""What every request passes first: its host, its origin, who sent it, and its size."""

import re
import secrets
from collections.abc import Sequence
from urllib.parse import urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event

from headworks.messages import HeadworksError, Message, in_workbench
from headworks.web.signing import SESSION, SIGN_IN, SIGN_OUT
from headworks.web.visit import LANGUAGE, REVISION, Visit
from headworks.workspace.accounts import with_token
from headworks.workspace.results import MAX_FILE_MB, User
from headworks.workspace.topic import login_name

_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
# Another site can point a name of its own at this server, but not an address.
_ADDRESS = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}|\[[0-9a-f:.]+\]")
# Posts that change nothing. Any other needs an editor.
_QUESTIONS = ("/api/plan", "/api/respond", "/api/schemes/recommend", SIGN_IN, SIGN_OUT)
_UPLOADS = re.compile(r"/api/(?:documents|review|carbon|rules/packs|jobs/\w+/files/\d+)")
_MB_OF_OTHER_BODIES, _A_YEAR = 1, 365 * 86400
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{}'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def _limited(receive: Receive, megabytes: int) -> Receive:
    """A sender need not say the length, or say it truly."""
    size = 0

    async def counted() -> Event:
        nonlocal size
        event = await receive()
        if (size := size + len(event.get("body", b""))) > megabytes << 20:
            raise HTTPException(413, Message.of("error.too_large_a_request", limit=megabytes))  # type: ignore[arg-type]
        return event

    return counted


class Guard:
    def __init__(self, app: ASGIApp, hosts: Sequence[str], is_shared: bool) -> None:
        self._app, self._is_shared = app, is_shared
        self._hosts = {re.sub(r":\d+$", "", host.lower()) for host in (*_LOOPBACK, *hosts)}

    def _user(self, request: Request) -> User | None:
        """On a person's own computer, with no accounts, it is that person."""
        users: list[User] = request.app.state.lanes.users()
        # It is taken before anything is read, so that a page never claims to have seen more than it shows.
        request.state.revision = request.app.state.lanes.revision()
        request.state.is_protected = bool(users) or self._is_shared
        if not request.state.is_protected:
            return User(login_name() or "editor", "editor", "password", "")
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return with_token(users, token.strip())
        signed_in: User | None = request.app.state.sessions.user(request.cookies.get(SESSION, ""))
        return signed_in if signed_in in users else None

    async def _refusal(self, request: Request, megabytes: int) -> Response | None:
        headers, path, only_reads = request.headers, request.scope["path"], request.method in ("GET", "HEAD")
        host, visit = headers.get("host", "").lower(), Visit.of(request)
        name = re.sub(r":\d+$", "", host)
        if name not in self._hosts and not (self._is_shared and _ADDRESS.fullmatch(name)):
            return PlainTextResponse(visit.say("error.host"), 400)
        is_foreign = headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}")
        is_a_link = only_reads and headers.get("sec-fetch-mode") == "navigate"
        if is_foreign or (headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_a_link):
            return PlainTextResponse(visit.say("error.origin"), 403)
        user = request.state.user = await run_in_threadpool(self._user, request)
        if user is None and path not in (SIGN_IN, SIGN_OUT):
            if only_reads and not visit.wants_json:
                target = f"{path}?{request.scope['query_string'].decode(errors='replace')}".rstrip("?")
                return RedirectResponse(f"{SIGN_IN}?{urlencode({'next': target})}", 303)
            refusal = visit.refusal(Message.of("error.signed_out"), 401)
            refusal.headers["WWW-Authenticate"] = "Bearer"
            return refusal
        if not (only_reads or path in _QUESTIONS or visit.is_editor):
            return visit.refusal(Message.of("error.reader"), 403)
        if int(headers.get("content-length", 0)) > megabytes << 20:
            return visit.refusal(Message.of("error.too_large_a_request", limit=megabytes), 413)
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        in_workbench.set(True)
        request, megabytes = Request(scope), MAX_FILE_MB if _UPLOADS.fullmatch(scope["path"]) else _MB_OF_OTHER_BODIES
        request.state.user, request.state.revision, request.state.nonce = None, None, secrets.token_urlsafe()

        async def with_headers(event: Event) -> None:
            if event["type"] == "http.response.start":
                headers = MutableHeaders(scope=event)
                headers["Content-Security-Policy"] = _POLICY.format(request.state.nonce)
                headers["X-Content-Type-Options"], headers["Referrer-Policy"] = "nosniff", "same-origin"
                headers["Cache-Control"] = "no-cache" if scope["path"].startswith("/static/") else "no-store"
                if request.state.user:
                    headers[REVISION] = str(request.state.revision)
                if "lang" in request.query_params and not (visit := Visit.of(request)).wants_json:
                    headers.append(
                        "Set-Cookie", f"{LANGUAGE}={visit.language}; Path=/; Max-Age={_A_YEAR}; SameSite=Lax"
                    )
            await send(event)

        try:
            refusal = await self._refusal(request, megabytes)
        except HeadworksError as error:
            refusal = Visit.of(request).refusal(error.message, 503)
        await (refusal or self._app)(scope, _limited(receive, megabytes), with_headers)
