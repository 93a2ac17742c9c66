"""What an incident's description says: its hazards, its places and its facts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from headworks.emergency.response.checking import with_named_tolls, with_plain_stances
from headworks.emergency.response.facts import Fact, facts_of, unmarked_facts
from headworks.emergency.response.terms import Term, terms_of
from headworks.emergency.response.vocabulary import hazard_phrases, phrases
from headworks.reading.places import Named, places_in
from headworks.reading.reader import Marked, read
from headworks.text.folding import fold

# The reader is believed alone from this probability, and from the lower one beside a word of the lexicon.
_LIKELY, _LIKELY_BESIDE_A_WORD = 0.5, 0.1
_WEIGHT_OF_A_SIGN, _MORE_THAN_A_GUESS = 0.35, 0.4


@dataclass(frozen=True)
class Incident:
    """`text` is folded, and has only what the description states or expects.

    `hazards` weigh from 0 to a little over 1, and `said` has the words that named each. `is_idle` if the reader
    finds it to be of no emergency at all. What is `unmarked` counts only where a criterion has like words.
    """

    text: str
    hazards: Mapping[str, float]
    said: Mapping[str, tuple[str, ...]]
    is_idle: bool
    places: tuple[Named, ...]
    terms: tuple[Term, ...]
    facts: tuple[Fact, ...]
    unmarked: tuple[Fact, ...]
    cues: frozenset[str]

    @property
    def is_pretended(self) -> bool:
        """Whether all that it tells of is supposed, as in a drill, or is of another time."""
        happenings = [term for term in self.terms if term.is_a_head or term.sort == "hazard"]
        return bool(happenings) and all(term.stance in ("supposed", "past") for term in happenings)


def _asserted(text: str, terms: Sequence[Term]) -> str:
    letters = list(fold(text))
    for term in terms:
        if term.stance not in ("stated", "forecast"):
            letters[term.start : term.end] = " " * (term.end - term.start)
    return "".join(letters)


def _hazards(marked: Marked, asserted: str) -> tuple[dict[str, float], dict[str, tuple[str, ...]]]:
    """The reader says which hazards it is of. The lexicon has those that a user added, and the words to cite."""
    named, said = Counter[str](), dict[str, tuple[str, ...]]()
    for start, end, labels in hazard_phrases().find_longest_first(asserted):
        for label in sorted(labels):
            hazard = label.lstrip("?")
            named[hazard] = max(named[hazard], 1 if label == hazard else 0)
            said[hazard] = tuple(dict.fromkeys((*said.get(hazard, ()), asserted[start:end])))
    weights = {}
    for hazard in dict.fromkeys((*marked.topics, *named)):
        chance = marked.topics.get(hazard, named[hazard])
        if chance >= (_LIKELY_BESIDE_A_WORD if named[hazard] else _LIKELY):
            weights[hazard] = 0.7 + 0.3 * chance + 0.1 * named[hazard]
        elif hazard in named:
            weights[hazard] = 2 * _WEIGHT_OF_A_SIGN if named[hazard] else _WEIGHT_OF_A_SIGN
    return weights, {hazard: said.get(hazard, ()) for hazard in weights}


def read_incident(text: str) -> Incident:
    marked = with_plain_stances(read("incident", text))
    guesses = [mark for mark in marked.marks() if mark.chances[mark.label] < _MORE_THAN_A_GUESS]
    sure = [term for term in terms_of(marked) if not any(own.start == term.start for own in guesses)]
    terms = tuple(with_named_tolls(text, sure))
    asserted, facts = _asserted(text, terms), tuple(facts_of(text, terms))
    hazards, said = _hazards(marked, asserted)
    is_idle = max(hazards.values(), default=0) <= 2 * _WEIGHT_OF_A_SIGN
    places, unmarked = tuple(places_in(text)), tuple(unmarked_facts(text, terms))
    return Incident(asserted, hazards, said, is_idle, places, terms, facts, unmarked, phrases("cues").labels_in(text))
