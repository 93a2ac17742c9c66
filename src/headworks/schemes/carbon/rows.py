"""A bill's rows as items."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from headworks.documents.model import Cell, own_cells
from headworks.graph.model import Evidence
from headworks.schemes.amounts import Amount, amount_of, unit_in_header, unit_of
from headworks.schemes.carbon.columns import BLANK, SERIAL
from headworks.schemes.carbon.items import Item
from headworks.schemes.carbon.materials import Material, bill_words, identify, materials_named
from headworks.schemes.carbon.subtotals import Entry, once_each
from headworks.schemes.tables import Block, Column, Row, text_of
from headworks.text.folding import fold

# 周转5次, "reused 4 times", "5 uses"
_USES = re.compile(
    r"(?:周转|倒用|摊销|(?:重复|循环)[使利]用)(?:使用|次数)?[:为按]?([\d.~-]+|[一二两三四五六七八九十]+)|按(\d+)次"
    r"|(?:re)?used (\d+) times|(?<!\d)(\d+) (?:re)?uses"
)
_HAULED = re.compile(r"运距[:为约]?([\d.]+ ?(?:km|公里|千米))")
# Quantities for one piece, or for a cubic metre.
_EACH = re.compile("[一每单][片根孔跨].*共\\d|配合比")
_EACH_COLUMN = re.compile("[每单][片根孔件个]|each|per (?:pile|beam)")
_LEADING_SERIAL = re.compile(r"\(?[一二三四五六七八九十]{1,3}[、).]|\d{1,2}(?:\.\d{1,2})*(?:[、)]|\.? |\.(?=\D))")
_NOTE = re.compile(r"(?:注|备注|说明|notes?)\b|注:|[^:]{0,8}(?:编制|制表|审核|复核|填报|设计|日期|名称| by)[^:]{0,2}:")
_DEDUCTED = re.compile(r"^扣(?![件索塔锚挂板])|(?:退[库货料回]|[扣核]减|扣除)\)?$")


def _says(word: str, text: str) -> bool:
    return bool(bill_words()[word].find(text))


def _begins(word: str, text: str) -> int:
    """The length of such a word at the start of a text."""
    found = bill_words()[word].find(text[:20])
    return found[0].end if found and found[0].start == 0 else 0


def _style(serial: str) -> str:
    serial = fold(serial).rstrip(".、")
    if not SERIAL.fullmatch(serial):
        return ""
    for pattern, style in (("[①-⑳]", "①"), (r"[0-9]+", "9"), ("[a-z]+", "a"), ("[一-鿿]+", "一")):
        serial = re.sub(pattern, style, serial)
    return serial


def _is_a_total(block: Block, row: Row) -> bool:
    cells = [cell for n, cell in row.items() if n not in {column.number for column in block.having("remark", "spec")}]
    texts = [text_of(cell) for cell in cells] + [text_of(row.get(c.number))[:6] for c in block.having("spec")]
    return any(_says("total", text) for text in texts if len(text) < 60)


def _measure(block: Block, row: Row, meaning: str, default: str = "") -> str:
    """A cell's text; a bare number takes the unit in its header."""
    texts = [text for column in block.having(meaning) if (text := text_of(row.get(column.number))) not in BLANK]
    # Two legs of a haul make a text that cannot be read, and are reported so.
    if not (text := " + ".join(texts)):
        return ""
    column = block.having(meaning)[0]
    ratio = re.search(r"(?:kg|t|吨)/[^)]+", fold(column.title))
    return f"{text} {ratio[0] if ratio else column.unit or default}".strip() if _is_bare(text) else text


def _is_bare(text: str) -> bool:
    return (amount := amount_of(text)) is not None and not amount.unit


def _per_shift(block: Block, row: Row) -> Iterator[tuple[str, str]]:
    """From 柴油63kg, or from 63 under 台班耗柴油（kg）."""
    for column in block.having("per_shift"):
        title = fold(column.title)
        unit = re.search(r"[(/]([^/()]+)", title)
        for text in map(str.strip, re.split(r"[;；、+]", text_of(row.get(column.number)))):
            if text in (*BLANK, "0"):
                continue
            found = re.search(r"\d[\d.,]* ?[^\s/]*", text)
            amount = found[0] if found and not re.search("/(?!台班|shift)", text) else text
            headed = min(materials_named(title), default="电" * bool(re.search("电|kwh", title + fold(text))))
            kind = (
                text.replace(amount, "").split("/")[0].strip() or block.text(row, "energy") or headed.replace("_", " ")
            )
            yield kind, f"{amount} {unit[1]}" if unit and _is_bare(amount) else amount


def _is_deducted(name: str, *marks: str) -> bool:
    """Another cell counts only if it says nothing else: 已扣除桩头 is no deduction."""
    is_marked = any(_begins("deduction", mark) == len(mark) > 0 for mark in marks)
    return is_marked or bool(_begins("deduction", name) or _DEDUCTED.search(fold(name)))


class _Reader:
    def __init__(self, block: Block, columns: list[Column]) -> None:
        self._block, self._columns = block, columns
        self._last = dict.fromkeys(("name", "spec", "unit", "group"), "")
        titles = (*reversed(block.above), block.table.caption, *(c.title for c in (columns[0], *block.having("name"))))
        self.titles = tuple(filter(None, titles))
        self._unit = next(filter(None, (unit_in_header(title) for title in self.titles if "单位" in title)), "")
        self._scale = 10**4 if re.search(r"\(万\)", fold(columns[0].title)) else 1
        self._is_each = _EACH.search(" ".join(self.titles)) or _EACH_COLUMN.search(fold(columns[0].title))
        self._haul = ("", "")
        self._counted: Cell | None = None

    def _described(self, row: Row) -> dict[str, str]:
        """Ditto marks stand for the row above. So do a name and a unit left empty, as unmerging leaves them."""
        block, name = self._block, self._block.cell(row, "name")
        specs = dict.fromkeys(cell for c in block.having("spec") if (cell := row.get(c.number)) and cell is not name)
        now = {meaning: block.text(row, meaning) for meaning in self._last}
        now["spec"] = "\n".join(cell.text for cell in specs if cell.text not in BLANK)
        for meaning, text in now.items():
            if length := _begins("ditto", text):
                now[meaning] = self._last[meaning] + text[length:]
        if not now["name"] and (now["spec"] or block.text(row, "part")):
            is_own = materials_named(now["spec"]) - materials_named(self._last["name"])
            now["name"] = now["spec"] if is_own else self._last["name"]
            is_same = not is_own and block.having("spec") and not now["spec"] and not block.having("serial")
            now["spec"] = self._last["spec"] if is_same else now["spec"]
        if not now["unit"] and now["name"] == self._last["name"]:
            now["unit"] = self._last["unit"]
        self._last = now
        return now

    def _quantity(self, row: Row, unit: str) -> tuple[Fraction | None, str, str]:
        """With its unit, and any doubt."""
        written = [(c, text) for c in self._columns if (text := text_of(row.get(c.number))) not in BLANK]
        amounts = [(c, amount_of(text)) for c, text in written]
        read = [
            Amount(amount.value * self._scale, amount.unit or c.unit or unit or self._unit)
            for c, amount in amounts
            if amount
        ]
        if not read or len(read) < len(written):
            return None, unit or self._columns[0].unit, "quantity_unreadable" if written else "no_quantity"
        stated, first = unit_of(unit), unit_of(read[0].unit)
        disagrees = (
            stated and first and stated != first and (stated.dimension == first.dimension or not written[0][0].unit)
        )
        is_mixed = len({unit_of(amount.unit) for amount in read}) > 1
        return (
            sum((amount.value for amount in read), Fraction(0)),
            read[0].unit,
            "two_units" * bool(disagrees or is_mixed),
        )

    def _hauled(self, row: Row, remark: str) -> tuple[str, str]:
        """The distance and the vehicle, from their columns or a remark."""
        said = _HAULED.search(remark)
        now = _measure(self._block, row, "distance", "km"), _measure(self._block, row, "vehicle")
        distance, vehicle = (last if _begins("ditto", own) else own for own, last in zip(now, self._haul, strict=True))
        self._haul = distance, vehicle
        return (said[1], vehicle or remark) if said and not distance else self._haul

    def entry(self, row: Row) -> Entry | None:
        block, cells = self._block, own_cells(row)
        if not cells or (len(cells) < 4 and _NOTE.match(fold(text_of(cells[0])))):
            return None
        cell = next((row[c.number] for c in self._columns if c.number in row), None)
        is_wide = cell is not None and cell is block.cell(row, "name", "unit", "serial")
        if is_wide or not any(text_of(row.get(c.number)) for c in (*self._columns, *block.having("unit"))):
            return self._heading(row)
        if cell and cell.rows > 1 and cell is self._counted:
            return None
        now, self._counted = self._described(row), cell
        quantity, unit, doubt = self._quantity(row, now["unit"])
        remark = fold(block.text(row, "remark"))
        name = now["name"][_begins("of_which", now["name"]) :].lstrip(":： ") or now["group"]
        uses = _USES.search(fold(f"{name} {now['spec']} {remark}"))
        distance, vehicle = self._hauled(row, remark)
        if _says("not_new", remark) or re.search("利用原有|利旧", name):
            doubt = "not_new"
        elif self._is_each:
            doubt = doubt or "per_piece"
        stage = f"{block.text(row, 'stage')} {self._columns[0].title} {name[-2:]}"
        item = Item(
            re.sub(r"(?i)^(?:less|deduct)[: ]+|^[减扣][:：]", "", name) or block.text(row, "part"),
            -abs(quantity) if quantity and _is_deducted(now["name"], *map(text_of, cells)) else quantity,
            unit,
            block.evidence(cell if cell and cell.text else block.cell(row, "name") or cells[0]),
            now["spec"],
            (now["group"],) * bool(now["group"]),
            block.text(row, "uses").strip("".join(BLANK)) or (uses[uses.lastindex or 0] if uses else ""),
            per_shift=tuple(_per_shift(block, row)),
            only_hauled=_says("transport", stage),
            doubt=doubt,
            distance=distance,
            vehicle=vehicle,
            density=_measure(block, row, "density"),
        )
        filled = sum(bool(block.text(row, meaning)) for meaning in ("serial", "name", "spec", "part"))
        if not filled and not now["group"]:
            # Unless it proves to be a subtotal, nothing says what it is.
            item = replace(item, doubt="unnamed")
        is_wider = _says("wider", f"{block.text(row, 'part')} {name}")
        is_part = any(_begins("of_which", text_of(cell)) for cell in cells[:2])
        return Entry(
            item,
            _style(block.text(row, "serial")),
            filled,
            is_part=is_part,
            is_wider=is_wider,
            is_named=bool(block.text(row, "name")),
        )

    def _heading(self, row: Row) -> Entry:
        block = self._block
        cell = block.cell(row, "name") or max(own_cells(row)[:2], key=lambda cell: len(cell.text))
        serial, text = block.cell(row, "serial"), text_of(cell)
        leading = _LEADING_SERIAL.match(fold(text))
        style = _style(serial.text if serial and serial is not cell else leading[0].strip() if leading else "")
        spec = "" if block.cell(row, "spec") is cell else block.text(row, "spec")
        item = Item(text[leading.end() if leading else 0 :], None, "", block.evidence(cell), spec, doubt="no_quantity")
        return Entry(item, style, 0, is_heading=True, is_named=cell.columns == 1 and cell is block.cell(row, "name"))


def read_rows(block: Block, columns: list[Column]) -> Iterator[Item | Evidence]:
    """Each item, and the place of each row that only repeats others."""
    reader, entries = _Reader(block, columns), []
    for row in block.rows:
        if own_cells(row) and _is_a_total(block, row):
            yield block.evidence(max(own_cells(row), key=lambda cell: _says("total", text_of(cell))))
        elif entry := reader.entry(row):
            entries.append(entry)
    yield from once_each(entries, reader.titles)


def read_matrix(block: Block) -> Iterator[Item | Evidence]:
    """A table with a column for each material, and a row for each part of the works."""
    labels = [
        replace(c, meaning=c.meaning if c.meaning in ("serial", "spec", "remark") else "part")
        for c in block.columns
        if c.meaning != "material"
    ]
    for column in block.having("material"):
        if any(_says("total", label) or _begins("of_which", label) for label in column.labels):
            continue
        name = " ".join(
            re.sub(r"[(（/][^(（]*$", "", label) if column.unit in label else label for label in column.labels
        )
        for found in read_rows(replace(block, columns=(*labels, column)), [column]):
            if isinstance(found, Evidence):
                yield found
            elif found.doubt != "no_quantity":
                is_ungraded = identify(name) == Material("concrete")
                yield replace(found, name=name.strip(), spec=found.spec * is_ungraded, headings=())
