"""Whether two rules are one requirement. A new release may word a rule otherwise, and so give it another id."""

from collections.abc import Sequence

from headworks.compliance.rules import Rule
from headworks.compliance.terms import wording
from headworks.conditions.logic import Comparison, leaves


def gist(rule: Rule) -> object:
    """Return what a rule asks, without the words for what it asks it of."""
    amounts = tuple(tuple((addend.amount.dimension, addend.amount.ends) for addend in limit) for limit in rule.limits)
    compared = frozenset((own.operator, own.limit.ends) for own in leaves(rule.when) if isinstance(own, Comparison))
    features = frozenset(wording(own).features for own in rule.features)
    return rule.sign(), amounts, features, rule.forbids, compared


def _overlap(one: Rule, other: Rule) -> float:
    first, second = (wording(own.sentence("zh")).letters for own in (one, other))
    return len(first & second) / (len(first | second) or 1)


def place_of(rule: Rule, among: Sequence[Rule]) -> int | None:
    """Return the index of the one rule that asks the same and is worded most alike, if there is just one."""
    alike = sorted(((_overlap(rule, own), n) for n, own in enumerate(among) if gist(own) == gist(rule)), reverse=True)
    return alike[0][1] if alike and (len(alike) == 1 or alike[0][0] > alike[1][0]) else None


def are_on_one_thing(one: Rule, other: Rule) -> bool:
    if one.features or other.features:
        return not wording("".join(one.features)).pairs.isdisjoint(wording("".join(other.features)).pairs)
    heads = [wording(rule.measure()).head for rule in (one, other)]
    return heads[0].name == heads[1].name if heads[0] and heads[1] else one.property == other.property != ""
