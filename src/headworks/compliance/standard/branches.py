"""Rules that set different limits on one thing are branches: what tells them apart is a condition."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from headworks.compliance.naming import constant_of
from headworks.compliance.rules import EASING, Rule
from headworks.compliance.terms import wording
from headworks.conditions.logic import AllOf, Comparison, Condition, Not, Trait, compare, conjuncts, joined, with_leaves

_MOST_BRANCHES = 40


def _is_laxer(rule: Rule, than: Rule) -> bool:
    own, other = constant_of(rule), constant_of(than)
    return (
        own is not None
        and other is not None
        and than.operator is not None
        and compare(own, than.operator, other) is False
    )


def _names(rule: Rule) -> list[tuple[str, ...]]:
    return [addend.names for limit in rule.limits for addend in limit]


def with_exceptions(rules: Sequence[Rule], sentences: Sequence[str]) -> list[Rule]:
    """不应小于1m；岩基上不应小于0.5m: the particular limit takes its case out of the general one.

    In another sentence it does so only if it is the laxer, since both could not then hold.
    """
    found = []
    in_words = [
        (rule, sentence) for rule, sentence in zip(rules, sentences, strict=True) if rule.limits and not rule.table
    ]
    for rule, sentence in zip(rules, sentences, strict=True):
        mine, exceptions = conjuncts(rule.when), []
        for other, its_sentence in in_words[:_MOST_BRANCHES] if rule.limits and not rule.table else ():
            is_alike = (other.measure(), other.operator, _names(other)) == (rule.measure(), rule.operator, _names(rule))
            is_a_branch = other.limits != rule.limits and (its_sentence == sentence or _is_laxer(other, rule))
            if is_alike and is_a_branch and set(mine) < set(theirs := conjuncts(other.when)):
                exceptions.append(Not(joined(AllOf, [part for part in theirs if part not in mine])))
        found.append(replace(rule, when=joined(AllOf, [*mine, *exceptions])))
    return found


def _places(rule: Rule) -> dict[Trait, tuple[str, int]]:
    """Return each trait's axis, and its place among those of that axis. The keys of one header have the same."""
    traits = [part for part in conjuncts(rule.when) if isinstance(part, Trait) and part.axis != EASING]
    return {own: (own.axis, [other.axis for other in traits[:n]].count(own.axis)) for n, own in enumerate(traits)}


def with_rivals(rules: Sequence[Rule]) -> list[Rule]:
    """Give each trait the others that stand in its place in a table, or in other limits on the same thing."""
    groups: dict[object, dict[Trait, None]] = defaultdict(dict)
    keys = [
        rule.table or (rule.measure(), rule.operator) if rule.limits or rule.table else n
        for n, rule in enumerate(rules)
    ]
    for key, rule in zip(keys, rules, strict=True):
        for trait, place in _places(rule).items():
            groups[key, place][Trait(trait.name, aliases=trait.aliases)] = None
    found = []
    for key, rule in zip(keys, rules, strict=True):
        rivals = {
            own: tuple(other for other in groups[key, place] if other.name != own.name)
            for own, place in _places(rule).items()
        }
        parts = (
            replace(part, rivals=rivals[part] or part.rivals) if isinstance(part, Trait) and part in rivals else part
            for part in conjuncts(rule.when)
        )
        found.append(replace(rule, when=joined(AllOf, parts)))
    return found


def with_cases(rule: Rule, cases: Mapping[str, tuple[str, ...]]) -> Rule:
    """The 基本组合 of a sentence or a key is the 基本组合 that a table's note explains."""

    def explained(leaf: Comparison | Trait) -> Condition:
        said = wording(leaf.name).features
        same = [name for name in cases if said and said <= wording(name).features]
        same = [name for name in same if said == wording(name).features] or same
        if not isinstance(leaf, Trait) or not same:
            return leaf
        others = tuple(Trait(name, aliases=aliases) for name, aliases in cases.items() if name not in same)
        return replace(leaf, aliases=tuple(alias for name in same for alias in cases[name]), rivals=others)

    return replace(rule, when=with_leaves(rule.when, explained)) if cases else rule
