"""The numbers of a clause and those of a rule. A pack's rule applies only where the clause has its numbers."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

from headworks.compliance.catalogue import catalogue
from headworks.compliance.rules import ONE, Rule
from headworks.conditions.logic import Comparison, leaves
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold
from headworks.text.numerals import ROMAN, number_in_words
from headworks.text.quantities import CLASSES, NUMBER

_UNMEASURED = (NUMBER, "count", *CLASSES)
_DIGITS = re.compile(r"\d{1,12}(?:\.\d{1,12})?")
_A_NUMERAL = re.compile(rf"[一二两三四五六七八九十]|(?<![a-z])(?:{ROMAN})(?![a-z])")


def figures_in(text: str) -> set[str]:
    """Return each number that is written in digits, in one spelling.

    >>> sorted(figures_in("1.50m, 1/25, C30"))
    ['1', '1.5', '25', '30']
    """
    return {f"{Decimal(own).normalize():f}" for own in _DIGITS.findall(fold(text))}


def numbers_in(texts: Iterable[str]) -> set[str]:
    """Return the numbers of a clause's paragraphs and cells, however they are written."""
    found: set[str] = set()
    for text in texts:
        found |= figures_in(" ".join([text, *(str(own.quantity) for own in find_quantities(text))]))
        found |= {str(number_in_words(own)) for own in _A_NUMERAL.findall(fold(text))}
        # A scanned header may have 4.5 for grades 4 and 5.
        found |= set(text.strip().split(".")) if re.fullmatch(r"\d\.\d", text.strip()) else set()
    return found


def _amounts(rule: Rule) -> Iterator[str]:
    for addend in (addend for limit in rule.limits for addend in limit):
        if not addend.name or abs(addend.amount.value) != ONE.value or addend.amount.high:
            yield str(addend.amount)
    # 高坝 stands for a height that the clause itself does not give.
    yield from (
        str(leaf.limit) for leaf in leaves(rule.when) if isinstance(leaf, Comparison) and not _is_a_meaning(leaf)
    )


def _is_a_meaning(leaf: Comparison) -> bool:
    written = f"{leaf.name} {'=' if leaf.operator == 'in' else leaf.operator} {leaf.limit}"
    return written in catalogue().meanings.values()


def numbers_of(rule: Rule) -> set[str]:
    """Return the numbers of a rule's limits and conditions. The 1 of 1/25 or 1:2 is only part of the notation."""
    return figures_in(re.sub(r"(?<![\d.])1[/:]", " ", " ".join(_amounts(rule)))) - {"0"}


def measured_figures(text: str) -> set[str]:
    """Return the figures of the amounts in a text that have a unit of measure."""
    amounts = (own.quantity for own in find_quantities(text))
    return figures_in(
        " ".join(
            str(own).removesuffix(own.unit) for own in amounts if own.dimension not in _UNMEASURED or own.unit == "%"
        )
    )


def in_another_unit(rule: Rule, text: str) -> Iterator[str]:
    """Yield each constant of a rule whose figure the text gives only as another amount, such as 20 m for 20 cm."""
    stated = [own.quantity for own in find_quantities(text)]
    for amount in (addend.amount for limit in rule.limits for addend in limit if not addend.name):
        figures = figures_in(str(amount).removesuffix(amount.unit))
        alike = [own for own in stated if figures & figures_in(str(own).removesuffix(own.unit))]
        is_measured = amount.dimension not in _UNMEASURED and all(own.dimension == amount.dimension for own in alike)
        if alike and is_measured and not any(abs(end) in map(abs, own.ends) for own in alike for end in amount.ends):
            yield str(amount)
