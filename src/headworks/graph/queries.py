"""The questions that can be put to the graph. No answer depends on the order in which documents were added."""

import json
import sqlite3
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any

from headworks.documents.model import Locator
from headworks.graph.model import Attributes, Decision, Entity, Fact, Source
from headworks.text.folding import name_key

_CITED = """JOIN documents d ON d.number = x.document
    JOIN evidence v ON v.document = x.document AND v.number = x.evidence"""
_SOURCE = "d.name, d.id, v.locator, v.quote"


@lru_cache(maxsize=8192)
def _attributes(text: str) -> Attributes:
    attributes: Attributes = json.loads(text)
    return attributes


def _entity(entity_id: str, kind: str, name: str, attributes: str) -> Entity:
    return Entity(entity_id, kind, name, _attributes(attributes))


def _source(document: str, document_id: str, locator: str, quote: str) -> Source:
    return Source(document, document_id, Locator(**_attributes(locator)), quote)


def _where(**wanted: str | None) -> tuple[str, list[str]]:
    given = {column: value for column, value in wanted.items() if value is not None}
    columns = ["d.id" if column == "document" else f"x.{column}" for column in given]
    return " AND ".join(f"{column} = ?" for column in columns) or "1", list(given.values())


class Graph:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        connection.create_function("name_key", 1, name_key, deterministic=True)

    def _distinct(self, where: str, values: list[str]) -> list[Entity]:
        """Each entity once, as the document with the lowest id has it."""
        rows = self._db.execute(
            f"""SELECT x.id, x.kind, x.name, x.attributes, min(d.id) FROM entities x
            JOIN documents d ON d.number = x.document WHERE {where} GROUP BY x.id""",
            values,
        )
        return [_entity(*row[:4]) for row in rows]

    def entities(self, kind: str | None = None, entity_id: str | None = None) -> list[Entity]:
        return self._distinct(*_where(kind=kind, id=entity_id))

    def names(self, kind: str) -> list[str]:
        query = "SELECT DISTINCT name FROM entities WHERE kind = ? ORDER BY 1"
        return [name for (name,) in self._db.execute(query, (kind,))]

    def listing(self, kind: str, *attributes: str) -> list[tuple[Any, ...]]:
        """The id, the name and some attributes of each entity of a kind, as `entities` has them but much sooner."""
        columns = ", json_extract(x.attributes, ?)" * len(attributes)
        query = f"""SELECT min(d.id), x.id, x.name{columns} FROM entities x
            JOIN documents d ON d.number = x.document WHERE x.kind = ? GROUP BY x.id"""
        return [row[1:] for row in self._db.execute(query, [*(f"$.{name}" for name in attributes), kind])]

    def search(self, text: str) -> list[Entity]:
        """Entities whose name or alias holds every word of the text; the shortest names first."""
        words = [name_key(word) for word in text.split()]
        named, aliased = (" AND ".join([f"instr(name_key({c}), ?)"] * len(words)) or "0" for c in ("x.name", "value"))
        where = f"{named} OR x.id IN (SELECT subject FROM decisions WHERE action = 'alias' AND {aliased})"
        return sorted(self._distinct(where, words * 2), key=lambda entity: (len(entity.name), entity.name, entity.id))

    def mentions(
        self, entity_id: str | None = None, kind: str | None = None, document: str | None = None, marked: str = ""
    ) -> Iterator[tuple[Entity, Source]]:
        """Entities as each document has them, with where it first names them. `marked` is an attribute that is true."""
        where, values = _where(id=entity_id, kind=kind, document=document)
        if marked:
            where, values = f"{where} AND json_extract(x.attributes, ?)", [*values, f"$.{marked}"]
        query = f"SELECT x.id, x.kind, x.name, x.attributes, {_SOURCE} FROM entities x {_CITED} WHERE {where}"
        for row in self._db.execute(f"{query} ORDER BY x.id, d.id", values):
            yield _entity(*row[:4]), _source(*row[4:])

    def facts(
        self,
        *,
        subject: str | None = None,
        relation: str | None = None,
        target: str | None = None,
        scope: str | None = None,
        document: str | None = None,
    ) -> Iterator[Fact]:
        """Facts by document, in the order in which they were read."""
        where, values = _where(subject=subject, relation=relation, object=target, scope=scope, document=document)
        rows = self._db.execute(
            f"""SELECT s.id, s.kind, s.name, s.attributes, o.id, o.kind, o.name, o.attributes,
                x.relation, x.scope, x.attributes, {_SOURCE} FROM facts x {_CITED}
            JOIN entities s ON s.document = x.document AND s.id = x.subject
            JOIN entities o ON o.document = x.document AND o.id = x.object
            WHERE {where} ORDER BY d.id, x.number""",
            values,
        )
        for row in rows:
            yield Fact(_entity(*row[:4]), row[8], _entity(*row[4:8]), row[9], _attributes(row[10]), _source(*row[11:]))

    def pairs(self, relation: str, attribute: str, document: str) -> list[tuple[str, str]]:
        """For one document's facts of a relation: an attribute of the subject and the object's name, each pair once."""
        query = """SELECT DISTINCT json_extract(s.attributes, ?), o.name FROM documents d
            JOIN facts x ON x.document = d.number
            JOIN entities s ON s.document = x.document AND s.id = x.subject
            JOIN entities o ON o.document = x.document AND o.id = x.object
            WHERE d.id = ? AND x.relation = ? ORDER BY 1, 2"""
        return self._db.execute(query, (f"$.{attribute}", document, relation)).fetchall()

    def quotes(self, kind: str) -> list[str]:
        """Each distinct stretch of text that documents of this kind are cited for."""
        query = "SELECT DISTINCT quote FROM evidence JOIN documents d ON d.number = document WHERE kind = ? ORDER BY 1"
        return [quote for (quote,) in self._db.execute(query, (kind,))]

    def decisions(self) -> list[Decision]:
        rows = self._db.execute("SELECT action, subject, value, author, reason FROM decisions ORDER BY 1, 2, 3")
        return [Decision(*row) for row in rows]

    def entity_counts(self) -> dict[str, int]:
        return dict(self._db.execute("SELECT kind, count(DISTINCT id) FROM entities GROUP BY kind"))

    def fact_counts(self) -> dict[str, int]:
        return dict(self._db.execute("SELECT relation, count(*) FROM facts GROUP BY relation"))

    def records(self) -> Iterator[dict[str, Any]]:
        """Every entity, fact and decision as plain data, in a fixed order."""
        for _, group in groupby(self.mentions(), key=lambda mention: mention[0].id):
            mentions = list(group)
            yield {"type": "entity", **vars(mentions[0][0]), "sources": [_cited(source) for _, source in mentions]}
        for fact in self.facts():
            ends = {"subject": fact.subject.id, "object": fact.object.id, "scope": fact.scope or None}
            yield {"type": "fact", **vars(fact), **ends, "source": _cited(fact.source)}
        for decision in self.decisions():
            yield {"type": "decision", **vars(decision)}


def _cited(source: Source) -> dict[str, Any]:
    return {**vars(source), "locator": source.locator.text("zh"), "position": source.locator.position()}
