"""The encoding of standard output and standard error."""

import codecs
import io
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath


def is_read_by_windows_powershell(ancestors: Iterable[Sequence[str]], arguments: Sequence[str]) -> bool:
    """Whether PowerShell 5.1 started this program. `ancestors` are command lines, from the parent up.

    A launcher, such as a virtual environment has, is known by having this program's own arguments.
    """
    starter = next((own for own in ancestors if list(own[len(own) - len(arguments) :]) != list(arguments)), [""])
    return PureWindowsPath(starter[0] if starter else "").stem.lower() == "powershell"


def _of_a_pipe() -> str:
    """PowerShell 5.1 decodes whatever is piped or redirected by the console's code page, so UTF-8 would be garbled."""
    if sys.platform == "win32":
        import ctypes

        import psutil

        with suppress(psutil.Error):
            ancestors = (own.cmdline() for own in psutil.Process().parents())
            page = ctypes.windll.kernel32.GetConsoleOutputCP()
            if page and is_read_by_windows_powershell(ancestors, sys.argv[1:]):
                return f"cp{page}"
    return "utf-8"


def set_encodings() -> None:
    """Output that goes to a file or a pipe is UTF-8, whatever the system's code page, unless its reader needs that."""
    # A stream that was closed at the start is None.
    sys.stdout, sys.stderr = (own or Path(os.devnull).open("w") for own in (sys.stdout, sys.stderr))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else _of_a_pipe(), errors="replace")


def is_utf8() -> bool:
    return codecs.lookup(sys.stdout.encoding or "utf-8").name == "utf-8"


def for_standard_output(text: str) -> str:
    """Return JSON that loses nothing there. Where it is not UTF-8, every other character is escaped."""
    if is_utf8():
        return text
    import json

    return "".join(letter if letter.isascii() else json.dumps(letter)[1:-1] for letter in text)
