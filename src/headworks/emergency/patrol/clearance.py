"""What an all-clear rests on, and what bars one. The reader must be sure, and the lexicon must not object."""

import re
from collections.abc import Iterator, Sequence
from statistics import fmean

from headworks.documents.notices import GAP
from headworks.emergency.lexicon import lexicon
from headworks.emergency.patrol.checklists import bare_answers
from headworks.emergency.patrol.troubles import Span, is_within, labels_of_trouble, overlaps, refuted
from headworks.reading.reader import Marked
from headworks.reading.scheme import UNMARKED
from headworks.reading.sentences import clauses
from headworks.reading.stance import has_a_denial, without_tail
from headworks.text.folding import GARBLED
from headworks.text.similarity import units

# The least probability that each clause is harmless, and that each of its words is
_CLAUSE_HARMLESS, _WORD_HARMLESS = 0.7, 0.3


def reassurances(marked: Marked) -> list[Span]:
    """Return where the note calls something fine, or says that a trouble is not so or is over."""
    labels = labels_of_trouble()
    return [
        (mark.start, mark.end)
        for mark in marked.marks()
        if (mark.label == "fine" and mark.stance == "stated")
        or (mark.label in labels and mark.stance in ("denied", "lifted"))
    ]


def _doubted_by_the_reader(marked: Marked) -> Iterator[Span]:
    readings = (
        marked.chances((UNMARKED, "at")),
        marked.chances(("fine",), ("stated", "denied", "lifted", "past")),
        marked.chances(labels_of_trouble(), ("denied", "lifted", "corrected", "past")),
    )
    harmless, rumours = zip(marked.tokens, map(sum, zip(*readings, strict=True)), strict=True), refuted(marked)
    words = {token: chance for token, chance in harmless if token.word.isalnum() and not overlaps(*token[:2], rumours)}
    yield from (token[:2] for token, chance in words.items() if chance < _WORD_HARMLESS)
    for start, end, _ in clauses(marked.text):
        chances = [chance for token, chance in words.items() if start <= token.start < end]
        if chances and fmean(chances) < _CLAUSE_HARMLESS:
            yield start, end


def _after_denials(marked: Marked) -> Iterator[Span]:
    """Yield the unmarked words that run on from a denial. In 没找到漏洞的进口, it is not the leak that is denied."""
    marks, ends = marked.marks(), [clause.end for clause in clauses(marked.text)]
    for mark in (mark for mark in marks if mark.stance == "denied"):
        end = next(own for own in ends if own >= mark.end)
        is_last = not any(mark.end <= other.start < end for other in marks)
        if is_last and len(units(without_tail(marked.text[mark.end : end]))) > 1:
            yield mark.end, end


def _doubted_by_the_lexicon(marked: Marked) -> Iterator[Span]:
    """Yield each reservation, and each word for trouble that the reader took for routine, a place or good news."""
    accounted_for = [(mark.start, mark.end) for mark in marked.marks() if mark.label != "at"]
    yield from (word[:2] for word in lexicon().signs_in(marked.text) if not overlaps(*word[:2], accounted_for))
    # In 渗水量稳定, what is steady is a leak.
    praised = [mark for mark in marked.marks() if (mark.label, mark.stance) == ("fine", "stated")]
    for mark in (mark for mark in praised if not has_a_denial(mark.text)):
        yield from (name.shifted(mark.start)[:2] for name in lexicon().names.find(mark.text))
    yield from (word[:2] for word in lexicon().reservations.find_longest_first(marked.text) if "bars" in word.labels)


def left_over(marked: Marked, names: Sequence[Span]) -> list[Span]:
    """Return the clauses that are not surely fine, over, or mere routine. Any one of them bars an all-clear."""
    doubts = (*_doubted_by_the_reader(marked), *_after_denials(marked), *_doubted_by_the_lexicon(marked))
    outside_names = [doubt for doubt in doubts if not is_within(*doubt, names)]
    # The reader passes over signs, and so over a gap or a tick.
    outside_names += bare_answers(marked.text)
    outside_names += (gap.span() for gap in (*re.finditer(GAP, marked.text), *GARBLED.finditer(marked.text)))
    return [(start, end) for start, end, _ in clauses(marked.text) if overlaps(start, end, outside_names)]
