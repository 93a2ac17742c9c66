"""What is imported only where an extra is installed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from headworks.messages import HeadworksError


@contextmanager
def needing(extra: Literal["models", "train"]) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise HeadworksError(f"error.needs_{extra}", name=error.name) from error
