"""An incident against a plan's criteria: the highest level that it meets, and what would raise it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from headworks.conditions.logic import AllOf, AnyOf, Condition, Truth, all_of, compare
from headworks.emergency.response.incident import Count, Incident
from headworks.emergency.response.leaves import EVENTS, Described, Leaf, Measured, Reached
from headworks.emergency.response.levels import LEVELS, Level
from headworks.emergency.response.measures import EXTENTS
from headworks.emergency.response.steps import Step, hours_ahead
from headworks.graph.model import Source
from headworks.text.quantities import Quantity

# A number in one of these says by its unit alone what it is of.
_TELLING = (
    "area",
    "flow",
    "mass",
    "period",
    "magnitude",
    "money",
    "depth",
    "power",
    "rooms",
    "households",
    "tonnage",
    "animals",
    *EXTENTS,
)
_APPROACHING = re.compile("登陆|上岸|预[报计]|将|要|影响|[逼靠接]近|进|过境|袭|来|风力|级")
_LEAST_LIKENESS, _UNSAID = 0.34, 0.25


@dataclass(frozen=True, eq=False)
class Criterion:
    """`hazards` are those of the section that it stands in, such as 抗旱应急响应; empty if that names none."""

    level: Level
    text: str
    condition: AnyOf
    hazards: frozenset[str]
    source: Source


@dataclass(frozen=True, eq=False)
class Way:
    """One way to meet a criterion: all of these."""

    criterion: Criterion
    parts: tuple[Leaf, ...]

    @property
    def rank(self) -> int:
        return LEVELS.index(self.criterion.level)

    @property
    def words(self) -> frozenset[str]:
        return frozenset[str]().union(*(leaf.words for leaf in self.parts))


@dataclass(frozen=True)
class Grade:
    """`unknown` pairs each way to a higher level with the parts of it that the incident does not give."""

    level: Level | None
    met: tuple[Way, ...]
    unknown: tuple[tuple[Way, tuple[Leaf, ...]], ...]


def _ways(condition: Condition) -> list[tuple[Leaf, ...]]:
    if isinstance(condition, AnyOf):
        return [way for part in condition.parts for way in _ways(part)]
    if not isinstance(condition, AllOf):
        return [(condition,)]  # type: ignore[list-item]
    ways: list[tuple[Leaf, ...]] = [()]
    for part in condition.parts:
        ways = [(*way, *more) for way in ways for more in _ways(part)][:64]
    return ways


def _kind(leaf: Leaf) -> tuple[object, ...]:
    """What a leaf asks about, whatever its limit."""
    if isinstance(leaf, Measured):
        return leaf.limit.dimension, *sorted(leaf.keys)
    return (leaf.scale, leaf.subject) if isinstance(leaf, Reached) else ("described",)


def _is_main(leaf: Leaf) -> bool:
    """Whether it says what has happened, and not only to what or how widely."""
    if isinstance(leaf, Measured):
        return leaf.limit.dimension not in EXTENTS
    return isinstance(leaf, Described) or leaf.scale in EVENTS


class Ladder:
    """A plan's criteria, laid out for grading."""

    def __init__(self, criteria: Sequence[Criterion]) -> None:
        self.ways = [Way(c, parts) for c in criteria for parts in _ways(c.condition) if any(map(_is_main, parts))]
        counts = Counter(word for way in self.ways for word in way.words)
        # A word of few criteria tells them apart.
        self.weights = {word: 1 / count**0.5 for word, count in counts.items()}
        series = Counter(
            kinds for _, kinds, _ in {(w.rank, frozenset(map(_kind, w.parts)), w.words) for w in self.ways}
        )
        # What a level asks about more than once, in other words: a load lost by a province's grid, and by a city's.
        self.in_series = {kinds for kinds, count in series.items() if count > len(LEVELS)}
        numbers = [(way.rank, leaf) for way in self.ways for leaf in way.parts if isinstance(leaf, Measured)]
        self.strict, self.bounded = set[int](), set[int]()
        by_kind: dict[object, list[tuple[int, Measured]]] = defaultdict(list)
        for rank, leaf in numbers:
            by_kind[_kind(leaf)].append((rank, leaf))
        for rank, leaf in numbers:
            for other_rank, other in by_kind[_kind(leaf)]:
                # An endpoint that two ranges share belongs to the one that says 含.
                top = other.ceiling if other.ceiling else other.limit.value if other.operator == "≤" else None
                if other_rank > rank and other.says_high and top == leaf.limit.value and not leaf.says_low:
                    self.strict.add(id(leaf))
                # Where less is worse, a range has to keep its top.
                if (
                    other_rank < rank
                    and other.operator in ("<", "≤")
                    and other.limit.value <= leaf.limit.value
                    and other.words & leaf.words
                ):
                    self.bounded.add(id(leaf))


class _Grader:
    def __init__(self, ladder: Ladder, incident: Incident) -> None:
        self._ladder, self._incident = ladder, incident

    def _said(self, word: str) -> bool:
        return word in self._incident.words or word in self._incident.text

    def _differ(self, way: Way, other: Way) -> bool:
        """Whether the incident leaves out something that tells a way from its rival."""
        return not all(map(self._said, way.words - other.words))

    def _likeness(self, words: frozenset[str]) -> float:
        """What the incident says of these words, less a little for what it leaves unsaid."""
        return round(sum(self._ladder.weights[w] * (1 if self._said(w) else -_UNSAID) for w in words), 6)

    def _counts(self, leaf: Measured) -> list[Count]:
        counts = [count for count in self._incident.counts if count.dimension == leaf.limit.dimension]
        if leaf.keys and (keyed := [count for count in counts if count.keys & leaf.keys]):
            return [count for count in keyed if not count.is_a_part] or keyed
        if leaf.limit.dimension == "money":
            return [count for count in counts if not count.keys or not leaf.keys]
        free = [c for c in counts if not c.keys or not (leaf.keys or leaf.limit.dimension == "people")]
        overlaps = [sum(self._ladder.weights[word] for word in count.words & leaf.words) for count in free]
        best = max(overlaps, default=0)
        is_told = leaf.limit.dimension in _TELLING or (
            leaf.limit.dimension != "people" and leaf.words & self._incident.words
        )
        return (
            [count for count, overlap in zip(free, overlaps, strict=True) if overlap == best] if best or is_told else []
        )

    def _measured(self, leaf: Measured) -> Truth:
        counts = self._counts(leaf)
        if not counts:
            return None
        # People add up: 死亡7人，失踪3人. Anything else is taken at its greatest.
        values = [count.value for count in counts]
        value = sum(values, Fraction(0)) if leaf.limit.dimension == "people" and leaf.keys else max(values)
        if value == 0 or (leaf.ceiling and id(leaf) in self._ladder.bounded and value > leaf.ceiling):
            return False
        operator = ">" if id(leaf) in self._ladder.strict else leaf.operator
        return compare(Quantity(value, leaf.limit.dimension), operator, leaf.limit)

    def _reached(self, leaf: Reached, way: Way) -> Truth:
        incident = self._incident
        steps = [
            s
            for s in incident.steps
            if s.scale == leaf.scale and (s.subject == leaf.subject or not (s.subject and leaf.subject))
        ]
        if leaf.scale == "river" and leaf.waters & incident.waters and not any(step.end for step in steps):
            return True
        if leaf.subject in ("canal", "check_dam"):
            steps = [step for step in steps if step.subject]
        if leaf.scale == "cyclone" and "登陆" in leaf.words and not _APPROACHING.search(incident.text):
            return None
        if leaf.within and (hours_ahead(incident.text) or 0) > leaf.within:
            return False
        if leaf.scale == "size":
            steps = self._of_the_event(steps, way)
        if not steps:
            return True if leaf.scale == "river" and leaf.rank == 0 and incident.waters else None
        if not any(step.rank >= leaf.rank and not step.is_denied for step in steps):
            return False
        return True if not leaf.is_key or re.search("(?<![非是])重[点要]", incident.text) else None

    def _of_the_event(self, sizes: list[Step], way: Way) -> list[Step]:
        """With several reservoirs, those named last before a danger as great as the criterion's."""
        least = next((leaf.rank for leaf in way.parts if isinstance(leaf, Reached) and leaf.scale == "danger"), None)
        dangers = [s for s in self._incident.steps if s.scale == "danger" and least is not None and s.rank >= least]
        owners = [[size for size in sizes if size.start < danger.start][-1:] for danger in dangers]
        return [size for owner in owners for size in owner] or sizes

    def _described(self, leaf: Described, way: Way) -> Truth:
        weights, said = self._ladder.weights, list(filter(self._said, leaf.words))
        share = sum(weights[word] for word in said) / (sum(weights[word] for word in leaf.words) or 1)
        # Beside a number, the words need only say what it is a number of.
        is_enough = len(said) > 1 or any(isinstance(part, Measured) for part in way.parts)
        return True if share >= (_LEAST_LIKENESS if is_enough else 0.5) else None

    def truth(self, leaf: Leaf, way: Way) -> Truth:
        if isinstance(leaf, Described):
            return self._described(leaf, way)
        # A danger to one river's banks is a criterion for that river alone.
        is_of_one = isinstance(leaf, Reached) and leaf.scale == "danger" and not re.search("等|主要|[、或]", leaf.name)
        if (
            _is_main(leaf)
            and leaf.waters
            and (self._incident.waters or is_of_one)
            and leaf.waters.isdisjoint(self._incident.waters)
        ):
            return None
        return self._measured(leaf) if isinstance(leaf, Measured) else self._reached(leaf, way)

    def _is_outdone(self, way: Way, rivals: list[Way], truths: dict[Way, list[Truth]]) -> bool:
        """Whether the incident is better described by another criterion that asks about the same.

        At one level, that is another series: 货运列车 beside 客运列车. At a lower one it asks for no less, so
        that only the words can tell them apart: 近海 beside 近岸.
        """
        kinds, own = {_kind(leaf) for leaf in way.parts}, self._likeness(way.words)
        is_described = ("described",) in kinds
        for other in rivals:
            if other is way or {_kind(leaf) for leaf in other.parts if _is_main(leaf)} != {
                _kind(leaf) for leaf in way.parts if _is_main(leaf)
            }:
                continue
            theirs, is_met = self._likeness(other.words), all(truths[other])
            is_alike = {_kind(leaf) for leaf in other.parts} == kinds
            if (
                other.rank == way.rank
                and is_alike
                and not is_met
                and not is_described
                and _steps(other) == _steps(way)
                and theirs >= own
                and self._differ(way, other)
            ):
                return True
            if frozenset(kinds) in self._ladder.in_series and _is_another_series(way, other, self._said):
                return True
            is_the_same = _limits(other) == _limits(way) or (is_described and len(other.parts) == len(way.parts) == 1)
            if other.rank > way.rank and is_met and is_the_same and theirs >= own:
                return True
        return False

    def grade(self, hazards: frozenset[str]) -> Grade:
        ways = [way for way in self._ladder.ways if not way.criterion.hazards or way.criterion.hazards & hazards]
        truths = {way: [self.truth(leaf, way) for leaf in way.parts] for way in ways}
        holding = [way for way in ways if all_of(truths[way])]
        met = [way for way in holding if not self._is_outdone(way, ways, truths)]
        rank = min((way.rank for way in met), default=len(LEVELS))
        open_ways = [way for way in ways if way.rank < rank and False not in truths[way] and None in truths[way]]
        open_ways.sort(
            key=lambda way: (True not in truths[way], -way.rank, truths[way].count(None), -self._likeness(way.words))
        )
        unknown = [
            (way, tuple(leaf for leaf, truth in zip(way.parts, truths[way], strict=True) if truth is None))
            for way in open_ways
        ]
        return Grade(LEVELS[rank] if met else None, tuple(way for way in met if way.rank == rank), tuple(unknown))


def _is_another_series(way: Way, other: Way, said: Callable[[str], bool]) -> bool:
    """Whether the incident has words of the other's alone, and none of those that are the way's alone."""
    own, theirs = way.words - other.words, other.words - way.words
    is_unkeyed = all(isinstance(leaf, Measured) and not leaf.keys for leaf in (*way.parts, *other.parts))
    return is_unkeyed and bool(own) and not any(map(said, own)) and any(map(said, theirs))


def _steps(way: Way) -> list[tuple[str, int, int]]:
    return sorted((leaf.scale, leaf.rank, leaf.within or 0) for leaf in way.parts if isinstance(leaf, Reached))


def _limits(way: Way) -> tuple[object, ...]:
    numbers = sorted(
        f"{_kind(leaf)} {leaf.limit.value} {leaf.ceiling}" for leaf in way.parts if isinstance(leaf, Measured)
    )
    return _steps(way), numbers, any(isinstance(leaf, Reached) and leaf.is_key for leaf in way.parts)


def grade(ladder: Ladder, incident: Incident, hazards: frozenset[str]) -> Grade:
    return _Grader(ladder, incident).grade(hazards)
