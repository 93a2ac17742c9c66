"""What `respond` says."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from headworks.emergency.response.levels import Level
from headworks.emergency.response.stages import Stage
from headworks.graph.model import Source
from headworks.messages import Message, Wording
from headworks.reading.stance import Stance


@dataclass(frozen=True)
class Action:
    """`body` is who does it, where the text says. `heading` is that of its section."""

    text: str
    body: str
    heading: str
    source: Source
    levels: tuple[Level, ...] = field(default=(), repr=False)
    hazards: frozenset[str] = field(default=frozenset(), repr=False)


@dataclass(frozen=True)
class Deadline:
    minutes: int
    text: str
    source: Source


@dataclass(frozen=True)
class Met:
    """A criterion, and the `condition` in it that the incident meets."""

    text: str
    condition: str
    source: Source


@dataclass(frozen=True)
class Unknown:
    """A `fact` that the incident does not give, and that would bring it to `level`."""

    level: Level
    fact: str
    text: str
    source: Source


@dataclass(frozen=True)
class MayReach:
    """A higher level, of whose criterion the incident gives a part. The answer to `question` settles it."""

    level: Level
    question: Message
    text: str
    source: Source


@dataclass(frozen=True)
class FactRead:
    """What the description was taken to say at `text`. Only a fact whose `stance` is "stated" has happened.

    `of` are the words that say to what or how widely, such as 中型水库.
    """

    kind: str
    name: Wording
    value: Wording
    of: tuple[str, ...]
    stance: Stance
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Lead:
    """An entity of the incident that led to a plan. `kind` is "hazard", "place", "term" or "model"."""

    kind: str
    text: str
    name: Wording
    source: Source


@dataclass(frozen=True)
class Applicable:
    """`graded` is whether the plan has criteria at all.

    `at_least` is true where a size or kind was not stated, and `level` is the lowest that any gives.
    """

    title: str
    document: str
    jurisdiction: str
    issuer: str | None
    score: float
    mutual_information: float
    entities: tuple[Lead, ...]
    level: Level | None
    at_least: bool
    graded: bool
    criteria: tuple[Met, ...]
    may_reach: MayReach | None
    would_raise: tuple[Unknown, ...]
    stages: Mapping[Stage, tuple[Action, ...]]
    deadlines: tuple[Deadline, ...]
    source: Source


@dataclass(frozen=True)
class Response:
    """`reason` says why no plan fits."""

    text: str
    plans: tuple[Applicable, ...] = ()
    reason: Message | None = None
    cautions: tuple[Message, ...] = ()
    facts: tuple[FactRead, ...] = ()
