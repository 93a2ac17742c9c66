"""A standard cut into numbered clauses, with their items, tables and notes."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from pathlib import PurePath

from headworks.documents.model import Block, Document, Heading, Paragraph, Table
from headworks.graph.model import Evidence
from headworks.reading.imprints import imprint_of
from headworks.text.folding import fold, name_key

# 4.2.4, A.0.1, 第十二条; not "4.2m"
_NUMBER = re.compile(
    r"(?:(?:clause|section|§) ?)?((?:[a-z]"
    r"|\d{1,2})(?: ?\. ?\d{1,3}){1,4}(?:[a-c](?= {1,2}[一-鿿\d]))?)(?! ?(?:[mck]?m|[mk]pa)\b)(?![\d%~]"
    r"|\.\d|[a-z]{1,3}\b(?! [a-z]))\.?\s*|(第[一二三四五六七八九十百零\d]+条)\s*"
)
MODAL = re.compile(
    r"(?<![相对反适效感供响])应(?![力急变用])|(?<![适便事])宜|必须|严禁|不得|禁止|\b(?:shall|must|should)\b"
)
# 1, 1), (a), (一), 注：1.
ITEM = re.compile(
    r"(?:注(?![浆水入意])|notes?\b) ?\d? ?[:.]? ?(?:\d[).、] ?(?!\d)|\d +)?"
    r"|\(?(?:\d{1,2}|[a-z一二三四五六七八九十])[).、] ?(?!\d|(?<=、)[二三四五][、级类等和或])"
    r"|\d{1,2} +(?=[^\d ])(?![a-z]{1,3}\b)|[-*•] "
)
# 表4.2.4, 续表A. 1.12-2, "Table 3"
TABLE_NAME = re.compile(r"(?:[续附]?表|table) ?((?:[a-z] ?\.? ?)?\d{1,3}(?:[.\-—] ?\d{1,3}){0,4})")
# Converters run a clause on from the last sentence of the one before it.
_RUN_ON = re.compile(r"(?<=。)\s*(?=(?:[A-Z]|\d{1,2})\.\d{1,2}\.\d{1,2}\s+(?!\s|[条节][的规第、和]))")
_OF_A_REFERENCE = re.compile("[条节](?![段点件石形制])")
# Where the clauses end. Commentary repeats their numbers.
_BACK_MATTER = re.compile(
    r"(?:附[:：]?)?(?:.{0,30}条文说明|.{0,6}用词说明|引用标准名录|参考文献|commentary.{0,30}|references|bibliography)"
)
# A line of the contents ends in a page number.
_CONTENTS_LINE = re.compile(r".*(?:[.…·]{2}|\t| {2}) ?\(?\d{1,4}\)?")
# A figure's title
_NOT_TEXT = re.compile(r"(?:图|figure|fig\.) ?[a-z]?\d|\$\$|\[图")
# A line of a figure's key, or of the symbols of a formula: fyk——屈服强度标准值
_OF_A_KEY = re.compile(r"[\d①-⑳a-z、]{1,12}[-—][^\d<>≥≤=][^<>≥≤=]{0,3}?(?:[一-鿿]|[a-z]{3})")
# 其中，第4.2.4、7.3.13条为强制性条文
_MANDATORY = re.compile("(?<!本条)[为是]强制性条文|强制性条文(?:为|是|有|包括)|are mandatory")
_REPEATS_OF_A_COMMENTARY = 4
_COUNTED = tuple("间个层米倍")
_MARKED_MANDATORY = re.compile(r"[(\[【](?:强制性?(?:条文)?|强条|mandatory)[)\]】]|本条[为是]强制性条文")

# 7.5 底部框架房屋, 附录F 配筋砌块房屋
_SECTION = re.compile(r"(?:附录 ?)?([A-Z\d]\d?(?:\.\d\d?)?) *([^\d.。，：；][^。，：；]{0,39})")


@dataclass
class Clause:
    """`lines` are its paragraphs without the number: its own text, its items, and the notes of its tables.

    `opening` is the paragraph or the heading that has the number. `legends` are the tables that explain its symbols,
    and `keys` the lines that do.
    """

    number: str
    heading: str
    opening: Evidence
    lines: list[Evidence] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    legends: list[Table] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    mandatory: bool = False
    has_a_gap: bool = False


def table_numbers(text: str) -> list[str]:
    """Return the number of each table that a text names.

    >>> table_numbers("应符合表4.2.4和表 A. 1-2的规定")
    ['4.2.4', 'a.1-2']
    """
    return [name_key(number).replace("—", "-") for number in TABLE_NAME.findall(fold(text))]


def table_number(table: Table) -> str:
    return table_numbers(table.caption)[0] if TABLE_NAME.match(fold(table.caption)) else ""


@dataclass(frozen=True)
class Standard:
    """`number` is the standard's own, with its edition, as in SL 274-2001. `sections` are headings by their numbers."""

    title: str
    clauses: tuple[Clause, ...]
    number: str = ""
    sections: Mapping[str, str] = field(default_factory=dict)

    def headings_of(self, clause: Clause) -> list[str]:
        """Return the headings of a clause's chapter and section."""
        parts = clause.number.upper().split(".")
        return [self.sections[own] for n in range(1, len(parts)) if (own := ".".join(parts[:n])) in self.sections]

    @cached_property
    def _clauses(self) -> dict[str, Clause]:
        return {own.number: own for own in self.clauses}

    def clause(self, number: str) -> Clause | None:
        return self._clauses.get(number)

    @cached_property
    def _tables(self) -> dict[str, list[tuple[Clause, Table]]]:
        found: dict[str, list[tuple[Clause, Table]]] = {}
        for clause in self.clauses:
            for table in filter(table_number, clause.tables):
                found.setdefault(table_number(table), []).append((clause, table))
        return found

    def tables(self, number: str) -> list[tuple[Clause, Table]]:
        """Return the table of that number and its continuations, each with the clause that it stands in."""
        return self._tables.get(number, [])

    @cached_property
    def _citing(self) -> Counter[str]:
        return Counter(
            number for own in self.clauses for number in set(table_numbers(" ".join(line.quote for line in own.lines)))
        )

    def is_shared(self, table: Table) -> bool:
        """Return whether several clauses refer to a table, each for a part of it."""
        return self._citing[table_number(table)] > 1

    def tables_of(self, clause: Clause) -> list[Table]:
        """Return the tables that a clause has or refers to."""
        numbers = (number for line in clause.lines for number in table_numbers(line.quote))
        return [*clause.tables, *(table for number in numbers for _, table in self.tables(number))]


def _title(document: Document) -> str:
    # Past the first clause, a line that looks like a title is that of a standard which is cited.
    cover = takewhile(lambda p: not re.match(r"1\.0\.1", p.text), document.paragraphs[:12])
    first = [p for p in cover if len(p.text) < 80 and not re.search("[。:,]|^中华人民共和国.{2,6}标准$", fold(p.text))]
    named = (
        p.text
        for p in first
        if re.search("标准|规范|规程|导则|规定|criteria|standard|code|spec", fold(p.text)) and not p.text[0].isdigit()
    )
    return next(named, PurePath(document.name).stem)


def _pieces(document: Document) -> Iterator[tuple[int, Block]]:
    """Yield each block with its index. A paragraph that holds several clauses comes in a piece for each."""
    for index, block in enumerate(document.blocks):
        if isinstance(block, Paragraph):
            yield from ((index, replace(block, text=text)) for text in _RUN_ON.split(block.text))
        else:
            yield index, block


def _is_a_legend(table: Table) -> bool:
    return any(cell.text.startswith("式中") or cell.text in ("—", "——") for cell in table.cells[:3]) and not (
        table_number(table)
    )


def _clauses(document: Document) -> Iterator[Clause]:
    clause: Clause | None = None
    # A heading holds for the clauses whose numbers begin with its `section`.
    heading, section, started, with_gaps = "", "", False, {gap.block for gap in document.gaps}
    previous = -1
    for index, block in (*_pieces(document), (len(document.blocks), None)):
        # Which clause a block belongs to is known only once it has been read.
        if clause and previous in with_gaps:
            clause.has_a_gap = True
        if block is None:
            return
        previous = index
        if not isinstance(block, Paragraph):
            if clause:
                (clause.legends if _is_a_legend(block) else clause.tables).append(block)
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
        if number and number[1] and name_key(number[1]).count(".") > 1 and _OF_A_REFERENCE.match(text, number.end()):
            number = None  # A line of a text file may begin in the middle of a reference to a clause.
        if number and clause and not isinstance(block, Heading) and _is_an_item(number, text, clause):
            number = None
        body = block.text[number.end() :] if number else block.text
        is_sentence = bool(MODAL.search(fold(body)) or re.search("[。:;]|\\.$", fold(body)))
        if number and (is_sentence or (number[0].count(".") > 1 and not isinstance(block, Heading)) or number[2]):
            own = name_key(number[1] or number[2]).upper()
            heading = heading if own.startswith(section) else ""
            clause, started = Clause(own, heading, opening), True
            yield clause
        elif number and number[0].count(".") > 1:
            # 4.2.4 闸顶高程, whose text follows it
            clause, heading = Clause(name_key(number[1]).upper(), body, opening), body
            section = f"{clause.number}."
            yield clause
            continue
        elif (
            isinstance(block, Heading)
            and not is_sentence
            and (number or not clause or not re.match(r"\d", text) or _is_a_chapter(text, clause))
        ):
            clause, heading = Clause(name_key(number[1]).upper(), body, opening) if number else None, body
            section = f"{clause.number}." if clause else ""
            yield from filter(None, [clause])
            continue
        if clause and _OF_A_KEY.match(text) and not MODAL.search(text):
            clause.keys.append(body)
        elif clause and body and not _NOT_TEXT.match(text) and not (TABLE_NAME.match(text) and not is_sentence):
            if clause.lines and _is_cut_short(clause.lines[-1], block):
                last = clause.lines.pop()
                clause.lines.append(last._replace(quote=f"{last.quote}\n{body}"))
            else:
                clause.lines.append(Evidence(block.locator, body))
            clause.mandatory |= bool(_MARKED_MANDATORY.search(text))


def _is_an_item(number: re.Match[str], text: str, clause: Clause) -> bool:
    """Among the items of clause 4.2.1, "1.30间" is item 1 and the number 30."""
    return clause.number.count(".") > 1 and number[0].count(".") == 1 and text[number.end() :].startswith(_COUNTED)


def _without_commentary(clauses: list[Clause]) -> list[Clause]:
    """Converters lose the title of the commentary. It is known by going back to the start, and repeating numbers."""
    seen: set[str] = set()
    numbered = [(at, own.number) for at, own in enumerate(clauses) if own.lines and own.number.count(".") > 1]
    for n, (at, number) in enumerate(numbered):
        following = [own for _, own in numbered[n : n + _REPEATS_OF_A_COMMENTARY]]
        has_gone_back = n > 0 and number.partition(".")[0] != numbered[n - 1][1].partition(".")[0]
        if has_gone_back and len(set(following)) == _REPEATS_OF_A_COMMENTARY and seen.issuperset(following):
            return clauses[:at]
        seen.add(number)
    return clauses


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
    for clause in standard.clauses if with_gaps else ():
        clause.has_a_gap |= any(table.locator.table in with_gaps for table in standard.tables_of(clause))


def _sections(document: Document) -> dict[str, str]:
    """The first heading with a number is the standard's own, and any later one its commentary's."""
    found = (_SECTION.fullmatch(own.text.strip()) for own in document.paragraphs if isinstance(own, Heading))
    return {own[1]: own[2].strip() for own in reversed(list(found)) if own and not MODAL.search(fold(own[2]))}


def read_standard(document: Document) -> Standard:
    """Whatever stands before the first clause, or after the last, is left out: the contents, preface and commentary."""
    clauses: dict[str, Clause] = {}
    for clause in _without_commentary(list(_clauses(document))):
        if clause.has_a_gap and not clause.lines:
            # All that it says is in the gap, and a person must still review it.
            clause.lines.append(clause.opening)
        if clause.lines:
            first = clauses.setdefault(clause.number, clause)
            if first is not clause:
                first.lines += clause.lines
                first.tables += clause.tables
                first.legends += clause.legends
                first.keys += clause.keys
                first.has_a_gap |= clause.has_a_gap
    said = (sentence for p in document.paragraphs for sentence in re.split(r"。|\. (?=[A-Z])", p.text))
    listed = " ".join(filter(_MANDATORY.search, said))
    for number in re.findall(r"\d+(?:\.\d+){1,3}", listed):
        if number in clauses:
            clauses[number].mandatory = True
    standard = Standard(_title(document), tuple(clauses.values()), imprint_of(document).number, _sections(document))
    _share_gaps_of_tables(standard, {gap.locator.table for gap in document.gaps if gap.locator.table})
    return standard


def is_a_standard(standard: Standard) -> bool:
    """A report has numbered sections too, but few of them say 应."""
    normative = sum(bool(MODAL.search(fold(clause.lines[0].quote))) for clause in standard.clauses)
    return normative > 0 and 2 * normative >= len(standard.clauses)
