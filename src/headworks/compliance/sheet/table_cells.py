"""The body of a report's table as cells, each with the keys of its row and the group that the row is in."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from headworks.compliance.sheet import table_words as words
from headworks.compliance.sheet.amounts import amounts_in
from headworks.compliance.sheet.table_frames import Frame, is_a_number, text_of
from headworks.compliance.standard.table_layout import without_unit
from headworks.compliance.terms import PART_AXIS, wording
from headworks.documents.model import Table
from headworks.reading.numbers import WrittenQuantity
from headworks.text.folding import fold
from headworks.text.quantities import Quantity, unit_called

_BLANK = re.compile(r"[-—–/\\~ ]*")
# 一, （二） or B, before a row that heads a group of rows
_OF_A_GROUP = re.compile(r"\(?[一二三四五六七八九十Ⅰ-Ⅹ]+[)、.]?|[a-z]\.?")
_NUMBERED = re.compile(r"^(?:[一二三四五六七八九十]+、|\d+[.、]|其中[:：])")
# A header of a column that only names its rows.
_OF_NAMES = re.compile(r"[编层楼桥墩孔]号|名称|月份|楼层|桩号|断面|类别|项目|station|name|item")
_LONGEST_FIGURES, _LONGEST_KEY = 200, 40


@dataclass(frozen=True)
class Cell:
    """`keys` are by their columns. `unit` is that of a column of units, and `notes` are the row's remarks."""

    row: int
    column: int
    text: str
    keys: Mapping[int, str]
    group: str
    unit: Quantity | None
    notes: str


def figures_in(text: str) -> list[WrittenQuantity]:
    """Return a cell's numbers, or none if it is mostly words, as 2号闸室 is."""
    if len(text) > _LONGEST_FIGURES or re.search(r"\d ?[号#]|[a-zA-Z]\d?/\d", text):
        return []
    # 1.2/0.8 is two numbers, but 1/500 is one.
    found = amounts_in(text if re.match(r"\D*1/\d|[cC]\d", text) else re.sub(r"(?<=\d)/(?=\d)", ";", text))
    rest = len(text.replace(" ", "")) - sum(len(text[own.start : own.end].replace(" ", "")) for own in found)
    return found if rest <= (14 if text.isascii() else 2 + 3 * len(found)) else []


class Body:
    """`uses` has, for a column that is a thing, what a row such as 用途 says of it.

    `named_by` is the column of keys that names the properties, or None if the headers do.
    """

    def __init__(self, table: Table, frame: Frame) -> None:
        self._frame, self.uses = frame, dict[int, str]()
        self._rows = {row: self._texts(table, row) for row in frame.body}
        aside = (words.SERIAL, words.UNITS, words.REMARKS, words.VERDICTS)
        self._columns = [own for own in frame.headers if not any(self.is_headed(kind, own) for kind in aside)]
        self._keys = self._key_columns()
        self.cells = list(self._cells())
        self.named_by = self._naming_column()

    @staticmethod
    def _texts(table: Table, row: int) -> dict[int, str]:
        texts = {column: text_of(cell) for column, cell in table.grid[row].items() if cell.column == column}
        return {column: text for column, text in texts.items() if not _BLANK.fullmatch(text)}

    def is_headed(self, kind: re.Pattern[str], column: int) -> bool:
        return kind.fullmatch(without_unit(self._frame.header(column))) is not None

    def _holds_numbers(self, column: int) -> bool:
        header, texts = fold(self._frame.header(column)), [own[column] for own in self._rows.values() if column in own]
        if _OF_NAMES.fullmatch(header) or (words.CASES.search(header) and not words.names_a_property(header)):
            return False
        # The first column holds numbers only if its header says what of.
        if column == self._columns[0]:
            return words.names_a_property(header) and all(is_a_number(without_unit(text)) for text in texts)
        return 3 * sum(1 for text in texts if figures_in(text) and not words.is_a_name(text)) >= len(texts) > 0

    def _key_columns(self) -> list[int]:
        """They are those before the first column of numbers, and any later one of load cases or of places."""
        with_numbers = [column for column in self._columns if self._holds_numbers(column)]
        if not with_numbers:
            return self._columns[:1]
        headers = {column: fold(self._frame.header(column)) for column in self._columns if column not in with_numbers}
        later = (words.CASES, PART_AXIS)
        return [c for c, header in headers.items() if c < with_numbers[0] or any(own.search(header) for own in later)]

    def _naming_column(self) -> int | None:
        def share(texts: list[str]) -> float:
            return sum(1 for text in texts if words.names_a_property(text)) / len(texts) if texts else 0

        of_values = [self._frame.headers[own] for own in self._columns if own not in self._keys]
        telling = ([text for text in own if not words.PLAIN.fullmatch(fold(text))] for own in of_values)
        above = share([next(filter(words.names_a_property, own), "") for own in telling])
        keys = [
            own for own in self._keys if not words.CASES.search(fold(self._frame.header(own))) or len(self._keys) == 1
        ]
        shares = {key: share(list({cell.keys[key] for cell in self.cells if key in cell.keys})) for key in keys}
        best = max(reversed(keys), key=shares.__getitem__, default=None)
        has_units = any(self.is_headed(words.UNITS, column) for column in self._frame.headers)
        is_a_list = best is not None and not above and self.is_headed(words.OF_PROPERTIES, best)
        return best if best is not None and (has_units or is_a_list or shares[best] > max(above, 0.3)) else None

    def _aside(self, texts: Mapping[int, str], *kinds: re.Pattern[str]) -> dict[int, str]:
        return {column: text for column, text in texts.items() if any(self.is_headed(kind, column) for kind in kinds)}

    def _cells(self) -> Iterator[Cell]:
        above: dict[int, str] = {}
        group = ""
        for row, texts in self._rows.items():
            serial, units = (" ".join(self._aside(texts, kind).values()) for kind in (words.SERIAL, words.UNITS))
            notes = self._aside(texts, words.REMARKS, words.VERDICTS)
            keys = {c: _NUMBERED.sub("", texts[c]) for c in self._keys if c in texts and len(texts[c]) <= _LONGEST_KEY}
            rest = {column: texts[column] for column in self._columns if column in texts and column not in keys}
            has_numbers = any(map(is_a_number, rest.values()))
            if words.USES.fullmatch(fold(" ".join(keys.values()))) and not has_numbers and len(self._columns) > 2:
                self.uses |= rest
                continue
            is_lettered = _OF_A_GROUP.fullmatch(fold(serial)) is not None
            if not has_numbers and (is_lettered or not (rest or units or notes)):
                group, above, keys = _NUMBERED.sub("", " ".join(keys.values()) or serial), {}, {}
            else:
                group = "" if is_lettered else group
                # Without merges, an empty cell at the start of a row continues the one above.
                keys = above = (
                    {c: text for c, text in above.items() if c < min(keys, default=self._keys[-1] + 1)} | keys
                    if self._keys
                    else {}
                )
            unit = unit_called(units.rpartition("×")[2].replace(" ", "")) if units else None
            for column, text in (rest | notes).items():
                yield Cell(row, column, text, keys, group, None if column in notes else unit, " ".join(notes.values()))
            # A later key may itself be a feature: the 黏土心墙 of 主坝 | 黏土心墙 | 62.5.
            for column in (
                own
                for own in list(keys)[1:]
                if own in texts and (re.search(r"\d\.\d", keys[own]) or not wording(keys[own]).head)
            ):
                if not words.CASES.search(fold(self._frame.header(column))) and not PART_AXIS.search(
                    fold(self._frame.header(column))
                ):
                    yield Cell(
                        row, column, keys[column], {c: text for c, text in keys.items() if c < column}, group, None, ""
                    )
