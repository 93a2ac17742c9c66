"""Which kinds of entity and relation exist, and what they are called."""

from functools import cache, lru_cache
from typing import Any

from headworks.messages import Language
from headworks.text import knowledge
from headworks.text.folding import name_key


@cache
def _ontology() -> dict[str, Any]:
    return knowledge.load("headworks.graph", "ontology")


def kinds() -> list[str]:
    return list(_ontology()["kinds"])


def relations() -> list[str]:
    return list(_ontology()["relations"])


def is_statement(kind: str) -> bool:
    return bool(_ontology()["kinds"][kind].get("statement"))


def kind_label(kind: str, language: Language) -> str:
    return str(_ontology()["kinds"][kind][language])


def relation_label(relation: str, language: Language) -> str:
    return str(_ontology()["relations"][relation][language])


def ends(relation: str) -> list[tuple[str, str]]:
    """Each pair of kinds that it may join."""
    own = _ontology()["relations"][relation]
    return [(head, tail) for head in own["from"] for tail in own["to"]]


@cache
def allows(subject_kind: str, relation: str, object_kind: str) -> bool:
    return relation in _ontology()["relations"] and (subject_kind, object_kind) in ends(relation)


def _called(table: str, text: str) -> list[str]:
    def key(name: str) -> str:
        return name_key(name).replace("_", "")

    entries = _ontology()[table].items()
    exact = [name for name, _ in entries if key(name) == key(text) and " " not in text.strip()]
    return exact or [name for name, own in entries if key(text) in map(key, (name, own["zh"], own["en"]))]


@lru_cache(maxsize=1024)
def kinds_called(text: str) -> list[str]:
    return _called("kinds", text)


@lru_cache(maxsize=1024)
def relations_called(text: str) -> list[str]:
    """By its key, or by a label, which several may share.

    >>> relations_called("HAS_EVENT"), relations_called("包含")
    (['has_event'], ['includes', 'contains'])
    """
    return _called("relations", text)


def correctable(action: str) -> list[str]:
    """The relations whose facts a person may "add", "change" or "reject"."""
    actions = ("add", "change", "reject")
    lists = (_ontology()["corrections"][own] for own in actions[: actions.index(action) + 1])
    return [relation for own in lists for relation in knowledge.words(own)]


def is_scoped(relation: str) -> bool:
    return relation not in knowledge.words(_ontology()["corrections"]["unscoped"])
