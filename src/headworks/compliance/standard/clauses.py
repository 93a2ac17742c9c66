"""A standard cut into numbered clauses, with their items, tables and notes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from headworks.documents.captions import TABLE_LABEL
from headworks.documents.model import Document, Heading, Paragraph, Table
from headworks.graph.model import Evidence
from headworks.text.folding import fold, name_key

# 4.2.4, A.0.1, 第十二条; not "4.2m"
_NUMBER = re.compile(
    r"(?:(?:clause|section|§) ?)?((?:[a-z]"
    r"|\d{1,2})(?: ?\. ?\d{1,3}){1,4}(?:[a-c](?= [一-鿿]))?)(?! ?(?:[mck]?m|[mk]pa)\b)(?![\d%~]"
    r"|\.\d|[a-z]{1,3}\b(?! [a-z]))\.?\s*|(第[一二三四五六七八九十百零\d]+条)\s*"
)
MODAL = re.compile(
    r"(?<![相对反适效感供响])应(?![力急变用])|(?<![适便事])宜|必须|严禁|不得|禁止|\b(?:shall|must|should)\b"
)
# 1, 1), (a), (一), 注：1.
ITEM = re.compile(
    r"(?:注(?![浆水入意])|notes?\b) ?\d? ?[:.]? ?(?:\d[).、] ?(?!\d)|\d +)?"
    r"|\(?(?:\d{1,2}|[a-z一二三四五六七八九十])[).、] ?(?!\d)|\d{1,2} +(?=[^\d ])(?![a-z]{1,3}\b)|[-*•] "
)
# Where the clauses end. Commentary repeats their numbers.
_BACK_MATTER = re.compile(
    r"(?:附[:：]?)?(?:.{0,30}条文说明|.{0,6}用词说明|引用标准名录|参考文献|commentary.{0,30}|references|bibliography)"
)
# A line of the contents ends in a page number.
_CONTENTS_LINE = re.compile(r".*(?:[.…·]{2}|\t| {2}) ?\(?\d{1,4}\)?")
# A figure's title and key, and a formula
_NOT_TEXT = re.compile(r"(?:图|figure|fig\.) ?[a-z]?\d|\$\$|[\d①-⑳a-z、]{1,12}[-—][^\d]|\[图")
# 其中，第4.2.4、7.3.13条为强制性条文
_MANDATORY = re.compile("(?<!本条)[为是]强制性条文|强制性条文(?:为|是|有|包括)|are mandatory")
_MARKED_MANDATORY = re.compile(r"[(\[【](?:强制性?(?:条文)?|强条|mandatory)[)\]】]|本条[为是]强制性条文")


@dataclass
class Clause:
    """`lines` are its paragraphs without the number: its own text, its items, and the notes of its tables.

    `opening` is the paragraph or the heading that has the number.
    """

    number: str
    heading: str
    opening: Evidence
    lines: list[Evidence] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    mandatory: bool = False
    has_a_gap: bool = False


@dataclass(frozen=True)
class Standard:
    title: str
    clauses: tuple[Clause, ...]

    def table(self, label: str) -> tuple[Clause, Table] | None:
        """The table that "表4.2.4" refers to, and the clause that it stands in."""
        tables = ((clause, table) for clause in self.clauses for table in clause.tables)
        return next(((c, t) for c, t in tables if name_key(t.locator.label) == name_key(label)), None)


def _title(document: Document) -> str:
    first = [p for p in document.paragraphs[:12] if len(p.text) < 80 and not re.search("[。:,]", fold(p.text))]
    named = (
        p.text
        for p in first
        if re.search("标准|规范|规程|导则|规定|criteria|standard|code|spec", fold(p.text)) and not p.text[0].isdigit()
    )
    return next(named, PurePath(document.name).stem)


def _clauses(document: Document) -> Iterator[Clause]:
    clause: Clause | None = None
    heading, started, with_gaps = "", False, {gap.block for gap in document.gaps}
    for index, block in enumerate((*document.blocks, None)):
        # Which clause a block belongs to is known only once it has been read.
        if clause and index - 1 in with_gaps:
            clause.has_a_gap = True
        if block is None:
            return
        if not isinstance(block, Paragraph):
            if clause and block.locator.label:
                clause.tables.append(block)
            continue
        text = fold(block.text)
        if block.locator.aside:
            if clause:
                clause.lines.append(Evidence(block.locator, block.text))
            continue
        if _CONTENTS_LINE.fullmatch(text):
            continue
        if started and _BACK_MATTER.fullmatch(name_key(text)):
            return
        number, opening = _NUMBER.match(text), Evidence(block.locator, block.text)
        body = block.text[number.end() :] if number else block.text
        is_sentence = bool(MODAL.search(fold(body)) or re.search("[。:;]|\\.$", fold(body)))
        if number and (is_sentence or (number[0].count(".") > 1 and not isinstance(block, Heading)) or number[2]):
            clause, started = Clause(name_key(number[1] or number[2]).upper(), heading, opening), True
            yield clause
        elif number and number[0].count(".") > 1:
            # 4.2.4 闸顶高程, whose text follows it
            clause, heading = Clause(name_key(number[1]).upper(), body, opening), body
            yield clause
            continue
        elif (
            isinstance(block, Heading)
            and not is_sentence
            and (number or not clause or not re.match(r"\d", text) or _is_a_chapter(text, clause))
        ):
            clause, heading = Clause(name_key(number[1]).upper(), body, opening) if number else None, body
            yield from filter(None, [clause])
            continue
        if clause and body and not _NOT_TEXT.match(text) and not (TABLE_LABEL.match(text) and not is_sentence):
            if clause.lines and _is_cut_short(clause.lines[-1], block):
                last = clause.lines.pop()
                clause.lines.append(last._replace(quote=f"{last.quote}\n{body}"))
            else:
                clause.lines.append(Evidence(block.locator, body))
            clause.mandatory |= bool(_MARKED_MANDATORY.search(text))


def _is_cut_short(last: Evidence, block: Paragraph) -> bool:
    """Whether a line of a text file only goes on with the sentence of the line above."""
    is_next = last.locator.file_line and block.locator.file_line - last.locator.file_line - last.quote.count("\n") in (
        0,
        1,
    )
    return bool(is_next) and not re.search("[。;:.]$", fold(last.quote)) and not ITEM.match(fold(block.text))


def _is_a_chapter(text: str, clause: Clause) -> bool:
    """After clause 4.5.3, "5 材料" is a chapter, but "1 挡水时" is an item."""
    chapter, current = re.split(r"\D", text)[0], clause.number.partition(".")[0]
    is_listing = bool(clause.lines) and any(fold(line.quote).rstrip().endswith(":") for line in clause.lines)
    return not current.isdigit() or (
        int(chapter) > int(current) and (not is_listing or int(chapter) != len(clause.lines))
    )


def _share_gaps_of_tables(standard: Standard, with_gaps: set[int]) -> None:
    """A clause that refers to a table has that table's gaps, wherever it stands."""
    tables = (table for clause in standard.clauses for table in clause.tables)
    labels = {name_key(table.locator.label) for table in tables if table.locator.table in with_gaps}
    for clause in standard.clauses if labels else ():
        named = (label for line in clause.lines for label in TABLE_LABEL.findall(fold(line.quote)))
        clause.has_a_gap |= not labels.isdisjoint(map(name_key, named))


def read_standard(document: Document) -> Standard:
    """Whatever stands before the first clause, or after the last, is left out: the contents, preface and commentary."""
    clauses: dict[str, Clause] = {}
    for clause in list(_clauses(document)):
        if clause.has_a_gap and not clause.lines:
            # All that it says is in the gap, and a person must still review it.
            clause.lines.append(clause.opening)
        if clause.lines:
            first = clauses.setdefault(clause.number, clause)
            if first is not clause:
                first.lines += clause.lines
                first.tables += clause.tables
                first.has_a_gap |= clause.has_a_gap
    said = (sentence for p in document.paragraphs for sentence in re.split(r"。|\. (?=[A-Z])", p.text))
    listed = " ".join(filter(_MANDATORY.search, said))
    for number in re.findall(r"\d+(?:\.\d+){1,3}", listed):
        if number in clauses:
            clauses[number].mandatory = True
    standard = Standard(_title(document), tuple(clauses.values()))
    _share_gaps_of_tables(standard, {gap.locator.table for gap in document.gaps if gap.locator.table})
    return standard


def is_a_standard(standard: Standard) -> bool:
    """A report has numbered sections too, but few of them say 应."""
    normative = sum(bool(MODAL.search(fold(clause.lines[0].quote))) for clause in standard.clauses)
    return normative > 0 and 2 * normative >= len(standard.clauses)
