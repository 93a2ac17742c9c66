"""From what a note asserts to the hazards that it points to: a small classifier, and the lexicon's own signs."""

import math
import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import combinations

from headworks.emergency.lexicon import lexicon
from headworks.emergency.patrol.clauses import Clause
from headworks.learning.table import Table

# What the classifier may say beside a hazard. "other_trouble" is real trouble of a kind that no manual covers.
BENIGN = ("clear", "routine", "off_topic")
OTHER_TROUBLE = "other_trouble"
BIAS = "#"
MODEL_FILE = "symptoms.weights"

_RUN = re.compile(r"[一-鿿\da-z' ]+")
_UNIT = re.compile(r"[一-鿿]|[a-z']+|\d+")
# Log-odds that the lexicon adds, whatever the classifier learnt, so that a user's own words and hazards count.
_FOR_A_SIGN, _FOR_A_NAME, _FOR_A_NEW_HAZARD = 0.6, 1.5, 6.0
# A long sign (打不开, 往外冒) is seldom an accident of spelling, as the 卡 of 饭卡 is.
_AGAINST_BENIGN = 3.0
# 破坏 and 变形 are everyday words too.
_VAGUELY_NAMED = frozenset({"damage", "instability", "impact", "capacity", "ageing"})
_WEIGHT_OF_GROUPS = 0.6


def _groups(clauses: Sequence[Clause]) -> set[str]:
    return {label for clause in clauses for word in clause.words for label in word.labels} - lexicon().cues


def _evidence(clauses: Sequence[Clause]) -> tuple[set[str], set[str]]:
    """The hazards whose signs are there, and those that are named outright."""
    groups = _groups(clauses)
    shown = {name for name, hazard in lexicon().hazards.items() if hazard.shown_by(groups)}
    return shown, {hazard for clause in clauses for hazard in lexicon().named_in(clause.said)}


def features(clauses: Sequence[Clause]) -> list[tuple[list[str], float]]:
    """Runs of one to three characters or words; and the lexicon's groups, alone, in pairs and as signs.

    Each list comes with the value that all its features have.
    """
    grams: set[str] = set()
    for run in (run for clause in clauses for run in _RUN.findall(clause.said)):
        units = ["0" if unit.isdigit() else unit[:6] for unit in _UNIT.findall(run)]
        grams |= {" ".join(units[at : at + n]) for n in (1, 2, 3) for at in range(len(units) - n + 1)}
    groups, signs = sorted(_groups(clauses)), lexicon().signs
    known = [*groups, *(f"{a}+{b}" for a, b in combinations(groups, 2) if a in signs or b in signs)]
    shown, named = _evidence(clauses)
    known += [f"shows {hazard}" for hazard in shown] + [f"names {hazard}" for hazard in named]
    sets = (sorted(grams), 1.0), ([f"#{name}" for name in known], _WEIGHT_OF_GROUPS)
    return [([BIAS], 1.0), *((names, weight * len(names) ** -0.4) for names, weight in sets if names)]


def is_borne_out(clauses: Sequence[Clause]) -> bool:
    """Whether the lexicon by itself sees a hazard."""
    return any(_evidence(clauses))


@cache
def _weights() -> Table:
    """A logistic regression: a row for each feature, and a column for each label."""
    return Table.from_bytes(files("headworks.emergency").joinpath("data", MODEL_FILE).read_bytes())


def likelihoods(clauses: Sequence[Clause]) -> dict[str, float]:
    """The probability of each hazard, of other trouble, and of each benign reading."""
    weights = _weights()
    sums = [[value * total for total in weights.total(names)] for names, value in features(clauses)]
    scores: dict[str, float] = dict(zip(weights.columns, map(sum, zip(*sums, strict=True)), strict=True))
    shown, named = _evidence(clauses)
    if (named - _VAGUELY_NAMED) or (shown and any(s.end - s.start > 2 for clause in clauses for s in clause.signs)):
        scores |= {label: scores[label] - _AGAINST_BENIGN for label in BENIGN}
    top = max(scores.values())
    for hazard in {*shown, *named}:
        if hazard in scores:
            scores[hazard] += _FOR_A_SIGN * (hazard in shown) + _FOR_A_NAME * (hazard in named)
            # A hazard that is named outright is never less likely than no hazard at all.
            scores[hazard] = max(scores[hazard], top) if hazard in named - _VAGUELY_NAMED else scores[hazard]
        else:
            scores[hazard] = top + _FOR_A_NEW_HAZARD
    odds = {label: math.exp(score - top) for label, score in sorted(scores.items())}
    total = sum(odds.values())
    return {label: value / total for label, value in odds.items()}
