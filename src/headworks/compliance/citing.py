"""Outcomes, faults and entries as the findings, remarks and rows of a review, each with its sources."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from headworks.compliance.consistency.faults import Fault
from headworks.compliance.dossier import Dossier
from headworks.compliance.in_force import StandardClause, StandardRule
from headworks.compliance.judging.outcome import Outcome
from headworks.compliance.review import Finding, ReportRemark, SheetValue
from headworks.compliance.sheet.entries import SURE, Value
from headworks.compliance.sheet.pointing import number_id
from headworks.documents.model import Locator
from headworks.graph.model import content_id
from headworks.messages import Message
from headworks.text.folding import is_chinese

_FIELDS_IN_EVERY_ID = {
    *("sheet", "section", "paragraph", "file_line", "page", "ocr"),
    *("table", "label", "row", "column", "line", "correction"),
}


def _place_in_an_id(locator: Locator) -> str:
    """Stores keep departures under findings' ids, so this text must not change. A newer field counts only if set."""
    fields = [f"{name}={own!r}" for name, own in locator._asdict().items() if own or name in _FIELDS_IN_EVERY_ID]
    return f"Locator({', '.join(fields)})"


def id_under(finding: Finding, rule_id: str) -> str:
    """Return the id that a finding has if its rule has this one."""
    place = _place_in_an_id(finding.source.locator) if finding.source else ""
    required = finding.required if finding.working else ""
    case = finding.case if finding.source and finding.source.locator.table else ""
    return content_id(rule_id, finding.verdict, required, finding.found, case, place)


def finding_of(dossier: Dossier, clause: StandardClause, entry: StandardRule, outcome: Outcome) -> Finding:
    rule, value = entry.rule, outcome.value
    quotes = list({quote[:3]: quote for quote in reversed(outcome.quotes)}.values())[::-1]
    sources = [dossier.source(quote) for quote in quotes]
    grounds = [Message.of("review.of_the_report", what=quote.about or quote.words) for quote in quotes[1:]]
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
        ""
        if value is None
        else value.row
        if value.is_in_a_table
        else " ".join((*value.qualifiers, value.case)).strip(),
        outcome.working,
        outcome.reason,
        sources[0] if sources else None,
        entry.source,
        (*sources[1:], *filter(None, [entry.cell])),
        entry.correction,
        rule_id=entry.id,
        draft=entry.draft,
        checked_by=clause.check.by if clause.check else None,
        structure=outcome.structure,
        number=number_id(value.place, value.quote, value.start) if value else "",
        name=value.label if value else "",
        grounds=(*grounds, *([Message.of("review.of_the_standard", what=entry.cell.quote)] if entry.cell else [])),
        would_fail=outcome.failed and outcome.verdict != "fail" and not outcome.is_far_fetched,
        is_a_passage=outcome.is_silent and bool(sources),
    )
    return replace(finding, id=id_under(finding, entry.id))


def with_distinct_ids(findings: Iterable[Finding]) -> Iterator[Finding]:
    """One number may be judged for two structures."""
    seen = set()
    for own in findings:
        finding = replace(own, id=content_id(own.id, own.structure, own.number)) if own.id in seen else own
        seen.add(finding.id)
        yield finding


def remark_of(dossier: Dossier, fault: Fault) -> ReportRemark:
    first, *others = map(dossier.source, dict.fromkeys(fault.quotes))
    own_id = content_id(fault.message.key, fault.clause, *(repr(quote[:3]) for quote in fault.quotes))
    return ReportRemark(fault.message, fault.clause, first, (*others, *filter(None, [fault.limit])), own_id)


def sheet_values(dossier: Dossier, pointed: Sequence[Value]) -> Iterator[SheetValue]:
    numbers = {number_id(own.place, own.quote, own.start) for own in pointed}
    for value in sorted(
        (*dossier.sheet.values, *pointed), key=lambda own: (own.place, own.quote.locator.column, own.start)
    ):
        number = number_id(value.place, value.quote, value.start)
        if value.given_by is not None or number not in numbers:
            yield SheetValue(
                number,
                value.structure,
                value.label,
                value.parameter,
                f"{value.bound or ''}{value.quantity}",
                value.base,
                value.case,
                value.option,
                value.standing,
                value.certainty >= SURE,
                value.given_by,
                dossier.source(value.quote),
            )
