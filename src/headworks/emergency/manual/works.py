"""A manual's works in the graph: whose they are, where, and of what kind."""

import re
from collections.abc import Iterable
from decimal import Decimal

from headworks.emergency.kinds import CANAL, RIVER, work_kinds
from headworks.emergency.manual.stacks import StackedWork
from headworks.emergency.manual.tables import HeadedTable, header_words
from headworks.graph.extraction import Extraction
from headworks.graph.model import Entity, Evidence
from headworks.text.chainage import Chainage
from headworks.text.folding import is_chinese, name_key, one_line

# The offices' limits are only roughly where their manuals put them.
_METRES_PAST_THE_END = 2000
# An overview that leaves out more of the works than this was not describing the whole stretch.
_LARGEST_SHARE_OUTSIDE = 0.2
# A reach described by its ends: 甲桥至乙沟倒虹吸, 丙涵洞上下游附近
_FROM_ONE_WORK_TO_ANOTHER = re.compile(r"(?:桥|虹吸|渡槽|涵洞|[进出]口)至|[上下]游(?:附近|侧|\d)")


class Works:
    def __init__(self, extraction: Extraction, office: Entity, extent: dict[str, Chainage]) -> None:
        self._extraction, self._office, self._extent = extraction, office, extent
        self.sole_address: tuple[Entity, Evidence] | None = None

    def _is_outside(self, chainage: Chainage) -> bool:
        extent, slack = self._extent.get(chainage.route), Decimal(_METRES_PAST_THE_END)
        return extent is not None and (chainage.start < extent.start - slack or chainage.end > extent.end + slack)

    def check_extent(self, works: Iterable[StackedWork]) -> None:
        """Forget the overview's extent unless the tables bear it out."""
        outside = [self._is_outside(work.chainage) for work in works if work.chainage]
        if sum(outside) > _LARGEST_SHARE_OUTSIDE * len(outside):
            self._extent = {}

    def add(self, table: HeadedTable, work: StackedWork, description: Evidence | None = None) -> tuple[Entity, str]:
        """Record a work, and return it with its kind."""
        extraction, kinds = self._extraction, work_kinds()
        name, kind = _name_and_kind(table, work)
        if work.office and work.office.quote:
            # A register of several offices names each beside its first work, or beside every one.
            self._office = extraction.entity("office", one_line(work.office.quote), work.office)
        place = str(work.chainage or "")
        outside = work.chainage is not None and self._is_outside(work.chainage)
        if outside and work.chainage and work.chainage_evidence:
            extent = self._extent[work.chainage.route]
            extraction.notice("chainage_outside", work.chainage_evidence.locator, text=place, extent=extent)
        entity = extraction.entity(
            "work",
            name,
            work.evidence,
            (self._office.id, name_key(name), place),
            office=self._office.id,
            type=kind,
            chainage=place,
            chainage_doubtful=outside or work.is_reversed or None,
        )
        extraction.fact(entity, "belongs_to", self._office, work.evidence)
        category = extraction.entity("work_kind", kinds.label(kind, "zh"), work.evidence, (kind,), type=kind)
        extraction.fact(
            entity,
            "subordinate_to",
            category,
            description or work.evidence,
            stated_type=work.stated_type,
            description=one_line(description.quote) if description else None,
        )
        if work.address and work.address.quote:
            address = extraction.entity("address", one_line(work.address.quote), work.address)
            extraction.fact(entity, "located_in", address, work.address)
        elif self.sole_address:
            extraction.fact(entity, "located_in", *self.sole_address)
        return entity, kind


def _name_and_kind(table: HeadedTable, work: StackedWork) -> tuple[str, str]:
    """A reach with no name takes its table's, if that is a kind of reach (高填方渠道) and not a topic (水质)."""
    kinds = work_kinds()
    reach = kinds.label(CANAL, "zh" if is_chinese("".join(table.headers.values())) else "en")
    if not work.name:
        name = work.stated_type or (table.topic.replace("（", "(").partition("(")[0] if table.purpose == "risk" else "")
        kind = kinds.of(name)
        return (name.strip(), kind) if work.stated_type or kinds.family(kind) == CANAL else (reach, CANAL)
    if table.purpose == "works" and _FROM_ONE_WORK_TO_ANOTHER.search(work.name):
        return reach, CANAL
    header = next(text for text in table.headers.values() if header_words().meaning_of(text) == "work")
    if "河流" in header or "river" in header.lower():
        return work.name, RIVER
    return work.name, kinds.of(work.name, work.stated_type, table.topic if table.purpose == "risk" else "")
