"""How far a description says what a criterion does, where the reader has no label for it and only words can tell."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, takewhile
from statistics import fmean

import rjieba

from headworks.emergency.response.vocabulary import BETWEEN_CHOICES, content_words, words_in_order
from headworks.text.folding import fold, is_chinese

_WEIGHT_NEARBY = 0.75

Words = tuple[str, ...]
Choice = tuple[Words, ...]
"""Any one of these will do."""


@lru_cache(maxsize=8192)
def _is_a_verb(word: str) -> bool:
    return any(tag.startswith("v") for _, tag in rjieba.tag(word))


def _length_of_item(words: Sequence[str]) -> int:
    """Return how many of the words that lead away from a 或 are its item: one verb, or the nouns up to a verb."""
    return len(list(takewhile(lambda word: not _is_a_verb(word), words))) or 1


@lru_cache(maxsize=8192)
def choices_in(wanted: str) -> tuple[Choice, ...]:
    """Return what a criterion's words ask for, in order.

    >>> choices_in("洪水进入村庄或学校")
    ((('洪水',),), (('进入',),), (('村庄',), ('学校',)))
    """
    runs = [own for run in BETWEEN_CHOICES.split(fold(wanted)) if (own := words_in_order(run))]
    choices: list[list[Words]] = []
    for number, words in enumerate(runs):
        if number:
            length = _length_of_item(words)
            choices[-1].append(words[:length])
            words = words[length:]
        is_last = number == len(runs) - 1
        end = len(words) if is_last else len(words) - _length_of_item(words[::-1])
        choices += [[(word,)] for word in words[:end]]
        if words and not is_last:
            choices.append([words[end:]])
    return tuple(dict.fromkeys(map(tuple, choices)))


def verbs_of(wanted: str) -> Sequence[Choice]:
    """Return the choices that say what happens: the last verb with any just before it, as in 停止取水."""
    choices = choices_in(wanted)
    runs = groupby(choices, lambda choice: all(_is_a_verb(words[0]) for words in choice))
    return [choices[-1:], *(tuple(run)[-2:] for are_verbs, run in runs if are_verbs)][-1]


def _share_of_word(word: str, said: str) -> float:
    if word in said or word in content_words(said):
        return 1
    return len(set(word) & set(said)) / len(set(word)) if is_chinese(word) else 0


def share_said(choice: Choice, said: str) -> float:
    """Return how much of a choice a folded text has. A synonym is the word, and some of its characters are a part."""
    return max(fmean(_share_of_word(word, said) for word in words) for words in choice)


def likeness(wanted: str, said: str, nearby: str = "") -> float:
    """Return the share of the wanted words that a folded text has. One that is only `nearby` counts for less."""
    shares = [max(share_said(own, said), _WEIGHT_NEARBY * share_said(own, nearby)) for own in choices_in(wanted)]
    return fmean(shares or [0])
