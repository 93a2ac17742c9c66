"""The words of incidents and plans, as phrases to find."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import rjieba

from headworks.messages import Wording
from headworks.text import knowledge
from headworks.text.phrases import Phrases

BETWEEN_CHOICES = re.compile("、|或者?|等(?![级待候])| or ")


@cache
def data() -> dict[str, Any]:
    return knowledge.load("headworks.emergency.response", "incidents")


@cache
def hazard_phrases() -> Phrases:
    """Labelled by the hazard, with a "?" before it where the phrase is only a sign."""
    hazards = data()["hazards"].items()
    names = {key: knowledge.words(entry["names"]) for key, entry in hazards}
    return Phrases(names | {f"?{key}": knowledge.words(entry.get("signs", [])) for key, entry in hazards})


@lru_cache(maxsize=8192)
def hazards_named(text: str) -> frozenset[str]:
    return frozenset(label for label in hazard_phrases().labels_in(text) if label[0] != "?")


def name_of(table: str, key: str) -> Wording:
    entry = data()[table].get(key, {"zh": key, "en": key})
    return Wording(entry["zh"], entry["en"])


@cache
def phrases(table: str) -> Phrases:
    """The "subjects", "works", "counted", "patrol" or "cues", labelled by key."""
    return Phrases({key: knowledge.words(entry) for key, entry in data()[table].items()})


def great_rivers() -> set[str]:
    return set(knowledge.words(data()["rivers"]["great"]))


@cache
def _steps() -> Phrases:
    scales = data()["scales"].items()
    return Phrases({f"{scale} {n}": knowledge.words(own) for scale, e in scales for n, own in enumerate(e["steps"])})


@cache
def _spelt(sort: str) -> Phrases:
    return Phrases({str(rank): knowledge.words(own) for rank, own in enumerate(data()["spelt"].get(sort, ()), 1)})


def ranks_spelt(sort: str, text: str) -> set[int]:
    """Return the steps of a sort that a text names outright, as 橙色 does a warning's."""
    return {int(rank) for found in _spelt(sort).find_longest_first(text) for rank in found.labels}


def steps_in(text: str) -> list[tuple[str, int]]:
    """Return the scale and the rank of each word that stands on a scale, such as 人口密集."""
    labels = (label.split() for found in _steps().find_longest_first(text) for label in found.labels)
    return [(scale, int(rank)) for scale, rank in labels]


@cache
def _synonyms() -> Phrases:
    groups = [knowledge.words(group) for group in data()["synonyms"]["words"]]
    return Phrases({group[0]: group for group in groups})


@cache
def _empty() -> frozenset[str]:
    return frozenset(knowledge.words(data()["synonyms"]["empty"]))


def _cut(folded: str) -> Iterator[str]:
    for run in re.findall("[一-鿿]+|[a-z]{3,}", folded):
        yield from [run.removesuffix("s")] if run.isascii() else (word for word in rjieba.cut(run) if len(word) > 1)


def words_in_order(folded: str) -> tuple[str, ...]:
    """Return the words that bear the sense, each as the first of its synonyms.

    >>> words_in_order("发生通讯大范围瘫痪")
    ('通信', '大面积', '中断')
    """
    folded = re.sub(r"(?<=\d)以上|(?<=\d)(?:以上)?[个座条]", " ", folded)
    words, at = [], 0
    for phrase in _synonyms().find_longest_first(folded):
        words += [*_cut(folded[at : phrase.start]), min(phrase.labels)]
        at = phrase.end
    return tuple(word for word in (*words, *_cut(folded[at:])) if word not in _empty())


@lru_cache(maxsize=8192)
def content_words(folded: str) -> frozenset[str]:
    return frozenset(words_in_order(folded))


def subject_words(folded: str) -> frozenset[str]:
    """Without the words that every plan has, such as those for its casualties."""
    general = set(knowledge.words(data()["synonyms"]["general"]))
    return content_words(folded) - general
