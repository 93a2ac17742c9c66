"""Prevention tables, and the codes by which risk tables point into them."""

import re
from collections import defaultdict
from dataclasses import dataclass

from headworks.documents.model import Cell
from headworks.emergency.manual.tables import HeadedTable, Row
from headworks.graph.extraction import Extraction
from headworks.graph.model import Entity, Evidence
from headworks.text.folding import fold, name_key

# 4-10, 7, P3
_CODE = re.compile(r"[a-z]{0,3}-?\d{1,3}(?:[-.]\d{1,3}){0,2}")
_BETWEEN_CODES = re.compile(r"[、,;/\s和及]+")
_DASH = re.compile(r" ?[-—–‐] ?")


def codes_in(text: str) -> list[str] | None:
    """The codes that a cell lists; None if it holds anything else.

    >>> codes_in("4-10、4－11"), codes_in("加强巡查")
    (['4-10', '4-11'], None)
    """
    codes = list(filter(None, _BETWEEN_CODES.split(_DASH.sub("-", fold(text)))))
    return codes if all(_CODE.fullmatch(code) for code in codes) else None


@dataclass(frozen=True)
class Prevention:
    """A measure's cell, with the code and the factor that its own row gives it."""

    measure: Entity
    evidence: Evidence
    code: str
    factor: str
    table: HeadedTable


class Preventions:
    """Every prevention measure of one manual."""

    def __init__(self, tables: list[HeadedTable], extraction: Extraction) -> None:
        self._extraction = extraction
        self._by_code: dict[str, list[Prevention]] = defaultdict(list)
        self._by_factor: dict[str, list[Prevention]] = defaultdict(list)
        for table in tables:
            code = ""
            for row in table.rows:
                code = "".join(codes_in(row.text("code") or row.text("number")) or ()) or code
                self._read(table, row, code)

    def _read(self, table: HeadedTable, row: Row, code: str) -> None:
        factor = row.get("factor_detail") or row.get("factor") or row.get("factor_group")
        cells = row.all("prevention")
        self._extraction.count_rows(1, bool(cells))
        if not cells:
            self._extraction.notice("row_without_measure", table.place(row))
            self._by_code.setdefault(code, [])
        name = row.text("factor_detail") or row.text("factor") or row.text("factor_group")
        for cell in cells:
            prevention = Prevention(self.measure(table, cell), table.cite(cell), code, name, table)
            self._by_code[code].append(prevention)
            self._by_factor[name_key(name)].append(prevention)
            if factor:
                subject = self._extraction.entity("factor", name, table.cite(factor))
                scope = self._scope(table, cell)
                self._extraction.fact(
                    subject, "prevented_by", prevention.measure, prevention.evidence, scope, code=code
                )

    def _scope(self, table: HeadedTable, cell: Cell) -> Entity:
        key = (self._extraction.document_id, str(table.table.locator.table), str(table.rows[0].number))
        return self._extraction.entity("prevention_table", table.topic or table.caption, table.cite(cell), key)

    def measure(self, table: HeadedTable, cell: Cell) -> Entity:
        return self._extraction.entity("prevention", cell.text, table.cite(cell))

    def coded(self, code: str, factor: str, table: HeadedTable, cell: Cell) -> list[Prevention]:
        """The measures that a code leads to. Where that is another factor's row, the factor's own row follows."""
        locator = table.cite(cell).locator
        if code not in self._by_code:
            self._extraction.notice("dangling_code", locator, code=code)
            return []
        found = _nearest(self._by_code[code], table)
        if any(set(name_key(factor)) & set(name_key(row.factor)) for row in found):
            return found
        own = [row for row in self._by_factor.get(name_key(factor), ()) if found and row.table is found[0].table]
        if own:
            self._extraction.notice("code_mismatch", locator, code=code, factor=factor, found=found[0].factor)
        return found + own

    def named(self, factor: str, table: HeadedTable) -> list[Prevention]:
        """The measures listed under a factor's name, for risk tables that use no codes."""
        return _nearest(self._by_factor.get(name_key(factor), []), table)


def _nearest(found: list[Prevention], table: HeadedTable) -> list[Prevention]:
    """Where several tables use one code or name, the rows of those in the closest section."""

    def closeness(row: Prevention) -> tuple[int, bool]:
        return len(set(row.table.section) & set(table.section)), row.table.topic == table.topic

    best = max(map(closeness, found), default=None)
    return [row for row in found if closeness(row) == best]
