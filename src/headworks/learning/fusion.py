"""The plan-generation paper's fusion: names are expanded, candidates of one kind are found, and then ranked."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass
from difflib import SequenceMatcher
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from headworks.graph.merges import SAME, Merges, pair_of
from headworks.graph.names import Named, bar, data, rewriter
from headworks.learning.vectors import WordVectors, cosine
from headworks.text import knowledge
from headworks.text.folding import fold
from headworks.text.similarity import jaccard, name_similarity, sound_alike, units

# A little on the wrong side of the SVM's boundary, since a person looks at each.
LEAST_SCORE = -0.1
_CANDIDATES, _LEAST_SHARED, _COMMON = 5, 0.3, 200
# A person's decision is of this store's own names.
_WEIGHT_OF_A_DECISION = 2
_SOFTNESS = 1 / 3


def expanded(name: str) -> str:
    """
    >>> expanded("青岚河渠倒虹")
    '青岚河渠道倒虹吸'
    """
    return rewriter("abbreviations")(rewriter("spellings")(fold(name)))


def full_names(merges: Merges) -> dict[str, str]:
    """By id, each name as its neighbours complete it: 李庄沟 is its office's 李庄沟排水涵洞, if there is just one."""
    names, endings = {own.id: own.name for own in merges.entities.values()}, tuple(knowledge.words(data()["crossings"]))
    works = sorted((own.office, fold(own.name), own) for own in merges.entities.values() if own.kind == "work")
    for n, (office, name, work) in enumerate(works):
        end = bisect_left(works, (office, f"{name}\U0010ffff"))
        longer = {own.name for _, key, own in works[n:end] if key.endswith(endings) and not bar(work, own)}
        if len(longer) == 1 and not name.endswith(endings):
            names[work.id] = longer.pop()
    return names


@cache
def _gist(name: str) -> tuple[str, ...]:
    """Its units, with one word for each group of synonyms and none of the empty ones."""
    text, empty = rewriter("synonyms")(expanded(name)), knowledge.words(data()["empty"])
    for word in (word for word in empty if not word.isascii()):
        text = text.replace(word, "")
    return tuple(unit.removesuffix("s") or unit for unit in units(text) if unit not in empty)


@dataclass(frozen=True)
class Likeness:
    """The SVM's features, each from 0 to 1.

    `word2vec` is the cosine of the expanded names' word vectors, and `rest_word2vec` that of the parts that differ.
    `gist` and `order` compare the names once synonyms are made equal; `left_over` is how much then differs.
    """

    jaccard: float
    word2vec: float
    rest_word2vec: float
    gist: float
    order: float
    left_over: float
    only_adds: bool
    same_ending: bool
    same_opening: bool
    sounds_alike: bool
    lists_more: bool


def likeness(first: str, second: str, vectors: WordVectors) -> Likeness:
    one, other = sorted((_gist(first), _gist(second)), key=lambda own: (len(own), own))
    matcher = SequenceMatcher(None, one, other, autojunk=False)
    changes = [(one[a:b], other[c:d]) for change, a, b, c, d in matcher.get_opcodes() if change != "equal"]
    rests = ["".join(unit for change in changes for unit in change[side]) for side in (0, 1)]
    left_over = (Counter(one) - Counter(other)).total() + (Counter(other) - Counter(one)).total()
    is_a_slip = len(rests[0]) == len(rests[1]) == 1 and not "".join(rests).isascii() and sound_alike(*rests)
    return Likeness(
        name_similarity(first, second),
        max(cosine(vectors.vector(expanded(first)), vectors.vector(expanded(second))), 0),
        max(cosine(*map(vectors.vector, rests)), 0),
        jaccard(set(one), set(other)),
        matcher.ratio(),
        min(left_over / 6, 1),
        bool(rests[1]) and not rests[0],
        one[-2:] == other[-2:],
        one[:2] == other[:2],
        is_a_slip,
        first.count("、") != second.count("、"),
    )


def candidates(merges: Merges, names: Mapping[str, str], kinds: Sequence[str]) -> Iterator[tuple[Named, Named]]:
    """For each entity, the few of its kind and office that share most of its name, unless they can never be merged."""
    entities = [own for own in merges.entities.values() if own.kind in kinds and merges.first(own.id) == own.id]
    keys = {e: {(e.kind, e.office, pair) for pair in pairwise(("", *_gist(names[e.id]), ""))} for e in entities}
    having: dict[object, list[Named]] = defaultdict(list)
    for entity, key in ((entity, key) for entity, own in keys.items() for key in own):
        having[key].append(entity)
    seen = set[tuple[str, str]]()
    for entity, own in keys.items():
        # What hundreds of names share tells nothing, and would make the work grow as their square.
        near = {other for key in own if len(having[key]) <= _COMMON for other in having[key]} - {entity}
        shared = ((jaccard(set(_gist(names[entity.id])), set(_gist(names[other.id]))), other) for other in near)
        ranked = (other for score, other in sorted(shared, reverse=True) if score >= _LEAST_SHARED)
        for _, other in zip(range(_CANDIDATES), (o for o in ranked if not merges.obstacle(entity, o)), strict=False):
            if (pair := pair_of(entity, other)) not in seen:
                seen.add(pair)
                yield entity, other


class Judged(NamedTuple):
    first: str
    second: str
    is_same: bool


def decided(merges: Merges, names: Mapping[str, str]) -> list[Judged]:
    present = ((pair, own) for pair, own in merges.decided.items() if merges.entities.keys() >= set(pair))
    return [Judged(names[a], names[b], own.action == SAME) for (a, b), own in present]


def training_set(vectors: WordVectors, decisions: Sequence[Judged]) -> tuple[list[Likeness], list[bool], list[int]]:
    """Return the features, the answer and the weight of each pair that ships, and of each that people have decided."""
    shipped = knowledge.load("headworks.learning", "pairs").items()
    pairs = [Judged(a, b, name == "same") for name, own in shipped for a, b in map(knowledge.words, own)]
    weights = [1] * len(pairs) + [_WEIGHT_OF_A_DECISION] * len(decisions)
    pairs += decisions
    return [likeness(pair.first, pair.second, vectors) for pair in pairs], [pair.is_same for pair in pairs], weights


class Ranker:
    """A least-squares SVM with a Gaussian kernel, which one linear solve trains afresh in a moment."""

    def __init__(self, vectors: WordVectors, decisions: Sequence[Judged]) -> None:
        pairs, answers, weights = training_set(vectors, decisions)
        self._rows = np.array(list(map(astuple, pairs)), float)
        softened = self._kernel(self._rows) + np.diag(_SOFTNESS / np.array(weights))
        self._coefficients = np.linalg.solve(softened, np.where(answers, 1.0, -1.0))

    def _kernel(self, rows: NDArray[np.float64]) -> NDArray[np.float64]:
        """The 1 that is added stands for the intercept."""
        squares = (rows**2).sum(1)[:, None] + (self._rows**2).sum(1) - 2 * rows @ self._rows.T
        closeness: NDArray[np.float64] = np.exp(-squares / (self._rows.shape[1] * self._rows.var())) + 1
        return closeness

    def scores(self, pairs: Sequence[Likeness]) -> list[float]:
        """Above 0, the two are more likely one thing than not."""
        rows = np.array(list(map(astuple, pairs)), float).reshape(-1, self._rows.shape[1])
        return list((self._kernel(rows) @ self._coefficients).tolist())
