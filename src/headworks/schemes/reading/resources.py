"""A scheme's machinery, members and materials, from its tables and its prose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from headworks.documents.model import Notice, Table, own_cells
from headworks.graph.model import Evidence
from headworks.messages import HeadworksError, Message
from headworks.schemes.amounts import Amount, amount_of, unit_of
from headworks.schemes.carbon.bill import read_block
from headworks.schemes.carbon.columns import bill_blocks
from headworks.schemes.carbon.items import Item
from headworks.schemes.carbon.materials import bill_words, identify, materials_named
from headworks.schemes.reading.draft import Mention
from headworks.schemes.reading.passages import Outline, Passage, Topics, topics_of
from headworks.schemes.reading.phrases import Name, ending, names_in
from headworks.schemes.tables import Block, Row, text_of
from headworks.schemes.vocabulary import concept_phrases
from headworks.text.folding import fold, name_key
from headworks.text.phrases import inside_word
from headworks.text.quantities import decimal

_NAMED = ("members", "machinery")
_MACHINE_UNITS = ("台", "辆", "艘", "部", "台套")
RESOURCES = frozenset(("machinery", "members", "materials"))
# Words that end like a name and are none.
_GENERAL = re.compile(
    r"(?:施|开|完|停|复|竣|加|收|人|用|分|返|动|误|总|员|职|每|全|节|段|桥|桩|臂|延|加|增|周)[工长员]$|人员$"
    r"|^(?:主要|施工|机械|大型|所有|特种|各类|上述)*(?:设备|机械|系统|装置|仪器)$|^[停开关待装卸行通试起抬]?[机车船吊顶站钻]$|[墩塔拱坡桩梁]顶$|车站$|随车|随机"
)
# Endings that are a name's even with no count beside it, unless it begins as a verb does.
_TELLING = re.compile(
    r"(?:员|经理|师|主任|负责人|总指挥|总调度|司机|班长|队长|机|仪|泵|器|艇|枪|锤|驳|扳手|声呐|meter| \w+)$"
)
_DOING = re.compile("立即|停|开|关|随|统一|所有|全体|其他")
_EACH = re.compile("每[片根孔跨节段个]|单[片根孔个]")
_USES = re.compile(r"周转(?:使用)?(\d+)次|(?:re)?used (\d+) times")
# C55 concrete ...... m3 ...... 4,380
_UNIT_FIRST = re.compile(r"(.{1,80}?)(?:\.{2,}+|…++|\s)\s*+(\S{1,40})\s{0,80}(?:\.{2,}+|…++|\s)\s*+(\d[\d,.]*)")


@dataclass
class Resources:
    """Each machine and member with its number, where one is given."""

    machinery: list[Mention] = field(default_factory=list)
    members: list[Mention] = field(default_factory=list)
    materials: list[Item] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    def add(self, topic: str, name: str, count: Amount | None, evidence: Evidence) -> None:
        listed = self.machinery if topic == "machinery" else self.members
        listed.append(Mention(name, evidence, f"{decimal(count.value)}{count.unit}" if count and count.value else ""))


def _known_end(text: str, topic: str) -> int:
    found = concept_phrases(topic).find_longest_first(text)
    return found[-1].end if found else 0


def kind_of(text: str) -> str:
    """ "machinery", "members" or "", by the end of a name."""
    text = re.sub(r"\s*[(（].*", "", text)
    known = [topic for topic in _NAMED if _known_end(text, topic) == len(text)]
    likeliest = max(_NAMED, key=lambda topic: ending(text, topic))
    return known[0] if known else likeliest if ending(text, likeliest) and not _GENERAL.search(text) else ""


def _trimmed(name: Name, topics: Topics) -> tuple[str, str]:
    """A name and its kind, less any verb that follows it: 安全员旁站."""
    if (kind := kind_of(name.text)) or (name.after and name.after.kind in ("pieces", "people")):
        return name.text, kind
    for size in range(min(len(name.text) - 2, 60), 1, -1):
        start = name.text[:size]
        kind = "" if inside_word(name.text, size) else kind_of(start)
        is_likely = size > 2 and (name.before or (_TELLING.search(start) and not start.isascii()))
        if kind in topics and (is_likely or _known_end(start, kind) == size):
            return start, kind
    return name.text, ""


def _kind_by_count(name: Name, topics: Topics) -> str:
    """Of a name whose ending says nothing: only a machine is counted in 台, and only a person in 名."""
    has_pieces = name.after is not None and name.after.kind == "pieces"
    is_own = (has_pieces and not name.before) or name.lead in ("、", "", "和")
    is_in_machines = is_own and len(name.text) > 2 and any(count.amount.unit in _MACHINE_UNITS for count in name.counts)
    if "machinery" in topics and (is_in_machines or (has_pieces and len(topics) == 1)):
        return "machinery"
    return "members" if "members" in topics and name.before and name.before.amount.unit == "名" else ""


def _listed(text: str, evidence: Evidence, topics: Topics, found: Resources, *, needs_count: bool) -> None:
    for name in names_in(text):
        written, kind = _trimmed(name, topics)
        kind = kind or _kind_by_count(name, topics)
        if re.search("不(?:使用|采用|用|设|配|需要?)$|无需$|\\bno $", text[: name.start]):
            continue
        if kind not in topics or len(written) > (60 if written.isascii() else 24):
            continue
        unfit = ("measure", "people") if kind == "machinery" else ("measure",)
        counts = [c for c in name.counts if c.kind not in unfit and (written == name.text or c is name.before)]
        is_telling = len(written) > 2 and _TELLING.search(written) and not _DOING.match(written)
        is_in_a_list = name.lead in ("、", "") and len(written) > 2 and "，" not in text
        if counts or (not needs_count and (_known_end(written, kind) or is_telling or is_in_a_list)):
            # 现场设工区长, and 输送泵泵送, run into their verbs.
            written = re.sub("^[设配](?![备计电重料合])|(?<=泵)泵$", "", written)
            found.add(kind, written, counts[0].amount if counts else None, evidence)


def _is_a_material(name: str) -> bool:
    return bool(materials_named(name) or concept_phrases("materials").find(name))


def quantities_in(sentence: Evidence, *, known_only: bool, is_mixed: bool = True) -> Iterator[Item]:
    """C55混凝土5860m³, or 1.86万吨钢板: the order is the sentence's own."""
    text = sentence.quote
    if (row := _UNIT_FIRST.fullmatch(text)) and unit_of(row[2]) and (amount := amount_of(row[3])):
        yield Item(row[1].strip(" ."), amount.value, row[2], sentence)
        return
    # 混凝土（C50） is one name.
    text = re.sub(r"[(（，,]\s*(?:其中|含|of which)[^)）;；。]*[)）]?", "", text)
    text = re.sub(r"[(（]([A-Za-z]{1,4}\d[\w./]*)[)）]", r" \1 ", text)
    names = [name for name in names_in(text) if not (is_mixed and kind_of(name.text)) or _is_a_material(name.text[-3:])]
    leading = sum(bool(n.before and not n.after and _is_a_material(n.text)) for n in names)
    trailing = sum(bool(n.after and not n.before and _is_a_material(n.text)) for n in names)
    for name in names:
        count = name.before if leading > trailing or (text.isascii() and not name.after) else name.after
        if not count or count.kind == "people" or (not count.kind and (not text.isascii() or count.amount.value < 20)):
            continue
        is_a_size = re.search("[厚长宽高径距深隔]度?$|[最自吊总]重$|间距|不[少小大超]|thick|long|wide", name.text)
        if is_a_size or not (_is_a_material(name.text) or not (known_only or count.amount.value < 3)):
            continue
        if known_only and (count.kind != "measure" or count.amount.unit in ("m", "米")):
            continue
        clause = re.split("[;；、。]", text[name.start :])[0]
        uses = _USES.search(fold(clause))
        unit = count.amount.unit or "nr"
        if _EACH.search(name.text) or name.lead == "每":
            yield Item(name.text, None, unit, sentence, doubt="per_piece")
            continue
        yield Item(
            " ".join(name.text.removesuffix("重").split()),
            count.amount.value,
            unit,
            sentence,
            uses=uses[1] or uses[2] if uses else "",
        )


def _row_kind(block: Block, row: Row, name: str, topics: Topics) -> str:
    """By its class, its unit and its name, in that order; failing those, by the table's heading."""
    classed = topics_of(block.text(row, "group")) & RESOURCES
    if len(classed) == 1:
        return min(classed)
    amount = amount_of(block.text(row, "quantity", "amount"))
    unit = (
        block.text(row, "unit")
        or (amount.unit if amount else "")
        or "".join(c.unit for c in block.having("quantity")[:1])
    )
    if unit in ("人", "名"):
        return "members"
    if unit in _MACHINE_UNITS:
        return "machinery"
    if len(topics) == 1 and topics != {"materials"} and kind_of(name):
        return kind_of(name)
    if len(topics) == 1:
        return min(topics)
    measured = unit_of(unit)
    if measured and measured.dimension in ("mass", "volume", "area", "length", "energy", "labour"):
        return "materials"
    return kind_of(name) or ("materials" if _is_a_material(name) else "")


def _block_topics(block: Block, topics: Topics) -> Topics:
    headed = topics_of(" ".join(column.title for column in block.having("name", "quantity"))) & RESOURCES
    titled = topics_of(block.above[-1]) & RESOURCES if block.above else frozenset()
    return headed or titled or topics & RESOURCES


def _is_a_list(text: str) -> bool:
    return sum(bool(name.after and kind_of(name.text)) for name in names_in(text)) > 1


def _block(block: Block, topics: Topics, found: Resources) -> None:
    topics, material_rows = _block_topics(block, topics), []
    names = [c for c in block.columns if c.meaning not in ("piece", "serial") and topics_of(c.title) & set(_NAMED)]
    names = [
        c for c in names if any(kind_of(n.text) for r in block.rows[:20] for n in names_in(text_of(r.get(c.number))))
    ]
    # A column under any header may hold lists: 焊工12、普工8.
    names = names or [c for c in block.columns if any(_is_a_list(text_of(r.get(c.number))) for r in block.rows[:20])]
    section = topics
    for row in block.rows:
        cells = own_cells(row)
        if len(cells) == 1 and len(block.columns) > 1:
            section = topics_of(text_of(cells[0])) & RESOURCES or section
            material_rows += [row] * ("materials" in section)
            continue
        # A class that was never merged stands only beside its first row.
        section = topics_of(block.text(row, "group")) & RESOURCES or section
        cell = block.cell(row, "name")
        if cell and not any(map(str.isalnum, cell.text)):
            continue
        name = text_of(cell)
        kind = _row_kind(block, row, name, section)
        shifts = unit_of(block.text(row, "unit"))
        if kind == "materials" or block.having("material") or (shifts and shifts.dimension == "shift"):
            material_rows.append(row)
        if kind == "materials" or bill_words()["total"].find(name):
            continue
        lists = [own for own in dict.fromkeys([row.get(c.number) for c in names] or [cell]) if own and own.text]
        for own in lists:
            text, own_kind = text_of(own), kind if own is cell and len(names) < 2 else kind_of(text_of(own))
            if (
                any(name.after and name.after.kind != "measure" for name in names_in(text))
                or "、" in text
                or len(text) > 50
            ):
                _listed(text, block.evidence(own), section | {"machinery", "members"}, found, needs_count=False)
            elif own_kind and (kind_of(text) or own is cell) and not amount_of(text):
                count = amount_of(block.text(row, "quantity", "amount"))
                found.add(
                    kind_of(text) if len(section) > 1 and kind_of(text) else own_kind,
                    re.sub(r"[(（]\d+[)）]$", "", text),
                    count,
                    block.evidence(own),
                )
    if material_rows:
        try:
            items = [item for item in read_block(replace(block, rows=material_rows)) if isinstance(item, Item)]
        except HeadworksError as error:
            found.notices.append(
                Notice(
                    Message.of("notice.several_quantities", choices=dict(error.message.values)["choices"]),
                    block.table.locator,
                )
            )
            items = []
        cells = [cell for row in material_rows if (cell := block.cell(row, "name")) and len(own_cells(row)) > 1]
        found.materials += items or [
            Item(text_of(cell), None, "", block.evidence(cell), doubt="no_quantity") for cell in cells
        ]


def _table(table: Table, topics: Topics, found: Resources) -> None:
    for block in bill_blocks(table):
        is_a_list = _block_topics(block, topics) and any(c.labels for c in block.columns)
        is_apart = topics and not topics & RESOURCES
        if (is_a_list and (block.having("quantity") or not is_apart)) or (block.having("quantity") and not is_apart):
            _block(block, topics, found)


def _prose(passage: Passage, found: Resources, missing: Topics) -> None:
    topics = passage.topics & RESOURCES
    for sentence in (
        () if passage.is_heading and topics_of(passage.body) and len(passage.body) < 12 else passage.sentences()
    ):
        if topics - {"materials"}:
            _listed(sentence.quote, sentence, topics, found, needs_count=False)
        if "materials" in topics:
            known_only = len(topics) > 1 and not _is_a_material(sentence.quote)
            found.materials += quantities_in(sentence, known_only=known_only, is_mixed=len(topics) > 1)
        if wanted := missing - topics:
            extra = Resources()
            _listed(sentence.quote, sentence, wanted, extra, needs_count=True)
            found.machinery += [entry for entry in extra.machinery if "machinery" in wanted and kind_of(entry.name)]
            found.members += extra.members * ("members" in wanted)
            if "materials" in wanted:
                known = len([*quantities_in(sentence, known_only=True)])
                is_a_list = known > 1 - ("materials" in topics_of(sentence.quote[:20]))
                found.materials += quantities_in(sentence, known_only=not is_a_list)


def _distinct(listed: list[Mention]) -> list[Mention]:
    """A name that is only a shorter mention of another, with no number of its own, adds nothing."""
    first = {name_key(entry.name): entry for entry in reversed(listed)}
    kept = [entry for entry in listed if first[name_key(entry.name)] is entry]
    return [
        e
        for e in kept
        if e.detail
        or len(kept) > 200
        or not any(e is not o and name_key(o.name).endswith(name_key(e.name)) for o in kept)
    ]


def read_resources(outline: Outline) -> Resources:
    """From the sections that are about them. Only where those give none is the rest searched, for counted ones."""
    found, listed = Resources(), set()
    for table, topics in outline.tables:
        before = len(found.machinery) + len(found.members) + len(found.materials)
        _table(table, topics, found)
        if len(found.machinery) + len(found.members) + len(found.materials) > before:
            listed.add(table.locator.table)
    tabled, found.materials = found.materials, []
    passages = [p for p in outline.passages if not (p.in_table and p.evidence.locator.table in listed)]
    for passage in passages:
        _prose(passage, found, frozenset())
    missing = frozenset(
        topic for topic in RESOURCES if not getattr(found, topic) and not (topic == "materials" and tabled)
    )
    for passage in passages if missing else ():
        if not passage.topics & {"risks", "environment", "other"} or not passage.heading:
            _prose(replace(passage, topics=frozenset()), found, missing)
    # Prose beside a table often repeats its lines, or sums them.
    in_tables = {item.material or name_key(item.name) for item in tabled} | {name_key(item.name) for item in tabled}
    keys = {item.material.key for item in tabled if item.material} - {"", "concrete"}
    spoken = [
        i
        for i in found.materials
        if not ({i.material, name_key(i.name)} & in_tables or (i.material and i.material.key in keys))
    ]
    found.materials = tabled + [i for i in spoken if not (tabled and i.material == identify("混凝土"))]
    found.machinery, found.members = _distinct(found.machinery), _distinct(found.members)
    return found
