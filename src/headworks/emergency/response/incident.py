"""What an incident's description says: its hazards, its places and its facts."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import digits

from headworks.emergency.response.facts import Fact, facts_of, unmarked_facts
from headworks.emergency.response.terms import WORKS, Term, terms_of
from headworks.emergency.response.vocabulary import data, hazard_phrases, phrases
from headworks.reading.places import Named, places_in
from headworks.reading.reader import Marked, read
from headworks.reading.stance import plain_denials, plain_hearsay
from headworks.text.folding import fold

# The reader is believed alone from this probability, and from the lower one beside a word of the lexicon.
_LIKELY, _LIKELY_BESIDE_A_WORD = 0.5, 0.1
# Water that is under a mark has not reached it: 在警戒以下, 仍低于设计水位.
_BELOW = re.compile("以下$|(?<![不未])低于")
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


def _with_plain_stances(marked: Marked) -> Marked:
    """The reader may lose a denial along a list (未发现水库溃坝或重大险情), and a 网传 among other figures."""
    rumours, stated = list(plain_hearsay(marked.text)), [mark for mark in marked.marks() if mark.stance == "stated"]
    rumoured = [(mark.start, mark.end) for mark in stated if any(start <= mark.start < end for start, end in rumours)]
    marked = marked.with_stance("quoted", rumoured, marked.labels)
    events = [label for label in marked.labels if label.rstrip(digits) in data()["events"]]
    named = [(mark.start, mark.end) for mark in marked.marks() if mark.label.startswith(("danger", *WORKS))]
    below = [(mark.start, mark.end) for mark in stated if mark.label.startswith("stage") and _BELOW.search(mark.text)]
    return marked.with_stance("denied", [*plain_denials(marked.text, named), *below], events)


def read_incident(text: str) -> Incident:
    marked = _with_plain_stances(read("incident", text))
    guesses = [mark for mark in marked.marks() if mark.chances[mark.label] < _MORE_THAN_A_GUESS]
    terms = tuple(term for term in terms_of(marked) if not any(own.start == term.start for own in guesses))
    asserted, facts = _asserted(text, terms), tuple(facts_of(text, terms))
    hazards, said = _hazards(marked, asserted)
    is_idle = max(hazards.values(), default=0) <= 2 * _WEIGHT_OF_A_SIGN
    places, unmarked = tuple(places_in(text)), tuple(unmarked_facts(text, terms))
    return Incident(asserted, hazards, said, is_idle, places, terms, facts, unmarked, phrases("cues").labels_in(text))
