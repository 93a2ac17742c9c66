"""Which plans an incident is a matter for: by the paper's mutual information, and by hazard and jurisdiction."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from headworks.emergency.response.incident import Incident
from headworks.emergency.response.plans import ResponsePlan
from headworks.emergency.response.vocabulary import content_words, data, hazards_named, subject_words
from headworks.reading.places import Named, Place, is_listed, is_within
from headworks.text.folding import fold

# What a hazard is worth to a plan that has it in its title, only in its scope, or only one that is near it.
_TITLED, _SCOPED, _NEAR, _GENERAL = 1.0, 0.75, 0.6, 0.5
_LEAST_FIT = 0.33
_TIER = re.compile("(?<=..)(?:[省市县区州旗镇乡村]|管理[处局所]| county| city)$")
_TITLE_WORDS = re.compile("国家|突发|重大|处置|应急|预案|事件|事故|灾害|专项|总体|emergency|response|plan|[(（].*")


class Fit(NamedTuple):
    """`hazards` are the incident's that the plan covers, and `words` those that they otherwise share.

    `is_unlisted` if those words name a hazard of the plan's own, which the reader cannot know.
    """

    plan: ResponsePlan
    worth: float
    hazards: tuple[str, ...]
    words: tuple[str, ...] = ()
    is_unlisted: bool = False


class Shelf:
    def __init__(self, plans: Sequence[ResponsePlan]) -> None:
        self.plans = plans
        self._sizes = {plan: sum(map(plan.count, plan.terms)) for plan in plans}
        self._total, self._totals = sum(self._sizes.values()), Counter[str]()
        self._by_hazard: dict[str, list[ResponsePlan]] = defaultdict(list)
        self._own_places = {_TIER.sub("", fold(p.place[0])): p.place for p in plans if not is_listed(p.place)}
        for plan in plans:
            self._totals.update({term: plan.count(term) for term in plan.terms})
            for hazard in plan.covered:
                self._by_hazard[hazard].append(plan)
        self._added = [(name, plan) for plan in plans for name in plan.added_hazards]
        self._general = [plan for plan in plans if re.search("总体|综合|general", plan.entity.name.lower())]
        # A plan for a hazard that no list has is known by the words of its title.
        unlisted = [
            p
            for p in plans
            if p not in self._general and not any(f.attributes.get("is_titled") for f in p.covered.values())
        ]
        self._unlisted = {
            p: content_words(_TITLE_WORDS.sub(" ", p.entity.name.lower().replace("".join(p.place), "")))
            for p in unlisted
        }

    def own_places(self, text: str) -> tuple[Named, ...]:
        """Those of the plans whose places no list has."""
        return tuple(Named(place[0], place) for stem, place in self._own_places.items() if stem in text)

    def by_landmark(self, text: str) -> tuple[Named, ...]:
        """Where an incident that names no place is: there, whose criteria name most of its rivers and stations."""
        found: dict[Place, list[str]] = defaultdict(list)
        for plan in (plan for plan in self.plans if plan.place):
            found[plan.place] += sorted(name for name in plan.landmarks - set(found[plan.place]) if name in text)
        found = {place: names for place, names in found.items() if names}
        likeliest = [place for place, names in found.items() if len(names) == max(map(len, found.values()))]
        return tuple(Named(found[place][0], place) for place in likeliest if len(likeliest) == 1)

    def terms(self, incident: Incident) -> list[str]:
        words = [word for said in incident.said.values() for word in said]
        words += [name for name, _ in self._added if name in incident.text]
        return [
            term
            for term in dict.fromkeys((*words, *(named.place[0] for named in incident.places)))
            if term in self._totals
        ]

    def mutual_information(self, plan: ResponsePlan, terms: Sequence[str]) -> float:
        """The sum over the incident's entities of log P(entity, plan) / P(entity) P(plan), where that is positive."""
        counts = ((term, plan.count(term)) for term in terms if term in plan.terms)
        return sum(
            max(math.log(count * self._total / self._totals[term] / self._sizes[plan]), 0) for term, count in counts
        )

    def _by_subject(self, incident: Incident) -> Iterator[Fit]:
        worths: dict[ResponsePlan, dict[str, float]] = defaultdict(dict)
        for hazard, weight in incident.hazards.items():
            for near in data()["hazards"][hazard].get("near", ()):
                for plan in self._by_hazard[near]:
                    worths[plan][hazard] = weight * _NEAR
            for plan in self._by_hazard[hazard]:
                worths[plan][hazard] = weight * (
                    _TITLED if plan.covered[hazard].attributes.get("is_titled") else _SCOPED
                )
        strongest = max(incident.hazards.values(), default=0)
        for plan, own in worths.items():
            if plan not in self._general and not any(
                incident.hazards.get(hazard, 0) >= max(strongest, 1) for hazard in plan.left_out
            ):
                yield Fit(plan, max(own.values()), tuple(own))
        # Where the lexicon has a hazard, the rules have already said whether the plan is for it.
        added = {plan: name for name, plan in self._added if name in incident.text and not hazards_named(name)}
        added = {plan: name for plan, name in added.items() if plan not in (*worths, *self._general, *self._unlisted)}
        yield from (Fit(plan, _SCOPED, (), (name,), is_unlisted=True) for plan, name in added.items())
        for plan, words in self._unlisted.items():
            if said := [word for word in words if word in incident.text]:
                is_named = 2 * len(said) >= len(words)
                yield Fit(plan, _TITLED if is_named else _LEAST_FIT, (), tuple(said), is_named)

    def _by_words(self, incident: Incident, local: Sequence[ResponsePlan]) -> Iterator[Fit]:
        """No lexicon has every hazard. A place's plan also fits if its criteria speak of what the incident does."""
        named = {hazard for hazard, weight in incident.hazards.items() if weight >= 1}
        own = subject_words(incident.text) - {word for place in incident.places for word in content_words(place.text)}
        for plan in local:
            shared = own & plan.words if named <= set(plan.covered) else set()
            if shared := {word for word in shared if word not in "".join(plan.place)}:
                yield Fit(plan, _SCOPED if len(shared) > 1 else _LEAST_FIT, (), tuple(sorted(shared)))

    def fits(self, incident: Incident) -> list[Fit]:
        """A local plan is left out if the incident is elsewhere. A general plan serves only where no other does."""
        places = [named.place for named in incident.places]

        def reaches(plan: ResponsePlan) -> bool:
            return not places or any(is_within(place, plan.place) for place in places)

        fits = [fit for fit in self._by_subject(incident) if fit.worth >= _LEAST_FIT and reaches(fit.plan)]
        fitting = {fit.plan for fit in fits if fit.worth >= _SCOPED}
        by_words = list(
            self._by_words(incident, [p for p in self.plans if places and p.place and reaches(p) and p not in fitting])
        )
        fits = [*by_words, *(fit for fit in fits if all(fit.plan is not other.plan for other in by_words))]
        named = tuple(hazard for hazard, weight in incident.hazards.items() if weight >= 0.7)
        return [*fits, *(Fit(plan, _GENERAL, named) for plan in self._general if named and reaches(plan))]

    def is_general(self, plan: ResponsePlan) -> bool:
        return plan in self._general
