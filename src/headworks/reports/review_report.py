"""A review as a report: failures and discrepancies, a short list to check, the profiles, and a counted appendix."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from headworks.compliance.review import Finding, Review
from headworks.messages import Language, say
from headworks.reports import review_wording as wording
from headworks.reports.model import Block, Citations, Content, Fields, Grid, Report, Section, Sentence, Text

_MOST_CLAUSES_LISTED = 60


class _Writer:
    def __init__(self, review: Review, language: Language) -> None:
        self._review, self._language, self.cite = review, language, Citations(language)

    def say(self, key: str, /, **values: object) -> str:
        return say(f"review.{key}", self._language, **values)

    def _row(self, finding: Finding) -> tuple[Content, ...]:
        language = self._language
        clause = [self.cite(finding.clause, finding.clause_source), Text(say(f"severity.{finding.severity}", language))]
        clause += [Text(finding.standard)] if len(self._review.standards) > 1 else []
        found = [Text(wording.about(finding)), self.cite(wording.explanation(finding, language), finding.source)]
        if finding.verdict == "fail":
            found += [self.cite(*ground) for ground in wording.grounds(finding, language)]
        elif finding.verdict in ("missing", "manual") and finding.source and finding.source.quote != finding.found:
            key = "likely_passage" if finding.is_a_passage else "passage"
            found.append(self.cite(self.say(key, quote=wording.placed(finding.source, language)), finding.source))
        return tuple(clause), (Text(wording.requirement(finding, language)),), tuple(own for own in found if own.text)

    def findings(self, name: str, findings: Sequence[Finding]) -> Iterator[Section]:
        if findings:
            headers = tuple(map(self.say, ("clause", "requirement", "in_the_report")))
            grid = Grid(headers, (2, 6, 6), tuple(map(self._row, findings)))
            yield Section(self.say("counted", name=name, count=len(findings)), (grid,))

    def remarks(self) -> Iterator[Section]:
        rows = tuple(
            (
                (Text(remark.message.text(self._language)),),
                tuple(self.cite(wording.placed(own, self._language), own) for own in (remark.source, *remark.sources)),
            )
            for remark in self._review.remarks
        )
        if rows:
            heading = self.say("counted", name=self.say("remarks"), count=len(rows))
            yield Section(heading, (Grid((self.say("remark"), self.say("quote")), (1, 1), rows),))

    def profiles(self) -> Iterator[Section]:
        confirmed = {own.structure: own for own in self._review.confirmed}
        blocks: list[Block] = []
        for structure, conditions in groupby(self._review.conditions, lambda own: own.structure):
            name = wording.structure_name(structure, self._language)
            own = confirmed.get(structure)
            blocks.append(
                Sentence(
                    self.say("confirmed", name=name, author=own.author or "?", made_at=own.made_at)
                    if own
                    else self.say("unconfirmed", name=name)
                )
            )
            rows = ((c.name, (self.cite(wording.condition_value(c, self._language), c.source),)) for c in conditions)
            blocks.append(Fields(tuple(rows)))
        if blocks:
            yield Section(self.say("conditions"), (*blocks, Sentence(self.say("how_to_override"))))

    def appendix(self) -> Iterator[Section]:
        rows = []
        for verdict, findings in wording.the_rest(self._review).items():
            clauses = list(dict.fromkeys(own.clause for own in findings))
            listed = say("report.list", self._language).join(clauses[:_MOST_CLAUSES_LISTED])
            listed += "…" if len(clauses) > _MOST_CLAUSES_LISTED else ""
            name = self.say("counted", name=say(f"verdict.{verdict}", self._language), count=len(findings))
            rows.append((name, (Text(listed),)))
        if rows:
            yield Section(self.say("appendix"), (Fields(tuple(rows)), Sentence(self.say("all_in_excel"))))

    def body(self) -> Iterator[Section]:
        """One verdict that a person has filtered for is listed in full."""
        review = self._review
        verdict = (review.filter and review.filter.verdict) or "fail"
        yield from self.findings(say(f"verdict.{verdict}", self._language), wording.with_verdict(review, verdict))
        if review.filter and review.filter.verdict:
            yield from self.profiles()
            return
        yield from self.remarks()
        if review.is_a_design_report:
            yield from self.findings(self.say("to_check"), wording.to_check(review))
            yield from (*self.profiles(), *self.appendix())


def review_report(review: Review, language: Language) -> Report:
    writer, tone = _Writer(review, language), wording.tone(review)
    provisos = (Sentence(own, is_warning=True) for own in wording.provisos(review, language))
    counted = [Sentence(wording.summary(review, language), is_warning=tone != "clear")] if review.standards else []
    sections = (Section(writer.say("overview"), (*counted, *provisos)), *writer.body())
    title, subtitle = wording.headline(review, language), wording.subtitle(review, language)
    return Report(language, title, subtitle, tone, sections, writer.cite.sources(), writer.say("footer"))
