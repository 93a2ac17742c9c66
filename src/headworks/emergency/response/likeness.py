"""How far a description says what a criterion does, where the reader has no label for it and only words can tell."""

from collections.abc import Iterator
from functools import lru_cache

import rjieba

from headworks.emergency.response.vocabulary import BETWEEN_CHOICES, content_words, words_in_order
from headworks.text.folding import fold, is_chinese

_WEIGHT_NEARBY = 0.75

Choice = tuple[str, ...]
"""Words of which any one will do."""


@lru_cache(maxsize=8192)
def choices_in(wanted: str) -> tuple[Choice, ...]:
    """Return what a criterion's words ask for, in order. The words on either side of a 或 are one choice.

    >>> choices_in("渠道衬砌塌陷、隆起或滑落")
    (('渠道',), ('衬砌',), ('垮塌', '隆起', '滑坡'))
    """

    def grouped() -> Iterator[Choice]:
        items = [own for item in BETWEEN_CHOICES.split(fold(wanted)) if (own := words_in_order(item))]
        if len(items) < 2:
            yield from ((word,) for item in items for word in item)
            return
        first, *middle, last = items
        yield from ((word,) for word in first[:-1])
        yield first[-1], *(word for item in middle for word in item), last[0]
        yield from ((word,) for word in last[1:])

    return tuple(dict.fromkeys(grouped()))


def verb_of(wanted: str) -> Choice:
    """Return the choice that says what happens: the last that has a verb, or else the last of all."""
    choices = choices_in(wanted)
    verbs = [own for own in choices if any(tag.startswith("v") for word in own for _, tag in rjieba.tag(word))]
    return (verbs or choices)[-1]


def share_said(choice: Choice, said: str) -> float:
    """Return 1 if a folded text has one of these words or a synonym, and otherwise the most of any one's characters."""
    if any(word in said or word in content_words(said) for word in choice):
        return 1
    return max(len(set(word) & set(said)) / len(set(word)) if is_chinese(word) else 0 for word in choice)


def likeness(wanted: str, said: str, nearby: str = "") -> float:
    """Return the share of the wanted words that a folded text has. One that is only `nearby` counts for less."""
    shares = [max(share_said(own, said), _WEIGHT_NEARBY * share_said(own, nearby)) for own in choices_in(wanted)]
    return sum(shares) / max(len(shares), 1)
