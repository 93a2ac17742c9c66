"""A grade and an incident's facts, as a person is told them."""

from collections.abc import Iterator, Sequence

from headworks.emergency.response.facts import Fact
from headworks.emergency.response.grading import Grade, Trial
from headworks.emergency.response.incident import Incident
from headworks.emergency.response.parts import in_words
from headworks.emergency.response.response import FactRead, MayReach, Met, Unknown
from headworks.emergency.response.terms import WORKS, Term
from headworks.emergency.response.vocabulary import hazards_named
from headworks.messages import Message, Wording
from headworks.text import knowledge
from headworks.text.quantities import decimal

_MOST_UNKNOWNS = 5


def _value(head: Term) -> Wording:
    """Return a step's name, or a number as it was understood. Anything else is left in the incident's words."""
    if head.rank and "steps" in head.entry:
        return Wording(*knowledge.words(head.entry["steps"][head.rank - 1]))
    if head.bounds is None or (limit := head.bounds.low or head.bounds.high) is None:
        return Wording(head.words, head.words)
    sign = "" if limit.is_included else "> " if head.bounds.low else "< "
    number, unit = sign + decimal(limit.value / head.bounds.unit.value), head.bounds.unit.unit
    if head.entry.get("people") and head.bounds.unit.dimension != "households":
        return Wording(f"{number}人", number)
    return Wording(number + unit, f"{number} {unit}".strip())


def _read(fact: Fact) -> FactRead:
    head, name = fact.head, Wording(fact.head.entry["zh"], fact.head.entry["en"])
    qualifiers = [term for term in fact.qualifiers if not (head.entry.get("people") and term.sort in WORKS)]
    of = tuple(dict.fromkeys(term.words for term in sorted(qualifiers, key=lambda term: term.start)))
    return FactRead(head.sort, name, _value(head), of, head.stance, head.words, head.start, head.end)


def facts_read(incident: Incident, grades: Sequence[Grade] = ()) -> tuple[FactRead, ...]:
    """Return what the reader marked, and whatever else has met a criterion by its words."""
    used = {outcome.fact for grade in grades for trial in grade.met for outcome in trial.outcomes}
    facts = [*(own for own in incident.facts if not own.is_implied), *(own for own in incident.unmarked if own in used)]
    return tuple(map(_read, facts))


def criteria_met(grade: Grade) -> tuple[Met, ...]:
    first = {trial.criterion: trial for trial in reversed(grade.met)}
    return tuple(
        Met(criterion.source.quote, in_words([tuple(own.part for own in trial.outcomes)]), criterion.source)
        for criterion, trial in reversed(first.items())
    )


def _lacking(trial: Trial) -> str:
    """Return the parts of a criterion that the incident does not wholly give."""
    return in_words([tuple(outcome.part for outcome in trial.outcomes if outcome.truth is None)])


def may_reach(grade: Grade) -> MayReach | None:
    trial = next((own for own in grade.open if own.has_begun), None)
    if trial is None:
        return None
    open_parts = [outcome for outcome in trial.outcomes if outcome.truth is None]
    if all(outcome.is_unconfirmed for outcome in open_parts):
        question = Message.of("respond.is_it_so", words=_lacking(trial))
    elif all(outcome.head for outcome in open_parts):
        question = Message.of("respond.is_it_of", words=" ".join(term.words for term in trial.unknown))
    else:
        question = Message.of("respond.is_it_also", words=_lacking(trial))
    criterion = trial.criterion
    return MayReach(criterion.level, question, criterion.source.quote, criterion.source)


def _unknowns(grade: Grade, hazards: frozenset[str]) -> Iterator[Unknown]:
    """Yield each fact once, at the nearest level that it would reach."""
    seen = set[object]()
    for trial in grade.open:
        criterion, named = trial.criterion, hazards_named(trial.criterion.text)
        asked = frozenset(term.sort for term in trial.unknown)
        if (not named or named & hazards) and seen.isdisjoint((asked, criterion)):
            seen |= {asked, criterion}
            yield Unknown(criterion.level, _lacking(trial), criterion.source.quote, criterion.source)


def would_raise(grade: Grade, hazards: frozenset[str]) -> tuple[Unknown, ...]:
    return tuple(_unknowns(grade, hazards))[:_MOST_UNKNOWNS]
