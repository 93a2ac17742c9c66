"""Clauses and their rules as they are in force, as immutable values."""

from dataclasses import dataclass, field
from typing import Literal

from headworks.compliance.amendments import Basis, RuleCorrection
from headworks.compliance.packs import Checker
from headworks.compliance.rules import ClauseSort, Doubt, Rule
from headworks.graph.model import Decision, Source
from headworks.messages import Message

EVERY_RULE = "all"
# As much of a rule's id as is shown. Within one clause, that tells it from the others.
SHORT_ID = 6
Understanding = Literal["wholly", "partly", "not"]


@dataclass(frozen=True)
class Check:
    """Who checked a clause's rules: a person here, or whoever made the `pack` that they come from."""

    by: Checker
    author: str = ""
    made_at: str = ""
    pack: str = ""


@dataclass(frozen=True)
class StandardRule:
    """`words` is its sentence, `source` its paragraph, and `cell` the table's cell that gave its limit.

    It is `corrected` if it is a person's and not the standard's own. `correction` then says whose, and why.
    It is a `draft`, and gives no verdict, while it has `doubts`.
    """

    id: str
    rule: Rule
    words: str
    source: Source
    cell: Source | None = None
    correction: RuleCorrection | None = None
    doubts: tuple[Doubt, ...] = ()
    corrected: bool = field(init=False)
    draft: bool = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "corrected", self.correction is not None)
        object.__setattr__(self, "draft", bool(self.doubts))


@dataclass(frozen=True)
class StandardClause:
    """`replaced` are the ids of rules that were corrected, and `stale` of those that the standard no longer gives.

    It `has_a_gap` if part of it could not be read. Only a rule that a person has written can then be passed.
    `corrections` has those that have lapsed too. `decisions` are those that hold, as they are stored, and `lapsed`
    the others. `uncorrected` are its rules before them. `not_in_pack` are the numbers for want of which a pack's
    rules do not apply. `headings` are those of its chapter and its section.
    """

    id: str
    standard: str
    number: str
    text: str
    source: Source
    rules: tuple[StandardRule, ...]
    basis: Basis = field(repr=False)
    replaced: tuple[str, ...] = ()
    stale: tuple[str, ...] = ()
    has_a_gap: bool = False
    corrections: tuple[RuleCorrection, ...] = ()
    decisions: tuple[Decision, ...] = field(default=(), repr=False)
    lapsed: tuple[Decision, ...] = field(default=(), repr=False)
    sort: ClauseSort = "design"
    is_numeric: bool = False
    headings: tuple[str, ...] = field(default=(), repr=False)
    check: Check | None = None
    not_in_pack: tuple[str, ...] = ()
    numbers: frozenset[str] = field(default=frozenset(), repr=False)
    uncorrected: tuple[StandardRule, ...] = field(default=(), repr=False)
    confirmations: tuple[Decision, ...] = field(default=(), repr=False)
    understood: Understanding = field(init=False)

    def __post_init__(self) -> None:
        manual = {entry.draft or entry.rule.type() == "manual" for entry in self.rules}
        object.__setattr__(self, "understood", "partly" if len(manual) > 1 else "not" if True in manual else "wholly")

    def is_mandatory(self) -> bool:
        return any(entry.rule.severity == "mandatory" for entry in self.rules)

    def has_drafts(self) -> bool:
        return any(entry.draft for entry in self.rules)

    def urgency(self) -> tuple[bool, bool, bool]:
        """Return its place in the order in which to check clauses: the mandatory first, and then the numeric."""
        return self.sort != "design", not self.is_mandatory(), not self.is_numeric


@dataclass(frozen=True)
class Rulebook:
    """`understood` counts the clauses whose requirements all became trusted rules, some did, and none did.

    `numbers` are the standards' own, with their editions.
    """

    standards: tuple[str, ...]
    understood: dict[Understanding, int]
    clauses: tuple[StandardClause, ...]
    cautions: tuple[Message, ...] = ()
    numbers: tuple[str, ...] = ()
