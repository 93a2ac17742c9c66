"""Signing in and out."""

import re
import secrets
import threading
import time
from collections import deque
from typing import Annotated

from fastapi import APIRouter, Form, Query, Response
from fastapi.responses import RedirectResponse

from headworks.graph.keeping import User
from headworks.web.visit import Visiting
from headworks.workspace.accounts import with_password

SIGN_IN, SIGN_OUT, SESSION = "/sign-in", "/sign-out", "headworks_session"
_SESSION_SECONDS, _MOST_FAILURES, _SECONDS_REMEMBERED = 12 * 3600, 10, 300
pages = APIRouter()


class Sessions:
    """They are kept in memory, so a restart signs everybody out."""

    def __init__(self) -> None:
        self._open: dict[str, tuple[User, float]] = {}
        self._tries: deque[tuple[float, str]] = deque()
        self._lock = threading.Lock()

    def user(self, key: str) -> User | None:
        user, end = self._open.get(key, (None, 0))
        return user if time.monotonic() < end else None

    def may_try(self, client: str) -> bool:
        """Counts a failure in advance, so that tries made at once are limited too."""
        with self._lock:
            while self._tries and self._tries[0][0] < time.monotonic() - _SECONDS_REMEMBERED:
                self._tries.popleft()
            if is_allowed := sum(own == client for _, own in self._tries) < _MOST_FAILURES:
                self._tries.append((time.monotonic(), client))
            return is_allowed

    def begin(self, user: User, client: str) -> str:
        key, now = secrets.token_urlsafe(32), time.monotonic()
        with self._lock:
            self._tries.remove(next(own for own in reversed(self._tries) if own[1] == client))
            self._open = {own: entry for own, entry in self._open.items() if entry[1] > now}
            self._open[key] = user, now + _SESSION_SECONDS
        return key

    def end(self, key: str) -> None:
        with self._lock:
            self._open.pop(key, None)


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
    sessions, client = request.app.state.sessions, request.client.host if request.client else ""
    if not sessions.may_try(client):
        return visit.page("sign_in", 429, fault=visit.say("web.too_many_tries"))
    if (user := with_password(visit.lanes.users(), name, password)) is None:
        return visit.page("sign_in", 401, fault=visit.say("web.wrong_password"))
    # "//host" and "/\host" would lead to another site.
    answer = RedirectResponse(target if re.match(r"/\w", target) else "/", 303)
    answer.set_cookie(SESSION, sessions.begin(user, client), httponly=True, secure=request.scope["scheme"] == "https")
    return answer


@pages.post(SIGN_OUT)
def sign_out(visit: Visiting) -> Response:
    visit.request.app.state.sessions.end(visit.request.cookies.get(SESSION, ""))
    answer = RedirectResponse(SIGN_IN, 303)
    answer.delete_cookie(SESSION)
    return answer
