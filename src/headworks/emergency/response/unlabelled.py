"""The parts of a criterion that are known only by their words: a trade's own measures, and its own mishaps."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from headworks.emergency.response.criteria import Part
from headworks.emergency.response.facts import Fact
from headworks.emergency.response.incident import Incident
from headworks.emergency.response.likeness import choices_in, likeness, share_said, verb_of
from headworks.emergency.response.terms import Term
from headworks.reading.stance import has_a_denial
from headworks.text.folding import fold
from headworks.text.quantities import NUMBER

# A number is of a measure, and a happening is the one asked for, from these likenesses. A happening needs less where it
# only goes with a number, and one that is somewhat like is asked about.
LEAST_FOR_A_NUMBER, _LEAST_ALONE, _LEAST_BESIDE_A_NUMBER, _WORTH_ASKING = 0.3, 0.66, 0.45, 0.5
_LEAST_OF_THE_VERB, _FOR_A_MARK, _FOR_A_RARE_UNIT = 0.5, 0.1, 0.25
_COUNTER = re.compile(r"[\d一二两三四五六七八九十百千万亿多余] ?([a-z/]+|(?![万亿多余以及至到])[一-鿿])")
_ALIKE = {"count": NUMBER, "flow": "volume"}
_USUAL_COUNTERS = frozenset("个座处条人名")


class Like(NamedTuple):
    fact: Fact
    likeness: float
    is_sure: bool = True


def _counter(term: Term) -> str:
    """Return the word that a number counts with, such as 株 or NTU."""
    return next(reversed(_COUNTER.findall(fold(term.words))), "")


def _has_a_like_unit(given: Term, wanted: Term) -> bool:
    if given.bounds is None or wanted.bounds is None or given.is_a_share != wanted.is_a_share:
        return False
    one, other = (_ALIKE.get(own.bounds.unit.dimension, own.bounds.unit.dimension) for own in (given, wanted))  # type: ignore[union-attr]
    counters = {_counter(given), _counter(wanted)}
    if one == other == NUMBER and not wanted.is_a_share:
        return len(counters - {""}) < 2 or not counters.isdisjoint(_USUAL_COUNTERS - {"人", "名"})
    return one == other or (one == NUMBER and not _counter(given) and given.sort == "amount")


def number_likeness(part: Part, fact: Fact, incident: Incident) -> float:
    found = likeness(part.text, fold(fact.clause), incident.text)
    if not found or not part.head.bounds:
        return 0
    counter = _counter(part.head)
    is_rare = part.head.bounds.unit.unit == "" and counter not in ("", *_USUAL_COUNTERS)
    found += _FOR_A_RARE_UNIT if is_rare and counter == _counter(fact.head) else 0
    return found + (0 if fact in incident.unmarked else _FOR_A_MARK)


def numbers_like(part: Part, incident: Incident) -> Iterator[Like]:
    """Yield the numbers in the criterion's unit whose words are like its own."""
    for fact in (*incident.facts, *incident.unmarked):
        is_free = fact.head.entry.get("open") or part.head.sort == "amount" and not fact.head.entry.get("people")
        if is_free and not fact.is_implied and _has_a_like_unit(fact.head, part.head):
            if (found := number_likeness(part, fact, incident)) >= LEAST_FOR_A_NUMBER:
                yield Like(fact, found)


def happenings_like(part: Part, incident: Incident, *, is_alone: bool) -> Iterator[Like]:
    """Yield the clause that is most like a criterion and has its verb, if the rest of its words are there too."""
    if not choices_in(part.text):
        return
    verb, is_negative = verb_of(part.text), has_a_denial(part.text)
    clauses = {fact: fold(fact.head.words) for fact in incident.unmarked if fact.head.sort == "event"}
    fitting = [fact for fact, said in clauses.items() if share_said(verb, said) >= _LEAST_OF_THE_VERB]
    # Between clauses that are as like, the one that denies it is believed.
    fact = max(fitting, key=lambda own: (likeness(part.text, clauses[own]), own.head.stance != "stated"), default=None)
    if fact is None or (is_negative and not has_a_denial(clauses[fact])):
        return
    stated = " ".join(said for own, said in clauses.items() if own is fact or own.head.stance == "stated")
    if is_negative and fact.head.stance == "denied":
        fact = replace(fact, head=replace(fact.head, stance="stated"))
    found, least = likeness(part.text, stated), _LEAST_ALONE if is_alone else _LEAST_BESIDE_A_NUMBER
    if found >= min(least, _WORTH_ASKING):
        yield Like(fact, found, found >= least)
