"""Finding the entries of a word list in a text, in time linear in the text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import product
from string import ascii_letters
from typing import NamedTuple

from headworks.text.folding import fold

_CHOICE = re.compile(r"\{([^{}]*)\}")


class Phrase(NamedTuple):
    start: int
    end: int
    labels: frozenset[str]

    def shifted(self, by: int) -> "Phrase":
        return Phrase(self.start + by, self.end + by, self.labels)


def expand(entry: str) -> list[str]:
    """The phrases that an entry with choices in braces stands for.

    >>> expand("{关,落}不下")
    ['关不下', '落不下']
    """
    if "{" not in entry:
        return [entry]
    choices = [part.split(",") if index % 2 else [part] for index, part in enumerate(_CHOICE.split(entry))]
    return ["".join(parts) for parts in product(*choices)]


def inside_word(text: str, at: int) -> bool:
    """Whether a cut here would split a Latin word."""
    return 0 < at < len(text) and text[at - 1] in ascii_letters and text[at] in ascii_letters


class Phrases:
    """Labelled phrases. Matching ignores case and width, and never cuts a Latin word."""

    def __init__(self, entries: Mapping[str, Iterable[str]]) -> None:
        labels: dict[str, set[str]] = defaultdict(set)
        for label, group in entries.items():
            for entry in group:
                for phrase in expand(fold(entry)):
                    labels[phrase].add(label)
        labels.pop("", None)
        self._labels = labels
        lengths: dict[str, set[int]] = defaultdict(set)
        for phrase in labels:
            lengths[phrase[0]].add(len(phrase))
        self._lengths = {first: sorted(sizes, reverse=True) for first, sizes in lengths.items()}

    @cached_property
    def _openings(self) -> frozenset[str]:
        return frozenset(phrase[:end] for phrase in self._labels for end in range(1, len(phrase) + 1))

    def _starting_at(self, folded: str, start: int) -> Iterator[Phrase]:
        for length in self._lengths.get(folded[start], ()):
            end = start + length
            labels = self._labels.get(folded[start:end]) if end <= len(folded) else None
            if labels and not inside_word(folded, start) and not inside_word(folded, end):
                yield Phrase(start, end, frozenset(labels))

    def find(self, text: str) -> list[Phrase]:
        """The longest matches from left to right; none overlaps another."""
        folded, found, at = fold(text), [], 0
        while at < len(folded):
            phrase = next(self._starting_at(folded, at), None) if folded[at] in self._lengths else None
            if phrase:
                found.append(phrase)
            at = phrase.end if phrase else at + 1
        return found

    def find_overlapping(self, text: str) -> list[Phrase]:
        """Every match that does not lie wholly inside a longer one."""
        folded, found, reached = fold(text), [], 0
        for at in range(len(folded)):
            phrase = next(self._starting_at(folded, at), None)
            if phrase and phrase.end > reached:
                found.append(phrase)
                reached = phrase.end
        return found

    def find_longest_first(self, text: str) -> list[Phrase]:
        """Where matches overlap, the longer is read, even if it starts later: 一点[反应都没有], not 一[点反]应."""
        folded, taken, found = fold(text), set[int](), []
        labels, openings, size = self._labels, self._openings, len(folded)
        matches = []
        for at, piece in enumerate(folded):
            # Shortest first, for as long as some phrase goes on like this.
            if piece not in openings or (piece in ascii_letters and at and folded[at - 1] in ascii_letters):
                continue
            end = at + 1
            while piece in openings and end <= size:
                if piece in labels and not (piece[-1] in ascii_letters and inside_word(folded, end)):
                    matches.append((at - end, at, piece))
                end += 1
                piece = folded[at:end]
        for length, at, piece in sorted(matches):
            if taken.isdisjoint(span := range(at, at - length)):
                taken.update(span)
                found.append(Phrase(at, at - length, frozenset(labels[piece])))
        return sorted(found)

    def labels_in(self, text: str) -> frozenset[str]:
        return frozenset(label for phrase in self.find(text) for label in phrase.labels)
