"""What every command shares: the store, the language, and how results and errors are printed."""

import io
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from headworks.messages import Language, say

if TYPE_CHECKING:
    from rich.console import RenderableType

    from headworks.workspace import Workspace

LANGUAGE_SETTING = "HEADWORKS_LANG"


@dataclass(frozen=True)
class Context:
    store: Path
    language: Language

    def open(self, *, create: bool = False) -> "Workspace":
        from headworks.workspace import Workspace

        return Workspace(self.store, create=create)

    def say(self, key: str, /, **values: object) -> str:
        return say(key, self.language, **values)

    def print_json(self, value: object, indent: int | None = 2) -> None:
        from headworks.reports.data import to_json

        print(to_json(value, self.language, indent))


def show(*parts: "RenderableType", aside: bool = False) -> None:
    """Print to standard output, or `aside` to standard error. A string is never wrapped, nor read as markup."""
    from rich.console import Console

    from headworks.reports.terminal import plain

    console = Console(stderr=aside)
    for part in parts:
        console.print(plain(part) if isinstance(part, str) else part, soft_wrap=isinstance(part, str))


def language_of(arguments: Sequence[str]) -> Language:
    """The language asked for, which the help needs before the arguments are parsed."""
    given = " ".join(arguments).replace("--lang=", "--lang ").split()
    asked = given[given.index("--lang") + 1 :][:1] if "--lang" in given else [os.environ.get(LANGUAGE_SETTING)]
    return "en" if asked == ["en"] else "zh"


def use_utf8() -> None:
    """Output that goes to a file or a pipe is UTF-8, whatever the system's code page."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
