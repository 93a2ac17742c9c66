"""A document's text as numbered lines, each under its headings, however its paragraphs were packed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, groupby, pairwise, repeat, takewhile
from typing import NamedTuple

from headworks.documents.model import Document, Heading, Paragraph
from headworks.graph.model import Evidence
from headworks.reading.sentences import sentences
from headworks.text.folding import fold

_NUMERALS = "[一二三四五六七八九十]{1,3}"
# 2.3座水厂停产 is the second item of a list, and no section 2.3.
_COUNTED = "[万亿%米级倍座]|个(?!人)|条(?!件)|名(?!词)|小时|人(?:以[上下]|死亡)"
_DECIMAL = rf"\d{{1,2}}(?:\.\d{{1,2}}){{1,4}}(?!\.?\d|{_COUNTED})\.?"
_STYLES = {
    "appendix": r"附[件录表] ?(?:\d{1,2}|[一二三四五六七八九十])?(?=[ :]|$)|(?:appendix|annex) \w{1,2}\b",
    "decimal": _DECIMAL,
    "第一章": f"第{_NUMERALS}(?:章|部分)",
    "第一节": f"第{_NUMERALS}节",
    "第一条": f"第{_NUMERALS}条",
    "一、": f"{_NUMERALS}、(?!{_NUMERALS}、|{_NUMERALS}级[^ ]{{16}})",
    "(一)": rf"\({_NUMERALS}\)",
    "(1)": r"\(?\d{1,2}\)",
    "(a)": r"\(?[a-z]\)|[a-z][.、](?=[^a-z])",
    "①": "[①-⑳]",
    "1.": r"\d{1,2}(?:\.(?=\d+(?:[座个条名人]|小时))|、|\.(?!\d)"
    r"| +(?=[^\d ])|(?=总则|[一-鿿]{2,12}(?: |$))(?![个座条人名级年月日小万亿天]))",
    "•": "—{1,2}(?=[^—\\d])|[•·●■◆▪]|- ",
}
_ITEMS = ("(1)", "①", "1.", "(a)", "•")
# Headings with no number: a label that runs into its text (【启动条件】, 响应措施：), and a level on a line of its own.
_RUN_IN = re.compile(
    r"[【〔](?P<bracketed>[^】〕\d]{2,8})[】〕]:?"
    r"|(?P<bare>(?:应急|应对|启动|响应|行动|处置|主要|工作){0,2}(?:条件|标准|情形|行动|措施|要求|处置)):"
)
_LEVEL_NAME = r"(?:[ⅠⅡⅢⅣ一二三四]|iv|i{1,3}) ?级(?=\(|应急|响应)(?:\([^)]{2,8}\))?(?:(?:应急)?响应(?:\([^)]{2,10}\))?)?"
_LEVEL_ALONE, _LEVEL_FIRST = re.compile(rf"{_LEVEL_NAME}$"), re.compile(rf"({_LEVEL_NAME})。(?=.)")
_MARKER = re.compile("|".join(f"({pattern})" for pattern in _STYLES.values()))
# Where a second number begins within a line: "1总则 1.1编制目的", "3.1.6预警发布 （1）暴雨…"
_INLINE = re.compile(
    rf"(?<=[一-鿿。)]) +(?={_DECIMAL}|\(1\)|①|\d{{1,2}}[. ]*[一-鿿]{{2,12}}$)"
    rf"|(?<=[。:;])(?=\(\d{{1,2}}\)|[①-⑳])|(?<=。)(?={_DECIMAL} ?[一-鿿ⅠⅡⅢⅣ])"
    r"|(?<=[:;])(?=[a-z][.)] ?[一-鿿])"
)
_TITLE = re.compile(r"((?![a-z]+ )[^ ,;:。]{1,26}|[a-z][a-z ,/-]{1,50}(?=$))(?:[。:]? +(?=\S{6})|[。:]?$)")
_A_LEVEL = re.compile(r"(?:[ⅠⅡⅢⅣ一二三四]|iv|i{1,3}) ?级|特别重大|特大|重大|较大|一般|level \w+")
_ROW, _LONGEST_ROW_HEAD = 9, 20
_CHAPTERS = re.compile(
    "总 ?则|组织|预[防警]|监测|应急|响应|保障|[善]后|后期|恢复|附 ?则|预案管理|信息报|分级|^[a-z ]+$"
)


@dataclass(frozen=True, eq=False)
class Line:
    """`title` is its heading, if it is or has one; `text` is the rest. `above` run from the outermost.

    `label` is the header over a table's cell.
    """

    evidence: Evidence
    title: str
    text: str
    is_numbered: bool
    above: tuple["Line", ...]
    label: str = ""

    @property
    def titles(self) -> list[str]:
        return [line.title for line in (*self.above, self) if line.title]

    @property
    def heading(self) -> str:
        """The nearest, as it is written."""
        line = next((line for line in (self, *reversed(self.above)) if line.title), self)
        start = fold(line.evidence.quote).find(line.title)
        return line.evidence.quote[start : start + len(line.title)] if start >= 0 else line.title

    def sentences(self) -> list[str]:
        return [sentence.text for sentence in sentences(self.text)]


class _Piece(NamedTuple):
    """`level` is its level, if the file marks it as a heading.

    `label` is the header of a cell's row or column, and None outside a table.
    """

    evidence: Evidence
    level: int = 0
    label: str | None = None


def _has_words(cell: Evidence, header: str) -> bool:
    return bool(re.search(r"\w", cell.quote)) and header not in ("序号", "编号")


def _cells(rows: list[list[Evidence]]) -> Iterator[_Piece]:
    """A row reads as sentences that its first cell heads. Where the levels run across, so do the columns."""
    rows = [row for row in rows if any(re.search(r"\w", cell.quote) for cell in row)]
    if rows and sum(bool(_A_LEVEL.match(fold(cell.quote))) for cell in rows[0]) > 1:
        rows = [list(column) for column in zip(*rows, strict=False)]
    headers = [cell.quote for cell in rows[0][1:]] if rows and not _A_LEVEL.match(fold(rows[0][0].quote)) else []
    for first, *rest in rows:
        if len(first.quote) < _LONGEST_ROW_HEAD and (len(rest) < 4 or _A_LEVEL.match(fold(first.quote))):
            yield _Piece(first, _ROW, "")
            labelled = zip(rest, chain(headers, repeat("")), strict=False)
            yield from (_Piece(cell, 0, header) for cell, header in labelled if _has_words(cell, header))


def _typed(document: Document) -> Iterator[_Piece | list[list[Evidence]]]:
    for block in document.blocks:
        if isinstance(block, Paragraph):
            lines = block.text.split("\n")
            for n, line in enumerate(lines, 1):
                locator = block.locator._replace(line=n * (len(lines) > 1))
                # Text that was copied from the web may keep Markdown's marks.
                bare = line.lstrip("# ").strip("*")
                level = block.level if isinstance(block, Heading) else min(len(line) - len(line.lstrip("#")), 6)
                yield _Piece(Evidence(locator, bare), level)
        else:
            rows = ((number, dict.fromkeys(row.values())) for number, row in block.grid.items())
            yield [[Evidence(block.locate(n, cell.column), cell.text) for cell in row] for n, row in rows]


def _pieces(document: Document) -> Iterator[_Piece]:
    """Lines, cut where a second number begins. A table may be typed too, with bars between its cells."""
    for is_barred, run in groupby(
        _typed(document), lambda p: isinstance(p, _Piece) and p.evidence.quote.count("|") > 2
    ):
        barred = []
        for piece in run:
            if isinstance(piece, list):
                yield from _cells(piece)
                continue
            locator, line = piece.evidence.locator, piece.evidence.quote
            if is_barred:
                barred.append([Evidence(locator, cell.strip()) for cell in line.strip(" |").split("|")])
                continue
            cuts = [0, *(found.end() for found in _INLINE.finditer(re.sub(r"\s", " ", fold(line)))), len(line)]
            texts = filter(None, (line[start:end].strip() for start, end in pairwise(cuts)))
            yield from (_Piece(Evidence(locator, text), piece.level) for text in texts)
        yield from _cells(barred)


class _Marked(NamedTuple):
    """`rest` is what follows the number, folded. `number` is the first figure of 4 or 4.1, and otherwise 0."""

    piece: _Piece
    style: str
    number: int
    rest: str


def _marked(piece: _Piece) -> _Marked:
    folded = re.sub(r"\s", " ", fold(piece.evidence.quote))
    found = None if piece.label and not re.match(r"\(|\d[.、](?!\d)", folded) else _MARKER.match(folded)
    rest = folded[found.end() if found else 0 :].lstrip(" :")
    if found is None and not piece.level and piece.label is None:
        if _LEVEL_ALONE.match(bare := rest.strip("【】〔〕")):
            return _Marked(piece, "level", 0, bare)
        return _Marked(piece, "run-in" if _RUN_IN.match(rest) else "", 0, rest)
    if found is None:
        return _Marked(piece, f"#{piece.level}" if piece.level else "", 0, rest)
    style = list(_STYLES)[(found.lastindex or 1) - 1]
    number = int(re.findall(r"\d+", found[0])[0]) if style in ("decimal", "1.") else 0
    depth = found[0].rstrip(".").count(".") + 1
    return _Marked(piece, f"d{depth}" if style == "decimal" else style, number, rest)


def _is_a_chapter(marked: _Marked, following: _Marked | None, chapter: int) -> bool:
    """Whether "4 应急响应" opens a chapter, where it could be a list's fourth item."""
    titled = _TITLE.match(re.sub("(?<=^[总附]) +(?=则)", "", marked.rest))
    if not titled or re.search("[ⅠⅡⅢⅣ一二三四]级", titled[1]):
        return False
    has_sections = following and following.style == "d2" and following.number == marked.number
    is_in_order = not chapter or 0 < marked.number - chapter < 3 or titled[1] == "总则"
    is_named = (
        _CHAPTERS.search(titled[1])
        and len(titled[1]) < (40 if titled[1].isascii() else 14)
        and not marked.rest.endswith(";")
    )
    return bool(marked.piece.level or (is_in_order and is_named) or (has_sections and marked.number != chapter))


def _depth(style: str, styles: list[str]) -> int:
    """How many of the open headings stay open."""
    if style == "appendix":
        return 0
    if style[0] in "d#" and not (style == "d1" and "一、" in styles):
        if style == f"#{_ROW}":
            return styles.index(style) if style in styles else len(styles)
        outer = [n for n, own in enumerate(styles) if own[0] == style[0] and own < style]
        base = styles.index("一、") + 1 if "一、" in styles else int("appendix" in styles and style != "d1")
        return max(outer[-1] + 1 if outer else 0, base)
    return styles.index(style) if style in styles else 0 if style == "第一章" else len(styles)


def _title_and_text(marked: _Marked, style: str) -> tuple[str, str]:
    quote, rest = marked.piece.evidence.quote, re.sub("(?<=^[总附]) +(?=则)", "", marked.rest)
    if style == "run-in" and (label := _RUN_IN.match(rest)):
        return label["bracketed"] or label["bare"], quote[len(quote) - len(rest) + label.end() :].strip()
    if style and (level := _LEVEL_FIRST.match(rest)):
        return level[1], quote[len(quote) - len(rest) + level.end() :].strip()
    titled = _TITLE.match(rest) if style else None
    # A short item is a sentence, unless it is numbered as a heading is.
    is_a_sentence = titled and not titled[0].endswith(" ") and rest.endswith(("。", ";", "."))
    if titled and not (style in _ITEMS and is_a_sentence):
        return titled[1], quote[len(quote) - len(rest) + titled.end() :].strip()
    return "", quote[len(quote) - len(marked.rest) :].strip()


def read_lines(document: Document) -> list[Line]:
    pieces, chapter = [_marked(piece) for piece in _pieces(document)], 0
    numbered = [marked for marked in pieces if marked.number]
    following = dict(zip(map(id, numbered), numbered[1:], strict=False))
    lines: list[Line] = []
    stack: list[tuple[str, Line]] = []
    for marked in pieces:
        style = marked.style
        if style == "1." and _is_a_chapter(marked, following.get(id(marked)), chapter):
            style = "d1"
        elif not style and stack and stack[-1] == ("appendix", lines[-1]) and not lines[-1].title:
            style = "appendix title"
        if marked.piece.label is None:
            stack = list(takewhile(lambda own: own[0] != f"#{_ROW}", stack))
        if style[:1] == "d":
            # 5.1 is no section of chapter 4, even if chapter 5 has lost its heading.
            stack = stack if marked.number == chapter else list(takewhile(lambda own: own[0][0] != "d", stack))
            chapter = marked.number
        # A label holds only a list's items, and is never a part of the item before it.
        if style and style not in _ITEMS:
            stack = list(takewhile(lambda own: own[0] != "run-in", stack))
        while style == "run-in" and stack and stack[-1][0] in _ITEMS and not stack[-1][1].title:
            stack.pop()
        if style:
            del stack[_depth(style, [own for own, _ in stack]) :]
        is_numbered = marked.style[:1] not in ("", "#") and marked.style not in ("run-in", "level")
        above = tuple(line for _, line in stack)
        lines.append(
            Line(marked.piece.evidence, *_title_and_text(marked, style), is_numbered, above, marked.piece.label or "")
        )
        if style:
            stack.append((style, lines[-1]))
    return lines
