"""Schemes, read into the graph in the bridge-schemes paper's ontology, each with its carbon account."""

from fractions import Fraction
from functools import cache
from typing import Any

from headworks.documents.model import Document, Locator
from headworks.graph.extraction import Extraction
from headworks.graph.model import Entity
from headworks.learning.prose import add_triples
from headworks.learning.tagging import Reader, Tagger
from headworks.messages import HeadworksError, Language, say
from headworks.schemes.carbon.account import account
from headworks.schemes.carbon.factors import Factors
from headworks.schemes.carbon.gaps import has_a_gap_in_its_materials
from headworks.schemes.case import LISTS
from headworks.schemes.reading.case_sheet import read_cases
from headworks.schemes.reading.document import is_a_scheme, read_scheme
from headworks.schemes.reading.draft import Draft, Mention
from headworks.schemes.reading.passages import outline
from headworks.schemes.reading.tagged import further, is_not_adopted
from headworks.schemes.relations import GENRE, sentences
from headworks.text import knowledge
from headworks.text.folding import is_chinese
from headworks.text.quantities import decimal

# Raise this whenever a change makes the same document give another case.
_REVISION = 1
_factors = cache(Factors)


def version() -> str:
    return f"scheme-{_REVISION}+{knowledge.fingerprint('headworks.schemes')}"


def _add_carbon(extraction: Extraction, scheme: Entity, draft: Draft, language: Language, *, has_a_gap: bool) -> None:
    """With the built-in factors. A recommendation works it out again, with the user's."""
    made = account(draft.name.name, draft.materials, ("", ""), _factors())
    if not made.lines:
        return
    cited = draft.materials[0].evidence
    method = extraction.entity("carbon_method", say("carbon.method", language), cited)
    extraction.fact(scheme, "calculated_by", method, cited, scheme)
    for line in made.lines:
        factor, where = line.factor, cited._replace(locator=line.source.locator, quote=line.source.quote)
        name = f"{factor.name.text(language)} {decimal(factor.kgco2e)} kgCO2e/{factor.per}"
        about: dict[str, Any] = {
            "source": factor.source.text(language),
            "year": factor.year,
            "estimate": factor.estimate or None,
        }
        boundary = factor.boundary and factor.boundary.text(language)
        rate = extraction.entity("emission_factor", name, where, boundary=boundary, **about)
        influence = extraction.entity("carbon_influence", say(f"carbon.{line.stage}", language), where)
        parameter = extraction.entity("carbon_parameter", say("carbon.parameter", language, name=line.name), where)
        extraction.fact(
            method, "based_on", extraction.entity("carbon_rule", str(about["source"]), where), where, scheme
        )
        extraction.fact(method, "analyses", parameter, where, scheme, working=line.working, tco2e=float(line.tco2e))
        extraction.fact(parameter, "has_emission_factor", rate, where, scheme)
        extraction.fact(parameter, "corresponds_to", influence, where, scheme)
        extraction.fact(scheme, "influenced_by", influence, where, scheme)
    complete = made.complete and not has_a_gap
    total = f"{float(made.total_tco2e):.3f} tCO2e" + ("" if complete else say("carbon.incomplete_mark", language))
    result = extraction.entity("emissions", total, cited, (scheme.id,), complete=complete)
    extraction.fact(scheme, "results_in", result, cited, scheme)


def _add_works(extraction: Extraction, scheme: Entity, draft: Draft) -> None:
    """The project, and its division that the scheme builds."""
    whole = next(iter(draft.lists.get("project", ())), draft.name)
    part = next(iter(draft.lists.get("part", ())), Mention("", whole.evidence))
    project = extraction.entity("project", whole.name, whole.evidence)
    division = extraction.entity("division", f"{whole.name} {part.name}".strip(), part.evidence)
    extraction.fact(project, "contains", division, whole.evidence, scheme)
    extraction.fact(division, "uses_scheme", scheme, draft.name.evidence, scheme)
    for mention in draft.lists.get("environment", ()):
        extraction.fact(division, "set_in", extraction.entity("environment", *mention[:2]), mention.evidence, scheme)
    # With several firms, the document does not say whose its people are.
    firms = draft.lists.get("organizations", [])
    for member in draft.lists.get("members", ()) if len(firms) == 1 else ():
        ends = extraction.entity("member", *member[:2]), extraction.entity("organization", *firms[0][:2])
        extraction.fact(ends[0], "member_of", ends[1], firms[0].evidence, scheme)


def _add_mention(extraction: Extraction, scheme: Entity, field: str, mention: Mention, /, **attributes: Any) -> None:
    relation, kind = LISTS[field]
    thing = extraction.entity(kind, mention.name, mention.evidence)
    first, second = (thing, scheme) if kind == "geology" else (scheme, thing)
    extraction.fact(first, relation, second, mention.evidence, scheme, **attributes)


def _add(extraction: Extraction, draft: Draft, *, has_a_gap: bool) -> Entity:
    scheme = extraction.statement("scheme", draft.name.name, draft.name.evidence, has_a_gap=has_a_gap or None)
    language: Language = "zh" if is_chinese(draft.name.name) else "en"
    for field in LISTS:
        for order, mention in enumerate(draft.lists.get(field, ()), 1):
            own = {"detail": mention.detail, "key": mention.key, "order": order if field == "steps" else None}
            _add_mention(extraction, scheme, field, mention, field=field, **own)
    for field, figure in draft.figures.items():
        value = Fraction(figure.value)
        feature = extraction.entity("feature", f"{say(f'case.{field}', language)} {decimal(value)}", figure.evidence)
        extraction.fact(
            scheme,
            "has_feature",
            feature,
            figure.evidence,
            scheme,
            field=field,
            value=str(value),
            detail=figure.working,
        )
    for order, item in enumerate(draft.materials, 1):
        material = extraction.entity("building_material", item.title, item.evidence)
        extraction.fact(scheme, "consumes", material, item.evidence, scheme, order=order, **item.attributes())
    _add_works(extraction, scheme, draft)
    _add_carbon(extraction, scheme, draft, language, has_a_gap=has_a_gap)
    return scheme


def extract(
    document: Document, extraction: Extraction, tagger: Tagger | None, reader: Reader | None, *, is_known: bool
) -> bool:
    """False if it proves to be no scheme. `is_known` if its title or the user has said that it is one."""
    drafts, has_a_gap = read_cases(document, extraction), has_a_gap_in_its_materials(document)
    if not drafts:
        draft = read_scheme(document, extraction)
        if not is_known and not is_a_scheme(draft):
            return False
        lacking = [name for name in ("method", "machinery", "members", "risks", "environment") if not draft.lists[name]]
        if len(lacking) == 5 and not draft.materials:
            raise HeadworksError("error.empty_scheme")
        lacking += ["materials"] * (not draft.materials) + ["span_m"] * ("span_m" not in draft.figures)
        for name in lacking:
            extraction.notice(f"scheme_without_{name}", Locator())
        scheme = _add(extraction, draft, has_a_gap=has_a_gap)
        for field, mention in further(outline(document), tagger, draft.lists) if tagger else ():
            _add_mention(extraction, scheme, field, mention, by="model")
        if reader:
            prose = [sentence for sentence in sentences(document) if not is_not_adopted(sentence.evidence.quote)]
            add_triples(GENRE, prose, reader, extraction, scheme)
    for draft in drafts:
        _add(extraction, draft, has_a_gap=has_a_gap)
    return True
