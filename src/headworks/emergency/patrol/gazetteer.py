"""The offices, addresses, works, events and factors that a note may name."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from headworks.emergency.kinds import CANAL, OFFICE_WORD, work_kinds
from headworks.emergency.lexicon import event_names
from headworks.graph.model import Entity
from headworks.graph.queries import Graph
from headworks.messages import HeadworksError
from headworks.text.chainage import Chainage
from headworks.text.folding import fold, name_key
from headworks.text.phrases import Phrases

_OFFICE_ENDING = re.compile(rf"(?:{OFFICE_WORD}| office| division| depot)$")
# 河南省淅川县 holds 河南省 and 淅川县
_DIVISION = re.compile(r".{2,}?[省市县区](?![市县区])|.+")
_LONGEST_FACTOR, _KM_A_STRETCH = 30, 100
_KILOMETRE = re.compile(r"(\d+)\+")


@dataclass(eq=False)
class Work:
    """`doubtful` marks a chainage that the manual got wrong."""

    id: str
    name: str
    kind: str
    office: str
    office_id: str
    written_chainage: str
    doubtful: bool

    @cached_property
    def chainage(self) -> Chainage | None:
        return Chainage.parse(self.written_chainage)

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
        self.works = [
            Work(work_id, name, kind, self.offices[office].name, office, place or "", bool(doubtful))
            for work_id, name, kind, office, place, doubtful in graph.works()
        ]
        self.aliases = [(entity_id, name) for entity_id, names in graph.aliases().items() for name in names]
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
        self.addresses = Phrases(places | {"": graph.names("address")})
        self.synonyms = graph.synonyms("event")
        events = (*graph.names("event"), *(name for names in self.synonyms.values() for name in names))
        self.events = Phrases({event: event_names(event) for event in events})
        self.factors = Phrases({"": [name for name in graph.names("factor") if 1 < len(name) <= _LONGEST_FACTOR]})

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
        """The works with exactly this id, name or alias."""
        ids = {name, *(entity_id for entity_id, alias in self.aliases if name_key(alias) == name_key(name))}
        works = [work for work in self.works if work.id in ids or name_key(name) == name_key(work.name)]
        if not works:
            raise HeadworksError("error.no_work", name=name)
        return works

    @cached_property
    def _kilometres(self) -> dict[int, list[tuple[int, int, int]]]:
        """By stretch of the route: enough to pass over most works without reading their chainages exactly."""
        stretches = defaultdict(list)
        for number, work in enumerate(self.works):
            if found := _KILOMETRE.findall(work.written_chainage):
                first, last = int(found[0]), int(found[-1]) + 1
                for stretch in range(first // _KM_A_STRETCH, last // _KM_A_STRETCH + 1):
                    stretches[stretch].append((number, first, last))
        return stretches

    def works_near(self, place: Chainage, metres: int) -> list[Work]:
        start, end = float(place.start - metres) / 1000, float(place.end + metres) / 1000
        stretches = range(int(start) // _KM_A_STRETCH, int(end) // _KM_A_STRETCH + 1)
        found = {
            n for own in stretches for n, first, last in self._kilometres.get(own, ()) if first <= end and start <= last
        }
        close = (self.works[number] for number in sorted(found))
        return [work for work in close if work.chainage and work.chainage.within(place, metres)]
