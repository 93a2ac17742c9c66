"""The trade's words: concepts that have several names, methods, and the parts of the works."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from headworks.messages import Wording
from headworks.text import knowledge
from headworks.text.folding import fold
from headworks.text.phrases import Phrase, Phrases, expand

# 不通航, 无通航要求, "no shipping", "non-navigable"; and after it: 岩溶不发育, 通航要求：无
_DENIED = re.compile(
    r"(?:不|无|非|没有|未见|未发现|不存在|不涉及|不受|不需要?|不[使采]?用|不考虑|不具备|远离)(?:明显|大型"
    r"|任何|大|较大)?$|\b(?:no|not|non|without|free of)[ -](?:\w+ )?$"
)
_DENIED_AFTER = re.compile(r"(?:要求|需求|条件)?[:,]?(?:不发育|不存在|未见|无$|没有$|否$)|[ -]free\b|: ?(?:no|none)$")


class Concept(NamedTuple):
    family: str
    name: str
    is_denied: bool = False


@dataclass(frozen=True)
class Method:
    key: str
    name: Wording
    part: str
    spans: tuple[float, float] | None
    serves: bool


def _with_plurals(entry: str | list[str]) -> Iterator[str]:
    for word in (word for choice in knowledge.words(entry) for word in expand(choice)):
        yield word
        if word.isascii():
            yield from (f"{word}s", f"{word}es", re.sub("man$", "men", word), re.sub("y$", "ies", word))


@cache
def _data(name: str) -> dict[str, Any]:
    return knowledge.load("headworks.schemes", name)


@cache
def concept_phrases(*dimensions: str) -> Phrases:
    """Labelled dimension.family.concept."""
    return Phrases(
        {
            f"{dimension}.{family}.{name}": _with_plurals(entry)
            for dimension in dimensions
            for family, concepts in _data("concepts").get(dimension, {}).items()
            for name, entry in concepts.items()
        }
    )


def is_denied(folded: str, phrase: Phrase) -> bool:
    before = folded[max(phrase.start - 24, 0) : phrase.start]
    return bool(_DENIED.search(before) or _DENIED_AFTER.match(folded[phrase.end : phrase.end + 12]))


def concepts_in(text: str, *dimensions: str) -> list[tuple[Phrase, Concept]]:
    """
    >>> [concept for _, concept in concepts_in("河道不通航", "environment")][1]
    Concept(family='environment.shipping', name='navigable', is_denied=True)
    """
    folded = fold(text)
    return [
        (phrase, Concept(family, name, is_denied(folded, phrase)))
        for phrase in concept_phrases(*dimensions).find_longest_first(text)
        for family, _, name in (label.rpartition(".") for label in sorted(phrase.labels))
    ]


@cache
def wordings(section: str, name: str = "") -> Phrases:
    """One list of documents.toml, or all of a section's, labelled by name."""
    entries = _data("documents")[section]
    listed = _with_plurals if section == "endings" else knowledge.words
    return Phrases({key: listed(entry) for key, entry in entries.items() if name in ("", key)})


@cache
def break_words() -> frozenset[str]:
    return frozenset(knowledge.words(_data("documents")["breaks"]["words"]))


@cache
def named(table: str) -> Phrases:
    """The "methods", "parts" or "bridge_types", labelled by key."""
    entries = _data("methods")[table]
    return Phrases({key: [*knowledge.words(e["names"]), e["zh"], e["en"]] for key, e in entries.items()})


def key_of(table: str, text: str) -> str:
    """Of the entry that a short text names, or "". A method that only serves another yields to it."""
    keys = [min(phrase.labels) for phrase in named(table).find_longest_first(text)]
    order = list(_data("methods")[table])
    if text in order:
        return text
    return min(keys, key=lambda key: methods()[key].serves if table == "methods" else order.index(key), default="")


def name_of(table: str, key: str) -> Wording:
    entry = _data("methods")[table][key]
    return Wording(entry["zh"], entry["en"])


def entries_of(table: str) -> dict[str, Wording]:
    return {key: name_of(table, key) for key in _data("methods")[table]}


def names_of(table: str) -> Wording:
    entries = _data("methods")[table].values()
    return Wording("、".join(entry["zh"] for entry in entries), ", ".join(entry["en"] for entry in entries))


def is_within(part: str, whole: str) -> bool:
    """A foundation is part of the substructure."""
    return whole in (part, _data("methods")["parts"][part].get("within"))


@cache
def methods() -> dict[str, Method]:
    return {
        key: Method(
            key, name_of("methods", key), e["part"], tuple(e["spans"][-2:]) if "spans" in e else None, "serves" in e
        )
        for key, e in _data("methods")["methods"].items()
    }


@cache
def technologies() -> Phrases:
    return Phrases({"technology": knowledge.words(_data("methods")["technologies"]["names"])})
