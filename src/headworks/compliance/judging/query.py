"""What a rule is looking for in a data sheet."""

import re
from dataclasses import dataclass
from functools import cached_property

from headworks.compliance.judging.phrases import Keys, Part, only, parts_of
from headworks.compliance.parameters import LEVELS, head_of
from headworks.compliance.rules import ONE, Addend, Rule
from headworks.compliance.sheet.marks import ADOPTED, Standing
from headworks.compliance.sheet.table_words import standing_in, symbol_in
from headworks.compliance.terms import Term, Wording, distinct, role_of, set_of, vocabulary, wording
from headworks.conditions.logic import Comparison
from headworks.text.quantities import NUMBER, Quantity

_IS_A_LIMIT = re.compile(r"[允容]许|限值|承载力|allowable|permissible")


@dataclass(frozen=True)
class Query:
    """`like` is an amount of the kind that is wanted, if that is known. Its size does not count."""

    phrase: str
    like: Quantity | None = None

    @cached_property
    def said(self) -> Wording:
        return wording(self.phrase)

    @cached_property
    def parameter(self) -> str:
        if self.like:
            return head_of(self.said, self.like)
        return self.said.head.name if self.said.head else "elevation" if "end" in self.said.choices else ""

    @cached_property
    def symbol(self) -> str:
        """One that is itself the name, as D85 is."""
        symbol = symbol_in(self.phrase)
        return symbol if re.search(r"\d", symbol) else ""

    @cached_property
    def things(self) -> list[str]:
        return distinct(self.said.things)

    def _is_a_kind(self, term: Term) -> bool:
        """The 预应力混凝土 of a rule's subject is judged as a condition, and a value need not repeat it."""
        return term.kind == "choice" and role_of(term.name) in ("project", "kind")

    @cached_property
    def modifiers(self) -> tuple[Part, ...]:
        """All its words other than its property and its things. The 最小 of 最小厚度 bounds every thickness."""
        terms = self.said.terms
        named = [t for t in terms if t.kind == "thing" or self._is_a_kind(t) or set_of(t.name) in ("extreme", "end")]
        is_listed = self.parameter in vocabulary().known
        return parts_of(self.said, [*named, *(term for term in terms if term == self.said.head and is_listed)])

    @cached_property
    def kinds(self) -> tuple[Part, ...]:
        return only(self.said, [term for term in self.said.terms if self._is_a_kind(term)])

    @cached_property
    def ending(self) -> tuple[Part, ...]:
        """Its last few characters, or its last word, which say what sort of property it is."""
        return parts_of(self.said)[-1 if self.phrase.isascii() else -3 :]

    @cached_property
    def things_and_words(self) -> Keys:
        """What finds its subject, as against its property."""
        named = [term for term in self.said.terms if term.kind in ("property", "choice") and not self._is_a_kind(term)]
        parts = (part for part in parts_of(self.said, named) if part.weight >= 1)
        return frozenset(key for part in parts for key in part.names or part.pairs or [part.unit])

    @cached_property
    def is_general(self) -> bool:
        return self.parameter in vocabulary().general or not self.parameter

    @cached_property
    def standings(self) -> tuple[Standing, ...]:
        """整治前的河宽 is an existing value, and 允许比降 an allowable one."""
        if standing_in(self.said.text) == "existing":
            return ("existing",)
        return (*ADOPTED, "allowable") if _IS_A_LIMIT.search(self.said.text) else ADOPTED


def _of_the_kind(amount: Quantity) -> Quantity:
    return Quantity(
        ONE.value,
        amount.dimension,
        amount.unit if amount.unit in (":", "年一遇") else "?" * (amount.dimension != NUMBER),
    )


def subject_of(rule: Rule) -> Query:
    """衬砌顶应高出水位 is about the top's elevation, though it does not say so."""
    addends, phrase = rule.limits[0], rule.measure()
    names = [wording(addend.name) for addend in addends if addend.name]
    constant = next((addend.amount for addend in addends if not addend.name), None)
    is_a_level = any(own.head.name in (*LEVELS, "elevation") if own.head else "end" in own.choices for own in names)
    if names and (is_a_level or constant) and not wording(phrase).head:
        phrase += " elevation" if phrase.isascii() else " 高程"
    is_a_share = bool(names) and constant is not None and constant.dimension == NUMBER
    return Query(phrase, _of_the_kind(constant) if constant and not is_a_share else None)


def addend_of(addend: Addend, compared: Quantity) -> Query:
    """A multiple may be of another kind of amount, as a volume is 40 times a flow; a term of a sum may not."""
    is_a_share = compared.dimension == "length" or compared.dimension.isupper()
    is_alike = compared.dimension != NUMBER and (abs(addend.amount.value) == 1 or is_a_share)
    return Query(addend.name, _of_the_kind(compared) if is_alike else None)


def condition_of(comparison: Comparison) -> Query:
    return Query(comparison.name, _of_the_kind(comparison.limit))
