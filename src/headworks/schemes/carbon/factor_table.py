"""A user's table of factors: a name, a value and a unit such as kgCO2e/m3, however those are laid out."""

import re
from collections.abc import Iterator
from fractions import Fraction

from headworks.documents.model import Document
from headworks.graph.model import Source
from headworks.messages import HeadworksError, Message, Wording
from headworks.schemes.amounts import Amount, amount_of, converted, has_decimal_commas, unit_of
from headworks.schemes.carbon.factors import STAGES, EmissionFactor, Stage, stage_of
from headworks.schemes.tables import Block, Row, blocks, meaning_of, own_cells, text_of
from headworks.text.folding import fold, name_key

# kgCO2e/m3, t CO₂ per t, 千克二氧化碳当量/吨, kg/m3
_EMITTED = re.compile(
    r"(?<![a-z])(kg|t|g|tonnes?|千克|公斤|吨"
    r"|克) ?(?:(?:co[2₂]|二氧化碳)[ -]?(?:eq?\.?|当量)?|(?=/))(?: ?(?:/|per |每)(.+))?"
)
_LEADING_NUMBER = re.compile(r"[-+]?[\d.,]+(?:e[+-]?\d+)?")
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


def _factor(block: Block, row: Row, document: tuple[str, str], *, comma: bool) -> EmissionFactor:
    column = (block.having("factor") or block.having("amount", "quantity"))[0]
    name = " ".join(filter(None, (block.text(row, "name") or block.text(row, "group"), block.text(row, "spec"))))
    cell = row.get(column.number) or own_cells(row)[0]
    where, written = block.evidence(cell), text_of(row.get(column.number))
    number = _LEADING_NUMBER.match(fold(written))
    rest = written[number.end() :].strip() if number else ""
    amount = amount_of(number[0], decimal_comma=comma) if number and (not rest or _EMITTED.match(fold(rest))) else None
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


def _factors(document: Document, document_id: str) -> Iterator[EmissionFactor]:
    for block in (block for table in document.tables for block in blocks(table, _meaning)):
        values = block.having("factor") or block.having("amount", "quantity")
        if len(values) > 1:
            raise HeadworksError("error.factor_columns", choices=" | ".join(column.title for column in values))
        if values and block.having("name", "group"):
            comma = has_decimal_commas(text_of(row.get(values[0].number)) for row in block.rows)
            for row in block.rows:
                if len(own_cells(row)) > 1:
                    yield _factor(block, row, (document.name, document_id), comma=comma)


def read_factors(document: Document, document_id: str) -> list[EmissionFactor]:
    """A row that cannot be used is an error: left out, it would let a built-in factor stand in unseen."""
    found: dict[tuple[str, str], tuple[Fraction, EmissionFactor]] = {}
    for factor in _factors(document, document_id):
        unit = unit_of(factor.per)
        assert unit is not None
        value, _ = found.setdefault((name_key(factor.name.zh), unit.dimension), (factor.kgco2e / unit.size, factor))
        if value != factor.kgco2e / unit.size:
            raise HeadworksError("error.factor_twice", name=factor.name)
    if not found:
        raise HeadworksError("error.no_factors")
    return [factor for _, factor in found.values()]
