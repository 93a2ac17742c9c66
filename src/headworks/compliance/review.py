"""A review, as an immutable value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from headworks.compliance.amendments import RuleCorrection
from headworks.compliance.packs import Checker
from headworks.compliance.rules import Rule, Severity
from headworks.graph.model import Source
from headworks.messages import Message

Verdict = Literal["fail", "missing", "manual", "pass", "not_applicable"]
WORST_FIRST: tuple[Verdict, ...] = ("fail", "missing", "manual", "pass", "not_applicable")


@dataclass(frozen=True)
class Departure:
    """A person's acceptance of a failure. The verdict stays "fail"."""

    author: str
    reason: str
    made_at: str


@dataclass(frozen=True)
class Finding:
    """One requirement, for one part and one load case.

    `source` is where the report has `found`; `sources` are all the others that the verdict rests on. `working` is
    the arithmetic, and `reason` says why a verdict is not a plain comparison. `words` is the clause's own sentence.
    `correction` says who wrote the rule and why, if it is not the standard's own. A `draft` failed a self-check, and
    its `source` is only the likeliest passage. `checked_by` says who has checked the rule, if anyone has.
    """

    id: str
    standard: str
    clause: str
    verdict: Verdict
    severity: Severity
    rule: Rule
    words: str
    required: str
    found: str
    case: str
    working: str
    reason: Message | None
    source: Source | None
    clause_source: Source
    sources: tuple[Source, ...]
    correction: RuleCorrection | None = None
    departure: Departure | None = None
    rule_id: str = ""
    draft: bool = False
    checked_by: Checker | None = None


@dataclass(frozen=True)
class ReportRemark:
    """A fault of the report itself. `clause` is empty where no clause is concerned."""

    message: Message
    clause: str
    source: Source
    sources: tuple[Source, ...] = ()


@dataclass(frozen=True)
class ProjectCondition:
    """`value` is None if it is unknown. `source` is None then, or if the user gave it."""

    name: str
    value: str | bool | None
    given: bool
    source: Source | None


@dataclass(frozen=True)
class Review:
    """`counts` are of findings. `clauses` counts each clause by its worst finding. `original` is the report.

    `remarks` are faults of the report, and `cautions` are about the rules and the decisions that it was judged by.
    """

    id: str
    report: str
    standards: tuple[str, ...]
    counts: Mapping[Verdict, int]
    clauses: Mapping[Verdict, int]
    findings: tuple[Finding, ...]
    remarks: tuple[ReportRemark, ...]
    conditions: tuple[ProjectCondition, ...]
    original: bytes = field(repr=False)
    cautions: tuple[Message, ...] = ()
