"""A table of limits, as one limit a cell with the conditions of its row and column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from headworks.compliance.catalogue import catalogue
from headworks.compliance.naming import parameter_key, parameter_of
from headworks.compliance.rules import Limit
from headworks.compliance.standard.clauses import TABLE_NAME
from headworks.compliance.standard.formulas import FormulaReader
from headworks.compliance.standard.glossary import SYMBOL, Glossary
from headworks.compliance.standard.passages import tidy
from headworks.compliance.standard.preconditions import precondition
from headworks.compliance.standard.table_layout import NOTHING, Key, Layout, text_of, unit_cut_from, unit_in
from headworks.compliance.terms import role_of, wording
from headworks.conditions.logic import AllOf, Comparison, Condition, Operator, Trait, joined, leaves
from headworks.documents.model import Cell, Table
from headworks.graph.model import Evidence
from headworks.reading.comparisons import BEFORE, operator_of
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold
from headworks.text.numerals import ROMAN, number_in_words
from headworks.text.quantities import CLASSES, Quantity, in_unit, unit_called

_WORDS_FOR_A_LIMIT = re.compile(
    r"[上下]限值?|限值|的?[允容]许值|的?最[小大]值|最[小陡]|最低要求|^指标$|\b(?:minimum|required|steepest)\b", re.I
)
_LEAST = re.compile(r"最小|下限|最低|不[小低]于|minimum|least")
_MOST = re.compile(r"最[大陡]|上限|最高|不[大高]于|maximum|steepest")
_BARE_GRADES = re.compile(rf"(?:(?:\d\d?|[一二三四五]|{ROMAN})(?:[、,.~] ?|$))+")
_MOST_CELLS = 2000


@dataclass(frozen=True)
class TableLimit:
    """`measure` is what its keys add to the name of the thing measured. A cell that is words has no `limit`.

    It `is_astray` if one of its keys is itself a value, which shows that the table was not understood.
    """

    limit: Limit
    operator: Operator | None
    when: Condition
    measure: str
    evidence: Evidence
    remark: str = ""
    is_astray: bool = False


def topic(table: Table) -> str:
    """Return what the caption says that the values are."""
    caption = tidy(table.caption)
    label = TABLE_NAME.match(fold(caption))
    return (
        _WORDS_FOR_A_LIMIT.sub("", unit_cut_from(caption[label.end() if label else 0 :]))
        .strip(" :.-")
        .removesuffix("表")
    )


def direction(text: str) -> Operator | None:
    least, most = _LEAST.search(fold(text)), _MOST.search(fold(text))
    return "≥" if least and not most else "≤" if most and not least else None


def _grade_unit(text: str) -> Quantity | None:
    folded = fold(unit_cut_from(text))
    grade = next((own for own in catalogue().grades.values() if own.named.search(folded)), None)
    return unit_called(grade.unit) if grade else None


class TableReader:
    """`sought` is what the clause says that the table gives."""

    def __init__(self, table: Table, sought: str, glossary: Glossary) -> None:
        self._table, self._glossary = table, glossary
        self._sought = sought if wording(sought).head or _grade_unit(sought) else topic(table)
        self._parameter, self._is_a_lookup = parameter_key(self._sought), _grade_unit(self._sought) is not None
        parameter = parameter_of(self._sought)
        self._formulas = FormulaReader(glossary, parameter.dimensions if parameter else frozenset())
        self._keys: dict[Key, tuple[Condition, str]] = {}

    def _is_sought(self, header: str) -> bool:
        words = self._named(unit_cut_from(tidy(header)))
        if self._is_a_lookup:
            return _grade_unit(words) == _grade_unit(self._sought)
        return bool(self._parameter) and parameter_key(words) == self._parameter and not _grade_unit(words)

    def _named(self, words: str) -> str:
        """Return a header with its symbol spelt out, or dropped if the name stands before it."""
        symbol = re.search(f"(?:^|(?<=[一-鿿]))({SYMBOL})$", words.replace(" ", "") if len(words) < 8 else words)
        if symbol and symbol.start() == 0:
            return self._glossary.meaning(symbol[1]) or words
        is_a_name = symbol and wording(words[: symbol.start()]).head and self._glossary.meaning(symbol[1]) != symbol[1]
        return words[: symbol.start()] if symbol and is_a_name and not find_quantities(symbol[1]) else words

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

    def _compared(self, words: str, key: Key) -> Condition | None:
        """Return a key as the grades or the amounts that it stands for, if it is any."""
        axis, grade = self._named(unit_cut_from(key.axis)), _grade_unit(key.axis)
        if grade and _BARE_GRADES.fullmatch(fold(words)):
            words = re.sub("[.,]", "、", words) + grade.unit
        if re.search("hazard|consequence|risk", fold(axis)) and fold(words) in ("low", "significant", "medium", "high"):
            return Trait(f"{fold(words)} hazard", axis=fold(axis))
        amounts = find_quantities(words)
        is_another_s = amounts and amounts[0].quantity.dimension in CLASSES and not grade
        is_another_s = is_another_s or (grade and amounts and amounts[0].quantity.unit not in ("", grade.unit))
        read = precondition(words, "" if is_another_s else axis, unit_in(key.text) or unit_in(key.axis), self._glossary)
        is_known = any(isinstance(leaf, Comparison) or leaf.name in _graded_values() for leaf in leaves(read))
        return read if is_known else None

    def _key(self, key: Key) -> tuple[Condition, str]:
        """Return a key as a condition, or as more words for what is measured."""
        bare = self._named(unit_cut_from(key.text))
        bare = (
            fold(bare)
            if bare.isascii() and re.search("[a-z]{3}", bare) and not re.fullmatch(SYMBOL + r"\d", bare)
            else bare
        )
        conditions, measure = list[Condition](), ""
        # 抗滑,正常运用 is two keys, but "over 14 ft, up to 22 ft" and 4,5级 are one each.
        is_one = bare.isascii() and find_quantities(bare)
        for piece in filter(None, map(str.strip, [bare] if is_one else re.split(r"(?<![\dⅠ-Ⅹ]),", bare))):
            if compared := self._compared(piece, key):
                conditions.append(compared)
                continue
            said = wording(piece)
            is_a_case = any(role_of(choice) == "case" for choice in said.names("choice"))
            is_a_case = is_a_case or (said.head is not None and said.head.name.endswith(("_level", "_flow")))
            # In a table of safety factors, "downstream slope" says where, and not what.
            is_a_place = self._parameter == "safety_factor" and said.head is not None and said.head.name == "slope"
            tells_values_apart = said.choices and all(
                role_of(min(own)) in ("name", "value") for own in said.choices.values()
            )
            if (
                re.fullmatch(rf"\[?{SYMBOL}\]?", piece)
                and len(piece) < 6
                and not re.fullmatch(r"[A-Z]+\d*|[a-z]{4,}", piece)
            ):
                continue  # A symbol that nothing explains stands for what the table gives.
            if self._is_sought(piece) or (
                said.head and not is_a_case and not is_a_place and not find_quantities(piece)
            ):
                qualifier, _, name = piece.rpartition("的")
                is_qualified = any(
                    role_of(choice) in ("project", "case") for choice in wording(qualifier).names("choice")
                )
                conditions += [precondition(qualifier)] if is_qualified else []
                measure += name if is_qualified else piece
            elif tells_values_apart and len(said.words) < 2:
                measure += piece
            elif _WORDS_FOR_A_LIMIT.sub("", piece).strip("值"):
                conditions.append(Trait(piece, axis=fold(unit_cut_from(key.axis))))
            else:
                measure += piece
        return joined(AllOf, conditions), measure

    def limits(self) -> Iterator[TableLimit]:
        """Yield every cell of the body that is not empty; or nothing, if the table is not understood."""
        layout = Layout(self._kind_of, self._is_sought)
        for cell, keys, remark in layout.entries(self._table) if len(self._table.cells) <= _MOST_CELLS else ():
            if NOTHING.fullmatch(text_of(cell)):
                continue
            self._keys |= {key: self._key(key) for key in keys if key not in self._keys}
            if any(_is_a_value(key, self._keys[key][0], n) for n, key in enumerate(keys)):
                yield TableLimit(
                    (),
                    None,
                    AllOf(),
                    "",
                    Evidence(self._table.locate(cell.row, cell.column), cell.text),
                    is_astray=True,
                )
                return
            measures = {key: self._keys[key][1] for key in keys if self._keys[key][1]}
            headers = [
                *(key.text for key in measures),
                self._table.caption,
                *(key.axis for key in keys if self._is_sought(key.axis)),
            ]
            headers += [key.text for key in keys if not find_quantities(unit_cut_from(key.text))]
            unit = _grade_unit(self._sought) or next(filter(None, map(unit_in, headers)), None)
            limit, operator = self._value(cell)
            yield TableLimit(
                tuple(own if own.name else replace(own, amount=in_unit(own.amount, unit)) for own in limit),
                operator or direction(" ".join(measures.values())),
                joined(AllOf, [self._keys[key][0] for key in keys]),
                "".join(dict.fromkeys(_WORDS_FOR_A_LIMIT.sub("", own) for own in measures.values())),
                Evidence(self._table.locate(cell.row, cell.column), cell.text),
                remark if not NOTHING.fullmatch(remark) else "",
            )


def _is_a_value(key: Key, condition: Condition, place: int) -> bool:
    if any(
        isinstance(leaf, Trait) and not re.search("[一-鿿]|[A-Za-z]{3}|^[A-Z]$", leaf.name)
        for leaf in leaves(condition)
    ):
        return True
    amounts = [leaf for leaf in leaves(condition) if isinstance(leaf, Comparison) and leaf.operator == "="]
    return place > 0 and bool(amounts) and bool(direction(key.axis))


def _graded_values() -> set[str]:
    return {value for grade in catalogue().grades.values() for value in grade.values.values()}
