"""A sheet of cases, one a row, and perhaps a bill whose rows name their case."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from fractions import Fraction
from functools import cache, lru_cache

from headworks.documents.model import Cell, Document, own_cells
from headworks.graph.extraction import Extraction
from headworks.graph.model import Evidence
from headworks.schemes.amounts import Amount, amount_of, converted
from headworks.schemes.carbon.bill import read_block
from headworks.schemes.carbon.columns import bill_blocks
from headworks.schemes.carbon.items import Item
from headworks.schemes.case import FIGURES
from headworks.schemes.reading.draft import Draft, Figure, Mention
from headworks.schemes.reading.figures import days, in_digits, spans_of
from headworks.schemes.reading.resources import quantities_in
from headworks.schemes.tables import Block, Row, blocks, text_of
from headworks.schemes.vocabulary import key_of, methods, name_of
from headworks.text import knowledge
from headworks.text.folding import fold, is_chinese, name_key

_TABLES = {"method": "methods", "part": "parts", "bridge_type": "bridge_types"}
UNITS = {
    "span_m": "m",
    "min_span_m": "m",
    "max_span_m": "m",
    "deck_area_m2": "m2",
    "cost_yuan": "元",
    "carbon_tco2e": "t",
}
_LAYOUT = re.compile(r"[\d.()+×x* m米-]+")
_TOTAL = re.compile("[合总小]计|平均|total|average")
_BLANK = re.compile(r"[-—–/ ]*|无|n/?a")


@cache
def headers() -> dict[str, list[str]]:
    columns = knowledge.load("headworks.schemes", "documents")["case_columns"]
    return {name: knowledge.words(words) for name, words in columns.items()}


@lru_cache(maxsize=1024)
def _meaning(label: str) -> str:
    key = name_key(re.sub(r"[(/].*", "", fold(label))).replace("_", "")
    return next(
        (name for name, words in headers().items() if key in (*map(name_key, words), name.replace("_", ""))), ""
    )


def _figure(name: str, text: str, header: str) -> Fraction | None:
    """In the field's own unit, from the cell's or the header's."""
    text, unit = in_digits(text).strip(), "".join(re.findall(r"[(/]([^()/]+)", fold(header))[:1])
    if name.endswith("_days"):
        return days(f"{text}{unit}" if amount_of(text) == Amount(days(text) or Fraction(0)) else text)
    if name == "span_m" and re.search("[+×x*-]", text[1:]) and _LAYOUT.fullmatch(text):
        return max(spans_of(text), default=None)
    amount = amount_of(re.sub(" ?co[2₂]e?", "", text))
    unit = (amount and amount.unit) or re.sub(" ?co[2₂]e?", "", unit).replace("yuan", "元") or UNITS[name]
    value = converted(Amount(amount.value, unit), UNITS[name]) if amount else None
    # An area of 5.200 may be 5,200 as Europe writes it.
    return value if value and value > (0 if name != "deck_area_m2" or "." not in text else 20) else None


def _entries(text: str) -> list[str]:
    """Commas divide a list only where nothing else does, and never a number."""
    separator = r"[、；;|\n→]" if re.search(r"[、；;|\n→]", text) else r"，|,(?!\d{3})"
    return [entry.strip() for entry in re.split(separator, text) if entry.strip()]


def _materials(evidence: Evidence) -> Iterator[Item]:
    for entry in _entries(evidence.quote):
        own = Evidence(evidence.locator, entry)
        yield from list(quantities_in(own, known_only=False, is_mixed=False)) or [
            Item(entry, None, "", own, doubt="no_quantity")
        ]


def _draft(block: Block, row: Row, name: Cell, extraction: Extraction) -> Draft:
    draft = Draft(Mention(text_of(name), block.evidence(name)))
    for column in block.columns:
        cell, field = row.get(column.number), column.meaning
        if cell and field == "closure_days" and cell.text in ("无", "不封航", "none"):
            draft.figures[field] = Figure(Fraction(0), block.evidence(cell))
        if not cell or field in ("", "name") or _BLANK.fullmatch(fold(cell.text)):
            continue
        evidence = block.evidence(cell)
        if field == "materials":
            draft.materials += _materials(evidence)
        elif field in FIGURES:
            value = _figure(field, cell.text, column.title)
            if value is None:
                extraction.notice("quantity_unreadable", evidence.locator, text=cell.text)
            else:
                draft.figures[field] = Figure(value, evidence)
        elif field in (*_TABLES, "project"):
            draft.lists[field] = [
                Mention(text_of(cell), evidence, key=key_of(_TABLES[field], text_of(cell)) if field in _TABLES else "")
            ]
        else:
            draft.lists[field] = [Mention(entry, evidence) for entry in _entries(cell.text)]
    for method in draft.lists.get("method", ()):
        if method.key and "part" not in draft.lists:
            part = methods()[method.key].part
            said = name_of("parts", part).text("zh" if is_chinese(method.name) else "en")
            draft.lists["part"] = [Mention(said, method.evidence, key=part)]
    return draft


def _add_bills(document: Document, skipped: set[int], drafts: list[Draft], extraction: Extraction) -> None:
    by_name = {name_key(draft.name.name): draft for draft in drafts}
    for block in (b for table in document.tables if table.locator.table not in skipped for b in bill_blocks(table)):
        owner = next((c for c in block.columns if _meaning(c.title) == "name" and c.meaning != "name"), None)
        rows: dict[str, list[Row]] = defaultdict(list)
        name = block.table.caption if len(drafts) > 1 else drafts[0].name.name
        for row in block.rows:
            name = (owner and text_of(row.get(owner.number))) or name
            rows[name].append(row)
        for name, own in rows.items():
            # With one case, its name may have been edited in one place only.
            draft = by_name.get(name_key(name), drafts[0] if len(drafts) == len(rows) == 1 else None)
            rest = replace(block, rows=own, columns=tuple(c for c in block.columns if c is not owner))
            items = [item for item in read_block(rest) if isinstance(item, Item)]
            if draft and items:
                billed = {name_key(item.name) for item in items}
                draft.materials = [
                    *(own for own in draft.materials if own.doubt == "whose" or name_key(own.name) not in billed),
                    *items,
                ]
            elif items:
                extraction.notice("no_such_case", items[0].evidence.locator, name=name)
                # They may be a misspelt case's, whose total must then not look complete.
                for nearest in get_close_matches(name_key(name), by_name, 1, 0.5):
                    by_name[nearest].materials += [replace(item, doubt="whose") for item in items]


def read_cases(document: Document, extraction: Extraction) -> list[Draft]:
    """Empty unless a table has a column of names, and columns for three more of a case's fields."""
    drafts, tables = [], set[int]()
    for block in (block for table in document.tables for block in blocks(table, _meaning)):
        fields = {column.meaning for column in block.columns} - {""}
        if (
            {"name", "project"} & fields
            and len(fields) > 2
            and fields & {"method", "span_m"}
            and len(document.paragraphs) < 5
        ):
            tables.add(block.table.locator.table)
            rows = [
                row
                for row in block.rows
                if len(cells := own_cells(row)) > 1 and not _TOTAL.fullmatch(name_key(cells[0].text))
            ]
            names = [block.cell(row, "name") or block.cell(row, "project") for row in rows]
            for row, name in zip(rows, names, strict=True):
                if name:
                    drafts.append(_draft(block, row, name, extraction))
                else:
                    extraction.notice("case_without_name", block.evidence(own_cells(row)[0]).locator)
            for column in block.having(""):
                if column.labels and not re.search("序号|编号|^no|^id$", fold(column.title)):
                    extraction.notice("column_unused", block.table.locator, header=column.title)
            extraction.count_rows(len(rows), sum(map(bool, names)))
    if drafts:
        _add_bills(document, tables, drafts, extraction)
    return drafts
