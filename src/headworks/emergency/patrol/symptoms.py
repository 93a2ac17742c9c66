"""From what a note asserts to the hazards that it points to: a small classifier, and the lexicon's own signs."""

import math
import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import combinations

from headworks.emergency.lexicon import lexicon
from headworks.emergency.patrol.clauses import Clause
from headworks.learning.linear import LinearClassifier

# What the classifier may say beside a hazard. "other_trouble" is real trouble of a kind that no manual covers.
BENIGN = ("clear", "routine", "off_topic")
OTHER_TROUBLE = "other_trouble"
MODEL_FILE = "symptoms.npz"

_RUN = re.compile(r"[一-鿿\da-z' ]+")
_UNIT = re.compile(r"[一-鿿]|[a-z']+|\d+")
# Log-odds that the lexicon adds, whatever the classifier learnt, so that a user's own words and hazards count.
_FOR_A_SIGN, _FOR_A_NAME, _FOR_A_NEW_HAZARD = 0.6, 1.5, 6.0
_WEIGHT_OF_GROUPS = 0.6


def _groups(clauses: Sequence[Clause]) -> set[str]:
    return {label for clause in clauses for word in clause.words for label in word.labels} - lexicon().cues


def _evidence(clauses: Sequence[Clause]) -> tuple[dict[str, int], set[str]]:
    """The hazards whose signs are there, and those that are named outright."""
    groups = _groups(clauses)
    shown = {name: count for name, hazard in lexicon().hazards.items() if (count := hazard.shown_by(groups))}
    return shown, {hazard for clause in clauses for hazard in lexicon().named_in(clause.said)}


def features(clauses: Sequence[Clause]) -> list[tuple[str, float]]:
    """Runs of one to three characters or words; and the lexicon's groups, alone, in pairs and as signs."""
    grams: set[str] = set()
    for run in (run for clause in clauses for run in _RUN.findall(clause.said)):
        units = ["0" if unit.isdigit() else unit[:6] for unit in _UNIT.findall(run)]
        grams |= {" ".join(units[at : at + n]) for n in (1, 2, 3) for at in range(len(units) - n + 1)}
    groups, signs = sorted(_groups(clauses)), lexicon().signs
    known = [*groups, *(f"{a}+{b}" for a, b in combinations(groups, 2) if a in signs or b in signs)]
    shown, named = _evidence(clauses)
    known += [f"shows {hazard}" for hazard in shown] + [f"names {hazard}" for hazard in named]
    found = [(gram, len(grams) ** -0.4) for gram in sorted(grams)]
    return found + [(f"#{name}", _WEIGHT_OF_GROUPS * len(known) ** -0.4) for name in sorted(known)]


@cache
def _classifier() -> LinearClassifier:
    with files("headworks.emergency").joinpath("data", MODEL_FILE).open("rb") as file:
        return LinearClassifier.load(file)


def likelihoods(clauses: Sequence[Clause]) -> dict[str, float]:
    """The probability of each hazard, of other trouble, and of each benign reading."""
    scores = _classifier().scores(features(clauses))
    shown, named = _evidence(clauses)
    top = max(scores.values())
    for hazard in {*shown, *named}:
        if hazard in scores:
            scores[hazard] += _FOR_A_SIGN * (hazard in shown) + _FOR_A_NAME * (hazard in named)
        else:
            scores[hazard] = top + _FOR_A_NEW_HAZARD
    odds = {label: math.exp(score - top) for label, score in sorted(scores.items())}
    total = sum(odds.values())
    return {label: value / total for label, value in odds.items()}
