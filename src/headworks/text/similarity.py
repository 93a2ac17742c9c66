"""How alike two names are, by their characters and by their sound."""

import re
from collections.abc import Set
from functools import cache

from headworks.text.folding import fold

_UNIT = re.compile(r"[一-鿿]|[a-z]+|\d+")
# Sounds that speakers and input methods confuse: zh and z, ing and in, l and n.
_BLURRED = re.compile(r"(?<=[zcs])h|(?<=n)g$")
_INITIAL = re.compile(r"^[^aeiouv]+")


def units(text: str) -> list[str]:
    """Chinese characters, Latin words and numbers, without punctuation."""
    return _UNIT.findall(fold(text))


def jaccard(first: Set[str], second: Set[str]) -> float:
    return len(first & second) / len(first | second) if first and second else 0.0


def name_similarity(first: str, second: str) -> float:
    return jaccard(set(units(first)), set(units(second)))


@cache
def _readings(character: str) -> frozenset[str]:
    from pypinyin import Style, pinyin

    readings = pinyin(character, style=Style.NORMAL, heteronym=True)[0]
    return frozenset(_BLURRED.sub("", re.sub("^n", "l", reading)) for reading in readings)


def sound_alike(first: str, second: str) -> bool:
    """Whether a pinyin keyboard would offer one character for the other.

    >>> sound_alike("凌", "林"), sound_alike("白", "黑")
    (True, False)
    """
    return not _readings(first).isdisjoint(_readings(second))


def rhyme(first: str, second: str) -> bool:
    """Whether two characters rhyme, as those that share a component and are misread for each other tend to."""
    finals = [{_INITIAL.sub("", reading) for reading in _readings(character)} for character in (first, second)]
    return not finals[0].isdisjoint(finals[1])
