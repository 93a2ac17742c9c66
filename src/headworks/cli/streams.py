"""The encoding of standard output and standard error."""

import codecs
import io
import sys
from collections.abc import Iterable

# What stands between a shell and this program, in an installation or a virtual environment.
_LAUNCHERS = ("headworks.exe", "python.exe", "py.exe", "uv.exe", "uvx.exe")


def is_read_by_windows_powershell(ancestors: Iterable[str]) -> bool:
    """Whether the program that started this one is PowerShell 5.1. `ancestors` are names, from the parent up."""
    return next((name for name in map(str.lower, ancestors) if name not in _LAUNCHERS), "") == "powershell.exe"


def _of_a_pipe() -> str:
    """PowerShell 5.1 decodes whatever is piped or redirected by the console's code page, so UTF-8 would be garbled."""
    if sys.platform == "win32":
        import ctypes

        import psutil

        if is_read_by_windows_powershell(own.name() for own in psutil.Process().parents()):
            page = ctypes.windll.kernel32.GetConsoleOutputCP()
            return f"cp{page}" if page else "utf-8"
    return "utf-8"


def set_encodings() -> None:
    """Output that goes to a file or a pipe is UTF-8, whatever the system's code page, unless its reader needs that."""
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
