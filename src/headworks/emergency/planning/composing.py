"""The plan's four parts, filled from the graph once the work and the event are settled."""

from collections.abc import Iterable, Iterator, Sequence

from headworks.emergency.planning.events import EventFit
from headworks.emergency.planning.locating import Site
from headworks.emergency.planning.logistics import MaterialPoints, supplies
from headworks.emergency.planning.matching import Choice
from headworks.emergency.planning.measures import handlings, measures
from headworks.emergency.planning.plan import Cited, Factor, KnownEvent, Measure, Plan, PlanWork
from headworks.emergency.planning.risks import Manuals, Risk
from headworks.graph.model import Fact
from headworks.messages import Message

# A second event that scores this share of the first is worth a look.
_CLOSE_SECOND = 0.9
# Below this, an event is only the nearest that the work has to what the note describes.
_GOOD_FIT = 0.45


def _cited(facts: Iterable[Fact], but: str = "") -> tuple[Cited, ...]:
    first: dict[str, Cited] = {}
    for fact in facts:
        first.setdefault(fact.object.name, Cited(fact.object.name, fact.source))
    return tuple(cited for name, cited in first.items() if name != but)


def _cautions(site: Site, choices: Sequence[Choice], fit: EventFit, found: Sequence[Measure]) -> Iterator[Message]:
    choice, work = choices[0], site.work
    if site.basis in ("typo", "landmark", "event"):
        yield Message.of(f"plan.by_{site.basis}", work=work.name)
    if work.doubtful:
        yield Message.of("plan.doubtful_chainage")
    if not choice.listed:
        yield (
            Message.of("plan.listed_beside", work=choice.risk.work.name) if choice.risk else Message.of("plan.unlisted")
        )
    elif choice.risk and choice.risk.value is None:
        yield Message.of("plan.no_value")
    elif choice.risk and choice.risk.level and choice.risk.level.attributes.get("default_scale"):
        yield Message.of("notice.default_scale")
    if choice.listed and fit(choice.event) < _GOOD_FIT and choice.score < 1:
        yield Message.of("plan.weak_event")
    elif len(choices) > 1 and choices[1].score > _CLOSE_SECOND * choice.score:
        yield Message.of("plan.close_second", event=choices[1].event)
    if not found:
        yield Message.of("plan.no_measures")
    elif found[0].basis == "nearest":
        yield Message.of("plan.nearest_measures")


class Composer:
    def __init__(self, manuals: Manuals) -> None:
        self._manuals, self._points = manuals, MaterialPoints(manuals)

    def work(self, site: Site) -> PlanWork:
        work, graph = site.work, self._manuals.graph
        facts = list(graph.facts(subject=work.id))
        addresses = [fact for fact in facts if fact.relation == "located_in"]
        described = [
            Cited(f.attributes["description"], f.source)
            for f in facts
            if "description" in f.attributes and f.relation == "subordinate_to"
        ]
        return PlanWork(
            work.id,
            work.name,
            work.office,
            str(work.chainage) if work.chainage else None,
            work.kind,
            site.basis,
            next(iter(_cited(addresses)), None),
            next(iter(described), None),
            next(graph.mentions(work.id))[1],
        )

    @staticmethod
    def known_events(choices: Sequence[Choice]) -> tuple[KnownEvent, ...]:
        """The work's own events, those of the highest risk first."""
        risks = [choice.risk for choice in choices if choice.listed and choice.risk]
        risks.sort(key=lambda risk: (-(risk.risk_value or 0), risk.source.locator.table, risk.source.locator.row))
        return tuple(
            KnownEvent(
                risk.event.name,
                risk.risk_value,
                risk.risk_level,
                risk.source,
                risk.value.source if risk.value else None,
                risk.level.source if risk.level else None,
            )
            for risk in risks
        )

    def _factors(self, risk: Risk) -> tuple[Factor, ...]:
        events = (None, *self._manuals.graph.merges.members(risk.event.id))
        prevented = [f for f in self._manuals.within(risk.entry, "prevented_by") if f.attributes.get("event") in events]
        factors = {fact.object.id: fact for fact in self._manuals.within(risk.entry, "has_factor", risk.event.id)}
        return tuple(
            Factor(
                fact.object.name,
                fact.attributes.get("group", ""),
                tuple(
                    {f.object.id: Cited(f.source.quote, f.source) for f in prevented if f.subject.id == factor}.values()
                ),
                fact.source,
            )
            for factor, fact in factors.items()
        )

    def _editions(self, risk: Risk | None) -> list[Message]:
        sources = [r.source for r in self._manuals.risks(risk.work) if r.event == risk.event] if risk else []
        names = {source.document_id: f"{source.document} ({source.document_id})" for source in sources}
        return [Message.of("plan.several_manuals", names="、".join(names.values()))] if len(names) > 1 else []

    def plan(self, note: str, site: Site, choices: Sequence[Choice], fit: EventFit) -> Plan:
        manuals, choice = self._manuals, choices[0]
        found = handlings(manuals, site.work, choice, fit)
        steps = measures(manuals, found)
        equipment, materials = supplies(manuals, found, "equipment"), supplies(manuals, found, "material")
        # A value is of one work and one event: a neighbour's says nothing of this work.
        own = choice.risk if choice.listed else None
        exact = [handling for handling in found if handling.basis != "nearest"]

        def said(relation: str) -> tuple[Cited, ...]:
            return _cited((fact for handling in exact for fact in handling.facts(manuals, relation)), but=choice.event)

        return Plan(
            note,
            "ok",
            cautions=(*_cautions(site, choices, fit, steps), *self._editions(own)),
            work=self.work(site),
            event=choice.event,
            event_listed=choice.listed,
            event_source=choice.risk.source if choice.risk else None,
            known_events=self.known_events(choices),
            risk_value=own.risk_value if own else None,
            risk_value_source=own.value.source if own and own.value else None,
            risk_level=own.risk_level if own else None,
            risk_level_meaning=own.level.attributes.get("description") if own and own.level else None,
            risk_level_source=own.level.source if own and own.level else None,
            factors=self._factors(choice.risk) if choice.risk else (),
            parts=said("happens_at"),
            related_events=said("related_to"),
            consequences=said("leads_to"),
            measures=steps,
            equipment=equipment,
            materials=materials,
            material_points=self._points.nearest(site.work, site.at, (*equipment, *materials)),
        )
