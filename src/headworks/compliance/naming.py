"""What the catalogue calls the structure, the parameter and the conditions of a rule."""

from dataclasses import replace

from headworks.compliance.catalogue import Parameter, catalogue
from headworks.compliance.parameters import head_of
from headworks.compliance.rules import Rule
from headworks.compliance.terms import role_of, vocabulary, wording
from headworks.conditions.logic import Comparison, Trait, with_leaves
from headworks.text.quantities import CLASSES, Quantity

_OF_A_RATIO = ("比", "率", "系数", " ratio")


def parameter_key(words: str, amount: Quantity | None = None) -> str:
    """Return the parameter that some words name. Some amounts say it themselves: C30, 1:2.5."""
    said = wording(words)
    key = said.head.name if said.head else ""
    if said.head and said.head.end < len(said.text) and said.text.endswith(_OF_A_RATIO):
        return ""  # 宽厚比 is no width.
    if amount and (key not in catalogue().parameters or amount.dimension.isupper() or amount.unit == ":"):
        key = head_of(said, amount)
    return key if key in catalogue().parameters else ""


def names_a_size(words: str) -> bool:
    """Return whether words name something that is measured, in the catalogue or not."""
    return wording(words).head is not None or words.endswith(tuple(vocabulary().property_endings))


def parameter_of(words: str) -> Parameter | None:
    return catalogue().parameters.get(parameter_key(words))


def constant_of(rule: Rule) -> Quantity | None:
    """Return a rule's limit, if it is a plain amount."""
    return rule.limits[0][0].amount if rule.type() in ("numeric", "lookup") and len(rule.limits[0]) == 1 else None


def _named(leaf: Comparison | Trait) -> Comparison | Trait:
    if isinstance(leaf, Trait):
        choices = wording(leaf.name).choices
        return replace(leaf, term=next((key for key, own in choices.items() if role_of(min(own)) != "name"), ""))
    grade = catalogue().grade_called(leaf.name)
    if grade and (leaf.limit.dimension in CLASSES or leaf.limit.unit == grade.unit):
        return replace(leaf, term=grade.key)
    return replace(leaf, term=parameter_key(leaf.name, leaf.limit))


def typed(rule: Rule) -> Rule:
    """Return the rule with the catalogue's names for all that the catalogue has."""
    things = [thing for thing in wording(rule.measure()).things if thing in vocabulary().classes]
    return replace(
        rule,
        structure=things[-1] if things else "",
        parameter=parameter_key(rule.measure(), constant_of(rule)) if rule.limits else "",
        when=with_leaves(rule.when, _named),
    )
