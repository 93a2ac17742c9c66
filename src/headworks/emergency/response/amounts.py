"""The numbers of criteria and incidents: 三百人, 3～6万（含6万）平方公里, 10人以上、30人以下, 八十多个."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from headworks.conditions.logic import Operator
from headworks.conditions.wording import BEFORE, operator_of
from headworks.text.folding import fold
from headworks.text.numerals import ENGLISH_NUMBERS
from headworks.text.powers import plain_numbers
from headworks.text.quantities import Quantity, decimal

_DIGITS = dict(zip("零一二三四五六七八九两", (*range(10), 2), strict=True))
_POWERS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
# Each spelling, with its dimension and its size in that dimension's own unit.
_UNITS: list[tuple[str, str, int | Fraction]] = [
    (r"立方米每秒|立方米/秒|m[3³]/s|秒立米|个?流量|[立]?方每秒|立方米/s|立方(?!米)|cumecs", "flow", 1),
    (r"平方公里|平方千米|km[2²]|square kilomet(?:re|er)s", "area", 100),
    (r"公顷|hm[2²]|ha\b|hectares", "area", 1),
    ("亩", "area", Fraction(1, 15)),
    ("立方米|方|m[3³]", "volume", 1),
    ("年一遇|-year", "period", 1),
    ("(?:个省份?|省份?(?![的里])|provinces)(?![会级内道辖])", "provinces", 1),
    (
        "(?:个|座)(?:设区的?|省辖|地级以上|地级|[大中特]{1,2}|中等以上)?(?:市州?|地市|城市|州市?|盟)|市(?![区级民场])|cities",
        "cities",
        1,
    ),
    ("个(?:县|区县|区(?!域)|旗)|县(?![城级])|counties", "counties", 1),
    ("个(?:大)?流域|大流域", "basins", 1),
    ("个(?:主要)?(?:控制|水文)?站", "stations", 1),
    ("座|reservoirs", "works", 1),
    ("条|rivers", "rivers", 1),
    (r"个?(?:小时|钟头)|h\b|hours?", "time", 1),
    ("分钟|minutes?", "time", Fraction(1, 60)),
    ("天|日|昼夜|days?", "time", 24),
    ("周|个?星期|weeks?", "time", 168),
    ("个月|months?", "time", 720),
    ("元|块钱?|yuan", "money", 1),
    ("%|per ?cent", "share", 1),
    ("间", "rooms", 1),
    ("户|homes|households", "households", 1),
    ("总吨", "tonnage", 1),
    (r"吨|t\b|tonnes?", "mass", 1),
    ("公斤|千克|kg", "mass", Fraction(1, 1000)),
    ("毫米|mm", "depth", 1),
    ("厘米|公分|cm", "depth", 10),
    ("公里|千米|km", "length", 1000),
    ("海里", "length", 1852),
    (r"米|m\b", "length", 1),
    ("兆瓦|mw", "power", 1),
    ("千瓦|kw", "power", Fraction(1, 1000)),
    ("级", "magnitude", 1),
    ("℃|度", "temperature", 1),
    (r"[个号]?人次?|名|位|例|具|口人|people|persons?|residents|(?=deaths|dead|cases)", "people", 1),
    ("[头只羽]", "animals", 1),
    ("[辆节艘架起处个]", "count", 1),
]
_UNIT = "|".join(f"(?:{spelling})" for spelling, _, _ in _UNITS)
_N = r"\d{1,15}(?:\.\d{1,6})?"
_NUMERAL = re.compile(
    rf"(?<![第唯统同万])(?:{_N}|[零一二两三四五六七八九十])(?:{_N}|[零一二两三四五六七八九十百万亿]|点(?=[零一二三四五六七八九](?!十))|千(?![瓦克伏])|[多余](?=[万亿])){{0,14}}"
)
_COUNTED = re.compile(rf"[多余来]?(?:{_UNIT}|年[~至到及以]|[~至到—–-]|以[上下]|\(|死|伤|失踪|群众|居民|[,。;、]|$)")
_PLAIN_WORDS = (
    (r"(?<=\d),(?=\d{3}(?!\d))", ""),
    (r"百分之([\d.零一二两三四五六七八九十百点]+)", r"\1%"),
    ("([二三四五])分之([一二三四])", lambda found: f"{100 * _DIGITS[found[2]] / _DIGITS[found[1]]:.1f}%"),
    ("个(?=[多]?亿)", ""),
    (r"每秒([\d.万一二两三四五六七八九十百千]+)(?:立方米?|方)", r"\1立方米每秒"),
    ("不满", "不足"),
    ("一半|过半|半数", "50%"),
    ("([一两二三四五六七八九])天.夜", r"\1天"),
    ("(?<![\\d一二两三四五六七八九十几数上过])百(?=毫米)", "一百"),
    ("(?<![\\d一二两三四五六七八九十几数])(?=[百千]年一遇|万年一遇)", "一"),
    ("(?<![\\d一二两三四五六七八九十个])半个?(?=小时|钟头)", "0.5"),
    ("上(?=[百千万亿][人名亩间户吨元])", "一"),
    ("十[几来](?=[万个人名])", "十一"),
    ("(?:好几|几|数)(?=[十百千万])", "二"),
    ("(?:好几|(?<![许很众好\\d十百千万])多|数|[好很许]多)(?=[个座条省市县])", "2"),
    (r"(?:several|multiple)\b", "2"),
    (r"(?<=\d) (?=[a-z%一-鿿])|(?<=[\d一-鿿]) ?~ ?|(?<=[一-鿿]) (?=\d)", lambda found: found[0].strip()),
)
_TO = "[~至到—–－-]{1,2}"
_AMOUNT = re.compile(
    rf"(?<![\d.])(?P<low>{_N})(?P<over>[多余来])?(?:(?:{_UNIT})?(?P<low_in>\(含[^)]{{0,9}}\))?{_TO}(?P<high>{_N}))?(?P<note>\([不含][^)]{{0,12}}\))?"
    rf"(?P<early>[及或]?以上|or more ?)?[多余]?(?P<unit>{_UNIT})?(?P<more>多)?(?P<late>\([不含][^)]{{0,12}}\))?"
    r"(?P<after>[及或]?以[上下内]| ?or (?:more|fewer|less))?(?P<last>\([不含][^)]{0,12}\))?"
)
_A_LITTLE = Fraction(1, 10**6)


@dataclass(frozen=True)
class Amount:
    """A value, or the bounds of one. `says_high` if the text says in so many words that its upper bound is included."""

    start: int
    end: int
    dimension: str
    unit: Quantity
    value: Fraction
    operator: Operator
    high: Fraction | None = None
    says_low: bool = False
    says_high: bool = False

    def quantity(self, value: Fraction) -> Quantity:
        return replace(self.unit, value=value)

    @property
    def reported(self) -> Fraction:
        """As an incident means it: 五万多 is past 50,000, and 近百 is short of 100."""
        return self.value + {">": _A_LITTLE, "<": -_A_LITTLE}.get(self.operator, 0)


def _value(words: str) -> Fraction:
    """A last digit with no unit of its own takes the next below: 一万二 is 12,000."""
    total, section, digit, last = Fraction(0), Fraction(0), Fraction(0), 1
    whole, _, decimals = words.partition("点")
    places = "".join(str(_DIGITS[word]) for word in decimals if word in _DIGITS)
    for token in re.findall(rf"{_N}|.", whole):
        if token in ("万", "亿"):
            total, section, digit, last = (
                total + (section + digit) * _POWERS[token],
                Fraction(0),
                Fraction(0),
                _POWERS[token],
            )
        elif token in _POWERS:
            section, digit, last = section + (digit or 1) * _POWERS[token], Fraction(0), _POWERS[token]
        elif token not in "多余":
            digit = Fraction(_DIGITS.get(token, token))
            last = last if 0 < digit < 10 else 1
    value = total + section + digit * max(last // 10, 1) + Fraction(f"0.{places or 0}")
    return value * _POWERS.get(decimals[-1:], 1)


def _in_digits(found: re.Match[str]) -> str:
    words, text = found[0], found.string
    is_a_level = text.startswith("级", found.end()) and not re.search(
        "震|风", text[max(found.start() - 4, 0) : found.end() + 4]
    )
    is_counted = _COUNTED.match(text, found.end()) or words[0].isdecimal() or re.search(".[百千万亿]", words)
    is_a_word = words in ("一", "十") and re.match("[,。;、(]|$|度|起|处|方|头|口|日", text[found.end() :])
    if is_a_level or is_a_word or not is_counted or len(re.findall(_N, words)) > 3:
        return words
    return decimal(_value(words)).lstrip("≈") + "多" * bool(re.search("[多余]", words))


def plain(text: str) -> str:
    """Folded, with its numbers in digits.

    >>> plain("一万二千人转移，3～6万（含6万）亩，三成，1.1万")
    '12000人转移,30000~60000(含60000)亩,30%,11000'
    """
    text = plain_numbers(fold(text))
    text = re.sub(rf"\b(?:{'|'.join(ENGLISH_NUMBERS)})\b", lambda word: str(ENGLISH_NUMBERS[word[0]]), text)
    for pattern, replacement in _PLAIN_WORDS:
        text = re.sub(pattern, replacement, text)
    text = re.sub("([一二两三四五六七八九])成(?![功为])(半?)", lambda m: f"{10 * _DIGITS[m[1]] + 5 * len(m[2])}%", text)
    text = re.sub(
        rf"(?<![\d.])({_N})({_TO})({_N})([万亿])",
        lambda m: m[1] + m[4] * (float(m[1]) < float(m[3])) + m[2] + m[3] + m[4],
        text,
    )
    text = _NUMERAL.sub(_in_digits, text)
    text = re.sub("年([及或]?以上)一遇", r"年一遇\1", re.sub(rf"(?<=\d)年(?={_TO}\d+年一遇)", "", text))
    return re.sub(r"(\d)个?半(?=小时|钟头)", r"\1.5", text)


def _unit(text: str, found: re.Match[str]) -> Quantity | None:
    """One of it. A bare number is money after 损失, a magnitude after 震级, and otherwise may be people."""
    written, before = found["unit"], text[max(found.start() - 10, 0) : found.start()]
    if written is None and found["high"]:
        written = next(iter(re.findall(_UNIT, text[found.end("low") : found.start("high")])), None)
    if written is None:
        implied = (
            ("损失", "money"),
            ("震级|magnitude", "magnitude"),
            ("水位[^,;。]{0,3}$", "length"),
            ("流量|洪峰", "flow"),
        )
        dimension = next((name for words, name in implied if re.search(words, before)), "bare")
        return Quantity(Fraction(1), dimension)
    dimension, size = next(((d, s) for spelling, d, s in _UNITS if re.fullmatch(spelling, written)), ("people", 1))
    return Quantity(Fraction(size), dimension, written)


def amounts_in(text: str, *, below_includes: bool = False, above_includes: bool = True) -> Iterator[Amount]:
    """In a text that is `plain`. 以上 includes its number and 以下 does not, unless the plan says otherwise."""
    for found in _AMOUNT.finditer(text):
        if (unit := _unit(text, found)) is None:
            continue
        notes = "".join(filter(None, (found["note"], found["late"], found["last"])))
        included, excluded = "(含" in notes, "(不" in notes
        suffix = found["after"] or found["early"] or ""
        lead = text[max(found.start() - 16, 0) : found.start()].rstrip()
        prefix = next((m for m in BEFORE.finditer(lead) if len(lead) - m.end() < 2), None)
        operator: Operator = "="
        if re.search("以下|以内|fewer|less", suffix):
            operator = "≤" if (below_includes or included or re.search("[及或内r]", suffix)) and not excluded else "<"
        elif suffix:
            operator = "≥" if (above_includes or included or re.search("[及或r]", suffix)) and not excluded else ">"
        elif prefix and not found["high"]:
            operator = operator_of(prefix)
        elif re.search("(?:不到|将近|接近|(?<![附最])近|快|差点)$", lead):
            operator = "<"
        elif found["over"] or found["more"] or re.search("(?:超|逾|突破|破)了?$", lead):
            operator = ">"
        value, high = (
            Fraction(found["low"]) * unit.value,
            Fraction(found["high"]) * unit.value if found["high"] else None,
        )
        names_low = bool(found["low_in"] or (high and f"含{found['low']}" in notes and found["high"] not in notes))
        says_high = included and (operator == "≤" or (high is not None and not names_low))
        says_low = names_low or (included and operator == "≥")
        yield Amount(
            found.start(),
            found.end(),
            unit.dimension,
            unit,
            value,
            "≥" if high else operator,
            high,
            says_low,
            says_high,
        )
