"""What a rule is looking for in a report."""

from dataclasses import dataclass
from functools import cached_property

from headworks.compliance.report.values import Role, head_of, role_in
from headworks.compliance.rules import ONE, Addend, Rule
from headworks.compliance.terms import PART_AXIS, Wording, distinct, role_of, wording
from headworks.conditions.logic import Comparison, Trait, leaves
from headworks.text.quantities import NUMBER, Quantity


@dataclass(frozen=True)
class Sought:
    """`like` is an amount of the kind that is wanted. `is_near` if the value should also be of about that size.

    `of_any_part` where a table has a limit for each part, and the words name none.
    """

    phrase: str
    like: Quantity | None = None
    is_near: bool = False
    of_any_part: bool = False

    @cached_property
    def said(self) -> Wording:
        """Without the kinds that the phrase names (预应力混凝土, "coastal"): those are judged as conditions."""
        said = wording(self.phrase)
        things = {term[2:4] for term in said.terms if term.kind != "choice"}
        kinds = (t for t in said.terms if t.kind == "choice" and role_of(t.name) in ("project", "kind"))
        dropped = {at for term in kinds if term[2:4] not in things for at in range(term.start, term.end)}
        kept = wording("".join(character for at, character in enumerate(said.text) if at not in dropped))
        return kept if kept.things or not said.things else said

    @cached_property
    def tail(self) -> Wording:
        """From the innermost thing on, which is as much as a report usually repeats."""
        things = [term for term in self.said.terms if term.kind == "thing"]
        return wording(self.said.text[things[-1].start :]) if things and not self.said.text.isascii() else self.said

    @cached_property
    def head(self) -> str:
        if self.like:
            return head_of(self.said, self.like)
        return self.said.head.name if self.said.head else "elevation" if "end" in self.said.choices else ""

    @cached_property
    def things(self) -> list[str]:
        return distinct(self.said.things)

    @cached_property
    def role(self) -> Role:
        """整治前的河宽 is an existing value."""
        return "existing" if role_in(self.said.text) == "existing" else "design"


def _rounded(amount: Quantity) -> Quantity:
    """To a power of two, so that the cells of a table all look for the same thing."""
    size = abs(amount.ends[1])
    power = size.numerator.bit_length() - size.denominator.bit_length()
    return Quantity(ONE.value * 2**power if power >= 0 else ONE.value / 2**-power, amount.dimension, amount.unit)


def subject_of(rule: Rule) -> Sought:
    """衬砌顶应高出水位 is about the top's elevation, though it does not say so."""
    addends, phrase = rule.limits[0], rule.measure()
    names = [wording(addend.name) for addend in addends if addend.name]
    constant = next((addend.amount for addend in addends if not addend.name), None)
    if not names and constant:
        by_part = any(isinstance(leaf, Trait) and PART_AXIS.search(leaf.axis) for leaf in leaves(rule.when))
        return Sought(phrase, _rounded(constant), is_near=True, of_any_part=by_part)
    is_a_level = any(n.head.name.endswith(("_level", "elevation")) if n.head else "end" in n.choices for n in names)
    if (is_a_level or constant) and not wording(phrase).head:
        phrase += " elevation" if phrase.isascii() else " 高程"
    return Sought(phrase, constant and Quantity(ONE.value, constant.dimension))


def addend_of(addend: Addend, compared: Quantity) -> Sought:
    """A multiple may be of another kind of amount, as a volume is 40 times a flow; a term of a sum may not."""
    is_alike = compared.dimension != NUMBER and (abs(addend.amount.value) == 1 or compared.dimension == "length")
    return Sought(addend.name, Quantity(ONE.value, compared.dimension) if is_alike else None)


def condition_of(comparison: Comparison) -> Sought:
    return Sought(comparison.name, Quantity(ONE.value, comparison.limit.dimension))
