"""The troubles that a note reports, and whether it is all clear, from the trained reader's marks."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from headworks.emergency.lexicon import lexicon, parts_in
from headworks.reading.reader import Mark, Marked
from headworks.reading.scheme import UNMARKED
from headworks.reading.sentences import clauses
from headworks.reading.stance import Stance, plain_denials, without_tail
from headworks.text.folding import fold
from headworks.text.phrases import Phrase
from headworks.text.similarity import units

Span = tuple[int, int]
# The reader's labels for trouble that is of no hazard: any other, danger to people, and a reading that may matter
OTHER, PERSON, READING = "other", "person", "reading"
_TO_ACT_ON: tuple[Stance, ...] = ("stated", "quoted", "forecast")
_OVER: tuple[Stance, ...] = ("denied", "lifted", "corrected", "past")
# For an all-clear, the least probability that each clause is harmless, and that each of its words is
_SURELY_HARMLESS, _EACH_WORD_HARMLESS = 0.8, 0.4
_LIKELY_TROUBLE = 0.5
# 除2号孔外均正常, 暂未垮塌 and 不太正常 say that something is not in order, though none states a trouble.
_A_RESERVATION = re.compile(
    r"(?<![清排消解拆切])除(?:了|[^,;。]{1,12}外)|(?:暂时?|尚|还)[未没](?!有?(?:见|发现))"
    r"|[不没][^,;。异问事 ]{0,5}(?:好的|正常|合格)|\b(?:except|apart from|other than|not yet)\b"
)
# How many times likelier the lexicon's signs and names make a hazard, so that a user's own words count
_FOR_A_SIGN, _FOR_A_NAME = 2, 4


@dataclass(frozen=True, eq=False)
class Trouble:
    """`said` is its words, folded. `chances` are those of each hazard, and of the reader's other labels."""

    start: int
    end: int
    said: str
    stance: Stance
    chances: Mapping[str, float]

    @cached_property
    def hazards(self) -> dict[str, float]:
        return {name: chance for name, chance in self.chances.items() if name in lexicon().hazards}

    @property
    def label(self) -> str:
        return max((*self.hazards, OTHER, PERSON, READING), key=lambda name: self.chances.get(name, 0))

    @cached_property
    def parts(self) -> frozenset[str]:
        return parts_in(self.said)

    @cached_property
    def signs(self) -> list[Phrase]:
        """The lexicon's words for what was seen, by their place in the note."""
        return [word.shifted(self.start) for word in lexicon().signs_in(self.said)]


def _labels_of_trouble() -> set[str]:
    return {*lexicon().hazards, OTHER, PERSON, READING}


def _overlaps(start: int, end: int, spans: Sequence[Span]) -> bool:
    return any(left < end and start < right for left, right in spans)


def _is_within(start: int, end: int, spans: Sequence[Span]) -> bool:
    return any(left <= start and end <= right for left, right in spans)


def _added_hazards(text: str, marked: Marked) -> frozenset[str]:
    """Return those that a user added to the lexicon and the text has the words of. The reader knows none of them."""
    return (lexicon().shown_in(text) | lexicon().named_in(text)) - set(marked.labels)


def _trouble(mark: Mark, marked: Marked) -> Trouble:
    said, odds = fold(mark.text), dict(mark.chances)
    for hazards, factor in ((lexicon().shown_in(said), _FOR_A_SIGN), (lexicon().named_in(said), _FOR_A_NAME)):
        odds |= {hazard: odds[hazard] * factor for hazard in hazards if hazard in odds}
    odds = dict.fromkeys(_added_hazards(said, marked), 1.0) or odds
    return Trouble(
        mark.start, mark.end, said, mark.stance, {name: own / sum(odds.values()) for name, own in odds.items()}
    )


def _passed_over(
    marked: Marked, marks: Sequence[Mark], events: Sequence[Span], names: Sequence[Span]
) -> Iterator[Mark]:
    """Yield the clauses that were not marked, and yet seem to be trouble or have the name of an event."""
    taken = [(mark.start, mark.end) for mark in marks if mark.label not in ("at", "elsewhere")]
    chances = dict(zip(marked.tokens, marked.chances(_labels_of_trouble()), strict=True))
    for start, end, text in clauses(marked.text):
        own = [chance for token, chance in chances.items() if start <= token.start < end]
        is_named = any(start <= left < end and not _overlaps(left, right, names) for left, right in events)
        is_likely = sum(own) > _LIKELY_TROUBLE * len(own) or is_named or _added_hazards(text, marked)
        if own and is_likely and not _overlaps(start, end, taken):
            yield marked.mark_at(start, end)


def with_plain_denials(marked: Marked, names: Sequence[Span]) -> Marked:
    """The reader may lose a denial along a list, so 未见渗水、裂缝 is settled by its form. `names` are of works."""
    words = [*lexicon().signs_in(marked.text), *lexicon().names.find(marked.text)]
    troubles = [word[:2] for word in words if not _overlaps(*word[:2], names)]
    return marked.with_stance("denied", list(plain_denials(marked.text, troubles)), _labels_of_trouble())


def troubles_in(marked: Marked, names: Sequence[Span], events: Sequence[Span]) -> list[Trouble]:
    """Return those to act on, in order. `names` are of works, such as 冰窖沟, and `events` are the manuals' own."""
    marks, labels = marked.marks(), _labels_of_trouble()
    found = [mark for mark in marks if mark.label in labels and not _is_within(mark.start, mark.end, names)]
    found += _passed_over(marked, marks, events, names)
    return [_trouble(mark, marked) for mark in sorted(found, key=lambda mark: mark.start) if mark.stance in _TO_ACT_ON]


def withdrawn(marked: Marked) -> list[Trouble]:
    """Return the troubles that the note takes back, or takes back from the place where it first put them."""
    labels = _labels_of_trouble()
    return [_trouble(mark, marked) for mark in marked.marks() if mark.label in labels and mark.stance == "corrected"]


def reassurances(marked: Marked) -> list[Span]:
    """Return where the note calls something fine, or says that a trouble is not so or is over."""
    labels = _labels_of_trouble()
    return [
        (mark.start, mark.end)
        for mark in marked.marks()
        if (mark.label == "fine" and mark.stance == "stated")
        or (mark.label in labels and mark.stance in ("denied", "lifted"))
    ]


def _after_denials(marked: Marked) -> Iterator[Span]:
    """Yield the unmarked words that run on from a denial. In 没找到漏洞的进口, it is not the leak that is denied."""
    marks, ends = marked.marks(), [clause.end for clause in clauses(marked.text)]
    for mark in (mark for mark in marks if mark.stance == "denied"):
        end = next(own for own in ends if own >= mark.end)
        is_last = not any(mark.end <= other.start < end for other in marks)
        if is_last and len(units(without_tail(marked.text[mark.end : end]))) > 1:
            yield mark.end, end


def left_over(marked: Marked, names: Sequence[Span]) -> list[Span]:
    """Return the clauses that are not surely fine, over, or mere routine. Any one of them bars an all-clear.

    The lexicon checks the reader: a sign of trouble in what it passed over as routine is left over too.
    """
    readings = (
        marked.chances((UNMARKED, "at")),
        marked.chances(("fine",), ("stated", "denied", "lifted", "past")),
        marked.chances(_labels_of_trouble(), _OVER),
    )
    harmless = dict(zip(marked.tokens, map(sum, zip(*readings, strict=True)), strict=True))
    words = {token: chance for token, chance in harmless.items() if token.word.isalnum()}
    doubts = [token[:2] for token, chance in words.items() if chance < _EACH_WORD_HARMLESS]
    for start, end, _ in clauses(marked.text):
        own = [chance for token, chance in words.items() if start <= token.start < end]
        if own and fmean(own) < _SURELY_HARMLESS:
            doubts.append((start, end))
    accounted_for = [(mark.start, mark.end) for mark in marked.marks() if mark.label != "at"]
    doubts += [word[:2] for word in lexicon().signs_in(marked.text) if not _overlaps(*word[:2], accounted_for)]
    doubts += [found.span() for found in _A_RESERVATION.finditer(fold(marked.text))]
    doubts += _after_denials(marked)
    doubts = [doubt for doubt in doubts if not _is_within(*doubt, names)]
    return [(start, end) for start, end, _ in clauses(marked.text) if _overlaps(start, end, doubts)]
