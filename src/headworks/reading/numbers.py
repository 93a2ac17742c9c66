"""Numbers and ranges in running text, with their units: 700 mm, 8～20m, 1:2.5, C30, Ⅱ级, 一点五米, three feet.

A numeral is read whole or not at all. One that is vague, such as 十几米 or 20多米, is the range that it allows.
"""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from headworks.text.folding import fold
from headworks.text.numerals import ENGLISH_NUMBERS, ENGLISH_POWERS, ROMAN, ends_of, number_in_words, step_of
from headworks.text.powers import plain_numbers
from headworks.text.quantities import IN_LINE, Quantity, in_unit, unit_called, units

_DIGITS = r"\d{1,3}(?:,\d{3}){1,4}(?:\.\d{1,12})?(?!\d)|\d{1,3}(?: \d{3}){0,2} 000(?![\d.])|\d{1,12}(?:\.\d{1,12})?"
_ONE = rf"(?:{_DIGITS})(?:/\d{{1,6}}(?:\.\d+)?(?!\d)| ?[×x*] ?(?:10?\^|10(?=-))-?\d{{1,2}}|e[+-]?\d{{1,2}})?"
_SLOPE = r"(?:\d{1,2}(?:\.\d+)? ?[hv]? ?:|1 in(?= \d)) ?\d{1,5}(?:\.\d+)? ?[hv]?(?![a-z\d])"
_UNTIL = r" ?(?:~|—|–|-|至|到| to ) ?"
# Numbers that only name something: 表4-1, 第9.3.3条, K1+150, GB 50016, 1×7钢绞线, 3号
_LABEL = (
    r"(?:[表图式第]|table|figure|clause|section|station|no\.|(?<![a-z])(?:gb|sl|jtg|jgj|dl)(?:/t)?) ?[a-z]?\d[\d.\-+]*"
    r"|(?<![a-z])[a-z]{0,9}(?<!\d)\d++\+\d{3}(?:\.\d+)?|(?<!\d)\d++(?:\.\d+){2,}|(?<!\d)\d++ ?[号#]"
    r"|(?<!\d)\d++ ?×(?= ?\d)(?! ?(?:10?\^|10-))"
)
_SUPERSCRIPT = re.compile(r"10(⁻[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2})")
_FIGURE = "[零〇一二两三四五六七八九]"
# The 千 of 千克 is part of the unit, but that of 两万五千米 is part of the numeral.
_THOUSAND = "(?:千(?![瓦克伏帕牛米])|(?<=万.)千)"
_GOES_ON = (
    rf"(?:{_FIGURE}|[十百万亿几廿卅]|{_THOUSAND}|点(?={_FIGURE})|[多余来](?=[万亿])"
    rf"|个(?=多?亿)|(?<=[万亿千百])\d{{1,4}}+)"
)
# 三百, 一点五, 十几, and those that begin in digits: 3千, 5万6千, 30多万
_CHINESE = (
    rf"(?:{_FIGURE}|[十几廿卅]|数(?=[十百千万])|(?<![\d.,])\d{{1,12}}(?:\.\d{{1,6}})?"
    rf"(?=百(?!分)|{_THOUSAND}|[万亿](?:\d{{1,4}}(?![\d.])|{_FIGURE})|[多余来][万亿]|个多?亿)){_GOES_ON}{{0,24}}+"
)
_AFTER_A_NUMERAL = "(?<![零〇一二两三四五六七八九十百千万亿几廿卅\\d])(?<![零〇一二两三四五六七八九十]点)"
_WORD = rf"(?:{'|'.join(ENGLISH_NUMBERS)})\b"
_POWER = rf"(?:{'|'.join(ENGLISH_POWERS)})\b"
_TENS_AND_UNITS = rf"(?:(?<=ty)[ -]{_WORD})?"
_ENGLISH = (
    rf"\b(?:{_WORD}{_TENS_AND_UNITS}|(?:a|(?<![\d.,])\d{{1,3}}(?:\.\d{{1,3}})?)(?= {_POWER}))"
    rf"(?: {_POWER}(?: (?:and )?{_WORD}{_TENS_AND_UNITS})?){{0,4}}(?: point(?: {_WORD}){{1,6}}| and a half)?"
)
# What a unit may be followed by that belongs to its number: 一米五, 三米半, 两米多
_TAIL = re.compile(
    r"(?<=米)(?:[一二三四五六七八九]{1,2}|\d{1,2})(?=[高宽长深厚的左,;。)]|$)|(?<=[米吨天年])[半多](?![径幅跨孔])"
)
_AS_ON_A_CHEQUE = re.compile("[壹贰叁肆伍陆柒捌玖拾][拾佰仟万亿][壹贰叁肆伍陆柒捌玖拾佰仟万亿零]*|[壹贰叁柒捌玖]")
_PLAIN_FIGURES = str.maketrans("壹贰叁肆伍陆柒捌玖拾佰仟", "一二三四五六七八九十百千")
_MYRIADS = {"万": 10**4, "亿": 10**8}
# After a numeral of one character these are too often part of a word: 一方面, 万一天气
_ALSO_WORDS = ("方", "升", "天", "元", "帕", "伏", "秒", "户", "日", "周", "块", "立方")


class WrittenQuantity(NamedTuple):
    start: int
    end: int
    quantity: Quantity


@cache
def _pattern(*, is_a_number: bool) -> re.Pattern[str]:
    spellings = sorted(units(), key=len, reverse=True)
    # "in" and "a" are words too: "3 in the table".
    wordlike = {"in": r"in(?! (?:the|a|all|each|table|any|both|total)\b)", "a": r"(?<=\d)a"}
    unit = "|".join(
        wordlike.get(u, re.escape(u)) + (r"(?![a-z\d]|/[a-z])" if u.isascii() and u[-1].isalnum() else "")
        for u in spellings
    )
    # In prose, words are taken for a number only before a unit.
    counted = (
        f"(?:{unit})?" if is_a_number else "|".join(u for u in spellings if u not in _ALSO_WORDS and not u.isascii())
    )
    alone = "|[俩仨亿]|[百千万](?:[多余]?万)?" if is_a_number else "|[单双](?=[层排回])|[百千万](?=年一遇)"
    return re.compile(
        rf"(?P<label>{_LABEL})"
        rf"|(?<![\d.])(?P<slope>{_SLOPE})(?:{_UNTIL}(?P<slope_to>{_SLOPE}))?"
        r"|(?:(?<![a-z\d])|(?<=\d)(?=[fwp]\d))(?P<grade>[cfwmp]|mu)(?P<mark>\d{1,4}(?:\.5)?)(?:/\d\d)?(?![\d.]*\d|[a-eg-oq-vx-z]|[fwp](?!\d))"
        r"|(?<![\d.])(?P<feet>\d{1,3}) ?(?:ft|feet) (?P<inches>\d{1,2}) ?in(?:ches)?\b"
        rf"|(?P<whole>百|{_CHINESE})分之(?P<part>{_CHINESE}|{_DIGITS})(?P<times>倍)?"
        rf"|{_AFTER_A_NUMERAL}(?P<tenths>[一二两三四五六七八九]{{1,2}})成(?![功为本品])(?P<and_more>[半五])?"
        rf"|(?P<a_half>一半|过半|半数)|(?<![第同统唯每任]){_AFTER_A_NUMERAL}(?P<minus>负|零下)?(?P<words>{_CHINESE}{alone})"
        rf"(?:(?:{unit})?{_UNTIL}(?P<words_to>{_CHINESE}))?(?P<beyond>[多余来]|个[半多](?=小时|钟头|月))?"
        rf"(?P<counted>{counted}|(?<=[十百千万亿])(?:{unit}))"
        rf"|(?P<english>{_ENGLISH})(?: to (?P<english_to>{_ENGLISH}))?[ -]?(?P<english_unit>{unit})?"
        rf"|(?:(?<![a-z\d.])|(?<=dn))(?P<sign>(?<![\d)%a-z一-鿿])-|(?<=[温程为至位于在达取])-)?(?P<first>{_ONE})"
        rf"(?:(?P<first_myriads>[万亿])? ?(?:{unit})?{_UNTIL}\+?(?P<last>{_ONE}))?(?P<myriads>[万亿])?"
        rf"(?P<over>[多余来](?={unit}))?[ -]?(?P<unit>{unit}|(?<=\d)[a-z]{{1,4}}(?:/[a-z]+\d?)?\b)?"
        rf"|(?<![a-z第])(?P<roman>{ROMAN})(?:{_UNTIL}(?P<roman_to>{ROMAN}))? ?(?P<class>[级等类度])"
        r"|(?P<half>\bhalf\b)|(?<![一过大多前后上下])半个?(?P<half_of>米|小时|钟头)"
    )


def _number(text: str) -> Fraction:
    mantissa, *exponent = re.split(r"[×x*](?:10?\^|10)", text.replace(",", "").replace(" ", ""))
    top, _, bottom = mantissa.partition("/")
    return Fraction(top) / (Fraction(bottom or 1) or 1) * Fraction(10) ** int(exponent[0] if exponent else 0)


def _gradient(text: str) -> Fraction | None:
    """1:2.5 and 2.5H:1V are the same slope. So is 2.5:1, as English has it."""
    text = text.replace(" in ", ":")
    first, second = (Fraction(part.strip(" hv")) for part in text.split(":"))
    run_first = "h" in text.split(":")[0] or ("v" not in text and second == 1)
    rise, run = (second, first) if run_first else (first, second)
    return rise / run if run and (1 in (first, second) or "h" in text) else None


def _with_unit(low: Fraction, high: Fraction | None, unit: str) -> Quantity:
    ends = sorted([low] if high is None else [low, high])
    bare = Quantity(ends[0], high=ends[1] if ends[-1] != ends[0] else None)
    return in_unit(bare, unit_called(unit) or Quantity(Fraction(1), fold(unit), unit)) if unit else bare


def _in_digits(match: re.Match[str], unit: str) -> Quantity:
    low, high = _number(match["first"]), _number(match["last"]) if match["last"] else None
    scale = _MYRIADS.get(match["myriads"], 1)
    # The 万 of 3～6万 is of both ends, but that of 5000～1万 is not.
    low *= _MYRIADS.get(match["first_myriads"], scale if high is None or low <= high else 1)
    high = low + step_of(low) if match["over"] and high is None else high and high * scale
    found = _with_unit(-low if match["sign"] else low, high, unit)
    return replace(found, unit="/") if "/" in match["first"] and not found.unit else found


def _in_words(first: str, last: str | None, unit: str, beyond: str = "") -> Quantity | None:
    ends = ends_of(first), ends_of(last or first)
    if ends[0] is None or ends[1] is None:
        return None
    low, high = ends[0][0], ends[1][1]
    if last and last[-1] in _MYRIADS and low * _MYRIADS[last[-1]] < high:
        low *= _MYRIADS[last[-1]]
    if beyond == "个半":
        return _with_unit(low + Fraction(1, 2), None, unit)
    return _with_unit(low, high + step_of(high) if beyond else high, unit)


def _share(match: re.Match[str]) -> Quantity | None:
    """Return a part of a whole: 三分之一, 百分之三十, 三成五, 半米."""
    if match["whole"]:
        whole, part = ends_of(match["whole"]), ends_of(match["part"])
        if whole is None or part is None or not whole[0]:
            return None
        if match["whole"] == "百":
            return _with_unit(*part, "%")
        return _with_unit(part[0] / whole[0], None, match["times"] or "")
    if match["tenths"] and (tenths := ends_of(match["tenths"])):
        more = 5 if match["and_more"] else 0
        return _with_unit(10 * tenths[0] + more, 10 * tenths[1] + more, "%")
    if match["half"] or match["a_half"] or match["half_of"]:
        return _with_unit(Fraction(1, 2), None, match["half_of"] or "")
    return None


def _quantity(match: re.Match[str], text: str) -> Quantity | None:
    def written(group: str) -> str:
        return text[match.start(group) : match.end(group)] if match[group] else ""

    if match["slope"]:
        ends = [_gradient(end) for end in (match["slope"], match["slope_to"] or match["slope"])]
        return replace(_with_unit(ends[0], ends[1], ""), unit=":") if ends[0] and ends[1] else None
    if match["feet"]:
        return _with_unit(int(match["feet"]) + Fraction(int(match["inches"]), 12), None, "ft")
    if match["grade"]:
        return Quantity(Fraction(match["mark"]), match["grade"].upper(), match["grade"].upper())
    if match["first"]:
        return _in_digits(match, written("unit"))
    if match["roman"]:
        return _in_words(match["roman"], match["roman_to"], match["class"])
    if match["english"]:
        return _in_words(match["english"], match["english_to"], written("english_unit"))
    if match["words"]:
        found = _in_words(match["words"], match["words_to"], written("counted"), match["beyond"] or "")
        return found.times(Fraction(-1)) if found and match["minus"] else found
    return _share(match)


def _with_tail(found: Quantity, tail: str) -> Quantity:
    one = (unit_called(found.unit) or Quantity(Fraction(1))).value
    if tail == "多":
        return replace(found, high=found.ends[1] + one)
    part = Fraction(1, 2) if tail == "半" else Fraction(number_in_words(tail) or 0, 10 ** len(tail))
    return replace(found, value=found.value + part * one)


def find_quantities(text: str, *, is_a_number: bool = False) -> list[WrittenQuantity]:
    """Find each quantity. Where the text is known to be a number, a numeral in words needs no unit.

    >>> [str(found.quantity) for found in find_quantities("见表4-1：厚700mm，缝距8～20m，坡比1:2.5，C30，Ⅱ级")]
    ['700 mm', '8～20 m', '1:2.5', 'C30', '2级']
    """
    # 10⁻⁴ becomes 1^-4, which keeps the offsets.
    marked = _SUPERSCRIPT.sub(lambda power: f"1^{power[1]}", plain_numbers(fold(text))).translate(IN_LINE)
    marked = _AS_ON_A_CHEQUE.sub(lambda figures: figures[0].translate(_PLAIN_FIGURES), marked)
    found: list[WrittenQuantity] = []
    for match in _pattern(is_a_number=is_a_number).finditer(marked):
        if (found and match.start() < found[-1].end) or (quantity := _quantity(match, text)) is None:
            continue
        if tail := _TAIL.match(marked, match.end()):
            found.append(WrittenQuantity(match.start(), tail.end(), _with_tail(quantity, tail[0])))
        else:
            found.append(WrittenQuantity(match.start(), match.start() + len(match[0].rstrip(" -")), quantity))
    return found
