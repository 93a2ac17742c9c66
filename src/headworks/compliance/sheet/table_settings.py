"""What the words around a cell of a report's table say of it: its name, structure, owners, load case and standing."""

import re
from collections.abc import Sequence
from functools import cache

from headworks.compliance.sheet import table_words as words
from headworks.compliance.sheet.entries import Entry, Place, Quote
from headworks.compliance.sheet.marks import Standing
from headworks.compliance.sheet.structures import Roster, works_of
from headworks.compliance.sheet.table_cells import Body, Cell
from headworks.compliance.sheet.table_frames import Frame
from headworks.compliance.terms import PART_AXIS, wording
from headworks.documents.model import Table
from headworks.text.folding import fold

# Where a table sets several stages of a design side by side, only the last holds.
_STAGE = re.compile(
    r"可研|可行性|初设|初步设计|施工图|送审|本阶段|\b(?:rev(?:ision)? \w|concept|feasibility|outline)\b"
)
_YES_OR_NO = re.compile("[有无]")
_SHORTEST_NAME = 4


class Settings:
    def __init__(self, table: Table, frame: Frame, headings: Sequence[str], place: Place, roster: Roster) -> None:
        self.table, self.frame, self.body, self._place = table, frame, Body(table, frame), place
        self._topic, self._split = "\n".join((*headings, frame.caption)), cache(roster.split)
        self._superseded = [column for column in frame.headers if _STAGE.search(fold(frame.header(column)))][:-1]
        self._of_the_caption, rest = roster.split(frame.caption)
        said = wording(rest)
        things = [term for term in said.terms if term.kind == "thing" and not works_of(term.name)]
        is_of_one = (
            bool(things)
            and not words.OF_SEVERAL.search(said.text)
            and (not said.head or said.head.start >= things[-1].end)
        )
        self._owner = (said.text[: things[-1].end],) if is_of_one else ()
        self._property = self._property_in(rest)

    @staticmethod
    def _property_in(caption: str) -> str:
        """Return the property that a caption names, from its last thing on, unless it names two: 稳定及应力计算成果."""
        said = wording(words.without_standing(words.without_brackets(caption)))
        if (
            words.OF_SEVERAL.search(said.text)
            or not (said.head or "mode" in said.choices)
            or said.text.endswith("参数")
        ):
            return ""
        end = said.head.end if said.head else len(said.text)
        return said.text[
            max((term.end for term in said.terms if term.kind == "thing" and term.end < end), default=0) : end
        ]

    def quote(self, row: int, column: int) -> Quote:
        cell = self.table.grid[row][column]
        return Quote(self._place.file, self.table.locate(cell.row, cell.column), cell.text)

    def _name_beside(self, cell: Cell) -> str:
        """允许值 is of the same property as the column before it."""
        before = [column for column in self.frame.headers if column < cell.column and column not in cell.keys]
        named = [header for column in before if words.names_a_property(header := self.frame.header(column))]
        return re.sub("最[大小]|平均", "", words.without_brackets(named[-1])) if named else ""

    def name(self, cell: Cell) -> tuple[str, str]:
        """Return the words that name a cell's property, and the header or key that they were taken from."""
        headers = self.frame.headers.get(cell.column, ())
        if self.body.named_by is not None and self.body.named_by in cell.keys:
            source = cell.keys[self.body.named_by]
        else:
            named = [text for text in reversed(headers) if words.names_a_property(text)]
            # A water level may head a column of something else, as its load case.
            named.sort(key=lambda text: (words.names_a_case(words.without_brackets(text)), not wording(text).head))
            others = (
                []
                if self._property
                else [text for text in headers[-1:] if not self._split(text)[0] and not wording(text).things]
            )
            source = next(
                iter(
                    named or [text for text in others if not words.names_a_case(text) and not words.standing_in(text)]
                ),
                "",
            )
        name = words.without_standing(self._split(words.without_brackets(source))[1])
        if words.PLAIN.fullmatch(fold(name)) or not wording(name).letters - {words.symbol_in(name)}:
            is_a_limit = words.standing_in(" ".join(headers)) == "allowable" and self.body.named_by is None
            return (self._name_beside(cell) if is_a_limit else "") or f"{self._property} {name}".strip(), source
        is_only_a_symbol = (
            not wording(name).head and words.symbol_in(name) and len(wording(name).letters) <= _SHORTEST_NAME
        )
        return (f"{self._property} {name}".strip() if is_only_a_symbol else name), source

    def _standing(self, cell: Cell) -> Standing:
        if cell.column in self._superseded:
            return "existing"
        keys = (text for column, text in cell.keys.items() if not words.CASES.search(fold(self.frame.header(column))))
        own = (
            self.body.uses.get(cell.column, ""),
            *reversed(self.frame.headers.get(cell.column, ())),
            *keys,
            cell.group,
        )
        found = [standing for text in own if (standing := words.standing_in(text))]
        if words.standing_in(cell.notes) == "rejected":
            return "rejected"
        # A caption's 填筑要求 are the design's own.
        whole = words.standing_in(re.sub("(?<!规范)要求", "", self.frame.caption))
        if whole and not re.search("前后|对[照比]", self.frame.caption):
            is_of_all = whole in ("existing", "rejected") or not found
            found += (
                [whole]
                if is_of_all
                and (
                    whole != "allowable"
                    or not re.search("(?:计算|成果|结果).*[及与和]|[及与和].*(?:计算|成果|结果)", self.frame.caption)
                )
                else []
            )
        dropped = [standing for standing in found if standing in ("existing", "rejected") and found[0] != "design"]
        return next(iter(dropped or found), "design")

    def _option(self, cell: Cell, source: str) -> str:
        texts = [text for text in (*self.frame.headers.get(cell.column, ()), *cell.keys.values()) if text != source]
        if named := [text for text in texts if "方案" in text or words.OPTION.search(fold(text))]:
            return f"{named[0]} {self.body.uses.get(cell.column, '')}".strip()
        is_compared = words.COMPARISON.search(self.frame.caption) and not re.search("前后|计算", self.frame.caption)
        others = [text for text in texts if not words.PLAIN.fullmatch(fold(text)) and not words.standing_in(text)]
        return others[0] if is_compared and others else ""

    def of(self, cell: Cell, source: str = "") -> Entry:
        """Sort the words around a cell, other than the `source` of its name, by what each says."""
        option = self._option(cell, source)
        keys = [(text, fold(self.frame.header(column))) for column, text in cell.keys.items()]
        above = (*self.frame.headers.get(cell.column, ()), self.body.uses.get(cell.column, ""))
        structures, owners, qualifiers, cases = (list[str]() for _ in range(4))
        for text, axis in ((cell.group, ""), *keys, *((text, "") for text in above)):
            named, rest = self._split(words.without_brackets(text))
            structures += named
            rest = words.without_standing(fold(rest)).strip()
            rest = rest[1:-1] if re.fullmatch(r"\([^()]*\)", rest) else rest
            if text == source or (text and option.startswith(text)) or words.says_nothing(rest):
                continue
            if text == cell.group:
                (cases if words.CASES.search(rest) else owners if wording(rest).things else []).append(rest)
            elif words.CASES.search(axis) or words.names_a_case(rest):
                cases.append(rest)
            elif wording(rest).things or PART_AXIS.search(axis):
                owners.append(rest)
            else:
                qualifiers.append(rest + axis if _YES_OR_NO.fullmatch(rest) else rest)
        clause = " ".join(filter(None, (*cell.keys.values(), self.frame.header(cell.column), cell.text)))
        return Entry(
            place=self._place._replace(line=cell.row),
            quote=self.quote(cell.row, cell.column),
            clause=clause,
            sentence=" ".join(filter(None, (cell.group, clause, cell.notes))),
            topic=self._topic,
            structure="、".join(dict.fromkeys(structures or self._of_the_caption)),
            owners=(*self._owner, *owners),
            qualifiers=tuple(qualifiers),
            case=" ".join(cases),
            option=option,
            standing=self._standing(cell),
        )
