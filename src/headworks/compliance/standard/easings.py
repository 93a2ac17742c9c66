"""What a later requirement does to earlier ones: it waives them, eases them, or changes their values."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from headworks.compliance.naming import constant_of
from headworks.compliance.rules import EASING, Addend, Rule
from headworks.compliance.standard.checks import can_be_met
from headworks.compliance.standard.cited import CitedRule
from headworks.compliance.standard.glossary import Glossary
from headworks.compliance.standard.requirements import rules_of
from headworks.compliance.standard.statements import Statement
from headworks.compliance.standard.tabled import same_measure
from headworks.compliance.standard.verbs import PERMITS, operator_in
from headworks.compliance.terms import vocabulary, wording
from headworks.conditions.logic import (
    AllOf,
    AnyOf,
    Condition,
    Not,
    Trait,
    conjuncts,
    denied,
    joined,
    leaves,
    with_leaves,
)
from headworks.reading.numbers import find_quantities
from headworks.text.quantities import NUMBER, Quantity

_RAISES = r"增[加大]|提高|加大|\b(?:increased|raised)\b"
_CHANGES = re.compile(
    rf"(?:(?P<up>{_RAISES})|减[小少]|降低|折减|(?P<times>乘以|multiplied)|\b(?:reduced|lowered)\b)(?![至到为]| to)"
)
_EASES = re.compile(r"放宽|[增减降提][加大小少低高]?[至到为]|(?:increased|reduced|relaxed|steepened) to")
_LIFTS_ANY = re.compile(
    r"不受|不限|除外|放宽|[减降增提][小少低加大高]|适当|not apply|waived|relaxed|reduced|exempt|omitted|need not"
)


def changes_a_value(statement: Statement) -> bool:
    is_of_a_rule = not statement.datum or re.search("表|规定|数值|table", statement.datum)
    return bool(_CHANGES.search(statement.verb) and is_of_a_rule)


def changed(limit: Quantity, statement: Statement) -> Quantity | None:
    """Return a value as a note changes it: 可将表中数值减小5mm; 应增加25%; 乘以1.2."""
    change, amounts = _CHANGES.search(statement.verb), find_quantities(statement.value)
    if change is None or len(amounts) != 1 or amounts[0].quantity.high or limit.high:
        return None
    by, sign = amounts[0].quantity, Fraction(1 if change["up"] else -1)
    if change["times"]:
        return limit.times(by.value) if by.dimension in (NUMBER, "times") else None
    if by.unit == "%" and limit.unit != "%":
        return limit.times(1 + sign * by.value)
    return replace(limit, value=limit.value + sign * by.value) if by.dimension == limit.dimension else None


def _case_of(statement: Statement, rule: Rule) -> Condition:
    """Return what sets a statement's case apart from a rule's. With no condition, its own subject may."""
    extra = [part for part in conjuncts(statement.when) if part not in conjuncts(rule.when)]
    others = [subject for subject in statement.subjects if subject not in rule.measure()]
    return joined(AllOf, extra or [joined(AnyOf, map(Trait, others))] if extra or others else [])


def _excepting(cited: CitedRule, case: Condition) -> CitedRule:
    return replace(cited, rule=replace(cited.rule, when=joined(AllOf, [cited.rule.when, denied(case)])))


def _latest(found: Sequence[CitedRule], statement: Statement) -> list[CitedRule]:
    """Return the limits that a statement can be about: those on its property, or else the last sentence's."""
    limits = [own for own in found if own.rule.limits]
    named = [own for own in limits if any(same_measure(name, own.rule.measure()) for name in statement.properties)]
    if any(wording(name).head for name in statement.properties):
        limits = named
    return [own for own in limits if own.sentence == limits[-1].sentence]


def _is_of_its_parts(statement: Statement, rule: Rule) -> bool:
    """A note on 墩台 changes only the cells for piers, if the table has a column for those."""
    things = {
        thing for subject in statement.subjects for thing in wording(subject).things if thing in vocabulary().classes
    }
    parts = {thing for leaf in leaves(rule.when) for thing in wording(leaf.name).things}
    return not things or not parts or bool(things & parts) or bool(things & set(wording(rule.measure()).things))


def with_a_change(found: Sequence[CitedRule], statement: Statement) -> list[CitedRule] | None:
    """Return the rules with a changed twin for the statement's case; or None, if that is not understood."""
    tabled = [own for own in found if own.rule.table and own.rule.limits]
    targets = [own for own in tabled or _latest(found, statement) if _is_of_its_parts(statement, own.rule)]
    twins: dict[CitedRule, list[CitedRule]] = {}
    for own in targets:
        amount, case = constant_of(own.rule), _case_of(statement, own.rule)
        if amount is None or (value := changed(amount, statement)) is None or case == AllOf():
            return None
        if (value.value < amount.value) == (own.rule.operator in ("≥", ">")):
            case = with_leaves(case, lambda leaf: replace(leaf, axis=EASING) if isinstance(leaf, Trait) else leaf)
        twin = replace(own.rule, limits=((Addend(value),),), when=joined(AllOf, [own.rule.when, case]))
        both = _excepting(own, case), replace(own, rule=twin, chance=min(own.chance, statement.chance))
        twins[own] = [one for one in both if can_be_met(one.rule.when)] or [own]
    return [rule for own in found for rule in twins.get(own, [own])] if twins else None


def eases(statement: Statement, found: Sequence[CitedRule]) -> bool:
    is_permitted = PERMITS.search(statement.verb) and statement.when != AllOf()
    targets = _latest(found, statement)
    is_a_branch = any(own.rule.severity != "recommended" or own.rule.when == AllOf() for own in targets)
    return bool(
        _EASES.search(statement.verb)
        or (is_permitted and is_a_branch and all(own.rule.operator not in ("=", "in") for own in targets))
    )


def with_an_easing(
    found: Sequence[CitedRule], statement: Statement, cited: CitedRule, glossary: Glossary
) -> list[CitedRule] | None:
    """Return the rules with the statement's case taken out of them, and its own limit for that case."""
    kept, eased = list(found), list[CitedRule]()
    for own in _latest(found, statement):
        rule, case = own.rule, _case_of(statement, own.rule)
        verb = statement.verb if operator_in(statement.verb, statement.value) else rule.sign()
        read = rules_of(replace(statement, subjects=(rule.subject,), properties=(rule.property,), verb=verb), glossary)
        if len(read) != 1 or len(read[0].limits[0]) != len(rule.limits[0]) or case == AllOf():
            return None
        if read[0].operator and read[0].operator != "in" and (read[0].operator in "≥>") != (rule.sign() in "≥>"):
            continue
        kept[kept.index(own)] = _excepting(own, case)
        operator = rule.operator if read[0].operator == "in" else read[0].operator
        limits = read[0].limits
        eased.append(
            replace(
                cited,
                rule=replace(rule, operator=operator, limits=limits, when=joined(AllOf, [rule.when, case]), table=""),
            )
        )
    return [*kept, *eased] if eased else None


def with_a_waiver(found: Sequence[CitedRule], statement: Statement) -> list[CitedRule]:
    """A waiver lifts the rules that it names; or, if it names nothing, those of the sentence before it."""
    if not (_LIFTS_ANY.search(statement.value) or re.search("不|免|无需|省", statement.value)):
        return list(found)
    pairs = wording(statement.value).pairs
    checked = [own for own in found if own.rule.type() != "manual"]
    targets = [
        own for own in checked if any(pairs & wording(name).pairs for name in (*own.rule.features, own.rule.property))
    ]
    if not targets and _LIFTS_ANY.search(statement.value):
        is_of_a_size = bool(statement.properties) or not re.search(
            "不受|除外|apply|exempt|omitted|need not", statement.value
        )
        targets = (
            _latest(found, statement)
            if is_of_a_size
            else [own for own in checked if own.sentence == checked[-1].sentence]
        )
    cases = {own: _case_of(statement, own.rule) for own in targets}
    return [_excepting(own, cases[own]) if cases.get(own, AllOf()) != AllOf() else own for own in found]


def otherwise(statement: Statement, found: Sequence[CitedRule]) -> Condition | None:
    """Return the case of 其他 or "elsewhere": that of none of the like rules before it."""
    earlier = (
        _latest(found, statement)
        if statement.role == "limit"
        else [own for own in found if own.sentence == found[-1].sentence]
    )
    shared = conjuncts(statement.when)
    said = (
        [part for part in conjuncts(own.rule.when) if part not in shared and not isinstance(part, Not)]
        for own in earlier
    )
    cases = [joined(AllOf, parts) for parts in said]
    # 穿堤涵闸的压实度…,其他涵洞…: a subject of its own is a case too.
    for n, own in enumerate(earlier):
        kind = next(
            (own.rule.subject.removesuffix(mine) for mine in statement.subjects if own.rule.subject.endswith(mine)),
            own.rule.subject,
        )
        cases[n] = Trait(kind) if cases[n] == AllOf() and kind else cases[n]
    if not cases or AllOf() in cases:
        return None
    return joined(AllOf, [statement.when, *map(Not, cases)])
