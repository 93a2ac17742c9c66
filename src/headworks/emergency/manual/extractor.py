"""A risk manual, a rescue plan of passages or a stock list, read into facts."""

from pathlib import PurePath

from headworks.documents.model import Document, Locator, Table
from headworks.emergency.manual import office as offices
from headworks.emergency.manual.blocks import blocks
from headworks.emergency.manual.control_entries import ControlEntry, read_control_table
from headworks.emergency.manual.levels import Level, default_scale, printed_scale
from headworks.emergency.manual.passages import read_passages
from headworks.emergency.manual.prevention import Preventions
from headworks.emergency.manual.risks import RiskReader
from headworks.emergency.manual.stacks import stacked_works
from headworks.emergency.manual.stock import read_stock
from headworks.emergency.manual.tables import HeadedTable, find_tables
from headworks.emergency.manual.works import Works
from headworks.graph.extraction import Extraction
from headworks.graph.model import Entity, Evidence
from headworks.text import knowledge
from headworks.text.folding import name_key, one_line

# Raise this whenever a change makes the same document give other facts.
_REVISION = 2


def version() -> str:
    return f"manual-{_REVISION}+{knowledge.fingerprint('headworks.emergency')}"


def extract(document: Document, extraction: Extraction, *, tables_only: bool = False) -> str | None:
    """Read a document, and return what it proved to be: "manual", "table" (stock alone) or None."""
    understood, others = find_tables(document)
    if tables_only:
        others += [table.table for table in understood if table.purpose != "stock"]
        understood = [table for table in understood if table.purpose == "stock"]
    tables = {purpose: [t for t in understood if t.purpose == purpose] for purpose in _PURPOSES}
    cells = ((table, cell) for table in tables["risk"] for row in table.rows[:1] for cell in row.all("office"))
    office = next((offices.Office(one_line(cell.text), table.cite(cell)) for table, cell in cells), None)
    office = office or offices.find_office(document)
    general = office is None and not tables["risk"]

    scale = _scale_and_leftovers(others, extraction)
    for table in understood:
        _report_unknown_columns(table, extraction)
    controls = [
        entry for table in tables["control"] for entry in read_control_table(table, extraction, general=general)
    ]
    controls += [] if tables_only else read_passages(document, extraction, general=general)
    preventions = Preventions(tables["prevention"], extraction)
    if tables["risk"] or (controls and office):
        owner = _add_office(document, office, scale, extraction)
        _read_risks(document, tables, owner, scale, preventions, controls, extraction)
    for table in tables["stock"]:
        read_stock(table, extraction)
    if not extraction.facts:
        return None
    return "manual" if tables["risk"] or tables["prevention"] or controls else "table"


_PURPOSES = ("risk", "prevention", "control", "works", "stock")


def _scale_and_leftovers(tables: list[Table], extraction: Extraction) -> list[Level]:
    scale: list[Level] = []
    for table in tables:
        if not scale and (scale := printed_scale(table)):
            continue
        headers = (one_line(cell.text)[:20] for cell in dict.fromkeys(next(iter(table.grid.values())).values()))
        extraction.notice("table_unused", table.locator, headers=" | ".join(filter(None, headers))[:120])
    return scale


def _report_unknown_columns(table: HeadedTable, extraction: Extraction) -> None:
    if table.purpose != "works":
        for column, header in table.headers.items():
            if table.meanings.get(column, "") in ("", "note", "bookkeeping"):
                extraction.notice("column_unused", table.table.locator, header=one_line(header))


def _add_office(
    document: Document, office: offices.Office | None, scale: list[Level], extraction: Extraction
) -> Entity:
    """It carries its manual's scale, by which a corrected risk value gets its level."""
    if office is None:
        office = offices.Office(PurePath(document.name).stem, Evidence(Locator(), document.name))
        extraction.notice("no_office", Locator(), name=office.name)
    shown = f"{office.name}（{office.other_name}）" if office.other_name else office.name
    printed = tuple((level.name, level.interval[0], level.description) for level in scale)
    return extraction.entity("office", shown, office.evidence, (name_key(office.name),), scale=printed)


def _read_risks(
    document: Document,
    tables: dict[str, list[HeadedTable]],
    office: Entity,
    scale: list[Level],
    preventions: Preventions,
    controls: list[ControlEntry],
    extraction: Extraction,
) -> None:
    overview = offices.overview(document)
    works = Works(extraction, office, offices.stated_extent(overview))
    for paragraph in overview[:1]:
        cited = Evidence(paragraph.locator, paragraph.text)
        addresses = [extraction.entity("address", name, cited) for name in offices.find_addresses(paragraph)]
        for address in addresses:
            extraction.fact(office, "located_in", address, cited)
        # Only "within" puts every work there; an office that merely starts in one county does not.
        if len(addresses) == 1 and (
            f"{addresses[0].name}境内" in cited.quote or f"in {addresses[0].name}" in cited.quote
        ):
            works.sole_address = addresses[0], cited

    stacked = [
        (table, [(b, [w for row in b.work_rows for w in stacked_works(table, row, extraction)]) for b in blocks(table)])
        for table in tables["risk"]
    ]
    listed = [work for _, groups in stacked for _, group in groups for work in group]
    works.check_extent(listed)
    if not scale and any(work.value is not None and not work.level for work in listed):
        extraction.notice("default_scale", Locator())
    reader = RiskReader(extraction, works, scale or default_scale(), preventions, controls)
    for table, groups in stacked:
        reader.read(table, groups)
    for table in tables["works"]:
        for row in table.rows:
            described = row.get("description")
            for work in stacked_works(table, row, extraction):
                works.add(table, work, table.cite(described) if described else None)
