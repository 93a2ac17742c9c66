"""The parts of a criterion, as a person reads them and as a store keeps them."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any

from headworks.conditions.logic import AllOf, AnyOf, Trait
from headworks.conditions.wording import described
from headworks.emergency.response.terms import Term
from headworks.reading.bounds import Bounds, Limit
from headworks.reading.numbers import find_quantities
from headworks.text.folding import is_chinese
from headworks.text.quantities import Quantity, decimal


@dataclass(frozen=True)
class Part:
    """One thing that must have happened, with what it must have happened to. `text` is the criterion's words for it."""

    head: Term
    qualifiers: tuple[Term, ...]
    text: str

    def having(self, *sorts: str) -> list[Term]:
        return [term for term in self.qualifiers if term.sort in sorts]

    @cached_property
    def subject(self) -> str:
        """Its words without its numbers, which are the same from one level to the next."""
        numbers = reversed(find_quantities(self.text))
        return reduce(lambda text, number: f"{text[: number.start]} {text[number.end :]}", numbers, self.text)

    def in_words(self) -> str:
        """Return a measure against its bound, and anything else in the criterion's own words."""
        head, bounds = self.head, self.head.bounds
        if bounds is None or self.qualifiers or head.entry.get("vague") or not (limit := bounds.low or bounds.high):
            return self.text
        operator = ("≥" if limit.is_included else ">") if bounds.low else ("≤" if limit.is_included else "<")
        unit = (
            f" {bounds.unit.unit}"
            if bounds.unit.unit[:1].isalpha() and bounds.unit.unit.isascii()
            else bounds.unit.unit
        )
        name = head.entry["zh" if is_chinese(self.text) else "en"]
        return f"{name} {operator} {decimal(limit.value / bounds.unit.value)}{unit}"


Way = tuple[Part, ...]
"""All of these must hold."""


def in_words(ways: Sequence[Way]) -> str:
    each = dict.fromkeys(AllOf(tuple(dict.fromkeys(Trait(part.in_words()) for part in way))) for way in ways)
    return described(AnyOf(tuple(each)), "zh" if ways and is_chinese(ways[0][0].text) else "en")


def to_json(ways: Sequence[Way]) -> str:
    return json.dumps([list(map(asdict, way)) for way in ways], ensure_ascii=False, separators=(",", ":"), default=str)


def _term_from(fields: dict[str, Any]) -> Term:
    term = Term(**fields)
    if (bounds := fields["bounds"]) is None:
        return term
    low, high = (Limit(Fraction(end[0]), *end[1:]) if end else None for end in (bounds["low"], bounds["high"]))
    unit = Quantity(Fraction(bounds["unit"]["value"]), bounds["unit"]["dimension"], bounds["unit"]["unit"])
    return replace(term, bounds=Bounds(low, high, unit))


def from_json(text: str) -> list[Way]:
    return [
        tuple(Part(_term_from(own["head"]), tuple(map(_term_from, own["qualifiers"])), own["text"]) for own in way)
        for way in json.loads(text)
    ]
