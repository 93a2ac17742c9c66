"""Text that is laid out with no lines drawn: pages of several columns, and tables with only level rules or none."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise, product
from math import inf

from headworks.documents.pdf.grid import Box, Grid
from headworks.documents.pdf.lines import STARTS_AN_ITEM, Line, ends_a_sentence
from headworks.text.folding import fold

_GAP, _FEWEST_LINES_ABREAST, _MOST_COLUMNS = 0.85, 8, 60
# A clause's number, set off from its text by a tab.
_A_NUMBER = re.compile(r"[（(第]?[\dA-Za-z一二三四五六七八九十百零.]{1,8}[)）、条章节]?|注.{0,2}|.")


def _in_columns(lines: Sequence[Line], gutters: Sequence[float], least_width: float) -> list[Line] | None:
    """Each further column is moved across, to follow the first at the same margins."""
    edges = list(pairwise((-inf, *gutters, inf)))
    cut: list[list[list[Line]] | None] = []
    for line in lines:
        pieces = line.pieces(_GAP)
        sides = [[own for own in pieces if left - 4 < own.left and own.right < right + 4] for left, right in edges]
        cut.append(sides if sum(map(len, sides)) == len(pieces) else None)
    abreast = [own for own in cut if own and all(any(p.right - p.left > least_width for p in side) for side in own)]
    if len(abreast) < _FEWEST_LINES_ABREAST:
        return None
    lefts = [min(side[0].left for side in column) for column in zip(*abreast, strict=True)]
    ordered, waiting = list[Line](), [list[Line]() for _ in edges]
    for line, own in zip(lines, cut, strict=True):
        if own is None:
            ordered, waiting = [*ordered, *chain(*waiting), line], [[] for _ in edges]
            continue
        for side, column, left in zip(own, waiting, lefts, strict=True):
            by = left - lefts[0]
            moved = tuple(g._replace(left=g.left - by, right=g.right - by) for piece in side for g in piece.glyphs)
            column += [Line(moved, line.page)] if moved else []
    return [*ordered, *chain(*waiting)]


def in_reading_order(lines: Sequence[Line], width: float) -> list[Line]:
    """Return the lines of a page of one, two or three columns."""
    margin = min((line.left for line in lines), default=0)
    third = (width - 2 * margin) / 3
    in_two = _in_columns(lines, [width / 2], 0.3 * width)
    return in_two or _in_columns(lines, [margin + third, margin + 2 * third], 0.7 * third) or list(lines)


def _columns(rows: Sequence[list[Line]]) -> list[list[float]]:
    """By the rows with the most pieces, which have no merges."""
    most, spans = max(map(len, rows)), list[list[float]]()
    for left, right in sorted((piece.left, piece.right) for row in rows if len(row) == most for piece in row):
        spans += [] if spans and left <= spans[-1][1] else [[left, right]]
        spans[-1][1] = max(spans[-1][1], right)
    return spans


def _rows(lines: Sequence[list[Line]]) -> list[list[Line]]:
    """A line goes with a fuller one that it stands close to, being the rest of a wrapped cell."""
    rows: dict[int, list[Line]] = {}
    for n, pieces in enumerate(lines):
        gaps = {at: abs(lines[at][0].base - pieces[0].base) for at in range(max(n - 2, 0), min(n + 3, len(lines)))}
        fuller = [at for at in gaps if len(lines[at]) >= 2 * len(pieces) and gaps[at] < 1.4 * pieces[0].size]
        rows.setdefault(min(fuller, key=gaps.__getitem__, default=n), []).extend(pieces)
    return [rows[n] for n in sorted(rows)]


def _boxes(number: int, row: list[Line], xs: Sequence[float]) -> list[Box]:
    boxes: list[Box] = []
    for piece in sorted(row, key=lambda own: own.left):
        first, last = (min(max(bisect(xs, x), 1), len(xs) - 1) for x in (piece.left + 2, piece.right - 2))
        if not boxes or first > boxes[-1].column_end:
            boxes.append(Box(number, number + 1, first - 1, first, 0))
        boxes[-1].lines.append(piece)
        boxes[-1].column_end = max(boxes[-1].column_end, last)
    for box in boxes:
        box.lines.sort(key=lambda own: (round(own.base), own.left))
        box.width = max(own.right - own.left for own in box.lines)
    return boxes


def _widen(header: Sequence[Box], xs: Sequence[float]) -> None:
    """A heading stands in the middle of the columns that it is for."""
    start = 0
    for box, following in zip(header, (*(own.column for own in header[1:]), len(xs) - 1), strict=True):
        middle = box.lines[0].left + box.lines[0].right
        extents = product(range(max(start, bool(box.column)), box.column + 1), range(box.column_end, following + 1))
        centred = [(a, b) for a, b in extents if abs(xs[a] + xs[b] - middle) < 2.5 * box.lines[0].size]
        box.column, box.column_end = max(centred, key=lambda own: own[1] - own[0], default=(box.column, box.column_end))
        start = box.column_end


def _table(lines: Sequence[list[Line]]) -> Grid | None:
    spans, wide = _columns(lines), [pieces for pieces in lines if len(pieces) > 1]
    is_a_list = len(spans) == 2 and all(_A_NUMBER.fullmatch(pieces[0].text) for pieces in wide)
    if not 2 <= len(spans) <= _MOST_COLUMNS or len(wide) < 2 or is_a_list:
        return None
    xs = [spans[0][0] - 5, *((one[1] + other[0]) / 2 for one, other in pairwise(spans)), spans[-1][1] + 5]
    rows = [_boxes(n, row, xs) for n, row in enumerate(_rows(lines))]
    if len(rows) < 2:
        return None
    _widen(rows[0], xs)
    ys = [min(own.base - own.size for box in row for own in box.lines) for row in rows]
    return Grid(xs, [*ys, lines[-1][0].base], [box for row in rows for box in row], is_ruled=False)


def with_tables(lines: Sequence[Line]) -> Iterator[Line | Grid]:
    """A table is a run of lines with gaps in them, and the short lines that stand among or against those."""
    rows = [line.pieces(_GAP) if len(line.pieces(_GAP)) > 2 or not _is_prose(line) else [line] for line in lines]
    runs: list[list[int]] = []
    for n in (n for n, pieces in enumerate(rows) if len(pieces) > 1):
        between = range(runs[-1][-1] + 1, n) if runs else range(9)
        is_close = len(between) < 4 and all(
            0 < lines[m + 1].base - lines[m].base < 3.6 * lines[m].size for m in (between.start - 1, *between)
        )
        if is_close and all(_is_a_rest(lines[m], lines[n]) for m in between):
            runs[-1] += [*between, n]
        else:
            runs.append([n])
    at = 0
    for run in runs:
        start, end = run[0], run[-1] + 1
        start -= (
            start > at
            and _is_a_rest(lines[start - 1], lines[start])
            and lines[start].base - lines[start - 1].base < lines[start].size
        )
        end += (
            end < len(lines)
            and _is_a_rest(lines[end], lines[end - 1])
            and 0 < lines[end].base - lines[end - 1].base < 1.35 * lines[end].size
        )
        if start >= at and (table := _table(rows[start:end])):
            yield from lines[at:start]
            yield table
            at = end
    yield from lines[at:]


def _is_prose(line: Line) -> bool:
    return "。" in line.text or "，" in line.text


def _is_a_rest(line: Line, row: Line) -> bool:
    is_short = line.right - line.left < 0.5 * (row.right - row.left) and line.size < 1.1 * row.size
    return is_short and not STARTS_AN_ITEM.match(fold(line.text)) and not ends_a_sentence(line.text)
