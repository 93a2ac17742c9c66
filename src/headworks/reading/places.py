"""Provinces, prefectures and counties: a city implies its province."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import accumulate
from typing import Any, NamedTuple

import rjieba

from headworks.text import knowledge
from headworks.text.folding import is_chinese, simplified
from headworks.text.phrases import Phrases

Place = tuple[str, ...]
"""From the province down; empty for the whole country. A municipality has "" for its prefecture."""
# 黄河 in 黄河口 is no town, nor 海南 in 海南州 a province.
_NOT_A_PLACE = re.compile("[路街江河湖湾](?![道堤水面])|[镇乡村](?![镇庄民])|大道|大桥|大学|时间")

_A_STREET = re.compile("[东南西北中]?路|街(?!道)|大道|大学")
_RUNS_ON = re.compile("(?:.*[^一-鿿])?[^在省市州]")
_UNLISTED = re.compile(
    r"(?!国家|全国|中国|中华)[一-鿿]{2,10}?(?:(?<!城)市|[省县区州旗镇乡村厂矿港]|街道|管理[处局所]|公司|水库|电站|枢纽|学校|大学|医院)"
    r"|(?:[A-Z][a-z]+ ){1,3}(?:County|City|District|Borough|Valley|Dam|Reservoir)"
)
_A_DIVISION_IN_ENGLISH = re.compile(" (?:county|city|district|banner)", re.IGNORECASE)


class Named(NamedTuple):
    text: str
    place: Place


@cache
def _other_names() -> dict[str, Any]:
    return knowledge.load("headworks.reading", "places")


def _lines() -> list[list[str]]:
    lines = files(__package__).joinpath("data", "places.txt").read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


@cache
def _gazetteer() -> tuple[Phrases, dict[str, set[Place]], frozenset[str]]:
    places: dict[str, set[Place]] = defaultdict(set)
    short = set()
    for province, prefecture, *counties in _lines():
        for path in ((province,), (province, prefecture), *((province, prefecture, county) for county in counties)):
            place, stem = tuple(name.replace("/", "").strip("-") for name in path), path[-1].partition("/")[0]
            if place[-1]:
                places[place[-1]].add(place)
                places[stem].add(place)
                places[f"{stem}州"] |= {place} if "自治州" in place[-1] else set()
                short |= {stem} if stem != place[-1] else set()
    for entry in knowledge.words(_other_names()["short"]):
        for name in (entry[0] + direction for direction in "东南西北中"):
            places[name] = places[name] or places[entry[1:]]
            short.add(name)
    places |= {name: places[province] for name, province in _other_names()["regions"].items()}
    known = {name: own for name, own in places.items() if own}
    return Phrases({name: [name] for name in known}), known, frozenset(short)


def place_names() -> list[str]:
    """Return every Chinese name of a place that is known."""
    return sorted(_gazetteer()[1])


def in_english(name: str) -> list[str]:
    """Return the spellings of a Chinese name, in lower case.

    >>> in_english("西安"), in_english("陕西")
    (['xian', "xi'an"], ['shaanxi'])
    """
    from pypinyin import lazy_pinyin

    if name in _other_names()["english"]:
        return knowledge.words(_other_names()["english"][name])
    first, *others = lazy_pinyin(name)
    parted = first + "".join(f"'{own}" if own[0] in "aeo" else own for own in others)
    return list(dict.fromkeys((parted.replace("'", ""), parted)))


@cache
def _english_gazetteer() -> Phrases:
    """Each spelling is labelled with the short Chinese names that it may stand for."""
    stems = {name.partition("/")[0] for line in _lines() for name in line if "/" in name}
    return Phrases({stem: in_english(stem) for stem in stems if len(stem) > 1})


def _widest(places: set[Place]) -> list[Place]:
    return [place for place in places if len(place) == min(map(len, places))]


def _in_chinese(text: str) -> Iterator[tuple[str, list[Place]]]:
    """Yield each name with the places that it may be."""
    phrases, known, short = _gazetteer()
    found = phrases.find_longest_first(text)
    cuts = {0, *accumulate(map(len, rjieba.cut(text)))} if found else set()
    for phrase in found:
        name = min(phrase.labels)
        depth = min(map(len, known[name]))
        if name in short:
            is_whole = phrase.start == 0 or (phrase.start in cuts and (phrase.end in cuts or depth < 3))
            after = (_A_STREET if depth == 2 else _NOT_A_PLACE).match(text, phrase.end)
            # The 江 of 安徽江淮 begins another name, and makes no river of the province.
            is_something_else = after is not None and (depth > 1 or after.end() in cuts)
            # A province's name may run into another word at one end. The 山东 of 贺兰山东麓 does at both.
            is_a_province = depth == 1 and (phrase.start in cuts or phrase.end in cuts)
            is_a_place = (is_whole or is_a_province) and not is_something_else
        else:
            # 岚县 in 青岚县 is no county.
            is_a_place = len(name) > 2 or not _RUNS_ON.fullmatch(text, 0, phrase.start)
        if is_a_place:
            yield name, _widest(known[name])


def _in_pinyin(text: str) -> Iterator[tuple[str, list[Place]]]:
    """Yield the same for English. A county must be called one, or be in a named province: Dean is a word too."""
    known = _gazetteer()[1]
    found = [
        (phrase, _widest({place for stem in phrase.labels for place in known[stem]}))
        for phrase in _english_gazetteer().find_longest_first(text)
    ]
    provinces = {place[0] for _, places in found for place in places if len(place) < 3}
    for phrase, places in found:
        is_called_one = _A_DIVISION_IN_ENGLISH.match(text, phrase.end)
        yield text[phrase.start : phrase.end], [place for place in places if is_called_one or place[0] in provinces]


def places_in(text: str) -> list[Named]:
    """Return the places that a text names. A name that several share counts only where the others settle it.

    >>> [named.place for text in ("怀化一个县发洪水", "Flood in Huaihua") for named in places_in(text)]
    [('湖南省', '怀化市'), ('湖南省', '怀化市')]
    """
    text = simplified(text)
    choices = list(_in_chinese(text) if is_chinese(text) else _in_pinyin(text))
    sure = {places[0][0] for _, places in choices if len(places) == 1 and len(places[0]) < 3}
    settled = [(name, [p for p in places if not sure or p[0] in sure]) for name, places in choices]
    return list(dict.fromkeys(Named(name, places[0]) for name, places in settled if len(places) == 1))


def jurisdiction_of(title: str) -> Place:
    """A place or a body that no list has stands alone, so that its plan is never taken for a national one.

    >>> jurisdiction_of("青岚县防汛应急预案"), jurisdiction_of("国家地震应急预案")
    (('青岚县',), ())
    """
    unlisted = _UNLISTED.match(title)
    return max((named.place for named in places_in(title)), key=len, default=(unlisted[0],) if unlisted else ())


def is_within(place: Place, whole: Place) -> bool:
    return place[: len(whole)] == whole


def is_listed(place: Place) -> bool:
    return not place or place[0] in _capitals()


def rank_of(place: Place) -> str:
    """As criteria name it."""
    if len(place) == 2:
        return "省会城市" if place[1] in _capitals().values() else "设区的市"
    return "直辖市" if place[0].endswith("市") else "省级" if len(place) == 1 else "县级"


@cache
def _capitals() -> dict[str, str]:
    """A province lists its capital first."""
    return {province.replace("/", ""): city.replace("/", "") for province, city, *_ in reversed(_lines())}
