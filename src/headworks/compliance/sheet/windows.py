"""A paragraph under its headings, cut into the stretches that the report reader takes at once."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from headworks.compliance.standard.network import AFTER_THE_LEAD_IN, OPENING
from headworks.reading.numbers import WrittenQuantity
from headworks.reading.tokens import Token, tokens

Numbers = NDArray[np.int64]
MOST_HEADINGS, _TOKENS_OF_A_HEADING = 3, 18
_MOST_TOKENS, _TOKENS_REPEATED = 260, 70
_HEADING_NUMBER = re.compile(
    r"^(?:第.{1,3}[章节篇]|\d[\d.]*(?![\d.]*[号#+])|[一二三四五六七八九十]+、|[(（].{1,2}[)）])\s*"
)
_STOPS, _COMMAS, _IN_A_LIST = frozenset("。;"), frozenset("。;,:"), frozenset(("、", "和", "及", "与", "/", "and"))
_DISTANCES = np.array([1, 2, 3, 4, 5, 6, 8, 11, 15, 20, 28, 40, 60, 90, 130])
# How far each count of what lies between two tokens is told apart: commas, stops, numbers, and places in a list.
_REACHES = (5, 3, 5, 2)
_STARTS = list(accumulate((2 * len(_DISTANCES) + 2 + MOST_HEADINGS, *(2 * reach + 1 for reach in _REACHES))))
CLUES = _STARTS[-1]


@dataclass(frozen=True)
class Window:
    """`sources` has the text that each token is of. Those before `first` are headings, or were read before."""

    tokens: tuple[Token, ...]
    sources: tuple[str, ...]
    heading_depths: tuple[int, ...]
    first: int

    @property
    def words(self) -> list[str]:
        return [token.word for token in self.tokens]

    def stretch(self, start: int, end: int) -> tuple[int, int] | None:
        """Return the first token of some words of the paragraph, and the one after their last."""
        own = (n for n in range(self.first, len(self.tokens)) if self.tokens[n].start < end)
        inside = [n for n in own if start < self.tokens[n].end]
        return (inside[0], inside[-1] + 1) if inside and self.tokens[inside[0]].start <= start else None

    def clues(self, anchors: Sequence[tuple[int, int]], numbers: Sequence[tuple[int, int]]) -> Numbers:
        """Return, for each anchor and each token, the indices of the clues to how the two stand to each other."""
        words, places = self.words, np.arange(len(self.tokens))
        starts, ends = np.array(anchors).T[:, :, None]
        ahead = np.where(places < starts, places - starts, np.maximum(places - ends + 1, 0))
        distance = np.sign(ahead) * np.searchsorted(_DISTANCES, np.abs(ahead), "right") + len(_DISTANCES)
        depths = np.array([*self.heading_depths, *[0] * (len(words) - len(self.heading_depths))])
        counts = (
            np.cumsum([word in _COMMAS for word in words]),
            np.cumsum([word in _STOPS or word == "." for word in _without_decimal_points(words)]),
            np.cumsum(np.isin(places, [start for start, _ in numbers])),
            np.array(list(accumulate(words, _place_in_a_list, initial=0))[1:]),
        )
        between = (
            start + reach + np.clip(count - count[starts], -reach, reach)
            for start, reach, count in zip(_STARTS, _REACHES, counts, strict=False)
        )
        return np.stack([np.where(depths, 2 * len(_DISTANCES) + depths, distance), *between], axis=2)


def _without_decimal_points(words: Sequence[str]) -> list[str]:
    following = (*words[1:], "")
    return ["" if word == "." and after.isdecimal() else word for word, after in zip(words, following, strict=True)]


def _place_in_a_list(place: int, word: str) -> int:
    """In 底板、闸墩分别为1m、2m, the second name and the second number have the same place."""
    if word in _COMMAS or word in ("为", "别", "次", "are"):
        return 0
    return place + 1 if word in _IN_A_LIST else place


def _cut(found: Sequence[Token], start: int, most: int) -> int:
    """Return where a window ends: after the last stop that fits, or else after the last comma."""
    if len(found) - start <= most:
        return len(found)
    for marks in (_STOPS, _COMMAS):
        if ends := [n + 1 for n in range(start + most // 3, start + most) if found[n].word in marks]:
            return ends[-1]
    return start + most


def windows(text: str, headings: Sequence[str]) -> Iterator[Window]:
    lead: list[tuple[Token, str, int]] = []
    kept = [_HEADING_NUMBER.sub("", own) for own in headings[-MOST_HEADINGS:]]
    for n, heading in enumerate(kept):
        own = (Token(0, 0, OPENING), *tokens(heading)[-_TOKENS_OF_A_HEADING:])
        lead += [(token, heading, len(kept) - n) for token in own]
    lead += [(Token(0, 0, word), "", MOST_HEADINGS + 1) for word in ([] if lead else [OPENING]) + [AFTER_THE_LEAD_IN]]
    found, start = tokens(text), 0
    while start < len(found):
        repeated = min(start, _TOKENS_REPEATED)
        end = _cut(found, start, _MOST_TOKENS - repeated)
        body = found[start - repeated : end]
        yield Window(
            (*(token for token, _, _ in lead), *body),
            (*(source for _, source, _ in lead), *[text] * len(body)),
            tuple(depth for _, _, depth in lead),
            len(lead) + repeated,
        )
        start = end


def numbers_in(window: Window, amounts: Sequence[WrittenQuantity]) -> dict[tuple[int, int], WrittenQuantity]:
    """Return the amounts of a paragraph that begin in a window, by their tokens."""
    start, end = window.tokens[window.first].start, window.tokens[-1].end
    inside = (own for own in amounts if start <= own.start < end)
    return {stretch: own for own in inside if (stretch := window.stretch(own.start, own.end))}
