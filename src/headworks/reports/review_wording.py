"""The sentences in which a review is told, on the page and in every file."""

from collections.abc import Iterator
from typing import Literal

from headworks.compliance.review import BY_SEVERITY, UNCHECKED, WORST_FIRST, Finding, ProjectCondition, Review, Verdict
from headworks.documents.notices import GAP_KEYS
from headworks.graph.model import Source
from headworks.messages import Language, say

LONGEST_QUOTE = 160


def cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def _unchecked(review: Review) -> int:
    gaps = [own for own in review.remarks if own.message.key in GAP_KEYS]
    return review.counts["missing"] + review.counts["manual"] + len(gaps)


def tone(review: Review) -> Literal["act", "ask", "clear"]:
    if review.counts["fail"] or review.discrepancies():
        return "act"
    return "ask" if _unchecked(review) or not review.has_checked_something() else "clear"


def headline(review: Review, language: Language) -> str:
    """It never says that a report complies while anything is unchecked."""
    if not review.is_a_design_report:
        return say("review.no_report", language)
    counts, unchecked = review.counts, _unchecked(review)
    key = "failed" if counts["fail"] else "unchecked" if not counts["pass"] else "incomplete" if unchecked else "passed"
    said = say(f"review.{key if review.standards else 'by_itself'}", language, fail=counts["fail"], unchecked=unchecked)
    if accepted := [own for own in review.findings if own.departure]:
        said += say("review.accepted", language, count=len(accepted))
    if discrepancies := review.discrepancies():
        said += say("review.and_discrepancies", language, count=len(discrepancies))
    return said


def summary(review: Review, language: Language) -> str:
    counts = {str(verdict): count for verdict, count in review.counts.items()}
    return say("review.summary", language, all=sum(counts.values()), checked=counts["pass"] + counts["fail"], **counts)


def subtitle(review: Review, language: Language) -> str:
    files, standards = (say("report.list", language).join(own) for own in (review.files, review.standards))
    return say("review.subtitle", language, report=files, standards=standards) if standards else files


def structure_name(name: str, language: Language) -> str:
    return name or say("review.whole_project", language)


def condition_value(condition: ProjectCondition, language: Language) -> str:
    value = condition.value
    text = value if isinstance(value, str) else say(f"review.{str(value).lower()}_value", language)
    return say("review.given", language, value=text) if condition.given else text


def provisos(review: Review, language: Language) -> Iterator[str]:
    """Yield what a reader of a file must know of it: its filter, what people corrected, and the cautions."""
    between = say("report.list", language)
    if wanted := review.filter:
        parts = (
            wanted.verdict and say(f"verdict.{wanted.verdict}", language),
            wanted.severity and say(f"severity.{wanted.severity}", language),
        )
        structure = None if wanted.structure is None else structure_name(wanted.structure, language)
        yield say("review.filtered", language, filter=between.join(filter(None, (*parts, structure))))
    if review.given:
        answers = (
            f"{name} = {own if isinstance(own, str) else say(f'review.{str(own).lower()}_value', language)}"
            for name, own in review.given.items()
        )
        yield say("review.corrected_conditions", language, conditions=between.join(answers))
    if pointed := [
        f"{own.structure} {own.name} = {own.value}".strip() for own in review.values if own.given_by is not None
    ]:
        yield say("review.corrected_values", language, values=between.join(pointed))
    yield from (own.text(language) for own in review.cautions)


def requirement(finding: Finding, language: Language) -> str:
    """While it is unknown which of a table's cells applies, none of them is shown."""
    is_unread = finding.draft or finding.rule.type() == "manual" or (finding.rule.table and not finding.required)
    said = finding.words if is_unread else finding.rule.sentence(language)
    if finding.correction is None:
        return said
    return say("rule.signed", language, rule=said, who=finding.correction.signature().text(language))


def explanation(finding: Finding, language: Language) -> str:
    """Return what was found, the arithmetic and the reason. The clause of a rule for a person speaks for itself."""
    is_unread = finding.rule.type() == "manual" and finding.verdict == "manual" and not finding.draft
    reason = finding.reason.text(language) if finding.reason and (not is_unread or finding.misread) else ""
    found = " ".join(filter(None, (finding.name, finding.working or finding.found)))
    accepted = say("review.departure", language, **vars(finding.departure)) if finding.departure else ""
    is_ocr = any(own.locator.ocr for own in (finding.source, finding.clause_source, *finding.sources) if own)
    parts = found, reason, say("review.by_ocr", language) if is_ocr else "", accepted
    return say("review.then", language).join(filter(None, parts))


def about(finding: Finding) -> str:
    """Return the structure and the load case that a finding is for."""
    is_in_the_case = finding.structure in finding.case
    return finding.case if is_in_the_case else f"{finding.structure} {finding.case}".strip()


def grounds(finding: Finding, language: Language) -> Iterator[tuple[str, Source]]:
    """Yield each further source of a finding, with what it is."""
    for ground, source in zip(finding.grounds, finding.sources, strict=True):
        yield cut(ground.text(language), LONGEST_QUOTE // 2), source


def placed(source: Source, language: Language) -> str:
    """A bare cell says little without its table. A notice of the file quotes nothing, and so gives its place."""
    if not source.quote:
        return source.locator.text(language) or source.document
    quote = cut(source.quote, LONGEST_QUOTE)
    return f"{source.locator.text(language)} · {quote}" if source.locator.table else quote


def with_verdict(review: Review, verdict: Verdict) -> list[Finding]:
    found = [finding for finding in review.findings if finding.verdict == verdict]
    is_ranked = verdict == "fail" or verdict in UNCHECKED
    return sorted(found, key=lambda finding: BY_SEVERITY.index(finding.severity)) if is_ranked else found


def worst_first(review: Review) -> list[Finding]:
    return [finding for verdict in WORST_FIRST for finding in with_verdict(review, verdict)]


def to_check(review: Review) -> list[Finding]:
    by_id = {finding.id: finding for finding in review.findings}
    return [by_id[key] for key in review.to_check]


def the_rest(review: Review) -> dict[Verdict, list[Finding]]:
    """Return, by their verdicts, the findings that are neither failures nor on the list to check."""
    listed = set(review.to_check)
    rest = {
        verdict: [own for own in review.findings if own.verdict == verdict and own.id not in listed]
        for verdict in WORST_FIRST[1:]
    }
    return {verdict: own for verdict, own in rest.items() if own}
