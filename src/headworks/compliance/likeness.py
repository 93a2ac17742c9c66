"""Whether two rules are one requirement. A new release may word a rule otherwise, and so give it another id."""

from collections import defaultdict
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


class Likenesses:
    """Some rules, ready to be searched for those that are like another."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._by_gist: dict[object, list[int]] = defaultdict(list)
        for n, rule in enumerate(rules):
            self._by_gist[gist(rule)].append(n)

    def place_of(self, rule: Rule) -> int | None:
        """Return the index of the one that asks the same and is worded most alike, if there is just one."""
        places = self._by_gist.get(gist(rule), [])
        if len(places) < 2:
            return next(iter(places), None)
        best, second, *_ = sorted(((_overlap(rule, self._rules[n]), n) for n in places), reverse=True)
        return best[1] if best[0] > second[0] else None


def are_on_one_thing(one: Rule, other: Rule) -> bool:
    if one.features or other.features:
        return not wording("".join(one.features)).pairs.isdisjoint(wording("".join(other.features)).pairs)
    heads = [wording(rule.measure()).head for rule in (one, other)]
    return heads[0].name == heads[1].name if heads[0] and heads[1] else one.property == other.property != ""
