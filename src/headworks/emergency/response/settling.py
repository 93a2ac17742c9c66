"""What only a plan's criteria together settle: whose an endpoint is, and what a toll takes in."""

import re
from collections.abc import Sequence
from dataclasses import replace

from headworks.emergency.response.grading import Criterion
from headworks.emergency.response.parts import Part
from headworks.emergency.response.vocabulary import data


def with_endpoints_settled(criteria: Sequence[Criterion]) -> list[Criterion]:
    """An endpoint that two ranges share belongs to the one that says 含."""
    claimed = {
        (part.head.sort, part.head.bounds.high.value)
        for criterion in criteria
        for way in criterion.ways
        for part in way
        if part.head.bounds and part.head.bounds.high and part.head.bounds.high.is_stressed
    }

    def settled(part: Part) -> Part:
        bounds = part.head.bounds
        if not bounds or not bounds.low or bounds.low.is_stressed or (part.head.sort, bounds.low.value) not in claimed:
            return part
        return replace(
            part, head=replace(part.head, bounds=replace(bounds, low=bounds.low._replace(is_included=False)))
        )

    return [replace(own, ways=[tuple(map(settled, way)) for way in own.ways]) for own in criteria]


def with_measures_as_defined(criteria: Sequence[Criterion]) -> list[Criterion]:
    """Once a plan has said 死亡（含失踪，下同）, each of its numbers of the dead counts the missing too."""
    wider = {
        sort: other
        for sort, own in data()["takes_in"].items()
        for other, pattern in own.items()
        if any(re.search(pattern, criterion.text) for criterion in criteria)
    }

    def widened(part: Part) -> Part:
        return replace(part, head=replace(part.head, sort=wider.get(part.head.sort, part.head.sort)))

    return [replace(own, ways=[tuple(map(widened, way)) for way in own.ways]) for own in criteria]
