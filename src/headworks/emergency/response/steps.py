"""Words that stand on a scale: 中型水库, 较大险情, 橙色预警. Criteria and incidents are read alike."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from headworks.emergency.response.vocabulary import data, phrases
from headworks.text import knowledge
from headworks.text.phrases import Phrases, expand

FAILED, MAY_FAIL = 5, 4
_POSSIBLE = re.compile("可能|随时|存在|面临|担心|有.{0,2}$|快要?$|要$|即将|risk of|may |could ")
_DENIED = re.compile(
    r"(?:没有?|未|无|不会|不是|排除|尚未|\bno |\bnot "
    r"|without )(?:发生|出现|发现|见|到|达到?|超过?|有|造成|导致)?.{0,2}$"
)
# 暴雨Ⅰ级预警 is 暴雨红色预警.
_NUMBERED_WARNING = re.compile(r"(Ⅳ|Ⅲ|Ⅱ|Ⅰ|iv|i{1,3}|[一二三四1-4])级(?=预警|警报)")
_COLOURS = dict.fromkeys(("Ⅰ", "i", "一", "1"), "红色") | dict.fromkeys(("Ⅱ", "ii", "二", "2"), "橙色")
_COLOURS |= dict.fromkeys(("Ⅲ", "iii", "三", "3"), "黄色") | dict.fromkeys(("Ⅳ", "iv", "四", "4"), "蓝色")
_STARTED = re.compile(r"启动了?[^,;。\d]{0,8}?(Ⅳ|Ⅲ|Ⅱ|Ⅰ|iv|i{1,3}|[一二三四1-4])级(?!预警)")
_GRADES = ("一般|小型", "较大|中型", "重大|大型", "特别重大|特大")
_DECLARED = re.compile(
    r"(?:定性|初判|判定|认定|确定|研判|评估|定|属于?|构成|^发生|^可能或已经发生)[为是]?(?:一起)?"
    rf"({'|'.join(_GRADES)})型?(?!险情|洪水|水库)[^,;。]{{0,8}}?(?:事件|事故|灾害|疫情|火灾)"
)
GREAT_RIVERS = frozenset(
    ("长江", "黄河", "淮河", "海河", "珠江", "花江", "辽河", "嫩江", "西江", "汉江", "湘江", "赣江")
)
_WATERS = re.compile(r"[一-鿿]{1,3}?(?:江|河|湖|溪)(?![道流堤段水区南北西东苏])")


class Step(NamedTuple):
    """`subject` is what a warning is of, or the works that are in danger."""

    scale: str
    rank: int
    subject: str
    start: int
    end: int
    is_denied: bool = False


@cache
def _steps() -> Phrases:
    entries = {}
    for scale, entry in data()["scales"].items():
        for rank, step in enumerate(entry["steps"]):
            words = [word for choice in knowledge.words(step) for word in expand(choice)]
            if "of" in entry:
                joined = [(word, thing) for word in words for thing in knowledge.words(entry["of"])]
                words = [
                    f"{word}{link}{thing}"
                    for word, thing in joined
                    for link in ("", "的", "或以上", "及以上", "以上", "城市", "的城市")
                ]
                words += [
                    f"{thing}{link}{word}"
                    for word, thing in joined
                    if len(word) > 1
                    for link in ("", "灾害", "达到", "为", "是", "已达", "很")
                ]
            entries[f"{scale} {rank}"] = words
    return Phrases(entries)


def with_colours(text: str) -> str:
    text = re.sub("([蓝黄橙红])(?=预警|警报|警|或[蓝黄橙红]色)", r"\1色", text)
    return _NUMBERED_WARNING.sub(lambda found: _COLOURS[found[1]], text)


def _subject(table: str, text: str, start: int, end: int) -> str:
    """The nearest named before, or within; or else the next after."""
    found = phrases(table).find_longest_first(text)
    before = [phrase for phrase in found if phrase.start < end]
    after = [phrase for phrase in found if phrase.start >= end]
    if table == "subjects" and after and after[0].start <= end + 1:
        return min(after[0].labels)
    nearest = before[-1:] or after[:1]
    return min(nearest[0].labels) if nearest else ""


def works_in(text: str) -> str:
    return _subject("works", text, len(text), len(text))


def _official_steps(text: str) -> Iterator[Step]:
    """A response that others have started, and a grade that has been declared."""
    for found in _STARTED.finditer(text):
        if not re.match("[^,;。]{0,6}[吗么?]", text[found.end() :]) and not re.search(
            "[否要该]$", text[: found.start()]
        ):
            yield Step("response", "蓝黄橙红".index(_COLOURS[found[1]][0]), "", *found.span())
    for found in _DECLARED.finditer(text):
        rank = next(rank for rank, words in enumerate(_GRADES) if found[1] in words.split("|"))
        yield Step("grade", rank, "", *found.span(), bool(_DENIED.search(text[: found.start()])))


def declared_grade(text: str) -> Step | None:
    """If the whole of it only names a grade: 发生重大水旱灾害."""
    found = _DECLARED.match(text)
    is_whole = found and re.fullmatch("[灾险情或和]*", text[found.end() :])
    return next(_official_steps(text)) if is_whole else None


def steps_in(text: str) -> Iterator[Step]:
    yield from _official_steps(text)
    for start, end, labels in _steps().find_longest_first(text):
        clause = re.split("[,;。]", text[:start])[-1]
        for scale, number in (label.split() for label in sorted(labels)):
            rank, subject = int(number), ""
            if (
                scale == "colour"
                and not re.match(".{0,8}(?:预警|警报|警|信号|warning|alert)", text[end:])
                and "警" not in clause
            ):
                continue
            if scale == "cyclone" and re.match("[蓝黄橙红]色|预警|警报", text[end:]):
                continue
            if scale == "size" and not re.search("库|坝|reservoir|dam", text):
                continue
            if scale in ("colour", "danger"):
                subject = _subject("subjects" if scale == "colour" else "works", text, start, end)
            if (scale, rank) == ("danger", FAILED) and (
                _POSSIBLE.search(clause[-8:]) or re.match("的?(?:危险|风险|可能)", text[end:])
            ):
                rank = MAY_FAIL
            yield Step(scale, rank, subject, start, end, bool(_DENIED.search(clause)))


def waters_in(text: str) -> frozenset[str]:
    """The last two characters of each river's or lake's name, which are enough to tell them apart."""
    names = {name[-2:] for name in _WATERS.findall(text)}
    return frozenset(
        name for name in names if name[0] not in "条大小中江河的要个某内沿入跨点他过该本一多座从在和与及或型省市县浙龙"
    )


def landmarks_in(text: str) -> frozenset[str]:
    """Gauging stations, and the waters that do not cross the whole country."""
    stations = (
        name
        for name in re.findall("([一-鿿]{2})(?:水文站|站|水库|岛)", text)
        if name not in ("控制", "水文", "雨量", "监测", "气象", "水电", "大型", "中型", "小型", "重点", "海岛")
    )
    return waters_in(text).union(stations) - GREAT_RIVERS


def hours_ahead(text: str) -> int | None:
    found = re.search(r"(\d{1,3})小时(?:之?[内后]|以[内后]|左右)[^;。]{0,12}(?:登陆|影响)", text)
    return int(found[1]) if found else None
