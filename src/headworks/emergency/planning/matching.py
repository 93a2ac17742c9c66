"""Settling a finding on one work and one event, or saying why it cannot be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from headworks.emergency.controls import LEADS_TO
from headworks.emergency.kinds import RIVER, work_kinds
from headworks.emergency.lexicon import hazards_named, lexicon
from headworks.emergency.patrol.gazetteer import Gazetteer, Work
from headworks.emergency.patrol.names import SURE, has_unknown_name
from headworks.emergency.patrol.note import NOWHERE, Finding, Reading
from headworks.emergency.patrol.spelling import spellings
from headworks.emergency.planning.events import EventFit
from headworks.emergency.planning.locating import Site, offices_named, sites
from headworks.emergency.planning.risks import Manuals, Risk
from headworks.messages import Message
from headworks.text.folding import fold, name_key

_WEIGHT_OF_THE_EVENT, _FOR_BEING_CHOSEN = 0.4, 2.0
# Works that the note points to within this much of each other are not told apart by it.
_TIE = 0.008
# What an event's score keeps when it is listed only for a work at the same place, or elsewhere in the manual.
_IF_NEXT_DOOR, _IF_ELSEWHERE = 0.55, 0.36
_OF_A_STRUCTURE = frozenset({"trough", "barrel", "joint", "chamber", "pier", "member", "wall", "well"})
_OF_A_REACH = frozenset({"slope", "outer_slope", "inner_slope", "upper_slope", "bank", "lining", "bed"})
_NEGLIGIBLE = 0.03
_METRES_NEXT_DOOR = 100
_METRES_FOR_ONE_WORK = 1000


@dataclass(frozen=True)
class Choice:
    """An event for a work. `risk` is where the manual lists it: for this work if `listed`, else for one beside it."""

    event: str
    score: float
    listed: bool = False
    risk: Risk | None = None


@dataclass(frozen=True)
class Settled:
    """What the user has settled: the offices' ids, the works, the event's name."""

    offices: frozenset[str] = frozenset()
    works: Sequence[Work] = ()
    event: str | None = None


@dataclass(frozen=True)
class Match:
    """One `site`, or the `rivals` between which the note does not decide. `choices` are best first."""

    site: Site | None = None
    rivals: Sequence[Site] = ()
    choices: Sequence[Choice] = ()
    reason: Message | None = None
    cautions: Sequence[Message] = ()
    is_off_the_map: bool = False
    settled: Settled = Settled()


def _is_one_work(first: Work, second: Work) -> bool:
    """A manual's tables may each give a work a chainage of its own, or none."""
    if first.office_id != second.office_id:
        return False
    apart = first.chainage and second.chainage and not first.chainage.within(second.chainage, _METRES_FOR_ONE_WORK)
    # 李垌分水口 is 李垌分水口门; but one village may have a 公路桥 and a 生产桥.
    stems = {spellings(work.name)[0].stem for work in (first, second)}
    alike = first.kind == second.kind and len(stems) == 1 and "" not in stems and first.family in ("gate", "aqueduct")
    return (alike or name_key(first.name) == name_key(second.name)) and (not apart or first.doubtful or second.doubtful)


class Matcher:
    def __init__(
        self,
        gazetteer: Gazetteer,
        manuals: Manuals,
        reading: Reading,
        finding: Finding,
        fit: EventFit,
        settled: Settled,
    ) -> None:
        self._gazetteer, self._manuals, self._reading = gazetteer, manuals, reading
        self._finding, self._fit, self._settled = finding, fit, settled
        self._values = {Decimal(fold(reading.note[start:end])) for start, end in reading.values}

    def _score(self, fit: EventFit, event: str, sign: str = "") -> float:
        return fit(event, sign) + (_FOR_BEING_CHOSEN if self._is_chosen(event) else 0)

    def _is_chosen(self, event: str) -> bool:
        return name_key(event) == name_key(self._settled.event or "")

    def _event_fit(self, site: Site) -> float:
        return max((self._score(self._fit, r.event.name, r.sign) for r in self._manuals.risks(site.work)), default=0.0)

    def _merit(self, site: Site) -> tuple[float, float, float, str]:
        """Of reaches that overlap and fit alike, the one with the higher risk comes first, and then the shorter."""
        risks = self._manuals.risks(site.work)
        risk = max(risks, key=lambda risk: self._score(self._fit, risk.event.name, risk.sign), default=None)
        value = risk.risk_value if risk else None
        merit = site.quality + _WEIGHT_OF_THE_EVENT * self._event_fit(site) + 0.1 * (value in self._values)
        length = site.work.chainage.length if site.work.chainage else 0
        return round(merit, 6), float(value or 0), -float(length), site.work.id

    def _sites(self) -> tuple[list[Site], bool]:
        """The works that the note points to, and whether they contradict the office that it names."""
        if self._settled.works:
            found = [Site(work, 1.0, "chosen") for work in self._settled.works]
        else:
            found = sites(self._reading, self._finding, self._gazetteer)
        if self._settled.offices:
            return [
                replace(s, quality=s.quality + 0.1) for s in found if s.work.office_id in self._settled.offices
            ], False
        offices = offices_named(self._reading)
        found = [site for site in found if not offices or site.work.office_id in offices or site.quality > 0.85]
        found = [replace(s, quality=s.quality + 0.15) if s.work.office_id in offices else s for s in found]
        in_full = bool(self._gazetteer.full_office_names.labels_in(self._reading.note) & offices)
        # A short name may be only the city's, but a chainage is easily mistyped.
        insists = in_full or (bool(self._reading.offices) and all(site.basis == "chainage" for site in found))
        return found, insists and not any(site.work.office_id in offices for site in found)

    def _mismatches(self, site: Site) -> list[Message]:
        """What else the note says of the place that does not agree with the work."""
        (start, end), work, offices = self._finding.place, site.work, offices_named(self._reading)
        points = [c.chainage for c in self._reading.chainages if c.chainage and start <= c.start < end]
        far = work.chainage and points and not any(work.chainage.within(p, _METRES_FOR_ONE_WORK) for p in points)
        elsewhere = self._reading.offices and work.office_id not in offices and not self._settled.offices
        return [Message.of("plan.place_disagrees", work=work.name, office=work.office)] if far or elsewhere else []

    def _rivals(self, best: Site, found: Sequence[Site]) -> list[Site]:
        rivals = [best]
        for site in found:
            namesake = (
                name_key(site.work.name) == name_key(best.work.name) and site.work.office_id != best.work.office_id
            )
            by_name = site.span is not None and site.basis != "landmark"
            as_fitting = self._event_fit(site) >= 0.7 * self._event_fit(best)
            # Reaches of one office overlap by design.
            overlaps = site.at is not None and site.work.is_reach and site.work.office_id == best.work.office_id
            tied = site.quality >= best.quality - _TIE and not overlaps and (as_fitting or (namesake and by_name))
            if tied and not any(_is_one_work(site.work, other.work) for other in rivals):
                rivals.append(site)
        return rivals

    def _by_event_alone(self) -> Match:
        """With no work named, those of the office that list the event."""
        offices = self._settled.offices or offices_named(self._reading)
        if self._reading.chainages and self._finding.place != NOWHERE:
            at = next(
                c for c in self._reading.chainages if c.end > self._finding.place[0] or c is self._reading.chainages[-1]
            )
            key = "unknown_chainage" if at.chainage else "impossible_chainage"
            return Match(
                choices=self._anywhere(offices),
                reason=Message.of(f"plan.{key}", text=self._reading.note[at.start : at.end]),
                is_off_the_map=True,
            )
        if not offices and len(self._gazetteer.offices) == 1:
            offices = frozenset(self._gazetteer.offices)
        kinds = work_kinds().generic.labels_in(self._reading.note) - {""}
        works = [work for work in self._gazetteer.works if work.office_id in offices and self._manuals.risks(work)]
        found = [site for work in works if self._event_fit(site := Site(work, 1.0, "event")) >= 0.3]
        found = [site for site in found if site.work.kind in kinds] or found
        best = max(map(self._event_fit, found), default=0.0)
        fitting = sorted((site for site in found if self._event_fit(site) >= 0.6 * best), key=self._merit, reverse=True)
        if fitting and all(_is_one_work(site.work, fitting[0].work) for site in fitting):
            if has_unknown_name(self._reading.note, self._reading.offices):
                return Match(rivals=fitting[:1], choices=self._anywhere(offices), reason=Message.of("plan.loose_name"))
            return self._at(fitting[0], fitting)
        return Match(rivals=fitting, choices=self._anywhere(offices), reason=Message.of("plan.no_place"))

    def _anywhere(self, offices: frozenset[str]) -> list[Choice]:
        events = {event for office in offices for event in self._manuals.events_of(office)}
        events = events or set(self._manuals.graph.names("event"))
        return _best_first(
            [Choice(event, self._score(self._fit, event) * _plainness(event)) for event in sorted(events)]
        )

    def _choices(self, site: Site, peers: Sequence[Site]) -> list[Choice]:
        work = site.work
        own = [risk for peer in (site, *peers) for risk in self._manuals.risks(peer.work)]
        fit = self._fit.given(risk.event.name for risk in own)
        choices = [Choice(r.event.name, self._score(fit, r.event.name, r.sign), True, r) for r in own]
        place = site.at or work.chainage
        beside = self._gazetteer.works_near(place, _METRES_NEXT_DOOR) if place else []
        parts = self._fit.trouble.parts
        # A leak in an aqueduct's trough is no leak in the bank beside it.
        beside = [
            other for other in beside if not (other.is_reach and parts & _OF_A_STRUCTURE and not parts & _OF_A_REACH)
        ]
        for other in beside:
            if other.office_id == work.office_id and (other.is_reach or other.kind == RIVER or not work.is_reach):
                for risk in self._manuals.risks(other):
                    choices.append(
                        Choice(risk.event.name, _IF_NEXT_DOOR * self._score(fit, risk.event.name), False, risk)
                    )
        events = dict.fromkeys(filter(None, [self._settled.event]), frozenset[str]()) | self._manuals.events_of(
            work.office_id
        )
        for event, families in events.items():
            likeness = 1.0 if work.family in families else 0.95 if families else 0.9
            choices.append(Choice(event, _IF_ELSEWHERE * likeness * _plainness(event) * self._score(fit, event)))
        ranked = _best_first(choices)
        hazard = max(self._fit.trouble.hazards, key=self._fit.trouble.hazards.__getitem__, default="")
        if hazard and (not ranked or ranked[0].score < 0.15):
            # The manual has nothing like it. It is named all the same, so that it is not taken for something else.
            name = lexicon().hazards[hazard].labels["en" if work.name.isascii() else "zh"]
            ranked.insert(0, Choice(name, 0.15))
        return ranked

    def _at(self, site: Site, found: Sequence[Site]) -> Match:
        """A work's events are those of its other entries too, and a reach's those of the reaches that overlap it."""

        def is_peer(other: Site) -> bool:
            overlapping = other.work.is_reach and site.work.is_reach and other.at is not None and other.at == site.at
            same_office = other.work.office_id == site.work.office_id
            return _is_one_work(site.work, other.work) or (
                overlapping and same_office and other.quality > site.quality - 0.12
            )

        peers = [other for other in found if other is not site and is_peer(other)]
        choices = self._choices(site, peers)
        first = choices[0].risk if choices and choices[0].listed else None
        return Match(next((peer for peer in peers if first and peer.work == first.work), site), choices=choices)

    def match(self) -> Match:
        """An event that the user chose comes first, however ill it fits."""
        match = self._best()
        choices = sorted(match.choices, key=lambda choice: not self._is_chosen(choice.event))
        if self._settled.event and not (choices and self._is_chosen(choices[0].event)):
            choices.insert(0, Choice(self._settled.event, 1.0))
        return replace(match, choices=choices, settled=self._settled)

    def _best(self) -> Match:
        if self._finding.is_elsewhere and not self._settled.works:
            reason = Message.of("plan.other_works", text=self._reading.note[slice(*self._finding.place)])
            return Match(choices=self._anywhere(frozenset()), reason=reason, is_off_the_map=True)
        found, contradicts = self._sites()
        found.sort(key=self._merit, reverse=True)
        if not found:
            return self._by_event_alone()
        best = found[0]
        match, rivals = self._at(best, found), self._rivals(best, found)
        if len(rivals) > 1:
            return Match(rivals=rivals, choices=match.choices, reason=Message.of("plan.several_works"))
        if contradicts:
            return Match(rivals=rivals, choices=match.choices, reason=Message.of("plan.other_office"))
        if best.quality + 0.15 * min(self._event_fit(best), 1) < SURE:
            return Match(rivals=found[:5], choices=match.choices, reason=Message.of("plan.loose_name"))
        return replace(match, cautions=self._mismatches(match.site or best))


def _plainness(event: str) -> float:
    """A name that states a cause (甲导致乙) heads a measure, and is a poor name for what was seen."""
    return 0.8 if LEADS_TO.search(event) else 1.0


def _order(choice: Choice) -> tuple[float, bool, Decimal]:
    """Where two manuals list one event, the higher risk comes first."""
    return -round(choice.score, 6), not choice.listed, -((choice.risk and choice.risk.risk_value) or Decimal(0))


def _best_first(choices: Sequence[Choice]) -> list[Choice]:
    """Each of the work's own events once, and any other only for a hazard that no better choice names."""
    first: dict[str, Choice] = {}
    named: set[str] = set()
    for choice in sorted(choices, key=_order):
        hazards = hazards_named(choice.event)
        if choice.listed or not first or (choice.score > _NEGLIGIBLE and not hazards & named):
            first.setdefault(choice.event, choice)
            named |= hazards
    return list(first.values())
