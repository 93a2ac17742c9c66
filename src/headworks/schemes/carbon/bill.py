"""A file's tables as one bill, in which a summary sheet does not count twice."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from headworks.documents.model import Document, Table
from headworks.graph.model import Evidence
from headworks.messages import HeadworksError
from headworks.schemes.amounts import unit_of
from headworks.schemes.carbon.columns import bill_blocks, quantity_columns
from headworks.schemes.carbon.items import Item
from headworks.schemes.carbon.materials import bill_words, is_a_place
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


class _Part(NamedTuple):
    """A sheet, or a table with a title of its own within one."""

    name: str
    title: str
    items: list[Item]


def _once(parts: list[_Part]) -> tuple[list[Item], list[Item]]:
    """The items to count, and those that a summary repeats. Parts that may be versions of each other are an error."""
    words, everything = bill_words(), [item for part in parts for item in part.items]
    is_summary = [bool(words["summary"].find(part.name)) for part in parts]
    overall = _totals(everything)
    for part, is_called_so in zip(parts, is_summary, strict=True):
        own = _totals(part.items)
        shared = {thing for thing in own if overall[thing] != own[thing]}
        agrees = bool(shared) and all(
            abs(overall[thing] - 2 * own[thing]) <= abs(own[thing]) / 1000 for thing in shared
        )
        is_titled = is_called_so and not all(is_summary)
        is_the_rest = agrees and len(shared) == len(own) > 1 and not is_a_place(part.name)
        if agrees and (is_titled or (len(parts) > 2 and (is_the_rest or words["summary"].find(part.title)))):
            repeated = {id(item): item for item in part.items if _thing(item) in shared}
            return [item for item in everything if id(item) not in repeated], list(repeated.values())
        if shared and (is_titled or words["alternative"].find(part.name) or (is_the_rest and not any(is_summary))):
            raise HeadworksError("error.several_sheets", name=part.name, choices=" | ".join(own.name for own in parts))
    return everything, []


def _hauled_apart(parts: list[_Part]) -> list[_Part]:
    """Where a material is listed once to be made and once, under a heading, to be hauled, it is made only once."""
    made = {_thing(item) for part in parts for item in part.items if not item.distance}

    def settled(item: Item) -> Item:
        is_headed = any(bill_words()["transport"].find(heading) for heading in item.headings)
        return replace(item, only_hauled=True) if item.distance and is_headed and _thing(item) in made else item

    return [part._replace(items=list(map(settled, part.items))) for part in parts]


def _parts(table: Table, wanted: Callable[[str], bool], column: str | None, repeats: list[Evidence]) -> list[_Part]:
    """A page that repeats the title, or has none, continues the table before it."""
    found = bill_blocks(table)
    titles: list[str] = []
    for block in found:
        titles += block.above[-1:] or titles[-1:] or [""]
    parts: dict[str, _Part] = {}
    for block, title in zip(found, titles, strict=True):
        name = title if title and len(set(titles)) > 1 else _name(table)
        if wanted(name) or wanted(_name(table)):
            entries = list(read_block(block, column))
            items = [entry for entry in entries if isinstance(entry, Item)]
            # A list with no header and no unit at all, such as a summary of costs, is no bill.
            if any(item.unit for item in items) or (items and any(own.labels for own in block.columns)):
                parts.setdefault(name, _Part(name, title, [])).items.extend(items)
                repeats += [entry for entry in entries if isinstance(entry, Evidence)]
    if sum(item.doubt == "unnamed" for part in parts.values() for item in part.items) > _MOST_UNNAMED:
        raise HeadworksError("error.measurement_sheet", name=_name(table))
    return list(parts.values())


def _check_choices(document: Document, column: str | None, sheets: Sequence[str]) -> None:
    found = [block for table in document.tables for block in bill_blocks(table)] if column or sheets else []
    names = dict.fromkeys((*map(_name, document.tables), *(title for block in found for title in block.above[-1:])))
    for sheet in sheets:
        if name_key(sheet) not in map(name_key, names):
            raise HeadworksError("error.no_sheet", name=sheet, choices=" | ".join(names))
    titles = dict.fromkeys(own.title for block in found for own in block.columns if own.title)
    if column and not re.fullmatch(r"#\d+", column) and not any(name_key(column) in name_key(own) for own in titles):
        raise HeadworksError("error.no_column", name=column, choices=" | ".join(titles))


def read_bill(document: Document, *, column: str | None = None, sheets: Sequence[str] = ()) -> Bill:
    """`column` and `sheets` settle which quantities are meant."""
    _check_choices(document, column, sheets)
    parts, repeats, unread = list[_Part](), list[Evidence](), []
    for table in document.tables:
        own = _parts(table, lambda name: not sheets or name_key(name) in map(name_key, sheets), column, repeats)
        parts += own
        unread += [_name(table)] * (not own and not sheets)
    if not any(item.quantity is not None for part in parts for item in part.items):
        raise HeadworksError("error.no_bill")
    parts = _hauled_apart(parts)
    items, repeated = ([item for part in parts for item in part.items], []) if sheets else _once(parts)
    return Bill(tuple(items), (*repeats, *(item.evidence for item in repeated)), tuple(unread))
