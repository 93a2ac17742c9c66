"""The questions that can be put to the graph. No answer depends on the order in which documents were added."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

from headworks.documents.model import Locator
from headworks.graph.editions import successors
from headworks.graph.merges import DIFFERENT, GOES_BY, SAME, Merges, spelt_alike
from headworks.graph.model import COPY_OF, FOLLOWS, Attributes, Decision, Entity, Fact, Source, content_id
from headworks.graph.names import Named, fusable_kinds
from headworks.text import knowledge
from headworks.text.folding import name_key

_CITED = """JOIN documents d ON d.number = x.document
    JOIN evidence v ON v.document = x.document AND v.number = x.evidence"""
_SOURCE = "d.name, d.id, v.locator, v.quote"
_NOT_IMPORTED = "d.kind != 'triples'"
_IN_A_FACT_ID = 10
_OF_A_CORRECTION = frozenset(("correction", FOLLOWS, COPY_OF))
_HAS_A_WORD = """(instr(name_key(x.name), {word})
    OR x.id IN (SELECT subject FROM decisions WHERE action = 'alias' AND instr(name_key(value), {word}))
    OR x.kind IN ('work', 'material_point') AND (
        instr(name_key(ifnull(json_extract(x.attributes, '$.chainage'), '')), {word})
        OR json_extract(x.attributes, '$.office')
            IN (SELECT id FROM entities WHERE kind = 'office' AND instr(name_key(name), {word}))))"""
_EXPORTED = ("action", "subject", "value", "author", "reason")
_OF_A_WORK = ("type", "office", "chainage", "chainage_doubtful")
# What every plan needs, and takes a pass over all the entities. The store keeps each until its basis changes.
SUMMARIES = ("variants", "works")


@lru_cache(maxsize=8192)
def _attributes(text: str) -> Attributes:
    attributes: Attributes = json.loads(text)
    return attributes


def _source(document: str, document_id: str, locator: str, quote: str) -> Source:
    return Source(document, document_id, Locator(**_attributes(locator)), quote)


class Graph:
    """Merged entities have the id of their group's first, and each document's own name.

    Asked for a kind, it leaves out imported triples, whose entities have only a name.
    """

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._merges: tuple[tuple[int, int], Merges] | None = None
        connection.create_function("name_key", 1, name_key, deterministic=True)

    def state(self) -> tuple[int, int]:
        """Changes whenever the store does."""
        return self._db.execute("PRAGMA data_version").fetchone()[0], self._db.total_changes

    def forget(self) -> None:
        """A rollback changes the store and not its `state`."""
        self._merges = None

    @property
    def merges(self) -> Merges:
        if self._merges is None or self._merges[0] != self.state():
            decisions = [own for own in self.decisions() if own.action in (SAME, DIFFERENT, GOES_BY, "alias")]
            named = self._fusable([own for decision in decisions for own in (decision.subject, decision.value)])
            involved = {*named, *(Named(*row) for row in self._remembered("variants"))}
            self._merges = self.state(), Merges(involved, decisions, self._fusable)
        return self._merges[1]

    def _fusable(self, ids: list[str] | None = None) -> list[Named]:
        kinds = fusable_kinds()
        query = f"""SELECT x.id, x.kind, x.name, ifnull(json_extract(x.attributes, '$.office'), ''),
            ifnull(json_extract(x.attributes, '$.chainage'), ''), count(*), min(d.id) FROM entities x
            JOIN documents d ON d.number = x.document
            WHERE x.{"kind" if ids is None else "id"} IN (SELECT value FROM json_each(?)) GROUP BY x.id"""
        rows = self._db.execute(query, (json.dumps(kinds if ids is None else ids),))
        return [Named(*row[:-1]) for row in rows if row[1] in kinds]

    def worked_out(self, summary: str) -> list[Any]:
        """One of the SUMMARIES, from the rows themselves."""
        if summary == "variants":
            return [entity for alike in spelt_alike(self._fusable()) for entity in alike]
        columns = "".join(f", json_extract(x.attributes, '$.{name}')" for name in _OF_A_WORK)
        query = f"""SELECT min(d.id), x.id, x.name{columns} FROM entities x
            JOIN documents d ON d.number = x.document WHERE x.kind = 'work' AND {_NOT_IMPORTED} GROUP BY x.id"""
        return [row[1:] for row in self._db.execute(query)]

    def basis(self) -> str:
        """Changes whenever an entity may have: with the documents, their extractors, corrections, or the word lists."""
        documents = (
            own for (own,) in self._db.execute("SELECT id || kind || extractor FROM current_documents ORDER BY id")
        )
        corrections = (own for (own,) in self._db.execute("SELECT corrected_by FROM editions ORDER BY 1") if own)
        return content_id(knowledge.fingerprint("headworks.graph"), *documents, *corrections)

    def _remembered(self, summary: str) -> list[Any]:
        query = "SELECT content FROM derived WHERE name = ? AND basis = ?"
        row = self._db.execute(query, (summary, self.basis())).fetchone()
        return json.loads(row[0]) if row else self.worked_out(summary)

    def _where(self, **wanted: str | None) -> tuple[str, list[str]]:
        tests, values = [_NOT_IMPORTED] * bool(wanted.get("kind")), []
        for column, value in wanted.items():
            if value is not None:
                own = self.merges.members(value) if column in ("id", "subject", "object") else [value]
                tests.append(f"{'d.id' if column == 'document' else f'x.{column}'} IN ({', '.join('?' * len(own))})")
                values += own
        return " AND ".join(tests) or "1", values

    def _maker(self) -> Callable[[str, str, str, str], Entity]:
        first = self.merges.first
        return lambda entity_id, kind, name, attributes: Entity(first(entity_id), kind, name, _attributes(attributes))

    def _distinct(self, where: str, values: list[str]) -> list[Entity]:
        """Each entity once, as the document with the lowest id has it. Of merged ones, the first stands for all."""
        query = """SELECT x.id, x.kind, x.name, x.attributes, min(d.id) FROM entities x
            JOIN documents d ON d.number = x.document WHERE {} GROUP BY x.id"""
        rows, entity = {row[0]: row for row in self._db.execute(query.format(where), values)}, self._maker()
        firsts = dict.fromkeys(map(self.merges.first, rows))
        found = (rows.get(own) or self._db.execute(query.format("x.id = ?"), (own,)).fetchone() for own in firsts)
        return [entity(own, kind, self.merges.names.get(own, name), data) for own, kind, name, data, _ in found]

    def entities(self, kind: str | None = None, entity_id: str | None = None) -> list[Entity]:
        return self._distinct(*self._where(kind=kind, id=entity_id))

    def own_name(self, entity_id: str) -> str | None:
        """Return an entity's name as a document has it, whatever it has been merged with."""
        (name,) = self._db.execute("SELECT min(name) FROM entities WHERE id = ?", (entity_id,)).fetchone()
        return str(name) if name else None

    def names(self, kind: str) -> list[str]:
        query = f"""SELECT DISTINCT x.name FROM entities x JOIN documents d ON d.number = x.document
            WHERE x.kind = ? AND {_NOT_IMPORTED} ORDER BY 1"""
        return [name for (name,) in self._db.execute(query, (kind,))]

    def works(self) -> list[Sequence[Any]]:
        """The id, name, type, office, chainage and doubt of each, as `entities` has them but much sooner."""
        merged = {key for key, group in self.merges.groups.items() if key != group[0].id}
        rows = (row for row in self._remembered("works") if row[0] not in merged)
        return [(own, self.merges.names.get(own, name), *rest) for own, name, *rest in rows]

    def starting(self, prefix: str) -> list[Entity]:
        """Those whose id begins so."""
        return self._distinct("x.id BETWEEN ? AND ?", [prefix, f"{prefix}~"])

    def aliases(self) -> dict[str, list[str]]:
        """By an entity's id, the names of those merged into it, and then those that people have given it."""
        merges, names = self.merges, defaultdict[str, dict[str, None]](dict)
        for group in merges.groups.values():
            shown = merges.names.get(group[0].id, group[0].name)
            names[group[0].id] = dict.fromkeys(own.name for own in group if own.name != shown)
        for decision in self.decisions():
            if decision.action == "alias":
                names[merges.first(decision.subject)][decision.value] = None
        return {entity_id: list(own) for entity_id, own in names.items() if own}

    def synonyms(self, *kinds: str) -> dict[str, list[str]]:
        """For the key of each name that has aliases, all its entity's names. The first is the one that it goes by."""
        entities = self.merges.involved
        named = ((entities.get(entity_id), others) for entity_id, others in self.aliases().items())
        groups = (
            [self.merges.names.get(entity.id, entity.name), *others]
            for entity, others in named
            if entity and entity.kind in kinds
        )
        return {name_key(name): group for group in groups for name in group}

    def search(self, text: str) -> list[Entity]:
        """Entities that have every word of the text in their name, an alias, their office or their chainage.

        The shortest names come first.
        """
        words = [name_key(word) for word in text.split()]
        where = " AND ".join(_HAS_A_WORD.format(word=f"?{n + 1}") for n in range(len(words))) or "0"
        return sorted(self._distinct(where, words), key=lambda entity: (len(entity.name), entity.name, entity.id))

    def mentions(
        self, entity_id: str | None = None, kind: str | None = None, document: str | None = None, marked: str = ""
    ) -> Iterator[tuple[Entity, Source]]:
        """Entities as each document has them, with where it first names them. `marked` is an attribute that is true."""
        where, values = self._where(id=entity_id, kind=kind, document=document)
        if marked:
            where, values = f"{where} AND json_extract(x.attributes, ?)", [*values, f"$.{marked}"]
        query = f"SELECT x.id, x.kind, x.name, x.attributes, {_SOURCE} FROM entities x {_CITED} WHERE {where}"
        entity = self._maker()
        for row in self._db.execute(f"{query} ORDER BY x.id, d.id", values):
            yield entity(*row[:4]), _source(*row[4:])

    def everything(self) -> Iterator[tuple[Entity, list[Source]]]:
        """Each entity once, with where each document first names it. Merged ones come last."""
        merged = {group[0].id for group in self.merges.groups.values()}
        for entity_id, group in groupby(self.mentions(), key=lambda mention: mention[0].id):
            if entity_id not in merged:
                mentions = list(group)
                yield mentions[0][0], [source for _, source in mentions]
        for entity_id in sorted(merged):
            yield self.entities(entity_id=entity_id)[0], [source for _, source in self.mentions(entity_id)]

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
        return self._facts(
            *self._where(subject=subject, relation=relation, object=target, scope=scope, document=document)
        )

    def fact(self, fact_id: str) -> Fact | None:
        """Return the fact that now stands in that one's place. If it has been corrected since, its id differs."""
        document, number, *_ = f"{fact_id.strip().lower()}-".split("-")
        return next(self._facts(f"substr(d.id, 1, {_IN_A_FACT_ID}) = ? AND x.number = ?", [document, number]), None)

    def _facts(self, where: str, values: list[str]) -> Iterator[Fact]:
        entity = self._maker()
        rows = self._db.execute(
            f"""SELECT s.id, s.kind, s.name, s.attributes, o.id, o.kind, o.name, o.attributes,
                x.relation, x.scope, x.attributes, x.number, {_SOURCE} FROM facts x {_CITED}
            JOIN entities s ON s.document = x.document AND s.id = x.subject
            JOIN entities o ON o.document = x.document AND o.id = x.object
            WHERE {where} ORDER BY d.id, x.number""",
            values,
        )
        for row in rows:
            ends, source = (entity(*row[:4]), row[8], entity(*row[4:8])), _source(*row[12:])
            fact_id, attributes = f"{source.document_id[:_IN_A_FACT_ID]}-{row[11]}", _attributes(row[10])
            if not _OF_A_CORRECTION.isdisjoint(attributes):
                fact_id += f"-{content_id(row[2], row[8], row[6])[:4]}"
            yield Fact(fact_id, *ends, row[9], attributes, source)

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

    def decisions(self, action: str | None = None) -> list[Decision]:
        query = """SELECT action, subject, value, author, reason, basis, made_at FROM decisions
            WHERE action = ifnull(?, action) ORDER BY 1, 2, 3"""
        return [Decision(*row) for row in self._db.execute(query, (action,))]

    def rules_ever_read(self, starts: Collection[str] | None = None) -> dict[str, Attributes]:
        """Return the rules that are stored or were set aside, by their ids; or only those whose ids begin so."""
        query = """SELECT id, attributes FROM (SELECT id, attributes FROM entities WHERE kind = 'rule' UNION ALL
            SELECT id, attributes FROM former_rules)
            WHERE ?1 = 'null' OR substr(id, 1, 6) IN (SELECT value FROM json_each(?1))"""
        rows = (
            self._db.execute(query, (json.dumps(None if starts is None else sorted(starts)),))
            if starts != set()
            else ()
        )
        return {key: json.loads(attributes) for key, attributes in rows}

    def successors(self) -> dict[str, str]:
        return successors(self._db)

    def applied_corrections(self) -> set[str]:
        return {own for (own,) in self._db.execute("SELECT correction FROM applied")}

    def entity_counts(self) -> dict[str, int]:
        counts = Counter(dict(self._db.execute("SELECT kind, count(DISTINCT id) FROM entities GROUP BY kind")))
        counts.subtract(group[0].kind for entity_id, group in self.merges.groups.items() if entity_id != group[0].id)
        return dict(counts)

    def facts_by_document(self) -> dict[str, int]:
        query = "SELECT id, (SELECT count(*) FROM facts WHERE document = d.number) FROM documents d"
        return dict(self._db.execute(query))

    def fact_counts(self) -> dict[str, int]:
        return dict(self._db.execute("SELECT relation, count(*) FROM facts GROUP BY relation"))

    def records(self) -> Iterator[dict[str, Any]]:
        """Every entity, fact and decision as plain data, in a fixed order."""
        aliases = self.aliases()
        for entity, sources in self.everything():
            others = {"aliases": aliases[entity.id]} if entity.id in aliases else {}
            yield {"type": "entity", **vars(entity), **others, "sources": list(map(_cited, sources))}
        for fact in self.facts():
            ends = {"subject": fact.subject.id, "object": fact.object.id, "scope": fact.scope or None}
            yield {"type": "fact", **vars(fact), **ends, "source": _cited(fact.source)}
        for decision in self.decisions():
            yield {"type": "decision", **{name: own for name, own in vars(decision).items() if name in _EXPORTED}}


def _cited(source: Source) -> dict[str, Any]:
    return {**vars(source), "locator": source.locator.text("zh"), "position": source.locator.position()}
