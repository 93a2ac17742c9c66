"""The response plans of a store, as they are asked about."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from headworks.emergency.response.criteria import read_ways
from headworks.emergency.response.grading import Criterion
from headworks.emergency.response.levels import Level
from headworks.emergency.response.parts import from_json
from headworks.emergency.response.response import Action, Deadline
from headworks.emergency.response.settling import with_endpoints_settled, with_measures_as_defined
from headworks.emergency.response.stages import STAGES, Stage
from headworks.emergency.response.vocabulary import great_rivers, subject_words
from headworks.graph.model import Entity, Fact, Source, content_id
from headworks.graph.queries import Graph
from headworks.reading.bounds import Endpoints
from headworks.reading.places import Place
from headworks.text.folding import fold, is_chinese


@dataclass(frozen=True, eq=False)
class ResponsePlan:
    """Its criteria and actions are read from `facts` only once an incident needs them.

    `facts` are the rules'. Those that a trained extractor has `added` bear on its rank, and never on its level.
    """

    entity: Entity
    source: Source
    facts: Mapping[str, list[Fact]]
    added: Sequence[Fact]

    @cached_property
    def jurisdiction(self) -> Fact:
        return self.facts["applies_in"][0]

    @cached_property
    def place(self) -> Place:
        return tuple(self.jurisdiction.attributes.get("place", ()))

    @cached_property
    def covered(self) -> dict[str, Fact]:
        return {fact.attributes["key"]: fact for fact in reversed(self.facts["covers"])}

    @cached_property
    def left_out(self) -> set[str]:
        return {fact.attributes["key"] for fact in self.facts["leaves_out"]} - set(self.covered)

    @cached_property
    def added_hazards(self) -> dict[str, Fact]:
        """By their names, of which none is as general as 事故."""
        named = {fold(fact.object.name): fact for fact in self.added if fact.relation == "covers"}
        return {name: fact for name, fact in named.items() if subject_words(name)}

    @cached_property
    def terms(self) -> dict[str, Fact]:
        return self.added_hazards | {fact.object.name: fact for fact in self.facts["mentions"]}

    def count(self, term: str) -> int:
        return int(self.terms[term].attributes.get("count", 1))

    @cached_property
    def landmarks(self) -> set[str]:
        """The rivers, lakes and gauging stations that its criteria name, but for rivers that cross the country."""
        parts = (part for criterion in self.criteria for way in criterion.ways for part in way)
        named = {term.words for part in parts for term in part.having("water", "station")}
        return {name[:2] if is_chinese(name) else fold(name) for name in named - great_rivers() if len(name) > 1}

    @cached_property
    def words(self) -> frozenset[str]:
        """What its title, its scope and its criteria speak of."""
        added = (fact for fact in self.added if fact.relation == "triggered_by")
        facts = (*self.facts["has_scope"], *self.facts["triggered_by"], *added)
        text = " ".join((self.entity.name, *(fact.object.name for fact in facts)))
        return subject_words(fold(text))

    @cached_property
    def criteria(self) -> list[Criterion]:
        """One that a person has written, or that an earlier release stored, was not parsed at ingest."""
        endpoints, criteria = Endpoints(**self.entity.attributes), []
        for fact in self.facts["triggered_by"]:
            level: Level = fact.subject.name  # type: ignore[assignment]
            text, own = fact.object.name, fact.attributes
            ways = from_json(own["ways"]) if own.get("read_from") == content_id(text) else read_ways(text, endpoints)
            criteria.append(Criterion(level, text, ways, frozenset(own.get("hazards", ())), fact.source))
        return with_endpoints_settled(with_measures_as_defined(criteria))

    @cached_property
    def actions(self) -> dict[Stage, list[Action]]:
        actions: dict[Stage, list[Action]] = {stage: [] for stage in STAGES}
        for fact in self.facts["requires"]:
            own = fact.attributes
            scope = tuple(own.get("levels", ())), frozenset(own.get("hazards", ()))
            actions[own["stage"]].append(
                Action(fact.source.quote, own.get("body", ""), own.get("heading", ""), fact.source, *scope)
            )
        return actions

    @cached_property
    def deadlines(self) -> tuple[Deadline, ...]:
        found = (
            Deadline(fact.attributes["minutes"], fact.source.quote, fact.source) for fact in self.facts["has_deadline"]
        )
        return tuple(sorted(found, key=lambda deadline: deadline.minutes))


def load_plans(graph: Graph) -> list[ResponsePlan]:
    plans = []
    for entity, source in graph.mentions(kind="response_plan"):
        facts: dict[str, list[Fact]] = defaultdict(list)
        for fact in graph.facts(scope=entity.id):
            facts["" if fact.by_model else fact.relation].append(fact)
        plans.append(ResponsePlan(entity, source, facts, facts.pop("", [])))
    return sorted(plans, key=lambda plan: (plan.source.document, plan.entity.name, plan.entity.id))
