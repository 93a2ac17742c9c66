"""Clauses and rules, as immutable values."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from headworks.conditions.logic import AllOf, Comparison, Condition, Operator, leaves
from headworks.conditions.wording import described
from headworks.messages import Language, say
from headworks.text.quantities import CLASSES, Quantity

Severity = Literal["mandatory", "required", "recommended"]
# What a self-check may find wrong with a rule, which is then a draft
Doubt = Literal["unread", "number", "cell", "impossible", "unit", "range", "unnamed", "unsure", "replaced"]
# Whom a clause addresses. Only those on the design are reviewed by default.
ClauseSort = Literal["design", "builder", "method", "definition"]
RuleType = Literal["existence", "prohibition", "numeric", "proportional", "offset", "formula", "lookup", "manual"]
# The axis of a trait on which a table's note eases a limit.
EASING = "easing"
ONE = Quantity(Fraction(1))


@dataclass(frozen=True)
class Addend:
    """A constant; or, with a `name`, that many times a value of the report. A constant's `label` says what it is.

    The product is further multiplied by each value named in `times`, and divided by each in `over`.
    """

    amount: Quantity
    name: str = ""
    label: str = ""
    times: tuple[str, ...] = ()
    over: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.times, *self.over) if self.name else ()

    def __str__(self) -> str:
        if not self.name:
            return f"{self.label} {self.amount}".strip()
        product = " ÷ ".join((" × ".join((self.name, *self.times)), *self.over))
        if abs(self.amount.value) == 1 and not self.amount.high:
            return f"-{product}" if self.amount.value < 0 else product
        return f"{self.amount} × {product}"


Limit = tuple[Addend, ...]


def sum_as_text(terms: Iterable[object]) -> str:
    return " + ".join(map(str, terms)).replace("+ -", "− ")


@dataclass(frozen=True)
class Rule:
    """One requirement.

    A rule on a value has an `operator` and `limits`, any one of which it is enough to meet. A rule on a feature has
    `features`, one of which must be there, or none of which may be if it `forbids`. A rule with neither needs a person.
    Rules from the cells of one table share a `table`.

    `subject` and `property` are whole words of the clause. `structure` and `parameter` are what the catalogue calls
    them, and are empty for a term that it lacks.
    """

    subject: str = ""
    property: str = ""
    operator: Operator | None = None
    limits: tuple[Limit, ...] = ()
    features: tuple[str, ...] = ()
    forbids: bool = False
    when: Condition = field(default_factory=AllOf)
    severity: Severity = "required"
    table: str = ""
    structure: str = field(default="", compare=False)
    parameter: str = field(default="", compare=False)

    def type(self) -> RuleType:
        if self.features:
            return "prohibition" if self.forbids else "existence"
        if not self.limits:
            return "manual"
        named = [addend for addend in self.limits[0] if addend.name]
        if not named:
            return "lookup" if self.table and self.limits[0][0].amount.dimension in CLASSES else "numeric"
        if any(len(addend.names) > 1 for addend in named):
            return "formula"
        return "proportional" if len(self.limits[0]) == 1 and named[0].amount != ONE else "offset"

    def measure(self) -> str:
        """What is measured, in one phrase."""
        is_english = self.property.isascii() and self.subject.isascii()
        return f"{self.subject} {self.property}".strip() if is_english else self.subject + self.property

    def sign(self) -> str:
        return "=" if self.operator == "in" else self.operator or ""

    def requirement(self, language: Language) -> str:
        either = say("condition.or", language)
        if self.features:
            return say("rule.forbids" if self.forbids else "rule.needs", language, features=either.join(self.features))
        limits = either.join(map(sum_as_text, self.limits))
        return f"{self.sign()} {limits}" if limits else ""

    def sentence(self, language: Language) -> str:
        """
        >>> Rule("铺盖", "厚度", ">", ((Addend(Quantity(Fraction(2, 5), "length", "m")),),)).sentence("en")
        '铺盖厚度 > 0.4 m'
        """
        said, when = f"{self.measure()} {self.requirement(language)}".strip(), described(self.when, language)
        if self.type() == "manual":
            said = say("rule.manual", language)
        return say("rule.when", language, condition=when, rule=said) if when else said


def names_sought(rule: Rule) -> list[str]:
    """Return the words for each value of a report that a rule needs, its own first. A grade is one of the profile."""
    compared = (own for own in leaves(rule.when) if isinstance(own, Comparison) and own.limit.dimension not in CLASSES)
    addends = (name for limit in rule.limits for addend in limit for name in addend.names)
    return list(dict.fromkeys((rule.measure(), *addends, *(own.name for own in compared))))
