"""A table of limits, as one limit a cell with the conditions of its row and column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from headworks.compliance.naming import parameter_of
from headworks.compliance.rules import Limit
from headworks.compliance.standard.clauses import TABLE_NAME
from headworks.compliance.standard.formulas import FormulaReader
from headworks.compliance.standard.glossary import Glossary
from headworks.compliance.standard.passages import tidy
from headworks.compliance.standard.table_keys import WORDS_FOR_A_LIMIT, KeyReader, grade_unit
from headworks.compliance.standard.table_layout import NOTHING, Entry, Key, Layout, text_of, unit_cut_from, unit_in
from headworks.compliance.standard.verbs import direction
from headworks.compliance.terms import wording
from headworks.conditions.logic import AllOf, Comparison, Condition, Operator, Trait, joined, leaves
from headworks.documents.model import Cell, Table
from headworks.graph.model import Evidence
from headworks.reading.comparisons import BEFORE, operator_of
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold
from headworks.text.numerals import ROMAN, number_in_words
from headworks.text.quantities import CLASSES, Quantity, in_unit

_MOST_CELLS = 2000


@dataclass(frozen=True)
class TableLimit:
    """`measure` is what its keys add to the name of the thing measured. A cell that is words has no `limit`."""

    limit: Limit
    operator: Operator | None
    when: Condition
    measure: str
    evidence: Evidence
    remark: str = ""


def topic(table: Table) -> str:
    """Return what the caption says that the values are."""
    caption = tidy(table.caption)
    label = TABLE_NAME.match(fold(caption))
    return (
        WORDS_FOR_A_LIMIT.sub("", unit_cut_from(caption[label.end() if label else 0 :]))
        .strip(" :.-")
        .removesuffix("表")
    )


class TableReader:
    """`sought` is what the clause says that the table gives."""

    def __init__(self, table: Table, sought: str, glossary: Glossary) -> None:
        self._table = table
        self._sought = sought if wording(sought).head or grade_unit(sought) else topic(table)
        self._keys, self._is_a_lookup = KeyReader(self._sought, glossary), grade_unit(self._sought) is not None
        parameter = parameter_of(self._sought)
        self._formulas = FormulaReader(glossary, parameter.dimensions if parameter else frozenset())

    def _value(self, cell: Cell) -> tuple[Limit, Operator | None]:
        text = re.sub("[应宜]|^[Φφ]", "", text_of(cell))
        if self._is_a_lookup and re.fullmatch(f"[一二三四五]|{ROMAN}", fold(text)):
            text = str(number_in_words(fold(text)))
        bound = BEFORE.match(fold(text))
        formula = self._formulas.formula(text[bound.end() if bound else 0 :]) if re.search(r"\d", text) else None
        if formula is None or formula.rest or len(formula.limits) != 1 or len(formula.limits[0]) != 1:
            return (), None
        if formula.limits[0][0].amount.dimension in CLASSES and not self._is_a_lookup:
            return (), None
        return formula.limits[0], operator_of(bound) if bound else None

    def _kind_of(self, cell: Cell) -> str | None:
        limit, _ = self._value(cell)
        return limit[0].amount.dimension if limit else None

    def _is_a_value(self, key: Key, place: int) -> bool:
        """A key that is a bare number, or an amount under 最小…, is a value that was taken for a key."""
        conditions = list(leaves(self._keys.meaning(key).when))
        if any(isinstance(own, Trait) and not re.search("[一-鿿]|[A-Za-z]{3}|^[A-Z]$", own.name) for own in conditions):
            return True
        is_an_amount = any(isinstance(own, Comparison) and own.operator == "=" for own in conditions)
        return place > 0 and is_an_amount and direction(key.axis) is not None

    def _unit(self, keys: Sequence[Key]) -> Quantity | None:
        headers = [key.text for key in keys if self._keys.meaning(key).measure]
        headers += [self._table.caption, *(key.axis for key in keys if self._keys.is_sought(key.axis))]
        headers += [key.text for key in keys if not find_quantities(unit_cut_from(key.text))]
        return grade_unit(self._sought) or next(filter(None, map(unit_in, headers)), None)

    def _limit(self, entry: Entry) -> TableLimit:
        cell, keys, remark = entry
        meanings, unit, (limit, operator) = list(map(self._keys.meaning, keys)), self._unit(keys), self._value(cell)
        return TableLimit(
            tuple(own if own.name else replace(own, amount=in_unit(own.amount, unit)) for own in limit),
            operator or direction(" ".join(own.measure for own in meanings)),
            joined(AllOf, (own.when for own in meanings)),
            "".join(dict.fromkeys(WORDS_FOR_A_LIMIT.sub("", own.measure) for own in meanings)),
            Evidence(self._table.locate(cell.row, cell.column), cell.text),
            "" if NOTHING.fullmatch(remark) else remark,
        )

    def limits(self) -> list[TableLimit]:
        """Return every cell of the body that is not empty; or nothing, if the table is not understood."""
        if len(self._table.cells) > _MOST_CELLS:
            return []
        entries = Layout(self._kind_of, self._keys.is_sought).entries(self._table)
        if any(self._is_a_value(key, place) for entry in entries for place, key in enumerate(entry.keys)):
            return []
        return [self._limit(entry) for entry in entries if not NOTHING.fullmatch(text_of(entry.cell))]
