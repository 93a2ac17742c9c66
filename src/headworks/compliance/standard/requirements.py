"""The rules that one requirement gives. Words that are only half understood give none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from headworks.compliance.catalogue import catalogue
from headworks.compliance.naming import constant_of, names_a_size, parameter_key, parameter_of
from headworks.compliance.parameters import as_a_return_period
from headworks.compliance.rules import ONE, Addend, Limit, Rule
from headworks.compliance.standard.datums import from_a_datum
from headworks.compliance.standard.formulas import Formula, FormulaReader
from headworks.compliance.standard.glossary import SYMBOL, Glossary
from headworks.compliance.standard.statements import Statement, glued
from headworks.compliance.standard.verbs import PERMITS, bound_by_its_kind, direction, operator_in
from headworks.compliance.terms import wording
from headworks.conditions.logic import Operator
from headworks.reading.comparisons import BEFORE, for_dimension
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold
from headworks.text.quantities import NUMBER, in_unit, unit_called

_AROUND_A_LIMIT = re.compile(
    r"^(?:采用|选用|控制在|等于|[为取在按]|至少|an? )|(?:及其?|或)?以[上下内]$"
    r"|或更[多大高]$|之间$|左右$|范围[以之]?内?$|为宜$| or \w+er$| or (?:more|less)$"
)
_SAYS_WHAT_IS_MEASURED = {
    "陡|缓|steep|flatt": "slope",
    "厚|薄|thick": "thickness",
    "宽|窄|wide": "width",
    "深于|浅|deep": "depth",
}
_RATIO = re.compile(r"(.+?)与(.+?)(?:之比值?|的比值?)|ratio of (.+) to (.+)|([^/]+)/([^/]+)")
_OWN_SUM = re.compile(r"(.+?)[二两三]?者?之和|the sum of (.+)|([^+]+(?:\+[^+]+)+)")
_ALTERNATIVES = re.compile(r"或者?|、|以及|(?<![饱温])和|及|, or |, | or | nor | and ")
_RELATES = re.compile("(?:[面正朝]对|兼作|穿[过越]|跨越|靠近|远离|贴邻|连通|包括|[注说]明|考虑)$")
_A_TASK = re.compile("(?:[验计]算|分析|设计|试验|[观监检]测|评价)$")
_WHAT_IT_IS_FOR = re.compile(r"(?:等[^,;]{0,6})?(回填|填筑|筑[堤坝]|制作|砌筑|作为?[^,;]{2,8})")


def rearranged(rule: Rule, glossary: Glossary) -> Rule:
    """A + B ≤ C is A ≤ C − B; and A ÷ B ≤ k is A ≤ k × B, unless reports give that ratio itself."""

    def named(words: str) -> str:
        return glossary.meaning(words.strip()) or words.strip()

    ratio = _RATIO.fullmatch(rule.property) or _RATIO.fullmatch(rule.measure())
    if ratio and rule.type() == "numeric" and parameter_key(rule.measure()) != "stress_ratio":
        over, under = map(named, filter(None, ratio.groups()))
        subject = rule.subject if ratio.string == rule.property else ""
        return replace(
            rule, subject=subject, property=over, limits=tuple((replace(a, name=under),) for a, *_ in rule.limits)
        )
    found = _OWN_SUM.fullmatch(rule.property)
    names = list(map(named, re.split(r"、|与|和|及| and |\+", found[found.lastindex or 0]))) if found else []
    if len(names) < 2 or not rule.limits:
        return rule
    less = tuple(Addend(ONE.times(Fraction(-1)), name) for name in names[1:])
    return replace(rule, property=names[0], limits=tuple((*limit, *less) for limit in rule.limits))


def in_usual_terms(rule: Rule) -> Rule:
    """A flood frequency of 1/25 asks for a return period of 25 years. A bare 0.2 of 配筋百分率 is 0.2%."""
    amount = constant_of(rule)
    if amount is None or amount.dimension != NUMBER or len(rule.limits) > 1:
        return rule
    if parameter_key(rule.measure()) == "return_period" and (period := as_a_return_period(amount)) != amount:
        return replace(rule, operator="≥", limits=((Addend(replace(period, high=None)),),))
    is_in_percent = re.search("百分[率数比]", rule.measure())
    return replace(rule, limits=((Addend(in_unit(amount, unit_called("%"))),),)) if is_in_percent else rule


def _implied_property(statement: Statement) -> str:
    """Return the 坡度 that 不陡于 speaks of."""
    key = next((key for words, key in _SAYS_WHAT_IS_MEASURED.items() if re.search(words, statement.verb)), None)
    names = catalogue().parameters[key].names if key else ("",)
    return next(name for name in names if not name or name.isascii() == statement.verb.isascii())


def _groups(formula: Formula, operator: Operator) -> list[tuple[Limit, ...]]:
    """Return the limits of each rule. One rule has several where it is enough to meet any."""
    is_lenient = formula.pick == ("most" if operator in ("≤", "<") else "least")
    if is_lenient or operator in ("=", "in"):
        return [] if formula.pick and len(formula.limits) > 1 and not is_lenient else [formula.limits]
    return [(limit,) for limit in formula.limits]


def _with_its_property(formula: Formula, named: str) -> Formula:
    """In 压实度不应小于同类土料, the limit is that other thing's 压实度. A level needs no such word."""
    (first, *others), *alternatives = formula.limits
    is_a_thing = bool(first.name) and not names_a_size(first.name) and not re.fullmatch(SYMBOL, first.name)
    if others or alternatives or not is_a_thing or not wording(named).head or parameter_key(named) == "elevation":
        return formula
    name = f"{named} of {first.name}" if first.name.isascii() else f"{first.name}的{named}"
    return replace(formula, limits=((replace(first, name=name),),))


def _unstated_operator(formula: Formula, measure: str) -> Operator:
    """Return the comparison of a value that is only given: 宜为, 应取."""
    first = formula.limits[0][0].amount
    if first.high:
        return "in"
    if len(formula.limits[0]) > 1 or first.dimension == "count":
        return "≥"
    return (bound_by_its_kind(measure) or direction(measure) if len(formula.limits) == 1 else None) or "="


def _goes_with(rest: str, named: str) -> bool:
    """Words beside a number must say what it measures, and not contradict the property."""
    own, other = wording(rest).head, wording(named).head
    return own is not None and (other is None or other.name == own.name)


def _measured(base: Rule, statement: Statement, glossary: Glossary) -> Iterator[Rule]:
    parameter, bound = parameter_of(base.measure()), BEFORE.match(fold(statement.value))
    words = _AROUND_A_LIMIT.sub("", statement.value[bound.end() if bound else 0 :].strip())
    formula = FormulaReader(glossary, parameter.dimensions if parameter else frozenset()).formula(words)
    # In Chinese, 0.2:1 does not say which of its numbers is the rise.
    if formula is None or (re.search(r"(?<![\d.])(?!1:)[\d.]+:1(?![\d.])", words) and not base.measure().isascii()):
        return
    first, stated = formula.limits[0][0], operator_in(statement.verb, statement.value)
    is_a_count = first.amount.dimension == "count"
    is_a_name_alone = bool(first.name) and formula.limits[0] == (Addend(ONE, first.name),)
    rest = "" if words.isascii() else formula.rest
    if (is_a_name_alone and stated is None) or (rest and not is_a_count and not _goes_with(rest, base.property)):
        return
    is_of_another_size = is_a_count and parameter_key(base.measure()) not in ("", "count")
    named = glued(_implied_property(statement) if is_of_another_size or not base.property else base.property, rest)
    operator = for_dimension(
        stated or _unstated_operator(formula, glued(base.subject, named)), first.amount, statement.verb
    )
    if statement.is_denied and operator in ("=", "in") and not statement.datum:
        return
    for limits in _groups(_with_its_property(formula, base.property), operator):
        rule = replace(base, property=named, operator=operator, limits=limits)
        yield from_a_datum(rule, statement) if statement.datum else rule


def _has_an_adjective(pieces: Sequence[str]) -> bool:
    """The 不燃 of 不燃或难燃材料 is no feature of its own."""
    short = (wording(own) for own in pieces[:-1] if len(own) < 3 < len(pieces[-1]) and not own.isascii())
    return any(not said.things and not said.choices for said in short)


def _featured(base: Rule, statement: Statement) -> Iterator[Rule]:
    value = re.sub(r"\([^()]*\)|(?<=..)等[^级]{0,6}$|^(?:an?|the|no|neither) ", "", statement.value).strip()
    if any(own.quantity.unit and value[own.start : own.end][0] not in "单双" for own in find_quantities(value)):
        return  # Finding the word would not show that the size is met.
    use = _WHAT_IT_IS_FOR.match(statement.following)
    subject = glued(base.subject, base.property, use[1] if use and statement.is_denied else "")
    subject = glued(subject, "回填") if statement.is_denied and "回填" in statement.verb else subject
    # Of materials and makes, one is chosen; things are all provided.
    is_a_choice = (
        statement.is_denied or re.search("或| or ", value) or (statement.verb.endswith("用") and "、" in value)
    )
    pieces = [re.sub("^(?:an? |the )", "", piece.strip()) for piece in _ALTERNATIVES.split(value) if piece.strip()]
    are_whole = all(len(piece) > 1 and "的" not in piece for piece in pieces[:-1]) and "的" not in "".join(pieces[-1:])
    # In 变形或稳定验算, each piece needs the last one's ending.
    shares_an_ending = _A_TASK.search(value) and not all(map(_A_TASK.search, pieces))
    groups = (
        [(value,)]
        if shares_an_ending or _has_an_adjective(pieces) or not are_whole
        else [tuple(pieces)]
        if is_a_choice
        else [(piece,) for piece in pieces]
    )
    for features in groups if pieces else ():
        yield replace(base, subject=subject, property="", features=features, forbids=statement.is_denied)


def names_no_thing(statement: Statement) -> bool:
    """That a report names a place (应设在下游侧), a size or a neighbour does not show that the demand is met."""
    is_a_place = re.search("(?:[在于至向]|[埋伸嵌锚插深]入)$", statement.verb) and "用于" not in statement.verb
    is_a_size = re.search("确定|探明|查明|计算", statement.verb) and names_a_size(statement.value)
    is_a_relation = not statement.verb or _RELATES.search(statement.verb) or re.match("[且的]", statement.following)
    return statement.role == "feature" and bool(is_a_place or is_a_size or is_a_relation)


def only_permits(statement: Statement) -> bool:
    return statement.role == "feature" and bool(PERMITS.search(statement.verb)) and not statement.is_denied


def bases_of(statement: Statement) -> list[Rule]:
    """Return a rule that asks nothing yet, for each subject and property."""
    pairs = ((subject, named) for subject in statement.subjects or [""] for named in statement.properties or [""])
    return [Rule(subject, named, when=statement.when, severity=statement.severity) for subject, named in pairs]


def rules_of(statement: Statement, glossary: Glossary) -> list[Rule]:
    """Return nothing unless every subject and property gives a rule."""
    if statement.role == "feature":
        found = [list(_featured(base, statement)) for base in bases_of(statement)]
    else:
        found = [
            [in_usual_terms(rearranged(rule, glossary)) for rule in _measured(base, statement, glossary)]
            for base in bases_of(statement)
        ]
    return [rule for own in found for rule in own] if all(found) else []
