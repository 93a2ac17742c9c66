"""Which columns of a bill hold its names and its quantities."""

import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate

from headworks.documents.model import Table, own_cells
from headworks.documents.notices import GAP
from headworks.messages import HeadworksError
from headworks.schemes.amounts import amount_of, unit_in_header, unit_of
from headworks.schemes.carbon.materials import bill_words, identify, is_a_place, materials_named
from headworks.schemes.tables import Block, Column, blocks, meaning_of, text_of
from headworks.text.folding import fold, name_key

# 1, 2.1, 403-1, -a-1, (二), N3, A
SERIAL = re.compile(
    r"\(?(?:[a-z]?\d{1,12}|-?[a-z]|[一二三四五六七八九十]{1,3}|[ivx]{1,4}|[①-⑳])(?:[.\- ]\w{1,3}){0,4}[).、]?"
)
_CONSUMED = re.compile("消耗|实耗|耗用|consum")
BLANK = ("", "-", "—", "–", "--", "——", "/", "\\")
_STOCK = re.compile("库存|结存|stock")
_SAMPLE = 300


def _meaning(label: str) -> str:
    """A header such as 钢筋（kg） makes its column a material's."""
    meaning = meaning_of(label)
    is_material = (
        meaning not in ("price", "factor", "per_shift", "density") and len(label) < 40 and materials_named(label)
    )
    return "material" if is_material and unit_in_header(label) else meaning


def _texts(block: Block, column: Column) -> list[str]:
    rows = (row for row in block.rows[:_SAMPLE] if len(own_cells(row)) > 1)
    texts = (text_of(cell) for row in rows if (cell := row.get(column.number)) and cell.columns == 1)
    return [text for text in texts if text not in BLANK]


def _mostly(texts: list[str], holds: Callable[[str], object]) -> bool:
    return 2 * sum(bool(holds(text)) for text in texts) > len(texts)


def _is_a_number(text: str) -> bool:
    """A gap stands where a number was, as a rule."""
    return text == GAP or amount_of(text) is not None


def _is_bulk(unit: str) -> bool:
    return bool((found := unit_of(unit)) and found.dimension in ("mass", "volume", "area", "energy"))


def _by_content(block: Block, column: Column) -> str:
    texts, meaning = _texts(block, column), column.meaning
    is_first = column is block.columns[0]
    is_numbering = _mostly(texts, lambda text: SERIAL.fullmatch(fold(text)) and not materials_named(text))
    if is_numbering and (meaning == "name" or (is_first and meaning in ("", "amount") and len(block.columns) > 2)):
        return "serial" if meaning or any(text.strip(".、") in ("1", "一") for text in texts) else meaning
    # Under 数量, 100m3 is a quantity. Elsewhere it is a unit.
    if meaning in ("", "quantity") and _mostly(texts, lambda text: unit_of(text) and not (meaning and amount_of(text))):
        return "unit"
    if meaning in ("", "spec") and _mostly(texts, _is_a_number) and column.labels and not block.having("name"):
        return "material" if materials_named(column.title) and column.unit else meaning
    return meaning


def _hits(block: Block, column: Column) -> int:
    return sum(bool((material := identify(text)) and material.key) for text in _texts(block, column))


def _settled(block: Block) -> Block:
    columns = [replace(column, meaning=_by_content(block, column)) for column in block.columns]
    if any(column.meaning == "material" for column in columns):
        # Left out, a column of some unknown material would leave the total looking complete.
        counted = [c for c in columns if c.labels and _mostly(_texts(block, c), _is_a_number)]
        others = [
            c
            for c in counted
            if (c.meaning == "" and not re.search("[(（].*/", c.title)) or (c.meaning != "price" and _is_bulk(c.unit))
        ]
        columns = [replace(c, meaning="material") if c in others else c for c in columns]
    elif not any(column.meaning == "name" for column in columns):
        wordy = [c for c in columns if c.meaning in ("", "group", "spec", "part") and _texts(block, c)]
        wordy = [c for c in wordy if not _mostly(_texts(block, c), _is_a_number)]
        name = max(wordy, key=lambda c: (c.meaning == "group" and bool(_hits(block, c)), _hits(block, c)), default=None)
        # A schedule of bars has only their marks, under 钢筋编号.
        name = name or next((c for c in columns if c.meaning == "serial" and materials_named(c.title)), None)
        columns = [replace(c, meaning="name") if c is name else c for c in columns]
    names = sorted((c for c in columns if c.meaning == "name"), key=lambda c: -_hits(block, c))
    unlabelled = [c for c in columns if not c.meaning and _hits(block, c)]
    return replace(
        block, columns=tuple(replace(c, meaning="spec") if c in (*names[1:], *unlabelled) else c for c in columns)
    )


def bill_blocks(table: Table) -> list[Block]:
    return [_settled(block) for block in blocks(table, _meaning)]


def _values(block: Block, column: Column) -> list[Fraction]:
    return [
        amount.value if (amount := amount_of(text_of(row.get(column.number)))) else Fraction(0) for row in block.rows
    ]


def _sums(block: Block, total: Column, parts: list[Column]) -> bool:
    sums = [sum(row) for row in zip(*(_values(block, part) for part in parts), strict=True)]
    return bool(parts) and all(abs(a - b) <= abs(a) / 500 for a, b in zip(_values(block, total), sums, strict=True))


def _is_a_place(column: Column) -> bool:
    """左幅 and 5月 are parts of one quantity. A, B and 工程量2 may be rivals."""
    label = "".join(column.labels[-1:]).replace("工程量", "")
    return is_a_place(label)


def _is_running(block: Block, column: Column, others: list[Column]) -> bool:
    """Whether it is a ledger's 累计, which adds up another column down the page."""
    own = _values(block, column)
    running = (accumulate(_values(block, other)) for other in others)
    return sum(map(bool, own)) > 1 and any(all(a == b for a, b in zip(own, sums, strict=True) if a) for sums in running)


def _without_summed(block: Block, columns: list[Column]) -> list[Column]:
    """A subtotal takes the place of the columns before it that it sums."""
    kept: list[Column] = []
    for column in columns:
        may_sum = column.meaning == "total" or bill_words()["wider"].find(column.title)
        starts = (n for n in reversed(range(len(kept) - 1)) if may_sum and _sums(block, column, kept[n:]))
        if (start := next(starts, None)) is not None:
            kept[start:] = [replace(column, meaning="summed")]
        else:
            kept.append(column)
    return kept


def _total(block: Block, numeric: list[Column], named: list[Column]) -> Column | None:
    """The one column that says it is the total, unless it is of money: beside 数量 and 单价, a bare 合计 is."""
    totals = [c for c in numeric if c.meaning == "total" or re.match("总|total", fold("".join(c.labels[-1:])))]
    if len(totals) != 1 or "小计" in totals[0].title:
        return None
    total, others = totals[0], [c for c in numeric if c not in totals and c.meaning != "amount"]
    is_plain = not named and "累计" not in total.title
    return total if total in named or is_plain or (len(others) > 1 and _sums(block, total, others)) else None


def quantity_columns(block: Block, chosen: str | None = None) -> list[Column]:
    """Those that add up to a row's quantity: one, or one for each part of the works. Rivals are an error."""
    candidates = block.having("quantity", "total", "amount", "", "part")
    numeric = [column for column in candidates if _mostly(_texts(block, column), _is_a_number)]
    if chosen:
        key = name_key(chosen)
        exact = [c for c in block.columns if key in map(name_key, (c.title, *c.labels, f"#{c.number}"))]
        if len(found := exact or [c for c in numeric if key in name_key(c.title)]) == 1:
            return found
    numeric = [c for c in numeric if not _is_running(block, c, [other for other in numeric[:8] if other is not c])]
    named = [c for c in block.having("quantity") if c in numeric or len(block.having("quantity")) == 1]
    if total := _total(block, numeric, named):
        return [total]
    unpriced = [] if block.having("price") else numeric
    wanted = (
        named or [c for c in unpriced if c.meaning == "amount"] or [c for c in numeric if c.meaning in ("", "part")]
    )
    rivals = _without_summed(
        block, [c for c in block.columns if c in wanted or (c in unpriced and c.meaning == "total")]
    )
    consumed = [c for c in rivals if _CONSUMED.search(fold(c.title))]
    if len(consumed) == 1 and any(_STOCK.search(fold(c.title)) for c in block.columns):
        return consumed
    if all(c.meaning == "summed" or _is_a_place(c) for c in rivals):
        return rivals
    if len({(c.unit, *_values(block, c)) for c in rivals}) == 1:
        return rivals[:1]
    whole = [c for c in rivals if not _is_a_place(c)]
    if len(whole) == 1 and _sums(block, whole[0], [c for c in rivals if c not in whole]):
        return whole
    labels = ["".join(c.labels[-1:]) for c in rivals]
    choices = " | ".join(
        own if own and labels.count(own) == 1 else f"#{c.number}" for c, own in zip(rivals, labels, strict=True)
    )
    raise HeadworksError("error.several_quantities", where=block.table.locator, choices=choices)
