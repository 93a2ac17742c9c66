"""Which clause each correction to a rule is for, and whether it still holds there.

A correction records the wording that its author saw. It follows that wording into a new edition, under any title or
number, and lapses once the clause or its tables say something else.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import NamedTuple

from headworks.compliance.encoding import decoded
from headworks.compliance.rules import Rule
from headworks.graph.editions import last_of_line
from headworks.graph.model import Decision, Entity, content_id
from headworks.messages import Message, Wording
from headworks.text.folding import name_key

# The decisions that bear on rules
CORRECTION, CONFIRMATION, PACK = "rule", "rules-confirmed", "rule-pack"


@dataclass(frozen=True)
class Basis:
    """A clause as it stands in one document. `tables` is a digest of those that it has or refers to.

    It `is_alone` if no other clause there has its wording.
    """

    document_id: str = ""
    document: str = ""
    clause: str = ""
    text: str = ""
    tables: str = ""
    is_alone: bool = False

    def as_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    def wording(self) -> tuple[str, str]:
        return name_key(self.text), self.tables

    def says_the_same(self, other: "Basis") -> bool:
        """The same bytes say the same, even if a later release reads them a little differently."""
        if self.document_id == other.document_id:
            return self.clause == other.clause
        return self.wording() == other.wording()


def bases_of(document_id: str, document: str, clauses: Sequence[Entity]) -> dict[str, Basis]:
    """Return each of a document's clauses as it stands, by its id."""
    bases = {
        own.id: Basis(document_id, document, own.name, own.attributes["text"], own.attributes.get("tables", ""))
        for own in clauses
    }
    wordings = Counter(own.wording() for own in bases.values())
    return {key: replace(own, is_alone=wordings[own.wording()] == 1) for key, own in bases.items()}


@dataclass(frozen=True)
class RuleCorrection:
    """What a person did to a clause's rules. `rule` is None if they only took some away.

    One that no longer `applies` is kept, and does again if its wording comes back.
    """

    id: str
    document: str
    document_id: str
    clause: str
    rule: Rule | None
    author: str
    reason: str
    made_at: str
    applies: bool

    def summary(self) -> Message:
        if self.rule is None:
            return Message.of("history.rule_removed", document=self.document, clause=self.clause)
        said = Wording(self.rule.sentence("zh"), self.rule.sentence("en"))
        return Message.of("history.rule", document=self.document, clause=self.clause, rule=said)

    def signature(self) -> Message:
        """Return who made it, and why."""
        return Message.of(
            "rule.signature",
            author=self.author or Message.of("rule.no_author"),
            reason=self.reason or Message.of("rule.no_reason"),
        )


@dataclass(frozen=True)
class Amendment:
    """A stored correction, decoded."""

    decision: Decision

    @cached_property
    def basis(self) -> Basis:
        return Basis(**json.loads(self.decision.basis or "{}"))

    @property
    def is_incomplete(self) -> bool:
        return "tables" not in json.loads(self.decision.basis or "{}")

    @property
    def id(self) -> str:
        return content_id(self.decision.subject, self.decision.value)[:8]

    @property
    def order(self) -> int:
        return int(json.loads(self.decision.value)["order"])

    @property
    def replaces(self) -> list[str]:
        return list(json.loads(self.decision.value)["replaces"])

    @property
    def replaced_rules(self) -> dict[str, Rule]:
        """Return those of a pack or a confirmation that it replaces, which no store of read rules has."""
        return {name: decoded(data) for name, data in json.loads(self.decision.value).get("replaced", {}).items()}

    @cached_property
    def rule(self) -> Rule | None:
        data = json.loads(self.decision.value)["rule"]
        return decoded(data) if data else None

    def shown(self, *, applies: bool) -> RuleCorrection:
        own, basis = self.decision, self.basis
        where = basis.document or "?", basis.document_id, basis.clause or "?"
        return RuleCorrection(self.id, *where, self.rule, own.author, own.reason, own.made_at, applies)


class Placed(NamedTuple):
    clause_id: str
    amendment: Amendment
    holds: bool


def placed(
    amendments: Sequence[Amendment], clauses: Mapping[str, Basis], document_id: str, successors: Mapping[str, str]
) -> list[Placed]:
    """Return the corrections that bear on a document, whose `clauses` are given by their ids."""
    by_number, by_wording = defaultdict[str, list[str]](list), defaultdict[object, list[str]](list)
    for key, clause in clauses.items() if amendments else ():
        by_number[clause.clause].append(key)
        by_wording[clause.wording()].append(key)
    found = []
    for own in sorted(amendments, key=lambda own: (own.order, own.decision.made_at)):
        subject, basis = own.decision.subject, own.basis
        if subject not in clauses and last_of_line(successors, basis.document_id) != document_id:
            continue
        numbered = [key for key in dict.fromkeys((subject, *by_number[basis.clause])) if key in clauses]
        same = [key for key in numbered if clauses[key].says_the_same(basis)]
        moved = [key for key in by_wording[basis.wording()] if clauses[key].says_the_same(basis)]
        if same or (len(moved) == 1 and basis.is_alone):
            found.append(Placed((same or moved)[0], own, holds=True))
        elif numbered:
            found.append(Placed(numbered[0], own, holds=False))
    return found
