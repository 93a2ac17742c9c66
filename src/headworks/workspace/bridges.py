"""The files that go with bridge schemes: bills, tables of factors, and projects. None of them is stored."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from headworks.documents.model import Document, condensed
from headworks.graph.model import Evidence, Source, content_id
from headworks.messages import HeadworksError, Message, in_file
from headworks.text.folding import name_key
from headworks.workspace.topic import AnyPath

if TYPE_CHECKING:
    from headworks.schemes.carbon.account import Account
    from headworks.schemes.carbon.factors import EmissionFactor, Factors
    from headworks.schemes.case import Case
    from headworks.schemes.project import Project

_MOST_CHOICES = 12


def check_are_not_negative(factors: Sequence["EmissionFactor"]) -> None:
    """A negative factor would take carbon off every total that it is in."""
    for factor in factors:
        if factor.kgco2e < 0:
            raise HeadworksError("error.negative_factor", name=Message.of("field.kgco2e"), material=factor.name)


def factors_from(
    path: AnyPath | None, region: str | None, year: int | None, entered: Sequence["EmissionFactor"] = ()
) -> "Factors":
    """A file's factors override those `entered` under the same name."""
    from headworks.documents.reading import open_document
    from headworks.documents.respelling import Respelt
    from headworks.schemes.carbon.factor_table import read_factors
    from headworks.schemes.carbon.factors import Factors

    if not path:
        return Factors(entered, region, year)
    with in_file(path):
        document, content = open_document(Path(path))
        own, notices = read_factors(
            Respelt(document, are_amounts=True).document.whole(), content_id(document.name, content)
        )
        check_are_not_negative(own)
    named = {name_key(factor.name.zh) for factor in own}
    kept = (factor for factor in entered if name_key(factor.name.zh) not in named)
    return Factors([*own, *kept], region, year, [notice.about(document.name) for notice in condensed(notices)])


def account_of(
    document: Document, content: bytes, book: "Factors", column: str | None = None, sheets: Sequence[str] = ()
) -> "Account":
    from headworks.documents.respelling import Respelt
    from headworks.schemes.carbon.account import account
    from headworks.schemes.carbon.bill import read_bill
    from headworks.schemes.carbon.gaps import with_gaps

    respelt, origin = Respelt(document, are_amounts=True), (document.name, content_id(document.name, content))

    def as_written(evidence: Evidence) -> Evidence:
        return evidence._replace(quote=respelt.as_written(evidence.quote, evidence.locator))

    try:
        bill = read_bill(respelt.document, column=column, sheets=sheets)
    except HeadworksError as error:
        if error.message.key == "error.no_bill" and (gaps := respelt.document.gaps):
            raise gaps[0].refusal() from error
        raise
    made = account(document.name, (replace(own, evidence=as_written(own.evidence)) for own in bill.items), origin, book)
    used = {line.factor for line in made.lines}
    return replace(
        with_gaps(made, respelt.document, origin, sheets),
        repeats=tuple(Source(*origin, *as_written(evidence)) for evidence in dict.fromkeys(bill.repeats)),
        unread=bill.unread,
        unused_factors=tuple(factor.name.zh for factor in book.own if factor.cell and factor not in used),
    )


def carbon(
    quantities: AnyPath,
    *,
    factors: AnyPath | None = None,
    region: str | None = None,
    year: int | None = None,
    column: str | None = None,
    sheets: Sequence[str] = (),
    entered: Sequence["EmissionFactor"] = (),
) -> "Account":
    """The carbon account of a bill. `column` and `sheets` settle which quantities are meant.

    `entered` are a store's own factors, as `Workspace.bills().emission_factors()` gives them.
    """
    from headworks.documents.reading import open_document

    book = factors_from(factors, region, year, entered)
    with in_file(quantities):
        return account_of(*open_document(Path(quantities)), book, column, sheets)


def project_of(project: AnyPath | Mapping[str, Any]) -> "Project":
    """A project file's table of factors is found from the file's own folder."""
    from headworks.documents.reading import load_text
    from headworks.schemes.project import parse_project, project_from

    if isinstance(project, Mapping):
        return project_from(project)
    with in_file(project):
        read = parse_project(load_text(Path(project)))
    return replace(read, factors=read.factors and str(Path(project).parent / read.factors))


def factors_named_by(project: AnyPath) -> Path | None:
    """Return the table of factors that a project's file names, which is one of a comparison's inputs too."""
    factors = project_of(project).factors
    return Path(factors) if factors else None


def find(cases: Sequence["Case"], name: str) -> "Case":
    key = name_key(name)
    exact = [case for case in cases if key in (case.id, name_key(case.name), name_key(case.source.document))]
    found = exact or [case for case in cases if key in name_key(f"{case.name}\0{case.source.document}")]
    if not found:
        raise HeadworksError("error.no_scheme" if cases else "error.no_schemes", name=name)
    if len(found) > 1:
        choices = "".join(f"\n  {case.id}  {case.name}" for case in found[:_MOST_CHOICES])
        raise HeadworksError(
            "error.several_schemes", name=name, choices=choices + "\n  …" * (len(found) > _MOST_CHOICES)
        )
    return found[0]
