"""A person's correction to a fact. It names the fact by content, so that it finds it again in another edition."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Self

from headworks.graph.extraction import attributes_json
from headworks.graph.model import Decision, content_id
from headworks.text.folding import name_key

CORRECTION = "correct-fact"


class End(NamedTuple):
    """`key` finds an entity again in an edited document."""

    kind: str
    name: str
    key: str = ""


@dataclass(frozen=True)
class Correction:
    """With only `new` it adds, with only `old` it rejects, and with both it changes. Each is a subject and an object.

    `marks` tell the fact from others with the same ends. `is_alone` if there were none in the whole document.
    An addition `fills_a_gap` if it gives a value that the document lacked. It lapses once the document has its own.
    One that was renamed keeps its `first_name`, and with it the links that the document has for that name.
    """

    document: str
    document_id: str
    scope: End | None
    relation: str
    old: tuple[End, End] | None
    new: tuple[End, End] | None
    marks: str = ""
    is_alone: bool = False
    fills_a_gap: bool = False
    first_name: str = ""

    @property
    def id(self) -> str:
        """A second correction of one fact has the id of the first, and so replaces it."""
        return content_id(json.dumps([self.document_id, self.scope, self.relation, self.old or self.new, self.marks]))[
            :8
        ]

    def decision(self, author: str, reason: str) -> Decision:
        return Decision(CORRECTION, self.id, json.dumps(asdict(self), ensure_ascii=False), author, reason)

    @classmethod
    def of(cls, decision: Decision) -> Self:
        own = json.loads(decision.value)
        ends: dict[str, Any] = {name: own[name] and tuple(End(*end) for end in own[name]) for name in ("old", "new")}
        return cls(**own | ends | {"scope": own["scope"] and End(*own["scope"])})


class Row(NamedTuple):
    number: int
    subject: str
    relation: str
    object: str
    scope: str
    attributes: str
    evidence: int

    def get(self, attribute: str) -> Any:
        return json.loads(self.attributes).get(attribute)

    def marked(self, **attributes: Any) -> Self:
        """Return it with these attributes as well. None takes one away."""
        given = {name: own for name, own in (json.loads(self.attributes) | attributes).items() if own is not None}
        return self._replace(attributes=json.dumps(given, ensure_ascii=False, sort_keys=True))

    @property
    def marks(self) -> str:
        """Its words, and not its numbers: a rank or an order moves whenever a row is inserted."""
        return attributes_json(tuple((k, v) for k, v in json.loads(self.attributes).items() if isinstance(v, str)))


class Extracted:
    """One document as it was read, before any correction."""

    def __init__(self, db: sqlite3.Connection, number: int) -> None:
        query = """SELECT * FROM facts WHERE document = ?1 AND evidence >= 0
            UNION ALL SELECT * FROM rejected_facts WHERE document = ?1 ORDER BY 2"""
        self.rows = {row[1]: Row(*row[1:]) for row in db.execute(query, (number,))}
        query = """SELECT id, kind, name, attributes, evidence FROM entities
            WHERE document = ? AND evidence >= 0 ORDER BY rowid"""
        found = db.execute(query, (number,)).fetchall()
        entities = {own[0]: own[1:4] for own in found}
        self._attributes, self._evidence = {own[0]: own[3] for own in found}, {own[0]: own[4] for own in found}
        self.ends = dict(self._ends(entities))
        self.ids = {end.key: entity_id for entity_id, end in reversed(self.ends.items())}
        self._by_ends: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
        for row in self.rows.values():
            self._by_ends[self.ends[row.subject].key, row.relation, self.ends[row.object].key].append(row)

    def _ends(self, entities: dict[str, tuple[str, str, str]]) -> Iterator[tuple[str, End]]:
        """A statement's id changes with its document, so it is known by its words and by what it first speaks of."""
        first = {row.scope: row.subject for row in reversed(self.rows.values()) if row.subject != row.scope}
        scopes, seen = {row.scope for row in self.rows.values()}, Counter[str]()
        for entity_id, (kind, name, attributes) in entities.items():
            own = json.loads(attributes)
            key = content_id(kind, name_key(name), own.get("office", ""), own.get("chainage", ""))
            if entity_id in scopes:
                about = entities.get(first.get(entity_id, ""), ("", "", "{}"))
                words = (value for name, value in sorted(own.items()) if isinstance(value, str) and name != "caption")
                key = content_id(key, *words, json.loads(about[2]).get("chainage", ""))
                seen[key] += 1
                key = f"{key}-{seen[key]}"
            yield entity_id, End(kind, name, key)

    def attributes_of(self, entity_id: str) -> dict[str, Any]:
        attributes: dict[str, Any] = json.loads(self._attributes.get(entity_id, "{}"))
        return attributes

    def evidence_of(self, entity_id: str) -> int:
        return int(self._evidence[entity_id])

    def of_kind(self, kind: str) -> list[str]:
        """Return the ids of the entities of a kind, in the order in which they were read."""
        return [entity_id for entity_id, end in self.ends.items() if end.kind == kind]

    def scope_of(self, correction: Correction) -> str | None:
        """None if the document no longer has the correction's statement."""
        return self.ids.get(correction.scope.key) if correction.scope else ""

    def alike(self, old: tuple[End, End], relation: str) -> list[Row]:
        return self._by_ends[old[0].key, relation, old[1].key]

    def target(self, correction: Correction, old: tuple[End, End]) -> list[Row]:
        alike, scope = self.alike(old, correction.relation), self.scope_of(correction)
        exact = [row for row in alike if row.scope == scope and row.marks == correction.marks]
        return exact or (alike if correction.is_alone and len(alike) == 1 else [])
