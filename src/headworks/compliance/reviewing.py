"""A report and a rulebook, to a review."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import replace

from headworks.compliance.in_force import Rulebook, StandardClause, StandardRule
from headworks.compliance.judging import faults
from headworks.compliance.judging.gaps import Gaps
from headworks.compliance.judging.judge import Judge
from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.judging.project import settles
from headworks.compliance.report.statements import Statements
from headworks.compliance.review import WORST_FIRST, Finding, ProjectCondition, ReportRemark, Review, Verdict
from headworks.conditions.logic import Comparison, leaves
from headworks.documents.model import Document, Locator, condensed
from headworks.documents.respelling import Respelt
from headworks.graph.model import Evidence, Source, content_id
from headworks.messages import HeadworksError, Message
from headworks.text.folding import is_chinese

_FIELDS_IN_EVERY_ID = {
    *("sheet", "section", "paragraph", "file_line", "page", "ocr"),
    *("table", "label", "row", "column", "line", "correction"),
}


def _counted(verdicts: Iterable[Verdict]) -> dict[Verdict, int]:
    counted = Counter(verdicts)
    return {verdict: counted[verdict] for verdict in WORST_FIRST}


def _place_in_an_id(locator: Locator) -> str:
    """Stores keep departures under findings' ids, so this text must not change. A newer field counts only if set."""
    fields = [f"{name}={own!r}" for name, own in locator._asdict().items() if own or name in _FIELDS_IN_EVERY_ID]
    return f"Locator({', '.join(fields)})"


def id_under(finding: Finding, rule_id: str) -> str:
    """Return the id that a finding has if its rule has this one."""
    place = _place_in_an_id(finding.source.locator) if finding.source else ""
    required = finding.required if finding.working else ""
    return content_id(rule_id, finding.verdict, required, finding.found, finding.case, place)


class _Citer:
    def __init__(self, report: Respelt, content: bytes) -> None:
        self._report, name = report, report.document.name
        self._document = name, content_id(name, content)

    def source(self, evidence: Evidence) -> Source:
        return Source(*self._document, evidence.locator, self._report.as_written(evidence.quote, evidence.locator))

    def finding(self, clause: StandardClause, entry: StandardRule, outcome: Outcome) -> Finding:
        rule, sources = entry.rule, [self.source(evidence) for evidence in dict.fromkeys(outcome.evidence)]
        # A table's limit depends on the conditions, so it is not shown while those are unknown.
        required = "" if rule.table or entry.draft else rule.requirement("zh" if is_chinese(entry.words) else "en")
        finding = Finding(
            "",
            clause.standard,
            clause.number,
            outcome.verdict,
            rule.severity,
            rule,
            entry.words,
            outcome.required or required,
            outcome.found,
            outcome.case,
            outcome.working,
            outcome.reason,
            sources[0] if sources else None,
            entry.source,
            (*sources[1:], *filter(None, [entry.cell])),
            entry.correction,
            rule_id=entry.id,
            draft=entry.draft,
            checked_by=clause.check.by if clause.check else None,
        )
        return replace(finding, id=id_under(finding, entry.id))

    def remark(self, fault: faults.Fault) -> ReportRemark:
        first, *others = map(self.source, fault.evidence)
        return ReportRemark(fault.message, fault.clause, first, (*others, *filter(None, [fault.limit])))

    def conditions(self, judge: Judge) -> Iterator[ProjectCondition]:
        for leaf, answer in judge.applicability.asked.items():
            value = (answer.found or None) if isinstance(leaf, Comparison) else answer.truth
            is_given = answer.truth is not None and answer.evidence is None
            yield ProjectCondition(leaf.name, value, is_given, answer.evidence and self.source(answer.evidence))


def _unused(judge: Judge, book: Rulebook, given: Mapping[str, str | bool], may_be_unused: Set[str]) -> list[Message]:
    """A condition that is mistyped must not pass for one that took effect. One that was kept may have lost its rule."""
    asked = {leaf: None for clause in book.clauses for entry in clause.rules for leaf in leaves(entry.rule.when)}
    unused = [name for name, value in given.items() if not any(settles(name, value, leaf) for leaf in asked)]
    for name in (own for own in unused if own not in may_be_unused):
        value = given[name]
        shown = value if isinstance(value, str) else Message.of(f"review.{str(value).lower()}_value")
        choices = "、".join(dict.fromkeys(leaf.name for leaf in asked if judge.applicability.is_asked(leaf)))
        raise HeadworksError("error.unused_condition", name=name, value=shown, choices=choices)
    return [Message.of("review.unused_condition", name=name) for name in unused]


def _of_corrections(book: Rulebook) -> Iterator[Message]:
    """Yield what no finding would show: that a rule was taken away, or that a correction has lapsed."""
    for clause in book.clauses:
        for own in clause.corrections:
            about = {"standard": clause.standard, "clause": clause.number, "who": own.signature()}
            if not own.applies:
                yield Message.of("review.lapsed_rule", **about)
            elif own.rule is None:
                yield Message.of("review.removed_rule", **about)


def _of_packs(book: Rulebook) -> Iterator[Message]:
    for pack in dict.fromkeys(own.check.pack for own in book.clauses if own.check and own.check.by == "model"):
        yield Message.of("review.model_checked", name=pack)


def review(
    document: Document,
    content: bytes,
    book: Rulebook,
    given: Mapping[str, str | bool],
    may_be_unused: Set[str] = frozenset(),
    *,
    all_clauses: bool = False,
) -> Review:
    """Unless `all_clauses` are asked for, those that only define, give a method or address the builder are left out."""
    left_out = Counter(clause.sort for clause in book.clauses if clause.sort != "design" and not all_clauses)
    whole_book = book
    book = replace(book, clauses=tuple(clause for clause in book.clauses if clause.sort not in left_out))
    counts = {sort: left_out[sort] for sort in ("definition", "method", "builder")}
    of_the_others = [Message.of("review.left_out", **counts)] if left_out else []
    respelt = Respelt(document)
    report, gaps, citer = Statements(respelt.document), Gaps(respelt.document), _Citer(respelt, content)
    judge = Judge(report, book.standards, given)
    unused = _unused(judge, whole_book, given, may_be_unused)
    judged = [(clause, gaps.allowed_for(clause, judge.outcomes(clause.rules))) for clause in book.clauses]
    findings = [citer.finding(clause, *pair) for clause, pairs in judged for pair in pairs]
    notices = condensed(respelt.document.notices)
    of_the_file = (ReportRemark(own.message, "", citer.source(Evidence(own.locator, ""))) for own in notices)
    return Review(
        content_id(document.name, content),
        document.name,
        book.standards,
        _counted(finding.verdict for finding in findings),
        _counted(min((outcome.verdict for _, outcome in pairs), key=WORST_FIRST.index) for _, pairs in judged),
        tuple(findings),
        (*of_the_file, *map(citer.remark, faults.find(report, judge.lookup, judged))),
        tuple(dict.fromkeys(citer.conditions(judge))),
        content,
        (*book.cautions, *_of_corrections(book), *_of_packs(book), *of_the_others, *unused),
    )
