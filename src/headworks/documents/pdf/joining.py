"""A table that goes on over a page: its repeated header dropped, and the cells that the page cut made whole."""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from headworks.documents.pdf.cells import Known, goes_on, is_half_a_value, is_unfinished, must_go_on
from headworks.documents.pdf.grid import NEAR, Box, Grid
from headworks.documents.pdf.lines import ends_a_sentence, is_wide
from headworks.text.folding import fold, name_key

_MOST_HEADER_ROWS = 4
_ITEM = re.compile(r"\(?(\d{1,2})[)、]")
_Pair = tuple[Box, Box]


def _rows(grid: Grid, count: int) -> list[str]:
    return [name_key(box.text) for box in grid.boxes if box.row < count]


def _are_alike(header: list[str], other: list[str]) -> bool:
    """A heading that overflows its box may show more of itself on one page."""
    if len(header) != len(other) or not any(other):
        return False
    unlike = [sorted(pair, key=len) for pair in zip(header, other, strict=True) if pair[0] != pair[1]]
    return 4 * len(unlike) < len(header) and all(short and long.startswith(short) for short, long in unlike)


def _header_rows(table: Grid, more: Grid) -> int:
    whole = (
        n
        for n in range(1, _MOST_HEADER_ROWS + 1)
        if n < len(more.ys) and not any(b.row < n < b.row_end for b in more.boxes)
    )
    return max((n for n in whole if _are_alike(_rows(table, n), _rows(more, n))), default=0)


def _line_up(table: Grid, more: Grid) -> bool:
    """Give both the same columns, if they are one table's. Facing pages may have other margins."""
    theirs = [x - more.xs[0] + table.xs[0] for x in more.xs]
    nearest = [min(table.xs, key=lambda own: abs(own - x)) for x in theirs]
    theirs = [own if abs(own - x) <= 2 * NEAR else x for own, x in zip(nearest, theirs, strict=True)]
    shared = len({*theirs} & {*table.xs})
    if len(theirs) == len(table.xs) and _header_rows(table, more):
        theirs = table.xs
    elif theirs[-1] != table.xs[-1] or shared < min(len(theirs), len(table.xs)) - bool(_header_rows(table, more)):
        return False
    xs = sorted({*table.xs, *theirs})
    for grid, own in ((more, theirs), (table, table.xs)):
        for box in grid.boxes if own != xs else ():
            box.column, box.column_end = (bisect(xs, own[n]) - 1 for n in (box.column, box.column_end))
        grid.xs = xs
    return True


def _is_full(box: Box) -> bool:
    if not box.lines:
        return False
    steps = [b.base - a.base for a, b in pairwise(box.lines) if a.page == b.page]
    return box.is_open or box.room < max(steps, default=1.5 * box.lines[-1].size) + 0.9 * box.lines[-1].size


def _must_read_on(above: Box, below: Box, known: Known) -> bool:
    """Whether the words leave no doubt that the page cut them."""
    if not (above.lines and below.lines):
        return False
    text = fold(above.text)
    is_open = must_go_on(above.lines[-1], below.lines[0]) or text.count("(") > text.count(")")
    return is_open or (known.has(above.text + below.text) and not known.has(below.text, 3))


def _reads_on(above: Box, below: Box, known: Known) -> bool:
    """Whether they make it likely."""
    last, first = above.lines[-1], below.lines[0]
    numbers = [[int(own[1]) for line in box.lines if (own := _ITEM.match(fold(line.text)))] for box in (above, below)]
    is_a_list = len(numbers[0]) > 1 or not _ITEM.match(fold(first.text)) or fold(last.text).endswith(";")
    if all(numbers) and is_a_list:
        return numbers[1][0] == numbers[0][-1] + 1
    if is_unfinished(last) or _must_read_on(above, below, known):
        return True
    if known.has(above.text, 2) or known.has(below.text, 2) or _ITEM.match(fold(first.text)):
        return False
    is_wrapped = goes_on(last, first, above.room_beside(last), None) and not ends_a_sentence(last.text)
    if not is_wide(first.text[0]):
        return is_wrapped and first.text[0].islower()
    return is_wrapped and (ends_a_sentence(below.text) or len(below.text) < len(last.text) / 2)


def _cut_in_one_row(group: Sequence[_Pair], is_outermost: bool, known: Known) -> Sequence[_Pair]:
    """An empty box may instead be a merged one, beside a new row."""
    filled = [(above, below) for above, below in group if above.lines and below.lines]
    going = [pair for pair in filled if _is_full(pair[0]) and _reads_on(*pair, known)]
    doubtful = [pair for pair in filled if pair not in going]
    if not doubtful:
        return group
    before = group[: group.index(doubtful[0])]
    has_more = any(pair not in doubtful for pair in group[len(before) :])
    could_have_been_cut = all(_is_full(a) and (ends_a_sentence(a.text) or len(a.lines) > 3) for a, _ in doubtful)
    if could_have_been_cut and (has_more or any(fold(above.text).endswith(";") for above, _ in doubtful)):
        return group
    return before if is_outermost else []


def _cut(pairs: Sequence[_Pair], is_at_the_foot: bool, known: Known) -> list[_Pair]:
    """Of the boxes on either side of a page's end, those that are one cell.

    Boxes that began in one row and end in one row share their fate. They were cut if one of them has nothing more to
    show while the others had run out of room, or if their words run on. A box that spans a cut one was cut too.
    """
    groups: dict[tuple[int, int], list[_Pair]] = {}
    for above, below in pairs:
        groups.setdefault((above.row, below.row_end), []).append((above, below))
    cut: list[_Pair] = []
    for group in groups.values():
        (first, second), filled = group[0], [(above, below) for above, below in group if above.lines and below.lines]
        is_merged = first.row_end - first.row > 1 or second.row_end - second.row > 1
        is_outermost = all(own in cut for own in pairs if own[1].lines and own[1].column < second.column)
        if not filled:
            cut += group if is_merged or is_outermost else []
        elif not is_merged:
            empty = list(takewhile(lambda pair: not pair[1].lines, group)) if is_outermost else []
            cut += _cut_in_one_row(group, is_outermost, known) if is_at_the_foot else empty
        elif all(_is_full(above) for above, _ in filled):
            is_spent = any(bool(above.lines) != bool(below.lines) for above, below in group)
            cut += group if is_spent or any(_reads_on(*own, known) for own in filled) else []
        elif any(_must_read_on(*own, known) for own in filled):
            cut += group

    def spans_a_cut_one(above: Box, below: Box) -> bool:
        inner = (a for a, b in cut if above.row <= a.row and below.row_end >= b.row_end and above.column < a.column)
        return any(own.lines for own in inner) and (_is_full(above) or not above.lines or not below.lines)

    return [pair for pair in pairs if pair in cut or spans_a_cut_one(*pair) or _must_read_on(*pair, known)]


def _begin_lower(pairs: Sequence[_Pair], cut: Sequence[_Pair], ys: Sequence[float]) -> list[_Pair]:
    """A rule may be missing between the end of a cut cell and the next cell, whose words then stand lower down."""
    more = []
    for above, below in (pair for pair in pairs if pair not in cut and pair[0].lines and pair[1].lines):
        ends = (b.row_end for a, b in cut if a.row == above.row and a.lines and not b.lines)
        if (end := min(ends, default=below.row_end)) < below.row_end and below.lines[0].base > ys[end]:
            more.append((above, replace(below, row_end=end, lines=[], is_clipped=False)))
            below.row = end
    return more


def joined(table: Grid, more: Grid, is_at_the_foot: bool, known: Known) -> bool:
    """Add `more` to `table`, if it goes on from it. `is_at_the_foot` if no further line had room on the page."""
    if table.is_ruled != more.is_ruled or not _line_up(table, more):
        return False
    header, rows = _header_rows(table, more), len(table.ys) - 1
    last = {(box.column, box.column_end): box for box in table.boxes if box.row_end == rows}
    boxes = [box for box in more.boxes if box.row >= header]
    first = [box for box in boxes if box.row == header]
    pairs = [(last[own], box) for box in first if (own := (box.column, box.column_end)) in last]
    cut = _cut(pairs, is_at_the_foot, known) if table.is_ruled else []
    ended = _begin_lower(pairs, cut, more.ys)
    cut, boxes = cut + ended, boxes + [below for _, below in ended]
    shift = rows - header - (bool(first) and len(cut) == len(first))
    for box in boxes:
        box.row, box.row_end = box.row + shift, box.row_end + shift
    for above, below in cut:
        above.lines, above.row_end, above.room = above.lines + below.lines, below.row_end, below.room
        above.is_clipped, above.is_open = above.is_clipped or below.is_clipped, below.is_open
        boxes.remove(below)
    for above, below in pairs:
        above.is_clipped |= (above, below) not in cut and _is_full(above) and is_half_a_value(above.lines[-1])
    table.boxes += boxes
    table.ys += more.ys[rows + 1 - shift :]
    return True
