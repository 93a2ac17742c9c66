"""What a tagger says of a sentence: whom it addresses, and the words of each of its requirements."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import prod
from typing import Literal, NamedTuple, get_args

Sort = Literal["design", "builder", "method", "definition", "case"]
SORTS: tuple[Sort, ...] = get_args(Sort)
# The first five are the paper's Rprop. Each requirement has exactly one of them.
Role = Literal["limit", "feature", "judgement", "waiver", "lead", "cmp", "prop", "obj", "sobj", "ARprop", "Robj"]
ROLES: tuple[Role, ...] = get_args(Role)
DEMANDS = ROLES[:5]


class Span(NamedTuple):
    start: int
    end: int
    role: Role


@dataclass(frozen=True)
class Marking:
    """`links` has, for the index of a demand and that of another span, the chance that the span belongs to it.

    `chance` is that of these very spans, and `design_chance` that the sentence asks something of the design.
    """

    sort: Sort
    spans: tuple[Span, ...] = ()
    links: Mapping[tuple[int, int], float] = field(default_factory=dict)
    chance: float = 1.0
    design_chance: float = 0.0

    def demands(self) -> list[int]:
        return [n for n, span in enumerate(self.spans) if span.role in DEMANDS]

    def is_linked(self, demand: int, other: int) -> bool:
        return self.links.get((demand, other), 0) >= 0.5

    def linked_to(self, demand: int) -> list[Span]:
        return [span for n, span in enumerate(self.spans) if self.is_linked(demand, n)]

    def chance_of_links(self, demand: int) -> float:
        """Return the chance that all of a demand's links are right."""
        return prod(max(chance, 1 - chance) for (own, _), chance in self.links.items() if own == demand)
