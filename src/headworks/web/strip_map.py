"""Where a strip map's marks go, as percentages of its width, so that its text keeps its size on any screen."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from headworks.text.chainage import Chainage
from headworks.workspace.results import Plan, Stretch

_MARGIN, _MOST_TICKS, _TIERS, _ROOM = 4, 6, 3, 1.6
_STEPS_IN_KM = (1, 2, 5, 10, 20, 50, 100, 200, 500)


class Mark(NamedTuple):
    """Structures that would cover one another stand on different `tier`s."""

    stretch: Stretch
    x: float
    width: float
    tier: int
    is_chosen: bool


class StripMap(NamedTuple):
    """`here` is where the note is."""

    reaches: list[Mark]
    structures: list[Mark]
    ticks: list[tuple[float, str]]
    here: float | None


def strip_map(plan: Plan, stretches: Sequence[Stretch]) -> StripMap | None:
    if not (stretches and plan.work):
        return None
    start, end = float(min(own.start for own in stretches)), float(max(own.end for own in stretches))
    start, end = (start - 500, end + 500) if end - start < 1000 else (start, end)

    def x(metres: float) -> float:
        return round(_MARGIN + (100 - 2 * _MARGIN) * (metres - start) / (end - start), 2)

    marks, last = [], [-_ROOM] * _TIERS
    for own in stretches:
        left, right = x(float(own.start)), x(float(own.end))
        tier = next((n for n in range(_TIERS) if left - last[n] >= _ROOM), last.index(min(last)))
        last[tier] = last[tier] if own.is_reach else left
        marks.append(Mark(own, left, max(round(right - left, 2), 0.4), tier, own.id == plan.work.id))
    step = next((own for own in _STEPS_IN_KM if (end - start) / 1000 / own <= _MOST_TICKS), 10_000)
    ticks = [(x(km * 1000), f"{km} km") for km in range(ceil(start / 1000 / step) * step, int(end / 1000) + 1, step)]
    noted = (Chainage.parse(mention.text) for mention in plan.mentions if mention.type == "chainage")
    chosen = [mark for mark in marks if mark.is_chosen]
    within = [
        x(float(own.start))
        for own in noted
        if own and chosen and chosen[0].stretch.start <= own.start <= chosen[0].stretch.end
    ]
    here = next(iter(within or [mark.x + mark.width / 2 for mark in chosen]), None)
    # The worst is drawn last, so that no milder one hides it.
    marks.sort(key=lambda mark: (mark.stretch.risk_value or 0, mark.is_chosen))
    return StripMap([m for m in marks if m.stretch.is_reach], [m for m in marks if not m.stretch.is_reach], ticks, here)
