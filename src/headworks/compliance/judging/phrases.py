"""How much of a rule's phrase some words of a report say.

A phrase is weighed character by character, or word by word in English. A character is found under any name that the
catalogue has for its word, or else beside one of its neighbours.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from headworks.compliance.terms import Term, Wording, is_a, role_of, set_of, stem, vocabulary, wording

Keys = frozenset[str]
Rings = Sequence[tuple[Keys, float]]
_UNIT = re.compile(r"[一-鿿Ⅰ-Ⅹ]|[a-z]+\d*|\d+(?:\.\d+)?")
_VARIANTS = str.maketrans("粘型沙檐", "黏形砂沿")
_GRAMMAR = frozenset("的之其该此各每所为是取用按以在于与和及或并且均都约达至到处时等了有由经对从自个中内")
# The members of these sets are of one class, and are not other words for each other: 粉砂 is no 粗砂.
_LOOSE_SETS = ("foundation", "soil", "cohesion", "material", "situation")
# What two phrases must agree on, if both say it: 第一层, 大于5mm.
_TELLING = (
    re.compile(r"第([一二三四五1-5])[层道级排]"),
    re.compile(r"[大小]于 ?([\d.]+)"),
    re.compile(r"抗([压拉剪弯扭])|([压拉剪])应力"),
    re.compile("(标准|设计)值"),
    re.compile("([孔排])距"),
)
_OF_A_FILLER = 0.25
# A character that stands without its neighbours may be part of any word, and 车道 is spelt within 非机动车道.
_ALONE, _OF_A_THING_SPELT_OUT = 0.35, 0.6


class Part(NamedTuple):
    """One `unit` of a phrase. It is found by one of its word's `names`, or else by one of the `pairs` that hold it."""

    unit: str
    weight: float
    names: Keys
    pairs: Keys
    most: float


def _units(text: str) -> list[tuple[int, int, str]]:
    return [(*own.span(), stem(own[0])) for own in _UNIT.finditer(text.translate(_VARIANTS))]


def _pairs(units: Sequence[tuple[int, int, str]]) -> Iterator[tuple[int, int, str]]:
    """Yield the pairs of characters that stand together, with the places of both."""
    for (start, end, first), (following, _, second) in pairwise(units):
        if end == following and not (first.isascii() and second.isascii()):
            yield start, following, f"{first} {second}"


@lru_cache(maxsize=1 << 16)
def own_keys(text: str) -> Keys:
    """Return what a text says in so many words."""
    said = wording(text)
    units = _units(said.text)
    listed = (term.name for term in said.terms if term.kind != "word")
    return frozenset((*listed, *(unit for _, _, unit in units), *(pair for _, _, pair in _pairs(units))))


@lru_cache(maxsize=1 << 16)
def keys_of(text: str) -> Keys:
    """Return all that a text says, with whatever that is a kind of: a report that has 测压管 has 渗压观测."""
    said, known = wording(text), vocabulary()
    kinds = {name for _, _, names in known.kinds.find(said.text) for name in names}
    wider = [kind for thing in said.things for kind in known.wider(thing)]
    return own_keys(text).union(wider, *map(own_keys, kinds)) if kinds or wider else own_keys(text)


def _is_a_name(term: Term, *, with_properties: bool) -> bool:
    known = vocabulary()
    if term.kind == "choice":
        return set_of(term.name) not in _LOOSE_SETS
    is_particular = with_properties or term.name not in known.general
    return term.name in known.classes or (term.kind == "property" and term.name in known.known and is_particular)


def parts_of(said: Wording, without: Collection[Term] = (), *, with_properties: bool = True) -> tuple[Part, ...]:
    """Return a phrase's parts, less those of some terms. Unless `with_properties`, 加厚 is not found by 厚度."""
    return _parts(
        said.text,
        frozenset(at for term in without for at in range(term.start, term.end)),
        with_properties=with_properties,
    )


@lru_cache(maxsize=1 << 15)
def _parts(text: str, left_out: frozenset[int], *, with_properties: bool) -> tuple[Part, ...]:
    said = wording(text)
    units = [own for own in _units(said.text) if own[0] not in left_out]
    pairs, found = list(_pairs(units)), []
    for start, _, unit in units:
        terms = [term for term in said.terms if term.start <= start < term.end]
        names = frozenset(term.name for term in terms if _is_a_name(term, with_properties=with_properties))
        weight = 1 if terms or unit[0].isdecimal() else 0 if unit in _GRAMMAR or unit.isascii() else _OF_A_FILLER
        most = _OF_A_THING_SPELT_OUT if not names.isdisjoint(vocabulary().classes) else 1
        own = frozenset(pair for first, second, pair in pairs if start in (first, second))
        found += [Part(unit, weight * (2 if unit.isascii() else 1), names, own, most)] if weight else []
    return tuple(found)


def only(said: Wording, kept: Collection[Term]) -> tuple[Part, ...]:
    """Return the parts of some of a phrase's terms."""
    spans = {term[2:4] for term in kept}
    return tuple(part for start, end in sorted(spans) for part in parts_of(wording(said.text[start:end])))


def degree(part: Part, keys: Keys) -> float:
    """Return how surely some keys have a part, from 0 to 1."""
    if not part.names.isdisjoint(keys):
        return 1.0
    if not part.pairs.isdisjoint(keys):
        return part.most
    return 0.0 if part.unit not in keys else part.most * _ALONE if part.pairs else part.most


def coverage(parts: Sequence[Part], rings: Rings) -> float:
    """Return the share of a phrase that is found. Each ring of words around an entry counts for less than the last."""
    total = found = 0.0
    for part in parts:
        best = 0.0
        for keys, worth in rings:
            if worth > best:
                best = max(best, degree(part, keys) * worth)
        total, found = total + part.weight, found + part.weight * best
    return found / total if total else 1.0


def search_keys(parts: Sequence[Part]) -> Keys:
    """Return the keys under which to look for a phrase in an index."""
    return frozenset(key for part in parts for key in (*part.names, *(part.pairs or [part.unit])))


def contradicts(wanted: Wording, said: Wording, roles: Sequence[str]) -> bool:
    """Return whether two phrases make different choices from one set: 上游 and 下游, 浆砌石 and 干砌石."""
    shared = (name for name, own in wanted.choices.items() if name in said.choices and role_of(min(own)) in roles)
    return any(said.choices[name].isdisjoint(wanted.choices[name]) for name in shared)


@lru_cache(maxsize=1 << 14)
def _telling(text: str) -> list[set[str]]:
    return [{found[found.lastindex or 0] for found in pattern.finditer(text)} for pattern in _TELLING]


def are_told_apart(one: str, other: str) -> bool:
    """第一层 is no 第二层, and 抗压 no 抗拉."""
    return any(
        ours and theirs and ours.isdisjoint(theirs) for ours, theirs in zip(_telling(one), _telling(other), strict=True)
    )


def are_alike(one: str, other: str) -> bool:
    return is_a(one, other) or is_a(other, one)
