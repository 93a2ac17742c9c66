"""Which entities are one thing: spelling variants, and those that a person has accepted. No stored row is changed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product

from headworks.graph.model import Decision
from headworks.graph.names import Named, bar, spelling

SAME, DIFFERENT = "same", "different"


class Merges:
    """Each group is known by its first member: one with a chainage, and then the one that most documents name."""

    def __init__(self, entities: Sequence[Named], decisions: Iterable[Decision]) -> None:
        self.entities = {entity.id: entity for entity in entities}
        self.decided = {(d.subject, d.value): d for d in decisions if d.action in (SAME, DIFFERENT)}
        self.groups: dict[str, list[Named]] = {}
        spelt: dict[tuple[str, ...], list[Named]] = defaultdict(list)
        for entity in entities:
            spelt[entity.kind, spelling(entity.name), entity.office, entity.chainage].append(entity)
        self.variants = [(own[0], other) for own in spelt.values() for other in own[1:]]
        accepted = [pair for pair, decision in self.decided.items() if decision.action == SAME]
        present = [(self.entities[a], self.entities[b]) for a, b in accepted if {a, b} <= self.entities.keys()]
        for first, second in (*present, *self.variants):
            if not self.are_one(first, second) and not self.obstacle(first, second):
                group = [*self.group(first), *self.group(second)]
                group.sort(key=lambda own: (not own.chainage, -own.documents, -len(own.name), own.name, own.id))
                self.groups |= dict.fromkeys((own.id for own in group), group)

    def group(self, entity: Named) -> list[Named]:
        return self.groups.get(entity.id, [entity])

    def are_one(self, first: Named, second: Named) -> bool:
        return second in self.group(first)

    def obstacle(self, first: Named, second: Named) -> tuple[str, Named, Named] | None:
        """A bar, or "rejected", with the two members that it stands between."""
        for one, other in product(self.group(first), self.group(second)):
            decision = self.decided.get(pair_of(one, other))
            if cause := bar(one, other) or "rejected" * (decision is not None and decision.action == DIFFERENT):
                return cause, one, other
        return None

    def without(self, pair: tuple[str, str]) -> "Merges":
        """As they would be had one pair not been decided."""
        return Merges(list(self.entities.values()), (own for key, own in self.decided.items() if key != pair))

    def first(self, entity_id: str) -> str:
        return self.groups[entity_id][0].id if entity_id in self.groups else entity_id

    def members(self, entity_id: str) -> list[str]:
        return [own.id for own in self.groups[entity_id]] if entity_id in self.groups else [entity_id]


def pair_of(first: Named, second: Named) -> tuple[str, str]:
    """As a decision's subject and value."""
    return min(first.id, second.id), max(first.id, second.id)
