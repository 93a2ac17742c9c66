"""A review as a report: failures first, then whatever could not be checked, and only then what complies."""

from collections.abc import Iterator
from typing import Literal

from headworks.compliance.review import Finding, ProjectCondition, Review, Verdict
from headworks.documents.notices import GAP_KEYS
from headworks.graph.model import Source
from headworks.messages import Language, say
from headworks.reports.model import Block, Citations, Content, Fields, Grid, Report, Section, Sentence, Text

_BY_SEVERITY = ("mandatory", "required", "recommended")


def _unchecked(review: Review) -> int:
    gaps = [own for own in review.remarks if own.message.key in GAP_KEYS]
    return review.counts["missing"] + review.counts["manual"] + len(gaps)


def headline(review: Review, language: Language) -> str:
    """Never "complies" while anything is unchecked."""
    counts = review.counts
    unchecked = _unchecked(review)
    key = "failed" if counts["fail"] else "unchecked" if not counts["pass"] else "incomplete" if unchecked else "passed"
    accepted = sum(finding.departure is not None for finding in review.findings)
    said = say(f"review.{key}", language, fail=counts["fail"], unchecked=unchecked)
    return said + say("review.accepted", language, count=accepted) * bool(accepted)


def summary(review: Review, language: Language) -> str:
    counts = {str(verdict): count for verdict, count in review.counts.items()}
    return say("review.summary", language, all=sum(counts.values()), checked=counts["pass"] + counts["fail"], **counts)


def requirement(finding: Finding, language: Language) -> str:
    """While it is unknown which of a table's cells applies, none of them is shown."""
    is_unread = finding.draft or finding.rule.type() == "manual" or (finding.rule.table and not finding.required)
    said = finding.words if is_unread else finding.rule.sentence(language)
    if finding.correction is None:
        return said
    return say("rule.signed", language, rule=said, who=finding.correction.signature().text(language))


def explanation(finding: Finding, language: Language) -> str:
    is_unread = finding.rule.type() == "manual" and finding.verdict == "manual" and not finding.draft
    if finding.draft and finding.source and finding.reason:
        return say("review.likely_passage", language, quote=finding.source.quote, reason=finding.reason.text(language))
    reason = finding.reason.text(language) if finding.reason and not is_unread else ""
    accepted = say("review.departure", language, **vars(finding.departure)) if finding.departure else ""
    is_ocr = any(own.locator.ocr for own in (finding.source, finding.clause_source, *finding.sources) if own)
    parts = finding.working or finding.found, reason, say("review.by_ocr", language) * is_ocr, accepted
    return say("review.then", language).join(filter(None, parts))


def condition_value(condition: ProjectCondition, language: Language) -> str:
    value = condition.value
    text = value if isinstance(value, str) else say(f"review.{str(value).lower()}_value", language)
    return say("review.given", language, value=text) if condition.given else text


def worst_first(review: Review, verdict: Verdict) -> list[Finding]:
    found = [finding for finding in review.findings if finding.verdict == verdict]
    return sorted(found, key=lambda finding: _BY_SEVERITY.index(finding.severity)) if verdict == "fail" else found


class _Writer:
    def __init__(self, review: Review, language: Language) -> None:
        self._review, self._language, self.cite = review, language, Citations(language)
        self._has_doubts = any(finding.source for finding in review.findings if finding.verdict == "manual")

    def say(self, key: str, /, **values: object) -> str:
        return say(f"review.{key}", self._language, **values)

    def _row(self, finding: Finding) -> tuple[Content, ...]:
        clause = [self.cite(finding.clause, finding.clause_source)]
        if finding.rule.type() != "manual" or finding.severity == "mandatory":
            clause.append(Text(say(f"severity.{finding.severity}", self._language)))
        if len(self._review.standards) > 1:
            clause.append(Text(finding.standard))
        asked = (Text(requirement(finding, self._language)),)
        if finding.verdict == "manual" and not self._has_doubts:
            return tuple(clause), asked
        found = [self.cite(explanation(finding, self._language), finding.source), Text(finding.case)]
        if finding.verdict == "fail":
            found += [self.cite(self.say("also", quote=_brief(s, self._language)), s) for s in finding.sources]
        return tuple(clause), asked, tuple(text for text in found if text.text)

    def findings(self, verdict: Verdict) -> Iterator[Section]:
        if rows := tuple(map(self._row, worst_first(self._review, verdict))):
            headers = tuple(map(self.say, ("clause", "requirement", "in_the_report")))[: len(rows[0])]
            heading = self.say("counted", name=say(f"verdict.{verdict}", self._language), count=len(rows))
            yield Section(heading, (Grid(headers, (2, 6, 6) if len(headers) == 3 else (2, 12), rows),))

    def remarks(self) -> Iterator[Section]:
        rows = tuple(
            (
                (Text(remark.message.text(self._language)),),
                tuple(
                    self.cite(_placed(source, self._language), source) for source in (remark.source, *remark.sources)
                ),
            )
            for remark in self._review.remarks
        )
        if rows:
            heading = self.say("counted", name=self.say("remarks"), count=len(rows))
            yield Section(heading, (Grid((self.say("remark"), self.say("quote")), (1, 1), rows),))

    def conditions(self) -> Iterator[Section]:
        conditions = self._review.conditions
        rows = tuple((c.name, (self.cite(condition_value(c, self._language), c.source),)) for c in conditions)
        blocks: tuple[Block, ...] = Fields(rows), Sentence(self.say("how_to_override"))
        yield from [Section(self.say("conditions"), blocks)] if rows else []


def _placed(source: Source, language: Language) -> str:
    """A bare cell says little without its table. A notice of the file quotes nothing, and so gives its place."""
    if not source.quote:
        return source.locator.text(language) or source.document
    return f"{source.locator.label} · {source.quote}" if source.locator.label else source.quote


def _brief(source: Source, language: Language) -> str:
    quote = _placed(source, language)
    return quote if len(quote) <= 40 else f"{quote[:39]}…"


def review_report(review: Review, language: Language) -> Report:
    writer, counts = _Writer(review, language), review.counts
    unchecked = _unchecked(review) > 0 or not counts["pass"]
    tone: Literal["act", "ask", "clear"] = "act" if counts["fail"] else "ask" if unchecked else "clear"
    cautions = (Sentence(own.text(language), is_warning=True) for own in review.cautions)
    sections = (
        Section(writer.say("overview"), (Sentence(summary(review, language), is_warning=tone != "clear"), *cautions)),
        *writer.findings("fail"),
        *writer.remarks(),
        *writer.findings("missing"),
        *writer.findings("manual"),
        *writer.conditions(),
        *writer.findings("pass"),
        *writer.findings("not_applicable"),
    )
    against = say("report.list", language).join(review.standards)
    subtitle = writer.say("subtitle", report=review.report, standards=against)
    title = headline(review, language)
    return Report(language, title, subtitle, tone, sections, writer.cite.sources(), writer.say("footer"))
