"""The entries of a report's table, read by its headers: 工程特性表, tables of results, and tables of parts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from headworks.compliance.catalogue import catalogue
from headworks.compliance.coordination import coordinated
from headworks.compliance.parameters import LEVELS, head_of
from headworks.compliance.sheet import table_words as words
from headworks.compliance.sheet.amounts import amounts_in, as_meant
from headworks.compliance.sheet.entries import Claim, Entry, Feature, Place, Quote, Value
from headworks.compliance.sheet.prose import Stated, read_paragraph
from headworks.compliance.sheet.structures import Roster
from headworks.compliance.sheet.table_cells import Cell, figures_in
from headworks.compliance.sheet.table_frames import Frame, text_of
from headworks.compliance.sheet.table_settings import Settings
from headworks.compliance.standard.table_layout import without_unit
from headworks.compliance.terms import wording
from headworks.documents.model import Paragraph, Table
from headworks.reading.comparisons import BEFORE, operator_of
from headworks.reading.numbers import WrittenQuantity
from headworks.text.folding import fold
from headworks.text.quantities import CLASSES, Quantity, in_unit

Own = TypeVar("Own", bound=Entry)
_NONE = re.compile(r"无|否|不设置?|未设置?|none|no|not provided")
_SOME = re.compile(r"有|是|设置?|yes|provided")
_COMPLIES = re.compile(
    r"(?P<not>不|未|not )?(?:满足|符合|合格|通过|ok|pass|adequate|satisfied).{0,8}|(?P<fails>fails?|否|×)|是|√"
)
# Under 环境类别, a cell may leave out the 类: Ⅰ, 二a.
_A_BARE_GRADE = re.compile(r"([Ⅰ-Ⅶ一二三四五六七1-7])[ab]?")
# What the numbers of 12Φ22 and Φ10@100 are, by the signs beside them; and those of 350×700 under 截面.
_BY_ITS_SIGN = {"φ": "直径", "Φ": "直径", "@": "间距"}
_OF_A_PRODUCT = {"截面": ("宽度", "高度"), "平面": ("长度", "宽度")}
_LONGEST_FEATURE, _MOST_GAPS = 16, 50


def _nth(name: str, n: int, count: int) -> str:
    """Return the name of one of a cell's numbers: 基底应力最大 of 基底应力最大/最小, 跨径 of 孔数×跨径."""
    pieces = re.split("[/×]", name)
    if (
        count == 2
        and len(pieces) == 1
        and (sizes := next((own for key, own in _OF_A_PRODUCT.items() if key in name), None))
    ):
        return name.replace("尺寸", "") + sizes[n]
    if count < 2 or len(pieces) != count:
        return name
    spelt = coordinated("和".join(pieces))
    return spelt[n] if len(spelt) == count else pieces[n]


def _within(entry: Own, cell: Entry) -> Own:
    """Return an entry that was read in a cell's prose, with what the cell's row and column say of it."""
    return replace(
        entry,
        place=cell.place,
        topic=cell.topic,
        structure=cell.structure or entry.structure,
        owners=tuple(dict.fromkeys((*cell.owners, *entry.owners))),
        case=entry.case or cell.case,
        option=cell.option or entry.option,
        standing=cell.standing if entry.is_adopted else entry.standing,
    )


def _for_each_owner(value: Value) -> list[Value]:
    """A row for 底板、闸墩 gives a value for each."""
    listed = coordinated(value.owners[-1]) if value.owners else []
    is_a_list = len(listed) > 1 and all(wording(own).things for own in listed)
    return [replace(value, owners=(*value.owners[:-1], own)) for own in listed] if is_a_list else [value]


class _Reader:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._frame, self._body = settings, settings.frame, settings.body
        later = (cell for cell in self._body.cells if words.standing_in(cell.text[:40]) == "deferred")
        self._deferred = [cell for cell in later if not self._body.is_headed(words.REMARKS, cell.column)][:_MOST_GAPS]

    def _row_keys(self, cell: Cell) -> str:
        header = without_unit(self._frame.header(cell.column))
        return " ".join(dict.fromkeys((*map(fold, cell.keys.values()), *([header] if wording(header).choices else []))))

    def _relation(self, cell: Cell) -> str:
        if any(words.TOTALS.fullmatch(fold(key).replace(" ", "")) for key in cell.keys.values()):
            return "column total"
        is_a_sum = self._body.is_headed(words.TOTALS, cell.column) or self._body.is_headed(words.SUBTOTALS, cell.column)
        return "row total" if is_a_sum else ""

    def _gaps(self, cell: Cell) -> tuple[Quote, ...]:
        """Return the cells left for later in the column that names a value's property, or else in the row."""
        is_named_above = self._body.named_by is None
        in_line = (
            own for own in self._deferred if (own.column == cell.column if is_named_above else own.row == cell.row)
        )
        return tuple(self._settings.quote(own.row, own.column) for own in in_line)

    def _unit(self, cell: Cell) -> Quantity | None:
        named = (*self._frame.headers.get(cell.column, ()), cell.keys.get(self._body.named_by or 0, ""))
        return next(filter(None, map(words.unit_of, named)), None) or cell.unit

    def _parameter(self, name: str, amount: Quantity, unit: Quantity | None, setting: Entry) -> str:
        parameter = head_of(wording(name), in_unit(amount, unit))
        if not unit and not amount.unit and not wording(name).head:
            parameter = words.parameter_of_a_symbol(words.symbol_in(name)) or parameter
        # The 静水位 of a row for 设计洪水位 is that level.
        level = wording(setting.case).head
        is_bare = (
            parameter == "elevation" and len(wording(name).terms) == 1 and setting.is_adopted and not setting.owners
        )
        return level.name if (parameter == "water_level" or is_bare) and level and level.name in LEVELS else parameter

    def _values(self, cell: Cell, figures: Sequence[WrittenQuantity]) -> Iterator[Value]:
        whole_name, source = self._settings.name(cell)
        of_the_cell, unit = self._settings.of(cell, source), self._unit(cell)
        for n, (start, end, amount) in enumerate(figures):
            before = fold(cell.text[figures[n - 1].end if n else 0 : start].strip(" ,，、;；/×"))
            name, setting = _nth(fold(whole_name), n, len(figures)), of_the_cell
            is_a_spacing = "@" in cell.text[:start] and not before
            if signed := _BY_ITS_SIGN.get("@" if is_a_spacing else before[-1:]) or (
                "根数" if cell.text[end : end + 1] in ("φ", "Φ") else ""
            ):
                name, setting = signed, replace(setting, owners=tuple(filter(None, (*setting.owners, whole_name))))
                before = "@" if is_a_spacing else before
            # 1.62（1.30） stands under 计算值（允许值）.
            if (
                len(figures) == 2
                and "(" in fold(cell.text)
                and "(" in fold(self._frame.header(cell.column))
                and setting.standing == "allowable"
            ):
                setting = replace(setting, standing="allowable" if n else "computed")
            elif (standing := words.standing_in(before)) in ("existing", "allowable"):
                setting = replace(setting, standing=standing)
            elif len(own := BEFORE.sub("", before).strip("()φΦ@ ")) > 1:
                setting = replace(setting, qualifiers=(*setting.qualifiers, own))
            is_a_count = name == "根数" or (len(figures) > 1 and re.search("(?<!系)数$", name) is not None)
            parameter = "count" if is_a_count else self._parameter(name, amount, unit, setting)
            has_no_unit = is_a_count or (not unit and parameter in ("safety_factor", "stress_ratio", "count"))
            bound = BEFORE.search(before)
            yield from _for_each_owner(
                Value(
                    **setting.setting(),
                    quantity=as_meant(
                        amount, parameter, name + before, None if has_no_unit else unit or self._frame.unit
                    ),
                    written=cell.text[start:end],
                    start=start,
                    name=name,
                    parameter=parameter,
                    bound=operator_of(bound) if bound else None,
                    relation=self._relation(cell),
                    row=self._row_keys(cell),
                    gaps=self._gaps(cell),
                )
            )

    def _grade(self, cell: Cell) -> list[WrittenQuantity]:
        """Return the grade in a cell whose header or key gives its unit, or in a remark that is only a grade."""
        if self._body.is_headed(words.REMARKS, cell.column):
            return [own for own in figures_in(cell.text)[:1] if own.quantity.dimension in CLASSES]
        bare, name = (
            _A_BARE_GRADE.fullmatch(cell.text),
            cell.keys.get(self._body.named_by or 0) or self._frame.header(cell.column),
        )
        grade = catalogue().grade_called(words.without_brackets(name)) if bare else None
        return [own._replace(end=len(cell.text)) for own in amounts_in(bare[1] + grade.unit)] if bare and grade else []

    def _in_words(self, cell: Cell, found: Stated) -> None:
        """Read a cell of text: a verdict, a feature in a word or two, or else prose."""
        setting, text, header = self._settings.of(cell), fold(cell.text), self._frame.header(cell.column)
        is_none = _NONE.fullmatch(text) is not None
        if (claim := _COMPLIES.fullmatch(text)) and (
            len(text) > 1 or self._body.is_headed(words.VERDICTS, cell.column)
        ):
            found.claims.append(Claim(**setting.setting(), holds=not (claim["not"] or claim["fails"])))
        elif is_none or _SOME.fullmatch(text):
            named = " ".join(cell.keys.values()) if self._body.named_by or words.says_nothing(fold(header)) else header
            setting = replace(setting, owners=tuple(own for own in setting.owners if own != fold(named)))
            found.features.append(Feature(**setting.setting(), words=named, is_there=not is_none))
        elif (
            len(text) <= _LONGEST_FEATURE
            and not figures_in(text)
            and not re.search(r"\d\.\d|\d ?[cm]?m", text)
            and not any(term.denied for term in wording(text).terms)
        ):
            setting = replace(setting, standing="deferred") if words.standing_in(text) == "deferred" else setting
            found.features.append(Feature(**setting.setting(), words=cell.text))
        else:
            lead_in = (self._frame.caption, " ".join(cell.keys.values()), header)
            own = read_paragraph(Paragraph(cell.text, setting.quote.locator), lead_in, setting.place)
            found.values += (_within(value, setting) for value in own.values)
            found.features += (_within(feature, setting) for feature in own.features)
            found.claims += (_within(one, setting) for one in own.claims)

    def _row(self, cell: Cell, found: Stated) -> None:
        """Note a row by its first cell. A quantity of nought says that the thing is not there."""
        setting, figures, named = self._settings.of(cell), figures_in(cell.text), " ".join(cell.keys.values())
        is_nought = bool(figures) and figures[0].quantity.value == 0
        if is_nought and cell.unit and named and not wording(named).head:
            found.features.append(Feature(**setting.setting(), words=named, is_there=False))
        found.clauses.append(
            replace(setting, certainty=0.0) if is_nought or _NONE.fullmatch(fold(cell.text)) else setting
        )

    def stated(self) -> Stated:
        found, rows = Stated(), set[int]()
        for cell in self._body.cells:
            is_a_note = self._body.is_headed(words.REMARKS, cell.column)
            if grade := self._grade(cell):
                found.values += (replace(own, name="级别") if is_a_note else own for own in self._values(cell, grade))
            elif not is_a_note and (figures := figures_in(cell.text)) and not words.is_a_name(cell.text):
                found.values += self._values(cell, figures)
            else:
                self._in_words(cell, found)
            if cell.row not in rows:
                rows.add(cell.row)
                self._row(cell, found)
        return found


def read_table(table: Table, frame: Frame, headings: Sequence[str], place: Place, roster: Roster) -> Stated:
    return _Reader(Settings(table, frame, headings, place, roster)).stated() if frame.body else Stated()


def names_of_structures(table: Table, frame: Frame) -> list[str]:
    """Return the cells that may be the name of a structure: the first two of each row, and the headers."""
    if words.COMPARISON.search(frame.caption):
        return []
    headers = (text for texts in frame.headers.values() for text in texts if "方案" not in text)
    return [*headers, *(text_of(cell) for row in frame.body for column, cell in table.grid[row].items() if column <= 2)]
