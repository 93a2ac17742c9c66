"""Whether the process that left a mark is still at work."""

import os
import time
from typing import NamedTuple, Self

# A process's start is known only to about a second.
_SLACK_SECONDS = 2


class Mark(NamedTuple):
    """A process, and a moment at which it was running. The moment tells it from a later one with the same number."""

    process: int
    moment: float

    @classmethod
    def now(cls) -> Self:
        return cls(os.getpid(), time.time())

    def is_alive(self) -> bool:
        import psutil

        try:
            process = psutil.Process(self.process)
            return process.status() != psutil.STATUS_ZOMBIE and process.create_time() < self.moment + _SLACK_SECONDS
        except psutil.NoSuchProcess:
            return False
        except psutil.AccessDenied:
            return True
