"""A scheme document as paragraphs and tables, each with the topics of the headings above it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from headworks.documents.model import Block, Document, Heading, Paragraph, Table, own_cells
from headworks.graph.model import Evidence
from headworks.reading.sentences import sentences
from headworks.schemes.tables import text_of
from headworks.schemes.vocabulary import wordings
from headworks.text.folding import fold

# （1）, 1), ①, 一、, 第三章, 3.2, A., a bullet
MARKER = re.compile(
    r"(?:第[\d一二三四五六七八九十]{1,3}[章节步条部分]{1,2}[、,:. ]*"
    r"|step \d+[.:, ]*|\(?[\d一二三四五六七八九十]{1,3}[)、] ?|[①-⑳]"
    r"|\d{1,2}(?:\.\d{1,2}){1,3}(?![\d.]| ?[a-z]{1,2}\b|[万米吨])\.? ?|\d{1,2}\.(?!\d) ?|\(?[a-h][.)] "
    r"|[壹贰叁肆伍陆柒捌玖](?: ?[、·] ?| )|part (?:[a-h]|[ivx]{1,4}) (?:- )?|[-*•·●■◆▪] ?)"
)
# A longer sentence is cut at a comma, since its clauses are compared each with each.
_PIECE = re.compile(r".{1,400}(?:$|[，；;、]|, )|.{1,400}")
_LABEL = re.compile(r"([^:,。;]{1,14}|[a-z /&]{1,30}):\s*(?=\S)")
_COUNTED = re.compile(r"(?<!\d)\d++(?: ?[台辆艘套人名吨t只根个]| x )|[×x] ?\d")
_DISCLAIMER = re.compile("虚构|编造|fiction|invented")
_LONE = {"人": "members", "机": "machinery"}
# The topics whose tables are read as prose too.
_SPOKEN = {"overview", "method", "environment"}
Topics = frozenset[str]


@dataclass(frozen=True)
class Passage:
    """`body` is the text after its number and its label. `heading` is the nearest above it."""

    evidence: Evidence
    topics: Topics
    body: str
    label: str = ""
    heading: str = ""
    is_item: bool = False
    is_heading: bool = False
    in_table: bool = False

    def sentences(self, *, whole: bool = False) -> Iterator[Evidence]:
        for found in sentences(self.evidence.quote if whole else self.body):
            for piece in _PIECE.finditer(found.text):
                if text := piece[0].strip():
                    yield Evidence(self.evidence.locator, text)


@dataclass(frozen=True)
class Outline:
    title: Evidence | None
    passages: tuple[Passage, ...]
    tables: tuple[tuple[Table, Topics], ...]

    def about(self, topic: str) -> list[Passage]:
        return [passage for passage in self.passages if topic in passage.topics]


def topics_of(text: str) -> Topics:
    found = wordings("topics").find_longest_first(text)
    if text in _LONE:
        return frozenset((_LONE[text],))
    # A single character counts only in a heading of a few.
    topics = {label for p in found if p.end - p.start > 1 or len(text) < 12 for label in p.labels}
    return frozenset(topics - {"other"} or topics) if "环境保护" not in text else frozenset({"other"})


def _title(document: Document) -> Paragraph | None:
    first = [p for p in document.paragraphs[:8] if len(p.text) < 100 and not p.text.endswith(("。", "."))]
    first = [p for p in first if not _LABEL.match(fold(p.text)) or isinstance(p, Heading)]
    first = [p for p in first if not _DISCLAIMER.search(fold(p.text)) or wordings("words", "title").find(p.text)]
    titled = [
        p for p in first[:3] if wordings("words", "bridge").find(p.text) or wordings("words", "title").find(p.text)
    ]
    return next(iter(titled or [p for p in first[:1] if not MARKER.match(fold(p.text))]), None)


def _level(paragraph: Paragraph, body: str) -> int:
    """Of a heading, or of a short line that does a heading's work; 0 for any other."""
    folded, marker = fold(body), fold(paragraph.text.removesuffix(body))
    if (_COUNTED.search(folded) and not topics_of(body[:6])) or re.search(r"\.{3}|…", body):
        return 0
    if isinstance(paragraph, Heading):
        return paragraph.level
    is_short = len(body) <= (40 if body.isascii() else 16) and not re.search(r"[。,;.]|:.", folded)
    if is_short and re.match("第.{1,3}[章节部]|[一二三四五六七八九十壹贰叁肆伍陆柒捌玖]{1,3} ?[、· ]|part ", marker):
        return 7
    if (is_short and body.isascii() and body.isupper()) or folded.endswith("?"):
        return 7
    return 8 if is_short and topics_of(body) and not re.search(r"\d", body) else 0


def _fields(table: Table, topics: Topics) -> Iterator[Passage]:
    """Each row as a sentence, and each cell as the value of the one before it: 跨径 | 5×40m."""
    for row in table.grid.values():
        cells = own_cells(row)
        for label, cell in zip([None, *cells], cells, strict=False):
            name = text_of(label) if label and len(label.text) <= (24 if label.text.isascii() else 10) else ""
            own = (
                topics_of(name)
                if len(cells) in (2, 4) and label is not None and cells.index(label) % 2 == 0
                else frozenset()
            )
            evidence = Evidence(table.locate(cell.row, cell.column), cell.text)
            yield Passage(
                evidence,
                own or topics & _SPOKEN or frozenset({"other"} if topics else ()),
                cell.text,
                name,
                table.caption,
                in_table=True,
            )


def _is_wrapped(line: Block | None, following: Block) -> bool:
    if not isinstance(line, Paragraph) or not isinstance(following, Paragraph) or isinstance(line, Heading):
        return False
    is_next = line.locator.file_line and following.locator.file_line == line.locator.file_line + 1
    is_open = len(line.text) > (55 if line.text.isascii() else 28) and not re.search(
        r"[。；;：:！？]$|\s{2}", line.text
    )
    is_an_item = MARKER.match(fold(following.text)) or isinstance(following, Heading)
    return bool(is_next and is_open and (not is_an_item or (line.text.isascii() and not line.text.endswith("."))))


def _unwrapped(document: Document) -> list[Block]:
    """Plain text that was wrapped by hand has a line for a paragraph."""
    blocks: list[Block] = []
    for before, block in pairwise((None, *document.blocks)):
        last = blocks[-1] if blocks else None
        if block and _is_wrapped(before, block) and isinstance(last, Paragraph) and isinstance(block, Paragraph):
            blocks[-1] = Paragraph(f"{last.text}{' ' * last.text.isascii()}{block.text}", last.locator)
        elif block:
            blocks.append(block)
    return blocks


def outline(document: Document) -> Outline:
    title, passages, tables = _title(document), list[Passage](), []
    above: list[tuple[int, str, Topics]] = []
    for block in _unwrapped(document):
        topics = next((own for _, _, own in reversed(above) if own), frozenset())
        if isinstance(block, Table):
            own = topics_of(block.caption) if len(block.caption) < 40 else frozenset()
            tables.append((block, own or topics))
            passages += _fields(block, own or topics)
            continue
        if block is title:
            continue
        evidence, marker = Evidence(block.locator, block.text), MARKER.match(fold(block.text))
        body = block.text[marker.end() if marker else 0 :].strip()
        heading = above[-1][1] if above else ""
        if level := _level(block, body):
            body = re.sub(r"^\d{1,2} ?(?=\D)", "", body)
            above = [entry for entry in above if entry[0] < level]
            inherited = next((own for _, _, own in reversed(above) if own), frozenset())
            own = topics_of(body)
            # Under 风险, a heading such as 机械伤害 is one of them.
            own = inherited if inherited == {"risks"} and level < 7 else own
            above.append((level, body, own))
            passages.append(Passage(evidence, own or inherited, body, "", heading, True, is_heading=True))
            continue
        label = _LABEL.match(fold(body))
        own = (
            topics_of(label[1])
            if label and topics != {"risks"} and not _COUNTED.match(body, label.end())
            else frozenset()
        )
        name, body = (body[: label.end(1)], body[label.end() :]) if label and own else ("", body)
        passages.append(Passage(evidence, own or topics, body, name, heading, bool(marker)))
    return Outline(Evidence(title.locator, title.text) if title else None, tuple(passages), tuple(tables))
