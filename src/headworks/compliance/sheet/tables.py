"""The entries of a report's table, read by its headers: 工程特性表, tables of results, and tables of parts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from headworks.compliance.coordination import coordinated
from headworks.compliance.parameters import LEVELS, head_of
from headworks.compliance.sheet import table_words as words
from headworks.compliance.sheet.amounts import amounts_in, as_meant
from headworks.compliance.sheet.entries import Claim, Entry, Feature, Place, Quote, Value
from headworks.compliance.sheet.marks import Standing
from headworks.compliance.sheet.prose import Stated, read_paragraph
from headworks.compliance.sheet.structures import Roster, works_of
from headworks.compliance.sheet.table_frames import Frame, is_a_number, text_of
from headworks.compliance.standard.table_layout import unit_cut_from, unit_in, without_unit
from headworks.compliance.terms import PART_AXIS, is_a_case, wording
from headworks.documents.model import Paragraph, Table
from headworks.reading.comparisons import BEFORE, operator_of
from headworks.reading.numbers import WrittenQuantity
from headworks.text.folding import fold
from headworks.text.quantities import CLASSES, NUMBER, Quantity, unit_called

Own = TypeVar("Own", bound=Entry)
_BLANK = re.compile(r"[-—–/\\~ ]*")
_NONE = re.compile(r"无|否|不设置?|未设置?|none|no|not provided")
_SOME = re.compile(r"有|是|设置?|yes|provided")
_COMPLIES = re.compile(
    r"(?P<not>不|未|not )?(?:满足|符合|合格|通过|ok|pass|adequate|satisfied).{0,8}|(?P<fails>fails?|否|×)|是|√"
)
# 一, （二）, or an empty cell, before a row that heads a group of rows
_OF_A_GROUP = re.compile(r"\(?[一二三四五六七八九十Ⅰ-Ⅹ]+[)、.]?|[a-z]\.?")
_STAGE = re.compile(
    r"可研|可行性|初设|初步设计|施工图|送审|本阶段|\b(?:rev(?:ision)? \w|concept|feasibility|outline)\b"
)
_LONGEST_FIGURES, _LONGEST_FEATURE, _MOST_GAPS = 200, 16, 50


@dataclass(frozen=True)
class _Cell:
    """A cell, with the words that describe it. `keys` are its row's, by their columns."""

    row: int
    column: int
    text: str
    keys: Mapping[int, str]
    group: str
    unit: Quantity | None
    notes: str


def _figures(text: str) -> list[WrittenQuantity]:
    """Return a cell's numbers, or none if it is mostly words, as 2号闸室 is."""
    if len(text) > _LONGEST_FIGURES:
        return []
    # 1.2/0.8 is two numbers, but 1/500 is one.
    found = amounts_in(text if re.match(r"\D*1/\d|[cC]\d", text) else re.sub(r"(?<=\d)/(?=\d)", ";", text))
    rest = len(text) - sum(own.end - own.start for own in found)
    return found if rest <= (14 if text.isascii() else 2 + 3 * len(found)) else []


def _nth(name: str, n: int, count: int) -> str:
    """Return the name of one of a cell's numbers: 基底应力最大 of 基底应力最大/最小, 跨径 of 孔数×跨径."""
    pieces = re.split("[/×]", name)
    if count < 2 or len(pieces) != count:
        return name
    return coordinated("和".join(pieces))[n] if len(coordinated("和".join(pieces))) == count else pieces[n]


class _Table:
    def __init__(self, table: Table, frame: Frame, headings: Sequence[str], place: Place, roster: Roster) -> None:
        self._table, self._frame, self._place, self._roster = table, frame, place, roster
        self._headings = (*headings, frame.caption)
        self._headers = {column: fold(frame.header(column)) for column in frame.headers}
        self._uses: dict[int, str] = {}
        stages = [column for column, header in self._headers.items() if _STAGE.search(header)]
        self._superseded = set(stages[:-1])
        self._first = min((c for c, header in self._headers.items() if not words.SERIAL.fullmatch(header)), default=1)
        later = (own for own in table.cells if own.row in frame.body and words.standing_in(own.text[:40]) == "deferred")
        self._deferred = [own for own in later if not self._is(words.REMARKS, own.column)][:_MOST_GAPS]

    def _is(self, kind: re.Pattern[str], column: int) -> bool:
        return kind.fullmatch(without_unit(self._headers.get(column, ""))) is not None

    def _quote(self, row: int, column: int) -> Quote:
        cell = self._table.grid[row][column]
        return Quote(self._place.file, self._table.locate(cell.row, cell.column), cell.text)

    def _named_keys(self, cell: _Cell) -> list[str]:
        """Return the keys that may name a property, which those of a column of load cases do not."""
        return [text for column, text in cell.keys.items() if not words.CASES.search(self._headers.get(column, ""))]

    def _name(self, cell: _Cell, amount: Quantity) -> tuple[str, str]:
        """Return the words that name a cell's property, and the header or key that they were taken from."""
        headers, keys = self._frame.headers.get(cell.column, ()), self._named_keys(cell)
        heads = [(text, wording(without_unit(text)).head) for text in (*reversed(headers), *reversed(keys))]
        named = [(text, head) for text, head in heads if head and not words.PLAIN.fullmatch(without_unit(text))]
        # A water level may head a column of something else, as its load case.
        named.sort(key=lambda pair: is_a_case(pair[1]) and amount.dimension in (NUMBER, "length") and len(named) > 1)
        if named:
            return unit_cut_from(named[0][0]), named[0][0]
        with_units = [text for text in (*reversed(headers), *reversed(keys)) if unit_in(text) and unit_cut_from(text)]
        own = next(iter([text for text in with_units if words.without_standing(without_unit(text))]), "")
        is_listed_by_row = cell.unit is not None or any(self._is(words.UNITS, column) for column in self._headers)
        if keys and (is_listed_by_row or not headers or words.PLAIN.fullmatch(without_unit(headers[-1]))):
            own = own or keys[-1]
        own = own or next((text for text in (*reversed(headers), *reversed(keys)) if words.symbol_in(text)), "")
        is_a_limit = bool(headers) and words.standing_in(" ".join(headers)) == "allowable"
        if is_a_limit and not own and (left := self._name_to_the_left(cell)):
            return left, ""
        caption, name = self._frame.caption, unit_cut_from(own)
        says_little = not own or (len(wording(name).letters - {words.symbol_in(name)}) < 4 and not unit_in(own))
        is_from_the_caption = says_little and head_of(wording(caption), amount) and not head_of(wording(name), amount)
        return f"{self._property_in(caption)} {name}".strip() if is_from_the_caption else name, own

    @staticmethod
    def _property_in(caption: str) -> str:
        """Return a caption as far as its property, unless it names two: 稳定及应力计算成果."""
        said = wording(words.without_standing(caption))
        is_double = re.search("[及和与、]| and ", said.text) is not None
        return "" if is_double else said.text[: said.head.end] if said.head else said.text

    def _name_to_the_left(self, cell: _Cell) -> str:
        """允许值 is of the same property as the column before it."""
        for column in sorted(
            (own for own in self._headers if own < cell.column and own not in cell.keys), reverse=True
        ):
            name = unit_cut_from(self._frame.header(column))
            if wording(name).head or words.symbol_in(name):
                return re.sub("最[大小]|平均", "", name)
        return ""

    def _standing(self, cell: _Cell) -> Standing:
        if cell.column in self._superseded:
            return "existing"
        own = (self._uses.get(cell.column, ""), self._headers.get(cell.column, ""), *self._named_keys(cell), cell.group)
        found = [standing for text in own if (standing := words.standing_in(text))]
        if words.standing_in(cell.notes) == "rejected":
            return "rejected"
        whole = words.standing_in(self._frame.caption)
        is_mixed = re.search("前后|对[照比]|[及与和]", self._frame.caption) is not None
        found += [whole] if whole and not is_mixed and (not found or whole in ("existing", "rejected")) else []
        dropped = [standing for standing in found if standing in ("existing", "rejected") and found[0] != "design"]
        return next(iter(dropped or found), "design")

    def _option(self, cell: _Cell, source: str) -> str:
        texts = [text for text in (*self._frame.headers.get(cell.column, ()), *cell.keys.values()) if text != source]
        if named := [text for text in texts if "方案" in text or words.OPTION.search(fold(text))]:
            return named[0]
        is_compared = words.COMPARISON.search(self._frame.caption) and not re.search("前后|计算", self._frame.caption)
        others = [text for text in texts if not words.PLAIN.fullmatch(fold(text)) and not words.standing_in(text)]
        return others[0] if is_compared and others else ""

    def _described(self, cell: _Cell, source: str) -> dict[str, Any]:
        """Sort the words around a cell, other than the `source` of its name, by what each says."""
        option = self._option(cell, source)
        headers = [(text, "") for text in self._frame.headers.get(cell.column, ())]
        keys = [(text, self._headers.get(column, "")) for column, text in cell.keys.items()]
        around = [(cell.group, ""), *keys, *headers, (self._uses.get(cell.column, ""), "")]
        structures, owners, qualifiers, cases = (list[str]() for _ in range(4))
        for text, axis in around:
            named, rest = self._roster.split(unit_cut_from(text) if text != option else "")
            structures += named
            rest = words.without_standing(fold(rest)).strip()
            rest = rest[1:-1] if re.fullmatch(r"\([^()]*\)", rest) else rest
            if text == source or not rest or words.PLAIN.fullmatch(rest) or (words.standing_in(rest) and len(rest) < 7):
                continue
            if text == cell.group:
                (cases if words.CASES.search(rest) else owners if wording(rest).things else []).append(rest)
            elif words.CASES.search(axis) or words.names_a_case(rest):
                cases.append(rest)
            elif not words.REMARKS.fullmatch(rest) and not words.VERDICTS.fullmatch(rest):
                (owners if wording(rest).things or PART_AXIS.search(axis) else qualifiers).append(rest)
        of_the_caption, rest = self._roster.split(self._frame.caption)
        things = [term for term in wording(rest).terms if term.kind == "thing"]
        if things and not works_of(things[-1].name) and not re.search("[及和与、]| and ", rest):
            owners.insert(0, wording(rest).text[: things[-1].end])
        clause = " ".join(filter(None, (*cell.keys.values(), self._frame.header(cell.column), cell.text)))
        return {
            "place": self._place._replace(line=cell.row),
            "quote": self._quote(cell.row, cell.column),
            "clause": clause,
            "sentence": " ".join(filter(None, (cell.group, clause, cell.notes))),
            "topic": "\n".join(self._headings),
            "structure": "、".join(dict.fromkeys(structures or of_the_caption)),
            "owners": tuple(owners),
            "qualifiers": tuple(qualifiers),
            "case": " ".join(cases),
            "option": option,
            "standing": self._standing(cell),
        }

    def _row_keys(self, cell: _Cell) -> str:
        header = without_unit(self._headers.get(cell.column, ""))
        keys = (*map(fold, cell.keys.values()), *([header] if wording(header).choices else []))
        return " ".join(dict.fromkeys(keys))

    def _relation(self, cell: _Cell) -> str:
        if any(words.TOTALS.fullmatch(fold(key).replace(" ", "")) for key in cell.keys.values()):
            return "column total"
        return "row total" if self._is(words.TOTALS, cell.column) else ""

    def _gaps(self, cell: _Cell, source: str) -> tuple[Quote, ...]:
        """Return the cells left for later in the column that names a value's property, or else in the row."""
        is_named_above = source in self._frame.headers.get(cell.column, ())
        in_line = (o for o in self._deferred if (o.column == cell.column if is_named_above else o.row == cell.row))
        return tuple(self._quote(own.row, own.column) for own in in_line)

    def _values(self, cell: _Cell, figures: Sequence[WrittenQuantity]) -> Iterator[Value]:
        header = self._headers.get(cell.column, "")
        for n, (start, end, amount) in enumerate(figures):
            before = cell.text[figures[n - 1].end if n else 0 : start].strip(" ,，、;；/×")
            whole_name, source = self._name(cell, amount)
            described = self._described(cell, source)
            name = words.without_standing(self._roster.split(_nth(fold(whole_name), n, len(figures)))[1])
            stated = unit_in(header) or cell.unit or next(filter(None, map(unit_in, cell.keys.values())), None)
            parameter = head_of(wording(name), replace(amount, **_kind_of(stated)) if not amount.unit else amount)
            if not stated and not amount.unit and not wording(name).head:
                parameter = words.parameter_of_a_symbol(words.symbol_in(name)) or parameter
            if parameter == "water_level" and (level := wording(described["case"]).head) and level.name in LEVELS:
                parameter = level.name
            # 1.62（1.30） stands under 计算值（允许值）.
            if len(figures) == 2 and "(" in fold(cell.text) and described["standing"] == "allowable" and "(" in header:
                described["standing"] = "allowable" if n else "computed"
            elif words.standing_in(before) in ("existing", "allowable"):
                described["standing"] = words.standing_in(before)
            bound = BEFORE.search(fold(before))
            own = BEFORE.sub("", fold(before)).strip("()φΦ@ ")
            described["qualifiers"] += (own,) if len(own) > 1 and not words.standing_in(own) else ()
            parameter = "count" if len(figures) > 1 and re.search("(?<!系)数$", name) else parameter
            parameter = {"φ": "diameter", "@": "spacing"}.get(before[-1:].lower(), parameter)
            is_a_ratio = parameter in ("safety_factor", "stress_ratio", "count")
            yield from _for_each_owner(
                Value(
                    quantity=as_meant(
                        amount,
                        parameter,
                        name + before,
                        None
                        if parameter == "count" and len(figures) > 1
                        else stated or (None if is_a_ratio else self._frame.unit),
                    ),
                    written=cell.text[start:end],
                    start=start,
                    name=name,
                    parameter=parameter,
                    bound=operator_of(bound) if bound else None,
                    relation=self._relation(cell),
                    row=self._row_keys(cell),
                    gaps=self._gaps(cell, source),
                    **described,
                )
            )

    def _in_words(self, cell: _Cell, found: Stated) -> None:
        """Read a cell of text: a verdict, a feature in a word or two, or else prose."""
        described, text = self._described(cell, ""), fold(cell.text)
        if (claim := _COMPLIES.fullmatch(text)) and (len(text) > 1 or self._is(words.VERDICTS, cell.column)):
            found.claims.append(Claim(holds=not (claim["not"] or claim["fails"]), **described))
        elif (is_none := _NONE.fullmatch(text)) or _SOME.fullmatch(text):
            header = self._frame.header(cell.column)
            named = " ".join(cell.keys.values()) if words.PLAIN.fullmatch(fold(header)) else header
            owners = tuple(own for own in described["owners"] if own != fold(named))
            found.features.append(Feature(words=named, is_there=not is_none, **described | {"owners": owners}))
        elif len(text) <= _LONGEST_FEATURE and not amounts_in(text) and not any(t.denied for t in wording(text).terms):
            standing = words.standing_in(text) if words.standing_in(text) == "deferred" else described["standing"]
            found.features.append(Feature(words=cell.text, **described | {"standing": standing}))
        else:
            lead_in = (*self._headings[-1:], " ".join(cell.keys.values()), self._frame.header(cell.column))
            own = read_paragraph(Paragraph(cell.text, described["quote"].locator), lead_in, self._place)
            found.values += (_within(value, described) for value in own.values)
            found.features += (_within(feature, described) for feature in own.features)
            found.claims += (_within(claim, described) for claim in own.claims)

    def _is_a_key(self, column: int, text: str, later: Mapping[int, str]) -> bool:
        """A key stands before a row's numbers. In a row with none, only the first cell is a key."""
        header = self._headers.get(column, "")
        if column == self._first or (words.CASES.search(header) and not wording(header).head):
            return not is_a_number(without_unit(text)) or not wording(without_unit(header)).head
        is_named = wording(without_unit(header)).head is not None or len(text) > 2 * _LONGEST_FEATURE
        return not _figures(text) and not is_named and any(map(_figures, later.values()))

    def _cells(self) -> Iterator[_Cell]:
        above: dict[int, str] = {}
        group = ""
        for row in self._frame.body:
            grid = self._table.grid[row]
            texts = {column: text_of(cell) for column, cell in grid.items() if cell.column == column}
            texts = {column: text for column, text in texts.items() if not _BLANK.fullmatch(text)}
            serial = fold(next((texts.pop(c) for c in list(texts) if self._is(words.SERIAL, c)), ""))
            units = [texts.pop(column) for column in list(texts) if self._is(words.UNITS, column)]
            notes = {c: texts.pop(c) for c in list(texts) if self._is(words.REMARKS, c) or self._is(words.VERDICTS, c)}
            keys: dict[int, str] = {}
            for column, text in texts.items():
                if len(keys) < list(texts).index(column) and not words.CASES.search(self._headers.get(column, "")):
                    continue
                if self._is_a_key(column, text, {c: t for c, t in texts.items() if c > column}):
                    keys[column] = text
            rest = {column: text for column, text in texts.items() if column not in keys}
            heads_a_group = bool(_OF_A_GROUP.fullmatch(serial)) or (not rest and not units and not notes)
            if keys and words.USES.fullmatch(fold(" ".join(keys.values()))) and not any(map(_figures, rest.values())):
                self._uses |= rest
                continue
            if heads_a_group and keys and not any(map(is_a_number, rest.values())):
                group, above, keys = (
                    re.sub(r"^(?:[一二三四五六七八九十]+、|\d+[.、 ])", "", " ".join(keys.values())),
                    {},
                    {},
                )
            else:
                group = "" if _OF_A_GROUP.fullmatch(serial) else group
                # Without merges, an empty cell at the start of a row continues the one above.
                keys = above = {c: t for c, t in above.items() if c < min(keys, default=self._first + 1)} | keys
            unit = unit_called(units[0].rpartition("×")[2]) if units else None
            for column, text in (rest | notes).items():
                yield _Cell(row, column, text, keys, group, None if column in notes else unit, " ".join(notes.values()))

    def stated(self) -> Stated:
        found, cells, rows = Stated(), list(self._cells()), set[int]()
        for cell in cells:
            figures = _figures(cell.text)
            is_a_note = self._is(words.REMARKS, cell.column)
            if figures and is_a_note and figures[0].quantity.dimension in CLASSES:
                found.values += (replace(own, name="级别") for own in self._values(cell, figures[:1]))
            elif figures and not is_a_note:
                found.values += self._values(cell, figures)
            else:
                self._in_words(cell, found)
            if cell.row not in rows:
                rows.add(cell.row)
                described = self._described(cell, "")
                is_none = _NONE.fullmatch(fold(cell.text)) or (figures and figures[0].quantity.value == 0)
                if figures and is_none and cell.unit and cell.keys and not wording(" ".join(cell.keys.values())).head:
                    found.features.append(Feature(words=" ".join(cell.keys.values()), is_there=False, **described))
                found.clauses.append(Entry(**described | {"certainty": 0.0 if is_none else 1.0}))
        return found


def _kind_of(unit: Quantity | None) -> dict[str, Any]:
    return {"dimension": unit.dimension, "unit": unit.unit} if unit else {}


def _within(entry: Own, cell: Mapping[str, Any]) -> Own:
    """Return an entry that was read in a cell's prose, with what the cell's row and column say of it."""
    return replace(
        entry,
        place=cell["place"],
        topic=cell["topic"],
        structure=cell["structure"] or entry.structure,
        owners=tuple(dict.fromkeys((*cell["owners"], *entry.owners))),
        case=entry.case or cell["case"],
        option=cell["option"] or entry.option,
        standing=cell["standing"] if entry.is_adopted else entry.standing,
    )


def _for_each_owner(value: Value) -> list[Value]:
    """A row for 底板、闸墩 gives a value for each."""
    listed = coordinated(value.owners[-1]) if value.owners else []
    is_a_list = len(listed) > 1 and all(wording(own).things for own in listed)
    return [replace(value, owners=(*value.owners[:-1], own)) for own in listed] if is_a_list else [value]


def read_table(table: Table, frame: Frame, headings: Sequence[str], place: Place, roster: Roster) -> Stated:
    return _Table(table, frame, headings, place, roster).stated()


def names_of_structures(table: Table, frame: Frame) -> Iterator[str]:
    """Yield the cells that may be the name of a structure: the first few of each row, and the headers."""
    yield from (text for texts in frame.headers.values() for text in texts if "方案" not in text)
    if not words.COMPARISON.search(frame.caption):
        for row in frame.body:
            yield from (text_of(cell) for column, cell in table.grid[row].items() if column <= 2)
