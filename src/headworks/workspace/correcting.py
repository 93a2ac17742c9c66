"""Adding, changing and rejecting facts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from headworks.emergency.manual.levels import level_name
from headworks.graph import ontology
from headworks.graph.corrections import CORRECTION, Correction, End
from headworks.graph.model import Decision, Fact
from headworks.graph.store import Store
from headworks.messages import HeadworksError
from headworks.text.folding import fold, printable
from headworks.workspace.browsing import Hit, find, hits_of, only

_LEVELS = ("I", "II", "III", "IV")


@dataclass(frozen=True)
class Corrected:
    """`old` and `new` are a subject's name and an object's. One that no longer `applies` is kept, and may again."""

    id: str
    action: Literal["add", "change", "reject"]
    document: str
    within: str
    relation: str
    old: tuple[str, ...]
    new: tuple[str, ...]
    author: str
    reason: str
    made_at: str
    applies: bool


def _end(kind: str, text: str) -> End:
    """A new end of a fact, which the applications must be able to read."""
    name = printable(text).strip()
    if kind == "risk_value" and re.fullmatch(r"\d{1,4}(?:\.\d{1,4})?", fold(name)):
        return End(kind, f"{Decimal(fold(name)).normalize():f}")
    if kind in ("risk_level", "response_level") and level_name(name) in _LEVELS:
        return End(kind, level_name(name))
    if not name or kind in ("risk_value", "risk_level", "response_level"):
        raise HeadworksError("error.not_a_value", name=text, kind=kind)
    return End(kind, name)


class Corrections:
    def __init__(self, store: Store) -> None:
        self._store, self._graph = store, store.graph

    def _decisions(self) -> dict[str, Decision]:
        return {own.subject: own for own in self._graph.decisions() if own.action == CORRECTION}

    def _listed(self) -> Iterator[Corrected]:
        applied = self._graph.applied_corrections()
        for key, decision in sorted(self._decisions().items(), key=lambda pair: pair[1].made_at):
            own = Correction.of(decision)
            action: Literal["add", "change", "reject"] = "add" if not own.old else "change" if own.new else "reject"
            old, new = (tuple(end.name for end in ends or ()) for ends in (own.old, own.new))
            where, who = (own.document, own.scope.name if own.scope else ""), (decision.author, decision.reason)
            yield Corrected(key, action, *where, own.relation, old, new, *who, decision.made_at, key in applied)

    def all(self) -> list[Corrected]:
        """The oldest first."""
        with self._store.reading():
            return list(self._listed())

    def _one(self, correction_id: str) -> Corrected:
        if found := [own for own in self.all() if own.id == correction_id.strip().lower()]:
            return found[0]
        raise HeadworksError("error.no_correction", name=correction_id)

    def _record(self, correction: Correction, author: str, reason: str, replaced: str = "") -> Corrected:
        if not (author.strip() and reason.strip()):
            raise HeadworksError("error.no_reason")
        self._store.correct(correction.document, replaced, correction.decision(printable(author), printable(reason)))
        return self._one(correction.id)

    def _rejection(self, fact_id: str, action: str) -> tuple[Fact, Correction]:
        """A fact that a person made leads back to their correction."""
        with self._store.reading():
            if not (fact := self._graph.fact(fact_id)):
                raise HeadworksError("error.no_fact", name=fact_id)
            if "correction" in fact.attributes:
                return fact, Correction.of(self._decisions()[fact.attributes["correction"]])
            if fact.relation not in ontology.correctable(action) and not (fact.by_model and action == "reject"):
                raise HeadworksError(f"error.cannot_{action}", name=fact.relation)
            read = self._store.extracted(fact.source.document_id)
        row = read.rows[int(fact.id.rpartition("-")[2])]
        old, document = (read.ends[row.subject], read.ends[row.object]), (fact.source.document, fact.source.document_id)
        is_alone = len(read.alike(old, row.relation)) == 1
        return fact, Correction(*document, read.ends.get(row.scope), row.relation, old, None, row.marks, is_alone)

    def reject(self, fact_id: str, *, author: str, reason: str) -> Corrected:
        """`fact_id` is as `show` gives it."""
        fact, own = self._rejection(fact_id, "reject")
        earlier = fact.attributes.get("correction", "")
        return self._record(replace(own, new=None), author, reason, earlier) if own.old else self.undo(earlier)

    def change(self, fact_id: str, to: str, *, author: str, reason: str) -> Corrected:
        """Give a fact another object; or another subject, where the object is the scheme."""
        fact, own = self._rejection(fact_id, "change")
        subject, target = next(filter(None, (own.new, own.old)))
        new = (_end(subject.kind, to), target) if fact.object.id == fact.scope else (subject, _end(target.kind, to))
        return self._record(replace(own, new=new), author, reason, fact.attributes.get("correction", ""))

    def _scope(self, about: Hit, relation: str, within: str | None) -> tuple[str, Fact]:
        """The one statement that can hold the new fact, or none, with a fact from its document."""
        facts = [*self._graph.facts(subject=about.id), *self._graph.facts(target=about.id)]
        read = {document.id for document in self._store.documents() if document.kind != "triples"}
        facts = [fact for fact in facts if fact.source.document_id in read]
        if facts and not ontology.is_scoped(relation):
            return "", facts[0]
        if within:
            outer = find(self._graph, within)
            scopes = {outer.id, *(fact.scope for fact in self._graph.facts(subject=outer.id))}
            facts = [fact for fact in facts if fact.scope in scopes]
        by_scope = {fact.scope: fact for fact in facts if fact.scope}
        if not by_scope:
            raise HeadworksError("error.no_statement", name=about.name)
        statements = hits_of(self._graph, [self._graph.entities(entity_id=scope)[0] for scope in by_scope])
        cited = [
            replace(h, where=f"{(s := by_scope[h.id].source).document} {s.locator.text('zh')}") for h in statements
        ]
        scope = only(about.name, cited, "error.several_statements").id
        return scope, by_scope[scope]

    def add(
        self, subject: str, relation: str, target: str, *, within: str | None = None, author: str, reason: str
    ) -> Corrected:
        """Add to what a document says of an entity. `within` picks one of several statements, or its work."""
        names = [own for own in ontology.relations_called(relation) if own in ontology.correctable("add")]
        if not names:
            raise HeadworksError("error.cannot_add", name=relation, choices=", ".join(ontology.correctable("add")))
        with self._store.reading():
            # The geology is the subject, and it is the scheme that is known.
            is_turned = ontology.is_statement(ontology.ends(names[0])[0][1])
            kinds = {
                ends[is_turned]: (name, ends[not is_turned]) for name in names for ends in ontology.ends(name)[::-1]
            }
            about = find(self._graph, target if is_turned else subject, kinds)
            relation, kind = kinds[about.kind]
            scope, fact = self._scope(about, relation, within)
            read = self._store.extracted(fact.source.document_id)
            known = next((read.ends[own] for own in self._graph.merges.members(about.id) if own in read.ends), None)
        ends = known or _end(about.kind, about.name), _end(kind, subject if is_turned else target)
        document, new = (fact.source.document, fact.source.document_id), ends[::-1] if is_turned else ends
        return self._record(Correction(*document, read.ends.get(scope), relation, None, new), author, reason)

    def undo(self, correction_id: str) -> Corrected:
        """Forget a correction. Returns what it was."""
        own = self._one(correction_id)
        self._store.correct(own.document, own.id, None)
        return own
