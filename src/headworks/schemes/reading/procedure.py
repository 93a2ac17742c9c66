"""How a scheme is carried out: by whom, in what steps, with what techniques and to what tolerances."""

import re
from collections.abc import Iterator

from headworks.documents.model import own_cells
from headworks.schemes.amounts import unit_in_header
from headworks.schemes.reading.draft import Mention
from headworks.schemes.reading.passages import Outline, topics_of
from headworks.schemes.reading.phrases import names_in
from headworks.schemes.tables import blocks, meaning_of, text_of
from headworks.schemes.vocabulary import technologies, wordings
from headworks.text.folding import fold, name_key

_FIRM = re.compile(
    r"(?:(?<=[由为是：:（(，,、 ])|^)((?:(?![由为是：:，,。、；（(\s]).){3,30}?(?:公司"
    r"|集团|工程局|工程处|设计院|研究院)(?:[^\s，,。、；）)]{0,8}?(?:公司|项目经理部|项目部))?)"
    r"|((?:[A-Z][\w&'-]* ){1,6}(?:Ltd|Limited|Co\.?|JV|Inc|LLC|plc|Corporation|GmbH|Contractors)\b\.?(?:,? Ltd\.?)?)"
)
_NOT_A_FIRM = re.compile("^(?:报|经|我|本|该|上报|报请)|监理")
_FLOW = re.compile(r"(?:工序|流程|顺序|步骤)[是为：:]+([^。，,]+)")
_CHECK_HEADERS = {
    "limit": re.compile("偏差|规定值|允许值|容许|限值|tolerance|deviation"),
    "method": re.compile("方法|频率|method|frequency"),
    "name": re.compile("项目|内容|名称|item|check"),
}
# 轴线偏位不大于10mm
_TOLERANCE = re.compile(
    r"([^,;。:、]{0,14}?(?:偏差|偏位|误差|高差|错台|垂直度|倾斜度|平整度))均?(?:应|须)?"
    r"((?:不得?(?:大于|超过)|≤|控制在|允许值?为?|为)? ?±?\d[\d./]* ?(?:[cm]m|%|‰)?(?:以内)?)"
    r"|([a-z ]{3,30}) (?:tolerance (?:is|of)|shall be within|within) (±? ?\d[\d.]* ?mm)"
)
_LONGEST_STEP = 40


def read_organizations(outline: Outline) -> list[Mention]:
    """Those that build; a supervisor is not one."""
    found: dict[str, Mention] = {}
    for passage in outline.passages:
        for sentence in (
            passage.sentences(whole=True) if wordings("endings", "organizations").find(passage.body) else ()
        ):
            for firm in _FIRM.finditer(passage.evidence.quote if passage.body.isascii() else sentence.quote):
                name = (firm[1] or firm[2]).strip()
                if not _NOT_A_FIRM.search(name) and not re.search(
                    "监理|建设单位|设计单位|业主", passage.label + firm.string[: firm.start()][-6:]
                ):
                    found.setdefault(name_key(name), Mention(name, passage.evidence if name.isascii() else sentence))
    return list(found.values())


def _short(text: str) -> str:
    """A step is called by its first words."""
    first = re.split(r"[。；;：:]|\.(?: |$)", text)[0]
    return first if len(first) <= _LONGEST_STEP * (1 + first.isascii()) else re.split("[，,]", first)[0]


def read_steps(outline: Outline) -> list[Mention]:
    """From a flow with arrows, a numbered list, or else the sentences of the section on the method."""
    passages = [p for p in outline.about("method") if not p.in_table and not (p.is_heading and topics_of(p.body))]
    sentences = [sentence for passage in passages for sentence in passage.sentences()]
    for sentence in sentences:
        if sentence.quote.count("→") > 1:
            return [Mention(step.strip(" 。."), sentence) for step in re.split("[：:]", sentence.quote)[-1].split("→")]

    def is_a_choice(text: str) -> bool:
        return bool(wordings("words").labels_in(text) & {"rejected", "considered"})

    items = [p for p in passages if (p.is_item or len(_short(p.body)) < 9) and not is_a_choice(p.body)]
    if len(items) > 1:
        return [Mention(_short(item.body), item.evidence) for item in items if _short(item.body)]
    for sentence in sentences:
        if (flow := _FLOW.search(sentence.quote)) and flow[1].count("、") > 1:
            return [Mention(step, sentence) for step in flow[1].split("、")]
    return [Mention(_short(s.quote), s) for s in sentences if not is_a_choice(s.quote) and _short(s.quote)]


def read_technologies(outline: Outline) -> list[Mention]:
    found: dict[str, Mention] = {}
    for sentence in (s for passage in outline.passages if "risks" not in passage.topics for s in passage.sentences()):
        if "rejected" not in wordings("words").labels_in(sentence.quote):
            known = [sentence.quote[phrase.start : phrase.end] for phrase in technologies().find(sentence.quote)]
            coined = [
                n.text for n in names_in(sentence.quote) if n.lead == "采用" and re.search("..(?:技术|工艺)$", n.text)
            ]
            for name in (*coined, *known):
                found.setdefault(name_key(name), Mention(name, sentence))
    return list(found.values())


def _check_meaning(label: str) -> str:
    own = (meaning for meaning, header in _CHECK_HEADERS.items() if header.search(fold(label)) and len(label) < 40)
    return next(own, "serial" * (meaning_of(label) == "serial"))


def read_tolerances(outline: Outline) -> Iterator[Mention]:
    for block in (block for table, _ in outline.tables for block in blocks(table, _check_meaning)):
        for row in block.rows if block.having("limit") and block.having("name") else ():
            names = [
                text_of(cell)
                for cell in own_cells({c.number: row[c.number] for c in block.having("name") if c.number in row})
            ]
            if names and (cell := block.cell(row, "limit")) and len(own_cells(row)) > 1:
                unit = unit_in_header(names[0]) or block.having("limit")[0].unit
                limit = (
                    f"{text_of(cell)} {unit}"
                    if text_of(cell)[-1].isdecimal() and "/" not in cell.text
                    else text_of(cell)
                )
                name = re.sub(rf"\s*[(（]{re.escape(unit)}[)）]", "", " ".join(names))
                yield Mention(
                    name, block.evidence(cell), "; ".join(filter(None, (limit.strip(), block.text(row, "method"))))
                )
    for sentence in (s for passage in outline.passages if not passage.in_table for s in passage.sentences()):
        for found in _TOLERANCE.finditer(fold(sentence.quote)):
            name, limit = (sentence.quote[slice(*found.span(n))].strip() for n in ((1, 2) if found[1] else (3, 4)))
            yield Mention(name, sentence, limit)
