"""Seeded splits, stratified by label, that keep each group on one side."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence

from headworks.learning.tagging import Example
from headworks.messages import HeadworksError


def _groups(examples: Sequence[Example]) -> list[list[Example]]:
    """An example with no group is one with its own copies. A text that two groups share stays with the first."""
    groups: dict[tuple[str, str], list[Example]] = defaultdict(list)
    homes: dict[str, tuple[str, str]] = {}
    for example in sorted(examples):
        groups[homes.setdefault(example.text, (example.group, "" if example.group else example.text))].append(example)
    return list(groups.values())


def split(examples: Sequence[Example], share: float, seed: int) -> tuple[list[Example], list[Example]]:
    """The rest, and about `share` of the examples and of each label."""
    groups = _groups(examples)
    if len(groups) < 2:
        raise HeadworksError("error.too_few_examples")
    random.Random(seed).shuffle(groups)
    # "" counts the examples themselves.
    counts = [Counter(label for e in group for label in ("", *(tag.label for tag in e.tags))) for group in groups]
    totals, held, chosen = Counter[str](), Counter[str](), set[int]()
    for own in counts:
        totals.update(own)

    def gain(own: Counter[str]) -> float:
        """How much nearer to its share each label comes."""
        wants = ((share * totals[label] - held[label], count, totals[label]) for label, count in own.items())
        return sum((want**2 - (want - count) ** 2) / total for want, count, total in wants)

    # Those with the rarest labels choose first, while there is room for them.
    for n in sorted(range(len(groups)), key=lambda n: min(totals[label] for label in counts[n])):
        rarest = min(counts[n], key=totals.__getitem__)
        if gain(counts[n]) > 0 and held[rarest] + counts[n][rarest] / 2 <= share * totals[rarest]:
            chosen.add(n)
            held.update(counts[n])
    chosen = chosen or {max(range(len(groups)), key=lambda n: gain(counts[n]))}
    rest, part = (
        [e for n, group in enumerate(groups) if (n in chosen) == side for e in group] for side in (False, True)
    )
    return rest, part


def folds(examples: Sequence[Example], count: int, seed: int) -> list[tuple[list[Example], list[Example]]]:
    """`count` splits, whose smaller sides together hold each example once."""
    rest, parts = list(examples), []
    for left in range(count, 1, -1):
        rest, part = split(rest, 1 / left, seed)
        parts.append(part)
    parts.append(rest)
    return [([one for other in parts if other is not part for one in other], part) for part in parts]


def apart_from(examples: Sequence[Example], others: Sequence[Example]) -> list[Example]:
    """Those that share neither a text nor a group with any of `others`."""
    texts, groups = {other.text for other in others}, {other.group for other in others} - {""}
    return [example for example in examples if example.text not in texts and example.group not in groups]
