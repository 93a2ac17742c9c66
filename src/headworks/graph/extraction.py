"""What one document adds to the graph, gathered before any of it is stored."""

import json
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any

from headworks.documents.model import Locator, Notice
from headworks.graph import ontology
from headworks.graph.model import Entity, Evidence, content_id
from headworks.messages import Message
from headworks.text.folding import name_key

_ENCODER = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":"))
_EMPTY = (None, "", ())


def locator_json(locator: Locator) -> str:
    return _ENCODER.encode(locator.position())


@lru_cache(maxsize=4096)
def attributes_json(attributes: tuple[tuple[str, Hashable], ...]) -> str:
    return _ENCODER.encode({name: value for name, value in attributes if value not in _EMPTY})


@lru_cache(maxsize=4096)
def named_id(kind: str, name: str) -> str:
    return content_id(kind, name_key(name))


class Extraction:
    """Entities and facts in the order found, as plain rows that cross between processes cheaply."""

    def __init__(self, document_id: str) -> None:
        self.document_id = document_id
        self.evidence: list[tuple[str, str]] = []
        self.entities: dict[str, tuple[str, str, str, int]] = {}
        self.facts: dict[tuple[str, str, str, str, str], int] = {}
        self.notices: dict[Notice, None] = {}
        self.rows = self.rows_used = 0
        self._numbers: dict[Evidence, int] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_numbers": {}}

    def _cite(self, evidence: Evidence) -> int:
        if evidence not in self._numbers:
            self._numbers[evidence] = len(self.evidence)
            self.evidence.append((locator_json(evidence.locator), evidence.quote))
        return self._numbers[evidence]

    def entity(self, kind: str, name: str, evidence: Evidence, key: tuple[str, ...] = (), **attributes: Any) -> Entity:
        """Record an entity. It is identified by its kind and `key`, or else its name; its first mention is cited."""
        entity = Entity(content_id(kind, *key) if key else named_id(kind, name), kind, name)
        if entity.id not in self.entities:
            self.entities[entity.id] = (kind, name, attributes_json(tuple(attributes.items())), self._cite(evidence))
        return entity

    def statement(self, kind: str, name: str, evidence: Evidence, **attributes: Any) -> Entity:
        """Record an entity that belongs to this document alone and is the scope of facts."""
        return self.entity(kind, name, evidence, (self.document_id, str(len(self.entities))), **attributes)

    def fact(
        self,
        subject: Entity,
        relation: str,
        target: Entity,
        evidence: Evidence,
        scope: Entity | None = None,
        **attributes: Any,
    ) -> None:
        if not ontology.allows(subject.kind, relation, target.kind):
            raise ValueError(f"the ontology has no {subject.kind} {relation} {target.kind}")
        key = (subject.id, relation, target.id, scope.id if scope else "", attributes_json(tuple(attributes.items())))
        if key not in self.facts:
            self.facts[key] = self._cite(evidence)

    def notice(self, key: str, locator: Locator, /, **values: object) -> None:
        self.notices[Notice(Message.of(f"notice.{key}", **values), locator)] = None

    def _places(self) -> dict[int, Locator]:
        return {number: evidence.locator for evidence, number in self._numbers.items()}

    def requote(self, as_written: Callable[[str, Locator], str]) -> None:
        """Put each quote into the document's own spelling."""
        places = self._places()
        self.evidence = [(where, as_written(quote, places[n])) for n, (where, quote) in enumerate(self.evidence)]

    def rename(self, as_written: Callable[[str, Locator], str]) -> None:
        """Do the same for each name that was taken from its place."""
        places = self._places()
        for key, (kind, name, attributes, cited) in self.entities.items():
            self.entities[key] = kind, as_written(name, places[cited]), attributes, cited

    def count_rows(self, rows: int, used: int) -> None:
        self.rows += rows
        self.rows_used += used
