"""More text from the same labels."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

from headworks.learning.tagging import UNKNOWN, Example, Tag


def swapped(examples: Sequence[Example], share: float, chance: random.Random) -> Iterator[Example]:
    """Each example, with about `share` of its entities replaced by others of the same label."""
    names = defaultdict(list)
    for text, tags, *_ in examples:
        for start, end, label in tags:
            names[label].append(text[start:end])
    for example in examples:
        text, made, moved, at = example.text, "", [], 0
        for start, end, label in example.tags:
            made += text[at:start]
            name = chance.choice(names[label]) if label != UNKNOWN and chance.random() < share else text[start:end]
            moved.append(Tag(len(made), len(made) + len(name), label))
            made, at = made + name, end
        yield example.moved(made + text[at:], moved)
