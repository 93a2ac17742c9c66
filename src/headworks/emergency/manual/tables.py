"""Finding a manual's tables, and what each column means, from their headers alone."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property

from headworks.documents.captions import TABLE_LABEL
from headworks.documents.model import Cell, Document, Heading, Locator, Table
from headworks.graph.model import Evidence
from headworks.reading.headers import REMARK, HeaderWords
from headworks.text import knowledge
from headworks.text.folding import fold, one_line

# What a table writes for "none": /, —, 无
_NOTHING = {"", "/", "\\", "-", "--", "—", "——", "无", "／", "－", "n/a", "N/A", "none", "None"}
_DITTO = {"同上", "同上。", "〃", "″", "“", "”", '"', "ditto", "Ditto"}
# The words of a caption that every table shares: 高填方渠道[风险事件及风险因子一览表]
_CAPTION_TAIL = re.compile(r"(?:主要)?风险.{0,14}表|一览表|[:：]? ?risk (?:events|register).{0,30}", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    """A row's filled cells by their meaning. A meaning may take several columns."""

    number: int
    cells: Mapping[str, list[Cell]]

    def all(self, meaning: str) -> list[Cell]:
        return self.cells.get(meaning, [])

    def get(self, meaning: str) -> Cell | None:
        return self.cells[meaning][0] if meaning in self.cells else None

    def text(self, meaning: str) -> str:
        cell = self.get(meaning)
        return one_line(cell.text) if cell else ""


@dataclass
class HeadedTable:
    """The rows under one header. `purpose` is risk, prevention, control, works or stock."""

    purpose: str
    table: Table
    caption: str
    section: tuple[str, ...]
    meanings: dict[int, str]
    headers: dict[int, str]
    rows: list[Row] = field(default_factory=list)

    @cached_property
    def topic(self) -> str:
        """The caption without its number and stock words."""
        label = TABLE_LABEL.match(fold(self.caption))
        return one_line(_CAPTION_TAIL.sub("", self.caption[label.end() if label else 0 :])).strip(" .:：")

    def cite(self, cell: Cell) -> Evidence:
        return Evidence(self.table.locate(cell.row, cell.column), cell.text)

    def place(self, row: Row) -> Locator:
        return self.table.locate(row.number)

    def remark(self, meaning: str) -> str:
        """What a header adds in brackets, which is often a unit."""
        found = [REMARK.search(fold(self.headers[c])) for c, m in self.meanings.items() if m == meaning]
        return next((match[1].strip() for match in found if match and match[1]), "")


@cache
def header_words() -> HeaderWords:
    """
    >>> [header_words().meaning_of(own) for own in ("主要风险因子\\n（按重要性排序）", "对应风险防范措施编号", "暴雨")]
    ['factor', 'code', '']
    """
    data = knowledge.load("headworks.emergency", "headers")
    return HeaderWords(data["exactly"], data["contains"])


def _purpose(meanings: set[str]) -> str:
    placed = meanings & {"work", "chainage", "start"}
    if "event" in meanings and placed:
        return "risk"
    if "event" in meanings and meanings & {"control", "equipment", "material", "consequence"}:
        return "control"
    if "prevention" in meanings and meanings & {"factor", "factor_group", "number", "code"}:
        return "prevention"
    if "quantity" in meanings and meanings & {"material_point", "storage"}:
        return "stock" if meanings & {"item", "material", "equipment", "work"} else ""
    return "works" if "work" in meanings and meanings & {"chainage", "start", "description"} else ""


def _add_second_header_row(headed: HeadedTable, first: Mapping[int, Cell], cells: Mapping[int, Cell]) -> bool:
    """Take a row as the header's lower half (风险事件分类 over 编号 and 类型), if that is what it is."""
    own = {column: cell for column, cell in cells.items() if cell is not first.get(column) and cell.text}
    meanings = header_words().meanings(own)
    if len(meanings) < len(own) and not any(cell is first.get(column) for column, cell in cells.items()):
        return False
    for column, cell in own.items():
        # Saved without its merges, a wide header stands only over the first of its columns.
        left = max((c for c in headed.meanings if c <= column), default=0)
        above = header_words().meaning_of(first[left].text) if left in first and column not in headed.headers else None
        lower = meanings.get(column, "kind")
        headed.meanings[column] = lower if lower != "kind" else above or headed.meanings.get(column, "")
        headed.headers[column] = cell.text
    return True


def _settle_meanings(headed: HeadedTable) -> None:
    """类型 is a kind of work where works are listed, and a subtype where events are."""
    meant = "subtype" if headed.purpose == "control" else "work_kind"
    headed.meanings = {column: meant if meaning == "kind" else meaning for column, meaning in headed.meanings.items()}


def _row(number: int, cells: Mapping[int, Cell], meanings: Mapping[int, str]) -> Row:
    by_meaning: dict[str, list[Cell]] = {}
    for column, cell in cells.items():
        if cell.text not in _NOTHING and cell not in (same := by_meaning.setdefault(meanings.get(column, ""), [])):
            same.append(cell)
    return Row(number, by_meaning)


def _under_headers(table: Table, section: tuple[str, ...]) -> Iterator[HeadedTable]:
    """A sheet may hold titles and several tables; a long table may repeat its header."""
    headed: HeadedTable | None = None
    header_row: Mapping[int, Cell] | None = None
    titles: list[tuple[int, str]] = []
    above: dict[int, Cell] = {}
    for number, cells in table.grid.items():
        if headed and header_row and _add_second_header_row(headed, header_row, cells):
            header_row = None
            continue
        if headed and not headed.rows:
            _settle_meanings(headed)
        header_row = None
        filled = {cell for cell in cells.values() if cell.text}
        meanings = header_words().meanings(cells)
        purpose = _purpose(set(meanings.values())) if 2 * len(meanings) > len(filled) else ""
        if purpose:
            header_row = cells
            headers = {column: cell.text for column, cell in cells.items() if cell.text}
            if headed and headed.headers == headers and not titles:
                continue
            if headed:
                headed.rows = [row for row in headed.rows if row.number not in dict(titles)]
                yield headed
            caption = next((text for _, text in titles[::-1] if _CAPTION_TAIL.search(text)), "")
            headed = HeadedTable(purpose, table, caption or table.caption, section, meanings, headers)
            titles = []
        elif filled:
            lone = len(filled) == 1 and cells[min(cells)] in filled and min(cells) <= min(meanings or cells)
            titles = [*titles[-3:], (number, next(iter(filled)).text)] if lone else []
            if headed:
                above = {c: above[c] if cell.text in _DITTO and c in above else cell for c, cell in cells.items()}
                headed.rows.append(_row(number, above, headed.meanings))
    if headed:
        yield headed


def find_tables(document: Document) -> tuple[list[HeadedTable], list[Table]]:
    """The tables whose headers are understood, and the others."""
    understood: list[HeadedTable] = []
    others: list[Table] = []
    headings: list[Heading] = []
    for block in document.blocks:
        if isinstance(block, Heading):
            headings = [heading for heading in headings if heading.level < block.level] + [block]
        elif isinstance(block, Table):
            found = list(_under_headers(block, tuple(one_line(heading.text) for heading in headings)))
            understood += found
            others += [] if found else [block]
    return understood, others
