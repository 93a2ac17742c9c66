"""The part of the graph that a plan was made from, as a tree."""

from collections.abc import Iterable, Sequence

from headworks.emergency.planning.plan import Cited, Measure, Plan, PlanWork
from headworks.graph.model import Source
from headworks.graph.ontology import relation_label
from headworks.messages import Language, say
from headworks.reports.model import Node

_MOST_OF_A_KIND = 4


_Named = tuple[str, Source | None]


def subgraph(plan: Plan, work: PlanWork, language: Language) -> Node:
    def labelled(name: str, source: Source | None) -> str:
        """A box has no room for who and why, and may be cut short, so its mark stands first."""
        mark = say("report.by_a_person", language) if source and source.locator.correction else ""
        return mark + " ".join(name.split())

    def nodes(relation: str, kind: str, named: Sequence[_Named], below: Iterable[tuple[Node, ...]] = ()) -> list[Node]:
        """A few nodes of one kind, and one that counts the rest."""
        shown = named if len(named) <= _MOST_OF_A_KIND else named[: _MOST_OF_A_KIND - 1]
        children = iter(below)
        edge = relation_label(relation, language)
        found = [Node(labelled(name, source), kind, edge, next(children, ()), source) for name, source in shown]
        rest = say("report.and_more", language, count=len(named) - len(shown))
        return found + [Node(rest, "more", edge)] * (len(shown) < len(named))

    def cited(items: Iterable[Cited | Measure]) -> list[_Named]:
        return [(item.text, item.source) for item in items]

    def needs(source: Source) -> tuple[Node, ...]:
        kinds = (("equipment", plan.equipment), ("material", plan.materials))
        named = [(kind, [supply.name for supply in supplies if supply.source == source]) for kind, supplies in kinds]
        joined = say("report.list", language).join
        return tuple(n for kind, own in named if own for n in nodes(f"needs_{kind}", kind, [(joined(own), source)]))

    preventions = (tuple(nodes("prevented_by", "prevention", cited(f.prevention[:1]))) for f in plan.factors)
    of_the_event = [
        *nodes("controlled_by", "control", cited(plan.measures), (needs(m.source) for m in plan.measures)),
        *nodes("has_factor", "factor", [(factor.name, factor.source) for factor in plan.factors], preventions),
        *nodes("happens_at", "part", cited(plan.parts)),
        *nodes("related_to", "event", cited(plan.related_events)),
        *nodes("leads_to", "consequence", cited(plan.consequences)),
    ]
    # An event that the manual does not list for the work has no edge from it in the graph.
    edge = relation_label("has_event", language) if plan.event_listed else say("report.reported", language)
    of_the_work = [
        *nodes("belongs_to", "office", [(work.office, work.source)]),
        *nodes("located_in", "address", cited([work.address] if work.address else [])),
        *nodes("has_value", "risk_value", [(str(plan.risk_value), plan.risk_value_source)] if plan.risk_value else []),
        *nodes("has_level", "risk_level", [(plan.risk_level, plan.risk_level_source)] if plan.risk_level else []),
        Node(labelled(plan.event or "", plan.event_source), "event", edge, tuple(of_the_event), plan.event_source),
    ]
    return Node(work.name, "work", "", tuple(of_the_work), work.source)
