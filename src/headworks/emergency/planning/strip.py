"""An office's part of the route, work by work, with the worst risk of each: what a strip map draws."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from headworks.emergency.patrol.gazetteer import Work
from headworks.emergency.planning.risks import Manuals
from headworks.graph.model import Source


@dataclass(frozen=True)
class Stretch:
    """`start` and `end` are metres along the route."""

    id: str
    name: str
    chainage: str
    start: Decimal
    end: Decimal
    is_reach: bool
    risk_value: Decimal | None
    risk_level: str | None
    source: Source


def strip(works: Iterable[Work], around: Work, manuals: Manuals) -> Iterator[Stretch]:
    """A work whose chainage is doubtful is left out, and so is one that has no risk entry."""
    route = around.chainage.route if around.chainage else ""
    for work in works:
        place = work.chainage if work.office_id == around.office_id and not work.doubtful else None
        if place and place.route == route and (risks := manuals.risks(work)):
            worst = max(risks, key=lambda risk: risk.risk_value or 0)
            about = work.is_reach, worst.risk_value, worst.risk_level, (worst.value or worst).source
            yield Stretch(work.id, work.name, str(place), place.start, place.end, *about)
