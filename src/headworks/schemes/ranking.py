"""Feasibility first, then similarity, then carbon as a cap and a weight."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

import numpy as np
from numpy.typing import NDArray

from headworks.messages import Message
from headworks.schemes.comparison import Sensitivity
from headworks.schemes.library import Library
from headworks.schemes.project import SETS, Project
from headworks.schemes.similarity import Scores, equality, nearness, ratio
from headworks.schemes.vocabulary import is_within

Mask = NDArray[np.bool_]
Order = NDArray[np.intp]
LIMITS = {"closure_days": "max_closure_days", "duration_days": "max_duration_days", "cost_yuan": "max_cost_yuan"}
_CHANGE, _MAIN_FACTORS = 0.2, 3


def _dimensions(library: Library, project: Project) -> Iterator[tuple[str, Scores]]:
    is_paper = project.measure == "paper"
    for name in SETS:
        if is_paper:
            yield name, library.sets[name].jaccard(project.sets.get(name, ()))
        elif name in project.sets:
            yield name, library.sets[name].coverage(project.sets[name])
    if project.span_m:
        yield "span", (nearness if is_paper else ratio)(library.figures["span_m"], float(project.span_m))
    for name in ("method", "bridge_type"):
        if wanted := getattr(project, name):
            yield name, equality(library.keys[name], wanted)


def _obstacles(library: Library, project: Project) -> Iterator[tuple[str, Mask]]:
    """What is unknown of a case rules nothing out."""
    if project.part:
        others = [key for key in set(library.keys["part"].tolist()) if key and not is_within(key, project.part)]
        yield "part", np.isin(library.keys["part"], others)
    if project.exclude_methods:
        yield "method", np.isin(library.keys["method"], project.exclude_methods)
    if project.span_m:
        yield "span", (float(project.span_m) < library.least_span) | (float(project.span_m) > library.greatest_span)
    for figure, key in LIMITS.items():
        limit: Fraction | None = getattr(project, key)
        if limit is not None:
            yield figure, library.figures[figure] > float(limit)


class Ranking:
    def __init__(self, library: Library, project: Project) -> None:
        self._library, self._project, size = library, project, len(library.cases)
        self.by_dimension = dict(_dimensions(library, project))
        self._weight = sum(project.weights[name] for name in self.by_dimension)
        weighted = sum((project.weights[name] * own for name, own in self.by_dimension.items()), np.zeros(size))
        # Rounded, so that a sum's last digit neither breaks a tie nor misses the threshold.
        self.fit: Scores = np.round(weighted / self._weight, 12) if self._weight else np.ones(size)
        self.obstacles = dict(_obstacles(library, project))
        self._fits = ~np.any([np.zeros(size, bool), *self.obstacles.values()], axis=0) & (self.fit >= project.threshold)
        self.obstacles["carbon"] = self._over_cap(library.kg_m2)
        self.order, self.similarity, carbon = self._ranked(library.kg_m2)
        if project.weights["carbon"]:
            self.by_dimension["carbon"] = carbon

    def first_without_cap(self) -> int | None:
        """The case that only the cap keeps from the first place."""
        if not self.obstacles["carbon"].any():
            return None
        first = self._ranked(self._library.kg_m2, capped=False)[0][:1]
        return int(first[0]) if len(first) and self.obstacles["carbon"][first[0]] else None

    def _over_cap(self, kg_m2: Scores) -> Mask:
        return kg_m2 > float(self._project.max_carbon_kg_m2 or np.inf)

    def _ranked(self, kg_m2: Scores, *, capped: bool = True) -> tuple[Order, Scores, Scores]:
        """The first few. An incomplete total earns no score for carbon, and loses every tie."""
        project, candidates = self._project, np.flatnonzero(self._fits & ~(self._over_cap(kg_m2) & capped))
        known = np.where(self._library.complete, np.maximum(kg_m2, 1e-9), np.nan)
        if project.measure == "paper":
            carbon = nearness(known, 0)
        else:
            carbon = np.nan_to_num(np.minimum(np.nanmin(known[candidates], initial=np.inf) / known, 1))
        weight = project.weights["carbon"]
        similarity = (
            np.round((self._weight * self.fit + weight * carbon) / (self._weight + weight), 12) if weight else self.fit
        )
        if len(candidates) > project.top:
            own = similarity[candidates]
            candidates = candidates[own >= np.partition(own, -project.top)[-project.top]]
        order = np.lexsort((np.nan_to_num(known[candidates], nan=np.inf), -similarity[candidates]))
        return candidates[order[: project.top]], similarity, carbon

    def sensitivity(self) -> Sensitivity | None:
        """Totals are linear in the factors, so the extremes are the corners: each main factor up, down or as it is."""
        library, shown = self._library, self.order
        weighed = np.concatenate([shown, np.flatnonzero(self._fits & self.obstacles["carbon"])])
        sizes = {factor: np.abs(share[weighed]).sum() for factor, share in library.shares.items()}
        main = [factor for factor in sorted(sizes, key=lambda factor: -sizes[factor])[:_MAIN_FACTORS] if sizes[factor]]
        if not main or (len(weighed) < 2 and not self._project.max_carbon_kg_m2):
            return None
        names = tuple(factor.name for factor in main)
        counted = shown[library.complete[shown] & ~np.isnan(library.kg_m2[shown])]
        by_carbon = np.argsort(library.kg_m2[counted], kind="stable")
        for steps in sorted(product((0, 1, -1), repeat=len(main)), key=np.count_nonzero)[1:]:
            moved = [(factor, step) for factor, step in zip(main, steps, strict=True) if step]
            kg_m2 = library.kg_m2 + sum(step * _CHANGE * library.shares[factor] for factor, step in moved)
            is_reordered = not np.array_equal(self._ranked(kg_m2)[0], shown)
            if is_reordered or not np.array_equal(np.argsort(kg_m2[counted], kind="stable"), by_carbon):
                said = [Message.of("compare.moved", name=f.name, change=f"{step * _CHANGE:+.0%}") for f, step in moved]
                upset = Message.of(
                    "compare.reorders" if is_reordered else "compare.reorders_carbon", changes=_joined(said)
                )
                return Sensitivity(names, _CHANGE, stable=False, upset=upset)
        return Sensitivity(names, _CHANGE, stable=True)


def _joined(messages: list[Message]) -> Message:
    return (
        messages[0] if len(messages) == 1 else Message.of("compare.and", first=messages[0], rest=_joined(messages[1:]))
    )
