"""People's corrections, applied to a document's rows whenever it is stored or they change.

A correction names its fact by content, so that it finds it again in an edited document. The rows that it rejects are
set aside, and those that it adds cite evidence with a negative number, so that it can be undone exactly.
"""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Self

from headworks.graph.extraction import attributes_json, named_id
from headworks.graph.model import Decision, content_id
from headworks.text.folding import name_key

CORRECTION = "correct-fact"
# What says where a fact belongs. The rest describe its old object, and go when that is changed.
_KEPT = "field event rank order group stage levels hazards heading body quantity unit storage".split()  # noqa: SIM905
_FIRST_ADDED = 1_000_000


class End(NamedTuple):
    """`key` finds an entity again in an edited document."""

    kind: str
    name: str
    key: str = ""


@dataclass(frozen=True)
class Correction:
    """With only `new` it adds, with only `old` it rejects, and with both it changes. Each is a subject and an object.

    `marks` tell the fact from others with the same ends. `is_alone` if there were none in the whole document.
    """

    document: str
    document_id: str
    scope: End | None
    relation: str
    old: tuple[End, End] | None
    new: tuple[End, End] | None
    marks: str = ""
    is_alone: bool = False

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
        query = "SELECT id, kind, name, attributes FROM entities WHERE document = ? AND evidence >= 0 ORDER BY rowid"
        entities = {own[0]: own[1:] for own in db.execute(query, (number,))}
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

    def alike(self, old: tuple[End, End], relation: str) -> list[Row]:
        return self._by_ends[old[0].key, relation, old[1].key]

    def target(self, correction: Correction, old: tuple[End, End]) -> list[Row]:
        alike, scope = (
            self.alike(old, correction.relation),
            self.ids.get(correction.scope.key) if correction.scope else "",
        )
        exact = [row for row in alike if row.scope == scope and row.marks == correction.marks]
        return exact or (alike if correction.is_alone and len(alike) == 1 else [])


def _add(db: sqlite3.Connection, number: int, read: Extracted, decision: Decision, replaced: Row | None) -> bool:
    correction = Correction.of(decision)
    scope = replaced.scope if replaced else read.ids.get(correction.scope.key) if correction.scope else ""
    ends = list(correction.new or ())
    if scope is None or any(end.key and end.key not in read.ids for end in ends):
        return False
    at = replaced.number if replaced else _FIRST_ADDED + int(decision.subject, 16) % (9 * _FIRST_ADDED)
    query = "SELECT locator FROM evidence WHERE document = ? AND number = ?"
    where = json.loads(db.execute(query, (number, replaced.evidence)).fetchone()[0]) if replaced else {}
    where["correction"] = f"{decision.author}: {decision.reason}"
    said = next((end.name for end in ends if not end.key), ends[-1].name)
    db.execute("INSERT INTO evidence VALUES (?, ?, ?, ?)", (number, -1 - at, json.dumps(where), said))
    known = ((end, read.ids.get(end.key or content_id(end.kind, name_key(end.name), "", ""))) for end in ends)
    ids = [entity_id or named_id(end.kind, end.name) for end, entity_id in known]
    rows = [(number, own, end.kind, end.name, -1 - at) for own, end in zip(ids, ends, strict=True)]
    db.executemany("INSERT OR IGNORE INTO entities VALUES (?, ?, ?, ?, '{}', ?)", rows)
    kept = {name: own for name, own in json.loads(replaced.attributes if replaced else "{}").items() if name in _KEPT}
    attributes = json.dumps(kept | {"by": "person", "correction": decision.subject}, ensure_ascii=False, sort_keys=True)
    fact = number, at, ids[0], correction.relation, ids[1], scope, attributes, -1 - at
    db.execute("INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", fact)
    return True


def _apply(db: sqlite3.Connection, number: int, decisions: Sequence[Decision]) -> Iterator[str]:
    """Yields the ids of those that apply. Of two that are for one fact, the later does."""
    read, taken = Extracted(db, number), set[int]()
    for decision in decisions:
        correction = Correction.of(decision)
        rows = (
            [row for row in read.target(correction, correction.old) if row.number not in taken]
            if correction.old
            else []
        )
        for row in rows:
            taken.add(row.number)
            db.execute("INSERT INTO rejected_facts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (number, *row))
            db.execute("DELETE FROM facts WHERE document = ? AND number = ?", (number, row.number))
        if (rows or not correction.old) and (
            not correction.new or _add(db, number, read, decision, next(iter(rows), None))
        ):
            yield decision.subject


def revert(db: sqlite3.Connection, name: str) -> None:
    """Leaves the documents of this name as they were read."""
    for (number,) in db.execute("SELECT number FROM documents WHERE name = ?", (name,)).fetchall():
        if db.execute("DELETE FROM applied WHERE document = ?", (number,)).rowcount:
            for table, column in (("facts", "evidence"), ("entities", "evidence"), ("evidence", "number")):
                db.execute(f"DELETE FROM {table} WHERE document = ? AND {column} < 0", (number,))
            db.execute("INSERT INTO facts SELECT * FROM rejected_facts WHERE document = ?", (number,))
            db.execute("DELETE FROM rejected_facts WHERE document = ?", (number,))


def hand_on(db: sqlite3.Connection, older: int, document_id: str) -> None:
    """From a document to the edition that replaces it."""
    query = """UPDATE decisions SET value = json_set(value, '$.document_id', ?) WHERE CASE action WHEN ?
        THEN json_extract(value, '$.document_id') = (SELECT id FROM documents WHERE number = ?) END"""
    db.execute(query, (document_id, CORRECTION, older))


def apply(db: sqlite3.Connection, name: str) -> None:
    """To the documents of this name. A correction whose own document is gone is for the only one that has its name."""
    revert(db, name)
    documents = dict(db.execute("SELECT id, number FROM documents WHERE name = ?", (name,)))
    only = next(iter(documents.values())) if len(documents) == 1 else None
    query = """SELECT action, subject, value, author, reason FROM decisions
        WHERE CASE action WHEN ? THEN json_extract(value, '$.document') = ? END ORDER BY rowid DESC"""
    by_document: dict[int, list[Decision]] = defaultdict(list)
    for decision in (Decision(*row) for row in db.execute(query, (CORRECTION, name)).fetchall()):
        if number := documents.get(Correction.of(decision).document_id, only):
            by_document[number].append(decision)
    for number, decisions in by_document.items():
        db.executemany("INSERT INTO applied VALUES (?, ?)", [(number, own) for own in _apply(db, number, decisions)])
