"""Which entities are one thing: spelling variants, and those that a person has accepted. No stored row is changed."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import product

from headworks.graph.model import Decision
from headworks.graph.names import Named, bar, spelling

SAME, DIFFERENT = "same", "different"
# The decision that a merged pair goes by one member's name. Its subject is both ids, and its value that member's.
GOES_BY = "goes-by"


def spelt_alike(entities: Iterable[Named]) -> list[list[Named]]:
    spelt: dict[tuple[str, ...], list[Named]] = defaultdict(list)
    for entity in entities:
        spelt[entity.kind, spelling(entity.name), entity.office, entity.chainage].append(entity)
    return [own for own in spelt.values() if len(own) > 1]


class Merges:
    """Each group is known by its first member: one with a chainage, and then the one that most documents name.

    It needs only the `involved` entities: the variants, and those that a decision names. `everyone` gives the rest.
    """

    def __init__(
        self, involved: Iterable[Named], decisions: Iterable[Decision], everyone: Callable[[], Iterable[Named]]
    ) -> None:
        self._decisions = list(decisions)
        self.involved, self._everyone = {entity.id: entity for entity in sorted(involved)}, everyone
        self.decided = {(d.subject, d.value): d for d in self._decisions if d.action in (SAME, DIFFERENT)}
        self.groups: dict[str, list[Named]] = {}
        self.variants = [(own[0], other) for own in spelt_alike(self.involved.values()) for other in own[1:]]
        accepted = [pair for pair, decision in self.decided.items() if decision.action == SAME]
        present = [(self.involved[a], self.involved[b]) for a, b in accepted if {a, b} <= self.involved.keys()]
        for first, second in (*present, *self.variants):
            if not self.are_one(first, second) and not self.obstacle(first, second):
                group = [*self.group(first), *self.group(second)]
                group.sort(key=lambda own: (not own.chainage, -own.documents, -len(own.name), own.name, own.id))
                self.groups |= dict.fromkeys((own.id for own in group), group)
        choices = sorted((own for own in self._decisions if own.action == GOES_BY), key=lambda own: own.made_at)
        chosen = (self.involved[own.value] for own in choices if own.value in self.groups)
        # For a group's first, the name that a person last chose for the group.
        self.names = {self.first(own.id): own.name for own in chosen}

    @cached_property
    def entities(self) -> dict[str, Named]:
        """All that can be merged."""
        return {entity.id: entity for entity in self._everyone()}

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
        others = (own for key, own in self.decided.items() if key != pair)
        return Merges(self.involved.values(), others, self._everyone)

    def first(self, entity_id: str) -> str:
        return self.groups[entity_id][0].id if entity_id in self.groups else entity_id

    def members(self, entity_id: str) -> list[str]:
        return [own.id for own in self.groups[entity_id]] if entity_id in self.groups else [entity_id]


def pair_of(first: Named, second: Named) -> tuple[str, str]:
    """As a decision's subject and value."""
    return min(first.id, second.id), max(first.id, second.id)
