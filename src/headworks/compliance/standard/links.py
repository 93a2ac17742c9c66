"""The link head: which of a sentence's spans belong to each of its demands."""

from collections.abc import Mapping, Sequence

import numpy as np

from headworks.compliance.standard.marks import DEMANDS, ROLES, Span
from headworks.learning.viterbi import Scores

# How many values each of a pair's clues can take
CLUE_SIZES = (len(ROLES), len(ROLES), 8, 6, 3, 4, 3, 3)
_FIRST_ROWS = np.cumsum((0, *CLUE_SIZES[:-1]))


def pairs_of(spans: Sequence[Span]) -> list[tuple[int, int]]:
    demands = [n for n, span in enumerate(spans) if span.role in DEMANDS]
    return [(demand, n) for demand in demands for n in range(len(spans)) if n not in demands]


def _place_in_its_run(spans: Sequence[Span], n: int) -> tuple[int, int]:
    """Return a span's place among its neighbours of the same role, and their count. 分别 pairs such runs."""
    first = last = n
    while first > 0 and spans[first - 1].role == spans[n].role:
        first -= 1
    while last + 1 < len(spans) and spans[last + 1].role == spans[n].role:
        last += 1
    return n - first, last - first + 1


def clues(text: str, spans: Sequence[Span], demand: int, other: int) -> list[int]:
    """Return what lies between a demand and another span, as rows of the head's table of clues."""
    first, last = sorted((demand, other))
    between, words = spans[first + 1 : last], text[spans[first].end : spans[last].start]
    is_after = other > demand
    demands = min(sum(span.role in DEMANDS for span in between), 3)
    rivals = min(sum(span.role == spans[other].role for span in between), 2)
    own_run, other_run = _place_in_its_run(spans, demand), _place_in_its_run(spans, other)
    are_paired = own_run[1] == other_run[1] > 1
    values = (
        ROLES.index(spans[demand].role),
        ROLES.index(spans[other].role),
        demands + 4 if is_after else demands,
        rivals + 3 if is_after else rivals,
        min(words.count(";"), 2),
        min(words.count(","), 3),
        (1 if own_run == other_run else 2) if are_paired else 0,
        min(sum(span.role == spans[other].role for span in spans) - 1, 2),
    )
    return list((_FIRST_ROWS + values).tolist())


def link_chances(
    text: str, spans: Sequence[Span], vectors: Scores, weights: Mapping[str, Scores]
) -> dict[tuple[int, int], float]:
    """`vectors` has a row for each span: its first half speaks for it as a demand, and its second as a part."""
    if not (pairs := pairs_of(spans)):
        return {}
    as_a_demand, as_a_part = np.split(vectors, 2, axis=1)
    asking, offered = as_a_demand[[demand for demand, _ in pairs]], as_a_part[[other for _, other in pairs]]
    between = weights["clues"][[clues(text, spans, *pair) for pair in pairs]].sum(1)
    scores = np.maximum(asking + offered + between, 0) @ weights["verdict"] + (asking * offered) @ weights["affinity"]
    return dict(zip(pairs, (0.5 + np.tanh(scores / 2) / 2).tolist(), strict=True))
