"""A fault of the report itself, and the arithmetic of printed numbers that the checks share."""

import re
from dataclasses import dataclass
from fractions import Fraction

from headworks.compliance.sheet.entries import Quote, Value
from headworks.graph.model import Source
from headworks.messages import Message
from headworks.text.quantities import Quantity

_ROUGHLY = re.compile(r"约|近|左右|余|\b(?:about|around|roughly|approx\w*|some)\b")
_ROUGH_SHARE = Fraction(1, 20)


@dataclass(frozen=True)
class Fault:
    """`limit` is where a standard has the true one."""

    message: Message
    quotes: tuple[Quote, ...]
    clause: str = ""
    limit: Source | None = None

    def rests_on(self, value: Value) -> bool:
        """Return whether it cites a value's sentence or cell, and gives its number."""
        is_cited = any((own.file, own.locator) == (value.quote.file, value.quote.locator) for own in self.quotes)
        return is_cited and value.written in self.message.text("zh")


def rounding(value: Value) -> Fraction:
    """Return how far a printed number may be from the one that it was rounded from."""
    digits = re.search(r"\d[\d,]*(?:\.(\d+))?", value.written)
    printed = Fraction(digits[0].replace(",", "")) if digits else Fraction(0)
    if not digits or not printed or value.quantity.unit in (":", "/"):
        return Fraction(0)
    before = value.clause.partition(value.written)
    is_rough = _ROUGHLY.search(before[0][-8:] + before[2][:2]) is not None
    size = abs(value.quantity.value)
    half_a_step = size / printed * Fraction(1, 2 * 10 ** len(digits[1] or ""))
    return max(half_a_step, size * _ROUGH_SHARE) if is_rough else half_a_step


def like(value: Value, amount: Fraction) -> Quantity:
    """Return an amount in a value's unit."""
    return Quantity(amount, value.quantity.dimension, value.quantity.unit)
