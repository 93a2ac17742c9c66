"""Which kinds of entity and relation exist, and what they are called."""

from functools import cache
from typing import Any

from headworks.messages import Language
from headworks.text import knowledge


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
