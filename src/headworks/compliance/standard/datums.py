"""Amounts that are measured from something: a height above a level, or a distance from a thing."""

import re
from dataclasses import replace
from typing import Literal

from headworks.compliance.rules import ONE, Addend, Rule
from headworks.compliance.standard.formulas import negated
from headworks.compliance.standard.statements import Statement
from headworks.compliance.standard.verbs import bare, operator_in
from headworks.conditions.logic import Operator
from headworks.reading.comparisons import REVERSED

Side = Literal["above", "below"]
_ABOVE = re.compile(r"高[出于]|超[出过]|[以之]上|[高大宽厚长深]出?$|\b(?:above|higher|over)\b")
_BELOW = re.compile(r"低于|[以之]下|[低小窄薄短]$|\b(?:below|lower|beneath)\b")
_INTO = re.compile(r"[伸深进嵌埋插]入|\binto\b")
_IS_A_DISTANCE = re.compile(r"距|深度|长度|埋深|净高|distance|clearance|setback|depth")
# These compare the amount, and do not say which way it is measured.
_ONLY_COMPARES = re.compile(r"不(?:低于|超过)$|\bnot? (?:lower|higher) than")
_ADDED, _TAKEN_OFF = re.compile(r"加|\+| plus "), re.compile("减| minus | less ")
_ONLY_THE_SIDE = re.compile(r"(?<!不)[高低]于|(?<!not )\b(?:above|below)\b")
_COMPARES = re.compile("不|至[少多]|[大小]于|least|most|than|exceed")
_NAMES_THE_OFFSET = re.compile("[高超][出过]|高差|差值")


def _side(statement: Statement) -> Side | None:
    """The words nearest to the datum decide: 水位[以上], [高出]水位, 比水位[高]."""
    before = statement.before if statement.before.isascii() else statement.before[-2:]
    if _ADDED.match(statement.after) or _TAKEN_OFF.match(statement.after):
        return "above" if _ADDED.match(statement.after) else "below"
    is_a_distance = before.endswith(("距", "至", "与"))
    after = "" if statement.after.startswith("的") else statement.after[:2]
    for words in (after, before, "" if is_a_distance else bare(statement.verb)):
        if _ONLY_COMPARES.search(words):
            continue
        if _BELOW.search(words):
            return "below"
        if _ABOVE.search(words):
            return "above"
    return None


def is_an_offset(statement: Statement, named: str) -> bool:
    """A height above a level is one, and a distance from a thing is not."""
    is_a_difference = "比" in statement.before + statement.verb
    return _side(statement) is not None and (is_a_difference or not _IS_A_DISTANCE.search(named))


def _distance(statement: Statement, named: str) -> str:
    """Return the name of a distance, with the thing that it is from."""
    datum, into, side = statement.datum, _INTO.search(statement.before + statement.verb), _side(statement)
    if datum.isascii():
        return f"{named or 'depth'} into {datum}" if into else f"{named or 'distance'} from {datum}"
    if not into and side is None:
        return f"至{datum}的{named or '距离'}"
    way = {"above": "以上", "below": "以下", None: ""}[side]
    return f"{into[0] if into else '在'}{datum}{way}的{named or '深度'}"


def _operator(rule: Rule, statement: Statement) -> Operator:
    """Return how the offset itself is bounded. One that is only given, as in 应高出水位0.5m, is a least."""
    words = bare(statement.verb)
    if rule.limits[0][0].amount.high:
        return "in"
    if _TAKEN_OFF.match(statement.after) and rule.operator:
        return REVERSED[rule.operator]
    if re.search("不(?:[高低]于|超[出过])", words) and statement.before.endswith(statement.verb[-2:]):
        # 不应低于水位以上0.5m compares levels, and not offsets.
        return "≥" if ("低" in words) == (_side(statement) == "above") else "≤"
    # In 应低于水位至少0.5m, the 低于 gives the side and not the bound.
    operator = operator_in(_ONLY_THE_SIDE.sub("", words) if _COMPARES.search(words) else "", statement.value)
    return "≥" if operator in (None, "=") else operator


def from_a_datum(rule: Rule, statement: Statement) -> Rule:
    """Return a rule whose limits were read as if they were absolute, as it is with its datum."""
    if not is_an_offset(statement, rule.property):
        return replace(rule, property=_distance(statement, rule.property))
    operator, limits = _operator(rule, statement), rule.limits
    if _side(statement) == "below":
        operator, limits = REVERSED[operator], tuple(tuple(map(negated, limit)) for limit in limits)
    named = "" if _NAMES_THE_OFFSET.search(rule.property) else rule.property
    datum = Addend(ONE, statement.datum)
    return replace(rule, property=named, operator=operator, limits=tuple((datum, *limit) for limit in limits))
