"""Which rows of a risk table speak of which works.

As a rule a work's cell spans its events, and an event's cell its factors. A table saved without merges says the
same by leaving cells empty, or by repeating them. A few tables instead run a list of works beside an unrelated
list of events: there every event holds for every work, and pairing them by row would be wrong.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from headworks.documents.model import Cell
from headworks.emergency.manual.tables import HeadedTable, Row

_OF_THE_WORK = ("work", "chainage", "start", "end", "value")
# The 4 of 4-10: the prevention table that a code points into.
_CODE_TABLE = re.compile(r"\s*(\d+)-")


@dataclass
class EventRows:
    cell: Cell
    rows: list[Row] = field(default_factory=list)


@dataclass
class Block:
    """Works, each listed on one of `work_rows`, and the events that they share."""

    work_rows: list[Row]
    events: list[EventRows]
    side_by_side: bool = False


@dataclass
class _Line:
    row: Row
    new_works: bool
    has_works: bool
    event: Cell | None
    new_event: bool


def _lines(table: HeadedTable) -> list[_Line]:
    lines = []
    works: list[str] = []
    event: Cell | None = None
    for row in table.rows:
        texts = [cell.text if (cell := row.get(meaning)) else "" for meaning in _OF_THE_WORK]
        new_works = any(texts[:3]) and texts != works
        works = texts if new_works else works
        cell = row.get("event")
        fresh = cell is not None and cell is not event and (new_works or event is None or cell.text != event.text)
        # A new work with a measure of its own, and no event, is not another work with the event above.
        event = cell if fresh or (new_works and cell is None and row.get("control")) else event
        lines.append(_Line(row, new_works, any(texts[:3]), event, fresh))
    return lines


def _events(lines: list[_Line]) -> list[EventRows]:
    events: list[EventRows] = []
    for line in lines:
        if line.event and (not events or events[-1].cell is not line.event):
            events.append(EventRows(line.event))
        if line.event:
            events[-1].rows.append(line.row)
    return events


def _is_staggered(lines: list[_Line]) -> bool:
    """Whether a new work comes with a new factor in the middle of an event."""
    return any(
        line.new_works and (factor := line.row.get("factor")) is not None and factor.row == line.row.number
        for line in lines[1:]
    )


def _code_tables(lines: list[_Line]) -> set[str]:
    return {match[1] for line in lines if (match := _CODE_TABLE.match(line.row.text("code")))}


def _goes_on(lists: list[_Line], more: list[_Line]) -> bool:
    """Two lists side by side end where the works run out, a work spans events, or the codes change table."""
    one_row_each = all(line.new_works or not line.has_works for line in more) or _is_staggered(more)
    return lists[-1].has_works and one_row_each and _code_tables(lists) == _code_tables(more)


def blocks(table: HeadedTable) -> list[Block]:
    lines = _lines(table)
    starts = [n for n, line in enumerate(lines) if line.new_works and (line.new_event or line.event is None)]
    runs: list[tuple[list[_Line], bool]] = []
    for start, end in pairwise([*starts, len(lines)]):
        run = lines[start:end]
        if runs and runs[-1][1] and _goes_on(runs[-1][0], run):
            runs[-1][0].extend(run)
        else:
            runs.append((run, _is_staggered(run)))
    return [Block([line.row for line in run if line.new_works], _events(run), staggered) for run, staggered in runs]
