"""A scheme as the library holds it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from headworks.graph.model import Evidence, Fact, Source
from headworks.graph.queries import Graph
from headworks.messages import Message, say
from headworks.schemes.carbon.account import Account, Unmatched, account
from headworks.schemes.carbon.factors import Factors
from headworks.schemes.carbon.items import Item
from headworks.schemes.vocabulary import key_of
from headworks.text.folding import is_chinese

# Each field, with its relation in the graph and the kind of thing at the other end.
LISTS = {
    "method": ("needs_technology", "technology"),
    "rejected_methods": ("rejects", "technology"),
    "part": ("has_feature", "feature"),
    "bridge_type": ("has_feature", "feature"),
    "environment": ("suits", "environment"),
    "geology": ("considered_in", "geology"),
    "organizations": ("carried_out_by", "organization"),
    "members": ("staffed_by", "member"),
    "machinery": ("equipped_with", "machinery"),
    "technologies": ("needs_technology", "technology"),
    "steps": ("has_step", "step"),
    "tolerances": ("inspected_for", "tolerance"),
    "risks": ("has_risk", "construction_risk"),
}
# A model's facts stand in for these where the rules found none. Its others are listed under ALSO, and not compared.
ALSO = "also_found"
_FILLED_BY_A_MODEL = ("environment", "geology", "members", "machinery", "technologies", "risks")
SINGLE = ("method", "part", "bridge_type")
FIGURES = (
    "span_m",
    "min_span_m",
    "max_span_m",
    "deck_area_m2",
    "duration_days",
    "closure_days",
    "cost_yuan",
    "carbon_tco2e",
)


@dataclass(frozen=True)
class Value:
    """`detail` is a machine's number, a tolerance's limit, or how a figure was derived."""

    text: str
    source: Source
    detail: str = ""
    key: str = ""


@dataclass(frozen=True)
class Case:
    """`values` cites everything, the `figures` too. `carbon_tco2e` is a figure only where a sheet states it.

    It `has_a_gap` if part of its document that may list materials could not be read.
    """

    id: str
    name: str
    source: Source
    values: Mapping[str, tuple[Value, ...]] = field(default_factory=dict)
    figures: Mapping[str, Fraction] = field(default_factory=dict)
    materials: tuple[Item, ...] = ()
    has_a_gap: bool = False

    def names(self, name: str) -> list[str]:
        if name == "materials":
            return [item.title for item in self.materials]
        return [value.text for value in self.values.get(name, ())]

    def key(self, name: str) -> str:
        """Of the method, the part or the bridge type, if it is a listed one."""
        return next((value.key for value in self.values.get(name, ())), "")

    def cited(self, item: Item) -> Source:
        return Source(self.source.document, self.source.document_id, *item.evidence)

    def account(self, factors: Factors) -> Account:
        made = account(self.name, self.materials, (self.source.document, self.source.document_id), factors)
        if not self.has_a_gap:
            return made
        gap = Unmatched(self.source.document, None, "", Message.of("carbon.scheme_gap"), self.source)
        return replace(made, complete=False, unmatched=(gap, *made.unmatched))


def _of_a_person(fact: Fact) -> dict[str, Any]:
    """An added fact joins the last list that has its relation. A method is looked up as the rules would."""
    fields = {relation: name for name, (relation, _) in LISTS.items()}
    name = fact.attributes.get("field", fields[fact.relation])
    return {"field": name, "key": key_of("methods", fact.object.name) if name.endswith(("method", "methods")) else ""}


def _case(identifier: str, name: str, source: Source, facts: list[Fact]) -> Case:
    values: dict[str, list[Value]] = defaultdict(list)
    figures, materials = {}, []
    for fact in (fact for fact in facts if not fact.by_model):
        own: dict[str, Any] = _of_a_person(fact) if fact.by_person else dict(fact.attributes)
        if fact.relation == "consumes":
            del own["order"]
            materials.append(Item.from_attributes(own, Evidence(fact.source.locator, fact.source.quote)))
        elif "field" in own:
            thing = fact.subject if fact.object.id == identifier else fact.object
            values[own["field"]].append(
                Value(own.get("value", thing.name), fact.source, own.get("detail", ""), own.get("key", ""))
            )
            if "value" in own:
                figures[own["field"]] = Fraction(own["value"])
    empty = {LISTS[name][0]: name for name in _FILLED_BY_A_MODEL if not values.get(name)}
    for fact in (fact for fact in facts if fact.by_model):
        thing = fact.subject if fact.object.id == identifier else fact.object
        detail = say("case.by_model", "zh" if is_chinese(thing.name) else "en") * (fact.relation in empty)
        values[empty.get(fact.relation, ALSO)].append(Value(thing.name, fact.source, detail))
    return Case(identifier, name, source, {name: tuple(own) for name, own in values.items()}, figures, tuple(materials))


def _cases(graph: Graph) -> Iterator[Case]:
    facts: dict[str, list[Fact]] = defaultdict(list)
    schemes = list(graph.mentions(kind="scheme"))
    relations = {"consumes", *(relation for relation, _ in LISTS.values())}
    for document in {source.document_id for _, source in schemes}:
        for relation in sorted(relations):
            for fact in graph.facts(document=document, relation=relation):
                facts[fact.scope].append(fact)
    for scheme, source in schemes:
        case = _case(scheme.id, scheme.name, source, facts[scheme.id])
        yield replace(case, has_a_gap=True) if scheme.attributes.get("has_a_gap") else case


def load_cases(graph: Graph) -> list[Case]:
    return sorted(_cases(graph), key=lambda case: (case.source.document, case.source.locator, case.id))
