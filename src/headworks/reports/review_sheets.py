"""A review as a list of findings to filter and tick off."""

from headworks.compliance.review import WORST_FIRST, Finding, Review
from headworks.graph.model import Source
from headworks.messages import Language, say
from headworks.reports.model import Sheet, citation
from headworks.reports.review_report import condition_value, explanation, headline, requirement, summary, worst_first

_FILLS = {"fail": "F9D9D4", "missing": "FCEBC8", "manual": "D6E4F5", "pass": "DCEFDD"}
_FINDINGS = {"verdict": 12, "severity": 12, "clause": 9, "requirement": 44, "required": 16, "found": 16, "case": 20}
_FINDINGS |= {"working": 40, "place": 30, "quote": 44, "other_sources": 44, "standard": 24}


def review_sheets(review: Review, language: Language) -> list[Sheet]:
    def said(key: str) -> str:
        return say(f"review.{key}", language)

    def headed(**widths: int) -> dict[str, int]:
        return {said(key): width for key, width in widths.items()}

    def cited(source: Source | None) -> list[str]:
        return [source.locator.text(language), source.quote] if source else ["", ""]

    def row(f: Finding) -> list[str]:
        return [
            *(say(f"verdict.{f.verdict}", language), say(f"severity.{f.severity}", language), f.clause),
            *(requirement(f, language), f.required, f.found, f.case, explanation(f, language), *cited(f.source)),
            *("\n".join(citation(source, language) for source in (f.clause_source, *f.sources)), f.standard),
        ]

    about = say("review.subtitle", language, report=review.report, standards=" / ".join(review.standards))
    overview = [[headline(review, language)], [about], [summary(review, language)]]
    overview += [*([own.text(language)] for own in review.cautions), [said("footer")]]
    findings = [row(finding) for verdict in WORST_FIRST for finding in worst_first(review, verdict)]
    fills = {say(f"verdict.{verdict}", language): colour for verdict, colour in _FILLS.items()}
    remarks = [[remark.message.text(language), *cited(remark.source)] for remark in review.remarks]
    conditions = [[c.name, condition_value(c, language), *cited(c.source)] for c in review.conditions]
    return [
        Sheet(said("findings"), headed(**_FINDINGS), findings, fills),
        Sheet(said("overview"), headed(overview=110), overview),
        Sheet(said("remarks"), headed(remark=60, place=34, quote=60), remarks),
        Sheet(said("conditions"), headed(condition=28, found=20, place=34, quote=60), conditions),
    ]
