"""The self-checks of one rule. A rule that fails any of them is a draft."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice, pairwise, product

from headworks.compliance.catalogue import catalogue
from headworks.compliance.naming import constant_of, names_a_size
from headworks.compliance.rules import Doubt, Rule
from headworks.compliance.standard.clauses import MODAL
from headworks.compliance.standard.glossary import grain_sizes
from headworks.compliance.terms import is_a_measure_of, role_of, vocabulary, wording
from headworks.conditions.logic import AllOf, AnyOf, Comparison, Condition, Not, Trait, compare, conjuncts, leaves
from headworks.reading.comparisons import BEFORE
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold
from headworks.text.quantities import CLASSES, NUMBER, has_an_unknown_unit

_Case = tuple[Comparison | Trait, ...]
_MOST_CASES, _LONGEST_NAME, _LONGEST_FEATURE = 64, 45, 24
# Words that point elsewhere, or that belong to a requirement, show that a name was not cut where it should have been.
_NO_NAME = re.compile(
    r"下列|上述|前述|如下|本[条款表]|第[\d.]+|[式图]\(?\d|[=<>≥≤∑Σ√^]|\(.*\+|^[的和及或、,=)]|[的和及或与、,]$|following"
)
_ALSO_SYMBOLS = ("h", "d", "t", "s", "a", "g", "L")
_A_LONE_SYMBOL = re.compile(r"[^一-鿿 ]+")


def _cases(condition: Condition) -> Iterator[_Case]:
    """Yield the ways in which a condition can hold. A denial is taken to be possible."""
    match condition:
        case AnyOf(parts):
            yield from (case for part in parts for case in _cases(part))
        case AllOf(parts):
            ways = [list(islice(_cases(part), _MOST_CASES)) for part in parts]
            yield from (tuple(leaf for case in chosen for leaf in case) for chosen in product(*ways))
        case Not():
            yield ()
        case _:
            yield (condition,)


def _some_amount_meets(comparisons: Sequence[Comparison]) -> bool:
    if grade := catalogue().grades.get(comparisons[0].term):
        tried = list(map(Fraction, grade.numbers))
    else:
        ends = sorted({end for own in comparisons for end in own.limit.ends})
        tried = [*ends, ends[0] - 1, ends[-1] + 1, *((low + high) / 2 for low, high in pairwise(ends))]
    amounts = (replace(comparisons[0].limit, value=value, high=None) for value in tried)
    return any(all(compare(amount, own.operator, own.limit) for own in comparisons) for amount in amounts)


def _is_possible(case: _Case) -> bool:
    compared: dict[object, list[Comparison]] = defaultdict(list)
    chosen: dict[str, frozenset[str]] = {}
    for leaf in case:
        if isinstance(leaf, Comparison):
            compared[leaf.name, leaf.limit.dimension].append(leaf)
        elif leaf.term and role_of(min(own := wording(leaf.name).choices[leaf.term])) == "project":
            # The 黏土 of 黏土灌浆 is no foundation.
            about = catalogue().choices[leaf.term].about
            if about is None or about.search(fold(leaf.name)):
                chosen[leaf.term] = chosen.get(leaf.term, own) & own
    return all(chosen.values()) and all(map(_some_amount_meets, compared.values()))


def can_be_met(condition: Condition) -> bool:
    """Return whether some works could meet a condition, and each of its comparisons."""
    comparisons = (leaf for leaf in leaves(condition) if isinstance(leaf, Comparison))
    each_can = all(_some_amount_meets([leaf]) for leaf in comparisons)
    parts = conjuncts(condition)
    if any(isinstance(part, Not) and set(conjuncts(part.part)) <= set(parts) for part in parts):
        return False
    return each_can and any(map(_is_possible, islice(_cases(condition), _MOST_CASES)))


def _is_a_name(words: str) -> bool:
    folded = fold(words)
    is_compared = BEFORE.search(folded) and find_quantities(words) and not words.isascii()
    is_balanced = folded.count("(") == folded.count(")")
    longest = _LONGEST_NAME * 3 if words.isascii() else _LONGEST_NAME
    return (
        is_balanced and len(words) <= longest and not (is_compared or _NO_NAME.search(folded) or MODAL.search(folded))
    )


def _is_an_unknown_symbol(name: str) -> bool:
    is_a_word = name.isascii() and name.isalpha() and len(name) > 2
    return bool(_A_LONE_SYMBOL.fullmatch(name)) and not is_a_word and name not in grain_sizes()


def _is_no_condition(words: str) -> bool:
    """One character is a fragment, as is 布置在; and 每100人 makes its limit a rate."""
    return (len(words) < 2 and not wording(words).things) or bool(re.search(r"^每[\d百千]|[在于为]$", words))


def _of_names(rule: Rule) -> Iterator[Doubt]:
    compared = [leaf.name for leaf in leaves(rule.when) if isinstance(leaf, Comparison)]
    if any(_NO_NAME.search(leaf.name) and not BEFORE.search(leaf.name) for leaf in leaves(rule.when)):
        yield "unnamed"
    if not all(name and _is_a_name(name) and not _is_an_unknown_symbol(name) for name in compared):
        yield "unnamed"
    traits = [leaf.name for leaf in leaves(rule.when) if isinstance(leaf, Trait) and not leaf.axis]
    if any(map(_is_no_condition, traits)) or any("以及" in name for name in compared):
        yield "unnamed"
    if rule.type() == "manual":
        return
    if not all(map(_is_a_name, (rule.subject, rule.property, *rule.features))):
        yield "unnamed"
    if any(len(own) > _LONGEST_FEATURE and not own.isascii() for own in rule.features):
        yield "unnamed"
    if rule.limits:
        amount, said = constant_of(rule), wording(rule.measure())
        names = [name for limit in rule.limits for addend in limit for name in addend.names]
        heads = [head.name for name in names if (head := wording(name).head)]
        in_letters = (name for name in names if name.isascii() and name not in grain_sizes())
        if any(map(_is_an_unknown_symbol, names)) or (any(in_letters) and not rule.measure().isascii()):
            yield "unnamed"
        # A table's key is not also what its cells give.
        keys = {leaf.axis if isinstance(leaf, Trait) else leaf.name for leaf in leaves(rule.when)}
        if rule.table and rule.property and fold(rule.property) in map(fold, keys):
            yield "unnamed"
        # A bare 宽度 may be that of anything.
        if len(said.terms) == 1 and said.terms[0].name in vocabulary().general and not (traits or rule.table):
            yield "unnamed"
        is_relative = rule.type() == "offset" and len(rule.limits[0]) > 1 and bool(said.terms)
        is_relative = is_relative or (amount is None and any(own.endswith(("_level", "elevation")) for own in heads))
        says_itself = (
            amount is not None and bool(said.terms) and (amount.dimension in ("count", *CLASSES) or rule.parameter)
        )
        may_be_a_name = bool(rule.property) and not rule.property.startswith("在")
        # Only a comparison shows that words outside the catalogue name something that has a size.
        is_named = (
            names_a_size(rule.measure())
            or rule.property in grain_sizes()
            or (may_be_a_name and (amount or rule.property.isascii()) and rule.operator not in ("=", "in"))
        )
        if _is_an_unknown_symbol(rule.property) or not (is_named or is_relative or says_itself):
            yield "unnamed"


def unit_doubts(rule: Rule) -> Iterator[Doubt]:
    parameter, constant = catalogue().parameters.get(rule.parameter), constant_of(rule)
    amounts = [addend.amount for limit in rule.limits for addend in limit if not addend.name]
    if any(map(has_an_unknown_unit, amounts)):
        yield "unit"
    # With no parameter to go by, the h of 1/2h may as well be a height as hours.
    if (
        parameter is None
        and any(own.unit in _ALSO_SYMBOLS for own in amounts)
        and not re.search("[时期龄重量]", rule.measure())
    ):
        yield "unit"
    if parameter is None or (rule.type() == "offset" and not rule.property):
        return
    named = wording(rule.measure()).names("property")
    # A length with no unit is a number that has lost it, or the number of an item.
    is_bare = constant is not None and not constant.unit and constant.value != 0
    if not all(
        is_a_measure_of(rule.parameter, own) or any(is_a_measure_of(name, own) for name in named) for own in amounts
    ) or (is_bare and parameter.dimensions and parameter.dimensions.isdisjoint((NUMBER, "count"))):
        yield "unit"
    elif constant and not parameter.is_plausible(constant):
        yield "range"


def doubts_of(rule: Rule) -> tuple[Doubt, ...]:
    """Return what is wrong with a typed rule, as far as the rule alone can show."""
    found = [*_of_names(rule), *unit_doubts(rule)]
    for leaf in leaves(rule.when):
        parameter = catalogue().parameters.get(leaf.term)
        if isinstance(leaf, Comparison) and parameter and not is_a_measure_of(leaf.term, leaf.limit):
            found.append("unit")
    if not can_be_met(rule.when):
        found.append("impossible")
    return tuple(dict.fromkeys(found))
