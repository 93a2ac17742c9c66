"""The offices, addresses, works, events and factors that a note may name."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from headworks.emergency.kinds import CANAL, work_kinds
from headworks.emergency.lexicon import event_names
from headworks.emergency.manual.office import OFFICE_WORD
from headworks.graph.model import Entity
from headworks.graph.queries import Graph
from headworks.messages import HeadworksError
from headworks.text.chainage import Chainage
from headworks.text.folding import fold, name_key
from headworks.text.phrases import Phrases

_OFFICE_ENDING = re.compile(rf"(?:{OFFICE_WORD}| office| division| depot)$")
# 河南省淅川县 holds 河南省 and 淅川县
_DIVISION = re.compile(r".{2,}?[省市县区](?![市县区])|.+")
_LONGEST_FACTOR = 30


@dataclass(frozen=True)
class Work:
    """`doubtful` marks a chainage that the manual got wrong."""

    id: str
    name: str
    kind: str
    office: str
    office_id: str
    chainage: Chainage | None
    doubtful: bool

    @cached_property
    def family(self) -> str:
        return work_kinds().family(self.kind)

    @property
    def is_reach(self) -> bool:
        return self.family == CANAL


def _office_names(office: Entity) -> tuple[list[str], list[str]]:
    """An office's full names, and its short ones: 邓州 and 邓州段, or either county of 高邑元氏."""
    full = [name for name in re.split("[()]", fold(office.name)) if name]
    short = [bare for name in full if len(bare := _OFFICE_ENDING.sub("", name)) > 1]
    full += [f"{name}{word}" for name in short for word in ("管理处", "管理所", "处", "所")]
    halves = [half for name in short if len(name) == 4 and not name.isascii() for half in (name[:2], name[2:])]
    return full, [f"{name}{word}" for name in short + halves for word in ("", "段")]


class Gazetteer:
    def __init__(self, graph: Graph) -> None:
        self.offices = {office.id: office for office in graph.entities("office")}
        self.works = [self._work(entity) for entity in graph.entities("work")]
        self.aliases = [(d.subject, d.value) for d in graph.decisions() if d.action == "alias"]
        names = {office.id: _office_names(office) for office in self.offices.values()}
        for subject, alias in self.aliases:
            if subject in names:
                names[subject][0].append(alias)
        # Each phrase is labelled with the ids of the offices that it points to.
        self.full_office_names = Phrases({office: full for office, (full, _) in names.items()})
        self.office_names = Phrases({office: full + short for office, (full, short) in names.items()})
        places: dict[str, list[str]] = defaultdict(list)
        for office in self.offices:
            for fact in graph.facts(subject=office, relation="located_in"):
                divisions = _DIVISION.findall(fact.object.name)
                places[office] += [fact.object.name, *divisions, *(d[:-1] for d in divisions[-1:] if len(d) == 3)]
        self.addresses = Phrases(places | {"": [address.name for address in graph.entities("address")]})
        self.events = Phrases({event.name: event_names(event.name) for event in graph.entities("event")})
        self.factors = Phrases({"": [f.name for f in graph.entities("factor") if 1 < len(f.name) <= _LONGEST_FACTOR]})

    def _work(self, entity: Entity) -> Work:
        known = entity.attributes
        office = self.offices[known["office"]]
        place = Chainage.parse(known.get("chainage", ""))
        return Work(entity.id, entity.name, known["type"], office.name, office.id, place, "chainage_doubtful" in known)

    def office_called(self, name: str) -> frozenset[str]:
        """The ids of the offices that a person means by a name."""
        whole = [
            found for found in self.office_names.find(name.strip()) if found.end - found.start == len(name.strip())
        ]
        ids = whole[0].labels if whole else frozenset(i for i, o in self.offices.items() if name in (i, o.name))
        if not ids:
            choices = "、".join(sorted(office.name for office in self.offices.values()))
            raise HeadworksError("error.no_office", name=name, choices=choices)
        return ids

    def works_called(self, name: str) -> list[Work]:
        """The works with exactly this id or name."""
        works = [work for work in self.works if name == work.id or name_key(name) == name_key(work.name)]
        if not works:
            raise HeadworksError("error.no_work", name=name)
        return works

    def works_near(self, place: Chainage, metres: int) -> list[Work]:
        return [work for work in self.works if work.chainage and work.chainage.within(place, metres)]
