"""The graph as it is shown and exported: with the compliance paper's triples, which are derived from the rules."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from heapq import merge
from typing import Any

from headworks.graph.extraction import named_id
from headworks.graph.model import Entity, Fact, Source, content_id
from headworks.graph.queries import Graph
from headworks.text.folding import name_key

DERIVED_KINDS = ("object", "property", "limit", "precondition")
DERIVED_RELATIONS = ("includes", "must_have", "must_not_have", "compared_with", "relative_to", "provided_that")


def _triples_of(rule: Entity, source: Source) -> Iterator[Fact]:
    """A draft has none, since it may say what its clause does not."""
    from headworks.compliance.encoding import decoded
    from headworks.compliance.triples import triples

    for head, relation, tail, sign in (
        () if rule.attributes.get("doubts") else dict.fromkeys(triples(decoded(rule.attributes)))
    ):
        first, second = (Entity(named_id(*end), *end) for end in (head, tail))
        fact_id = f"{rule.id}-{content_id(source.document_id, first.id, relation, second.id)[:6]}"
        yield Fact(fact_id, first, relation, second, rule.id, {"comparison": sign} if sign else {}, source)


def derived_fact(graph: Graph, fact_id: str) -> Fact | None:
    """Return the triple that has this id, which begins with that of its rule."""
    wanted = fact_id.strip().lower()
    rule_id = wanted.partition("-")[0]
    rules = (own for own in graph.mentions(rule_id) if own[0].kind == "rule") if rule_id else ()
    return next((fact for mention in rules for fact in _triples_of(*mention) if fact.id == wanted), None)


class WithTriples(Graph):
    """It is for one use, since it keeps what it has derived."""

    def __init__(self, graph: Graph) -> None:
        vars(self).update(vars(graph))

    @cached_property
    def _triples(self) -> list[Fact]:
        return [fact for mention in Graph.mentions(self, kind="rule") for fact in _triples_of(*mention)]

    @cached_property
    def _ends(self) -> list[tuple[Entity, Source]]:
        """Return each end of a triple with where each document first has it, in the order of their ids."""
        found: dict[tuple[str, str], tuple[Entity, Source]] = {}
        for fact in self._triples:
            for end in (fact.subject, fact.object):
                found.setdefault((end.id, fact.source.document_id), (end, fact.source))
        return [found[key] for key in sorted(found)]

    @cached_property
    def _derived(self) -> dict[str, Entity]:
        return {entity.id: entity for entity, _ in reversed(self._ends)}

    def _may_be_derived(self, entity_id: str) -> bool:
        return all(own.kind in DERIVED_KINDS for own in Graph.entities(self, entity_id=entity_id))

    @staticmethod
    def _with_derived(stored: list[Entity], derived: list[Entity]) -> list[Entity]:
        return list({own.id: own for own in (*derived, *stored)}.values()) if derived else stored

    def entities(self, kind: str | None = None, entity_id: str | None = None) -> list[Entity]:
        stored = super().entities(kind, entity_id)
        if (entity_id and stored) or kind not in (None, *DERIVED_KINDS):
            return stored
        return self._with_derived(
            stored, [own for own in self._derived.values() if kind in (None, own.kind) and entity_id in (None, own.id)]
        )

    def starting(self, prefix: str) -> list[Entity]:
        return super().starting(prefix) or [own for key, own in self._derived.items() if key.startswith(prefix)]

    def search(self, text: str) -> list[Entity]:
        words = [name_key(word) for word in text.split()]
        stored = super().search(text)
        # The end of a triple has only words that its rule has.
        has_rules = any(own.kind == "rule" for own in stored)
        derived = (
            [own for own in self._derived.values() if all(word in name_key(own.name) for word in words)]
            if has_rules
            else []
        )
        return sorted(self._with_derived(stored, derived), key=lambda own: (len(own.name), own.name, own.id))

    def mentions(
        self, entity_id: str | None = None, kind: str | None = None, document: str | None = None, marked: str = ""
    ) -> Iterator[tuple[Entity, Source]]:
        stored = super().mentions(entity_id, kind, document, marked)
        if kind or document or marked or (entity_id and not self._may_be_derived(entity_id)):
            return stored
        derived = (own for own in self._ends if entity_id in (None, own[0].id))
        return merge(stored, derived, key=lambda own: own[0].id)

    def facts(self, **wanted: Any) -> Iterator[Fact]:
        yield from super().facts(**wanted)
        ends = [wanted[end] for end in ("subject", "target") if wanted.get(end)]
        if wanted.get("scope"):
            rules = (own for own in super().mentions(wanted["scope"]) if own[0].kind == "rule")
            derived = [fact for mention in rules for fact in _triples_of(*mention)]
        else:
            derived = self._triples if all(map(self._may_be_derived, ends)) else []
        for fact in derived:
            own = {"subject": fact.subject.id, "target": fact.object.id, "relation": fact.relation, "scope": fact.scope}
            if all(value in (None, own.get(key, fact.source.document_id)) for key, value in wanted.items()):
                yield fact

    def entity_counts(self) -> dict[str, int]:
        only_derived = (own.kind for key, own in self._derived.items() if not Graph.entities(self, entity_id=key))
        return dict(Counter(super().entity_counts()) + Counter(only_derived))

    def fact_counts(self) -> dict[str, int]:
        return dict(Counter(super().fact_counts()) + Counter(own.relation for own in self._triples))
