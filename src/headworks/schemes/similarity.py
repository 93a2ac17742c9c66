"""How alike a project and the cases are, one dimension at a time, for every case at once."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from headworks.schemes.vocabulary import Concept, concepts_in
from headworks.text.folding import fold, name_key

Scores = NDArray[np.float64]
# The score for a like concept (汽车吊 and 履带吊), for a case that is silent on what the project denies (不通航),
# and for the same material in another grade.
_ALIKE, _SILENT, _OTHER_GRADE = 0.4, 0.5, 0.7
_LEAST_OVERLAP = 0.5
_GRADE = re.compile(r"(?<![a-z])[cq]\d{2,3}")
_PLAIN = re.compile(r"有限|责任|公司|工程|集团|施工|设备|(?:the|and|with|of|ltd|co)\b|\d[\d.]*[a-z]*")
_DENIAL = re.compile(r"^(?:不|无(?!人|缝|损)|非|没有|no |not |non-)")


class Term(NamedTuple):
    """What a name means, and its pairs of characters or its words, for when no list knows it.

    `broader` is what it is a kind of: a 步履式千斤顶 is a 千斤顶.
    """

    concepts: frozenset[Concept]
    broader: frozenset[Concept]
    pieces: frozenset[str]
    grades: frozenset[str]
    is_denied: bool


@lru_cache(maxsize=65536)
def term(text: str, dimension: str) -> Term:
    folded = fold(text)
    found = concepts_in(text, *(("environment", "geology") if dimension == "environment" else (dimension,)))
    # In 架桥机操作手 or 混凝土用钢筋, only the last name counts. A site or a risk may be several things.
    heads = found if dimension in ("environment", "risks") else [pair for pair in found if pair[0] == found[-1][0]]
    plain = _PLAIN.sub(" ", folded)
    pieces = {word.removesuffix("s") for word in re.findall("[a-z]{2,}", plain)}
    for run in re.findall("[一-鿿]+", plain):
        pieces |= {a + b for a, b in pairwise(run)} or {run}
    concepts = frozenset(concept for _, concept in heads)
    is_denied = any(concept.is_denied for concept in concepts) or (not concepts and bool(_DENIAL.match(folded)))
    ends = (folded[start : phrase.end] for phrase, _ in heads for start in range(phrase.start + 1, phrase.end - 1))
    inner = [(end, pair) for end in ends if dimension != "environment" for pair in concepts_in(end, dimension)]
    broader = frozenset(concept for end, (phrase, concept) in inner if phrase.end == len(end))
    return Term(concepts, broader, frozenset(pieces or [name_key(text)]), frozenset(_GRADE.findall(folded)), is_denied)


class SetIndex:
    """One dimension of the library: which cases have each name, and which names have each meaning."""

    def __init__(self, dimension: str, names: Sequence[Iterable[str]]) -> None:
        self._dimension, self._size = dimension, len(names)
        holders: dict[str, list[int]] = defaultdict(list)
        self._spelt: dict[str, str] = {}
        for case, own in enumerate(names):
            for key, name in {name_key(name): name for name in own}.items():
                holders[key].append(case)
                self._spelt.setdefault(key, name)
        self._holders = {key: np.array(cases) for key, cases in holders.items()}
        self._counts = np.bincount([case for cases in holders.values() for case in cases], minlength=len(names))
        self._terms = {key: term(name, dimension) for key, name in self._spelt.items()}
        self._by_family: dict[str, list[tuple[str, Concept]]] = defaultdict(list)
        self._by_piece: dict[str, list[str]] = defaultdict(list)
        for key, own_term in self._terms.items():
            for concept in own_term.concepts | own_term.broader:
                self._by_family[concept.family].append((key, concept))
            for piece in own_term.pieces:
                self._by_piece[piece].append(key)

    def jaccard(self, names: Iterable[str]) -> Scores:
        """Equation 7, on the names as they are spelt. Two empty sets are identical."""
        wanted, shared = set(map(name_key, names)), np.zeros(self._size)
        for key in wanted & self._holders.keys():
            shared[self._holders[key]] += 1
        union = self._counts + len(wanted) - shared
        return np.divide(shared, union, out=np.ones(self._size), where=union > 0)

    def _by_spelling(self, wanted: Term) -> dict[str, float]:
        shared = Counter(key for piece in wanted.pieces for key in self._by_piece.get(piece, ()))
        scores = {}
        for key, count in shared.items():
            own = self._terms[key]
            overlap = (count / len(wanted.pieces) + count / min(len(wanted.pieces), len(own.pieces))) / 2
            if overlap >= _LEAST_OVERLAP and own.is_denied == wanted.is_denied:
                # Where both are known, their meanings decide.
                scores[key] = overlap * (_ALIKE if own.concepts and wanted.concepts else 1)
        return scores

    def _by_meaning(self, wanted: Concept, grades: frozenset[str]) -> dict[str, float]:
        scores: dict[str, float] = {}
        for key, concept in self._by_family.get(wanted.family, ()):
            if concept == wanted:
                scores[key] = _OTHER_GRADE if grades and not grades & self._terms[key].grades else 1.0
            elif concept.name == wanted.name:
                scores[key] = 0.0
            elif not (concept.is_denied or wanted.is_denied):
                scores.setdefault(key, _ALIKE)
        return scores

    def wants(self, text: str) -> list[tuple[float, dict[str, float]]]:
        """For each thing that a text asks for: the score of a case that is silent, and that of each name."""
        wanted = term(text, self._dimension)
        spelt = (
            self._by_spelling(wanted) | {name_key(text): 1.0}
            if name_key(text) in self._terms
            else self._by_spelling(wanted)
        )
        asked = []
        for concept in sorted(wanted.concepts):
            meant = self._by_meaning(concept, wanted.grades)
            own = {key: max(score, spelt.get(key, 0)) if score else 0 for key, score in meant.items()}
            asked.append((_SILENT * concept.is_denied, ({} if concept.is_denied else spelt) | own))
        return asked or [(_SILENT * wanted.is_denied, spelt)]

    def coverage(self, texts: Sequence[str]) -> Scores:
        """The share of what the project gives that a case has too. What else the case has does not count."""
        total = np.zeros(self._size)
        for text in texts:
            wants = self.wants(text)
            for silent, scores in wants:
                best = np.full(self._size, silent)
                # A contradiction is written last, so that it stands.
                for key in sorted(scores, key=lambda key: scores[key] or 2):
                    if scores[key] or silent:
                        best[self._holders[key]] = scores[key]
                total += best / len(wants)
        return total / len(texts)


def nearness(values: Scores, wanted: float) -> Scores:
    """Equations 8 and 9: one less the distance over the largest distance. An unknown value scores 0."""
    distances = np.abs(values - wanted)
    largest = np.nanmax(distances, initial=0)
    return np.nan_to_num(1 - distances / (largest or 1))


def ratio(values: Scores, wanted: float) -> Scores:
    """The smaller over the larger, which no other case can change."""
    return np.nan_to_num(np.minimum(values, wanted) / np.maximum(values, wanted))


def equality(values: NDArray[np.str_], wanted: str) -> Scores:
    """Equation 10."""
    return np.asarray(values == wanted, dtype=np.float64)
