"""Where sentences and clauses end, in Chinese and in English."""

import re
from itertools import pairwise
from typing import NamedTuple

# A full stop ends a sentence only before a space, and not in "No. 3" or "El. 45.2".
_FULL_STOP = r"(?<!\b[Nn]o)(?<!\b[Ee]l)(?<!\bEL)(?<!\b[Ff]ig)(?<!\be\.g)(?<!\bi\.e)(?<![Aa]pprox)\.(?=\s|$)"
_SENTENCE_END = rf"(?:[。！？!?\n]|{_FULL_STOP})+[”’」]?"
# The comma of 1,200 ends nothing. Dictated Chinese has spaces where it would have commas.
_PAUSE = r"[，…]|(?<!\d),|,(?!\d{3}(?!\d))|(?<=[一-鿿])[ 　]+(?=[一-鿿])"
_SENTENCES = re.compile(_SENTENCE_END)
_STATEMENTS = re.compile(f"{_SENTENCE_END}|[;；]")
_CLAUSES = re.compile(f"{_SENTENCE_END}|[;；]|{_PAUSE}")


class Stretch(NamedTuple):
    """A part of a text, with the mark that ends it and without the white space around it."""

    start: int
    end: int
    text: str


def _cut(text: str, ends: re.Pattern[str]) -> list[Stretch]:
    found = []
    for start, end in pairwise((0, *(mark.end() for mark in ends.finditer(text)), len(text))):
        if words := text[start:end].strip():
            first = text.index(words, start)
            found.append(Stretch(first, first + len(words), words))
    return found


def sentences(text: str) -> list[Stretch]:
    """Cut a text into sentences.

    >>> [own.text for own in sentences("Gate No. 3 is 2.5 m wide. 正常。")]
    ['Gate No. 3 is 2.5 m wide.', '正常。']
    """
    return _cut(text, _SENTENCES)


def statements(text: str) -> list[Stretch]:
    """Cut a text at the ends of sentences and at semicolons."""
    return _cut(text, _STATEMENTS)


def clauses(text: str) -> list[Stretch]:
    """Cut a text wherever a reader would pause."""
    return _cut(text, _CLAUSES)
