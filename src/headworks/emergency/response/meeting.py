"""Whether an incident meets one part of a criterion. Only facts count, and the forecasts that it allows."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from headworks.conditions.logic import Truth, all_of
from headworks.emergency.response.criteria import Part
from headworks.emergency.response.facts import Fact
from headworks.emergency.response.incident import Incident
from headworks.emergency.response.qualifying import Check, checks, within
from headworks.emergency.response.terms import Term
from headworks.emergency.response.vocabulary import content_words, phrases
from headworks.text.folding import fold
from headworks.text.quantities import NUMBER

# An event with no label of its own is met by a text that has this share of its words.
_LEAST_LIKENESS = 0.75
_UNCONFIRMED = ("forecast", "quoted")


class Outcome(NamedTuple):
    """`head` is whether the thing has happened at all. It `is_unconfirmed` if it is only forecast or heard of."""

    part: Part
    head: Truth
    checks: tuple[Check, ...] = ()
    fact: Fact | None = None
    is_unconfirmed: bool = False

    @property
    def truth(self) -> Truth:
        return all_of((self.head, *(check.truth for check in self.checks)))

    @property
    def unknown(self) -> list[Term]:
        asked = [self.part.head] if self.head is None else []
        return [*asked, *(check.term for check in self.checks if check.truth is None)]


def _counts_as_fact(fact: Fact, wanted: Term) -> bool:
    may_be_foreseen = wanted.stance == "forecast" or wanted.entry.get("foreseen", False)
    return fact.head.stance == "stated" or (fact.head.stance == "forecast" and may_be_foreseen)


def _is_comparable(given: Term, wanted: Term) -> bool:
    """A number with no unit has the criterion's, unless that is a share. 户 is not 间, and is never fewer people."""
    if given.bounds is None or wanted.bounds is None:
        return False
    one, other = given.bounds.unit, wanted.bounds.unit
    if "%" in (one.unit, other.unit):
        return one.unit == other.unit
    if wanted.entry.get("people"):
        return one.dimension in (NUMBER, "count", "households") and other.dimension != "households"
    return one.dimension == other.dimension or NUMBER in (one.dimension, other.dimension) or wanted.sort == "flow"


def _numbers(part: Part, facts: Sequence[Fact]) -> list[Fact]:
    wanted = part.head
    sorts = (wanted.sort, *wanted.entry.get("includes", ()), *wanted.entry.get("like", ()))
    found = [fact for fact in facts if fact.head.sort in sorts and _is_comparable(fact.head, wanted)]
    if wanted.entry.get("vague"):
        return [fact for fact in found if content_words(fold(fact.clause)) & content_words(fold(part.text))]
    return found


def _total(wanted: Term, facts: Sequence[Fact]) -> Fraction:
    """A figure for the whole stands for its parts: 死亡失踪9人 beside 死亡2人."""
    whole = Fraction(sum(fact.head.value or 0 for fact in facts if fact.head.sort == wanted.sort))
    parts = Fraction(sum(fact.head.value or 0 for fact in facts if fact.head.sort != wanted.sort))
    # What is less than the parts is no whole, but one more part.
    return whole + parts if wanted.sort == "injured" or whole < parts else whole


def _measured(part: Part, incident: Incident) -> Iterator[tuple[Fact, bool, bool]]:
    """Yield each fact of the measure, with whether it is in the range, and whether it counts as a fact."""
    wanted, facts = part.head, _numbers(part, incident.facts)
    counted = [fact for fact in facts if _counts_as_fact(fact, wanted)]
    for fact in facts:
        if wanted.bounds and (fact in counted or fact.head.stance in _UNCONFIRMED):
            is_summed = fact in counted and wanted.entry.get("people")
            value = _total(wanted, counted) if is_summed else fact.head.value or Fraction(0)
            # The least measure of a step, such as a typhoon's force, says nothing against a greater one.
            if within(value, wanted.bounds) or not fact.is_implied:
                yield fact, within(value, wanted.bounds), fact in counted


def _subjects(*texts: str) -> frozenset[str]:
    """Return what a warning is of, from the first of these texts that says."""
    return next(filter(None, map(phrases("subjects").labels_in, texts)), frozenset())


def _is_of_the_same(fact: Fact, part: Part, incident: Incident) -> bool:
    """A warning must be of the same hazard."""
    if part.head.sort != "warning":
        return True
    asked = _subjects(part.head.words, part.text)
    given = _subjects(fact.head.words, fact.clause, incident.text, *(term.words for term in incident.terms))
    return not asked or not given or not asked.isdisjoint(given)


def _reached(part: Part, incident: Incident) -> Iterator[tuple[Fact, bool, bool]]:
    """Yield the same for a step on a scale. To deny a step is to deny those beyond it."""
    wanted = part.head
    for fact in incident.facts:
        if fact.head.sort != wanted.sort or not _is_of_the_same(fact, part, incident):
            continue
        if _counts_as_fact(fact, wanted) or fact.head.stance in _UNCONFIRMED:
            yield fact, fact.head.rank >= wanted.rank, _counts_as_fact(fact, wanted)
        elif fact.head.stance in ("denied", "lifted") and fact.head.rank <= wanted.rank:
            yield fact, False, True


def _described(part: Part, incident: Incident) -> Iterator[tuple[Fact, bool, bool]]:
    """Yield the same for an event that is known only by its words."""
    words = content_words(fold(part.head.words))
    for fact in incident.facts:
        clause = fold(fact.clause)
        shared = [word for word in words if word in clause or word in content_words(clause)]
        if words and len(shared) >= _LEAST_LIKENESS * len(words) and _counts_as_fact(fact, part.head):
            yield fact, True, True


def outcome_of(part: Part, incident: Incident) -> Outcome:
    """Return the outcome for whichever of the incident's facts comes nearest to meeting the part."""
    candidates = _measured if part.head.is_a_measure else _described if part.head.sort == "event" else _reached
    outcomes = []
    for fact, is_enough, is_a_fact in candidates(part, incident):
        own = tuple(checks(part, fact, incident))
        if is_a_fact:
            outcomes.append(Outcome(part, is_enough, own, fact))
        elif is_enough:
            outcomes.append(Outcome(part, None, own, fact, is_unconfirmed=True))
    # What is said of another gauge or river says nothing of this one.
    about_it = [
        own for own in outcomes if not any(c.truth is False and c.term.sort in ("station", "water") for c in own.checks)
    ]
    return min(about_it, key=lambda own: (own.truth is False, len(own.unknown)), default=Outcome(part, None))
