"""The facts of an incident: each number and event that the reader marked, with what it is of."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from headworks.emergency.response.terms import COUNTS, WORKS, Term
from headworks.emergency.response.vocabulary import data, hazards_named, phrases
from headworks.emergency.response.warnings import with_warnings_settled
from headworks.reading.bounds import Bounds, Limit, bounds_in
from headworks.reading.numbers import find_quantities
from headworks.reading.sentences import Stretch, clauses
from headworks.reading.stance import Stance, has_a_denial
from headworks.text import knowledge
from headworks.text.quantities import Quantity

_COUNTER = re.compile("[A-Za-z/]+|[一-鿿]")
_WITHDRAWN = ("corrected", "denied")
# 另一座水库 is not the one whose size was given.
_ANOTHER = ("另", "一座", "某", "还有", "another")


@dataclass(frozen=True)
class Fact:
    """`clause` is the one that it stands in. One that `is_implied` follows from another, and was not written."""

    head: Term
    qualifiers: tuple[Term, ...]
    clause: str
    is_implied: bool = False

    def having(self, *sorts: str) -> list[Term]:
        return [term for term in self.qualifiers if term.sort in sorts]


class _Layout:
    """Which terms stand in which clause."""

    def __init__(self, text: str, terms: Sequence[Term]) -> None:
        self._clauses = clauses(text)
        self._qualifiers = [term for term in terms if not term.is_a_head and term.stance not in _WITHDRAWN]
        self._head_ends = [term.end for term in terms if term.is_a_head]
        self._with_heads = {self.clause_of(term) for term in terms if term.is_a_head}

    def clause_of(self, term: Term) -> Stretch:
        return next(clause for clause in self._clauses if term.start < clause.end)

    def _nearest(self, head: Term, terms: Sequence[Term]) -> list[Term]:
        """Return the last before it in its clause; failing that, the next there, the last before, or the next."""
        clause = self.clause_of(head)
        before, after = [t for t in terms if t.start <= head.start], [t for t in terms if t.start > head.start]
        here = [t for t in before[-1:] if t.start >= clause.start] or [t for t in after[:1] if t.start < clause.end]
        # A later clause with an event of its own keeps its words for that.
        return here or before[-1:] or [term for term in after if self.clause_of(term) not in self._with_heads][:1]

    def _of(self, *sorts: str) -> list[Term]:
        return [term for term in self._qualifiers if term.sort in sorts]

    def _works(self, head: Term) -> list[Term]:
        fitting = [term for term in self._of(*WORKS) if not head.works or term.works == head.works]
        works = self._nearest(head, fitting)
        if works and works[0].sort == "reservoir" and not works[0].rank:
            is_another = any(word in self.clause_of(works[0]).text for word in _ANOTHER)
            sized = [term for term in fitting if term.rank and not (is_another and term.start < works[0].start)]
            return self._nearest(head, sized) or works
        return works

    def qualifiers(self, head: Term) -> Iterator[Term]:
        works = self._works(head)
        yield from works
        own = {self.clause_of(term) for term in (head, *works)}
        others = {self.clause_of(term) for term in self._of(*WORKS) if term not in works} - own
        for sort in ("key", "protected", "works"):
            # These go with the works that they stand beside, and with no others.
            free = [term for term in self._of(sort) if self.clause_of(term) not in others or not works]
            yield from self._nearest(head, free)
        for sort in ("river", "window", "lead_time", *(own for own in COUNTS if own != "works")):
            yield from self._nearest(head, self._of(sort))
        for named in (*self._nearest(head, self._of("water")), *self._nearest(head, self._of("tier"))):
            yield from (term for term in self._of(named.sort) if self.clause_of(term) == self.clause_of(named))
        for station in self._nearest(head, self._of("station")):
            # In 兰州水文站报黄河城区段流量…, the names that lead up to the number are all of one gauge.
            start = max([self.clause_of(station).start, *(end for end in self._head_ends if end <= station.start)])
            yield from (term for term in self._of("station") if start <= term.start <= station.start)


def _implied(fact: Fact) -> Iterator[Term]:
    """Yield what else a fact amounts to: another measure, a wind's class of cyclone, or a step's least measure."""
    head = fact.head
    for sort, words in data()["also"].get(head.sort, {}).items():
        if any(word in fact.clause for word in knowledge.words(words)):
            yield replace(head, sort=sort)
    for sort, event in data()["events"].items():
        for measure, thresholds in event.get("from_measure", {}).items():
            if head.sort == measure and head.value is not None:
                reached = [threshold for threshold in thresholds if head.value >= Fraction(threshold)]
                yield replace(head, sort=sort, rank=len(reached), bounds=None)
            elif head.sort == sort and head.rank:
                least = Bounds(Limit(Fraction(thresholds[head.rank - 1]), True), None, Quantity(Fraction(1)))
                yield replace(head, sort=measure, rank=0, bounds=least)


def _least_steps(terms: Sequence[Term]) -> Iterator[Term]:
    """Yield the least that some words mean. In everyday speech 台风 is any named storm: a tropical storm or more."""
    sorts = {term.sort for term in terms}
    is_on_its_way = "lead_time" in sorts and sorts.isdisjoint({"cyclone", "wind_force"})
    for term in terms:
        if term.sort == "hazard" and is_on_its_way and "typhoon" in hazards_named(term.words):
            yield replace(term, sort="cyclone", rank=2)
        elif term.sort == "hazard" and term.words.endswith(("洪涝", "洪涝灾害", "洪灾")):
            yield replace(term, sort="inundation", rank=1)
        elif term.sort == "warning" and "暴雨" in phrases("subjects").labels_in(term.words):
            yield replace(term, sort="rain", rank=2)


def _less_those_found(term: Term, terms: Sequence[Term]) -> Term:
    """Return a number of people less those who are then said to be safe: 失踪9人，其中4人已找到."""
    later = [own for own in terms if own.sort == term.sort and own.start > term.start and own.value is not None]
    if not (term.entry.get("people") and term.stance == "stated" and later and later[0].stance == "lifted"):
        return term
    left = (term.value or 0) - (later[0].value or 0)
    if term.bounds is None or left < 0:
        return term
    if left == 0 or any(own.stance == "stated" for own in later):
        return replace(term, stance="corrected")
    return replace(term, bounds=replace(term.bounds, low=Limit(Fraction(left), True), high=None))


def _at_least_one(term: Term) -> Term:
    """有人死亡 gives no number, and is one or more."""
    if term.entry.get("people") and term.bounds is None and term.stance == "stated":
        return replace(term, bounds=Bounds(Limit(Fraction(1), True), None, Quantity(Fraction(1))))
    return term


def _as_an_event(text: str, clause: Stretch, terms: Sequence[Term]) -> Term:
    """A clause has the stance of its happenings. Where they differ, it keeps only the words of what is stated."""
    own = [term for term in terms if clause.start <= term.start < clause.end]
    stances = {term.stance for term in own if term.is_a_head}
    if not stances:
        # The flood of 洪水没有进城 is stated, and the clause is not.
        stances = {"denied"} if has_a_denial(clause.text) else {term.stance for term in own if term.sort == "hazard"}
    stance: Stance = "stated" if "stated" in stances or not stances else min(stances)
    others = {at for term in own if term.is_a_head and term.stance != stance for at in range(term.start, term.end)}
    words = "".join(" " if at in others else text[at] for at in range(clause.start, clause.end))
    return Term("event", 0, words, stance, None, clause.start, clause.end)


def _amounts(text: str, clause: Term, terms: Sequence[Term]) -> Iterator[Term]:
    """Yield the numbers of a clause that are of no marked measure. The 一 of 一座 is only an article."""
    measured = {at for term in terms if term.is_a_measure for at in range(term.start, term.end)}
    words = text[clause.start : clause.end]
    spans_of_time = (own for own in find_quantities(words, is_a_number=True) if own.quantity.dimension == "time")
    for number in dict.fromkeys((*find_quantities(words), *spans_of_time)):
        start, end = clause.start + number.start, clause.start + number.end
        is_an_article = number.quantity.dimension == "count" and text[start] == "一" and number.quantity.value == 1
        if start not in measured and not is_an_article:
            counter = None if number.quantity.unit else _COUNTER.match(text, end, clause.end)
            last = counter.end() if counter else end
            yield Term("amount", 0, text[start:last], clause.stance, bounds_in(text, start, end), start, last)


def unmarked_facts(text: str, terms: Sequence[Term]) -> Iterator[Fact]:
    """Yield each clause as an event that is known by its words, and the numbers that the reader left unmarked."""
    layout = _Layout(text, terms)
    for clause in clauses(text):
        event = _as_an_event(text, clause, terms)
        for head in (event, *_amounts(text, event, terms)):
            yield Fact(head, tuple(layout.qualifiers(head)), clause.text)


def facts_of(text: str, terms: Sequence[Term]) -> list[Fact]:
    terms = [_at_least_one(_less_those_found(term, terms)) for term in with_warnings_settled(text, terms)]
    layout = _Layout(text, terms)

    def fact_of(head: Term) -> Fact:
        return Fact(head, tuple(layout.qualifiers(head)), layout.clause_of(head).text)

    written = [fact_of(term) for term in terms if term.is_a_head]
    least = [replace(fact_of(term), is_implied=True) for term in _least_steps(terms)]
    implied = (replace(fact, head=term, is_implied=True) for fact in (*written, *least) for term in _implied(fact))
    return [*written, *least, *implied]
