"""A report's content, apart from any format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from headworks.graph.model import Source
from headworks.messages import Language, say


class Text(NamedTuple):
    """Plain text, never markup, with the source that it cites and that source's number."""

    text: str
    source: int | None = None
    cited: Source | None = None


Content = tuple[Text, ...]


@dataclass(frozen=True)
class Sentence:
    text: str
    is_warning: bool = False


@dataclass(frozen=True)
class MarkedText:
    """A text in pieces, each with the kind of mention that it is, or "" ."""

    pieces: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Fields:
    """Labelled values. A value's texts run on in one line."""

    rows: tuple[tuple[str, Content], ...]


@dataclass(frozen=True)
class Grid:
    """A table. A cell's texts stand one below another; `widths` are the columns' shares."""

    headers: tuple[str, ...]
    widths: tuple[int, ...]
    rows: tuple[tuple[Content, ...], ...]


@dataclass(frozen=True)
class Steps:
    """Passages, each under a heading of its own."""

    items: tuple[tuple[str, Text], ...]


@dataclass(frozen=True)
class Node:
    """A tree of the graph. `relation` labels the edge from its parent."""

    label: str
    kind: str
    relation: str = ""
    children: tuple["Node", ...] = ()
    source: Source | None = field(default=None, repr=False)


class Bar(NamedTuple):
    """`parts` are keyed by the names of the chart's `series`. `note` stands after the bar."""

    label: str
    parts: tuple[tuple[str, float], ...]
    note: str


@dataclass(frozen=True)
class Chart:
    """Stacked bars, and perhaps a labelled line across them."""

    title: str
    series: tuple[str, ...]
    bars: tuple[Bar, ...]
    limit: tuple[str, float] | None = None


Block = Chart | Sentence | MarkedText | Fields | Grid | Steps | Node


@dataclass(frozen=True)
class Section:
    """`topic` lets a front end give it a place of its own."""

    heading: str
    blocks: tuple[Block, ...]
    topic: str = ""


@dataclass(frozen=True)
class Report:
    """`sources` are cited by their number, from 1."""

    language: Language
    title: str
    subtitle: str
    tone: Literal["act", "ask", "clear"]
    sections: tuple[Section, ...]
    sources: tuple[Source, ...]
    footer: str


class Sheet(NamedTuple):
    """`columns` are headers with their widths. `fills` colour the cells that hold exactly some text.

    `charted` is the number of columns, after the first, to draw as stacked bars.
    """

    name: str
    columns: Mapping[str, int]
    rows: Sequence[Sequence[str | int | float]]
    fills: Mapping[str, str] = {}
    charted: int = 0


def signed(text: str, source: Source | None, language: Language) -> str:
    """Return a text with who wrote it and why, if it is a person's and not the document's."""
    note = source.locator.correction if source else ""
    return say("report.signed", language, text=text, note=note) if note else text


class Citations:
    """Numbers each place as it is first cited, and marks what a person wrote."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._numbered: dict[tuple[object, ...], tuple[int, Source]] = {}

    def __call__(self, text: object, source: Source | None) -> Text:
        if source is None:
            return Text(str(text))
        number, _ = self._numbered.setdefault((source.document_id, source.locator), (len(self._numbered) + 1, source))
        return Text(signed(str(text), source, self._language), number, source)

    def sources(self) -> tuple[Source, ...]:
        return tuple(source for _, source in self._numbered.values())


def citation(source: Source, language: Language) -> str:
    where = source.locator.text(language) or say("report.file_name", language)
    return source.document + say("locator.separator", language) + where


def level_name(level: str | None, language: Language) -> str:
    """Of a response."""
    return say(f"respond.level_{level}" if level else "respond.no_level", language)
