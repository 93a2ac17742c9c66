"""A file's tables as one bill, in which a summary sheet does not count twice."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from headworks.documents.model import Document, Table
from headworks.graph.model import Evidence
from headworks.messages import HeadworksError
from headworks.schemes.amounts import unit_of
from headworks.schemes.carbon.columns import bill_blocks, quantity_columns
from headworks.schemes.carbon.items import Item
from headworks.schemes.carbon.materials import bill_words
from headworks.schemes.carbon.rows import read_matrix, read_rows
from headworks.schemes.tables import Block
from headworks.text.folding import name_key

_MOST_UNNAMED = 4


@dataclass(frozen=True)
class Bill:
    """`repeats` are the rows that only sum or repeat others. `unread` names the tables with no quantities."""

    items: tuple[Item, ...]
    repeats: tuple[Evidence, ...] = ()
    unread: tuple[str, ...] = ()


def read_block(block: Block, column: str | None = None) -> Iterator[Item | Evidence]:
    if block.having("material") and not (block.having("unit") and block.having("quantity")):
        yield from read_matrix(block)
    elif block.having("name") and (columns := quantity_columns(block, column)):
        yield from read_rows(block, columns)


def _thing(item: Item) -> tuple[object, ...]:
    material = item.material
    return material[:2] if material and material.key else name_key(item.name), item.dimension


def _totals(items: Sequence[Item]) -> dict[tuple[object, ...], Fraction]:
    totals: dict[tuple[object, ...], Fraction] = defaultdict(Fraction)
    for item in items:
        if item.quantity and (unit := unit_of(item.unit)) and not item.only_hauled:
            totals[_thing(item)] += item.quantity * unit.size
    return totals


def _name(table: Table) -> str:
    return table.locator.sheet or table.caption or f"#{table.locator.table}"


def _once(sheets: list[tuple[Table, list[Item]]]) -> tuple[list[Item], list[Item]]:
    """The items to count, and those that a summary repeats. Sheets that may be rivals are an error."""
    words, names = bill_words(), " | ".join(_name(table) for table, _ in sheets)
    everything = [item for _, items in sheets for item in items]
    is_summary = [bool(words["summary"].find(_name(table))) for table, _ in sheets]
    totals, overall = [_totals(items) for _, items in sheets], _totals(everything)
    for n, (table, items) in enumerate(sheets):
        own = totals[n]
        shared = {thing for thing in own if overall[thing] != own[thing]}
        agrees = all(abs(overall[thing] - 2 * own[thing]) <= abs(own[thing]) / 1000 for thing in shared)
        is_titled = is_summary[n] and not all(is_summary)
        if shared and agrees and (is_titled or (len(sheets) > 2 and len(shared) > 1 and len(shared) == len(own))):
            repeated = [item for item in items if _thing(item) in shared]
            return [item for item in everything if not any(item is r for r in repeated)], repeated
        is_a_copy = len(sheets) == 2 and agrees and len(shared) > 1
        if shared and (is_titled or words["alternative"].find(_name(table)) or (is_a_copy and not any(is_summary))):
            raise HeadworksError("error.several_sheets", name=_name(table), choices=names)
    return everything, []


def _hauled_apart(items: list[Item]) -> list[Item]:
    """Where a material is listed once to be made and once, under a heading, to be hauled, it is made only once."""
    return [
        replace(item, only_hauled=True)
        if item.distance and any(bill_words()["transport"].find(heading) for heading in item.headings) and listed
        else item
        for listed in [any(not other.distance for other in items)]
        for item in items
    ]


def read_bill(document: Document, *, column: str | None = None, sheets: Sequence[str] = ()) -> Bill:
    """`column` and `sheets` settle which quantities are meant."""
    known = {name_key(_name(table)): _name(table) for table in document.tables}
    for sheet in sheets:
        if name_key(sheet) not in known:
            raise HeadworksError("error.no_sheet", name=sheet, choices=" | ".join(known.values()))
    read, repeats, unread = list[tuple[Table, list[Item]]](), list[Evidence](), []
    for table in document.tables:
        if sheets and name_key(_name(table)) not in map(name_key, sheets):
            continue
        parts = bill_blocks(table)
        titles = [c.title for block in parts for c in block.columns if c.title]
        if column and len(document.tables) == 1 and not any(name_key(column) in name_key(title) for title in titles):
            raise HeadworksError("error.no_column", name=column, choices=" | ".join(dict.fromkeys(titles)))
        found = [entry for block in parts for entry in read_block(block, column)]
        items = [entry for entry in found if isinstance(entry, Item)]
        if sum(item.doubt == "unnamed" for item in items) > _MOST_UNNAMED:
            raise HeadworksError("error.measurement_sheet", name=_name(table))
        # A list with no header and no unit at all, such as a summary of costs, is no bill.
        if any(item.quantity is not None and (item.unit or titles) for item in items):
            read.append((table, items))
            repeats += [entry for entry in found if isinstance(entry, Evidence)]
        else:
            unread.append(_name(table))
    if not read:
        raise HeadworksError("error.no_bill")
    items, repeated = _once(read) if len(read) > 1 and not sheets else ([i for _, own in read for i in own], [])
    return Bill(tuple(_hauled_apart(items)), (*repeats, *(item.evidence for item in repeated)), tuple(unread))
