"""A rule as the compliance paper's triples: inclusion, existence, comparison and condition."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from headworks.compliance.rules import Rule, sum_as_text
from headworks.conditions.logic import conjuncts
from headworks.conditions.wording import described
from headworks.text.folding import is_chinese


class End(NamedTuple):
    kind: str
    name: str


class Triple(NamedTuple):
    """`comparison` is the operator of a "compared_with"."""

    head: End
    relation: str
    tail: End
    comparison: str = ""


def triples(rule: Rule) -> Iterator[Triple]:
    """Conditions are worded in the language of the rule itself."""
    in_chinese = is_chinese(rule.measure() + "".join(rule.features))
    whole = "工程" if in_chinese else "the works"
    if rule.type() == "manual":
        return
    path = [End("object", rule.subject or whole), *([End("property", rule.property)] if rule.property else [])]
    yield from (Triple(outer, "includes", inner) for outer, inner in pairwise(path))
    for feature in rule.features:
        yield Triple(path[0], "must_not_have" if rule.forbids else "must_have", End("object", feature))
    for limit in rule.limits:
        value = End("limit", sum_as_text(limit))
        yield Triple(path[-1], "compared_with", value, rule.sign())
        yield from (Triple(value, "relative_to", End("property", name)) for addend in limit for name in addend.names)
    for condition in conjuncts(rule.when):
        name = described(condition, "zh" if in_chinese else "en")
        yield Triple(path[-1], "provided_that", End("precondition", name))
