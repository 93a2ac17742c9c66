"""What the report reader says of a paragraph: its numbers, features and claims, and the words that go with each."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

Standing = Literal["design", "computed", "allowable", "existing", "rejected", "deferred"]
STANDINGS: tuple[Standing, ...] = get_args(Standing)
# A verdict rests only on these.
ADOPTED: tuple[Standing, ...] = ("design", "computed")
Role = Literal["structure", "owner", "property", "qualifier", "case", "option", "base"]
ROLES: tuple[Role, ...] = get_args(Role)
BOUNDS = ("", "min", "max")
RELATIONS = ("", "above", "below", "times", "total", "addend")
# The kinds of marks that are no numbers. A number's kind is a parameter, or one of the two after these.
PHRASES = ("has", "lacks", "meets", "fails")
UNLISTED, NO_VALUE = "other", "none"


class Link(NamedTuple):
    """Words that go with a mark. `start` is their place in the paragraph, and is negative in a heading."""

    words: str
    start: int
    chance: float = 1.0


@dataclass(frozen=True)
class Mark:
    """`kinds` and `standings` have the chance of each that is at all likely, the likeliest first."""

    start: int
    end: int
    kinds: Mapping[str, float]
    standings: Mapping[Standing, float]
    bound: str = ""
    relation: str = ""
    links: Mapping[Role, tuple[Link, ...]] = field(default_factory=dict)

    @property
    def kind(self) -> str:
        return next(iter(self.kinds))

    @property
    def standing(self) -> Standing:
        return next(iter(self.standings))

    def words(self, role: Role) -> list[str]:
        return list(dict.fromkeys(link.words for link in self.links.get(role, ())))
