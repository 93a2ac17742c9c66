"""Rules that set different limits on one thing are branches: what tells them apart is a condition."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from headworks.compliance.rules import Rule
from headworks.compliance.standard.preconditions import joined
from headworks.compliance.terms import role_of, vocabulary, wording
from headworks.conditions.logic import AllOf, Not, Trait, conjuncts


def _is_a_kind(words: str) -> bool:
    """淡水环境 and 浆砌石墙 are kinds of a thing; 闸墩 and 上游 are other things."""
    said = wording(words)
    roles = {role_of(choice) for choice in said.names("choice")}
    is_listed = any(len(thing) > 1 and thing in vocabulary().classes for thing in said.things)
    return (
        bool(said.terms)
        and not said.head
        and roles.isdisjoint(("name", "value"))
        and ("kind" in roles or not is_listed)
    )


def _shared(lists: Sequence[Sequence[str]]) -> int:
    """How many words they all begin with."""
    return sum(1 for _ in takewhile(lambda words: len(set(words)) == 1, zip(*lists, strict=False)))


def _words(subject: str) -> list[str]:
    said = wording(subject)
    cuts = sorted({0, len(said.text), *(edge for term in said.terms for edge in (term.start, term.end))})
    return subject.split() if subject.isascii() else [said.text[start:end] for start, end in pairwise(cuts)]


def _with_kinds_as_conditions(rules: list[Rule]) -> list[Rule]:
    pieces = [_words(rule.subject) for rule in rules]
    start = _shared(pieces)
    end = _shared([own[start:][::-1] for own in pieces])
    glue = " " * rules[0].subject.isascii()
    # 就地浇筑[人行道板] and [人行道板]预制 are both of the 人行道板.
    things = [
        w for w in pieces[0][start:] if wording(w).things and all(w in own[start : len(own) - end] for own in pieces)
    ]
    kinds = [glue.join(w for w in own[start : len(own) - end] if w not in things) for own in pieces]
    if not all(_is_a_kind(kind) for kind in kinds if kind) or not any(kinds):
        return rules
    shared = glue.join([*pieces[0][:start], *things, *pieces[0][len(pieces[0]) - end :]])
    # One character is no word: the 淡 of 淡水 keeps what follows it.
    names = [
        kind if len(kind) > 1 else glue.join(own[max(start - 1, 0) : start + 2])
        for kind, own in zip(kinds, pieces, strict=True)
    ]
    return [
        replace(rule, subject=shared, when=joined(AllOf, [rule.when, Trait(name)])) if kind else rule
        for rule, kind, name in zip(rules, kinds, names, strict=True)
    ]


def _with_rivals(rule: Rule, others: Sequence[Rule]) -> Rule:
    """不应小于1m；岩基上不应小于0.5m: the particular limit also takes its case out of the general one."""
    mine, rivals, exceptions = conjuncts(rule.when), list[Trait](), []
    for other in others:
        theirs = conjuncts(other.when)
        extra = [condition for condition in theirs if condition not in mine]
        if set(mine) < set(theirs) and other.type() == rule.type():
            exceptions.append(Not(joined(AllOf, extra)))
        rivals += [condition for condition in extra if isinstance(condition, Trait)]
    shared = [c for c in mine if all(c in conjuncts(other.when) for other in others)]
    own = [c for c in mine if isinstance(c, Trait) and c not in shared][-1:]
    marked = [replace(c, rivals=tuple(dict.fromkeys(rivals))) if isinstance(c, Trait) and c in own else c for c in mine]
    return replace(rule, when=joined(AllOf, [*marked, *exceptions]))


def as_branches(rules: Sequence[Rule]) -> list[Rule]:
    """For the rules of one sentence, in the same order."""
    groups: dict[object, list[int]] = defaultdict(list)
    for n, rule in enumerate(rules):
        groups[(rule.property, rule.operator) if rule.limits else n].append(n)
    found = list(rules)
    for numbers in groups.values():
        if len({rules[n].limits for n in numbers}) > 1:
            group = _with_kinds_as_conditions([rules[n] for n in numbers])
            for n, rule in zip(numbers, group, strict=True):
                found[n] = _with_rivals(rule, [o for o in group if o is not rule and o.subject == rule.subject])
    return found
