"""How much of a rule's phrase some words of a report say."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from headworks.compliance.terms import Term, Wording, is_a, role_of, vocabulary, wording

Keys = frozenset[str]
# A character that stands without its neighbours may be part of any word.
_OF_A_LONE_CHARACTER = 0.4
_OF_A_NAME_SPELT_OUT = 0.8


class Part(NamedTuple):
    """A term of a phrase, with what finds it: its `name`, or else its `letters` and the `pairs` that hold them."""

    name: str
    weight: float
    is_listed: bool
    letters: Keys
    pairs: Keys


@lru_cache(maxsize=1 << 17)
def keys_of(text: str) -> Keys:
    """Return all that a text says, with whatever that is a kind of: a report that has 测压管 has 渗压观测."""
    said, known = wording(text), vocabulary()
    kinds = (wording(name).keys for _, _, names in known.kinds.find(said.text) for name in names)
    wider = (kind for thing in said.things for kind in known.wider(thing))
    return said.keys.union(wider, *kinds)


def parts_of(said: Wording, terms: Iterable[Term] | None = None) -> tuple[Part, ...]:
    found = {}
    for term in said.terms if terms is None else terms:
        own = wording(said.text[term.start : term.end])
        letters = own.letters or frozenset([term.name])
        is_a_character = term.kind == "word" and not term.name.isascii()
        pairs = frozenset(pair for pair in said.pairs if term.name in pair.split()) if is_a_character else own.pairs
        is_listed = term.kind == "choice" or term.name in vocabulary().classes or term.name in vocabulary().known
        found[term.name] = Part(term.name, 1 if is_a_character or len(term.name) == 1 else 2, is_listed, letters, pairs)
    return tuple(found.values())


def degree(part: Part, keys: Keys) -> float:
    """Return how surely some keys have a term, from 0 to 1."""
    if part.name in keys:
        is_lone = part.weight == 1 and not part.is_listed and part.pairs and part.pairs.isdisjoint(keys)
        return _OF_A_LONE_CHARACTER if is_lone else 1.0
    if part.pairs and part.pairs <= keys:
        return _OF_A_NAME_SPELT_OUT if part.is_listed else 1.0
    return 0.0 if part.is_listed else _OF_A_LONE_CHARACTER * len(part.letters & keys) / len(part.letters)


def coverage(parts: Sequence[Part], rings: Sequence[tuple[Keys, float]]) -> float:
    """Return the share of a phrase that is found. Each ring of words around an entry counts for less than the last."""
    total = sum(part.weight for part in parts)
    found = (part.weight * max(degree(part, keys) * worth for keys, worth in rings) for part in parts)
    return sum(found) / total if total else 1.0


def contradicts(wanted: Wording, said: Wording, roles: Sequence[str]) -> bool:
    """Return whether two phrases make different choices from one set: 上游 and 下游, 浆砌石 and 干砌石."""
    shared = (name for name, own in wanted.choices.items() if name in said.choices and role_of(min(own)) in roles)
    return any(said.choices[name].isdisjoint(wanted.choices[name]) for name in shared)


def are_alike(one: str, other: str) -> bool:
    return is_a(one, other) or is_a(other, one)
