"""Which of a manual's control measures answer an event at a kind of work.

Control tables rarely repeat the risk tables' names (渠堤漫顶溃决 is handled under 渠堤漫顶 and 渠堤溃决), so a
row is chosen by the hazard that it names, and among those by its section, the works it is for, and its wording.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

from headworks.emergency.kinds import CANAL, kinds_spoken_of, work_kinds
from headworks.emergency.lexicon import answers, hazards_named, parts_in, subjects_by_hazard
from headworks.text.folding import name_key
from headworks.text.similarity import name_similarity

# 排水涵管淤堵导致洪水浸泡渠坡: the cause, then the event
LEADS_TO = re.compile(r"导致(?!的)| leading to | causing ")
# Rows this close to the best one fit as well as it does.
_MARGIN = 0.2
# The least nearness at which another hazard's row is offered, marked, for an event that has none of its own.
_NEAR_ENOUGH = 0.5
_PARTS_OF_ANYTHING = frozenset({"foundation"})


@dataclass(frozen=True)
class Control:
    """The heading of one row of a control table. `section` is the path of headings above the table."""

    name: str
    subtype: str = ""
    works: str = ""
    caption: str = ""
    section: tuple[str, ...] = ()
    is_passage: bool = False

    @cached_property
    def name_keys(self) -> tuple[str, str]:
        return name_key(self.name), name_key(self.subtype)

    @cached_property
    def hazards(self) -> frozenset[str]:
        return hazards_named(LEADS_TO.split(self.name)[-1]) or hazards_named(self.name)

    @cached_property
    def further_hazards(self) -> frozenset[str]:
        """Those of its subtype and of its stated cause."""
        return (hazards_named(self.subtype) | hazards_named(self.name)) - self.hazards

    @cached_property
    def parts(self) -> frozenset[str]:
        return parts_in(f"{self.name} {self.subtype}")

    @cached_property
    def subject(self) -> frozenset[str]:
        """The parts that its event befalls."""
        return parts_in(LEADS_TO.split(self.name)[-1]) - _PARTS_OF_ANYTHING

    @cached_property
    def kinds(self) -> frozenset[str]:
        """The kinds of work that the row itself is for; none if it does not say."""
        return kinds_spoken_of(self.works) or kinds_spoken_of(LEADS_TO.split(self.name)[0])


def control_from(attributes: Mapping[str, Any]) -> Control:
    """Return the heading that a stored control entry has."""
    name, subtype, works, caption = (attributes.get(field, "") for field in ("event", "subtype", "works", "caption"))
    return Control(name, subtype, works, caption, tuple(attributes.get("section", ())), attributes["is_passage"])


class Link(NamedTuple):
    """`basis` is "name", "hazard" (the same hazard in other words) or "nearest" (only a like hazard or work)."""

    row: int
    basis: str


def _suits(kind: str, spoken_of: frozenset[str]) -> float:
    """1 if the words cover this kind of work, 0 if they name none, and less if they name only others."""
    if not spoken_of:
        return 0.0
    family = work_kinds().family
    return 1.0 if kind in spoken_of else -0.4 if family(kind) in map(family, spoken_of) else -1.0


@lru_cache(maxsize=4096)
def _directness(hazard: str, named: frozenset[str], further: frozenset[str]) -> float | None:
    """How directly a row speaks of a hazard; None if it has nothing to do with it."""
    if hazard in named | further:
        return 1.5 if hazard in named else 0.5
    return -0.3 if answers(hazard, named) >= _NEAR_ENOUGH else None


def _weigh(event: str, hazard: str, kind: str, section: Sequence[str], control: Control) -> tuple[float, str] | None:
    """How well a row fits one hazard of an event, and on what basis."""
    namesake = name_key(event) in control.name_keys
    direct = _directness(hazard, control.hazards, control.further_hazards) if hazard else 0.0 if namesake else None
    if direct is None:
        return None
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(section, control.section, strict=False))))
    # An event may name its own structure: 箱涵渗漏 at an offtake wants the row for 箱涵.
    row = 1.0 if not control.works and control.kinds & kinds_spoken_of(event) else _suits(kind, control.kinds)
    table = _suits(kind, kinds_spoken_of(control.caption))
    mine = subjects_by_hazard(event).get(hazard, frozenset()) - _PARTS_OF_ANYTHING
    part = 0.5 if mine & control.parts else -1.2 if mine and control.subject else 0.0
    fit = direct + 0.3 * namesake + 1.5 * shared / max(len(section), 1) + 0.6 * row + 0.8 * table + part
    if namesake:
        return fit, "nearest" if control.works and row < 0 and work_kinds().family(kind) != CANAL else "name"
    return fit, "hazard" if direct > 0 and part >= 0 and row + table > -0.4 else "nearest"


def link(event: str, kind: str, section: Sequence[str], controls: Sequence[Control]) -> list[Link]:
    """The rows for an event, best first. Passages add to what the tables say, so the two do not compete."""
    rows, passages = (
        _best(event, kind, section, {n: c for n, c in enumerate(controls) if c.is_passage == wanted})
        for wanted in (False, True)
    )
    return rows + [found for found in passages if found.basis != "nearest" or not rows]


def _best(event: str, kind: str, section: Sequence[str], controls: Mapping[int, Control]) -> list[Link]:
    """For each hazard that the event names, the rows that fit best."""
    chosen: dict[int, tuple[float, str]] = {}
    for hazard in sorted(work_kinds().hazard_at(kind, named) for named in hazards_named(event)) or [""]:
        fits = {n: fit for n, c in controls.items() if (fit := _weigh(event, hazard, kind, section, c))}
        least = max((score for score, _ in fits.values()), default=0) - _MARGIN
        chosen |= {n: max(fit, chosen.get(n, fit)) for n, fit in fits.items() if fit[0] >= least}
    if work_kinds().family(kind) == CANAL:
        # A reach holds gates and aqueducts too, and its table has a row for each of them under the same event.
        tables, key = {controls[n].caption for n in chosen}, name_key(event)
        others = [n for n, c in controls.items() if c.works and c.caption in tables and key in c.name_keys]
        chosen = dict.fromkeys(others, (-9.0, "name")) | chosen

    def order(n: int) -> tuple[float, int]:
        return -chosen[n][0] - name_similarity(event, LEADS_TO.split(controls[n].name)[-1]), n

    return [Link(n, chosen[n][1]) for n in sorted(chosen, key=order)]
