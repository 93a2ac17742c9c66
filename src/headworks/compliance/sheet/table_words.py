"""What the words of a table's header, key or caption say of the numbers under them."""

import re
from functools import cache, lru_cache

from headworks.compliance.catalogue import catalogue
from headworks.compliance.sheet.marks import Standing
from headworks.compliance.terms import is_a_case, wording
from headworks.messages import HeadworksError
from headworks.text import knowledge
from headworks.text.folding import fold, narrowed

SERIAL = re.compile(r"序号?|项次|no\.?|#|item no\.?")
UNITS = re.compile(r"单位|units?")
REMARKS = re.compile(r"备注|说明|注|remarks?|notes?|comments?")
VERDICTS = re.compile(r"结论|判[定别断]|评[价定]|是否满足.*|满足与否|验算结果|result|check|verdict|status|ok\??")
CASES = re.compile(r"工况|情形|情况|组合|条件|时期|阶段|\b(?:case|condition|combination|situation)s?\b")
TOTALS = re.compile(r"[合总共]计|总投资|总和|total|sum")
SUBTOTALS = re.compile(r"小计|sub-?total")
OPTION = re.compile(r"方案 ?[一二三四五六1-6a-fⅠ-Ⅵ](?![\d.])|\b(?:option|alternative|scheme) [1-6a-f]\b")
COMPARISON = re.compile(r"比[较选]|方案对比|comparison of|options")
# A header that says only that the numbers stand under it.
PLAIN = re.compile(r"数[量值据]|指标|[取量]?值|参数值?|成果|结果|内容|规格|尺寸|特性|values?|quantity|size|figure|data")
# The rows of a table whose columns are things, that say what each of those is for.
USES = re.compile(r"用途|使用部位|用于|部位|结论|是否采用|推荐意见|比选结论|use|used for|decision")
_SYMBOL = re.compile(r"(?<![a-zA-Z\d])[\[【]?([A-Za-zσρλφ][a-zA-Z\d]{0,4})[′'’]?[\]】]?$")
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


def without_standing(words: str) -> str:
    """Return 安全系数 for 安全系数允许值. The words for a limit stay where they are the name: 允许承载力."""
    kept = re.sub(
        r"\(?(?:规范|标准)?(?:[允容]许|要求|规定|计算|设计|采用|控制|限)值\)?|\(?(?:规范|标准)(?:要求|值)\)?", "", words
    )
    return kept.strip()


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
