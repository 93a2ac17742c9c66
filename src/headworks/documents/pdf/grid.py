"""Ruled tables: from the lines on a page to boxes with their extents and their text."""

from bisect import bisect, bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from headworks.documents.pdf.lines import Line, lines_of
from headworks.documents.pdf.page import Glyph, Page, Rule

NEAR = 2.5
# Between a cell's side and its text, in Word
_USUAL_MARGIN = 5.4
# More than this is a drawing.
_MOST_RULES = 1500
# Less than this is a sign, or a large letter in a scan.
_NARROWEST = 60


@dataclass(eq=False)
class Box:
    """Rows and columns count from 0, and each `end` is one past the last.

    `width` is what its text may take, and `room` what is free below that text. It `is_open` if no line is drawn
    along its foot.
    """

    row: int
    row_end: int
    column: int
    column_end: int
    width: float
    lines: list[Line] = field(default_factory=list)
    room: float = 0
    is_clipped: bool = False
    is_open: bool = False

    def room_beside(self, line: Line) -> float:
        return self.width - (line.right - line.left)

    @property
    def text(self) -> str:
        return "".join(line.text for line in self.lines)


@dataclass(eq=False)
class Grid:
    """`xs` and `ys` are the edges of its columns and rows."""

    xs: list[float]
    ys: list[float]
    boxes: list[Box]
    is_ruled: bool = True


def _merged(rules: Iterable[Rule]) -> list[Rule]:
    """Pieces of one line, and the two sides of a double one, as one."""
    rows: list[list[Rule]] = []
    for rule in sorted(rules):
        rows += [] if rows and rule.at - rows[-1][0].at <= NEAR else [[]]
        rows[-1].append(rule)
    merged: list[Rule] = []
    for row in rows:
        at = row[len(row) // 2].at
        for rule in sorted(row, key=lambda rule: rule.start):
            if merged and merged[-1].at == at and rule.start <= merged[-1].end + 1.5 * NEAR:
                merged[-1] = merged[-1]._replace(end=max(merged[-1].end, rule.end))
            else:
                merged.append(rule._replace(at=at))
    return merged


def _frames(levels: Sequence[Rule], uprights: Sequence[Rule]) -> Iterator[tuple[list[Rule], list[Rule]]]:
    """The sets of lines that touch one another."""
    frames: list[tuple[list[Rule], set[Rule]]] = []
    for level in levels:
        met = {
            u
            for u in uprights
            if u.start - NEAR <= level.at <= u.end + NEAR and level.start - NEAR <= u.at <= level.end + NEAR
        }
        joined = [frame for frame in frames if frame[1] & met]
        frames = [frame for frame in frames if not frame[1] & met]
        if met:
            frames.append(([level, *(own for frame in joined for own in frame[0])], met.union(*(f[1] for f in joined))))
    return ((own, sorted(met)) for own, met in frames if len(own) + len(met) > 3)


def _apart(levels: list[Rule], uprights: list[Rule]) -> Iterator[tuple[list[Rule], list[Rule]]]:
    """Two tables with no gap between them are parted where no inner upright goes on."""
    left, right = min(own.start for own in levels), max(own.end for own in levels)
    inner = [own for own in uprights if left + 2 * NEAR < own.at < right - 2 * NEAR]
    heights = sorted({own.at for own in levels})
    for y in heights[2:-2]:
        above, below = [u for u in inner if abs(u.end - y) <= NEAR], [u for u in inner if abs(u.start - y) <= NEAR]
        goes_on = sum(own.start + NEAR < y < own.end - NEAR for own in inner)
        if not goes_on and above and below and min(min(u.end - u.start for u in own) for own in (above, below)) > 30:
            yield (
                [r for r in levels if r.at <= y],
                [u._replace(end=min(u.end, y)) for u in uprights if u.start < y - NEAR],
            )
            rest = [u._replace(start=max(u.start, y)) for u in uprights if u.end > y + NEAR]
            yield from _apart([r for r in levels if r.at >= y], rest)
            return
    yield levels, uprights


def _edges(rules: Sequence[Rule], across: Sequence[Rule]) -> list[float]:
    """A table may be open at its sides, or where a page cuts it."""
    edges = sorted({rule.at for rule in rules})
    first, last = min(rule.start for rule in across), max(rule.end for rule in across)
    return [first] * (first < edges[0] - 2 * NEAR) + edges + [last] * (last > edges[-1] + 2 * NEAR)


def _walls(rules: Sequence[Rule], edges: Sequence[float], others: Sequence[float]) -> set[tuple[int, int]]:
    """For each edge, the rows or columns along which it is drawn."""
    middles = [(one + other) / 2 for one, other in pairwise(others)]
    return {
        (bisect_left(edges, r.at), n) for r in rules for n in range(bisect(middles, r.start), bisect(middles, r.end))
    }


def _grid(levels: Sequence[Rule], uprights: Sequence[Rule]) -> tuple[Grid, dict[tuple[int, int], Box]]:
    xs, ys = _edges(uprights, levels), _edges(levels, uprights)
    sides, floors, at = _walls(uprights, xs, ys), _walls(levels, ys, xs), dict[tuple[int, int], Box]()
    for row, column in ((r, c) for r in range(len(ys) - 1) for c in range(len(xs) - 1) if (r, c) not in at):
        right = next(c for c in range(column + 1, len(xs)) if (c, row) in sides or (row, c) in at or c == len(xs) - 1)
        columns = range(column, right)
        below = next(r for r in range(row + 1, len(ys)) if r == len(ys) - 1 or any((r, c) in floors for c in columns))
        box = Box(row, below, column, right, xs[right] - xs[column], is_open=(below, column) not in floors)
        at |= {(r, c): box for r in range(row, below) for c in columns}
    return Grid(xs, ys, list(dict.fromkeys(at.values()))), at


def _frames_of(page: Page) -> Iterable[tuple[list[Rule], list[Rule]]]:
    levels, uprights = _merged(page.levels), _merged(page.uprights)
    return _frames(levels, uprights) if len(levels + uprights) <= _MOST_RULES else ()


def table_areas(page: Page) -> Iterator[tuple[float, float, float, float]]:
    """Yield the left, top, right and foot of each ruled table, whichever way it runs."""
    for across, down in _frames_of(page):
        xs, ys = _edges(down, across), _edges(across, down)
        if len(xs) > 2 and len(ys) > 2:
            yield xs[0] - 2 * NEAR, ys[0] - 2 * NEAR, xs[-1] + 2 * NEAR, ys[-1] + 2 * NEAR


def ruled_tables(page: Page) -> tuple[list[Grid], list[Glyph]]:
    """And the letters that stand outside them. A frame of one column is no table."""
    rest = page.glyphs
    found = [_grid(*table) for frame in _frames_of(page) for table in _apart(*frame)]
    grids = []
    # One that stands within another takes its letters first.
    for grid, at in sorted(
        (own for own in found if len(own[0].xs) > 2 and own[0].xs[-1] - own[0].xs[0] > _NARROWEST),
        key=lambda own: own[0].xs[-1] - own[0].xs[0],
    ):
        held: dict[Box | None, list[Glyph]] = {None: []}
        last: Box | None = None
        for glyph in rest:
            # A full stop may hang over its cell's side, so a letter is placed by where it begins.
            column = bisect(grid.xs, glyph.left + min(glyph.size / 4, 2)) - 1
            holder = at.get((bisect(grid.ys, glyph.middle) - 1, column))
            # A line for which a cell has no room is drawn across its foot.
            if (
                last
                and last.column <= column < last.column_end
                and 0 < glyph.base - grid.ys[last.row_end] < glyph.size * 0.85
            ):
                holder, last.is_clipped = last, last.is_clipped or bool(glyph.text.strip())
            held.setdefault(last := holder, []).append(glyph)
        rest, margins = held.pop(None), dict.fromkeys(range(len(grid.xs)), _USUAL_MARGIN)
        for box in grid.boxes:
            box.lines = lines_of(held.get(box, ()), page.number)
            box.room = grid.ys[box.row_end] - (box.lines[-1].base if box.lines else grid.ys[box.row])
            if len(box.lines) > 1:
                # Text that starts low and runs into the foot has been pushed out.
                above = box.lines[0].base - grid.ys[box.row]
                box.is_clipped |= (
                    box.row <= 1 and box.room < box.lines[1].base - box.lines[0].base < above - 2 * box.room
                )
            margins[box.column] = min([margins[box.column], *(box.room_beside(line) / 2 for line in box.lines)])
        for box in grid.boxes:
            box.width -= 2 * max(margins[box.column], 0)
        grids.append(grid)
    return grids, rest
