"""An incident against a plan's criteria: the highest level that it meets, and what would raise it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from headworks.conditions.logic import Truth, all_of
from headworks.emergency.response.facts import Fact
from headworks.emergency.response.incident import Incident
from headworks.emergency.response.levels import LEVELS, Level
from headworks.emergency.response.meeting import Outcome, outcome_of
from headworks.emergency.response.parts import Way
from headworks.emergency.response.qualifying import kind_truth
from headworks.emergency.response.terms import Term
from headworks.emergency.response.vocabulary import hazards_named
from headworks.graph.model import Source

_CLEARLY_LIKELIER = 0.12
_OPPOSITES = frozenset({"flood", "drought"})
_OF_SIZE = ("reservoir", "protected", "tier", "key")


@dataclass(frozen=True, eq=False)
class Criterion:
    """`hazards` are those of the section that it stands in, such as 抗旱应急响应; empty if that names none."""

    level: Level
    text: str
    ways: Sequence[Way]
    hazards: frozenset[str]
    source: Source

    @property
    def rank(self) -> int:
        """0 is the gravest."""
        return LEVELS.index(self.level)


@dataclass(frozen=True, eq=False)
class Trial:
    """One way to meet a criterion, tried against an incident."""

    criterion: Criterion
    outcomes: tuple[Outcome, ...]

    @property
    def rank(self) -> int:
        return self.criterion.rank

    @cached_property
    def truth(self) -> Truth:
        return all_of(outcome.truth for outcome in self.outcomes)

    @cached_property
    def unknown(self) -> list[Term]:
        return list(dict.fromkeys(term for outcome in self.outcomes for term in outcome.unknown))

    @property
    def has_begun(self) -> bool:
        """Whether the incident gives some part of it in its own words, if only as a forecast or a rumour."""
        given = [own for own in self.outcomes if own.fact and not own.fact.is_implied]
        # Words that are only somewhat like one part of several show nothing.
        is_whole = len(given) == len(self.outcomes)
        return any(own.head or (own.is_unconfirmed and (own.likeness is None or is_whole)) for own in given)

    def lacks_only(self, *sorts: str) -> bool:
        has_happened = all(outcome.head for outcome in self.outcomes)
        return self.truth is not False and has_happened and all(term.sort in sorts for term in self.unknown)


@dataclass(frozen=True)
class Grade:
    """The level `is_a_floor` if it is only the lowest that any size or kind gives. `open` could each raise it."""

    level: Level | None
    met: tuple[Trial, ...]
    is_a_floor: bool
    open: tuple[Trial, ...]


def _floors_by_size(trials: Sequence[Trial], incident: Incident) -> Iterator[Trial]:
    """Yield for each grave event of unstated size the lowest way that some size would meet."""
    for fact in incident.facts:
        if fact.head.rank < fact.head.entry.get("grave", fact.head.rank + 1):
            continue
        own = [trial for trial in trials if any(outcome.fact == fact and outcome.head for outcome in trial.outcomes)]
        is_sized = any(term.rank or term.bounds for term in fact.having(*_OF_SIZE))
        sizes = [trial for trial in own if trial.lacks_only(*_OF_SIZE)]
        # Where only a large reservoir is graded, and at level I, a small one's failure must not be given that.
        is_only_the_largest = all(trial.rank == 0 and any(term.rank > 1 for term in trial.unknown) for trial in sizes)
        if sizes and not is_sized and not is_only_the_largest:
            yield max(sizes, key=lambda trial: trial.rank)


def _floors_by_kind(trials: Sequence[Trial], incident: Incident) -> Iterator[Trial]:
    """Yield the same where every criterion on a measure is for some kind, as of forest or of grassland.

    Of the series that the incident's words fit best, the lowest is taken. If one of them is not met, none is.
    """
    series: dict[tuple[str, ...], dict[frozenset[Term], list[Trial]]] = defaultdict(lambda: defaultdict(list))
    for trial in trials:
        parts = [outcome.part for outcome in trial.outcomes]
        kinds = frozenset(Term("kind", 0, term.words) for part in parts for term in part.having("kind"))
        series[tuple(part.head.sort for part in parts)][kinds].append(trial)
    for by_kinds in series.values():
        truths = {kinds: [kind_truth(term, incident) for term in kinds] for kinds in by_kinds}
        fits = {kinds: own.count(True) for kinds, own in truths.items() if False not in own}
        best = [kinds for kinds, fit in fits.items() if fit == max(fits.values())]
        reached = [[trial for trial in by_kinds[kinds] if trial.lacks_only("kind")] for kinds in best]
        if frozenset() not in by_kinds and reached and all(reached):
            yield max((min(own, key=lambda trial: trial.rank) for own in reached), key=lambda trial: trial.rank)


def _is_outdone(trial: Trial, met: Sequence[Trial]) -> bool:
    """Whether a lower level is met in just the same way, so that only words left to judgement tell them apart."""

    def asked(own: Trial) -> list[object]:
        terms = (term for outcome in own.outcomes for term in (outcome.part.head, *outcome.part.qualifiers))
        return [(term.sort, term.rank, term.bounds, term.sort in ("kind", "event") and term.words) for term in terms]

    return any(other.rank > trial.rank and asked(other) == asked(trial) for other in met)


def _without_rivals_facts(trials: Sequence[Trial]) -> list[Trial]:
    """A number or a clause that several criteria's words are like counts only for the likeliest of them."""
    best: dict[Fact | None, float] = defaultdict(float)
    for outcome in (outcome for trial in trials for outcome in trial.outcomes if outcome.fact):
        best[outcome.fact] = max(best[outcome.fact], outcome.likeness or 0)

    def kept(outcome: Outcome) -> Outcome:
        is_outdone = outcome.likeness is not None and outcome.likeness < best[outcome.fact] - _CLEARLY_LIKELIER
        return Outcome(outcome.part, None) if is_outdone else outcome

    return [Trial(trial.criterion, tuple(map(kept, trial.outcomes))) for trial in trials]


def _is_of_the_opposite(way: Way, hazards: frozenset[str]) -> bool:
    """One plan often grades both floods and droughts, by the same measures. Fields in drought are not flooded."""
    named = _OPPOSITES & hazards_named(" ".join(part.text for part in way))
    return len(named) == 1 and _OPPOSITES & hazards == _OPPOSITES - named


def _tried(criterion: Criterion, way: Way, incident: Incident) -> Trial:
    is_alone = not any(part.head.is_a_measure for part in way)
    return Trial(criterion, tuple(outcome_of(part, incident, is_alone=is_alone) for part in way))


def grade(criteria: Sequence[Criterion], incident: Incident, hazards: frozenset[str]) -> Grade:
    fitting = [criterion for criterion in criteria if not criterion.hazards or criterion.hazards & hazards]
    ways = ((own, way) for own in fitting for way in own.ways if not _is_of_the_opposite(way, hazards))
    trials = _without_rivals_facts([_tried(own, way, incident) for own, way in ways])
    holding = [trial for trial in trials if trial.truth]
    met = [trial for trial in holding if not _is_outdone(trial, holding)]
    floors = [own for own in (*_floors_by_size(trials, incident), *_floors_by_kind(trials, incident)) if not own.truth]
    rank = min((trial.rank for trial in (*met, *floors)), default=len(LEVELS))
    surely = tuple(trial for trial in met if trial.rank == rank)
    higher = [trial for trial in trials if trial.rank < rank and trial.truth is None]
    higher.sort(key=lambda own: (not own.has_begun, len(own.unknown), own.rank if own.has_begun else -own.rank))
    reached = surely or tuple(trial for trial in floors if trial.rank == rank)
    return Grade(LEVELS[rank] if reached else None, reached, bool(reached) and not surely, tuple(higher))
