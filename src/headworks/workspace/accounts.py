"""Who may use the workbench. Only a hash of each secret is stored."""

import hashlib
import hmac
import secrets
from typing import Literal

from headworks.graph.keeping import Role, User
from headworks.messages import HeadworksError
from headworks.text.folding import printable
from headworks.workspace.topic import Topic

SHORTEST_PASSWORD, _LONGEST_NAME = 8, 60


def _stretched(password: str, salt: str) -> str:
    cost = {"n": 2**15, "r": 8, "p": 3, "maxmem": 2**26}
    return f"{salt}${hashlib.scrypt(password.encode(errors='replace'), salt=salt.encode(), **cost).hex()}"


def _digest(token: str) -> str:
    """A token is random and long, so it needs no stretching."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def with_password(users: list[User], name: str, password: str) -> User | None:
    """It takes as long for a name that is unknown."""
    user = next((own for own in users if own.name == name.strip() and own.kind == "password"), None)
    known = user.secret if user else ""
    return user if hmac.compare_digest(_stretched(password, known.partition("$")[0]), known) else None


def with_token(users: list[User], token: str) -> User | None:
    return next((own for own in users if own.kind == "token" and hmac.compare_digest(own.secret, _digest(token))), None)


class Accounts(Topic):
    """Giving a name again replaces its secret and ends its sessions. With no role it keeps its own, or is a reader."""

    def all(self) -> list[User]:
        with self._store.reading():
            return self._store.users.all()

    def _put(self, name: str, role: Role | None, kind: Literal["password", "token"], secret: str) -> None:
        if not 0 < len(name.strip()) <= _LONGEST_NAME or printable(name) != name:
            raise HeadworksError("error.account_name", limit=_LONGEST_NAME)
        with self._store.writing():
            roles = {user.name: user.role for user in self.all()}
            self._store.users.put(User(name.strip(), role or roles.get(name.strip(), "reader"), kind, secret))

    def add(self, name: str, password: str, role: Role | None = None) -> None:
        if len(password) < SHORTEST_PASSWORD:
            raise HeadworksError("error.short_password", limit=SHORTEST_PASSWORD)
        self._put(name, role, "password", _stretched(password, secrets.token_hex(16)))

    def token(self, name: str, role: Role | None = None) -> str:
        """A new token, which cannot be shown again."""
        token = secrets.token_urlsafe(32)
        self._put(name, role, "token", _digest(token))
        return token

    def remove(self, name: str) -> None:
        self._store.users.remove(name)
