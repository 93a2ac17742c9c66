"""A table cut at its header rows, with a meaning for each column. Shared by bills, factors and schemes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import pairwise

from headworks.documents.model import Cell, Table, own_cells
from headworks.graph.model import Evidence
from headworks.schemes.amounts import amount_of, unit_in_header, unit_of
from headworks.text import knowledge
from headworks.text.folding import fold, one_line
from headworks.text.phrases import Phrases

Row = dict[int, Cell]
Meaning = Callable[[str], str]
_BRACKETED = re.compile(r"[(\[][^()\[\]]*[)\]]")
# A header row that only numbers its columns: 1, B, D=B-A
_KEY = re.compile(r"\d{1,2}|[A-K]\d?|\w\d?=.+")
_LONGEST_HEADER = 40


@cache
def _headers() -> tuple[list[str], Phrases]:
    headers = knowledge.load("headworks.schemes", "bills")["headers"]
    return list(headers), Phrases({meaning: knowledge.words(words) for meaning, words in headers.items()})


@lru_cache(maxsize=4096)
def meaning_of(label: str) -> str:
    """
    >>> [meaning_of(label) for label in ("计量单位", "单位重(kg/m)", "材料用量", "工程名称：一号桥")]
    ['unit', 'piece', 'quantity', '']
    """
    bare = _BRACKETED.sub("", fold(label))
    if ":" in bare.rstrip(":") or len(bare) > _LONGEST_HEADER:
        return ""
    if re.search("/ ?(?:台班|shift)", fold(label)) and not re.search("元|co2", fold(label)):
        return "per_shift"
    order, phrases = _headers()
    # 人 and # are headers of their own, but say nothing within 负责人 and 1#墩.
    matches = [
        p
        for p in phrases.find_overlapping(bare)
        if p.end - p.start > 1 or not p.labels & {"amount", "serial"} or len(bare) < 3 - ("#" in bare)
    ]
    found = {meaning for phrase in matches for meaning in phrase.labels}
    if "name" in found and re.search("名称|[及和与、/]规格|name", bare):
        found -= {"spec", "part", "group"}
    return next((meaning for meaning in order if meaning in found), "")


def text_of(cell: Cell | None) -> str:
    return one_line(cell.text) if cell else ""


@dataclass(frozen=True)
class Column:
    """`labels` are its header's, from the top row down."""

    number: int
    labels: tuple[str, ...]
    meaning: str

    @property
    def title(self) -> str:
        return " ".join(self.labels)

    @property
    def unit(self) -> str:
        units = (unit_in_header(label) or label * bool(unit_of(label)) for label in reversed(self.labels))
        return next(filter(None, units), "")


@dataclass(frozen=True)
class Block:
    """The rows under one header. `above` are the lone texts over it, such as a title."""

    table: Table
    above: tuple[str, ...]
    columns: tuple[Column, ...]
    rows: list[Row] = field(default_factory=list)

    def having(self, *meanings: str) -> list[Column]:
        return [column for column in self.columns if column.meaning in meanings]

    def cell(self, row: Row, *meanings: str) -> Cell | None:
        return next((cell for c in self.having(*meanings) if (cell := row.get(c.number)) and cell.text), None)

    def text(self, row: Row, *meanings: str) -> str:
        return text_of(self.cell(row, *meanings))

    def evidence(self, cell: Cell) -> Evidence:
        return Evidence(self.table.locate(cell.row, cell.column), cell.text)


def _meanings(row: Row, meaning: Meaning) -> set[str]:
    texts = [text_of(cell) for cell in own_cells(row)]
    has_numbers = any((amount := amount_of(text)) and not amount.unit for text in texts)
    return set() if has_numbers or len(texts) < 2 else set(map(meaning, texts)) - {""}


def _is_header(row: Row, meaning: Meaning, *, is_first: bool) -> bool:
    found = _meanings(row, meaning)
    if "material" in found or (is_first and found & {"name", "quantity"}):
        return not any(amount_of(cell.text) and unit_of(cell.text) is None for cell in row.values()) or len(found) > 1
    is_counted = any(unit_of(cell.text) or amount_of(cell.text) for cell in row.values())
    return (
        len(found) > 1
        and not is_counted
        and (is_first or bool(found & {"quantity", "amount", "unit", "serial", "factor"}))
    )


def _continues(header: list[Row], row: Row, meaning: Meaning) -> bool:
    """Whether a row is the header's next, as 单位 and 数量 are under 工程量."""
    above, texts = header[-1], [text_of(cell) for cell in own_cells(row)]
    if texts == [str(n) for n in range(1, len(texts) + 1)] and len(texts) > 3:
        return True
    if len(texts) < 2 or any(amount_of(text) and not unit_of(text) for text in texts):
        return False
    first = [n for n, cell in header[0].items() if meaning(text_of(cell)) in ("name", "part")][:1] or [min(header[0])]
    is_open = not text_of(row.get(first[0])) or any(cell is above.get(n) for n, cell in row.items())
    is_open = is_open or (len(_meanings(row, meaning)) > 2 and any(cell.columns > 1 for cell in above.values()))
    return is_open or (meaning(texts[0]) == "unit" and all(map(unit_of, texts[1:])))


def _columns(header: list[Row], numbers: list[int], meaning: Meaning) -> Iterator[Column]:
    labels: dict[int, list[str]] = {number: [] for number in numbers}
    for row, below in pairwise([*header, {}]):
        for before, number in pairwise([0, *numbers]):
            text = text_of(row.get(number))
            # Saved as CSV, a merged header stands only over its first column.
            if not text and text_of(below.get(number)) and text_of(below.get(before)) and labels.get(before):
                text = labels[before][-1]
            if text and text not in labels[number] and not (labels[number] and _KEY.fullmatch(text)):
                labels[number].append(text)
    for number, own in labels.items():
        meanings = [found for label in reversed(own) if (found := meaning(label))]
        first = next((found for found in meanings if found in ("price", "material")), meanings[0] if meanings else "")
        yield Column(number, tuple(own), first)


def _side_by_side(block: Block) -> list[Block]:
    """名称 | 数量 | 名称 | 数量 is two lists. The second has as many columns before its name as repeat the first's."""
    columns, cuts = block.columns, [0]
    names = [n for n, column in enumerate(columns) if column.meaning == "name"]
    for before, name in pairwise(names):
        if any(column.meaning in ("quantity", "amount") for column in columns[before:name]):
            leading = {column.title for column in columns[: names[0]]}
            cuts.append(name - sum(column.title in leading for column in columns[before + 1 : name]))
    parts = [columns[start:end] for start, end in pairwise([*cuts, len(columns)])]
    if len(parts) == 1 or not any(column.meaning not in ("name", "remark") for column in parts[-1]):
        return [block]
    return [
        Block(
            block.table, block.above, part, [{c.number: r[c.number] for c in part if c.number in r} for r in block.rows]
        )
        for part in parts
    ]


def _rows(table: Table, meaning: Meaning) -> list[Row]:
    """A table whose headers run down its first column is turned."""
    rows = [row for row in table.grid.values() if own_cells(row)]
    turned: dict[int, Row] = {}
    for number, row in enumerate(rows if len(rows) <= 8 else (), 1):
        for column, cell in row.items():
            turned.setdefault(column, {})[number] = cell
    down = _meanings(turned[min(turned)], meaning) - {"material"} if turned else set()
    across = max((len(_meanings(row, meaning) - {"material"}) for row in rows[:3]), default=0)
    is_all_headers = 2 * sum(bool(meaning(text_of(row[min(row)]))) for row in rows) > len(rows)
    is_turned = len(down) > max(across, 1) and "name" in down and is_all_headers
    return [turned[n] for n in sorted(turned)] if is_turned else rows


def blocks(table: Table, meaning: Meaning = meaning_of) -> list[Block]:
    """A table with no header is one block, of columns with no labels."""
    rows, found, at = _rows(table, meaning), list[Block](), 0
    numbers = sorted({number for row in rows for number in row})
    loose: list[Row] = []
    while at < len(rows):
        header, at = [rows[at]], at + 1
        if not _is_header(header[0], meaning, is_first=not found):
            loose.append(header[0])
            continue
        while at < len(rows) and len(header) < 4 and _continues(header, rows[at], meaning):
            header, at = [*header, rows[at]], at + 1
        titles = [text_of(cells[0]) for row in loose[-2:] if len(cells := own_cells(row)) == 1]
        if found:
            found[-1].rows.extend(loose[:-1] if titles and len(own_cells(loose[-1])) == 1 else loose)
        found.append(Block(table, tuple(titles), tuple(_columns(header, numbers, meaning))))
        loose = []
    if not found:
        found.append(Block(table, (), tuple(Column(number, (), "") for number in numbers)))
    found[-1].rows.extend(loose)
    return [part for block in found for part in _side_by_side(block)]
