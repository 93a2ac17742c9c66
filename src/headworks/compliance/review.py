"""A review, as an immutable value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from headworks.compliance.amendments import RuleCorrection
from headworks.compliance.packs import Checker
from headworks.compliance.rules import Rule, Severity
from headworks.compliance.sheet.marks import Standing
from headworks.graph.model import Source
from headworks.messages import Message

Verdict = Literal["fail", "missing", "manual", "pass", "not_applicable"]
WORST_FIRST: tuple[Verdict, ...] = ("fail", "missing", "manual", "pass", "not_applicable")
UNCHECKED: tuple[Verdict, ...] = ("missing", "manual")
BY_SEVERITY: tuple[Severity, ...] = ("mandatory", "required", "recommended")
MOST_TO_CHECK = 40


@dataclass(frozen=True)
class Departure:
    """A person's acceptance of a failure, which stays "fail"; or their word that something was misread."""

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

    `number` is the id of the report's number that was compared, and `name` the report's words for it. `grounds` say
    what each of the `sources` is. It `would_fail` if its value is the one meant and its conditions hold. Its source
    `is_a_passage` if that is only the likeliest one. `misread` says who marked it so, which makes it "manual".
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
    structure: str = ""
    number: str = ""
    name: str = ""
    grounds: tuple[Message, ...] = ()
    would_fail: bool = False
    is_a_passage: bool = False
    misread: Departure | None = None


@dataclass(frozen=True)
class ReportRemark:
    """A fault of the report itself. `clause` is empty where no clause is concerned. A notice of a file has no `id`."""

    message: Message
    clause: str
    source: Source
    sources: tuple[Source, ...] = ()
    id: str = ""


@dataclass(frozen=True)
class ProjectCondition:
    """A field of a structure's profile. `value` is None if it is unknown. `source` is None then, or if it was given."""

    name: str
    value: str | bool | None
    given: bool
    source: Source | None
    structure: str = ""
    options: tuple[str, ...] = ()
    is_yes_or_no: bool = False


@dataclass(frozen=True)
class Structure:
    """`works` is its type in the catalogue."""

    name: str
    works: str


@dataclass(frozen=True)
class ConfirmedProfile:
    structure: str
    author: str
    made_at: str


@dataclass(frozen=True)
class SheetValue:
    """A row of the data sheet. With a `base`, its `value` is a height above that or a multiple of it.

    `number` is the id by which to point at it. `given_by` names whoever did, and is None for the reader's own.
    """

    number: str
    structure: str
    name: str
    parameter: str
    value: str
    base: str
    case: str
    option: str
    standing: Standing
    is_sure: bool
    given_by: str | None
    source: Source


@dataclass(frozen=True)
class Filter:
    """None lets any through. An empty `structure` is the project as a whole."""

    verdict: Verdict | None = None
    severity: Severity | None = None
    structure: str | None = None


@dataclass(frozen=True)
class Review:
    """`counts` are of findings. `clauses` counts each clause by its worst finding. `original` is the report.

    `remarks` are faults of the report, and `cautions` are about the rules and the decisions that it was judged by.
    `to_check` has the ids of the findings that a person should look at first. `conditions` are the profiles,
    `values` is the data sheet, and `misread` are the remarks that a person has struck out. `given` are the conditions
    that people gave. With a `filter`, it has only some of its findings, but the counts of them all.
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
    files: tuple[str, ...] = ()
    structures: tuple[Structure, ...] = ()
    values: tuple[SheetValue, ...] = ()
    to_check: tuple[str, ...] = ()
    confirmed: tuple[ConfirmedProfile, ...] = ()
    misread: tuple[ReportRemark, ...] = ()
    is_a_design_report: bool = True
    given: Mapping[str, str | bool] = field(default_factory=dict)
    filter: Filter | None = None

    def discrepancies(self) -> list[ReportRemark]:
        """Return the remarks on what the report says, without the notices on how its files were read."""
        return [own for own in self.remarks if own.id]

    def has_checked_something(self) -> bool:
        return self.is_a_design_report and self.counts["pass"] + self.counts["fail"] > 0
