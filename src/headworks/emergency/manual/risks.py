"""Risk tables: a statement in the graph for each group of like works, with their values, events and factors."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from headworks.documents.model import Cell
from headworks.emergency.controls import Link, link
from headworks.emergency.kinds import RIVER
from headworks.emergency.lexicon import hazards_named, lexicon
from headworks.emergency.manual.blocks import Block, EventRows
from headworks.emergency.manual.control_entries import ControlEntry, add_details, add_measure, details_of, referred_to
from headworks.emergency.manual.levels import Level, level_name
from headworks.emergency.manual.prevention import Preventions, codes_in
from headworks.emergency.manual.stacks import StackedWork
from headworks.emergency.manual.tables import HeadedTable, Row
from headworks.emergency.manual.works import Works
from headworks.graph.extraction import Extraction
from headworks.graph.model import Entity, Evidence
from headworks.text.folding import one_line

# （2）, 3）, 1、
_ITEM_NUMBER = re.compile(r"^\s*(?:[（(]?\d{1,2}[）)、]|\d{1,2}\. )\s*")
_STRAY_ENDS = "。、；;，, "


def _bare(text: str) -> str:
    return one_line(_ITEM_NUMBER.sub("", text)).strip(_STRAY_ENDS)


def event_names(cell: Cell) -> list[str]:
    """The events in a cell: one a line if each line is numbered or names a hazard, else one that wraps."""
    lines = [line.strip() for line in cell.lines if line.strip()]
    separate = all(_ITEM_NUMBER.match(line) or (hazards_named(line) and not line.endswith("、")) for line in lines)
    return [name for name in map(_bare, lines if separate else [cell.text]) if name]


@dataclass
class RiskReader:
    extraction: Extraction
    works: Works
    scale: list[Level]
    preventions: Preventions
    controls: list[ControlEntry]

    def __post_init__(self) -> None:
        self._links: dict[tuple[str, str, tuple[str, ...]], list[Link]] = {}
        self._referred = [referred_to(entry, self.controls, self.extraction) for entry in self.controls]

    def read(self, table: HeadedTable, blocks: list[tuple[Block, list[StackedWork]]]) -> None:
        used: set[int] = set()
        for block, works in blocks:
            if block.side_by_side and len(block.events) > 1:
                rows = f"{block.work_rows[0].number}–{block.events[-1].rows[-1].number}"
                self.extraction.notice("side_by_side", table.place(block.work_rows[0]), rows=rows)
            by_kind: dict[str, list[tuple[Entity, StackedWork]]] = defaultdict(list)
            for work in works:
                entity, kind = self.works.add(table, work)
                by_kind[kind].append((entity, work))
            for kind, alike in by_kind.items():
                self._add_entry(table, block, kind, alike)
            used |= {row.number for event in block.events for row in event.rows} if works else set()
        self.extraction.count_rows(len(table.rows), len(used))
        for row in table.rows:
            if row.number not in used:
                self.extraction.notice(
                    "row_without_work" if row.get("event") else "row_without_event", table.place(row)
                )

    def _add_entry(self, table: HeadedTable, block: Block, kind: str, works: list[tuple[Entity, StackedWork]]) -> None:
        first, cited = works[0][0], works[0][1].evidence
        entry = self.extraction.statement(
            "risk_entry",
            f"{first.name} +{len(works) - 1}" if len(works) > 1 else first.name,
            cited,
            topic=table.topic,
            section=table.section,
            side_by_side=(block.side_by_side and len(block.events) > 1) or None,
        )
        for entity, work in works:
            self._add_value(entry, entity, work)
        for rows in block.events:
            names, cited = event_names(rows.cell), table.cite(rows.cell)
            signs = [line.strip() for cell in rows.rows[0].all("symptom") for line in cell.lines if line.strip()]
            for n, name in enumerate(names):
                event = self.extraction.entity("event", name, cited)
                parts = self._add_parts(entry, event, cited)
                sign = signs[n] if len(signs) == len(names) else " ".join(signs) if len(names) == 1 else None
                for entity, _ in works:
                    self.extraction.fact(entity, "has_event", event, cited, entry, sign=sign)
                    for part in parts:
                        self.extraction.fact(entity, "has_part", part, cited, entry)
                self._add_factors(table, entry, event, rows)
                self._add_controls(table, entry, event, kind, rows)

    def _add_value(self, entry: Entity, entity: Entity, work: StackedWork) -> None:
        extraction, cited = self.extraction, work.value_evidence
        if work.value is not None and cited:
            value = extraction.entity("risk_value", f"{work.value.normalize():f}", cited)
            extraction.fact(entity, "has_value", value, cited, entry)
        if work.level and work.level.quote:
            stated = extraction.entity("risk_level", level_name(work.level.quote), work.level)
            extraction.fact(entity, "has_level", stated, work.level, entry)
        elif work.value is not None and cited:
            level = next((level for level in self.scale if level.holds(work.value)), None)
            if level is None:
                extraction.notice("value_off_scale", cited.locator, value=work.value)
                return
            target = extraction.entity("risk_level", level.name, level.evidence or cited)
            details = {"description": level.description, "default_scale": level.evidence is None or None}
            extraction.fact(entity, "has_level", target, level.evidence or cited, entry, **details)

    def _add_parts(self, entry: Entity, event: Entity, cited: Evidence) -> list[Entity]:
        """The parts that an event's own name speaks of: the 槽墩 of 槽墩冲刷破坏."""
        words = [event.name[word.start : word.end] for word in lexicon().part_words.find(event.name)]
        parts = [self.extraction.entity("part", word, cited) for word in words if len(word) > 1]
        for part in parts:
            self.extraction.fact(event, "happens_at", part, cited, entry)
        return parts

    def _add_factors(self, table: HeadedTable, entry: Entity, event: Entity, rows: EventRows) -> None:
        ranks: dict[str, int] = {}
        group = ""
        for row in rows.rows:
            cell = row.get("factor_detail") or row.get("factor") or row.get("factor_group")
            if cell is None:
                continue
            group = next((row.text(m) for m in ("factor_group", "factor") if row.get(m) not in (None, cell)), group)
            for name, pointers in self._stacked_factors(table, row, cell):
                factor = self.extraction.entity("factor", name, table.cite(cell))
                if factor.id not in ranks:
                    ranks[factor.id] = len(ranks) + 1
                    self.extraction.fact(
                        event, "has_factor", factor, table.cite(cell), entry, rank=len(ranks), group=group
                    )
                self._add_prevention(table, entry, event, factor, pointers)

    def _stacked_factors(self, table: HeadedTable, row: Row, cell: Cell) -> list[tuple[str, list[Cell]]]:
        """A cell's factors, each with the cells that hold its codes or its measures."""
        pointers = row.all("code") + row.all("prevention")
        lines = [line for line in cell.lines if line.strip()]
        codes = [line for line in pointers[0].lines if line.strip()] if len(pointers) == 1 else []
        if len(lines) > 1 and len(codes) == len(lines) and all(codes_in(code) is not None for code in codes):
            return [(_bare(t), [replace(pointers[0], paragraphs=(c,))]) for t, c in zip(lines, codes, strict=True)]
        if len(lines) > 1 and all(_ITEM_NUMBER.match(line) for line in lines):
            if len(codes) > 1:
                locator = table.cite(cell).locator
                self.extraction.notice("misaligned_codes", locator, factors=len(lines), found=len(codes))
            return [(_bare(line), pointers if len(codes) <= 1 else []) for line in lines]
        return [(_bare(cell.text) or cell.text, pointers)]

    def _add_prevention(
        self, table: HeadedTable, entry: Entity, event: Entity, factor: Entity, pointers: list[Cell]
    ) -> None:
        uses_codes = {"code", "prevention"} & set(table.meanings.values())
        found = [] if uses_codes else self.preventions.named(factor.name, table)
        for cell in pointers:
            codes = codes_in(cell.text)
            if codes is None and table.meanings[cell.column] == "code":
                self.extraction.notice("dangling_code", table.cite(cell).locator, code=one_line(cell.text))
            elif codes is None:
                measure = self.preventions.measure(table, cell)
                self.extraction.fact(factor, "prevented_by", measure, table.cite(cell), entry, event=event.id)
            found += [row for code in codes or () for row in self.preventions.coded(code, factor.name, table, cell)]
        for row in found:
            details = {"event": event.id, "code": row.code, "listed_for": row.factor}
            self.extraction.fact(factor, "prevented_by", row.measure, row.evidence, entry, **details)

    def _add_controls(self, table: HeadedTable, entry: Entity, event: Entity, kind: str, rows: EventRows) -> None:
        own = dict.fromkeys(cell for row in rows.rows for cell in row.all("control"))
        measures = [add_measure(self.extraction, event, table.cite(cell), entry) for cell in own]
        details = list(dict.fromkeys(detail for row in rows.rows for detail in details_of(table, row)))
        add_details(self.extraction, event, entry, details, measures)
        key = (event.name, kind, table.section)
        if key not in self._links:
            self._links[key] = link(*key, [control.control for control in self.controls])
        # The tables on local flooding offer prevention only, by design.
        links = [] if measures or kind == RIVER else self._links[key]
        for order, (row, basis) in enumerate(links):
            for control in (*self._referred[row], self.controls[row]):
                self.extraction.fact(
                    event, "handled_as", control.statement, control.evidence, entry, order=order, basis=basis
                )
        if not measures and not links and kind != RIVER:
            self.extraction.notice("event_without_control", table.cite(rows.cell).locator, event=event.name)
