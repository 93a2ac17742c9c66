"""The rules that one requirement gives. Words that are only half understood give none."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from headworks.compliance.catalogue import catalogue
from headworks.compliance.naming import constant_of, names_a_size, parameter_key, parameter_of
from headworks.compliance.report.values import as_a_return_period
from headworks.compliance.rules import ONE, Addend, Limit, Rule
from headworks.compliance.standard.formulas import Formula, FormulaReader, negated
from headworks.compliance.standard.glossary import SYMBOL, Glossary
from headworks.compliance.standard.statements import Statement, glued
from headworks.compliance.terms import wording
from headworks.conditions.logic import Operator
from headworks.reading.comparisons import BEFORE, REVERSED, for_dimension, operator_of
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold
from headworks.text.quantities import NUMBER, in_unit, unit_called

_MODAL = re.compile(r"[应宜得]当?|必须|分别|[且并也亦均都尚还]|可以?|\b(?:shall|should|must|may|be|also|and|but)\b ?")
_AT_LEAST = re.compile(
    r"(?:及其?|或)?以上$|或更[多大高]$|最[小少低]|起码| ?or (?:more|greater|higher|better|steeper)$|minimum"
)
_AT_MOST = re.compile(r"(?:及其?|或)?以[下内]$|最[大多高]| ?or (?:less|lower|smaller|flatter)$|maximum|limited to")
_AROUND_A_LIMIT = re.compile(
    r"^(?:采用|选用|控制在|等于|[为取在按]|至少|an? )|(?:及其?|或)?以[上下内]$|或更[多大高]$|之间$|左右$|范围[以之]?内?$|为宜$| or \w+er$| or (?:more|less)$"
)
_ABOVE = re.compile(r"高[出于]|超[出过]|[以之]上|[高大宽厚长深]出?$|\b(?:above|higher|over)\b")
_BELOW = re.compile(r"低于|[以之]下|[低小窄薄短]$|\b(?:below|lower|beneath)\b")
_INTO = re.compile(r"[伸深进嵌埋插]入|\binto\b")
_IS_APART = re.compile(r"距|深度|长度|埋深|distance|clearance|setback|depth")
_SAYS_WHAT_IS_MEASURED = {
    "陡|缓|steep|flatt": "slope",
    "厚|薄|thick": "thickness",
    "宽|窄|wide": "width",
    "深于|浅|deep": "depth",
}
_RATIO = re.compile(r"(.+?)与(.+?)(?:之比值?|的比值?)|ratio of (.+) to (.+)|([^/]+)/([^/]+)")
_OWN_SUM = re.compile(r"(.+?)[二两三]?者?之和|the sum of (.+)|([^+]+(?:\+[^+]+)+)")
_ALTERNATIVES = re.compile(r"或者?|、|以及|(?<![饱温])和|及|, or |, | or | nor | and ")
_WHAT_IT_IS_FOR = re.compile(r"(?:等[^,;]{0,6})?(回填|填筑|筑[堤坝]|制作|砌筑|作为?[^,;]{2,8})")
_PERMITS = re.compile(r"(?<![认许不])可(?![靠能行见])|\bmay\b(?! not)")


def operator_in(verb: str, value: str = "") -> Operator | None:
    """Return the comparison that a verb makes, with the 以上 or "or less" after its value."""
    words = " ".join(
        _MODAL.sub(
            "",
            re.sub(
                r"\b(?:neither|in no case|never)\b", "not", fold(re.sub("严禁|禁止|避免|不允许|不[能准]", "不", verb))
            ),
        ).split()
    )
    words = re.sub(
        r"not (?:\w+ )*?(?=(?:\w+ than|exceed|below|above))",
        "not ",
        words.replace("大于等于", "≥").replace("小于等于", "≤"),
    )
    if found := BEFORE.search(words) or BEFORE.match(fold(value)):
        return operator_of(found)
    for text in (fold(value), words):
        if _AT_LEAST.search(text) or _AT_MOST.search(text):
            return "≥" if _AT_LEAST.search(text) else "≤"
    return None


def bound_by_its_kind(measure: str) -> Operator | None:
    """A safety factor that a standard merely gives is a least, and a crack's width a most."""
    parameter = parameter_of(measure)
    return None if parameter is None or not parameter.safer else "≥" if parameter.safer == "more" else "≤"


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


def _side(statement: Statement) -> int:
    """Return 1 if an amount is measured up from the datum, -1 if down, and 0 if it is only a distance from it."""
    near = statement.before[-2:] if not statement.before.isascii() else statement.before
    adjective = statement.verb if "比" in statement.verb + near else ""
    for words in (
        statement.after[:2],
        near,
        adjective,
        ""
        if BEFORE.fullmatch(_MODAL.sub("", statement.verb)) and near.endswith(("距", "至", "与"))
        else statement.verb,
    ):
        if _BELOW.search(words) and not re.search("不[应宜得]?低于$", words):
            return -1
        if _ABOVE.search(words) and not re.search("不[应宜得]?超过$", words):
            return 1
    return 0


def is_an_offset(statement: Statement, named: str) -> bool:
    """A height above a level is one, and a distance from a thing is not."""
    return _side(statement) != 0 and (not _IS_APART.search(named) or "比" in statement.before + statement.verb)


def from_a_datum(rule: Rule, statement: Statement) -> Rule:
    side = _side(statement)
    if not is_an_offset(statement, rule.property):
        into = _INTO.search(statement.before + statement.verb)
        if statement.datum.isascii():
            named = (
                f"{rule.property or ('depth' if into else 'distance')} {'into' if into else 'from'} {statement.datum}"
            )
        elif into or side:
            named = (
                f"{into[0] if into else '在'}{statement.datum}{('', '以上', '以下')[side]}的{rule.property or '深度'}"
            )
        else:
            named = f"至{statement.datum}的{rule.property or '距离'}"
        return replace(rule, property=named)
    words = _MODAL.sub("", fold(statement.verb))
    is_only_a_direction = not re.search("不|至[少多]|[大小]于|least|most|than|exceed", words)
    operator = (operator_in("", statement.value) or "≥") if is_only_a_direction else rule.operator or "≥"
    if re.search("不(?:[高低]于|超[出过])", words) and statement.before.endswith(statement.verb[-2:]):
        operator = "≥" if ("低" in words) == (side > 0) else "≤"
    limits = [limit if side > 0 else tuple(map(negated, limit)) for limit in rule.limits]
    is_a_range = limits[0][0].amount.high is not None
    operator = "in" if is_a_range else "≥" if operator == "=" else operator
    # The height above a level is no property of its own: 超出的高度.
    named = "" if re.search("[高超]出|[高超]过|高差|差值", rule.property) else rule.property
    datum = Addend(ONE, statement.datum)
    return replace(
        rule,
        property=named,
        operator=operator if side > 0 else REVERSED[operator],
        limits=tuple((datum, *own) for own in limits),
    )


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


def _measured(base: Rule, statement: Statement, glossary: Glossary) -> Iterator[Rule]:
    parameter = parameter_of(base.measure())
    bound = BEFORE.match(fold(statement.value))
    words = _AROUND_A_LIMIT.sub("", statement.value[bound.end() if bound else 0 :].strip())
    formula = FormulaReader(glossary, parameter.dimensions if parameter else frozenset()).formula(words)
    if formula is None:
        return
    first, operator = formula.limits[0][0], operator_in(statement.verb, statement.value)
    is_a_name_alone = bool(first.name) and first.amount == ONE and len(formula.limits[0]) == 1
    if operator is None and is_a_name_alone:
        return
    if (
        first.name
        and not names_a_size(first.name)
        and wording(base.property).head
        and len(formula.limits[0]) == 1 == len(formula.limits)
    ):
        # In 压实度不应小于坝体同类土料, the limit is that other thing's 压实度.
        name = f"{base.property} of {first.name}" if first.name.isascii() else f"{first.name}的{base.property}"
        is_a_level = parameter_key(base.property) == "elevation" or re.fullmatch(SYMBOL, first.name)
        formula = formula if is_a_level else replace(formula, limits=((replace(first, name=name),),))
    if first.amount.dimension == "count" and parameter_key(base.measure()) not in ("", "count"):
        base = replace(base, property="")
    if formula.rest and not (words.isascii() or first.amount.dimension == "count" or wording(formula.rest).head):
        return
    named = glued(base.property or _implied_property(statement), "" if words.isascii() else formula.rest)
    is_a_least = len(formula.limits[0]) > 1 or first.amount.dimension == "count"
    if operator is None and not first.amount.high:
        operator = (
            "≥" if is_a_least else bound_by_its_kind(glued(base.subject, named)) if len(formula.limits) == 1 else None
        )
        operator = operator or ("≥" if re.search("最[小低]", named) else "≤" if "最大" in named else None)
    operator = for_dimension(operator or ("in" if first.amount.high else "="), first.amount, statement.verb)
    if statement.is_denied and operator in ("=", "in") and not statement.datum:
        return
    for limits in _groups(formula, operator):
        rule = replace(base, property=named, operator=operator, limits=limits)
        yield from_a_datum(rule, statement) if statement.datum else rule


def _featured(base: Rule, statement: Statement) -> Iterator[Rule]:
    value = re.sub(r"\([^()]*\)|(?<=..)等[^级]{0,6}$|^(?:an?|the|no|neither) ", "", statement.value).strip()
    if any(own.quantity.unit and value[own.start : own.end][0] not in "单双" for own in find_quantities(value)):
        return  # Finding the word would not show that the size is met.
    use = _WHAT_IT_IS_FOR.match(statement.following)
    subject = glued(base.subject, base.property, use[1] if use and statement.is_denied else "")
    subject = glued(subject, "回填") if statement.is_denied and "回填" in statement.verb else subject
    # Of materials and makes, one is chosen; things are all provided.
    is_a_choice = (
        statement.is_denied or re.search("或| or ", value) or (re.search("[采选]用", statement.verb) and "、" in value)
    )
    pieces = [re.sub("^(?:an? |the )", "", piece.strip()) for piece in _ALTERNATIVES.split(value) if piece.strip()]
    are_whole = all(len(piece) > 1 and "的" not in piece for piece in pieces[:-1]) and "的" not in "".join(pieces[-1:])
    groups = [(value,)] if not are_whole else [tuple(pieces)] if is_a_choice else [(piece,) for piece in pieces]
    for features in groups if pieces else ():
        yield replace(base, subject=subject, property="", features=features, forbids=statement.is_denied)


def asks_for_a_place(statement: Statement) -> bool:
    """A report that names the place of 应设在下游侧 does not thereby say that the thing is there."""
    return (
        statement.role == "feature" and bool(re.search("[在于至向]$", statement.verb)) and "用于" not in statement.verb
    )


def only_permits(statement: Statement) -> bool:
    return statement.role == "feature" and bool(_PERMITS.search(statement.verb)) and not statement.is_denied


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
