"""A stock table: what is kept at each material point, and in which store."""

import re
from decimal import Decimal

from headworks.documents.model import Cell
from headworks.emergency.manual.tables import HeadedTable, Row
from headworks.emergency.supplies import as_supply
from headworks.graph.extraction import Extraction
from headworks.graph.model import Entity
from headworks.text.chainage import find_chainages
from headworks.text.folding import fold, name_key, one_line
from headworks.text.powers import plain_numbers

# 2000, 2,000 条, 1.5万条, 2E+03, 80m³. Not 1,5 or 3.000, whose mark may be a decimal point or a separator.
_QUANTITY = re.compile(
    r"(?![1-9]\d{0,2}\.\d{3}(?![\d万e]))(\d{1,3}(?:[, ]\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?(?:e\+?\d{1,2})?)"
    r" ?(万?) ?((?:[^\W\d_]|[㎡㎥]){1,9}[23]?)?"
)
# 3千条 and 200余条 are not 3 and 200 of some unit, though 千克 is one.
_VAGUE = re.compile(r"(?:千(?![克米瓦])|[百亿余多]).*")
_OF_THE_POINT = ("material_point", "chainage", "address", "office", "storage")
_TOTAL = re.compile(r"[合总小]计|(?:sub)?total")


def parse_quantity(text: str) -> tuple[Decimal, str] | None:
    """
    >>> parse_quantity("1.5万条"), parse_quantity("2,000"), parse_quantity("若干")
    ((Decimal('15000.0'), '条'), (Decimal('2000'), ''), None)
    """
    match = _QUANTITY.fullmatch(plain_numbers(fold(text)).strip())
    if match is None or _VAGUE.fullmatch(match[3] or ""):
        return None
    return Decimal(re.sub("[, ]", "", match[1])) * (10_000 if match[2] else 1), match[3] or ""


def read_stock(table: HeadedTable, extraction: Extraction) -> None:
    point: dict[str, Cell] = {}
    for row in table.rows:
        if any(_TOTAL.fullmatch(name_key(cell.text)) for cells in row.cells.values() for cell in cells):
            continue
        given = {meaning: cell for meaning in _OF_THE_POINT if (cell := row.get(meaning))}
        # Empty cells continue the point above, but a new point inherits nothing.
        naming = "material_point" if "material_point" in table.meanings.values() else "storage"
        is_new = naming in given and (naming not in point or given[naming].text != point[naming].text)
        point = given if is_new else point | given
        item = row.get("item") or row.get("material") or row.get("equipment") or row.get("work")
        extraction.count_rows(1, item is not None and naming in point)
        if item is None or naming not in point:
            extraction.notice("stock_row", table.place(row))
        else:
            _add_item(table, row, item, _add_point(table, point, naming, extraction), point.get("storage"), extraction)


def _add_point(table: HeadedTable, cells: dict[str, Cell], naming: str, extraction: Extraction) -> Entity:
    placed = cells.get("chainage")
    written = find_chainages(placed.text) if placed else []
    chainage = written[0].chainage if len(written) == 1 else None
    if placed and chainage is None:
        extraction.notice("chainage_unreadable", table.cite(placed).locator, text=placed.text)
    name, place = one_line(cells[naming].text), str(chainage or "")
    point = extraction.entity(
        "material_point", name, table.cite(cells[naming]), (name_key(name), place), chainage=place
    )
    if cell := cells.get("address"):
        address = extraction.entity("address", one_line(cell.text), table.cite(cell))
        extraction.fact(address, "has_material_point", point, table.cite(cell))
    if cell := cells.get("office"):
        office = extraction.entity("office", one_line(cell.text), table.cite(cell))
        extraction.fact(point, "belongs_to", office, table.cite(cell))
    return point


def _add_item(
    table: HeadedTable, row: Row, item: Cell, point: Entity, store: Cell | None, extraction: Extraction
) -> None:
    name = one_line(item.text)
    kind = as_supply(name, "equipment" if item is row.get("equipment") else "material").kind
    supply = extraction.entity(kind, name, table.cite(item))
    amount = row.get("quantity")
    parsed = parse_quantity(amount.text) if amount else None
    if parsed is None:
        extraction.notice("quantity_unreadable", table.place(row), text=amount.text if amount else "")
    extraction.fact(
        point,
        "stocks",
        supply,
        table.cite(amount or item),
        row=row.number,
        quantity=f"{parsed[0].normalize():f}" if parsed else None,
        unit=(parsed[1] if parsed else "") or row.text("unit") or table.remark("quantity"),
        specification=row.text("specification"),
        storage=one_line(store.text) if store else None,
    )
    if store:
        place = extraction.entity("storage", one_line(store.text), table.cite(store))
        extraction.fact(supply, f"{kind}_stored_in", place, table.cite(store), point)
