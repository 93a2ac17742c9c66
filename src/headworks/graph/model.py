"""The values that go into the graph and come out of it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from headworks.documents.model import Locator

Attributes = Mapping[str, Any]
# Two attributes of a fact: the id of the correction that it follows from, and the number of the fact that it repeats.
FOLLOWS, COPY_OF = "follows", "copy_of"


def content_id(*parts: str | bytes) -> str:
    """An id that depends on nothing but what it names, so that equal graphs are equal to the byte."""
    digest = hashlib.sha256()
    for part in parts:
        encoded = part.encode("utf-8", "replace") if isinstance(part, str) else part
        digest.update(b"%d:%b" % (len(encoded), encoded))
    return digest.hexdigest()[:16]


class Evidence(NamedTuple):
    """One unbroken stretch of a document."""

    locator: Locator
    quote: str


@dataclass(frozen=True)
class Source:
    """Evidence, with the document that it stands in."""

    document: str
    document_id: str
    locator: Locator
    quote: str


@dataclass(frozen=True)
class Entity:
    id: str
    kind: str
    name: str
    attributes: Attributes = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Fact:
    """A stored fact. `scope` is the id of the statement within which it holds, or empty if it holds anywhere.

    Its `id` is its document's and its number there. If a correction made it, the id also changes with what it says.
    """

    id: str
    subject: Entity
    relation: str
    object: Entity
    scope: str
    attributes: Attributes
    source: Source

    @property
    def by_model(self) -> bool:
        """Whether a trained model read it. One that a relation extractor read has a "confidence"."""
        return self.attributes.get("by") == "model"

    @property
    def by_person(self) -> bool:
        return self.attributes.get("by") == "person"


@dataclass(frozen=True)
class StoredDocument:
    """`rows` counts the rows of the tables that were understood, and `rows_used` those that gave a fact."""

    id: str
    name: str
    kind: str
    extractor: str
    rows: int
    rows_used: int


@dataclass(frozen=True)
class Decision:
    """What a person decided. `subject` is an entity's id, which comes from its content and so outlives an edit.

    `basis` is what the person saw, for a decision that lapses once that changes.
    """

    action: str
    subject: str
    value: str
    author: str
    reason: str
    basis: str = ""
    made_at: str = field(default="", compare=False)


@dataclass(frozen=True)
class StoredModel:
    id: str
    task: str
    language: str
