"""The troubles that a note reports, from the trained reader's marks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from headworks.emergency.lexicon import lexicon, parts_in
from headworks.reading.reader import Mark, Marked
from headworks.reading.sentences import clauses
from headworks.reading.stance import Stance, plain_assertions, plain_denials, with_nothing_to_deny_them
from headworks.text.folding import fold
from headworks.text.phrases import Phrase

Span = tuple[int, int]
# The reader's labels for trouble that is of no hazard: any other, danger to people, and a reading that may matter
OTHER, PERSON, READING = "other", "person", "reading"
_TO_ACT_ON: tuple[Stance, ...] = ("stated", "quoted", "forecast")
# A clause that was not marked is trouble if this many of its tokens are, each with this probability.
_TOKENS_OF_A_TROUBLE, _LIKELY_TROUBLE = 2, 0.5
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


def labels_of_trouble() -> set[str]:
    return {*lexicon().hazards, OTHER, PERSON, READING}


def overlaps(start: int, end: int, spans: Sequence[Span]) -> bool:
    return any(left < end and start < right for left, right in spans)


def is_within(start: int, end: int, spans: Sequence[Span]) -> bool:
    return any(left <= start and end <= right for left, right in spans)


def _added_hazards(text: str, marked: Marked) -> frozenset[str]:
    """Return the text's hazards that a user added, or that a user's own signs show. The reader knows neither."""
    found = lexicon().shown_in(text) | lexicon().named_in(text)
    return found if lexicon().added_signs.find(text) else found - set(marked.labels)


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
    # To the reader, a user's own word for a trouble may be mere chat.
    marks = [mark for mark in marks if mark.label != "chat" or not _added_hazards(mark.text, marked)]
    taken = [(mark.start, mark.end) for mark in marks if mark.label not in ("at", "elsewhere")]
    chances = dict(zip(marked.tokens, marked.chances(labels_of_trouble()), strict=True))
    for start, end, text in clauses(marked.text):
        own = [token for token in marked.tokens if start <= token.start < end]
        likely = [token for token in own if chances[token] > _LIKELY_TROUBLE and not overlaps(*token[:2], names)]
        is_named = any(start <= left < end and not overlaps(left, right, names) for left, right in events)
        if not own or overlaps(start, end, taken):
            continue
        if len(likely) >= _TOKENS_OF_A_TROUBLE:
            yield marked.mark_at(likely[0].start, likely[-1].end)
        elif is_named or _added_hazards(text, marked):
            yield marked.mark_at(start, end)


def with_plain_stances(marked: Marked, names: Sequence[Span]) -> Marked:
    """Settle by form what the reader may lose along a clause: 未见渗水、裂缝, 无裂缝有管涌. `names` are of works."""
    words = [*lexicon().signs_in(marked.text), *lexicon().names.find(marked.text)]
    troubles, labels = [word[:2] for word in words if not overlaps(*word[:2], names)], labels_of_trouble()
    doubted = [span for span in troubles if marked.mark_at(*span).stance in ("denied", "supposed")]
    denied = [(mark.start, mark.end) for mark in marked.marks() if mark.label in labels and mark.stance == "denied"]
    undenied = with_nothing_to_deny_them(marked.text, denied, [start for start, _ in troubles])
    asserted = [*plain_assertions(marked.text, doubted), *undenied]
    marked = marked.with_stance("stated", asserted, labels)
    return marked.with_stance("denied", list(plain_denials(marked.text, troubles)), labels)


def _is_refuted(mark: Mark, marks: Sequence[Mark]) -> bool:
    """Whether it is hearsay that the note goes on to deny: 群众说漏水，查了，不漏."""
    later = {own.label for own in marks if own.start > mark.start and own.stance == "denied"}
    return mark.stance == "quoted" and mark.label in later


def troubles_in(marked: Marked, names: Sequence[Span], events: Sequence[Span]) -> list[Trouble]:
    """Return those to act on, in order. `names` are of works, such as 冰窖沟, and `events` are the manuals' own."""
    marks, labels = marked.marks(), labels_of_trouble()
    found = [mark for mark in marks if mark.label in labels and not is_within(mark.start, mark.end, names)]
    found += _passed_over(marked, marks, events, names)
    found = [mark for mark in found if mark.stance in _TO_ACT_ON and not _is_refuted(mark, marks)]
    return [_trouble(mark, marked) for mark in sorted(found, key=lambda mark: mark.start)]


def refuted(marked: Marked) -> list[Span]:
    marks = marked.marks()
    return [(mark.start, mark.end) for mark in marks if _is_refuted(mark, marks)]


def withdrawn(marked: Marked) -> list[Trouble]:
    """Return the troubles that the note takes back, or takes back from the place where it first put them."""
    labels = labels_of_trouble()
    return [_trouble(mark, marked) for mark in marked.marks() if mark.label in labels and mark.stance == "corrected"]
