"""What a report states, as immutable values: its numbers, its features and its claims to comply."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple

from headworks.compliance.sheet.marks import ADOPTED, Standing
from headworks.compliance.terms import Wording, wording
from headworks.conditions.logic import Operator
from headworks.documents.model import Locator
from headworks.text.quantities import Quantity

# Below this, the reading of an entry is shown to a person and gives no verdict.
SURE = 0.7


class Place(NamedTuple):
    """Counts from 0: the file of the report, the block in it, and the sentence or the row in that."""

    file: int
    block: int
    line: int


class Quote(NamedTuple):
    """One unbroken stretch of one of the report's files. `about` says what it is cited for."""

    file: int
    locator: Locator
    words: str
    about: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Entry:
    """A clause of the prose, or a row of a table, or something that one of those states.

    `structure` is empty for what is said of the project as a whole. `owners` are the parts that it is of, in the
    report's words, and `qualifiers` whatever else tells it from others of its kind. Around it stand its `clause`, its
    `sentence`, and its `topic`, which is its headings and caption. Its standing is right with that `certainty`.
    """

    place: Place
    quote: Quote
    clause: str
    sentence: str
    topic: str = ""
    structure: str = ""
    owners: tuple[str, ...] = ()
    qualifiers: tuple[str, ...] = ()
    case: str = ""
    option: str = ""
    standing: Standing = "design"
    certainty: float = 1.0

    @property
    def is_adopted(self) -> bool:
        return self.standing in ADOPTED

    @property
    def is_in_a_table(self) -> bool:
        return bool(self.quote.locator.table) and not self.quote.locator.aside

    def setting(self) -> dict[str, Any]:
        """Return the fields that it has as an entry, with which to make a value, a feature or a claim."""
        return {own.name: getattr(self, own.name) for own in fields(Entry)}

    @cached_property
    def owned_by(self) -> Wording:
        return wording(",".join(self.owners))

    @cached_property
    def qualified_by(self) -> Wording:
        return wording(",".join(self.qualifiers))


@dataclass(frozen=True, eq=False, kw_only=True)
class Value(Entry):
    """A number. `name` is the report's words for its property, and `parameter` the catalogue's key for it, if any.

    `written` is the number as it is printed, and `start` its offset in its paragraph or cell. `bound` is set where it
    is a least or a most. With a `base`, it is a height above that, which is negative below it, or a multiple of it.
    `row` is its row's keys. `gaps` are the cells in line with it that are left for later. `given_by` names the person
    who pointed at it, if it was not the reader that named it.
    """

    quantity: Quantity
    written: str
    start: int
    name: str
    parameter: str
    other_parameters: tuple[str, ...] = ()
    bound: Operator | None = None
    base: str = ""
    relation: str = ""
    row: str = ""
    gaps: tuple[Quote, ...] = ()
    given_by: str | None = None

    @cached_property
    def named(self) -> Wording:
        return wording(self.name)

    @cached_property
    def said(self) -> Wording:
        """All the words that say what it is."""
        return wording(",".join(filter(None, (*self.qualifiers, *self.owners, self.name))))

    @property
    def label(self) -> str:
        """What it is, for a person to read."""
        parts = [*self.qualifiers, *self.owners, self.name]
        kept = [own for n, own in enumerate(parts) if own and not any(own in later for later in parts[n + 1 :])]
        return " ".join(kept)

    @property
    def title(self) -> str:
        """What it is, with its structure and load case."""
        return " ".join(filter(None, (self.structure, self.label, self.case and f"({self.case})")))

    @property
    def shown(self) -> str:
        """The number as it is printed, with the unit that its header gives it."""
        unit = self.quantity.unit
        is_bare = unit not in ("", ":", "/") and not any(own.isalpha() or own in "%‰°" for own in self.written)
        return (
            f"{self.written} {unit}".replace(" %", "%")
            if is_bare and self.parameter != "return_period"
            else self.written
        )

    @property
    def cited(self) -> Quote:
        return self.quote._replace(about=f"{self.title} {self.shown}")


@dataclass(frozen=True, eq=False, kw_only=True)
class Feature(Entry):
    """A component, material, form, method or state of the site that is said to be there, or not to be."""

    words: str
    is_there: bool = True

    @cached_property
    def said(self) -> Wording:
        return wording(self.words)


@dataclass(frozen=True, eq=False, kw_only=True)
class Claim(Entry):
    """The report says that something complies, or admits that it does not. `name` is the property, if it names one."""

    holds: bool
    name: str = ""
