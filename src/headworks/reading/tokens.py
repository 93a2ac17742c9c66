"""A text as the trained reader takes it: Chinese by the character, and English and digits by the run."""

import re
from typing import NamedTuple

from headworks.text.folding import fold

# Dictated Chinese has spaces where it would have commas, so those are tokens too.
_TOKEN = re.compile(r"[a-z]+|[0-9]+|\n|(?<=[^\x00-\x7f]) +(?=[^\x00-\x7f])|\S")
_LETTERS_OF_A_STEM, _MOST_DIGITS = 6, 6


class Token(NamedTuple):
    start: int
    end: int
    word: str


def tokens(text: str) -> list[Token]:
    """Cut a text, keeping offsets into it.

    >>> [token.word for token in tokens("K15 渗水 管涌")]
    ['k', '15', '渗', '水', '_', '管', '涌']
    """
    found = _TOKEN.finditer(fold(text))
    return [Token(*own.span(), own[0].replace("\n", "。").strip() or "_") for own in found]


def entry_of(word: str) -> str:
    """Return the vocabulary's entry for a word. Numbers of one length share one, so that none is learnt by heart.

    >>> [entry_of(word) for word in ("evacuated", "2", "18", "35")]
    ['evacua', '2', '00', '00']
    """
    if word.isascii() and word.isdecimal() and len(word) > 1:
        return "0" * min(len(word), _MOST_DIGITS)
    return word[:_LETTERS_OF_A_STEM]
