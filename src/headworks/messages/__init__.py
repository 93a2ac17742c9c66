"""Everything that Headworks says, in Chinese and English."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal, Protocol, runtime_checkable

Language = Literal["zh", "en"]
in_workbench = ContextVar("in_workbench", default=False)
"""While it is set, "web" has the first word: a page has buttons where a command has options."""


@cache
def catalogue(name: str = "catalogue") -> dict[str, dict[str, str]]:
    """The wordings of each message, by key and then by language."""
    sections = tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))
    return {f"{section}.{name}": texts for section, entries in sections.items() for name, texts in entries.items()}


def say(key: str, language: Language, /, **values: object) -> str:
    own = catalogue("web") if in_workbench.get() and key in catalogue("web") else catalogue()
    return own[key][language].format(**values)


@runtime_checkable
class Sayable(Protocol):
    def text(self, language: Language) -> str: ...


@dataclass(frozen=True)
class Wording:
    """A name that a data file gives in both languages."""

    zh: str
    en: str

    def text(self, language: Language) -> str:
        return self.zh if language == "zh" else self.en


@dataclass(frozen=True)
class Message:
    """Something to say, kept apart from the language that it will be said in."""

    key: str
    values: tuple[tuple[str, str | Sayable], ...] = ()

    @classmethod
    def of(cls, key: str, /, **values: object) -> "Message":
        return cls(
            key, tuple((name, value if isinstance(value, Sayable) else str(value)) for name, value in values.items())
        )

    def text(self, language: Language) -> str:
        return say(
            self.key, language, **{name: v if isinstance(v, str) else v.text(language) for name, v in self.values}
        )


def plain_data(message: Message) -> list[Any]:
    """Return a message in a form that JSON can hold, and that can still be said in either language."""

    def plain(value: str | Sayable) -> object:
        if isinstance(value, Message):
            return plain_data(value)
        return value if isinstance(value, str) else {"zh": value.text("zh"), "en": value.text("en")}

    return [message.key, {name: plain(value) for name, value in message.values}]


def message_from(data: list[Any]) -> Message:
    def sayable(value: Any) -> object:
        return (
            message_from(value) if isinstance(value, list) else Wording(**value) if isinstance(value, dict) else value
        )

    return Message.of(data[0], **{name: sayable(value) for name, value in data[1].items()})


class HeadworksError(Exception):
    """A fault that the user can mend; its message gives the cause and the remedy."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.message = Message.of(key, **values)

    def __str__(self) -> str:
        return self.message.text("en")


@contextmanager
def writing_to(path: object) -> Iterator[None]:
    try:
        yield
    except FileExistsError as error:
        raise HeadworksError("error.exists", path=path) from error
    except OSError as error:
        raise HeadworksError("error.unwritable", path=path, cause=error.strerror) from error


@contextmanager
def in_file(path: object) -> Iterator[None]:
    """Name the file that a fault is in."""
    try:
        yield
    except HeadworksError as error:
        raise HeadworksError("error.in_file", file=path, cause=error.message) from error
