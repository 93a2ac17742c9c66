"""How often a password may be guessed.

Failures count against one name at one address. Behind a proxy everybody has one address, so one person's mistakes must
not stop the others.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

_SECONDS_REMEMBERED, _MOST_FAILURES = 300, 10
# Past so many failures, an address is trying name after name, and each name gets fewer tries from it.
_MANY_FAILURES, _MOST_FAILURES_AMONG_MANY = 30, 2


class _Try(NamedTuple):
    address: str
    name: str
    moment: float


class Throttle:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._failures, self._lock = clock, deque[_Try](), threading.Lock()

    def may_try(self, address: str, name: str) -> bool:
        """It counts a failure in advance, so that tries made at once are limited too."""
        with self._lock:
            while self._failures and self._failures[0].moment < self._clock() - _SECONDS_REMEMBERED:
                self._failures.popleft()
            names = [own.name for own in self._failures if own.address == address]
            if names.count(name) >= (_MOST_FAILURES if len(names) < _MANY_FAILURES else _MOST_FAILURES_AMONG_MANY):
                return False
            self._failures.append(_Try(address, name, self._clock()))
            return True

    def succeeded(self, address: str, name: str) -> None:
        with self._lock:
            if tries := [own for own in self._failures if (own.address, own.name) == (address, name)]:
                self._failures.remove(tries[-1])
