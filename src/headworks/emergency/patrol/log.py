"""A patrol log's rows and paragraphs as notes. Whatever is part of no note is said."""

import re
from collections.abc import Iterable, Iterator, Mapping

from headworks.documents.model import Cell, Document, Heading, Locator, Notice, Table, condensed, own_cells
from headworks.documents.notices import GAP, notice_of
from headworks.emergency.lexicon import lexicon
from headworks.emergency.manual.tables import header_words
from headworks.emergency.patrol.checklists import answer_of, chosen, in_words
from headworks.reading.headers import Header
from headworks.text.chainage import find_chainages
from headworks.text.folding import fold, one_line

Row = Mapping[int, Cell]
# The columns that say where, and are read before a row's note.
_PLACES = ("office", "address", "place", "work", "chainage", "start", "end")
_HEADED = frozenset(("note", "chainage", "work", "address", "place"))
_NO_PART_OF_A_NOTE = ("number", "bookkeeping")
_A_TITLE = re.compile(
    r"[^,。]{0,40}(?:日志|台账|(?:巡[查视检]|检查)(?:记录表?|表)|\b(?:log|checklist))(?: ?\([^()]*\))?"
)
_AN_ITEM = re.compile(r"[查视检](?:项目?|内容)$|^项目$|\bitem\b")
_A_REMARK = re.compile("结论|处[理置](?:意见|措施|情况)|备注|说明|其[他它].{0,2}|remarks?|comments?|other")
_LONGEST_LABEL = 60


class Notes(list[str]):
    """The notes of a file. `notices` say what else it held."""

    def __init__(self, notes: Iterable[str], notices: Iterable[Notice] = ()) -> None:
        super().__init__(notes)
        self.notices = tuple(notices)
        self.has_a_gap = any(own.is_a_gap for own in self.notices)


def _whole(row: Row) -> str:
    return "，".join(one_line(cell.text) for cell in own_cells(row))


def _may_report(text: str) -> bool:
    return bool(lexicon().signs_in(text) or find_chainages(text))


def _is_a_label(text: str) -> bool:
    """Return whether a line is only a title, a header, or a signature such as 巡查人：张三."""
    folded, meaning_of = fold(text), header_words().meaning_of
    if len(text) > _LONGEST_LABEL:
        return False
    is_signed = meaning_of(re.split("[:,]", folded)[0]) == "bookkeeping"
    return bool(is_signed or _A_TITLE.fullmatch(folded) or meaning_of(text) == "note") and not _may_report(text)


class _Columns:
    """A header, of one row or of two: 渗水 may stand over 有 and 无, or under 险情."""

    def __init__(self, table: Table, header: Header) -> None:
        top, below = table.grid[header.row], table.grid.get(header.row + 1, {})
        own = {column: cell for column, cell in below.items() if cell.text and cell is not top.get(column)}
        is_named = [column for column, meaning in header.meanings.items() if meaning in (*_PLACES, "number")]
        is_second = len(set(own.values())) > 1 and is_named and own.keys().isdisjoint(is_named)
        lower = own if is_second and not re.search(r"\d", _whole(own)) else {}
        self.last_row = header.row + 1 if lower else header.row
        self.meanings, self.texts = header.meanings, (_whole(top), _whole(below) if lower else "")
        self.labels: dict[int, tuple[str, str]] = {}
        for column in sorted({*top, *lower}):
            # Saved as CSV, a merged header stands only over its first column.
            above = one_line(top[column].text) if column in top else ""
            above = above or (self.labels.get(column - 1, ("", ""))[0] if column in lower else "")
            self.labels[column] = above, one_line(lower[column].text) if column in lower else ""

    def _asked(self, cell: Cell, row: Row) -> tuple[Cell | str, str]:
        """Return what a cell is about, which its header or the cell of a checked item may say; and its answer."""
        (above, below), value = self.labels.get(cell.column, ("", "")), chosen(one_line(cell.text))
        if answer_of(below) and answer_of(value) in ("tick", "yes"):
            below, value = "", below
        is_a_result = self.meanings.get(cell.column) == "note" or above in ("有无", "是否")
        if is_a_result and not below and answer_of(value):
            items = (
                row[n]
                for n, (label, _) in self.labels.items()
                if n < cell.column and n in row and _AN_ITEM.search(fold(label))
            )
            return next(items, ""), value
        is_general = is_a_result or self.meanings.get(cell.column) == "part" or _A_REMARK.fullmatch(fold(above))
        return below or ("" if is_general else above), value

    def note(self, row: Row) -> str:
        """Each answer of a checklist is a sentence of its own, so that the denial of one is not carried to the next."""
        first = [column for meaning in _PLACES for column, own in self.meanings.items() if own == meaning]
        places = dict.fromkeys(row[column] for column in first if column in row)
        parts: dict[Cell, str] = {cell: one_line(cell.text) for cell in places}
        for cell in (cell for cell in own_cells(row) if cell not in places):
            if cell.columns > 1:
                parts[cell] = one_line(cell.text)
            elif self.meanings.get(cell.column) not in _NO_PART_OF_A_NOTE or _may_report(cell.text):
                about, value = self._asked(cell, row)
                subject = parts.pop(about, "") if isinstance(about, Cell) else about
                said = in_words(subject, value) if subject else value
                parts[cell] = f"{said}。" if said and subject and answer_of(value) else said
        return "，".join(filter(None, parts.values())).replace("。，", "。")


def is_a_header(line: str) -> bool:
    """Return whether a line of text lists the names of columns."""
    names = re.split("[,，;]", line)
    return len(names) > 1 and not find_chainages(line) and not _HEADED.isdisjoint(map(header_words().meaning_of, names))


def _header_of(table: Table) -> Header | None:
    """Return the first row that heads a note or a place. A row that has a chainage is a note itself."""
    header = header_words().find(table, lambda meanings: not _HEADED.isdisjoint(meanings))
    return None if header is None or find_chainages(_whole(table.grid[header.row])) else header


class _Log:
    def __init__(self, document: Document) -> None:
        self.notes: dict[tuple[int, int], str] = {}
        self.notices = list(document.notices)
        owner = 0
        for number, block in enumerate(document.blocks):
            owner = owner if block.locator.aside else number
            if isinstance(block, Table):
                self._add_table(block, number)
            elif block.locator.aside:
                self.add(block.text, block.locator, owner)
            elif isinstance(block, Heading) and not (_may_report(block.text) or block.text[0].isdecimal()):
                # A numbered line looks like a heading too, and may be a note.
                self._pass_over(block.text, block.locator)
            else:
                self._add_line(block.text, block.locator, number)

    def add(self, text: str, where: Locator, block: int) -> None:
        """Add a note, or more words to the note of that row or paragraph."""
        place = block, where.row
        self.notes[place] = "，".join(filter(None, (self.notes.get(place), text)))

    def _pass_over(self, text: str, where: Locator) -> None:
        self.notices.append(Notice(notice_of("no_note", text), where))

    def _add_line(self, text: str, where: Locator, block: int) -> None:
        if _is_a_label(text):
            self._pass_over(text, where)
        else:
            self.add(text, where, block)

    def _columns(self, table: Table, header: Header) -> _Columns:
        columns = _Columns(table, header)
        if unused := [columns.labels[n][0] for n, meaning in header.meanings.items() if meaning in _NO_PART_OF_A_NOTE]:
            self._pass_over(" | ".join(unused), table.locate(header.row))
        return columns

    def _add_table(self, table: Table, block: int) -> None:
        columns = self._columns(table, header) if (header := _header_of(table)) else None
        for number, row in table.grid.items():
            text, where = _whole(row), table.locate(number)
            if columns and number > columns.last_row and text not in columns.texts and not find_chainages(text):
                # A sheet may hold a second form, with other columns.
                meanings = header_words().meanings(row)
                is_a_header = "chainage" in meanings.values() and len(set(row.values())) > 1
                columns = self._columns(table, Header(number, meanings)) if is_a_header else columns
            if not text or (columns and text in columns.texts):
                continue
            if columns and number < columns.last_row and not _may_report(text):
                self._pass_over(text, where)
            elif not columns or number < columns.last_row:
                # A row is then one note: its commas may only have looked like separators.
                self._add_line(text, where, block)
            elif not _is_a_label(text) and (note := columns.note(row)):
                self.add(note, where, block)
            else:
                self._pass_over(text, where)


def _comments(document: Document) -> Iterator[Notice]:
    return (own for own in document.notices if own.message.key == "notice.comment")


def notes_in(document: Document, gaps: Iterable[Notice]) -> Notes:
    """A note takes in its comments and footnotes. One that has a gap is marked, and so is never all clear."""
    log = _Log(document)
    for comment in _comments(document):
        log.add(comment.words, comment.locator, comment.block)
    for gap in gaps:
        log.notices.append(gap)
        if GAP not in log.notes.get((gap.block, gap.locator.row), ""):
            log.add(GAP, gap.locator, gap.block)
    return Notes((log.notes[place] for place in sorted(log.notes)), condensed(log.notices))
