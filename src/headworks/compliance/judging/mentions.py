"""Where a report says that a structure has something, or that it has not."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from headworks.compliance.judging.phrases import Part, contradicts, coverage, degree, keys_of, parts_of
from headworks.compliance.judging.scope import Scope
from headworks.compliance.sheet.entries import SURE, Entry, Feature
from headworks.compliance.terms import Wording, vocabulary, wording

# The share of a phrase from which it may be what is said, and from which it surely is.
LIKELY, PLAIN = 0.62, 0.85
# HRB400 is not HRB500, nor A级 B1级, though their letters are much the same.
_A_CODE = re.compile(r"(?<![a-z])(?:[a-z]{1,4}\d{3,4}|[a-z]\d?(?=[级类])|[甲乙丙丁戊](?=[级类]))")
_KEYS_TO_SEARCH = 3


class Mention(NamedTuple):
    """`is_there` is what the entry says of the phrase, and `fit` how surely it speaks of it."""

    entry: Entry
    is_there: bool
    fit: float

    @property
    def is_sure(self) -> bool:
        return self.fit >= PLAIN and self.entry.certainty >= SURE


@lru_cache(maxsize=1 << 13)
def _parts(wanted: Wording) -> tuple[tuple[Part, ...], tuple[Part, ...]]:
    """Return the parts of a phrase, and those of its last word, which says what sort of thing it is."""
    parts = parts_of(wanted)
    last = parts[-2:] if len(parts) > 1 and parts[-1].weight == parts[-2].weight == 1 else parts[-1:]
    return parts, last


def _is_another(wanted: Wording, said: Wording) -> bool:
    codes, own = _A_CODE.findall(wanted.text), _A_CODE.findall(said.text)
    is_another_code = bool(codes) and set(codes).isdisjoint(own)
    # 不透水 is no 透水料.
    opening = wanted.text[:2]
    is_the_opposite = any(f"{no}{opening}" in said.text and f"{no}{opening}" not in wanted.text for no in "不非无")
    return is_another_code or is_the_opposite or contradicts(wanted, said, ("kind", "name", "project", "value"))


def fit_of_a_feature(wanted: Wording, feature: Feature) -> float:
    parts, last = _parts(wanted)
    own = keys_of(feature.words)
    if not parts or _is_another(wanted, feature.said):
        return 0.0
    near = keys_of(",".join((*feature.owners, *feature.qualifiers)))
    rings = [(own, 1.0), (near, 0.9), (keys_of(feature.clause), 0.8), (keys_of(feature.topic.rpartition("\n")[2]), 0.6)]
    if coverage(parts, rings[:1]) < 0.3:
        return 0.0
    # A 排水沟 is 排水, but it is no 排水孔.
    is_its_sort = all(degree(part, own | near | rings[2][0]) > 0 for part in last)
    return coverage(parts, rings) * (1.0 if is_its_sort else 0.7)


def fit_of_words(wanted: Wording, text: str) -> tuple[float, bool]:
    """Return how much of a phrase some plain words have, and whether they agree with it in any denial."""
    parts, said = _parts(wanted)[0], wording(text)
    if not parts or (_is_another(wanted, said) and not wanted.features <= said.features):
        return 0.0, True
    own = [term.denied for term in said.terms if term.name in wanted.features]
    is_denied = sum(own) * 2 >= len(own) > 0
    return coverage(parts, [(keys_of(text), 1.0)]), is_denied == any(term.denied for term in wanted.terms)


class Mentions:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.features, self.clauses = cache(self._features), cache(self._clauses)

    @staticmethod
    def _keys(wanted: Wording) -> frozenset[str]:
        listed = (term.name for term in wanted.terms if term.kind != "word" or term.name.isascii())
        return frozenset(listed) | wanted.pairs or wanted.features

    def _features(self, wanted: Wording) -> list[Mention]:
        index = self._scope.features
        is_negative = any(term.denied for term in wanted.terms)
        found = (
            (own, fit_of_a_feature(wanted, own))
            for own in index.having(index.rarest(self._keys(wanted), _KEYS_TO_SEARCH + 1))
        )
        return [
            Mention(own, (own.is_there != any(term.denied for term in own.said.terms)) != is_negative, fit)
            for own, fit in found
            if fit >= LIKELY
        ]

    def _clauses(self, wanted: Wording) -> list[Mention]:
        """Return the clauses that name a phrase, if only in passing."""
        index = self._scope.clauses

        def found() -> Iterator[Mention]:
            for own in index.having(index.rarest(self._keys(wanted), _KEYS_TO_SEARCH - 1)):
                fit, agrees = fit_of_words(wanted, own.clause)
                if fit >= LIKELY:
                    yield Mention(own, agrees, fit)

        return list(found())


def is_temporary(entry: Entry) -> bool:
    return any(vocabulary().classes.get(thing) == "temporary" for thing in entry.owned_by.things)
