"""A rule as it was read: with the words that it came from, and whatever the self-checks found."""

from dataclasses import dataclass, replace

from headworks.compliance.rules import Doubt, Rule
from headworks.graph.model import Evidence


@dataclass(frozen=True)
class CitedRule:
    """`evidence` is the clause's words, and `cell` the table's, where a table gave the limit.

    It is a draft if it has `doubts`. `chance` is the tagger's, that its sentence was read rightly.
    """

    rule: Rule
    evidence: Evidence
    sentence: str
    cell: Evidence | None = None
    doubts: tuple[Doubt, ...] = ()
    chance: float = 1.0

    def doubted(self, *doubts: Doubt) -> "CitedRule":
        return replace(self, doubts=tuple(dict.fromkeys((*self.doubts, *doubts))))
