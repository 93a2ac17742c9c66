"""What a recommendation says."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from headworks.graph.model import Source
from headworks.messages import Message, Wording
from headworks.schemes.carbon.account import Account
from headworks.schemes.carbon.factors import Stage
from headworks.schemes.case import Case
from headworks.schemes.project import Project


@dataclass(frozen=True)
class Match:
    """One of the project's terms, and the case's nearest, if it has one."""

    dimension: str
    wanted: str
    score: float
    found: str | None
    source: Source | None


@dataclass(frozen=True)
class Recommendation:
    """`fit` is the similarity without carbon. `carbon_tco2e` is the case's own, and `scaled_tco2e` the new bridge's.

    `cap` is None where the project sets none. `cautions` are the limits that could not be checked.
    """

    id: str
    name: str
    document: str
    method: str | None
    span_m: Fraction | None
    similarity: float
    fit: float
    by_dimension: Mapping[str, float]
    matches: tuple[Match, ...]
    carbon_tco2e: Fraction | None
    carbon_kg_m2: Fraction | None
    scaled_tco2e: Fraction | None
    by_stage_kg_m2: Mapping[Stage, Fraction]
    carbon_complete: bool
    carbon_estimated: bool
    cap: Literal["within", "unknown"] | None
    duration_days: Fraction | None
    closure_days: Fraction | None
    cost_yuan: Fraction | None
    risks: tuple[str, ...]
    cautions: tuple[Message, ...]
    source: Source
    case: Case = field(repr=False)
    account: Account = field(repr=False)


@dataclass(frozen=True)
class Exclusion:
    name: str
    document: str
    fit: float
    reasons: tuple[Message, ...]
    source: Source


@dataclass(frozen=True)
class Sensitivity:
    """Whether the order survives a change in the main `factors`. `upset` is the smallest change that it does not."""

    factors: tuple[Wording, ...]
    change: float
    stable: bool
    upset: Message | None = None


@dataclass(frozen=True)
class Comparison:
    """`excluded` lists the nearest of the `excluded_count`. `least_carbon` names one that none can beat."""

    recommendations: tuple[Recommendation, ...]
    excluded: tuple[Exclusion, ...]
    excluded_count: int
    below_threshold: int
    cases: int
    least_carbon: str | None
    sensitivity: Sensitivity | None
    cautions: tuple[Message, ...]
    project: Project = field(repr=False)
