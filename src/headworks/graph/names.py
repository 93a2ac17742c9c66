"""When two names are one thing's spellings, and when they can never be one thing."""

import re
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from functools import cache, cached_property
from typing import Any, NamedTuple

from headworks.text import knowledge
from headworks.text.chainage import Chainage
from headworks.text.folding import fold
from headworks.text.phrases import Phrases

# Between two digits a sign means something: 1.5, 2-3. So does a minus before one.
_PUNCTUATION = re.compile(r"(?<!\d)[ .,、。;:·'\"“”()\[\]_]|[ .,、。;:·'\"“”()\[\]_](?![\d])|-(?!\d)")
# 12, 三, Ⅱ, 乙, and the B of B区 or Q345B.
_NUMBER = re.compile(
    r"\d+(?:\.\d+)?[a-z]*|[一二两三四五六七八九十]+|[Ⅰ-Ⅻ甲乙丙丁]|(?<![a-z])(?:[a-z]|[ivx]{2,4})(?![a-z])"
)
_SAME_PLACE_METRES = 50


@cache
def data() -> dict[str, Any]:
    return knowledge.load("headworks.graph", "names")


def fusable_kinds() -> list[str]:
    return knowledge.words(data()["kinds"])


@cache
def rewriter(table: str) -> Callable[[str], str]:
    """Puts the first word of each of a table's groups for the others, in folded text."""
    firsts = {word: words[0] for words in map(knowledge.words, data()[table]) for word in words}
    pattern = re.compile("|".join(map(re.escape, sorted(firsts, key=len, reverse=True))))
    return lambda text: pattern.sub(lambda found: firsts[found[0]], text)


def spelling(name: str) -> str:
    """
    >>> spelling("1#闸（砼）"), spelling("1.5m 粘土."), spelling("15m黏土")
    ('1号闸混凝土', '1.5m黏土', '15m黏土')
    """
    return _PUNCTUATION.sub("", rewriter("spellings")(fold(name))) or name


class Named(NamedTuple):
    """An entity that can be merged. `office` and `chainage` are a work's, and `documents` counts those that name it."""

    id: str
    kind: str
    name: str
    office: str = ""
    chainage: str = ""
    documents: int = 1


class _Words:
    @cached_property
    def directions(self) -> Phrases:
        listed = {word: [word] for word in knowledge.words(data()["directions"])}
        return Phrases(listed | {"": knowledge.words(data()["not_directions"])})

    @cached_property
    def opposites(self) -> Phrases:
        pairs = enumerate(data()["opposites"])
        return Phrases(
            {f"{side}{n}": knowledge.words(own) for n, pair in pairs for side, own in zip("+-", pair, strict=True)}
        )

    @cached_property
    def denials(self) -> Phrases:
        return Phrases({"": knowledge.words(data()["denials"])})


_WORDS = _Words()


def _directions(name: str) -> list[str]:
    return [label for phrase in _WORDS.directions.find(name) for label in phrase.labels if label]


def _are_opposed(first: str, second: str) -> bool:
    one, other = (Counter(label for p in _WORDS.opposites.find(n) for label in p.labels) for n in (first, second))
    if any(("-" if label[0] == "+" else "+") + label[1:] in other - one for label in one - other):
        return True
    return any(
        spelling(name[:start] + name[end:]) == spelling(rival)
        for name, rival in ((first, second), (second, first))
        for start, end, _ in _WORDS.denials.find(name)
    )


def _are_apart(first: Named, second: Named) -> bool:
    """A point may lie within a stretch, and two stretches must have the same ends."""
    one, other = Chainage.parse(first.chainage), Chainage.parse(second.chainage)
    if first.office != second.office or not (one and other):
        return first.office != second.office
    is_a_point = one.start == one.end or other.start == other.end
    has_its_ends = max(abs(one.start - other.start), abs(one.end - other.end)) <= min(
        Decimal(_SAME_PLACE_METRES), one.length / 2, other.length / 2
    )
    return not (one.within(other, _SAME_PLACE_METRES) and (is_a_point or has_its_ends))


def bar(first: Named, second: Named) -> str:
    """Why they can never be one thing: "kind", "number", "direction", "opposite" or "place". Empty if they can.

    >>> bar(Named("a", "event", "闸门无法开启"), Named("b", "event", "闸门无法关闭"))
    'opposite'
    """
    one, other = fold(first.name), fold(second.name)
    if first.kind != second.kind:
        return "kind"
    if _NUMBER.findall(one) != _NUMBER.findall(other):
        return "number"
    if _directions(rewriter("abbreviations")(one)) != _directions(rewriter("abbreviations")(other)):
        return "direction"
    return "opposite" if _are_opposed(one, other) else "place" if _are_apart(first, second) else ""
