"""Clauses' findings, kept between reviews of a report, so that a correction redoes only what it bears on."""

from collections.abc import Sequence
from dataclasses import dataclass

from headworks.compliance import citing
from headworks.compliance.dossier import Dossier
from headworks.compliance.in_force import StandardClause
from headworks.compliance.judging.branches import Judged
from headworks.compliance.judging.judge import Judge, Questions
from headworks.compliance.review import Finding, SheetValue
from headworks.compliance.sheet.entries import Value
from headworks.compliance.sheet.pointing import Pointed


@dataclass(frozen=True)
class JudgedClause:
    """It holds for as long as its `questions` have the same answers."""

    clause: StandardClause
    outcomes: list[Judged]
    findings: list[Finding]
    questions: Questions


class Recall:
    """It has the last review of one dossier. Clauses are known by identity, so a new rulebook starts afresh."""

    def __init__(self, dossier: Dossier) -> None:
        self.dossier, self._pointed = dossier, list[Pointed]()
        self._clauses: dict[int, JudgedClause] = {}
        self._values: tuple[SheetValue, ...] | None = None

    def start(self, pointed: Sequence[Pointed]) -> None:
        """A number that someone points at may bear on any clause."""
        if list(pointed) != self._pointed:
            self._pointed, self._clauses, self._values = list(pointed), {}, None

    def _judged(self, clause: StandardClause, judge: Judge) -> JudgedClause:
        if (kept := self._clauses.get(id(clause))) and judge.answers_alike(kept.questions):
            return kept
        outcomes, questions = judge.outcomes(clause)
        outcomes = self.dossier.gaps.allowed_for(clause, outcomes)
        findings = [citing.finding_of(self.dossier, clause, *pair) for pair in outcomes]
        return JudgedClause(clause, outcomes, findings, questions)

    def judged(self, clauses: Sequence[StandardClause], judge: Judge) -> list[JudgedClause]:
        self._clauses = {id(clause): self._judged(clause, judge) for clause in clauses}
        return list(self._clauses.values())

    def sheet_values(self, pointed: Sequence[Value]) -> tuple[SheetValue, ...]:
        if self._values is None:
            self._values = tuple(citing.sheet_values(self.dossier, pointed))
        return self._values
