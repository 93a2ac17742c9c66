"""Compound sentences cut into statements, each with one requirement and whatever leads up to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from headworks.compliance.standard import english
from headworks.compliance.standard.clauses import ITEM, MODAL
from headworks.reading.comparisons import BEFORE
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold, one_line, plain_english

# Remarks that change nothing: (修订), (见图9.2.9), (图 9.1.8)
_ASIDE = re.compile(
    r"本条[为是]强制性条文|【强制性条文】| ?[(\[](?:修订|新增|强制性?(?:条文)?|mandatory"
    r"|(?:参?见|see )?(?:图|第|figure|clause)[^()\[\]]{0,30}(?:\)(?=\]))?)[)\]]"
)
# Brackets within a Chinese sentence that only explain: 墩帽(盖梁), (包括受力钢筋). Not a choice, a unit or a formula.
_GLOSS = re.compile(r"(?<=[一-鿿\dm])\((?=[^()]*[一-鿿])(?![^()]*(?:较[大小][者值]|[应宜]))[^()]{1,40}\)")
_SENTENCE = re.compile(r"(?:[^。.]|\.(?! |$))+")
_CUT = re.compile(
    r";|,(?!\d{3}(?![\d.]))|:(?!\d)|(?<=[^\dhv])[,:]|(?<=[\d\w])(?=(?:且|并且?|同时)(?:也|亦|尚|还)?(?:不|应|宜))|、(?=不[应宜得]?[大小]于)|(?=[并亦]不[大小]于)"
    r"|(?= and (?:its |their |the [a-z ]{1,30}|[a-z]+ ){0,2}(?:shall|should|must)\b)"
    r"|(?= (?:and|nor|but) not? (?:less|more) than)"
    r"|(?= (?:unless|except|where|when|if) )"
)
# 应设[直径不小于12mm，间距不大于250mm]的构造钢筋 is not cut.
_SIZES_OF_A_THING = re.compile(r"(?:设置?|配置|采用|布置)[^,;的]{0,6}[大小少]于[^;的]*$")
_THING_AFTER = re.compile(r"[,、且][^,;应宜的]{2,24}的[^,;\d]{2,10}(?:$|[,;])")
CONDITION = re.compile(
    r"^ ?(?:但|而|and |but )?(?:当|若|如果?|对于?(?!应)|凡|除(?!冰|险|应)|不论|无论"
    r"|(?:where|when|if|for|within|in|on|at|unless|except)\b)|(?:时|的?除外)$"
)
# 可放宽至不陡于1:2.25; 不受此限; 可不计算
RELAXATION = re.compile(r"(?<![认许不])可(?![靠能行见])|不受(?:此|本条|上述)?限|除外$|\b(?:may|need not)\b")
LEAD_IN = re.compile(r"下列|以下[规要]|如下|following|as follows")
_EMPTY_LEAD_IN = re.compile(r"[尚还并]?[应宜]?(?:符合|满足|按|遵守)(?:下列|以下|如下)(?:要求|规定|原则).*")
# A segment that only says where, however many 不小于 it has: 长度不小于一倍梁高范围内
PLACE = re.compile(r"(?:范围|区段|区域)内$")
# 保护层厚度[取钢筋外缘至混凝土表面的距离]，不应小于…
_HOW_MEASURED = re.compile(
    r"(?<=[度距量宽高])(?:取|指)[^,;\d]{4,30}(?=,不?[应宜])|(?<=,)(?:按[^,;应宜]{2,40}(?:试件|的规定|计算?)|标准养护\w+|(?:其中|此处|式中)?[a-z]\w?为[^,;应宜\d]{2,20}),"
)
# 管顶应低于冲刷线，其差值对通航河道不应小于2.2m
_BY_HOW_MUCH = re.compile(
    r"(?P<before>.*,|)(?P<demand>[^,;]+[应宜][高低]于[^,;\d]+),(?:其|[两二]者)?(?:高差|差值)"
    r"(?P<margins>(?:,?(?:对[^,;]+?)?不[应宜得]小于[\d.]+[cm]?m)+)"
)
_MARGIN = re.compile(r"(对[^,;]+?)?不[应宜得]小于([\d.]+[cm]?m)")


@dataclass(frozen=True)
class Statement:
    """`after_a_semicolon` if the statement before it ended in one; `is_lead_in` if a list of items follows it."""

    text: str
    after_a_semicolon: bool = False
    is_lead_in: bool = False


def sentences(line: str) -> list[str]:
    """Without the item's number."""
    text = plain_english(_ASIDE.sub("", fold(line)))
    bare = text[item.end() :] if (item := ITEM.match(text)) else text
    bare = re.sub("(?<![统唯每第之同])一(?=\\d+ ?[~℃])", "-", one_line(_GLOSS.sub("", bare)))
    return [sentence.strip() for sentence in _SENTENCE.findall(bare) if sentence.strip()]


def is_item(line: str) -> bool:
    return ITEM.match(fold(line)) is not None


def _is_an_english_cut(before: str, mark: str, after: str, is_later: bool) -> bool:
    """A comma or an "and" may as well stand in a list: "peat, topsoil and clay shall not be used"."""
    if before.strip() in ("except", "and", "but") or mark in (";", ":"):
        return mark in (";", ":")
    if mark == ",":
        return bool(
            CONDITION.search(before)
            or (
                re.match(r" (?:and|or|but|unless|except|where|when|if)\b", after) and (is_later or MODAL.search(before))
            )
        )
    return bool(MODAL.search(before)) or (is_later and not CONDITION.search(before))


def segments(sentence: str) -> Iterator[tuple[int, int, str]]:
    """The stretches between punctuation outside brackets, each with the mark before it."""
    start, mark = 0, ""
    for cut in _CUT.finditer(sentence):
        before = sentence[: cut.start()]
        if sentence.isascii() and not _is_an_english_cut(before[start:], cut[0], sentence[cut.end() :], start > 0):
            continue
        is_within_sizes = _SIZES_OF_A_THING.search(before[start:]) and _THING_AFTER.match(sentence, cut.start())
        if before.count("(") <= before.count(")") and before[start:].strip() and not is_within_sizes:
            yield start, cut.start(), mark
            start, mark = cut.end(), cut[0]
    if sentence[start:].strip():
        yield start, len(sentence), mark


def requires(segment: str, is_under_way: bool) -> bool:
    """Whether a segment is a requirement. Once one is under way, 间距不大于100mm needs no 应 of its own."""
    if MODAL.search(segment) or RELAXATION.search(segment):
        return True
    if is_under_way and re.fullmatch(r"对于?[^时]+不[大小]于[^的时]*\d[^时]*", segment):
        return True
    if CONDITION.search(segment) or PLACE.search(segment):
        return False
    compares = BEFORE.search(segment) or re.search("[为取]|采用| or ", segment)
    is_a_limit = compares and (
        find_quantities(segment[compares.start() :]) or re.match("[并且亦、]?不[大小]于", segment)
    )
    return is_under_way and bool(is_a_limit) and not segment.endswith("的")


def _plain(sentence: str) -> str:
    """A limit that a comma cuts in two is joined."""
    sentence = re.sub(",再?(?=加上?(?:表|安全|\\d))", "", _HOW_MEASURED.sub("", sentence))
    found = _BY_HOW_MUCH.fullmatch(sentence)
    margins = _MARGIN.findall(found["margins"]) if found else []
    if not found or not margins:
        return sentence
    return found["before"] + ";".join(f"{case}{',' * bool(case)}{found['demand']}{by}以上" for case, by in margins)


def statements(sentence: str, is_under_way: bool = False) -> list[Statement]:
    """
    >>> [statement.text for statement in statements("分段长度,岩基上不宜超过20m,土基上不宜超过35m")]
    ['分段长度,岩基上不宜超过20m', '土基上不宜超过35m']
    """
    found: list[Statement] = []
    sentence = english.plain(sentence) if sentence.isascii() else _plain(sentence)
    start, after_a_semicolon, parts = None, False, list(segments(sentence))
    for n, (left, right, mark) in enumerate(parts):
        segment = sentence[left:right]
        if start is None:
            start, after_a_semicolon = left, mark == ";"
        is_english_tail = (
            segment.isascii()
            and found
            and start == left
            and not any(MODAL.search(sentence[a:b]) for a, b, _ in parts[n:])
        )
        if is_english_tail and CONDITION.search(segment):
            # English puts a condition after its requirement as often as before.
            found[-1] = Statement(f"{segment.strip()}, {found[-1].text}", found[-1].after_a_semicolon)
            start = None
        elif requires(segment, is_under_way or bool(found)) or (LEAD_IN.search(segment) and n + 1 == len(parts)):
            text = _EMPTY_LEAD_IN.sub(lambda words: "宜" if "宜" in words[0] else "应", sentence[start:right].strip())
            is_last = n + 1 == len(parts)
            found.append(Statement(text, after_a_semicolon, is_last and bool(LEAD_IN.search(segment))))
            start = None
    if start is not None and sentence.rstrip().endswith(":"):
        found.append(Statement(sentence[start:].strip(" :"), after_a_semicolon, is_lead_in=True))
    return found
