"""Running headers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from headworks.documents.outline import is_a_page_number
from headworks.documents.pdf.grid import Grid
from headworks.documents.pdf.lines import Line
from headworks.documents.pdf.page import Page
from headworks.text.folding import name_key

_MARGIN = 0.15


class Sheet(NamedTuple):
    """A page's tables, and its other lines."""

    page: Page
    lines: list[Line]
    grids: list[Grid]

    @property
    def shape(self) -> tuple[int, int]:
        return round(self.page.width / 20), round(self.page.height / 20)


def _repeated(sheets: Sequence[Sheet]) -> set[int]:
    """The ids of the lines near an edge that are a page's number, or stand at one height on several pages."""
    alike: dict[str, list[Line]] = defaultdict(list)
    found = set()
    for page, lines, _ in sheets:
        for line in (own for own in lines if not _MARGIN < own.base / page.height < 1 - _MARGIN):
            alike[re.sub(r"\d+", "", name_key(line.text))].append(line)
            found |= {id(line)} if is_a_page_number(line.text) and line in (lines[0], lines[-1]) else set()
    for lines in alike.values():
        lines.sort(key=lambda line: line.base)
        found |= {id(own) for pair in pairwise(lines) if pair[1].base - pair[0].base < 6 for own in pair}
    return found


def strip_margins(sheets: Sequence[Sheet]) -> list[Line]:
    """Take them from pages of one shape, and return them.

    A caption may be repeated too, but it stands no higher than other text does.
    """
    repeated = _repeated(sheets)
    others = [line for sheet in sheets for line in sheet.lines if id(line) not in repeated]
    grids = [grid for sheet in sheets for grid in sheet.grids]
    # A chapter of one page has a header of its own.
    running = {round(line.base) for sheet in sheets for line in sheet.lines if id(line) in repeated}
    heights = [line.base for line in others] + [y for grid in grids for y in (grid.ys[0] + 8, grid.ys[-1] - 2)]
    heights.sort()
    stray = len(heights) // 200
    top, foot = (heights[stray], heights[-1 - stray]) if heights else (sheets[0].page.height, 0)

    def is_running(line: Line) -> bool:
        return (id(line) in repeated or round(line.base) in running) and not top - 6 < line.base < foot + 6

    stripped = [line for sheet in sheets for line in sheet.lines if is_running(line)]
    for sheet in sheets:
        sheet.lines[:] = [line for line in sheet.lines if not is_running(line)]
    return stripped
