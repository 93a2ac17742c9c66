"""Adding, changing and rejecting facts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from headworks.compliance import amendments
from headworks.compliance.amendments import Amendment, RuleCorrection
from headworks.compliance.rulebook import rule_corrections
from headworks.emergency.manual.following import scale_of
from headworks.emergency.manual.levels import level_name
from headworks.graph import ontology
from headworks.graph.corrections import CORRECTION, Correction, End, Extracted
from headworks.graph.model import COPY_OF, FOLLOWS, Decision, Fact
from headworks.messages import HeadworksError, Message, Wording
from headworks.text.folding import fold, name_key, printable
from headworks.workspace.browsing import Hit, find, hits_of, only
from headworks.workspace.rule_triples import derived_fact
from headworks.workspace.topic import Topic

__all__ = ["Corrected", "Corrections", "RuleCorrection", "shown"]
_LEVELS = ("I", "II", "III", "IV")
# A work has one of each in a statement, so a second is a change to the first.
_SINGLE = ("has_value", "has_level")
_LINKED_BY_NAME = ("has_event", "has_factor")
_LONGEST_IN_A_SUMMARY = 60


@dataclass(frozen=True)
class Corrected:
    """`old` and `new` are a subject's name and an object's. One that no longer `applies` is kept, and may again.

    `document` and `document_id` are those of the edition that it was made on.
    """

    id: str
    action: Literal["add", "change", "reject"]
    document: str
    document_id: str
    within: str
    relation: str
    old: tuple[str, ...]
    new: tuple[str, ...]
    author: str
    reason: str
    made_at: str
    applies: bool

    def summary(self) -> Message:
        def brief(name: str) -> str:
            return name if len(name) <= _LONGEST_IN_A_SUMMARY else f"{name[:_LONGEST_IN_A_SUMMARY]}…"

        def triple(ends: tuple[str, ...]) -> Wording:
            labels = ontology.relation_label(self.relation, "zh"), ontology.relation_label(self.relation, "en")
            return Wording(*(f" ─{label}→ ".join(map(brief, ends)) for label in labels))

        return Message.of(f"history.{self.action}", old=triple(self.old), new=triple(self.new))

    def signature(self) -> Message:
        return Message.of("rule.signature", author=self.author, reason=self.reason)


def shown(decision: Decision, *, applies: bool) -> Corrected:
    own = Correction.of(decision)
    action: Literal["add", "change", "reject"] = "add" if not own.old else "change" if own.new else "reject"
    old, new = (tuple(end.name for end in ends or ()) for ends in (own.old, own.new))
    where = own.document, own.document_id, own.scope.name if own.scope else ""
    who = decision.author, decision.reason, decision.made_at
    return Corrected(decision.subject, action, *where, own.relation, old, new, *who, applies)


def _risk_value(name: str, label: Wording, manual: Extracted) -> str:
    if not re.fullmatch(r"\d{1,6}(?:\.\d{1,4})?", fold(name)):
        raise HeadworksError("error.not_a_number", name=label, value=name)
    value, scale = Decimal(fold(name)), scale_of(manual)
    if scale and not any(level.holds(value) for level in scale):
        ranges = ", ".join(f"{level.name} {level.interval[0]}" for level in scale)
        raise HeadworksError("error.off_the_scale", name=label, value=name, choices=ranges)
    return f"{value.normalize():f}"


def _end(kind: str, text: str, document: Extracted) -> End:
    """Return a new end of a fact, which the applications must be able to read."""
    name = printable(text).strip()
    label = Wording(ontology.kind_label(kind, "zh"), ontology.kind_label(kind, "en").capitalize())
    if not name:
        raise HeadworksError("error.empty_field", name=label)
    if kind == "risk_value":
        return End(kind, _risk_value(name, label, document))
    if kind in ("risk_level", "response_level"):
        own = [level.name for level in scale_of(document)] if kind == "risk_level" else []
        if level_name(name) not in (levels := list(dict.fromkeys((*own, *_LEVELS)))):
            raise HeadworksError("error.not_a_level", name=label, value=name, choices=", ".join(levels))
        return End(kind, level_name(name))
    return End(kind, name)


class Corrections(Topic):
    def _decisions(self) -> dict[str, Decision]:
        return {own.subject: own for own in self._graph.decisions(CORRECTION)}

    def all(self) -> list[Corrected]:
        """Those to facts, the oldest first."""
        with self._store.reading():
            applied, decisions = self._graph.applied_corrections(), self._graph.decisions(CORRECTION)
        return [shown(own, applies=own.subject in applied) for own in sorted(decisions, key=lambda own: own.made_at)]

    def to_rules(self) -> list[RuleCorrection]:
        """The oldest first."""
        with self._store.reading():
            return rule_corrections(self._graph)

    def lapsed(self) -> list[Corrected | RuleCorrection]:
        """Those to facts or to rules that no longer apply."""
        made: list[Corrected | RuleCorrection] = [*self.all(), *self.to_rules()]
        return [own for own in made if not own.applies]

    def _replace(self, old: list[str], new: list[Decision]) -> None:
        self._store.decisions.replace(CORRECTION, [*old, *(own.subject for own in new)], new)
        self._store.apply_corrections()
        self._store.summarise()

    def _is_named_there(self, correction: Correction, end: End) -> bool:
        """Whether the correction's statement has such a thing of its own, as the document was read."""
        current = self._store.lines.current_of(correction.document_id)
        if not end.key or self._store.document(current) is None:
            return False
        read = self._store.extracted(current)
        wanted = read.scope_of(correction), read.ids.get(end.key)
        return any((row.scope, row.object) == wanted for row in read.rows.values())

    def _renamed(self, earlier: Correction, now: End) -> Iterator[Decision]:
        """Yield anew each correction that hangs on what an earlier one had named, under its name now."""
        assert earlier.new is not None
        line = self._store.lines.current_of
        for decision in self._decisions().values():
            own = Correction.of(decision)
            subject = next(filter(None, (own.old, own.new)))[0]
            is_beside = own.scope == earlier.scope and line(own.document_id) == line(earlier.document_id)
            hangs_on_it = (not own.old or own.marks == FOLLOWS) and subject[:2] == earlier.new[1][:2] != now[:2]
            if is_beside and hangs_on_it and not self._is_named_there(own, subject):
                moved = replace(own, old=own.old and (now, own.old[1]), new=own.new and (now, own.new[1]))
                yield replace(decision, value=moved.decision("", "").value)

    def _record(self, correction: Correction, author: str, reason: str, replaced: str = "") -> Corrected:
        if not (author.strip() and reason.strip()):
            raise HeadworksError("error.no_reason")
        decisions = [correction.decision(printable(author), printable(reason))]
        if replaced and correction.new:
            decisions += self._renamed(Correction.of(self._decisions()[replaced]), correction.new[1])
        self._replace([replaced], decisions)
        return next(own for own in self.all() if own.id == correction.id)

    def _fact(self, fact_id: str, author: str, is_strict: bool) -> Fact:
        """An id from before someone's correction is refused, so that the second of two editors overwrites nothing."""
        if not (fact := self._graph.fact(fact_id) or derived_fact(self._graph, fact_id)):
            raise HeadworksError("error.no_fact", name=fact_id)
        if fact.id == fact_id.strip().lower():
            return fact
        if (earlier := self._decisions().get(fact.attributes.get("correction", ""))) is None:
            raise HeadworksError("error.no_fact", name=fact_id)
        if is_strict or earlier.author != author:
            who = {"author": earlier.author, "made_at": earlier.made_at}
            raise HeadworksError(
                "error.fact_changed", value=fact.object.name[:_LONGEST_IN_A_SUMMARY], id=fact.id, **who
            )
        return fact

    def _rejection(self, fact: Fact, action: str, read: Extracted) -> Correction:
        """A fact that a person made leads back to their correction, and a copy to the fact that it repeats."""
        if "correction" in fact.attributes and FOLLOWS not in fact.attributes:
            return Correction.of(self._decisions()[fact.attributes["correction"]])
        if fact.relation not in ontology.correctable(action) and not (fact.by_model and action == "reject"):
            label = Wording(ontology.relation_label(fact.relation, "zh"), ontology.relation_label(fact.relation, "en"))
            raise HeadworksError(f"error.cannot_{action}", name=label)
        where = fact.source.document, fact.source.document_id, read.ends.get(fact.scope), fact.relation
        if FOLLOWS in fact.attributes:
            subject = self._own_end(fact.subject.id, read) or End(fact.subject.kind, fact.subject.name)
            return Correction(*where, (subject, End(fact.object.kind, fact.object.name)), None, FOLLOWS)
        row = read.rows[fact.attributes.get(COPY_OF, int(fact.id.split("-")[1]))]
        old = read.ends[row.subject], read.ends[row.object]
        return Correction(*where, old, None, row.marks, is_alone=len(read.alike(old, row.relation)) == 1)

    def _own_end(self, entity_id: str, read: Extracted) -> End | None:
        return next((read.ends[own] for own in self._graph.merges.members(entity_id) if own in read.ends), None)

    @staticmethod
    def _made_by(fact: Fact) -> str:
        """Return the id of the correction that wrote a fact, if one did."""
        return "" if FOLLOWS in fact.attributes else str(fact.attributes.get("correction", ""))

    def reject(self, fact_id: str, *, author: str, reason: str, is_strict: bool = False) -> Corrected:
        """`fact_id` is as `show` gives it. Unless it `is_strict`, an id from before one's own correction will do."""
        with self._store.writing():
            fact = self._fact(fact_id, author, is_strict)
            own = self._rejection(fact, "reject", self._store.extracted(fact.source.document_id))
            if own.old:
                return self._record(replace(own, new=None), author, reason, self._made_by(fact))
            with self._store.decisions.withdrawn_by(author):
                return self._undo_fact(self._made_by(fact))

    def change(self, fact_id: str, to: str, *, author: str, reason: str, is_strict: bool = False) -> Corrected:
        """Give a fact another object; or another subject, where the object is the scheme."""
        with self._store.writing():
            fact = self._fact(fact_id, author, is_strict)
            read = self._store.extracted(fact.source.document_id)
            own = self._rejection(fact, "change", read)
            subject, target = next(filter(None, (own.new, own.old)))
            is_turned = fact.object.id == fact.scope
            new = (_end(subject.kind, to, read), target) if is_turned else (subject, _end(target.kind, to, read))
            if not own.old and own.relation in _LINKED_BY_NAME:
                own = replace(own, first_name=own.first_name or target.name)
            if own.marks == FOLLOWS and own.relation in _SINGLE:
                own = self._on_what_was_read(own, fact, read)
            return self._record(replace(own, new=new), author, reason, self._made_by(fact))

    def _on_what_was_read(self, own: Correction, fact: Fact, read: Extracted) -> Correction:
        """A level that a person gives stands in for the manual's, whatever then becomes of the value."""
        subjects = self._graph.merges.members(fact.subject.id)
        rows = (row for row in read.rows.values() if (row.scope, row.relation) == (fact.scope, fact.relation))
        if row := next((row for row in rows if row.subject in subjects), None):
            return replace(own, old=(read.ends[row.subject], read.ends[row.object]), marks=row.marks)
        return replace(own, old=None, marks="")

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
        with self._store.writing():
            # The geology is the subject, and it is the scheme that is known.
            is_turned = ontology.is_statement(ontology.ends(names[0])[0][1])
            kinds = {
                ends[is_turned]: (name, ends[not is_turned]) for name in names for ends in ontology.ends(name)[::-1]
            }
            about = find(self._graph, target if is_turned else subject, kinds)
            relation, kind = kinds[about.kind]
            scope, fact = self._scope(about, relation, within)
            beside = list(self._graph.facts(subject=about.id, relation=relation, scope=scope))
            if beside and relation in _SINGLE:
                standing = max(beside, key=lambda own: own.by_person)
                return self.change(standing.id, target, author=author, reason=reason)
            read = self._store.extracted(fact.source.document_id)
            known = self._own_end(about.id, read) or _end(about.kind, about.name, read)
            ends = known, _end(kind, subject if is_turned else target, read)
            if any(name_key(own.object.name) == name_key(ends[1].name) for own in beside):
                raise HeadworksError("error.already_said", name=ends[1].name[:_LONGEST_IN_A_SUMMARY])
            where = fact.source.document, fact.source.document_id, read.ends.get(scope), relation
            new = Correction(*where, None, ends[::-1] if is_turned else ends, fills_a_gap=relation in _SINGLE)
            return self._record(new, author, reason)

    def _undo_fact(self, correction_id: str) -> Corrected:
        own = next(own for own in self.all() if own.id == correction_id)
        correction = Correction.of(self._decisions()[correction_id])
        self._replace(
            [own.id], list(self._renamed(correction, correction.old[1])) if correction.old and correction.new else []
        )
        return own

    def undo(self, correction_id: str) -> Corrected | RuleCorrection:
        """Forget a correction to a fact or to a rule. Returns what it was."""
        wanted = correction_id.strip().lower()
        with self._store.writing():
            if wanted in self._decisions():
                return self._undo_fact(wanted)
            for own in (own for own in self.to_rules() if own.id == wanted):
                stored = self._graph.decisions(amendments.CORRECTION)
                self._store.decisions.change([one for one in stored if Amendment(one).id == wanted], [])
                return own
        raise HeadworksError("error.no_correction", name=correction_id)
