"""The cases, laid out so that a project is compared with all of them at once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from headworks.messages import Message
from headworks.schemes.carbon.account import Account
from headworks.schemes.carbon.factors import EmissionFactor, Factors
from headworks.schemes.case import FIGURES, SINGLE, Case
from headworks.schemes.project import SETS
from headworks.schemes.similarity import Scores, SetIndex
from headworks.schemes.vocabulary import methods
from headworks.text.folding import name_key

# A case is taken to suit spans between these shares of its own, whatever its method's range.
_AROUND_ITS_SPAN = (0.5, 1.25)


class Carbon(NamedTuple):
    """A case's total, which is None if it has no quantities, and that for a square metre of its deck."""

    account: Account
    tco2e: Fraction | None
    kg_m2: Fraction | None
    complete: bool


@dataclass(frozen=True)
class Shelf:
    """Cases to look at. `is_one` if one was asked for by name."""

    cases: tuple[tuple[Case, Carbon], ...]
    is_one: bool = False
    cautions: tuple[Message, ...] = ()


def carbon_of(case: Case, factors: Factors) -> Carbon:
    made, stated, area = case.account(factors), case.figures.get("carbon_tco2e"), case.figures.get("deck_area_m2")
    total = stated or (made.total_tco2e if made.lines else None)
    return Carbon(
        made, total, total * 1000 / area if total is not None and area else None, bool(stated) or made.complete
    )


def span_range(case: Case) -> tuple[float, float]:
    """A method that is no deck's, such as a cofferdam, suits any span."""
    method, span = methods().get(case.key("method")), case.figures.get("span_m")
    low, high = method.spans if method and method.spans else (0, np.inf)
    if span:
        low, high = min(low, _AROUND_ITS_SPAN[0] * span), max(high, _AROUND_ITS_SPAN[1] * span)
    return float(case.figures.get("min_span_m", low)), float(case.figures.get("max_span_m", high))


def _column(values: Sequence[Fraction | float | None]) -> Scores:
    return np.array([np.nan if value is None else float(value) for value in values], dtype=np.float64)


def terms_of(case: Case, dimension: str) -> list[str]:
    return case.names(dimension) + case.names("geology") * (dimension == "environment")


class Library:
    def __init__(self, cases: Sequence[Case], factors: Factors, synonyms: Mapping[str, Sequence[str]] = {}) -> None:
        self.cases, self._synonyms = cases, synonyms
        self.carbon = [carbon_of(case, factors) for case in cases]
        self.figures = {name: _column([case.figures.get(name) for case in cases]) for name in FIGURES}
        self.keys = {name: np.array([case.key(name) for case in cases]) for name in SINGLE}
        self.least_span, self.greatest_span = np.array([span_range(case) for case in cases]).T
        self.kg_m2 = _column([carbon.kg_m2 for carbon in self.carbon])
        self.complete = np.array([carbon.complete for carbon in self.carbon])
        self.sets = {name: SetIndex(name, [map(self.called, terms_of(case, name)) for case in cases]) for name in SETS}

    def called(self, name: str) -> str:
        """The one name by which a thing and its aliases are compared."""
        return self._synonyms.get(name_key(name), [name])[0] if self._synonyms else name

    @cached_property
    def shares(self) -> dict[EmissionFactor, Scores]:
        """What each factor adds to each case's kg/m². A stated total has no parts."""
        shares: dict[EmissionFactor, Scores] = defaultdict(lambda: np.zeros(len(self.cases)))
        for n, (case, carbon) in enumerate(zip(self.cases, self.carbon, strict=True)):
            for line in carbon.account.lines if carbon.kg_m2 and "carbon_tco2e" not in case.figures else ():
                shares[line.factor][n] += 1000 * float(line.tco2e) / float(case.figures["deck_area_m2"])
        return dict(shares)
