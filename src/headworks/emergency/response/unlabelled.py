"""The parts of a criterion that are known only by their words: a trade's own measures, and its own mishaps."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from headworks.emergency.response.facts import Fact
from headworks.emergency.response.incident import Incident
from headworks.emergency.response.likeness import choices_in, likeness, share_said, verbs_of
from headworks.emergency.response.parts import Part
from headworks.emergency.response.terms import Term
from headworks.emergency.response.vocabulary import BETWEEN_CHOICES
from headworks.reading.stance import has_a_denial
from headworks.text.folding import fold
from headworks.text.quantities import NUMBER

# A number that the reader has marked as a sign of how bad things are needs fewer like words than any other.
_LEAST_IF_MARKED, _LEAST_OTHERWISE, _FOR_A_MARK, _FOR_A_RARE_UNIT = 0.25, 0.6, 0.1, 0.2
# A happening needs fewer where it only goes with a number. What is merely somewhat like is asked about.
_LEAST_ALONE, _LEAST_BESIDE_A_NUMBER, _WORTH_ASKING = 0.66, 0.45, 0.4
_LEAST_OF_THE_VERB, _WEIGHT_OF_OWN_WORDS = 0.5, 0.2
_COUNTER = re.compile(r"[\d一二两三四五六七八九十百千万亿多余] ?([a-z/]+|(?![万亿多余以及至到的了左])[一-鿿])")
_USUAL_COUNTERS = ("", "个", "座", "处", "条", "家")
_SAME_DIMENSIONS = {"count": NUMBER, "flow": "volume"}


class Like(NamedTuple):
    """A fact whose words are like a part's. One that is not `is_sure` is only asked about."""

    fact: Fact
    likeness: float
    is_sure: bool


def _counter(term: Term) -> str:
    """Return the word that a number counts with, such as 株."""
    return next(reversed(_COUNTER.findall(fold(term.words))), "")


def _dimension(term: Term) -> str:
    own = "share" if term.is_a_share else term.bounds.unit.dimension if term.bounds else ""
    return _SAME_DIMENSIONS.get(own, own)


def _has_a_like_unit(given: Term, wanted: Term) -> bool:
    """A number with nothing after it may be in any unit, and one counter of things may stand for another."""
    if _dimension(given) != NUMBER or _dimension(wanted) == "share":
        return _dimension(given) == _dimension(wanted)
    if _dimension(wanted) != NUMBER:
        return given.sort == "amount" and not _counter(given)
    counters = {_counter(given), _counter(wanted)}
    return len(counters) == 1 or (counters.isdisjoint("人名户点号") and not counters.isdisjoint(_USUAL_COUNTERS))


def _has_the_verbs(part: Part, said: str) -> bool:
    return all(share_said(verb, said) >= _LEAST_OF_THE_VERB for verb in verbs_of(part.subject))


def _as_asked(fact: Fact, part: Part) -> Fact:
    """Where the criterion itself denies something (无有效降雨), a clause that denies it is a fact."""
    is_agreed = fact.head.stance == "denied" and has_a_denial(part.subject)
    return replace(fact, head=replace(fact.head, stance="stated")) if is_agreed else fact


def number_likeness(part: Part, fact: Fact, incident: Incident) -> float:
    """The rest of the description helps, but of two numbers that is likelier whose own clause has more of the words."""
    clause = fold(fact.clause)
    own = likeness(BETWEEN_CHOICES.sub(" ", part.subject), clause)
    return likeness(part.subject, clause, incident.text) + _WEIGHT_OF_OWN_WORDS * own


def numbers_like(part: Part, incident: Incident) -> Iterator[Like]:
    """Yield the numbers in the criterion's unit whose words are like its own."""
    wanted = part.head
    marked = [own for own in incident.facts if own.head.entry.get("open") and not own.is_implied]
    for fact in (own for own in (*marked, *incident.unmarked) if _has_a_like_unit(own.head, wanted)):
        found = number_likeness(part, fact, incident)
        if found and _dimension(wanted) == NUMBER and _counter(fact.head) == _counter(wanted) not in _USUAL_COUNTERS:
            found += _FOR_A_RARE_UNIT
        if fact in marked and "amount" in (wanted.sort, fact.head.sort):
            is_sure = found >= (_LEAST_IF_MARKED if wanted.sort == "amount" else _WORTH_ASKING)
        else:
            is_sure = found >= _LEAST_OTHERWISE and _has_the_verbs(part, incident.text)
        if is_sure or found >= _WORTH_ASKING:
            yield Like(_as_asked(fact, part), found + (_FOR_A_MARK if fact in marked else 0), is_sure)


def happenings_like(part: Part, incident: Incident, *, is_alone: bool) -> Iterator[Like]:
    """Yield the clause that is most like a criterion, if enough of the criterion's other words are there too."""
    clauses = {fact: fold(fact.head.words) for fact in incident.unmarked if fact.head.sort == "event"}
    if not clauses or not choices_in(part.subject):
        return
    is_negative = has_a_denial(part.subject)

    def fit(fact: Fact) -> tuple[bool, float, bool]:
        """Between clauses that are as like, the one that denies it is believed."""
        said = clauses[fact]
        return _has_the_verbs(part, said), likeness(part.subject, said), fact.head.stance != "stated"

    fact = max(clauses, key=fit)
    # Beside a number, what is expected of the same thing will do, in whatever verb: 影响近岸, 漂进近岸.
    is_expected = not is_alone and part.head.stance == fact.head.stance == "forecast"
    is_the_same = (fit(fact)[0] or is_expected) and (not is_negative or has_a_denial(clauses[fact]))
    stated = " ".join(said for own, said in clauses.items() if own is fact or own.head.stance == "stated")
    found = likeness(part.subject, stated)
    if found >= _WORTH_ASKING:
        yield Like(
            _as_asked(fact, part),
            found,
            is_the_same and found >= (_LEAST_ALONE if is_alone else _LEAST_BESIDE_A_NUMBER),
        )
