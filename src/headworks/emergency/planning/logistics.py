"""What the measures need, and the nearest places that have it."""

from collections.abc import Sequence
from decimal import Decimal

from headworks.emergency.patrol.gazetteer import Work
from headworks.emergency.planning.measures import Handling
from headworks.emergency.planning.plan import Cited, MaterialPoint, Stock, Supply
from headworks.emergency.planning.risks import Manuals
from headworks.graph.model import Entity, Fact, Source
from headworks.text.chainage import Chainage

_NEAREST = 3


def supplies(manuals: Manuals, found: Sequence[Handling], kind: str) -> tuple[Supply, ...]:
    """The equipment or materials of these measures, each thing once, with where their entries say that it is kept."""
    named: dict[str, Fact] = {}
    kept: dict[str, dict[str, Cited]] = {}
    for handling in found:
        subjects = {handling.subject, *(fact.object.id for fact in handling.facts(manuals, "controlled_by"))}
        for fact in manuals.within(handling.scope, f"needs_{kind}"):
            if handling.subject is None or fact.subject.id in subjects:
                named.setdefault(manuals.supply(fact.object.name), fact)
        for fact in manuals.within(handling.scope, f"{kind}_stored_in"):
            places = kept.setdefault(manuals.supply(fact.subject.name), {})
            places.setdefault(fact.object.id, Cited(fact.object.name, fact.source))
    return tuple(Supply(f.object.name, tuple(kept.get(thing, {}).values()), f.source) for thing, f in named.items())


class MaterialPoints:
    def __init__(self, manuals: Manuals) -> None:
        self._manuals, self._graph = manuals, manuals.graph
        points = {point.id: (point, source) for point, source in self._graph.mentions(kind="material_point")}
        self._points = [(*pair, Chainage.parse(pair[0].attributes.get("chainage", ""))) for pair in points.values()]
        self._facts: dict[str, list[Fact]] = {}

    def _of(self, point: Entity, relation: str) -> list[Fact]:
        if point.id not in self._facts:
            self._facts[point.id] = [*self._graph.facts(subject=point.id), *self._graph.facts(target=point.id)]
        return [fact for fact in self._facts[point.id] if fact.relation == relation]

    def _described(self, point: Entity, source: Source, metres: Decimal | None, needed: set[str]) -> MaterialPoint:
        stock = [
            Stock(
                fact.object.name,
                fact.attributes.get("specification", ""),
                Decimal(fact.attributes["quantity"]) if "quantity" in fact.attributes else None,
                fact.attributes.get("unit", ""),
                fact.attributes.get("storage", ""),
                self._manuals.supply(fact.object.name) in needed,
                fact.source,
            )
            for fact in self._of(point, "stocks")
        ]
        address = "、".join(dict.fromkeys(fact.subject.name for fact in self._of(point, "has_material_point")))
        stock.sort(key=lambda item: not item.needed)
        return MaterialPoint(point.name, point.attributes.get("chainage"), metres, address, tuple(stock), source)

    def nearest(self, work: Work, at: Chainage | None, wanted: Sequence[Supply]) -> tuple[MaterialPoint, ...]:
        """The nearest three along the route, and the nearest with each thing that those lack.

        Points whose distance is unknown follow, if they are the office's own or no office's.
        """
        place = at or (None if work.doubtful else work.chainage)
        ranked = []
        for point, source, own in self._points:
            metres = own.distance(place) if own and place else None
            if metres is not None or {f.object.id for f in self._of(point, "belongs_to")} <= {work.office_id}:
                ranked.append((metres is None, metres or 0, point.name, point.id, point, source, metres))
        needed = {self._manuals.supply(supply.name) for supply in wanted}
        lacking, chosen = set(needed), list[MaterialPoint]()
        for *_, point, source, metres in sorted(ranked, key=lambda entry: entry[:4]):
            if len(chosen) >= _NEAREST and not lacking:
                break
            described = self._described(point, source, metres, needed)
            held = {self._manuals.supply(item.item) for item in described.stock if item.quantity != 0}
            if len(chosen) < _NEAREST or held & lacking:
                chosen.append(described)
                lacking -= held
        return tuple(chosen)
