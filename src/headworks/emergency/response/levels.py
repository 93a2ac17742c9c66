"""Response levels and their criteria, as a plan sets them out. Warning levels are not among them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from headworks.graph.model import Evidence
from headworks.reading.outline import Line
from headworks.reading.sentences import statements
from headworks.text.folding import fold

Level = Literal["I", "II", "III", "IV"]
LEVELS: tuple[Level, ...] = ("I", "II", "III", "IV")
_SPELT = {word: level for level, words in zip(LEVELS, ("Ⅰi一1", "Ⅱ二2", "Ⅲ三3", "Ⅳ四4"), strict=True) for word in words}
_SPELT |= {level.lower(): level for level in LEVELS}
_NUMERAL = "[ⅠⅡⅢⅣ一二三四]|(?<![a-z])(?:iv|i{1,3})"
# 一级保护古树 and 三级甲等医院 name no level of response.
_GRADED_THING = "保护|堤防|公路|甲等|重[要大][电危]"
_LEVEL = re.compile(
    rf"(?<![下上同每第共为])({_NUMERAL}|(?<=为)(?:{_NUMERAL})) ?级(?![支别]|{_GRADED_THING}|以[上下]|[或及]以上)"
    rf"|(?<=为)({_NUMERAL}) ?级(?!别)|(?<![\d.])([1-4])级(?=应急|响应)|level (iv|i{{1,3}}|[1-4])\b"
)
_GRADES: dict[str, Level] = {"特别重大": "I", "特大": "I", "重大": "II", "较大": "III", "一般": "IV"}
_GRADES |= {"大型": "II", "中型": "III", "小型": "IV"}
# 大型 is a grade of landslide, and only a size of reservoir.
_G = r"(特别重大|特大|重大|较大|一般|[大中小]型(?=地质|灾|险情|[。:(]|$))"
_GRADE = re.compile(_G)
_EVENT = r"[^,;:。、]{0,14}?(?:事件|事故|灾害|灾难|灾情|险情|火灾|疫情|地震|级\)?)"
# 重大地震灾害是指…; Ⅳ级：…
_DEFINED_FIRST = re.compile(
    rf"(?:{_G}型?(?:{_EVENT})?(?:\([^)]*\))?|(?:{_NUMERAL}) ?级[^,;:。]{{0,10}}"
    r"|level \w+(?: response)?)(?::|(?<!响应)。$|,?是指|,指(?![挥导定派])|为(?=造成|发生))"
)
# …的，为重大事故; …时，启动Ⅱ级响应
_DEFINED_LAST = re.compile(
    rf"(?:,|的[^,]{{0,12}}?|时)(?:初判|判定|确定|认定|定|即|均)?(?:为|属于?|构成){_G}{_EVENT}[^,]{{0,8}}$"
    rf"|(?:(?<!及)时|的|后)?,?[^,]{{0,12}}启动[^,]{{0,12}}(?:{_NUMERAL}) ?级[^,]{{0,12}}$"
    r"|,[^,]*\blevel \w+ (?:response )?(?:is|applies|begins)[^,]*$"
)
_LEADS_IN = re.compile(
    "(?:下列|以下|如下|下述).{0,8}(?:情[况形]|条件|之一|标准|一[条项种])|(?:情[况形]|条件)之一"
    "|any of the following|following (?:is|are|occurs)"
)
_ON_CRITERIA = re.compile("条件|标准|情形|分级|等级|criteria|triggers?")
_ON_ACTIONS = re.compile("行动|措施|程序|要求|部署|处置|actions?|measures")
_ONLY_ON_ACTIONS = re.compile("^(?!.*(?:条件|标准|与|和|及)).*(?:行动|措施|actions?)$")
_ENDS = re.compile("术语|名词|结束|终止|解除|降低|调整|stand.?down")
_PROCEDURE = re.compile(
    "^注|签发|批准|建议|决定|宣布|负责|提出|组织|报告|本数|分为|划分|对应|通报|另外|参照|详?见附|不启动"
)
# A bound on a number, which no deadline is: 30人以上, 超过4.5米
_BOUND = re.compile(
    r"[≥>≤<]\d|\d[^,;。]{0,10}(?:以[上下]|[~至]\d)|(?:超过|达到|不足|大于)\d+(?![\d.]*(?:小时|分钟))|or more|more than"
)
# 可能或已经发生重大水旱灾害时，…
_ON_A_GRADE = re.compile(rf"(?:可能或已经)?发生{_G}{_EVENT}(?=[时后],)")
# 初判为重大地震灾害 is a criterion, though it only names a grade.
_ONLY_A_GRADE = re.compile(
    rf"(?:定性|初判|判定|认定|确定|研判|评估|属于?|构成|(?:可能或已经)?发生)[为是]?(?:一起)?{_G}型?(?!险情|洪水|水库){_EVENT}[灾险情或和]*"
)
# 2个以上市启动防汛一级应急响应 is a criterion, and names no level of this plan.
_BY_OTHERS = re.compile(r"(?:[\d多两二三数]|以上)[个]?[^,;。]{0,4}[省市州县][^,;。]{0,14}启动[^,;。]{0,8}级")
_ACTS = re.compile("组织|签发|通知|做好|部署|负责|响应状态|按照|shall|must")
_WARNING = re.compile("预警|警报|warning")
_RESPONSE = re.compile("响应|response")


class Written(NamedTuple):
    """`text` is the part of the quote that states the criterion."""

    level: Level
    text: str
    evidence: Evidence
    line: Line


def level_mentions(text: str) -> Iterator[tuple[int, int, Level]]:
    """Each with its start and end. Those of warnings are left out: Ⅳ级（蓝色）防洪预警, 暴雨Ⅱ级预警."""
    folded = fold(text)
    for found in _LEVEL.finditer(folded):
        if not re.match(r"(?:\([^)]*\))?[^,;。响]{0,4}(?:预警|警报)| warning", folded[found.end() :]):
            yield *found.span(), _SPELT[found[found.lastindex or 0]]


def levels_in(text: str) -> list[Level]:
    return list(dict.fromkeys(level for _, _, level in level_mentions(text)))


def grade_levels(lines: Sequence[Line]) -> dict[str, Level]:
    """The response to each grade of event, where the plan says; and otherwise the level of the same rank."""
    said: dict[str, set[Level]] = {}
    for line in lines:
        for part in (statement.text for statement in statements(fold(line.text))):
            grades, levels = list(dict.fromkeys(_GRADE.findall(part))), levels_in(part)
            if (
                re.search(f"(?:发生|应对|初判|对于?){_G}{_EVENT}.*启动.*响应", part)
                and len(levels) == 1
                and not _LEADS_IN.search(part)
            ):
                for grade in grades:
                    said.setdefault(grade, set()).update(levels)
    return _GRADES | {grade: levels.pop() for grade, levels in said.items() if len(levels) == 1}


def heading_levels(title: str, grades: dict[str, Level]) -> list[Level]:
    if _WARNING.search(title) and not re.search("应急响应", title):
        return []
    graded = re.fullmatch(rf"{_G}型?(?:{_EVENT})?(?:和灾情|应急响应|响应|的?应对|\([^)]*\))*", title)
    return levels_in(title) or ([grades[graded[1]]] if graded else [])


def levels_of(line: Line, grades: dict[str, Level]) -> list[Level]:
    """Those of the nearest heading that names any."""
    return next(filter(None, (heading_levels(title, grades) for title in reversed(line.titles))), [])


def _is_of_warnings(line: Line) -> bool:
    """By the nearest heading that speaks of warnings, responses or grades."""
    for title in reversed(line.titles):
        if _WARNING.search(title) or _RESPONSE.search(title):
            return bool(_WARNING.search(title)) and "应急响应" not in title
    return False


def _stated(text: str, grades: dict[str, Level]) -> list[Level]:
    return levels_in(text) or [grades[grade] for grade in _GRADE.findall(text)[-1:]]


def _inline(sentence: str, grades: dict[str, Level]) -> tuple[Level, str] | None:
    """A sentence that gives a level together with its criterion."""
    folded = fold(sentence).rstrip("。.; ")
    first, last = _DEFINED_FIRST.match(folded), _DEFINED_LAST.search(folded)
    found = first or last
    if found is None or len(levels := _stated(found[0], grades)) != 1 or _WARNING.search(found[0]):
        return None
    text = sentence[found.end() :] if first else sentence[: found.start()]
    # 应对重大地震灾害，启动Ⅱ级响应 only joins a grade to a level.
    is_a_link = re.search(rf"{_G}(?!险情|洪){_EVENT}", fold(text)) and not re.search(r"\d", text)
    is_a_step = (not first and _PROCEDURE.search(text)) or (
        re.search("响应|防[汛指总]$", text) and not re.search(r"\d", text)
    )
    is_a_link = is_a_link and not _ONLY_A_GRADE.fullmatch(fold(text))
    return None if is_a_link or is_a_step or len(text) < 4 else (levels[0], text)


def _split(line: Line) -> Iterator[str]:
    """Sentences; and the parts of one that runs through the levels, cut at its semicolons."""
    for sentence in line.sentences():
        parts = [statement.text for statement in statements(sentence)]
        is_a_run = (
            sum(bool(_DEFINED_FIRST.match(fold(p)) or _DEFINED_LAST.search(fold(p).rstrip("。;"))) for p in parts) > 1
        )
        yield from parts if is_a_run else [sentence]


def _announced(head: str, lead_in: re.Match[str], levels: list[Level], grades: dict[str, Level]) -> list[Level]:
    """The level that "有下列情形之一的，为重大事件" is for; failing that, its heading's."""
    if _ENDS.search(head) or (_WARNING.search(head[-12:]) and not _RESPONSE.search(head)):
        return []
    return _stated(head[lead_in.end() :], grades) or levels_in(head) or levels or _stated(head[:12], grades)


def _lists_criteria(line: Line, grades: dict[str, Level]) -> bool:
    """Whether its header or heading says that it is a criterion."""
    own = line.label or (line.titles or [""])[-1]
    if re.search("行动|措施|actions?", own):
        return False
    return bool(
        _ON_CRITERIA.search(own)
        or (heading_levels(line.titles[-1], grades) and any(map(_ON_CRITERIA.search, line.titles)))
    )


def _lists_with_bounds(lines: Sequence[Line]) -> set[tuple[Line, ...]]:
    """Return the headings over each list that has no order in it, and a bound in a third of its items and in two."""
    lists: dict[tuple[Line, ...], list[str]] = defaultdict(list)
    for line in (line for line in lines if line.is_numbered):
        lists[line.above].append(fold(line.title + line.text))
    return {
        above
        for above, items in lists.items()
        if len(list(filter(_BOUND.search, items))) >= max(len(items) / 3, 2) and not any(map(_ACTS.search, items))
    }


def read_criteria(lines: Sequence[Line], grades: dict[str, Level]) -> Iterator[Written]:
    opened: tuple[Level, Line] | None = None
    # The clause after the one that lists a level's criteria is no criterion by its place alone.
    finished: list[str] | None = None
    with_bounds = _lists_with_bounds(lines)
    for line in lines:
        levels, own_title = levels_of(line, grades), (line.titles or [""])[-1]
        if opened and not _continues(line, opened[1]):
            is_the_next = line.is_numbered and opened[1].is_numbered and line.above == opened[1].above
            opened, finished = None, line.titles if is_the_next else None
        # An item that is short enough to pass for a heading may well speak of a warning.
        if (_is_of_warnings(line) and not opened) or _ENDS.search(own_title):
            continue
        is_listed = len(levels) == 1 and line.titles != finished and _lists_criteria(line, grades)
        may_be_listed = len(levels) == 1 and not _ON_ACTIONS.search(line.label or own_title)
        is_listed = is_listed or (may_be_listed and line.is_numbered and line.above in with_bounds)
        is_an_item = opened is not None
        is_a_sentence = line.title and (
            _LEADS_IN.search(line.title) or opened or (may_be_listed and _BOUND.search(line.title))
        )
        for sentence in (*[line.title] * bool(is_a_sentence), *_split(line)):
            folded = fold(sentence)
            evidence = Evidence(
                line.evidence.locator, sentence if sentence in line.evidence.quote else line.evidence.quote
            )
            head, _, rest = folded.partition(":")
            is_plain = not _PROCEDURE.search(folded) and (not levels_in(sentence) or _BY_OTHERS.search(folded))
            if (lead_in := _LEADS_IN.search(head)) and not re.search("措施|工作|行动", head):
                named = _announced(head, lead_in, [opened[0]] if opened and opened[1] is line else levels, grades)
                opened, is_an_item = (named[0], line) if len(named) == 1 else None, False
                if opened and rest.strip():
                    yield Written(opened[0], sentence[len(head) + 1 :], evidence, line)
            elif _DEFINED_FIRST.fullmatch(folded) and len(named := _stated(folded, grades)) == 1:
                opened, is_an_item = (named[0], line), True
            elif opened and is_an_item and not _DEFINED_FIRST.match(folded):
                if not _ACTS.search(folded) or _BOUND.search(folded):
                    yield Written(opened[0], sentence, evidence, line)
            elif not (is_listed and _BY_OTHERS.search(folded)) and (inline := _inline(sentence, grades)):
                opened = None
                # Under 分级行动, 四级响应：… says what is done.
                if not (_ONLY_ON_ACTIONS.search(own_title) and _DEFINED_FIRST.match(folded)) or _BOUND.search(folded):
                    yield Written(*inline, evidence, line)
            elif is_plain and (is_listed or (may_be_listed and _BOUND.search(folded))):
                # A cell of few words is only the number of what its header names.
                label = line.label * (not _ON_CRITERIA.search(line.label))
                yield Written(levels[0], f"{label}{' ' * bool(label)}{sentence}", evidence, line)
            elif len(levels) == 1 and (found := _ON_A_GRADE.match(folded)):
                yield Written(
                    levels[0], sentence[: found.end()], Evidence(evidence.locator, sentence[: found.end()]), line
                )


def _continues(line: Line, lead: Line) -> bool:
    """Whether a line is one of the items that a lead-in announced."""
    within = (*lead.above, lead) if lead.is_numbered else lead.above
    is_below = line.above[: len(within)] == within
    is_a_heading = (
        line.title
        and (_ON_ACTIONS.search(line.title) or levels_in(line.title))
        and not re.search("其他|启动.*的", line.title)
    )
    is_prose = not line.is_numbered and (
        line.title or _PROCEDURE.search(line.text) or _LEADS_IN.search(line.text) or len(line.above) > len(within)
    )
    return is_below and not is_a_heading and not is_prose and not _LEADS_IN.search(line.title + line.text[:40])
