"""The library's schemes as a report and as data, and one of them as sheets to edit."""

from collections.abc import Iterator
from typing import Any

from headworks.messages import Language, say
from headworks.reports.account_report import account_sections, tonnes
from headworks.reports.model import Citations, Content, Fields, Grid, Report, Section, Sentence, Sheet, Text
from headworks.schemes.carbon.items import Item
from headworks.schemes.case import ALSO, FIGURES, LISTS, SINGLE, Case
from headworks.schemes.library import Carbon, Shelf
from headworks.schemes.reading.case_sheet import UNITS, headers
from headworks.text.quantities import decimal

_LISTED = ("method", "part", "span_m", "duration_days")
_BILL = {
    "name": 28,
    "spec": 16,
    "unit": 8,
    "quantity": 12,
    "uses": 10,
    "distance": 12,
    "vehicle": 22,
    "density": 12,
    "per_shift": 18,
    "stage": 10,
}


def _case_data(case: Case, carbon: Carbon) -> dict[str, Any]:
    data: dict[str, Any] = {"id": case.id, "name": case.name, "document": case.source.document}
    data |= {
        name: next(iter(case.names(name)), None) if name in SINGLE else case.names(name) for name in (*LISTS, ALSO)
    }
    data |= {name: case.figures.get(name) for name in FIGURES}
    data["materials"] = [
        {"name": item.title, "quantity": item.quantity, "unit": item.unit, "source": case.cited(item)}
        for item in case.materials
    ]
    data |= {"carbon_tco2e": carbon.tco2e, "carbon_kg_m2": carbon.kg_m2, "carbon_complete": carbon.complete}
    return data | {"source": case.source, "cited": case.values}


def shelf_data(shelf: Shelf) -> dict[str, Any]:
    if shelf.is_one:
        ((case, carbon),) = shelf.cases
        return _case_data(case, carbon) | {"account": carbon.account, "cautions": shelf.cautions}
    return {"schemes": [_case_data(*pair) for pair in shelf.cases], "cautions": shelf.cautions}


def values(case: Case, name: str, cite: Citations, language: Language) -> Content:
    def said(text: str, detail: str) -> str:
        text = f"{float(case.figures[name]):,.10g}" if name in FIGURES else text
        return say("case.detailed", language, name=text, detail=detail) if detail else text

    return tuple(cite(said(value.text, value.detail), value.source) for value in case.values.get(name, ()))


def _total(carbon: Carbon, language: Language) -> Content:
    mark = say("carbon.incomplete_mark", language) * (not carbon.complete)
    return () if carbon.tco2e is None else (Text(tonnes(carbon.tco2e) + mark),)


def _details(case: Case, carbon: Carbon, cite: Citations, language: Language) -> Iterator[Section]:
    names = [name for name in dict.fromkeys((*SINGLE, *FIGURES, *LISTS, ALSO)) if name in case.values]
    rows = [(say(f"case.{name}", language), values(case, name, cite, language)) for name in names if name != "steps"]
    amounts = (
        f"{item.title} {'?' if item.quantity is None else decimal(item.quantity)} {item.unit}"
        for item in case.materials
    )
    materials = tuple(cite(text.strip(), case.cited(item)) for text, item in zip(amounts, case.materials, strict=True))
    rows += [(say("case.materials", language), materials)] * bool(materials)
    yield Section(say("case.about", language), (Fields(tuple(rows)),))
    if steps := values(case, "steps", cite, language):
        yield Section(
            say("case.steps", language), (Fields(tuple((str(n), (step,)) for n, step in enumerate(steps, 1))),)
        )
    if case.materials:
        yield from account_sections(carbon.account, cite, language)


def shelf_report(shelf: Shelf, language: Language) -> Report:
    cite, title = Citations(language), say("case.title", language)
    if shelf.is_one:
        ((case, carbon),) = shelf.cases
        title, subtitle, sections = (
            case.name,
            f"{case.source.document} · {case.id}",
            tuple(_details(case, carbon, cite, language)),
        )
    else:
        columns = tuple(say(f"case.{name}", language) for name in ("name", *_LISTED, "carbon_tco2e"))
        rows = tuple(
            (
                (cite(case.name, case.source),),
                *(values(case, name, cite, language) for name in _LISTED),
                _total(carbon, language),
            )
            for case, carbon in shelf.cases
        )
        subtitle = say("case.count", language, count=len(rows))
        sections = (Section(subtitle, (Grid(columns, (7, 5, 3, 3, 3, 4), rows),)),)
    if cautions := tuple(Sentence(own.text(language), is_warning=True) for own in shelf.cautions):
        sections = Section(say("report.caution", language), cautions), *sections
    return Report(language, title, subtitle, "clear", sections, cite.sources(), say("case.footer", language))


def _bill_row(item: Item, language: Language) -> list[str | float]:
    """A material that only its heading named has that heading as its specification."""
    is_bare = Item(item.name, None, item.unit, item.evidence, item.spec).material != item.material
    spec = " ".join((item.spec, *item.headings[:2])).strip() if is_bare else item.spec
    amount = "" if item.quantity is None else f"{decimal(item.quantity)}?" if item.doubt else float(item.quantity)
    energy = "; ".join(" ".join(pair) for pair in item.per_shift)
    stage = say("carbon.transport", language) * item.only_hauled
    return [item.name, spec, item.unit, amount, item.uses, item.distance, item.vehicle, item.density, energy, stage]


def case_sheets(case: Case, language: Language) -> list[Sheet]:
    """As `ingest` reads them. A total is written only if it was stated: any other follows the bill."""
    unwritten = {"materials", "project", *({"carbon_tco2e"} - set(case.figures))}
    fields = [name for name in headers() if name not in unwritten]
    titles = [headers()[name][language == "en"] + (f" ({UNITS[name]})" if name in UNITS else "") for name in fields]
    row: list[str | float] = [say("case.adopted", language, name=case.name)]
    row += [float(case.figures[name]) if name in case.figures else "\n".join(case.names(name)) for name in fields[1:]]
    widths = [12 if name in FIGURES else 26 for name in fields]
    bill = {say(f"carbon.{name}", language): width for name, width in _BILL.items()}
    return [
        Sheet(say("case.cases", language), dict(zip(titles, widths, strict=True)), [row]),
        Sheet(say("case.materials", language), bill, [_bill_row(item, language) for item in case.materials]),
    ]
