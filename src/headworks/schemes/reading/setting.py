"""A scheme's environment, geology and risks: known names with their modifiers, and unknown ones by their place."""

import re
from collections.abc import Iterator

from headworks.documents.model import Table, own_cells
from headworks.graph.model import Evidence
from headworks.schemes.reading.draft import Mention
from headworks.schemes.reading.passages import Outline, Passage, topics_of
from headworks.schemes.reading.phrases import Name, ending, names_in
from headworks.schemes.tables import blocks, meaning_of, text_of
from headworks.schemes.vocabulary import Concept, concept_phrases, concepts_in, wordings
from headworks.text.folding import fold, name_key
from headworks.text.phrases import Phrase, inside_word

# Headers of a column of risks. What may happen comes before what may cause it.
_RISK_HEADERS = (
    re.compile("事故|后果|事件|险情|伤害类|危害|happen|event|consequence|outcome|harm"),
    re.compile(r"^(?:主要|安全|施工)?风险(?:点|项|名称|类型|类别|描述|内容)?$|^(?:key |main )?risks?$"),
    re.compile("风险|危险|隐患|hazard|risk|danger|类别"),
)
_NOT_RISKS = re.compile("等级|级别|措施|对策|评[价估]|值|概率|责任|编号|level|rating|control|mitigation|score|owner")
_ANNOUNCES = re.compile(
    r"(?:风险|危险源?|事件|事故|威胁|隐患)[^,。;]{0,6}(?:[有为是]|包括|来自|在于|:)|防止|预防|防范"
    r"|严防|谨防|可能发生|risks? of|(?:risks|hazards)[^.]{0,20}(?:are|include|:)"
)
_A_MEASURE = re.compile(r"^抗|^防.*[器网绳棚]|范围|阶段|系数|措施|预案|观测|监测|检查|演练|验算|control|check")
# What follows one of these is a harm, even if no list knows it.
_LEADS_TO = re.compile("发生|出现|引[起发]|导致|[造酿]成|[预严谨提须]?防[止范]?|容易")
# 日均过船260艘 only bears out the 航道 beside it.
_A_STATISTIC = re.compile("^(?:日均|实测|单日|最大|年均|施工期|通过)")
_MEASURED = re.compile(r"\d.*")


def _distinct(mentions: list[tuple[Mention, frozenset[object]]]) -> list[Mention]:
    """The first mention of each thing. A later, shorter name for it adds nothing."""
    kept: dict[str, Mention] = {}
    seen: set[object] = set()
    for mention, meanings in mentions:
        key = name_key(mention.name)
        if key not in kept and not (meanings and meanings <= seen) and not any(key in other for other in [*kept][-50:]):
            kept[key] = mention
        seen |= meanings
    return list(kept.values())


def _wording(text: str, name: Name, own: list[tuple[Phrase, Concept]]) -> str:
    """Known names with the modifiers before them. A denial stays with what it denies; a long tail is a verb's."""
    (first, concept), end = own[0], max(phrase.end for phrase, _ in own)
    start = max(name.start, first.start - (24 if name.text.isascii() else 8))
    while inside_word(text, start):
        start += 1
    tail = _MEASURED.sub("", text[end : name.start + len(name.text)])
    wording = (text[start:end] + tail * (len(tail) <= (10 if tail.isascii() else 4))).strip()
    if concept.is_denied and not any(own.is_denied for _, own in concepts_in(wording, "environment", "geology")):
        return f"no {wording}" if wording.isascii() else f"无{wording}"
    return wording


def _features(sentence: Evidence, *, known_only: bool) -> Iterator[tuple[str, Mention, frozenset[object]]]:
    text, concepts = sentence.quote, concepts_in(sentence.quote, "environment", "geology")
    for name in names_in(text):
        own = [pair for pair in concepts if name.start <= pair[0].start < name.start + len(name.text)]
        if own and not (len(name.text) > 3 and _A_STATISTIC.search(name.text) and len(concepts) > len(own)):
            meanings = frozenset((concept, fold(text[phrase.start : phrase.end])) for phrase, concept in own)
            yield own[-1][1].family.split(".")[0], Mention(_wording(text, name, own), sentence), meanings
        elif not known_only and 2 < len(name.text) <= (30 if name.text.isascii() else 10):
            for kind in ("geology", "environment"):
                if ending(name.text, kind) and not re.search("基岩$|混凝土|[工标]区", name.text):
                    yield kind, Mention(name.text, sentence), frozenset()


def _scattered(outline: Outline) -> Iterator[Passage]:
    """With no section on the site, those passages that mostly describe one."""
    for passage in outline.passages:
        least = 1 if "overview" in passage.topics else 3
        is_free = passage.topics <= {"overview"} and _harms(passage.body) < 2
        if is_free and len(concepts_in(passage.body, "environment", "geology")) >= least:
            yield passage


def read_site(outline: Outline) -> dict[str, list[Mention]]:
    """The "environment" and the "geology"."""
    passages = [p for p in outline.about("environment") if not (p.is_heading and topics_of(p.body))]
    found = [feature for p in passages for s in p.sentences() for feature in _features(s, known_only=False)]
    if len(found) < 4 or not any(kind == "geology" for kind, _, _ in found):
        found += [
            feature for p in _scattered(outline) for s in p.sentences() for feature in _features(s, known_only=True)
        ]
    return {kind: _distinct([(m, c) for own, m, c in found if own == kind]) for kind in ("environment", "geology")}


def _risk_meaning(label: str) -> str:
    folded = fold(label)
    rank = next((n for n, header in enumerate(_RISK_HEADERS) if header.search(folded)), None)
    if rank is None or _NOT_RISKS.search(folded) or len(label) > (30 if label.isascii() else 10):
        return "remark" if _NOT_RISKS.search(folded) and len(label) < 30 else meaning_of(label) and "part"
    return "name"


def _harms(text: str) -> int:
    return len(concept_phrases("risks").find(text)) or len(wordings("endings", "risks").find(text))


def _tabled(table: Table, *, is_about_risks: bool) -> Iterator[Mention]:
    for block in blocks(table, _risk_meaning):
        rows = [row for row in block.rows if len(own_cells(row)) > 1]
        named = [c for c in block.having("name") if is_about_risks or not re.search("类别|事件|event", fold(c.title))]
        ranks = {
            c: min(n for n, header in enumerate(_RISK_HEADERS) if header.search(fold(c.labels[-1])) or n == 2)
            for c in named
        }
        columns = named or block.columns
        short = {
            c: sum(
                bool(_harms(text))
                for r in rows
                if len(text := text_of(r.get(c.number))) < (50 if text.isascii() else 20)
            )
            for c in columns
        }
        column = max(columns, key=lambda c: (2 * short[c] >= len(rows), -ranks.get(c, 0), short[c]), default=None)
        is_of_harms = column and short[column] > (0 if is_about_risks else max(2, len(rows) / 2))
        for row in rows if named or is_of_harms else ():
            if column and (cell := row.get(column.number)) and cell.text:
                parts = re.split(r"[、；;\n/]|[，,] ?", cell.text)
                for part in parts if all(map(_harms, parts)) or "、" in cell.text else [text_of(cell)]:
                    yield Mention(part.strip(" 。."), block.evidence(cell))


def _harm(name: Name) -> str:
    """A name up to its last word of harm."""
    found = [*concept_phrases("risks").find_longest_first(name.text), *wordings("endings", "risks").find(name.text)]
    end = max((phrase.end for phrase in found), default=0)
    is_general = re.fullmatch(
        "(?:安全|重大|各类|哪些)?(?:事故|危害|伤害|故障|failure|damage|injury)", fold(name.text[:end])
    )
    if is_general or _A_MEASURE.search(fold(name.text)):
        return ""
    return (name.text if 0 < end >= len(name.text) - 2 else name.text[:end]).removeprefix("防")


def _head(passage: Passage) -> str:
    """The 梁体倾覆 of "（1）梁体倾覆：…", or of "原因 → 梁体倾覆 → 对策"."""
    parts = [part.strip() for part in re.split(r"[:：。→]|——| [-–—] |\.(?: |$)", passage.body) if part.strip()]
    is_a_chain = passage.body.count("→") > 1
    head = re.sub(r"(?i)^(?:the )?risks? of |^防止?|(?<=..)(?:的)?风险$", "", parts[is_a_chain]) if parts else ""
    is_short = len(head) <= (48 if head.isascii() else 14) and not re.search("[,，;；]", head)
    is_general = (topics_of(head) and (not _harms(head) or head.startswith("事故"))) or re.search(
        "措施|对策|要求|辨识|识别|分析|如下|[有为是]$|^[问答]$", head
    )
    if passage.is_heading and "事故" in head and not concept_phrases("risks").find(head):
        return ""
    is_labelled = len(parts) > 1 and (passage.is_item or re.match(r"[^。.]*[:：→]", passage.body))
    return (
        head
        if is_short and not is_general and (is_labelled or (_harms(head) and (passage.is_item or len(parts) > 1)))
        else ""
    )


def _spoken(sentence: Evidence) -> Iterator[Mention]:
    announced = _ANNOUNCES.search(fold(sentence.quote))
    names = names_in(sentence.quote)
    harms = [_harm(name) for name in names]
    for n, name in enumerate(names):
        joined = [
            k
            for k in (n - 1, n + 1)
            if 0 <= k < len(names) and names[max(k, n)].lead in ("、", "和", "及", "与", "以及")
        ]
        is_listed = (
            announced and name.start >= announced.end() and any(harms[k] for k in joined) and len(name.text) < 10
        )
        is_caused = (
            _LEADS_TO.fullmatch(name.lead)
            and 1 < len(name.text) < 9
            and not re.search("异常|情况|问题|征兆|事故|险情|意外", name.text)
        )
        if text := harms[n] or (name.text if (is_listed or is_caused) and not _A_MEASURE.search(name.text) else ""):
            yield Mention(text, sentence)


def read_risks(outline: Outline) -> list[Mention]:
    """A table or a list names the risks, and its remedies are not searched for more."""
    found = [m for table, topics in outline.tables for m in _tabled(table, is_about_risks="risks" in topics)]
    passages = [p for p in outline.about("risks") if not p.in_table or (not found and p.label)]
    heads = {passage: _head(passage) for passage in passages}
    is_listed = len(found) + sum(bool(_harms(head)) for head in heads.values()) > 2
    if not passages and not found:
        prose = [p for p in outline.passages if not p.in_table and "method" not in p.topics]
        passages = [p for p in prose if _harms(p.body) > 1 - bool(_ANNOUNCES.search(fold(p.body)))]
    beside_a_table = bool(found)
    for passage in passages:
        if (head := heads.get(passage)) and (is_listed or _harms(head)):
            found += [Mention(part, passage.evidence) for part in head.split("、")]
        elif not passage.is_heading:
            sentences = [
                s for s in passage.sentences() if not is_listed or beside_a_table or _ANNOUNCES.search(fold(s.quote))
            ]
            found += [mention for sentence in sentences for mention in _spoken(sentence)]
    return _distinct([(mention, frozenset()) for mention in found if mention.name])
