"""Plans for patrol notes, and responses to incidents."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from headworks.emergency.planning.plan import Plan, Referral
from headworks.graph.store import Store
from headworks.messages import HeadworksError
from headworks.workspace.editions import cautions_on_editions
from headworks.workspace.models import models_of
from headworks.workspace.readings import gaps_in
from headworks.workspace.topic import Loaded, Topic

if TYPE_CHECKING:
    from headworks.emergency.patrol.gazetteer import Work
    from headworks.emergency.planning.planner import Planner
    from headworks.emergency.planning.strip import Stretch
    from headworks.emergency.response.responder import Responder
    from headworks.emergency.response.response import Response


class Incidents(Topic):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._loaded_planner: Loaded[Planner] = Loaded()
        self._loaded_responder: Loaded[Responder | None] = Loaded()

    def _planner(self) -> "Planner":
        from headworks.emergency.planning.planner import Planner

        return self._loaded_planner.get(
            self._store.state(), lambda: Planner(self._graph, models_of(self._store).of("patrol"))
        )

    def _responder(self) -> "Responder | None":
        def load() -> "Responder | None":
            if all(document.kind != "response-plan" for document in self._store.documents()):
                return None
            from headworks.emergency.response.plans import load_plans
            from headworks.emergency.response.responder import Responder

            return Responder(load_plans(self._graph))

        return self._loaded_responder.get(self._store.state(), load)

    def plan(self, note: str, *, office: str | None = None, event: str | None = None, work: str | None = None) -> Plan:
        """The plan for a patrol note. `office`, `event` and `work` settle what the note leaves open."""
        with self._store.reading():
            plan = self._planner().plan(note, office, event, work)
            cited, kinds = [measure.source for measure in plan.measures], ["manual", "table"]
            if plan.work and plan.event:
                cited.append(plan.work.source)
                if responder := self._responder():
                    applying = self._later_first(responder.respond(note, plan.work.whereabouts, plan.event)).plans
                    plan = replace(plan, response_plans=tuple(Referral(p.title, p.level, p.source) for p in applying))
                    kinds += ["response-plan"] if applying else []
            gaps = gaps_in(self._store, cited, is_all_of_it_used=False)
            editions = cautions_on_editions(self._store, kinds, {source.document_id for source in cited})
        return replace(plan, cautions=(*plan.cautions, *gaps, *editions))

    def strip(self, work: str) -> list["Stretch"]:
        """The works of one work's office along the route, each with its worst risk."""
        with self._store.reading():
            return self._planner().strip(work)

    def works(self) -> Sequence["Work"]:
        """Every work of the manuals, to choose one from."""
        with self._store.reading():
            return self._planner().works()

    def _later_first(self, response: "Response") -> "Response":
        """Of two plans that may be editions of one, put the likelier to be the later in the earlier place."""
        plans = list(response.plans)
        for doubt in self._store.lines.doubts():
            ids = [own.source.document_id for own in plans]
            if {doubt.first.id, doubt.second.id} <= set(ids) and ids.index(doubt.first.id) < ids.index(doubt.second.id):
                plans.insert(ids.index(doubt.first.id), plans.pop(ids.index(doubt.second.id)))
        return replace(response, plans=tuple(plans))

    def respond(self, text: str, *, place: str | None = None, event: str | None = None) -> "Response":
        """The response plans that apply to an incident, each with its level and its actions.

        For a patrol note, `place` is its plan's `work.whereabouts`, and `event` is its plan's.
        """
        with self._store.reading():
            if (responder := self._responder()) is None:
                raise HeadworksError("error.no_response_plan")
            response = self._later_first(responder.respond(text, place or "", event or ""))
            cited = [plan.source for plan in response.plans]
            gaps = gaps_in(self._store, cited, is_all_of_it_used=True)
            editions = cautions_on_editions(self._store, ["response-plan"], {source.document_id for source in cited})
        return replace(response, cautions=(*response.cautions, *gaps, *editions))
