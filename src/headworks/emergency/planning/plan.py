"""A plan, as an immutable value."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from headworks.emergency.patrol.mentions import Mention
from headworks.emergency.patrol.names import Basis
from headworks.graph.model import Source
from headworks.messages import Message

Status = Literal["ok", "ambiguous", "all_clear", "no_match"]


@dataclass(frozen=True)
class Cited:
    text: str
    source: Source


@dataclass(frozen=True)
class PlanWork:
    id: str
    name: str
    office: str
    chainage: str | None
    kind: str
    found_by: Basis
    address: Cited | None
    description: Cited | None
    source: Source

    @property
    def whereabouts(self) -> str:
        """What says which response plans are for it."""
        return f"{self.office} {self.address.text}" if self.address else self.office


@dataclass(frozen=True)
class Candidate:
    """`listed` is whether the manual lists this event for the work."""

    event: str
    score: float
    listed: bool


@dataclass(frozen=True)
class KnownEvent:
    event: str
    risk_value: Decimal | None
    risk_level: str | None
    source: Source
    risk_value_source: Source | None = None
    risk_level_source: Source | None = None


@dataclass(frozen=True)
class Factor:
    name: str
    group: str
    prevention: tuple[Cited, ...]
    source: Source


@dataclass(frozen=True)
class Measure:
    """`when` is the manual's heading for it. `basis` is "name", "hazard" or "nearest", as in `controls.Link`."""

    text: str
    when: str
    basis: str
    source: Source


@dataclass(frozen=True)
class Stock:
    """An item at a material point. `quantity` is None where the table's could not be read."""

    item: str
    specification: str
    quantity: Decimal | None
    unit: str
    storage: str
    needed: bool
    source: Source


@dataclass(frozen=True)
class MaterialPoint:
    name: str
    chainage: str | None
    distance_m: Decimal | None
    address: str
    stock: tuple[Stock, ...]
    source: Source


@dataclass(frozen=True)
class Supply:
    name: str
    stored_in: tuple[Cited, ...]
    source: Source


@dataclass(frozen=True)
class FurtherHazard:
    """Another hazard in the same note; `text` is the note's words for it. Where several works fit, `work` is None."""

    text: str
    event: str
    listed: bool
    work: PlanWork | None
    risk_value: Decimal | None
    risk_level: str | None
    measures: tuple[Measure, ...]
    event_source: Source | None = None
    risk_value_source: Source | None = None
    risk_level_source: Source | None = None


@dataclass(frozen=True)
class Referral:
    """A response plan that applies too. `level` is the one that the note itself meets, if any."""

    title: str
    level: str | None
    source: Source


@dataclass(frozen=True)
class Plan:
    """`reason` says why the status is not "ok"; `cautions` say what to check before acting on it."""

    note: str
    status: Status
    reason: Message | None = None
    cautions: tuple[Message, ...] = ()
    mentions: tuple[Mention, ...] = ()
    work: PlanWork | None = None
    works: tuple[PlanWork, ...] = ()
    event: str | None = None
    event_listed: bool | None = None
    event_source: Source | None = None
    candidates: tuple[Candidate, ...] = ()
    hazards: tuple[FurtherHazard, ...] = ()
    known_events: tuple[KnownEvent, ...] = ()
    risk_value: Decimal | None = None
    risk_value_source: Source | None = None
    risk_level: str | None = None
    risk_level_meaning: str | None = None
    risk_level_source: Source | None = None
    factors: tuple[Factor, ...] = ()
    parts: tuple[Cited, ...] = ()
    related_events: tuple[Cited, ...] = ()
    consequences: tuple[Cited, ...] = ()
    measures: tuple[Measure, ...] = ()
    equipment: tuple[Supply, ...] = ()
    materials: tuple[Supply, ...] = ()
    material_points: tuple[MaterialPoint, ...] = ()
    response_plans: tuple[Referral, ...] = ()
