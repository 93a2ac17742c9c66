"""The passage of a report that a clause most likely bears on, for a person to read beside it."""

from collections import Counter, defaultdict
from functools import cache
from itertools import islice
from math import log
from typing import NamedTuple

from headworks.compliance.sheet.data_sheet import DataSheet
from headworks.compliance.sheet.entries import Entry, Place
from headworks.compliance.terms import wording

# A pair of characters that more passages have than this tells little, and would take long to count.
_MOST_PASSAGES, _FEWEST_SHARED, _KEPT = 200, 2, 12
_OF_ANOTHER_STRUCTURE = 0.6


class Passage(NamedTuple):
    """`share` is how much of the words' weight it has, from 0 to 1."""

    entry: Entry
    share: float


def _keys(text: str) -> frozenset[str]:
    said = wording(text)
    return said.pairs | (said.features if text.isascii() else said.features - said.words)


class Passages:
    def __init__(self, sheet: DataSheet) -> None:
        self._entries: dict[Place, list[Entry]] = defaultdict(list)
        places: dict[str, dict[Place, None]] = defaultdict(dict)
        for entry in sheet.clauses:
            self._entries[entry.place].append(entry)
            for key in _keys(entry.clause):
                places[key][entry.place] = None
        self._by_key = {key: list(own) for key, own in places.items()}
        self._ranked = cache(self._rank)

    def _rank(self, words: str) -> list[tuple[Place, float]]:
        weights, shared, total = defaultdict[Place, float](float), Counter[Place](), 0.0
        for key in sorted(keys := _keys(words)):
            having = self._by_key.get(key, [])
            total += (weight := log(1 + _MOST_PASSAGES / max(len(having), 2)))
            for place in having if len(having) <= _MOST_PASSAGES else ():
                weights[place] += weight
                shared[place] += 1
        enough = [place for place in weights if shared[place] >= min(_FEWEST_SHARED, len(keys))]
        return [(place, weights[place] / total) for place in sorted(enough, key=lambda own: -weights[own])[:_KEPT]]

    def places(self, words: str) -> list[Place]:
        """Return the sentences and rows that share the rarest words with a phrase, or else have it as typed."""
        typed = (place for place, entries in self._entries.items() if any(words in own.clause for own in entries))
        return list(dict.fromkeys((*islice(typed, _KEPT), *(place for place, _ in self._ranked(words)))))

    def likeliest(self, words: str, structure: str = "") -> Passage | None:
        """Return the passage that shares the rarest words with a phrase. One of another structure counts for less."""
        found = []
        for place, share in self._ranked(words):
            own = [entry for entry in self._entries[place] if entry.structure in ("", structure) or not structure]
            found.append(
                Passage(own[0], share) if own else Passage(self._entries[place][0], share * _OF_ANOTHER_STRUCTURE)
            )
        return max(found, key=lambda own: own.share, default=None)
