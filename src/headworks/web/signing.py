"""Signing in and out."""

import re
import secrets
import threading
import time
from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Form, Query, Response
from fastapi.responses import RedirectResponse

from headworks.messages import Message
from headworks.web.visit import Visit, Visiting
from headworks.workspace.accounts import with_password
from headworks.workspace.results import User

SIGN_IN, SIGN_OUT, SESSION = "/sign-in", "/sign-out", "headworks_session"
_SESSION_SECONDS, _LONGEST_NAME = 12 * 3600, 100
pages = APIRouter()


class Sessions:
    """They are kept in memory, so a restart signs everybody out."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._open: dict[str, tuple[User, float]] = {}

    def user(self, key: str) -> User | None:
        user, end = self._open.get(key, (None, 0))
        return user if self._clock() < end else None

    def begin(self, user: User) -> str:
        key, now = secrets.token_urlsafe(32), self._clock()
        with self._lock:
            self._open = {own: entry for own, entry in self._open.items() if entry[1] > now}
            self._open[key] = user, now + _SESSION_SECONDS
        return key

    def end(self, key: str) -> None:
        with self._lock:
            self._open.pop(key, None)


def _refusal(visit: Visit, key: str, status: int) -> Response:
    """A page's script signs in without leaving the page, so that what was typed there is kept."""
    if visit.wants_json:
        return visit.refusal(Message.of(key), status)
    return visit.page("sign_in", status, fault=visit.say(key))


@pages.get(SIGN_IN)
def sign_in_page(visit: Visiting) -> Response:
    return RedirectResponse("/", 303) if visit.user else visit.page("sign_in", fault="")


@pages.post(SIGN_IN)
def sign_in(
    visit: Visiting,
    name: Annotated[str, Form()] = "",
    password: Annotated[str, Form()] = "",
    target: Annotated[str, Query(alias="next")] = "/",
) -> Response:
    request = visit.request
    throttle, who = (
        request.app.state.throttle,
        (request.client.host if request.client else "", name.strip()[:_LONGEST_NAME]),
    )
    if not throttle.may_try(*who):
        return _refusal(visit, "web.too_many_tries", 429)
    if (user := with_password(visit.lanes.users(), name, password)) is None:
        return _refusal(visit, "web.wrong_password", 401)
    throttle.succeeded(*who)
    # "//host" and "/\host" would lead to another site.
    onward = target if re.match(r"/\w", target) else "/"
    answer = Response(status_code=204) if visit.wants_json else RedirectResponse(onward, 303)
    # Behind a proxy, it is the browser's origin that says whether the traffic is encrypted.
    is_encrypted = request.scope["scheme"] == "https" or request.headers.get("origin", "").startswith("https://")
    answer.set_cookie(SESSION, request.app.state.sessions.begin(user), httponly=True, secure=is_encrypted)
    return answer


@pages.post(SIGN_OUT)
def sign_out(visit: Visiting) -> Response:
    visit.request.app.state.sessions.end(visit.request.cookies.get(SESSION, ""))
    answer = RedirectResponse(SIGN_IN, 303)
    answer.delete_cookie(SESSION)
    return answer
