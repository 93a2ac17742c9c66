"""What a tagger is, whether it is made of patterns or trained; and the labelled text that it is judged on."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from headworks.messages import Language
from headworks.text.folding import is_chinese

# In Chinese an entity may begin anywhere, even between the 30 and the m of 30m.
_UNITS = {"zh": re.compile(r"\S"), "en": re.compile(r"[A-Za-zÀ-ÿ]+|\d+|\S")}
OUTSIDE = "O"
UNKNOWN = "?"
"""The label of a stretch that may or may not be an entity."""


class Tag(NamedTuple):
    """A labelled stretch of a text, by offsets into it."""

    start: int
    end: int
    label: str


class Tagger(Protocol):
    def tag(self, text: str) -> Sequence[Tag]:
        """In order, with none overlapping another."""
        ...


Signature = tuple[str, str, str]
"""The label of a head, a relation, and the label of a tail."""


class Link(NamedTuple):
    head: Tag
    label: str
    tail: Tag

    @property
    def signature(self) -> Signature:
        return self.head.label, self.label, self.tail.label


class Reading(NamedTuple):
    """Each comes with the likelihood that it is right: for a link, that both its ends are too."""

    tags: Mapping[Tag, float]
    links: Mapping[Link, float]


class Reader(Protocol):
    def read_all(self, texts: Sequence[str]) -> Sequence[Reading]: ...


class Model(Tagger, Reader, Protocol):
    """A trained one can do both."""


class Example(NamedTuple):
    """Examples of one `group`, such as a document or a template, stay on one side of a split."""

    text: str
    tags: tuple[Tag, ...] = ()
    group: str = ""
    links: tuple[Link, ...] = ()

    def moved(self, text: str, tags: Sequence[Tag]) -> "Example":
        """With another text, in which each of its tags has become one of `tags`."""
        new = dict(zip(self.tags, tags, strict=True))
        return Example(text, tuple(tags), self.group, tuple(Link(new[h], label, new[t]) for h, label, t in self.links))


Span = tuple[int, int]


def units(text: str, language: Language) -> list[Span]:
    return [found.span() for found in _UNITS[language].finditer(text)]


def language_of(examples: Iterable[Example]) -> Language:
    """Of most of them."""
    return "zh" if sum(1 if is_chinese(example.text) else -1 for example in examples) >= 0 else "en"


def to_bio(tags: Iterable[Tag], spans: Sequence[Span]) -> list[str]:
    """A mark for each of the spans that a text was cut into. A span has the label of any tag that it touches.

    >>> to_bio([Tag(1, 3, "work")], [(0, 1), (1, 2), (2, 3)])
    ['O', 'B-work', 'I-work']
    """
    marks, at = [OUTSIDE] * len(spans), 0
    for start, end, label in sorted(tags):
        while at < len(spans) and spans[at][1] <= start:
            at += 1
        first = at
        while at < len(spans) and spans[at][0] < end:
            marks[at] = label if label == UNKNOWN else f"{'B' if at == first else 'I'}-{label}"
            at += 1
    return marks


def from_marks(marks: Iterable[str], spans: Iterable[Span]) -> tuple[Tag, ...]:
    """From BIO, BMES or BIOES. A mark that goes on with nothing begins an entity."""
    tags: list[Tag] = []
    open_label = None
    for mark, (start, end) in zip(marks, spans, strict=True):
        position, label = mark[0], mark[2:]
        if position in "IME" and label == open_label:
            tags[-1] = tags[-1]._replace(end=end)
        elif mark != OUTSIDE:
            tags.append(Tag(start, end, label))
        open_label = label if position in "BIM" else None
    return tuple(tags)


def apart(tags: Iterable[Tag]) -> tuple[Tag, ...]:
    """Those that overlap none before them, in the text's order."""
    taken, kept = set[int](), []
    for tag in tags:
        if tag.start < tag.end and taken.isdisjoint(range(tag.start, tag.end)):
            taken.update(range(tag.start, tag.end))
            kept.append(tag)
    return tuple(sorted(kept))
