"""A review as a workbook: every finding, to filter and tick off, and the data sheet."""

from headworks.compliance.catalogue import catalogue
from headworks.compliance.review import Finding, Review, SheetValue
from headworks.graph.model import Source
from headworks.messages import Language, say
from headworks.reports import review_wording as wording
from headworks.reports.model import Sheet, citation

_FILLS = {"fail": "F9D9D4", "missing": "FCEBC8", "manual": "D6E4F5", "pass": "DCEFDD"}
_FINDINGS = {"verdict": 12, "severity": 12, "clause": 9, "requirement": 44, "required": 16, "found": 16, "case": 20}
_FINDINGS |= {"working": 40, "place": 30, "quote": 44, "other_sources": 44, "standard": 24, "structure": 16}
_VALUES = {"structure": 16, "value_name": 34, "parameter": 16, "found": 16, "base": 16, "load_case": 22, "option": 16}
_VALUES |= {"standing": 12, "reading": 16, "place": 34, "quote": 60}


def parameter_name(key: str, language: Language) -> str:
    """Return the catalogue's name for a parameter, or nothing for one that it lacks."""
    names = own.names if (own := catalogue().parameters.get(key)) else ("",)
    return key.replace("_", " ") if own and language == "en" else names[0]


def reading(value: SheetValue, language: Language) -> str:
    """Return who read a value, if a person did, or that the reading is not sure."""
    if value.given_by is not None:
        return say("review.pointed", language, author=value.given_by or "?")
    return "" if value.is_sure else say("review.unsure", language)


def review_sheets(review: Review, language: Language) -> list[Sheet]:
    def said(key: str) -> str:
        return say(f"review.{key}", language)

    def headed(**widths: int) -> dict[str, int]:
        return {said(key): width for key, width in widths.items()}

    def cited(source: Source | None) -> list[str]:
        if source is None:
            return ["", ""]
        return [citation(source, language) if len(review.files) > 1 else source.locator.text(language), source.quote]

    def of_a_finding(own: Finding) -> list[str]:
        others = (f"{ground} — {citation(source, language)}" for ground, source in wording.grounds(own, language))
        return [
            *(say(f"verdict.{own.verdict}", language), say(f"severity.{own.severity}", language), own.clause),
            *(
                wording.requirement(own, language),
                own.required,
                own.found,
                own.case,
                wording.explanation(own, language),
            ),
            *(
                *cited(own.source),
                "\n".join((citation(own.clause_source, language), *others)),
                own.standard,
                own.structure,
            ),
        ]

    def of_a_value(own: SheetValue) -> list[str]:
        return [
            *(wording.structure_name(own.structure, language), own.name, parameter_name(own.parameter, language)),
            *(own.value, own.base, own.case, own.option, say(f"standing.{own.standing}", language)),
            *(reading(own, language), *cited(own.source)),
        ]

    lines = wording.headline(review, language), wording.subtitle(review, language), wording.summary(review, language)
    overview = [[line] for line in (*lines, *wording.provisos(review, language), said("footer"))]
    fills = {say(f"verdict.{verdict}", language): colour for verdict, colour in _FILLS.items()}
    remarks = [[remark.message.text(language), *cited(remark.source)] for remark in review.remarks]
    conditions = [
        [
            own.name,
            wording.condition_value(own, language),
            *cited(own.source),
            wording.structure_name(own.structure, language),
        ]
        for own in review.conditions
    ]
    order = {own.name: n for n, own in enumerate(review.structures)}
    values = sorted(review.values, key=lambda own: order.get(own.structure, len(order)))
    return [
        Sheet(said("findings"), headed(**_FINDINGS), list(map(of_a_finding, wording.worst_first(review))), fills),
        Sheet(said("overview"), headed(overview=110), overview),
        Sheet(said("remarks"), headed(remark=60, place=34, quote=60), remarks),
        Sheet(said("conditions"), headed(condition=28, found=20, place=34, quote=60, structure=16), conditions),
        Sheet(said("data_sheet"), headed(**_VALUES), list(map(of_a_value, values))),
    ]
