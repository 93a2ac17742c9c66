"""A table of limits, as one value a cell with the conditions of its row and column."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from headworks.compliance.standard.preconditions import joined, precondition
from headworks.compliance.standard.statements import RELAXATION, segments
from headworks.compliance.terms import role_of, wording
from headworks.conditions.logic import AllOf, AnyOf, Condition, Not, Operator, Trait
from headworks.documents.captions import TABLE_LABEL
from headworks.documents.model import Cell, Table
from headworks.graph.model import Evidence
from headworks.reading.comparisons import BEFORE, operator_of
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold, one_line
from headworks.text.quantities import CLASSES, Quantity, in_unit, unit_called

_UNIT = re.compile(
    r"[(\[](?:[^()]{0,20}单位:? ?|in )?(db\(a\)|[^()\[\]]{1,12})[)\]]"
    r"|\((%) of[^()]*\)|单位: ?([^\s,;)]+)|/(m|mm|cm|kpa|mpa|%)$"
)
_MULTIPLE = re.compile(r"(?<=\d)倍的?([一-鿿]{2,10})$")
_NOTHING = re.compile(r"[-—–/\\ ]*")
# 基本组合用于完建、正常蓄水位情况; "Construction and blocked drainage are unusual cases"
_DEFINITION = re.compile(
    r"(?:注:)?(.{2,14}?)(?:适?用于|是?指|包括|为)(.+)| ?(.+) (?:are|is) (?:an? )?(\w+) (?:cases?|conditions?)"
)
_NEED_NOT = re.compile(r"可不|need not|may be omitted")
_WORDS_FOR_A_LIMIT = re.compile(
    r"[上下]限值?|限值|的?[允容]许值|的?最[小大]值|最[小陡]|\b(?:minimum|required|steepest)\b"
)
_LEAST, _MOST = (
    re.compile(r"最小|下限|最低|不[小低]于|minimum"),
    re.compile(r"最[大陡]|上限|最高|不[大高]于|maximum|steepest"),
)


@dataclass(frozen=True)
class TableLimit:
    """`measure` is what its keys add to the name of the thing measured, and `keys` are all of them as written.

    `multiple_of` is the 桩径 of 2.5倍桩径.
    """

    value: Quantity
    operator: Operator | None
    when: Condition
    measure: str
    keys: tuple[str, ...]
    evidence: Evidence
    multiple_of: str = ""


@lru_cache(maxsize=1 << 12)
def unit_in(text: str) -> Quantity | None:
    return next(
        (unit for found in _UNIT.finditer(fold(text)) if (unit := unit_called(found[found.lastindex or 0]))), None
    )


@lru_cache(maxsize=1 << 12)
def without_unit(text: str) -> str:
    return _UNIT.sub(
        lambda found: "" if unit_called(found[found.lastindex or 0]) else found[0], fold(one_line(text))
    ).strip()


def topic(table: Table) -> str:
    """What the caption says that the values are."""
    return _WORDS_FOR_A_LIMIT.sub("", TABLE_LABEL.sub("", without_unit(table.caption), 1)).strip()


def direction(text: str) -> Operator | None:
    return "≥" if _LEAST.search(fold(text)) else "≤" if _MOST.search(fold(text)) else None


def _value(cell: Cell) -> tuple[Quantity, Operator | None] | None:
    """A cell that is one number and no more: not 4、5级, nor 100年 as a header."""
    text = _MULTIPLE.sub("", fold(one_line(cell.text)))
    amounts = find_quantities(text)
    if len(amounts) != 1 or text[amounts[0].end :].strip() or amounts[0].quantity.dimension in CLASSES:
        return None
    before = text[: amounts[0].start].strip()
    bound = BEFORE.fullmatch(re.sub("[应宜]", "", before))
    return (amounts[0].quantity, operator_of(bound) if bound else None) if bound or not before else None


def _corner(table: Table) -> tuple[int, int]:
    """The first row and column of the values: the block at the bottom right whose cells are all numbers."""
    grid = table.grid

    def is_value(cell: Cell | None) -> bool:
        return cell is None or _value(cell) is not None or _NOTHING.fullmatch(cell.text) is not None

    rows = [row for row in grid if len(set(grid[row].values())) > 1]
    columns = sorted({column for row in rows for column in grid[row]})
    if len(rows) < 2:
        return 0, 0
    last = rows[-1]
    first_column = next(
        (c for c in columns[1:] if all(is_value(grid[last].get(later)) for later in columns if later >= c)), 0
    )
    kinds = {value[0].dimension for c, cell in grid[last].items() if c >= first_column and (value := _value(cell))}

    def is_of_values(row: int) -> bool:
        """A row of C25, C30 or of 100年, 50年 above a row of lengths is keys."""
        cells = [grid[row].get(c) for c in columns if c >= first_column]
        own = {value[0].dimension for cell in cells if cell and (value := _value(cell))}
        is_under_a_merge = columns[0] in grid[row] and grid[row][columns[0]].row == rows[0] != row
        return (
            not is_under_a_merge
            and all(map(is_value, cells))
            and not (own and own.isdisjoint(kinds) and row in rows[:2])
        )

    numeric = list(map(is_of_values, rows))
    first_row = next((row for n, row in enumerate(rows) if n and all(numeric[n:])), 0)
    return (first_row, first_column) if first_column else (0, 0)


class Notes:
    """What a table's notes say of its keys."""

    def __init__(self, notes: Sequence[str]) -> None:
        self.aliases: dict[str, tuple[str, ...]] = {}
        self.exemptions: dict[str, Condition] = {}
        for note in notes:
            key = ""
            for start, end, _ in segments(note):
                segment = note[start:end]
                if (exempt := _NEED_NOT.search(segment)) and key and segment[: exempt.start()]:
                    self.exemptions[key] = precondition(segment[: exempt.start()])
                elif (found := _DEFINITION.fullmatch(segment)) and not RELAXATION.search(segment):
                    key = (found[1] or found[4]).strip()
                    self.aliases[key] = tuple(re.split("、|和|及|或|, | and ", found[2] or found[3]))

    def of(self, key: str) -> str:
        return next((name for name in self.aliases if wording(name).features == wording(key).features), "")


def _has_two_keys(key: str) -> bool:
    """抗滑，正常运用; but not "over 14 ft, up to 22 ft"."""
    return not key.isascii() or not find_quantities(key)


def _axis_of(key: str, axis: str) -> str:
    """Above a column of 类, the corner may be the name of the row of 年 beside it."""
    head, amounts = wording(axis).head, find_quantities(key)
    is_another_s = head and head.name != "grade" and amounts and amounts[0].quantity.dimension in CLASSES
    return "" if is_another_s else without_unit(axis)


def _key(text: str, axis: str, siblings: Sequence[str], notes: Notes, *, of_factors: bool) -> tuple[Condition, str]:
    """A key as a condition, or as more words for what is measured."""
    bare, unit = without_unit(text), unit_in(text) or unit_in(axis)
    bare += "级" * _is_a_grade(bare, axis)
    bare += " hazard" * bool(
        re.search("hazard|consequence|risk", fold(axis)) and bare in ("low", "significant", "medium", "high")
    )
    conditions, measure = list[Condition](), ""
    for piece in filter(None, re.split(r"(?<=[^\dⅠ-Ⅹ]),", bare) if _has_two_keys(bare) else [bare]):
        said, condition = wording(piece), precondition(piece, _axis_of(piece, axis), unit)
        is_a_case = said.head is not None and said.head.name.endswith(("_level", "_flow"))
        # "High" is a class of hazard.
        is_a_case |= said.head is not None and re.match(r"high\b", piece) is not None
        is_a_case |= said.head is not None and any(role_of(choice) == "case" for choice in said.names("choice"))
        # In a table of safety factors, "downstream slope" says where, and not what.
        is_a_part = of_factors and said.head is not None and said.head.name == "slope"
        tells_values_apart = said.choices and all(role_of(min(c)) in ("name", "value") for c in said.choices.values())
        if not isinstance(condition, Trait | AnyOf | AllOf) or (
            find_quantities(piece) and not isinstance(condition, Trait)
        ):
            conditions.append(condition)
        elif said.head and not is_a_case and not is_a_part:
            qualifier, _, name = piece.rpartition("的")
            conditions += [precondition(qualifier)] if qualifier and wording(qualifier).choices else []
            measure = name if conditions else piece
        elif tells_values_apart and len(said.words) < 2:
            measure += piece
        elif said.terms:
            conditions.append(_trait(piece, axis, siblings, notes))
    return joined(AllOf, conditions), measure


def _trait(key: str, axis: str, siblings: Sequence[str], notes: Notes) -> Condition:
    def plain(name: str) -> Trait:
        return Trait(name, aliases=notes.aliases.get(notes.of(name), ()))

    # In 抗滑，基本组合 a key's rivals stand at its own place in the others.
    pieces = [re.split(r"(?<=[^\d]),", without_unit(sibling)) for sibling in siblings]
    place = next((own.index(key) for own in pieces if key in own), 0)
    others = (own[min(place, len(own) - 1)] for own in pieces)
    trait = replace(
        plain(key), axis=without_unit(axis), rivals=tuple(plain(o) for o in dict.fromkeys(others) if o != key)
    )
    exempt = notes.exemptions.get(notes.of(key))
    return AllOf((trait, Not(exempt))) if exempt else trait


def _is_a_grade(key: str, axis: str) -> bool:
    """A bare 1 or 4、5 beside 堤防级别."""
    return bool(re.search("级别|等级", axis) and re.fullmatch(r"[\dⅠ-Ⅹ、,~]+", without_unit(key)))


def _labels(line: Mapping[int, Cell], before: int) -> dict[int, Cell]:
    return {at: cell for at, cell in line.items() if at < before and cell.text}


def limits_of(table: Table, notes: Sequence[str]) -> Iterator[TableLimit]:
    """Nothing, if the table is not keys beside and above a block of numbers."""
    (first_row, first_column), grid = _corner(table), table.grid
    if not first_row:
        return
    said = Notes([*notes, *(fold(c.text) for c in table.cells if c.row > first_row and len(c.text) > 30)])
    headers = [row for row in grid if row < first_row and len(set(grid[row].values())) > 1]
    body = [row for row in grid if row >= first_row and len(set(grid[row].values())) > 1]
    above: dict[int, Cell] = {}
    of_factors = "safety_factor" in wording(table.caption).features
    for row in body:
        above |= _labels(grid[row], first_column)
        for column, cell in grid[row].items():
            if column < first_column or not (value := _value(cell)):
                continue
            keys: dict[str, tuple[str, list[str]]] = {}
            for at, label in above.items():
                axis = " ".join(dict.fromkeys(grid[h][at].text for h in headers[-1:] if at in grid[h]))
                keys[label.text] = axis, [grid[r][at].text for r in body if at in grid[r]]
            over = ""
            for h in headers:
                if header := grid[h].get(column) or next(
                    (grid[h][c] for c in reversed(grid[h]) if first_column <= c < column), None
                ):
                    # A header over all the columns names the keys below it, or the values.
                    if h != headers[-1] and all(c is header for at, c in grid[h].items() if at >= first_column):
                        over = header.text
                        continue
                    corner = grid[h].get(first_column - 1)
                    is_its_own = corner is not None and (corner.rows == 1 and (len(headers) > 1 or len(body) == 1))
                    is_its_own |= corner is not None and _is_a_grade(header.text, corner.text)
                    keys[header.text] = (
                        corner.text if corner and is_its_own else over,
                        [c.text for at, c in grid[h].items() if at >= first_column],
                    )
            read = [_key(key, axis, siblings, said, of_factors=of_factors) for key, (axis, siblings) in keys.items()]
            unit = next(
                filter(None, (unit_in(key) for key, (_, measure) in zip(keys, read, strict=True) if measure)), None
            )
            yield TableLimit(
                in_unit(value[0], unit or unit_in(table.caption) or unit_in(over)),
                value[1] or direction(" ".join(measure for _, measure in read)),
                joined(AllOf, [condition for condition, _ in read]),
                "".join(_WORDS_FOR_A_LIMIT.sub("", measure) for _, measure in read),
                tuple(map(without_unit, keys)),
                Evidence(table.locate(cell.row, cell.column), cell.text),
                "".join(_MULTIPLE.findall(fold(one_line(cell.text)))),
            )
