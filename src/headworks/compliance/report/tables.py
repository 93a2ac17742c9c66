"""The values in a report's tables: 工程特性表, calculation tables, and tables of parts."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from headworks.compliance.coordination import coordinated
from headworks.compliance.report.prose import read_paragraph
from headworks.compliance.report.values import Remark, Role, Value, head_of, is_deferred, role_in
from headworks.compliance.standard.table_layout import unit_in, without_unit
from headworks.compliance.terms import distinct, is_a_case, set_of, wording
from headworks.documents.captions import TABLE_LABEL
from headworks.documents.model import Cell, Paragraph, Table
from headworks.graph.model import Evidence
from headworks.reading.comparisons import BEFORE, operator_of
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold, one_line
from headworks.text.quantities import NUMBER, Quantity, in_unit, unit_called

_SERIAL = re.compile(r"序号|编号|no\.?|#|桩号|station")
_UNIT_COLUMN = re.compile(r"单位|units?")
_REMARKS = re.compile(r"备注|说明|注|remarks?|notes?|结论|判[定别]|result")
_CASE_COLUMN = re.compile(r"工况|情形|情况|组合|条件|case|condition|category")
# A header that names no property of its own, and so goes with the one to its left.
_OF_THE_LAST = re.compile(r"(?:规范|标准)?(?:[允容]许|要求|规定|最[小大])?[值限]值?|required|allowable|limit|minimum")


# Stages of a design. Where a table sets several side by side, only the last holds.
_STAGE = re.compile(
    r"可研|可行性|方案阶段|初设|初步设计|施工图|送审|[调修][整改]前"
    r"|\b(?:rev(?:ision)? \w|concept|feasibility|outline|preliminary)\b"
)
_A_PLACE = re.compile(r"(?:within|near|at|beside)\b|.*(?:附近|范围内)$")
# Culvert C1 is no grade of concrete.
_A_TAG = re.compile(r"[cf]\d")
_LONGEST_FIGURES = 400
_MOST_GAPS = 50


def _superseded(headers: Mapping[int, str]) -> set[int]:
    stages = [column for column, header in headers.items() if _STAGE.search(header)]
    is_followed = any(
        c not in stages and c > min(stages, default=c) and role_in(h) == "design" for c, h in headers.items()
    )
    return set(stages if is_followed else stages[:-1])


def _text(cell: Cell | None) -> str:
    return fold(one_line(cell.text)) if cell else ""


@lru_cache(maxsize=1 << 12)
def _amounts(text: str) -> list[tuple[Quantity, str]]:
    """A cell's numbers, each with the words before it; none if the cell is mostly words, as 2号闸室 is."""
    if len(text) > _LONGEST_FIGURES:
        return []
    found, start = [], 0
    text = re.sub(r"^dn ?(\d+)$", r"直径\1mm", text)
    # Two numbers, unless it is a fraction such as 1/500.
    text = text if re.match(r"\D*1/\d|c\d", text) else re.sub(r"/|×(?!10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹-])", ";", text)
    for amount in find_quantities(text):
        found.append((amount.quantity, text[start : amount.start].strip(" ,、;")))
        start = amount.end
    words = "".join(before for _, before in found) + text[start:]
    return found if len(words) <= (24 if words.isascii() else 4 + 4 * len(found)) else []


def _is_a_number(cell: Cell) -> bool:
    text = _text(cell)
    amounts = find_quantities(text)
    return (
        bool(amounts)
        and amounts[0].start <= 1
        and len(text) - amounts[-1].end <= 2
        and amounts[0].quantity.dimension not in ("级", "类", "years")
        and not _A_TAG.fullmatch(text)
    )


def _is_a_second_header(top: Mapping[int, Cell], below: Mapping[int, Cell]) -> bool:
    """It lies under a merge, or under the gaps and repeats that stand for one."""
    names = [_text(top.get(column)) for column in sorted({*top, *below})]
    return not all(names) or len(set(names)) < len(names) or _text(below.get(min(top))) in ("", names[0])


def _nth(label: str, n: int, count: int) -> str:
    """基底应力最大/最小 for the first of two numbers is 基底应力最大."""
    said = wording(label)
    cuts = [at for at, character in enumerate(said.text) if character in "/×"]
    if count < 2 or len(cuts) != count - 1:
        return label
    beside = [[t for t in said.terms if t.end == cut or t.start == cut + 1] for cut in cuts]
    choices = sorted({term[2:4] for terms in beside for term in terms})
    dropped = {at for span in choices if len(choices) == count and span != choices[n] for at in range(*span)}
    return "".join(character for at, character in enumerate(said.text) if at not in dropped and character not in "/×")


class _TableReader:
    def __init__(self, table: Table, headings: str, number: int) -> None:
        self._table, self._number = table, number
        rows = [row for row, cells in table.grid.items() if len(set(cells.values())) > 1]
        titles = " ".join(_text(next(iter(table.grid[row].values()))) for row in table.grid if rows and row < rows[0])
        self._caption = without_unit(TABLE_LABEL.sub("", fold(f"{table.caption} {titles}"))).strip()
        self._unit = unit_in(f"{table.caption} {titles}")
        self._wider = f"{headings}\n{self._caption}"
        first = next(
            (n for n, row in enumerate(rows) if any(map(_is_a_number, table.grid[row].values()))), min(len(rows), 1)
        )
        is_header = first <= 2 or (first := 1)
        if first == 2 and not _is_a_second_header(table.grid[rows[0]], table.grid[rows[1]]):
            first = 1
        self._body = rows[first:] if is_header else rows
        self._headers: dict[int, str] = {}
        for column in sorted({column for row in rows for column in table.grid[row]}):
            texts = dict.fromkeys(_text(table.grid[row].get(column)) for row in rows[:first])
            self._headers[column] = " ".join(filter(None, texts))
        self._superseded = _superseded(self._headers)
        cells = (
            cell for cell in table.cells if cell.row in self._body and len(cell.text) < 40 and is_deferred(_text(cell))
        )
        cells = (cell for cell in cells if not _REMARKS.fullmatch(self._headers.get(cell.column, "")))
        self._deferred = [((c.row, c.column), Evidence(table.locate(c.row, c.column), c.text)) for c in cells][
            :_MOST_GAPS
        ]

    def _is_in_line(self, gap: tuple[int, int], place: tuple[int, int], value: Value) -> bool:
        """In the column that names the value's property, or else in the row that does."""
        is_named_above = wording(self._headers[place[1]]).head is not None
        return value.role == "design" and (gap[1] == place[1] if is_named_above else gap[0] == place[0])

    def _label(self, column: int, keys: Mapping[int, str], own: str, amount: Quantity) -> str:
        """The column names the property; or else the row does; or else the column to the left, or the caption."""
        header = without_unit(self._headers[column])
        named = [without_unit(text) for at, text in keys.items() if not _CASE_COLUMN.search(self._headers[at])]
        named = [text for text in named if not _A_PLACE.match(text)]
        row = wording(" ".join(named))
        header = "" if row.head and header in ("尺寸", "size") else header
        said = wording(f"{header} {own}")
        if said.head and said.head.name == "water_level":
            levels = (
                w.text[t.start : t.end]
                for w in map(wording, keys.values())
                for t in w.terms
                if t.name.endswith("_level")
            )
            return f"{' '.join(text for text in named if not wording(text).head)} {header} {' '.join(levels)}"
        if said.head and not (
            is_a_case(said.head) and row.head and not is_a_case(row.head) and row.head.name != "water_level"
        ):
            return f"{' '.join(text for text in named if not wording(text).head)} {header} {own}"
        if row.head:
            return f"{header} {own} {' '.join(named)}"
        label = f"{' '.join(named)} {header} {own}"
        if head_of(wording(label), amount) or "end" in said.choices:
            return label
        left = [
            h
            for c, h in self._headers.items()
            if c < column and wording(h).head and unit_in(h) == unit_in(self._headers[column])
        ]
        if left and (_OF_THE_LAST.fullmatch(header) or role_in(header) == "quoted" or "extreme" in said.choices):
            before = wording(without_unit(left[-1]))
            kept = (t for t in before.terms if t.kind in ("property", "choice") and set_of(t.name) not in said.choices)
            return f"{label} {' '.join(before.text[t.start : t.end] for t in kept)}"
        return f"{label} {self._caption}"

    def _role(self, column: int, keys: Mapping[int, str]) -> Role:
        if column in self._superseded:
            return "existing"
        marked = (
            role_in(text)
            for text in (
                self._headers[column],
                " ".join(text for at, text in keys.items() if not _CASE_COLUMN.search(self._headers[at])),
            )
        )
        whole = role_in(self._caption) == "existing" and not re.search("新老|前后|对[照比]", self._caption)
        return next(filter(None, marked), "existing" if whole else "design")

    def rows(self) -> Iterator[tuple[list[Value], Remark]]:
        above: dict[int, str] = {}
        for row in self._body:
            cells = self._table.grid[row]
            texts = {
                column: _text(cell) for column, cell in cells.items() if not _SERIAL.fullmatch(self._headers[column])
            }
            unit = next((unit_called(t) for c, t in texts.items() if _UNIT_COLUMN.fullmatch(self._headers[c])), None)
            notes = {
                c: t for c, t in texts.items() if _REMARKS.fullmatch(self._headers[c]) and not _is_a_number(cells[c])
            }
            asides = " ".join(notes.values())
            texts = {c: t for c, t in texts.items() if c not in notes and not _UNIT_COLUMN.fullmatch(self._headers[c])}
            first = min(self._headers)
            numbers = {
                c: a
                for c, t in texts.items()
                if (a := _amounts(t))
                and ((c > first and not _CASE_COLUMN.search(self._headers[c])) or _is_a_number(cells[c]))
            }
            keys = {c: t for c, t in texts.items() if t.strip("-—/") and c not in numbers and c not in self._superseded}
            # Without merges, an empty cell at the start of a row continues the one above.
            above = {c: t for c, t in above.items() if c < min(keys, default=0)} | keys
            around = " ".join(
                (*above.values(), asides, *(texts[c] for c in numbers if numbers[c][0][0].dimension in ("级", "类")))
            )
            values = [
                replace(v, gaps=tuple(gap for at, gap in self._deferred if self._is_in_line(at, (row, column), v)))
                for column, amounts in numbers.items()
                for v in self._values(cells[column], column, amounts, above, unit, around)
            ]
            values += self._in_words(row, [c for c in (*keys, *notes) if c > first], keys)
            is_none = bool(values) and all(
                value.quantity.value == 0 and value.head in ("", "count") for value in values
            )
            asides += ", 无" * is_none
            current = [text for column, text in above.items() if role_in(self._headers[column]) != "existing"]
            # "Hazard class | High" is one phrase.
            glue = ": " if len(current) == 2 and current[1].isascii() and current[1].isalpha() else ", "
            said = wording(", ".join(filter(None, (glue.join(current), asides))))
            evidence = Evidence(self._table.locate(row, max(keys, default=0)), cells[max(keys)].text if keys else "")
            yield (
                values,
                Remark(
                    said,
                    "deferred" if is_deferred(said.text) else self._role(max(keys, default=first), {}),
                    said.things,
                    wording(f"{self._caption} {' '.join(self._headers[c] for c in keys)} {around}"),
                    evidence,
                ),
            )

    def _in_words(self, row: int, columns: list[int], keys: Mapping[int, str]) -> list[Value]:
        """A remark has values too: 位于海漫末端，槽深2.1m."""
        found: list[Value] = []
        for cell in (self._table.grid[row][column] for column in columns):
            if re.search(r"[一-鿿a-z] ?\d", text := _text(cell)) and not _A_PLACE.match(text):
                name = next((key for column, key in keys.items() if column < cell.column), "")
                where = Evidence(self._table.locate(cell.row, cell.column), cell.text)
                own, _ = read_paragraph(Paragraph(f"{name}, {text}", where.locator), self._wider, self._number)
                role = self._role(cell.column, {cell.column: name})
                found += [
                    replace(v, evidence=where, group=(self._number, row), role=role if v.role == "design" else v.role)
                    for v in own
                    if v.said.head and v.lead_in
                ]
        return found

    def _values(
        self,
        cell: Cell,
        column: int,
        amounts: list[tuple[Quantity, str]],
        keys: Mapping[int, str],
        unit: Quantity | None,
        around: str,
    ) -> Iterator[Value]:
        header = self._headers[column]
        for n, (amount, before) in enumerate(amounts):
            label = _nth(self._label(column, keys, BEFORE.sub("", before), amount), n, len(amounts))
            # 1.62（1.30） under 计算值（允许值）
            is_paired = len(amounts) == 2 and "(" in amounts[1][1] and "(" in header
            role = (
                ("quoted" if n else role_in(header.partition("(")[0]) or "design")
                if is_paired
                else self._role(column, keys)
            )
            role = "existing" if re.search(r"\((?:now|was|原)", before) else role
            label = re.sub(r"\((?:[允容]许|规范|要求)值?\)", "", label)
            head = head_of(wording(label), amount)
            stated = unit_in(header) or unit or next(filter(None, map(unit_in, keys.values())), None)
            assumed = self._unit or (unit_called("m") if head.endswith(("elevation", "_level")) else None)
            quantity = (
                in_unit(amount, stated or (assumed if head not in ("safety_factor", "stress_ratio") else None))
                if amount.dimension == NUMBER
                else amount
            )
            things = (
                wording(label).things or wording(" ".join(t for t in keys.values() if not _A_PLACE.match(t))).things
            )
            things = tuple(distinct(things))
            outer = (
                [thing for thing in wording(self._caption).things if thing not in things]
                if len(wording(self._caption).things) == 1
                else []
            )
            bound = BEFORE.search(before)
            value = Value(
                quantity,
                role,
                label,
                (*outer, *things),
                f"{around} {_nth(header, n, len(amounts))}",
                "",
                self._wider,
                Evidence(self._table.locate(cell.row, cell.column), cell.text),
                (self._number, cell.row),
                operator_of(bound) if bound else None,
                clause=f"{' '.join(keys.values())} {header.partition('(')[0] if is_paired else header} {_text(cell)}",
                case=" ".join(dict.fromkeys((*keys.values(), *[without_unit(header)] * bool(wording(header).choices)))),
            )
            listed = [
                t[-1]
                for text in keys.values()
                if re.search("[、和及]", text)
                for piece in coordinated(text)
                if (t := wording(piece).things)
            ]
            yield from (
                [replace(value, owners=(*outer, *(t for t in things if t not in listed), owner)) for owner in listed]
                or [value]
            )


def read_table(table: Table, headings: str, number: int) -> tuple[list[Value], list[Remark]]:
    rows = list(_TableReader(table, headings, number).rows())
    return [value for values, _ in rows for value in values], [remark for _, remark in rows if remark.said.terms]
