"""Control measures: a statement in the graph for each row of a control table, or each passage."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field

from headworks.documents.model import Cell
from headworks.emergency.controls import LEADS_TO, Control
from headworks.emergency.lexicon import hazards_named, lexicon
from headworks.emergency.manual.tables import HeadedTable, Row
from headworks.emergency.supplies import KINDS, as_supply, supplies_in
from headworks.graph.extraction import Extraction
from headworks.graph.model import Entity, Evidence
from headworks.text.folding import name_key, one_line

# A measure that only points elsewhere: 同“穿公路箱涵工程”的箱涵渗漏水处理措施; 参见水质风险事件处理措施一览表
_REFERENCE = re.compile(
    r"(?:[（(]\d[）)])?(?:同(?![时步意])|参见|详见|参照|见|[Ss]ee |[Aa]s for |[Ss]ame as )([^\n，,]{1,60})"
)
_BETWEEN_ITEMS = re.compile(r"[、，,；;。\n]|\.$| and ")
_BETWEEN_STATEMENTS = re.compile(r"[；;。\n]|\.(?: |$)")
# 编织袋存放在北仓库; 块石就地采购; "sandbags are kept at the north store"
_KEPT = re.compile(
    r"(?:(?:存放|储存|存储|堆放|停放|储备)[在于]|(?:kept|stored) (?:in|at) (?:the )?)([^，,]+)"
    r"|((?:就地|就近|当地|市场)(?:采购|取材|租用|租赁)|(?:bought|hired) locally)"
)
_SAID_OF_AN_EVENT = {
    "consequence": ("leads_to", "consequence", _BETWEEN_STATEMENTS),
    "part": ("happens_at", "part", _BETWEEN_ITEMS),
    "related": ("related_to", "event", _BETWEEN_ITEMS),
}


@dataclass
class ControlEntry:
    control: Control
    statement: Entity
    event: Entity
    evidence: Evidence
    measures: list[tuple[Entity, Evidence]] = field(default_factory=list)


def items(text: str, between: re.Pattern[str] = _BETWEEN_ITEMS) -> list[str]:
    return [item for piece in between.split(text) if (item := one_line(piece).removesuffix("等"))]


def add_control_entry(
    extraction: Extraction,
    control: Control,
    evidence: Evidence,
    measures: Iterable[Evidence],
    details: Sequence[tuple[str, Evidence]],
    *,
    general: bool,
) -> ControlEntry:
    """Record a row or passage. A `general` one belongs to no office's manual, and so serves every office."""
    title = " / ".join(filter(None, (control.works, control.name, control.subtype)))
    attributes = {name: value for name, value in asdict(control).items() if name != "name"}
    statement = extraction.statement(
        "control_entry", title, evidence, event=control.name, general=general, **attributes
    )
    entry = ControlEntry(control, statement, extraction.entity("event", control.name, evidence), evidence)
    for cited in measures:
        measure = add_measure(extraction, entry.event, cited, statement)
        entry.measures.append((measure, cited))
    add_details(extraction, entry.event, statement, details, [measure for measure, _ in entry.measures])
    if len(steps := LEADS_TO.split(control.name)) > 1 and not hazards_named(steps[-1]):
        extraction.fact(
            entry.event, "leads_to", extraction.entity("consequence", steps[-1], evidence), evidence, statement
        )
    return entry


def add_measure(extraction: Extraction, event: Entity, cited: Evidence, scope: Entity) -> Entity:
    measure = extraction.entity("control", cited.quote, cited)
    extraction.fact(event, "controlled_by", measure, cited, scope)
    for supply in supplies_in(cited.quote):
        extraction.fact(
            measure, f"needs_{supply.kind}", extraction.entity(supply.kind, supply.name, cited), cited, scope
        )
    return measure


def add_details(
    extraction: Extraction,
    event: Entity,
    scope: Entity,
    details: Sequence[tuple[str, Evidence]],
    measures: list[Entity],
) -> None:
    """What a row or passage says of its event beside the measures."""
    supplies = []
    for meaning, cited in details:
        if meaning in _SAID_OF_AN_EVENT:
            relation, kind, between = _SAID_OF_AN_EVENT[meaning]
            for name in items(cited.quote, between):
                extraction.fact(event, relation, extraction.entity(kind, name, cited), cited, scope)
        elif meaning in KINDS:
            for name in items(cited.quote):
                supplies.append(supply := extraction.entity(meaning, name, cited))
                for subject in measures[:1] or [event]:
                    extraction.fact(subject, f"needs_{meaning}", supply, cited, scope, listed=True)
    for meaning, cited in details:
        if meaning == "storage":
            _add_storage(extraction, scope, supplies, cited)


def details_of(table: HeadedTable, row: Row) -> list[tuple[str, Evidence]]:
    meanings = (*KINDS, "storage", *_SAID_OF_AN_EVENT)
    return [(meaning, table.cite(cell)) for meaning in meanings for cell in row.all(meaning)]


def _add_storage(extraction: Extraction, scope: Entity, supplies: list[Entity], cited: Evidence) -> None:
    """A place that names its items holds those; a bare place holds all that the entry lists."""
    for statement in items(cited.quote, _BETWEEN_STATEMENTS):
        start = 0
        places: list[re.Match[str] | None] = [*_KEPT.finditer(statement)]
        for kept in places or [None]:
            said = statement[start : kept.start()] if kept else ""
            start = kept.end() if kept else 0
            known = {supply.identity for supply in supplies_in(said)}
            named = [s for s in supplies if name_key(s.name) in name_key(said) or as_supply(s.name).identity in known]
            named = named or [extraction.entity(supply.kind, supply.name, cited) for supply in supplies_in(said)]
            place = extraction.entity("storage", (kept[1] or kept[2]) if kept else statement, cited)
            held = named if said.strip("，, 均都") else supplies
            for supply in held:
                extraction.fact(supply, f"{supply.kind}_stored_in", place, cited, scope)
            if not held:
                extraction.notice("storage_without_items", cited.locator, place=place.name)


def read_control_table(table: HeadedTable, extraction: Extraction, *, general: bool) -> list[ControlEntry]:
    entries = []
    event: Cell | None = None
    works = ""
    for row in table.rows:
        # In a table saved without merges, an empty cell continues the one above.
        named = row.all("event")
        first_column = min(column for column, meaning in table.meanings.items() if meaning == "event")
        if named and (event is None or named[0].column <= first_column):
            event = named.pop(0)
        works = row.text("work_kind") or works
        subtypes = [cell for cell in dict.fromkeys(named + row.all("subtype")) if cell is not event]
        details = details_of(table, row)
        usable = bool(row.all("control") or details)
        extraction.count_rows(1, event is not None and usable)
        if event is None or not usable:
            extraction.notice("row_without_measure" if event else "row_without_event", table.place(row))
            continue
        subtype = " ".join(one_line(cell.text) for cell in subtypes)
        control = Control(one_line(event.text), subtype, works, table.topic, table.section)
        measures = map(table.cite, row.all("control"))
        entry = add_control_entry(extraction, control, table.cite(event), measures, details, general=general)
        entries.append(entry)
        for cell in subtypes:
            _add_subtype(extraction, entry, one_line(cell.text), table.cite(cell))
    return entries


def _add_subtype(extraction: Extraction, entry: ControlEntry, name: str, cited: Evidence) -> None:
    """A subtype is a narrower event (管涌), a part (渠堤外坡), or neither (其他)."""
    if hazards_named(name):
        extraction.fact(entry.event, "related_to", extraction.entity("event", name, cited), cited, entry.statement)
    elif lexicon().part_words.find(name):
        extraction.fact(entry.event, "happens_at", extraction.entity("part", name, cited), cited, entry.statement)


def referred_to(entry: ControlEntry, entries: list[ControlEntry], extraction: Extraction) -> list[ControlEntry]:
    """The rows that a measure sends its reader to, if it does nothing else."""
    pointing = [(match[1], cited) for _, cited in entry.measures if (match := _REFERENCE.fullmatch(cited.quote))]
    if not pointing:
        return []
    target, cited = name_key(pointing[0][0]), pointing[0][1]
    if target.strip("。.") in ("上", "前", "above"):
        return entries[: entries.index(entry)][-1:]
    others = [other for other in entries if not any(_REFERENCE.fullmatch(e.quote) for _, e in other.measures)]
    in_table = [other for other in others if other.control.caption and name_key(other.control.caption) in target]
    named = [other for other in in_table or others if name_key(other.control.name) in target]
    if not in_table:
        named = [other for other in named if other.control.caption == entry.control.caption] or named
    found = named or [other for other in in_table if other.control.hazards & entry.control.hazards]
    if not found:
        extraction.notice("dangling_reference", cited.locator, text=cited.quote)
    return found
