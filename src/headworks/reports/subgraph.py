"""The part of the graph that a plan was made from, as a tree."""

from collections.abc import Iterable, Sequence

from headworks.emergency.planning.plan import Plan, PlanWork
from headworks.graph.ontology import relation_label
from headworks.messages import Language, say
from headworks.reports.model import Node

_MOST_OF_A_KIND = 4


def subgraph(plan: Plan, work: PlanWork, language: Language) -> Node:
    def nodes(relation: str, kind: str, labels: Sequence[str], below: Iterable[tuple[Node, ...]] = ()) -> list[Node]:
        """A few nodes of one kind, and one that counts the rest."""
        shown = labels if len(labels) <= _MOST_OF_A_KIND else labels[: _MOST_OF_A_KIND - 1]
        children = iter(below)
        edge = relation_label(relation, language)
        found = [Node(" ".join(label.split()), kind, edge, next(children, ())) for label in shown]
        rest = say("report.and_more", language, count=len(labels) - len(shown))
        return found + [Node(rest, "more", edge)] * (len(shown) < len(labels))

    def needs(source: object) -> tuple[Node, ...]:
        kinds = (("equipment", plan.equipment), ("material", plan.materials))
        named = [(kind, [supply.name for supply in supplies if supply.source == source]) for kind, supplies in kinds]
        joined = say("report.list", language).join
        return tuple(node for kind, names in named if names for node in nodes(f"needs_{kind}", kind, [joined(names)]))

    preventions = (tuple(nodes("prevented_by", "prevention", [p.text for p in f.prevention[:1]])) for f in plan.factors)
    of_the_event = [
        *nodes("controlled_by", "control", [m.text for m in plan.measures], (needs(m.source) for m in plan.measures)),
        *nodes("has_factor", "factor", [factor.name for factor in plan.factors], preventions),
        *nodes("happens_at", "part", [part.text for part in plan.parts]),
        *nodes("related_to", "event", [event.text for event in plan.related_events]),
        *nodes("leads_to", "consequence", [consequence.text for consequence in plan.consequences]),
    ]
    # An event that the manual does not list for the work has no edge from it in the graph.
    edge = relation_label("has_event", language) if plan.event_listed else say("report.reported", language)
    of_the_work = [
        *nodes("belongs_to", "office", [work.office]),
        *nodes("located_in", "address", [work.address.text] if work.address else []),
        *nodes("has_value", "risk_value", [str(plan.risk_value)] if plan.risk_value else []),
        *nodes("has_level", "risk_level", [plan.risk_level] if plan.risk_level else []),
        Node(plan.event or "", "event", edge, tuple(of_the_event)),
    ]
    return Node(work.name, "work", children=tuple(of_the_work))
