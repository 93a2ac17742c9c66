"""Which hazards a description is of: by the lexicon's words, and by a small classifier where those mislead or fail."""

import math
import re
from collections import Counter
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from headworks.emergency.response.vocabulary import hazard_phrases
from headworks.learning.table import Table
from headworks.text.folding import is_chinese

NONE, BIAS, MODEL_FILE = "none", "#", "hazards.weights"
_A_SIGN = 0.35
_DENIED = re.compile(
    r"(?:没有?|未|无|不是|不涉及|排除了?|不存在|并非|\bno |\bnot an? )(?:发生|出现|发现|造成|引发|任何)?$"
)
# The likelihood from which the classifier is believed: by itself, and beside a sign in the lexicon.
_ALONE, _BESIDE_A_SIGN = 0.5, 0.2


class Hazards(NamedTuple):
    """`weights` run from 0 to a little over 1, and `said` has the words that named each.

    `idleness` is the likelihood that the text is of no incident at all.
    """

    weights: dict[str, float]
    said: dict[str, tuple[str, ...]]
    idleness: float


def features(text: str) -> list[tuple[list[str], float]]:
    """Runs of one to three characters, and what the lexicon finds. Each list comes with its features' value."""
    runs = re.findall("[一-鿿0]+", re.sub(r"[\d.]+", "0", text))
    grams = {run[at : at + n] for run in runs for n in (1, 2, 3) for at in range(len(run) - n + 1)}
    known = {f"#{label}" for phrase in hazard_phrases().find_longest_first(text) for label in phrase.labels}
    return [(sorted(names), weight * len(names) ** -0.4) for names, weight in ((grams, 1), (known, 0.35)) if names]


@cache
def _weights() -> Table:
    """A logistic regression: a row for each feature, and a column for each hazard."""
    return Table.from_bytes(files(__package__).joinpath("data", MODEL_FILE).read_bytes())


def _likelihoods(text: str) -> dict[str, float]:
    weights = _weights()
    sums = [[value * total for total in weights.total(names)] for names, value in (([BIAS], 1), *features(text))]
    odds = [math.exp(sum(column)) for column in zip(*sums, strict=True)]
    return {label: own / sum(odds) for label, own in zip(weights.columns, odds, strict=True)}


def _named(text: str) -> tuple[dict[str, float], dict[str, tuple[str, ...]]]:
    weights, said = Counter[str](), dict[str, tuple[str, ...]]()
    for phrase in hazard_phrases().find_longest_first(text):
        word = text[phrase.start : phrase.end]
        for label in () if _DENIED.search(text[max(phrase.start - 12, 0) : phrase.start]) else sorted(phrase.labels):
            hazard = label.lstrip("?")
            if word not in said.get(hazard, ()):
                weights[hazard] += 100 if label == hazard else round(100 * _A_SIGN)
                said[hazard] = (*said.get(hazard, ()), word)
    # Further words add a little, so that of two hazards the one more spoken of comes first.
    return {hazard: min(n, 100) / 100 + min(max(n - 100, 0), 200) / 1000 for hazard, n in weights.items()}, said


def hazards_in(text: str) -> Hazards:
    weights, said = _named(text)
    likelihoods = _likelihoods(text) if is_chinese(text) else {}
    idleness = likelihoods.pop(NONE, 0)
    for hazard, likelihood in likelihoods.items():
        if likelihood >= (_BESIDE_A_SIGN if hazard in weights else _ALONE) and (
            weights.get(hazard, 0) >= 1 or 2 * likelihood > idleness
        ):
            weights[hazard] = max(weights.get(hazard, 0), 0.8) + 0.3 * likelihood
            said.setdefault(hazard, ())
    return Hazards(weights, said, idleness)
