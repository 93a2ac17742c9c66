"""A user's table of factors: a name, a value and a unit such as kgCO2e/m3, however those are laid out."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from headworks.documents.model import Cell, Document, Notice, Table, own_cells
from headworks.documents.notices import notice_of
from headworks.graph.model import Source
from headworks.messages import HeadworksError, Message, Wording
from headworks.schemes.amounts import Amount, amount_of, converted, unit_of
from headworks.schemes.carbon.factors import STAGES, EmissionFactor, Stage, stage_of
from headworks.schemes.tables import Block, Row, blocks, meaning_of, text_of
from headworks.text.folding import fold, name_key

# kgCO2e/m3, t CO₂ per t, 千克二氧化碳当量/吨, kg/m3
_EMITTED = re.compile(
    r"(?<![a-z])(kg|t|g|tonnes?|千克|公斤|吨"
    r"|克) ?(?:(?:co[2₂]|二氧化碳)[ -]?(?:eq?\.?|当量)?|(?=/))(?: ?(?:/|per |每)(.+))?"
)
_LEADING_NUMBER = re.compile(r"[-+]?[\d.,]+(?:e[+-]?\d+)?")
_READ = ("name", "group", "spec", "unit", "stage", "remark", "year", "boundary", "serial")
_VALUES = ("factor", "amount", "quantity")
_STAGE_WORDS = ("生产|production|a1", "运输|transport|a4", "施工|建造|construction|a5")


def _stage(text: str) -> Stage | None:
    return next(
        (stage for stage, words in zip(STAGES, _STAGE_WORDS, strict=True) if re.search(words, fold(text))), None
    )


def _units(texts: list[str]) -> tuple[Fraction, str] | None:
    """The kilograms that the value's 1 stands for, and what it is for each of. They may stand in different cells."""
    emitted = [found for text in texts if (found := _EMITTED.search(fold(text)))]
    pers = [*((found[2] or "").strip(" ()") for found in emitted), *texts]
    per = next((text for text in pers if unit_of(text)), None)
    kilograms = converted(Amount(Fraction(1), emitted[0][1]), "kg") if emitted else None
    return (kilograms, per.replace("kwh", "kWh").replace("mwh", "MWh")) if kilograms and per else None


def _factor(block: Block, row: Row, document: tuple[str, str]) -> EmissionFactor:
    column = (block.having("factor") or block.having("amount", "quantity"))[0]
    name = " ".join(filter(None, (block.text(row, "name") or block.text(row, "group"), block.text(row, "spec"))))
    cell = row.get(column.number) or own_cells(row)[0]
    where, written = block.evidence(cell), text_of(row.get(column.number))
    number = _LEADING_NUMBER.match(fold(written))
    rest = written[number.end() :].strip() if number else ""
    amount = amount_of(number[0]) if number and (not rest or _EMITTED.match(fold(rest))) else None
    if not name or amount is None:
        raise HeadworksError("error.factor_value", where=where.locator, name=name, text=written)
    units = _units([rest, *(text_of(row.get(c.number)) for c in block.having("unit", "")), column.title])
    if units is None:
        raise HeadworksError("error.factor_unit", where=where.locator, name=name)
    origin, year = block.text(row, "remark") or document[0], block.text(row, "year")
    boundary = block.text(row, "boundary")
    return EmissionFactor(
        Wording(name, name),
        amount.value * units[0],
        units[1],
        _stage(block.text(row, "stage")) or stage_of(name, units[1]),
        Message.of("carbon.own_factor", source=origin),
        int(year[:4]) if year[:4].isdecimal() else None,
        Wording(boundary, boundary) if boundary else None,
        cell=Source(*document, *where),
    )


def _meaning(label: str) -> str:
    for meaning, words in (("unit", "单位$|units?$"), ("year", "年份|年度|year"), ("boundary", "边界|boundary")):
        if re.search(words, fold(label)):
            return meaning
    return "factor" if re.search("co[2₂]|碳排放|系数", fold(label)) and len(label) < 40 else meaning_of(label)


def _check_header(block: Block, before: Block) -> None:
    """A row whose factor is in words, such as 待定, has no number, and so looks like the header of another list."""
    titles = {column.number: column.title for column in block.columns}
    if any(_EMITTED.fullmatch(fold(titles.get(column.number, ""))) for column in before.having("unit")):
        name, text = (" ".join(titles.get(c.number, "") for c in before.having(*own)) for own in (["name"], _VALUES))
        raise HeadworksError("error.factor_value", where=block.table.locator, name=name, text=text)


def _factors(blocks_read: Sequence[Block], document: tuple[str, str], used: set[Cell]) -> Iterator[EmissionFactor]:
    """Each cell that has a part in a factor is added to `used`."""
    for before, block in pairwise(blocks_read):
        if before.table is block.table:
            _check_header(block, before)
    for block in blocks_read:
        values = block.having("factor") or block.having("amount", "quantity")
        if len(values) > 1:
            raise HeadworksError("error.factor_columns", choices=" | ".join(column.title for column in values))
        if values and block.having("name", "group"):
            columns = {column.number for column in (*values, *block.having(*_READ))}
            for row in (row for row in block.rows if len(own_cells(row)) > 1):
                yield _factor(block, row, document)
                used.update(cell for n, cell in row.items() if n in columns or _is_a_unit(cell.text))


def _is_a_unit(text: str) -> bool:
    return bool(unit_of(text) or _EMITTED.fullmatch(fold(text)))


def _passed_over(table: Table, headers: set[str], used: set[Cell]) -> Iterator[Notice]:
    """Yield each row that gave no factor, and each column that no factor took anything from."""
    columns: dict[int, list[Cell]] = {}
    for number, row in table.grid.items():
        cells = own_cells(row)
        if not used.isdisjoint(cells):
            for cell in (own for own in cells if own not in used):
                columns.setdefault(cell.column, []).append(cell)
        elif len(cells) == 1 or any(text_of(cell) not in headers for cell in cells):
            yield Notice(notice_of("no_factor", " | ".join(map(text_of, cells))), table.locate(number))
    for column, cells in columns.items():
        labels = (cell.text for cell in table.cells if cell.column == column and text_of(cell) in headers)
        yield Notice(
            notice_of("no_factor", " | ".join((*labels, *map(text_of, cells)))), table.locate(cells[0].row, column)
        )


def read_factors(document: Document, document_id: str) -> tuple[list[EmissionFactor], list[Notice]]:
    """Return the factors, and what else the file holds.

    A row that cannot be used is an error: left out, it would let a built-in factor stand in unseen.
    """
    read, used = [block for table in document.tables for block in blocks(table, _meaning)], set[Cell]()
    found: dict[tuple[str, str], tuple[Fraction, EmissionFactor]] = {}
    for factor in _factors(read, (document.name, document_id), used):
        unit = unit_of(factor.per)
        assert unit is not None
        value, _ = found.setdefault((name_key(factor.name.zh), unit.dimension), (factor.kgco2e / unit.size, factor))
        if value != factor.kgco2e / unit.size:
            raise HeadworksError("error.factor_twice", name=factor.name)
    if not found:
        raise HeadworksError("error.no_factors")
    headers = {label for block in read for column in block.columns for label in column.labels}
    notices = [*document.notices, *(own for table in document.tables for own in _passed_over(table, headers, used))]
    notices += (Notice(notice_of("no_factor", own.text), own.locator) for own in document.paragraphs)
    return [factor for _, factor in found.values()], notices
