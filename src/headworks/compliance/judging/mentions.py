"""Where a report says that a structure has something, or that it has not."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from headworks.compliance.judging.phrases import (
    Part,
    are_told_apart,
    contradicts,
    coverage,
    degree,
    keys_of,
    own_keys,
    parts_of,
    search_keys,
)
from headworks.compliance.judging.scope import Scope
from headworks.compliance.sheet.entries import SURE, Entry, Feature
from headworks.compliance.terms import Wording, vocabulary, wording

# The share of a phrase from which it may be what is said, and from which it surely is.
LIKELY, PLAIN = 0.62, 0.84
# HRB400 is not HRB500, nor A级 B1级, though their letters are much the same.
_A_CODE = re.compile(r"(?<![a-z])(?:[a-z]{1,4}\d{3,4}|[a-z]\d?(?=[级类])|[甲乙丙丁戊](?=[级类]))")
_KEYS_TO_SEARCH = 4


class Mention(NamedTuple):
    """`is_there` is what the entry says of the phrase, and `fit` how surely it speaks of it."""

    entry: Entry
    is_there: bool
    fit: float

    @property
    def is_sure(self) -> bool:
        return self.fit >= PLAIN and self.entry.certainty >= SURE


@lru_cache(maxsize=1 << 13)
def _parts(wanted: Wording) -> tuple[Part, ...]:
    return parts_of(wanted, with_properties=False)


def _is_another(wanted: Wording, said: Wording, around: str = "") -> bool:
    codes = _A_CODE.findall(wanted.text)
    is_another_code = bool(codes) and set(codes).isdisjoint(_A_CODE.findall(said.text) or _A_CODE.findall(around))
    # 不透水 is no 透水料.
    opening = wanted.text[:2]
    is_the_opposite = any(f"{no}{opening}" in said.text and f"{no}{opening}" not in wanted.text for no in "不非无")
    return (
        is_another_code
        or is_the_opposite
        or are_told_apart(wanted.text, said.text)
        or contradicts(wanted, said, ("kind", "name", "project", "value"))
    )


def _fit_of_a_feature(wanted: Wording, feature: Feature) -> float:
    """That one kind of a thing is lacking does not show that the thing is, so a denial must be in so many words."""
    parts, keys = _parts(wanted), keys_of if feature.is_there else own_keys
    if not parts or _is_another(wanted, feature.said, wording(feature.clause).text):
        return 0.0
    own, near = keys(feature.words), keys(",".join((*feature.owners, *feature.qualifiers)))
    rings = [
        (own, 1.0),
        (near, 0.9),
        (keys(feature.clause), 0.88 if feature.is_there else 0.6),
        (keys(feature.topic.rpartition("\n")[2]), 0.6),
    ]
    if coverage(parts, rings[:1]) < 0.25:
        return 0.0
    # A 排水沟 is 排水, but it is no 排水孔.
    last = next((part for part in reversed(parts) if part.weight >= 1), parts[-1])
    fit = coverage(parts, rings) * (1.0 if any(degree(last, keys) for keys, _ in rings[:3]) else 0.75)
    # Nor does 不设绕坝渗流观测 deny the 绕坝渗流.
    ending = _parts(feature.said)[-2:]
    return fit if feature.is_there or coverage(ending, [(keys_of(wanted.text), 1.0)]) > 0.3 else 0.8 * fit


def fit_of_words(wanted: Wording, text: str) -> tuple[float, bool]:
    """Return how much of a phrase some plain words have, and whether they agree with it in any denial."""
    parts, said = _parts(wanted), wording(text)
    if not parts or (_is_another(wanted, said) and wanted.text not in said.text):
        return 0.0, True
    own = [term.denied for term in said.terms if term.name in wanted.features]
    is_denied = 2 * own.count(True) >= len(own) > 0
    return coverage(parts, [(keys_of(text), 1.0)]), is_denied == is_a_denial(wanted)


def is_a_denial(wanted: Wording) -> bool:
    return any(term.denied for term in wanted.terms)


class Mentions:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.features, self.clauses = cache(self._features), cache(self._clauses)

    def _features(self, wanted: Wording) -> list[Mention]:
        index = self._scope.features
        candidates = index.having(index.rarest(search_keys(_parts(wanted)), _KEYS_TO_SEARCH))
        found = ((own, _fit_of_a_feature(wanted, own)) for own in candidates)
        # A wanted 无压 is there if the report has 无压, and 不设滤层 if it lacks a 滤层.
        return [
            Mention(own, own.is_there != (is_a_denial(wanted) and not is_a_denial(own.said)), fit)
            for own, fit in found
            if fit >= LIKELY
        ]

    def _clauses(self, wanted: Wording) -> list[Mention]:
        """Return the clauses that name a phrase, if only in passing."""
        index = self._scope.clauses
        candidates = index.having(index.rarest(search_keys(_parts(wanted)), _KEYS_TO_SEARCH // 2))
        found = ((own, *fit_of_words(wanted, own.clause)) for own in candidates)
        return [Mention(own, agrees, fit) for own, fit, agrees in found if fit >= LIKELY]


def is_temporary(entry: Entry) -> bool:
    return any(vocabulary().classes.get(thing) == "temporary" for thing in entry.owned_by.things)
