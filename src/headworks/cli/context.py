"""What every command shares: the store, the language, and how results and errors are printed."""

from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from headworks.cli.streams import for_standard_output
from headworks.messages import Language, say
from headworks.text.folding import mended

if TYPE_CHECKING:
    from rich.console import RenderableType

    from headworks.workspace import Workspace


@dataclass(frozen=True)
class Call:
    store: Path
    language: Language
    as_json: bool
    options: Namespace

    def open(self, *, create: bool = False) -> "Workspace":
        from headworks.workspace import Workspace

        return Workspace(self.store, create=create)

    @property
    def author(self) -> str:
        from headworks.workspace.topic import login_name

        return getattr(self.options, "by", None) or login_name()

    def say(self, key: str, /, **values: object) -> str:
        return say(key, self.language, **values)

    def print_json(self, value: object, indent: int | None = 2) -> None:
        from headworks.reports.data import to_json

        print(for_standard_output(to_json(value, self.language, indent)))


def write(*parts: "RenderableType", aside: bool = False) -> None:
    """Print to standard output, or `aside` to standard error. A string is never wrapped, nor read as markup."""
    from rich.console import Console

    from headworks.reports.terminal import plain

    console = Console(stderr=aside)
    for part in parts:
        console.print(plain(mended(part)) if isinstance(part, str) else part, soft_wrap=isinstance(part, str))
