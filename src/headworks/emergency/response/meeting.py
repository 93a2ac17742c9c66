"""Whether an incident meets one part of a criterion. Only facts count, and the forecasts that it allows."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from headworks.conditions.logic import Truth, all_of
from headworks.emergency.response.facts import Fact
from headworks.emergency.response.incident import Incident
from headworks.emergency.response.likeness import likeness
from headworks.emergency.response.parts import Part
from headworks.emergency.response.qualifying import Check, checks, inside, within
from headworks.emergency.response.terms import Term
from headworks.emergency.response.unlabelled import happenings_like, number_likeness, numbers_like
from headworks.emergency.response.vocabulary import phrases
from headworks.text.folding import fold
from headworks.text.quantities import NUMBER

# Likenesses that are this near are as good as equal.
_ALIKE = 0.04
_HALF = 0.5
_UNCONFIRMED = ("forecast", "quoted")


class Outcome(NamedTuple):
    """`head` is whether the thing has happened at all. It `is_unconfirmed` if it is only forecast or heard of."""

    part: Part
    head: Truth
    checks: tuple[Check, ...] = ()
    fact: Fact | None = None
    is_unconfirmed: bool = False
    likeness: float | None = None

    @property
    def truth(self) -> Truth:
        return all_of((self.head, *(check.truth for check in self.checks)))

    @property
    def unknown(self) -> list[Term]:
        asked = [self.part.head] if self.head is None else []
        return [*asked, *(check.term for check in self.checks if check.truth is None)]


class _Candidate(NamedTuple):
    """A fact that bears on a part. It has a `likeness` if its words had to show that it is of the same thing."""

    fact: Fact
    is_enough: bool
    is_a_fact: bool
    likeness: float | None = None


def _counts_as_fact(fact: Fact, wanted: Term) -> bool:
    may_be_foreseen = wanted.stance == "forecast" or wanted.entry.get("foreseen", False)
    return fact.head.stance == "stated" or (fact.head.stance == "forecast" and may_be_foreseen)


def _is_comparable(given: Term, wanted: Term) -> bool:
    """A number with no unit has the criterion's, unless that is a share. 户 is not 间, and is never fewer people."""
    if given.bounds is None or wanted.bounds is None:
        return False
    one, other = given.bounds.unit, wanted.bounds.unit
    if given.is_a_share or wanted.is_a_share:
        return given.is_a_share and wanted.is_a_share
    if wanted.entry.get("people"):
        return one.dimension in (NUMBER, "count", "households") and other.dimension != "households"
    return one.dimension == other.dimension or NUMBER in (one.dimension, other.dimension) or wanted.sort == "flow"


def _numbers(part: Part, facts: Sequence[Fact]) -> list[Fact]:
    wanted = part.head
    sorts = (wanted.sort, *wanted.entry.get("includes", ()), *wanted.entry.get("like", ()))
    return [fact for fact in facts if fact.head.sort in sorts and _is_comparable(fact.head, wanted)]


def _total(wanted: Term, facts: Sequence[Fact]) -> Fraction:
    """A figure for the whole stands for its parts: 死亡失踪9人 beside 死亡2人."""
    whole = Fraction(sum(fact.head.value or 0 for fact in facts if fact.head.sort == wanted.sort))
    parts = Fraction(sum(fact.head.value or 0 for fact in facts if fact.head.sort != wanted.sort))
    # What is less than the parts is no whole, but one more part.
    return whole + parts if wanted.sort == "injured" or whole < parts else whole


def _measured(part: Part, incident: Incident) -> Iterator[_Candidate]:
    """Yield each fact of the measure, with whether it is in the range, and whether it counts as a fact."""
    wanted, facts = part.head, _numbers(part, incident.facts)
    counted = [fact for fact in facts if _counts_as_fact(fact, wanted)]
    for fact in facts:
        if wanted.bounds and (fact in counted or fact.head.stance in _UNCONFIRMED):
            is_summed = fact in counted and wanted.entry.get("people")
            value = _total(wanted, counted) if is_summed else fact.head.value_for(wanted.bounds)
            # The least measure of a step, such as a typhoon's force, says nothing against a greater one.
            if within(value, wanted.bounds) or not fact.is_implied:
                is_vague = wanted.entry.get("vague") and not part.having("kind")
                how_like = number_likeness(part, fact, incident) if is_vague else None
                yield _Candidate(fact, within(value, wanted.bounds), fact in counted, how_like)


def _subjects(*texts: str) -> frozenset[str]:
    """Return what a warning is of, from the first of these texts that says."""
    return next(filter(None, map(phrases("subjects").labels_in, texts)), frozenset())


def _is_of_the_same(fact: Fact, part: Part, incident: Incident) -> bool:
    """A warning must be of the same hazard. Termites are no landslip, though both are lesser dangers."""
    if part.head.sort == "danger" and part.head.rank == 1 and not part.head.names_a_class:
        return fact.head.rank > 1 or likeness(part.head.words, fold(fact.clause)) >= _HALF
    if part.head.sort != "warning":
        return True
    asked = _subjects(part.head.words, part.text)
    given = _subjects(fact.head.words, fact.clause, incident.text, *(term.words for term in incident.terms))
    return not asked or not given or not asked.isdisjoint(given)


def _reached(part: Part, incident: Incident) -> Iterator[_Candidate]:
    """Yield the same for a step on a scale. To deny a step is to deny those beyond it."""
    wanted = part.head
    for fact in incident.facts:
        if fact.head.sort != wanted.sort or not _is_of_the_same(fact, part, incident):
            continue
        if _counts_as_fact(fact, wanted) or fact.head.stance in _UNCONFIRMED:
            yield _Candidate(fact, fact.head.rank >= wanted.rank, _counts_as_fact(fact, wanted))
        elif fact.head.stance in ("denied", "lifted") and fact.head.rank <= wanted.rank:
            yield _Candidate(fact, is_enough=False, is_a_fact=True)


def _by_words(part: Part, incident: Incident, *, is_alone: bool) -> Iterator[_Candidate]:
    """Yield the same for a part that has no label of its own, or that a description may put in other terms."""
    wanted = part.head
    if wanted.bounds:
        found = list(numbers_like(part, incident))
    else:
        found = list(happenings_like(part, incident, is_alone=is_alone))
    for fact, how_like, is_sure in found:
        if _counts_as_fact(fact, wanted) or fact.head.stance in _UNCONFIRMED:
            is_enough = wanted.bounds is None or inside(fact.head.value_for(wanted.bounds), wanted.bounds)
            yield _Candidate(fact, is_enough, is_sure and _counts_as_fact(fact, wanted), how_like)


def _candidates(part: Part, incident: Incident, *, is_alone: bool) -> list[_Candidate]:
    wanted = part.head
    if wanted.sort in ("amount", "event"):
        found = list(_by_words(part, incident, is_alone=is_alone))
    else:
        found = list(_measured(part, incident) if wanted.is_a_measure else _reached(part, incident))
        is_unread = not any(own.fact.head.stance in ("stated", *_UNCONFIRMED) for own in found)
        if is_unread and wanted.entry.get("open") and not wanted.names_a_class:
            found += _by_words(part, incident, is_alone=is_alone)
    # Of two numbers in one unit, that with the likelier words is the one that is measured.
    best = max((own.likeness for own in found if own.is_a_fact and own.likeness is not None), default=0)
    return [own for own in found if own.likeness is None or own.likeness >= best - _ALIKE]


def outcome_of(part: Part, incident: Incident, *, is_alone: bool) -> Outcome:
    """Return the outcome for whichever of the incident's facts comes nearest to meeting the part.

    A part `is_alone` unless the same criterion also asks for a number.
    """
    outcomes = []
    for fact, is_enough, is_a_fact, how_like in _candidates(part, incident, is_alone=is_alone):
        own = tuple(checks(part, fact, incident))
        if is_a_fact:
            outcomes.append(Outcome(part, is_enough, own, fact, likeness=how_like))
        elif is_enough:
            outcomes.append(Outcome(part, None, own, fact, is_unconfirmed=True, likeness=how_like))
    # What is said of another gauge or river says nothing of this one.
    about_it = [
        own for own in outcomes if not any(c.truth is False and c.term.sort in ("station", "water") for c in own.checks)
    ]
    return min(about_it, key=lambda own: (own.truth is False, len(own.unknown)), default=Outcome(part, None))
