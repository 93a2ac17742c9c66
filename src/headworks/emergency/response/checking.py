"""Where the form of an incident's words settles what the reader may have got wrong."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from string import digits

from headworks.emergency.response.terms import WORKS, Term
from headworks.emergency.response.vocabulary import data
from headworks.reading.bounds import bounds_in
from headworks.reading.numbers import find_quantities
from headworks.reading.reader import Marked
from headworks.reading.sentences import clauses, sentences
from headworks.reading.stance import has_a_denial, plain_denials, plain_hearsay
from headworks.text.folding import fold

_Span = tuple[int, int]


def _has(form: str, text: str) -> bool:
    return re.search(data()["forms"][form], fold(text)) is not None


def _vouched_for(marked: Marked) -> Iterator[_Span]:
    """Yield what the text goes on to confirm, and what was taken for hearsay in a text with no sign of any."""
    for mark in marked.marks():
        is_doubted = mark.stance == "quoted" or (mark.stance == "denied" and not has_a_denial(mark.text))
        is_a_report = mark.stance == "quoted" and not _has("hearsay", marked.text)
        if is_a_report or (is_doubted and _has("confirmed", marked.text[mark.end :])):
            yield mark.start, mark.end


def _in_a_drill(marked: Marked) -> Iterator[_Span]:
    """Yield the rest of each sentence that sets out a drill or a scenario, from the first thing that it supposes."""
    supposed = [mark.start for mark in marked.marks() if mark.stance == "supposed"]
    for start, end, text in sentences(marked.text):
        first = next((at for at in supposed if start <= at < end), None)
        if first is not None and _has("drill", marked.text[start:first]) and not _has("in_earnest", text):
            yield first, end


def _contrary(marked: Marked) -> Iterator[_Span]:
    """Yield the events whose own words say the opposite: a level 在警戒以下, a river that is 回落."""
    for mark in marked.marks():
        pattern = data()["contrary"].get(mark.label.rstrip(digits))
        if pattern and mark.stance == "stated" and re.search(pattern, fold(mark.text)):
            yield mark.start, mark.end


def with_plain_stances(marked: Marked) -> Marked:
    """The reader may lose a denial along a list (未发现水库溃坝或重大险情), and a 网传 among other figures."""
    rumours, stated = list(plain_hearsay(marked.text)), [mark for mark in marked.marks() if mark.stance == "stated"]
    rumoured = [(mark.start, mark.end) for mark in stated if any(start <= mark.start < end for start, end in rumours)]
    marked = marked.with_stance("quoted", rumoured, marked.labels)
    marked = marked.with_stance("stated", list(_vouched_for(marked)), marked.labels)
    marked = marked.with_stance("supposed", list(_in_a_drill(marked)), marked.labels)
    events = [label for label in marked.labels if label.rstrip(digits) in data()["events"]]
    named = [(mark.start, mark.end) for mark in marked.marks() if mark.label.startswith(("danger", *WORKS))]
    return marked.with_stance("denied", [*plain_denials(marked.text, named), *_contrary(marked)], events)


def _named_tolls(text: str, terms: Sequence[Term]) -> Iterator[Term]:
    """Yield each unmarked number of people that stands right by the name of a toll that has no other: 其中重伤12人."""
    for start, end, quantity in find_quantities(text):
        if quantity.unit not in ("人", "名") or any(term.start < end and start < term.end for term in terms):
            continue
        clause = next(own for own in clauses(text) if start < own.end)
        for sort, name in data()["tolls"].items():
            is_named = re.search(f"(?:{name})$", text[clause.start : start]) or re.match(name, text[end : clause.end])
            if is_named and all(term.sort != sort for term in terms) and not has_a_denial(clause.text):
                yield Term(sort, 0, text[start:end], "stated", bounds_in(text, start, end), start, end)


def _as_it_ended(text: str, term: Term) -> Term:
    """The trapped or the poisoned are the dead if their clause has no other number, and says that they died."""
    if term.sort not in ("trapped", "poisoned"):
        return term
    clause = next(own.text for own in clauses(text) if term.start < own.end)
    have_died = _has("died", clause) and len(find_quantities(clause)) == 1
    return replace(term, sort="dead") if have_died else term


def with_named_tolls(text: str, terms: Sequence[Term]) -> list[Term]:
    """Such a toll has the stance of the happening or number before it, of which it is often a part."""
    found = [_as_it_ended(text, term) for term in terms]
    for toll in _named_tolls(text, terms):
        before = [term for term in terms if term.start < toll.start and (term.is_a_head or term.sort == "hazard")]
        found.append(replace(toll, stance=before[-1].stance) if before else toll)
    return sorted(found, key=lambda term: term.start)
