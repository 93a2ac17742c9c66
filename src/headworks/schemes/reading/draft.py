"""A case as it was read, before it goes into the graph."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from headworks.graph.model import Evidence
from headworks.schemes.carbon.items import Item


class Mention(NamedTuple):
    """`detail` is a machine's number or a tolerance's limit. `key` is a listed method's, part's or bridge type's."""

    name: str
    evidence: Evidence
    detail: str = ""
    key: str = ""


class Figure(NamedTuple):
    """`working` is given where the value is derived, and not stated."""

    value: Fraction
    evidence: Evidence
    working: str = ""


@dataclass
class Draft:
    """`lists` and `figures` are keyed by the names that a `Case` has for them."""

    name: Mention
    lists: dict[str, list[Mention]] = field(default_factory=dict)
    figures: dict[str, Figure] = field(default_factory=dict)
    materials: list[Item] = field(default_factory=list)
