"""What the words of a table's header, key or caption say of the numbers under them."""

import re
from functools import cache, lru_cache

from headworks.compliance.catalogue import catalogue
from headworks.compliance.sheet.marks import Standing
from headworks.compliance.standard.table_layout import unit_cut_from, unit_in
from headworks.compliance.terms import is_a_case, wording
from headworks.messages import HeadworksError
from headworks.text import knowledge
from headworks.text.folding import fold, narrowed
from headworks.text.quantities import Quantity, unit_called

SERIAL = re.compile(r"序号?|项次|no\.?|#|item no\.?")
UNITS = re.compile(r"单位|units?")
REMARKS = re.compile(r"备注|说明|注|remarks?|notes?|comments?")
VERDICTS = re.compile(r"结论|判[定别断]|评[价定]|是否满足.*|满足与否|验算结果|result|check|verdict|status|ok\??")
CASES = re.compile(r"工况|情形|情况|组合|条件|时期|阶段|\b(?:case|condition|combination|situation)s?\b")
TOTALS = re.compile(r"[合总共]计|总投资|总和|total|sum")
SUBTOTALS = re.compile(r"小计|sub-?total")
OPTION = re.compile(
    r"方案 ?[一二三四五六甲乙丙丁1-6a-fⅠ-Ⅵ](?![\d.])|[甲乙丙丁]案|\b(?:option|alternative|scheme) [1-6a-f]\b"
)
COMPARISON = re.compile(r"比[较选]|方案对比|comparison of|options")
# A title, a heading or a caption that has one of these is of several things.
OF_SEVERAL = re.compile("[及和与、]| and ")
# A header that says only that the numbers stand under it.
PLAIN = re.compile(
    r"数[量值据]|指标|[取量]?值|参数值?|成果|结果|内容|规格|尺寸|特性|做法|配置|(?:控制|设计|技术)(?:指标|参数)|values?|quantity|size|figure|data"
)
# The rows of a table whose columns are things, that say what each of those is for.
USES = re.compile(r"用途|使用部位|用于|部位|(?:比[较选])?结论|取舍|是否采用|推荐意见|use|used for|decision")
_SYMBOL = re.compile(r"(?<![a-zA-Z\d])[\[【]?([A-Za-zσρλφ][a-zA-Z\d]{0,4})[′'’]?[\]】]?$")
OF_PROPERTIES = re.compile(r".{0,4}(?:项目?|指标|参数|名称|内容)|item|parameter|property|quantity")
_OF_A_STANDING = re.compile(
    r"\(?(?:(?:规范|标准|规划)?(?:[允容]许|要求|规定|计算|设计|采用|控制|限)值|(?:规范|标准)(?:要求|值))\)?"
)
_AN_UNKNOWN_UNIT = re.compile(
    r"[(（〔\[](?:[^()（）]{0,4}[/·].{1,10}|[月间张辆台套户人年天]|万元|k[Nn].{0,3})[)）〕\]]$"
)
_A_NAME = re.compile(
    r"\d ?[号#]|^[^\d]*[至到][^\d]*层$|^[一二三四五六七八九十]+层$|(?<![a-z])(?:[a-z]{2,3}|[zbnk])\d{1,2}$"
)
_OF_A_PROPERTY = ("比", "等级", "系数", "类别", "烈度", "周期", "截面", "间数")
_LONGEST_STANDING = 6
_ORDER: tuple[Standing, ...] = ("deferred", "rejected", "existing", "design", "allowable", "computed")


@cache
def _cue(standing: Standing) -> re.Pattern[str]:
    try:
        return re.compile("|".join(knowledge.load("headworks.compliance", "cues")[standing]))
    except (re.error, TypeError) as error:
        raise HeadworksError("error.knowledge", file="cues.toml", cause=error) from error


@lru_cache(maxsize=1 << 13)
def standing_in(words: str) -> Standing | None:
    return next((own for own in _ORDER if _cue(own).search(fold(words))), None)


def has_a_cue(words: str, standing: Standing) -> bool:
    return _cue(standing).search(fold(words)) is not None


def last_standing_in(words: str) -> Standing | None:
    """Return the standing of the last cue in some words: in 原渠道加固后, it is the design's."""
    found = [(match.end(), own) for own in _ORDER for match in _cue(own).finditer(fold(words))]
    return max(found)[1] if found else None


def without_standing(words: str) -> str:
    """Return 安全系数 for 安全系数允许值. The words for a limit stay where they are the name: 允许承载力."""
    return _OF_A_STANDING.sub("", words).strip()


@lru_cache(maxsize=1 << 13)
def without_brackets(words: str) -> str:
    """Return a name without its unit, even if that is one that the product does not know: 总工期（月）."""
    before, _, after = words.partition("/")
    is_after_a_slash = unit_called(after.strip("()（） ")) is not None or after.startswith("10")
    return (
        before if is_after_a_slash and "(" not in fold(before) else _AN_UNKNOWN_UNIT.sub("", unit_cut_from(words))
    ).strip()


def unit_of(words: str) -> Quantity | None:
    """Return the unit of 厚度（m） or of 厚度/m."""
    return unit_in(words) or unit_called(words.partition("/")[2].split(" ")[0].strip("()（）"))


@lru_cache(maxsize=1 << 13)
def names_a_property(words: str) -> bool:
    """It does if it has a unit or a symbol, or if it ends in a property, as 角柱 does not."""
    name = without_standing(without_brackets(words))
    said, has_a_unit = wording(name), without_brackets(words) != words.strip()
    is_at_its_end = said.head is not None and (
        said.text.isascii() or len(said.text[said.head.end :].strip(" )")) < 1 or "(" in said.text[said.head.end :][:1]
    )
    is_a_state = (
        said.head is not None and is_a_case(said.head) and not has_a_unit and CASES.search(said.text) is not None
    )
    return (
        has_a_unit
        or bool(symbol_in(name) and not is_a_name(name))
        or (is_at_its_end and not is_a_state)
        or name.endswith(_OF_A_PROPERTY)
    )


def is_a_name(words: str) -> bool:
    """Return whether a number in some words only names a thing: 1号, KL1, 五层."""
    return _A_NAME.search(fold(words)) is not None


def says_nothing(words: str) -> bool:
    """Return whether a header or a key tells no value from another, except perhaps by its standing."""
    is_a_standing = standing_in(words) is not None and len(words) <= _LONGEST_STANDING
    return not words or is_a_standing or any(own.fullmatch(words) for own in (PLAIN, REMARKS, VERDICTS))


@lru_cache(maxsize=1 << 13)
def symbol_in(words: str) -> str:
    """Return the symbol that a name ends in: K for 上游坡K, J for [J]."""
    found = _SYMBOL.search(narrowed(words).strip())
    is_a_word = found is not None and words.isascii() and len(found[1]) > 2 and found[1][1:].islower()
    return found[1].lower() if found and not is_a_word else ""


def parameter_of_a_symbol(symbol: str) -> str:
    """Return the one parameter without a unit that a symbol stands for, as K does for a safety factor."""
    stem = re.sub("min$|max$", "", symbol)
    parameters = catalogue().parameters.items()
    found = [key for key, own in parameters if own.dimensions == {"number"} and stem in map(fold, own.symbols)]
    return found[0] if len(found) == 1 else ""


def names_a_case(words: str) -> bool:
    said = wording(words)
    is_a_state = any(map(is_a_case, said.terms)) and (said.head is None or is_a_case(said.head))
    return (is_a_state and not said.things) or (CASES.search(said.text) is not None and said.head is None)
