"""The grades and classes within a condition: 1、2级, 3级及以下, 高速公路、一级公路, 中、低坝."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from headworks.compliance.catalogue import Grade, catalogue
from headworks.compliance.standard.glossary import Glossary
from headworks.conditions.logic import AnyOf, Comparison, Condition, Operator, Trait, compare, joined
from headworks.reading.comparisons import BEFORE, REVERSED, operator_of
from headworks.text.folding import fold
from headworks.text.numerals import ROMAN, number_in_words
from headworks.text.quantities import Quantity, in_unit, unit_called

_NUMBER = rf"高速(?:公路)?|\d{{1,2}}|[一二三四五六七八九十]|{ROMAN}"
_UNIT = "[级等类度]"
_BETWEEN = r" ?(?:[、,和及或与]|或者|[~至到-]) ?"
_RUN = re.compile(
    rf"(?<![a-z\d.第同每任某另])"
    rf"(?P<members>(?:(?:{_NUMBER}) ?{_UNIT}?(?:公路)?{_BETWEEN}){{0,8}}(?:{_NUMBER})) ?(?P<unit>{_UNIT})"
    r"(?![配于分跨别]|(?<=类)型)(?P<after> ?[及或]?其?以[上下]| ?\(含[^()]{0,4}\)以[上下])?"
)
_MEMBER = re.compile(rf"(?P<until>[~至到-] ?)?(?P<number>{_NUMBER})")
_REACH = 8


class Found(NamedTuple):
    start: int
    end: int
    condition: Condition


def _number(text: str) -> int:
    if text.startswith("高速"):
        return 0
    return int(text) if text.isdecimal() else int(number_in_words(text) or 0)


def _members(text: str) -> list[tuple[int, int]]:
    """Return the first and the last number of each member of a list such as 1、3~5."""
    found: list[tuple[int, int]] = []
    for member in _MEMBER.finditer(text):
        number = _number(member["number"])
        found.append((found.pop()[0] if member["until"] and found else number, number))
    return found


def _amount(grade: Grade, first: int, last: int) -> Quantity:
    low, high = sorted((first, last))
    return in_unit(Quantity(Fraction(low), high=Fraction(high) if high > low else None), unit_called(grade.unit))


def _bound(run: re.Match[str], before: re.Match[str] | None, members: list[tuple[int, int]]) -> Operator | None:
    """Of classes 1 is the highest, so 2级以上 is ≤ 2. That is not so of intensities, nor where a sign is written."""
    operator: Operator
    if before:
        operator = operator_of(before)
    elif not run["after"]:
        return None
    elif run["after"].endswith("上"):
        operator = "≥"
    else:
        is_included = re.search("[及或含]", run["after"]) or members[-1] in members[:-1]
        operator = "≤" if is_included else "<"
    is_a_sign = before is not None and re.search("[≥≤<>]", before[0])
    return operator if is_a_sign or run["unit"] == "度" else REVERSED[operator]


def _condition(grade: Grade, members: list[tuple[int, int]], bound: Operator | None) -> Condition:
    listed = [own for own in members[:-1] if own != members[-1]] if bound else members
    parts = [Comparison(grade.name, "=" if a == b else "in", _amount(grade, a, b), grade.key) for a, b in listed]
    if bound:
        parts.append(Comparison(grade.name, bound, _amount(grade, *members[-1]), grade.key))
    if not grade.values:
        return joined(AnyOf, parts)
    met = (n for n in grade.values if any(compare(_amount(grade, n, n), own.operator, own.limit) for own in parts))
    return joined(AnyOf, (Trait(grade.values[n]) for n in met))


def _kind(run: re.Match[str], text: str, axis: str, glossary: Glossary) -> Grade | None:
    start, unit = max(run.start() - _REACH, 0), run["unit"]
    # A cue that stands beyond a comma or a 的 belongs to another thing: 二级公路上的1级堤防.
    near = re.split("[,;的且]|级(?!别)(?<!等级)", text[start : run.start()])[-1]
    beyond = re.split(r"[,;的且、和及或\d]", text[run.end() : run.end() + _REACH])[0]
    found = catalogue().grade_in(near + run[0] + beyond, unit, len(near), len(near) + len(run[0]))
    if found := found or catalogue().grade_in(axis, unit):
        return found
    usual = glossary.usual_grade(unit)
    is_an_angle = unit == "度" and (
        re.search("角|坡|温|斜", text) or _number(re.findall(_NUMBER, run[0])[0]) not in usual.numbers
    )
    return None if is_an_angle else usual


@cache
def _meanings() -> re.Pattern[str]:
    """Words that end alike may share their ending, as in 高、中坝."""
    words = sorted(catalogue().meanings, key=len, reverse=True)
    shared = [
        rf"(?:(?:{'|'.join(re.escape(o[:-1]) for o in words if o[-1] == w[-1])})[、和或及]?)*{re.escape(w)}"
        for w in words
    ]
    return re.compile(f"(?<![加最较抬其])(?:{'|'.join(shared)})(?![高段顶体坡基])")


def classes_in(text: str) -> Iterator[tuple[int, int, list[str]]]:
    """Yield each stretch of words that the catalogue gives a meaning, with the meaning of each of its members."""
    for found in _meanings().finditer(text):
        ending, meanings = found[0][-1], catalogue().meanings
        openings = sorted((word[:-1] for word in meanings if word[-1] == ending), key=len, reverse=True)
        meant = [meanings[own + ending] for own in re.findall("|".join(map(re.escape, openings)), found[0][:-1])]
        yield found.start(), found.end(), meant


def grades_in(text: str, axis: str, glossary: Glossary) -> Iterator[Found]:
    """Yield each list of grades, with its comparison and the name of its kind. `axis` is the header above the text."""
    folded = fold(text)
    for run in _RUN.finditer(folded):
        if (grade := _kind(run, folded, fold(axis), glossary)) is None:
            continue
        leading = folded[: run.start()].rstrip()
        before = next((own for own in BEFORE.finditer(leading) if own.end() == len(leading)), None)
        leading = leading[: before.start()].rstrip() if before else re.sub(" ?[为是属=]于?$", "", leading)
        names = [own.start() for own in grade.named.finditer(leading) if own.end() == len(leading)]
        after = grade.named.match(folded, run.end())
        members = _members(run["members"])
        start = names[0] if names else len(leading)
        yield Found(
            start, after.end() if after else run.end(), _condition(grade, members, _bound(run, before, members))
        )
