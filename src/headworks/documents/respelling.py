"""A document with its formulas, signs and numbers spelt plainly, for the extractors; and the way back to its quotes."""

import re
from bisect import bisect, bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from operator import is_not

from headworks.documents import marks, symbols
from headworks.documents.captions import caption_after
from headworks.documents.model import Block, Cell, Document, Heading, Locator, Notice, Table
from headworks.documents.notices import GAP, notice_of
from headworks.text import typed_numbers
from headworks.text.folding import GARBLED, fold
from headworks.text.typed_numbers import Respelling

# $$…$$, \(…\), \[…\] and $…$; and a command that has lost its dollars, such as 0.8\mathrm{m}.
LATEX = re.compile(
    r"\$\$(?P<shown>[^$]{1,4000}+)\$\$|\\\((?P<round>.{1,2000}?)\\\)|\\\[(?P<square>[^\]\\]{0,200}+\\[a-z].{0,2000}?)\\\]"
    r"|\$(?P<inline>[^$\n]{1,2000}+)\$"
    r"|(?<![!-~])(?P<bare>[!-#%-~]{0,40}?\\(?:mathrm|text|d?frac|sqrt|times|sim|[lg]eq|pm|circ|%)[!-#%-~]*(?<![.,;]))"
)
# In "$5 and $10", the dollars are money.
_IS_NO_FORMULA = re.compile(r"[^\\^_{]*(?:[一-鿿]|\b[a-z]{3}| (?:to|or) )[^\\^_{]*|[\d.,]+ ?[-~/,] ?|[^\w\\]*")
# Excel writes these for a formula that is broken or a column that is too narrow, and Word for a lost reference.
_AN_ERROR = re.compile(
    r"#(?:REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|N/A|SPILL!|CALC!)|^\s*#{3,}\s*$|\bErr:5\d\d"
    r"|错误[!！] ?未(?:找到引用源|定义书签)。?|Error! (?:Reference source not found|Bookmark not defined)\.?"
)
_PRIVATE_SIGN = re.compile("[\ue000-\uf8ff]")
_AN_ICON = re.compile("(?<=.)[\ue000-\uf8ff]$")
# A column under such a header lists small numbers, as in 1,3.
_NAMES_BY_NUMBER = re.compile(r"(?:[级类别号码]|条[款文]|\b(?:grade|class|no|code|item|ref))\.?(?: |$)")
_MAY_NEED_IT = re.compile(rf"[$\\#\ue000-\uf8ff]|Err|错误|{GARBLED.pattern}")
_HEADER_ROWS = 3


class PlainText:
    """A text, respelt step by step. It remembers where each stretch was written."""

    def __init__(self, written: str) -> None:
        self.written = self.text = written
        self.marks: list[marks.Mark] = []
        self._steps: list[list[tuple[int, int, int, int]]] = []

    def respell(self, found: Iterable[Respelling]) -> None:
        """Put in each plain spelling, which may have marks. A stretch that has none becomes a gap."""
        parts, step, at, length = [], [], 0, 0
        for start, end, spelt in found:
            marked = marks.mark("number", self.text[start:end]) if spelt is None else spelt
            self.marks += marks.marks_in(marked)
            plain = marks.shown(marked)
            parts += [self.text[at:start], plain]
            length += start - at
            step.append((length, length + len(plain), start, end))
            at, length = end, length + len(plain)
        if step:
            self.text = "".join((*parts, self.text[at:]))
            self._steps.append(step)

    def written_at(self, start: int, end: int) -> tuple[int, int]:
        """Return where a stretch was written. One that cuts into a respelling takes in all of it."""
        for step in reversed(self._steps):
            if first := bisect(step, start, key=lambda own: own[0]):
                _, plain_end, written_start, written_end = step[first - 1]
                start = written_start if start < plain_end else written_end + start - plain_end
            if last := bisect_left(step, end, key=lambda own: own[0]):
                _, plain_end, _, written_end = step[last - 1]
                end = written_end + max(end - plain_end, 0)
        return start, end

    def as_written(self, quote: str) -> str | None:
        if (at := self.text.find(quote)) < 0:
            return None
        start, end = self.written_at(at, at + len(quote))
        return self.written[start:end].strip()


def formula_in(found: re.Match[str]) -> str | None:
    """Return the formula that a match of `LATEX` holds, if it is one."""
    return None if found["inline"] and _IS_NO_FORMULA.fullmatch(found["inline"]) else found[found.lastgroup or 0]


def _formulas(text: str) -> Iterator[Respelling]:
    """Converters set a formula off with spaces, which Chinese does not have."""
    from headworks.documents.mathml import from_latex

    last = 0
    for found in LATEX.finditer(text):
        if (formula := formula_in(found)) is None:
            continue
        start, end = found.span()
        plain = from_latex(formula, text[max(start - 20, 0) : start].rstrip())
        is_a_power = formula.lstrip("{} ").startswith("^")
        if start > max(last, 1) and text[start - 1] == " " and (is_a_power or not text[start - 2].isascii()):
            start -= 1
        if text[end : end + 1] == " " and not text[end + 1 : end + 2].isascii():
            end += 1
        last = end
        yield Respelling(start, end, plain)


def _private_signs(text: str) -> Iterator[Respelling]:
    """Text that is pasted from Word keeps the code of a sign, but not its font."""
    for found in _PRIVATE_SIGN.finditer(text):
        start, end = found.span()
        sign, before, after = symbols.as_drawn(found[0], "Symbol"), text[max(start - 3, 0) : start], text[end : end + 3]
        is_beside_a_number = before.rstrip()[-1:].isdecimal() or after.lstrip()[:1].isdecimal()
        is_a_bullet = not before.rpartition("\n")[2].strip() and not (sign in "≥≤±" and is_beside_a_number)
        if is_a_bullet and found[0] >= "\uf000":
            yield Respelling(start, end, "•")
        elif is_beside_a_number and sign not in (found[0], GAP):
            yield Respelling(start, end, sign)
        else:
            yield Respelling(start, end, marks.mark("sign", f"{before}□{after}"))


def plain_text(written: str, *, is_in_a_cell: bool = False, decimal_commas: bool = False) -> PlainText:
    r"""
    >>> own = plain_text(r"厚度取 $0 . 8\mathrm{m}$ ，宽为1 200mm。")
    >>> own.text, own.as_written("厚度取0.8m")
    ('厚度取0.8m，宽为1200mm。', '厚度取 $0 . 8\\mathrm{m}$')
    """
    own = PlainText(written)
    if _MAY_NEED_IT.search(written):
        own.respell(
            Respelling(*found.span(), marks.mark("error_cell", found[0])) for found in _AN_ERROR.finditer(written)
        )
        own.respell(_formulas(own.text))
        own.respell(_private_signs(own.text))
        own.respell(Respelling(*found.span(), marks.mark("sign", found[0])) for found in GARBLED.finditer(own.text))
    own.respell(typed_numbers.respellings(own.text, is_in_a_cell=is_in_a_cell, decimal_commas=decimal_commas))
    return own


def _place(locator: Locator) -> tuple[object, ...]:
    return locator.aside, *((locator.table,) if locator.table else locator[1:4])


def _names_by_number(column: list[Cell]) -> bool:
    header = " ".join(fold(cell.text) for cell in column[:_HEADER_ROWS] if cell.columns == 1)
    return _NAMES_BY_NUMBER.search(header) is not None


class Respelt:
    """`document` has a further gap for each formula that cannot be read, and each number that has two readings.

    A bill's cells `are_amounts`: each holds one number at most.
    """

    def __init__(self, original: Document, *, are_amounts: bool = False) -> None:
        self._are_amounts = are_amounts
        self._paragraphs: dict[tuple[object, ...], list[PlainText]] = defaultdict(list)
        self._cells: dict[tuple[int, int], dict[int, PlainText]] = defaultdict(dict)
        self._notices = list(original.notices)
        self._original = original
        prose = (paragraph.text for paragraph in original.paragraphs if "," in paragraph.text)
        self._has_decimal_commas = typed_numbers.has_decimal_commas(prose, is_a_column=False)
        blocks = tuple(self._block(block, number) for number, block in enumerate(original.blocks))
        self.document = Document(original.name, blocks, tuple(self._notices))
        self.is_changed = any(map(is_not, blocks, original.blocks))

    def _say(self, own: PlainText, locator: Locator, number: int) -> None:
        self._notices += (Notice(notice_of(*mark), locator, number) for mark in own.marks)

    def _block(self, block: Block, number: int) -> Block:
        if isinstance(block, Table):
            return self._table(block, number)
        # A web page may end each heading with an icon that links to it.
        text = _AN_ICON.sub("", block.text) if isinstance(block, Heading) else block.text
        own = plain_text(text, decimal_commas=self._has_decimal_commas)
        self._paragraphs[_place(block.locator)].append(own)
        self._say(own, block.locator, number)
        return block if own.text == block.text else replace(block, text=own.text.strip() or GAP)

    def _table(self, table: Table, number: int) -> Table:
        columns: dict[int, list[Cell]] = defaultdict(list)
        for cell in table.cells:
            columns[cell.column].append(cell)
        changed: dict[Cell, Cell] = {}
        for cells in columns.values():
            with_commas = [cell.text for cell in cells if "," in cell.text]
            has_lists = bool(with_commas) and not self._are_amounts and _names_by_number(cells)
            has_commas = not has_lists and typed_numbers.has_decimal_commas(
                with_commas, is_a_column=True, are_amounts=self._are_amounts
            )
            respelt = partial(plain_text, is_in_a_cell=not has_lists, decimal_commas=has_commas)
            for cell in cells:
                own = respelt("\n".join(cell.paragraphs))
                # A bill reads such a cell as one amount, or says that it cannot.
                is_an_amount = self._are_amounts and own.text == GAP and [mark.kind for mark in own.marks] == ["number"]
                if own.text != own.written and not is_an_amount:
                    self._cells[table.locator.table, cell.row][cell.column] = own
                    self._say(own, table.locate(cell.row, cell.column), number)
                    changed[cell] = replace(cell, paragraphs=tuple(respelt(text).text for text in cell.paragraphs))
        caption = plain_text(table.caption)
        # A sheet's name is no content, and the gaps of a paragraph that serves as a caption have been said.
        if caption.marks and not table.locator.sheet and table.caption != caption_after(self._original.blocks[:number]):
            self._say(caption, table.locator, number)
        if not changed and caption.text == table.caption:
            return table
        return replace(table, cells=tuple(changed.get(cell, cell) for cell in table.cells), caption=caption.text)

    def _texts_at(self, where: Locator) -> Iterable[PlainText]:
        if where.table and not where.aside:
            row = self._cells.get((where.table, where.row), {})
            return [own for column, own in row.items() if where.column in (0, column)]
        return self._paragraphs.get(_place(where), ())

    def as_written(self, quote: str, where: Locator) -> str:
        """Return a quote in the file's own spelling. Any text that does not stand at that place is left as it is."""
        for own in self._texts_at(where):
            if written := quote and own.as_written(quote):
                return written
        if not ("\n" in quote and where.file_line):
            return quote
        # A sentence of a text file may run over several lines.
        lines = enumerate(quote.split("\n"), where.file_line)
        return "\n".join(self.as_written(line, where._replace(file_line=number)) for number, line in lines)
