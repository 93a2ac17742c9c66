"""A work's name taken apart: the stem that says which work it is, and the words that say what it is."""

import re
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from headworks.emergency.kinds import work_kinds
from headworks.text.folding import fold

DIRECTIONS = "东西南北左右上下前后"
# What ends a place's name and is often left out, or put in: 王村[河]倒虹吸, 李庄[村]北桥
PLACE_ENDINGS = "河沟村庄镇乡路街渠屯"
_NUMBERS = dict(zip("一二三四五六七八九ⅠⅡⅢⅣⅤ", "12345678912345", strict=True)) | {"十": "10"}
_DIGIT = "[一二三四五六七八九]"
# A 十 between, after or before digits; and the marks that names are written with or without.
_SPECIAL = rf"(?P<between>(?<={_DIGIT})十(?={_DIGIT}))|(?P<after>(?<={_DIGIT})十)|(?P<before>十(?={_DIGIT}))"
_SPECIAL += r"|(?P<mark>[ ()\[\]#号\-—–~·±\"'“”])"
_SPELT = {"between": "", "after": "0", "before": "1", "mark": ""}
# What tells apart the works of one place: 桑园[北沟], 牤牛河[南支], 槐河[1]
_QUALIFIER = re.compile(r"(?:[东西南北]{1,2}[沟河支]?|\d+支?)$")
_LAST_BRACKET = re.compile(r"(.+)\(([^()]+)\)")


class Key(NamedTuple):
    """A text as names are compared, with the place in the text of each character."""

    text: str
    offsets: list[int]


@cache
def _units() -> tuple[re.Pattern[str], dict[str, str]]:
    same = work_kinds().same | _NUMBERS
    return re.compile("|".join([_SPECIAL, *map(re.escape, same)])), same


def key_of(text: str) -> Key:
    """
    >>> key_of("雾山（二）").text, key_of("雾山2号").text, key_of("十八里河").text
    ('雾山2', '雾山2', '18里河')
    """
    (pattern, same), folded = _units(), fold(text)
    pieces, offsets, at = [], list[int](), 0
    for unit in pattern.finditer(folded):
        spelt = _SPELT[unit.lastgroup] if unit.lastgroup else same[unit[0]]
        pieces += [folded[at : unit.start()], spelt]
        offsets += [*range(at, unit.start() + bool(spelt)), *[unit.end() - 1] * (len(spelt) - 1)]
        at = unit.end()
    return Key("".join(pieces) + folded[at:], [*offsets, *range(at, len(text))])


@dataclass(frozen=True)
class Spelling:
    """Keys of a name, of its stem, and of the rest. A name such as 退水洞 has no stem."""

    whole: str
    stem: str
    rest: str


def _split(name: str) -> tuple[str, str]:
    words = work_kinds().generic.find(name)
    start, end = 0, len(name)
    for word in reversed(words):
        if name[word.end : end].strip(" -、") or word.start == 1:
            break
        end = word.start
    for word in words:
        if word.start != start or any(word.labels) or word.end - word.start == 1 or end - word.end < 2:
            break
        start = word.end
    return name[start:end], name[:start] + name[end:]


@cache
def spellings(name: str) -> tuple[Spelling, ...]:
    """A name, and the further names that a bracket at its end gives: 郑村保水堰(2#) is also 2号保水堰."""
    folded = fold(name)
    bracketed = _LAST_BRACKET.fullmatch(folded)
    bare, remark = bracketed.groups() if bracketed else (folded, "")
    stem, rest = _split(bare)
    found = [Spelling(key_of(bare).text, key_of(stem).text, key_of(f"{rest},{remark}").text)]
    if remark:
        found.append(Spelling(key_of(folded).text, found[0].stem, found[0].rest))
    other_stem, other_rest = _split(remark)
    if number := re.search(r"\d+(?=[#号])", remark or stem):
        found.append(Spelling(number[0] + key_of(rest).text, "", ""))
    elif other_stem and other_rest:
        found.append(Spelling(key_of(remark).text, key_of(other_stem).text, key_of(other_rest).text))
    halves = bare.split("、")
    if len(halves) == 2 and work_kinds().generic.labels_in(halves[0][-2:]) - {""}:
        found += [Spelling(key_of(half).text, "", "") for half in halves]
    return tuple(found)


@cache
def short_stems(stem: str) -> frozenset[str]:
    """How a stem is shortened or padded in speech.

    >>> sorted(short_stems("梁家庄南"))
    ['梁家', '梁家南', '梁家庄', '梁家庄村南']
    """
    found = _QUALIFIER.search(stem, 2)
    place, qualifier = (stem[: found.start()], found[0]) if found else (stem, "")
    bare = place[:-1] if place[-1:] in PLACE_ENDINGS else place
    forms = {place, bare, bare + qualifier, place + qualifier.rstrip(PLACE_ENDINGS + "支")}
    forms |= {f"{place}村{qualifier}"} if qualifier and place[-1:] != "村" else set()
    return frozenset(form for form in forms if len(form) > 1 and not form.isascii()) - {stem}


def bigrams(key: str) -> list[str]:
    return [key[at : at + 2] for at in range(len(key) - 1)]
