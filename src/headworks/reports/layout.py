"""Where a tree's or a chart's boxes and lines go on a page, in points. HTML and Word draw the same layout."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from headworks.graph.model import Source
from headworks.reports.model import Chart, Node

FONT_SIZE, EDGE_FONT_SIZE = 8, 6.5
BOX_HEIGHT = 16
_ROW = 21
# For each depth, the width of its boxes and of the gap before them, which holds the edge's label. 480 in all.
_COLUMNS = ((62, 0), (64, 50), (106, 52), (94, 52))
# For a chart, the widths of its labels, its bars and its notes; and the fills of its series.
_CHART_COLUMNS = (140, 250, 90)
_SERIES = ("A9C6E8", "F6D28F", "A8D5A8", "D5D9DE")
# A half-width letter, as a share of the font's size.
_LETTER = 0.55
FILLS = {
    "work": "D6E4F5", "office": "D6E4F5", "address": "D6E4F5",
    "event": "F9D9D4", "risk_value": "F9D9D4", "risk_level": "F9D9D4", "consequence": "F9D9D4",
    "control": "D9EDD9", "prevention": "D9EDD9", "factor": "FCEBC8", "part": "FCEBC8",
    "equipment": "E6DEF2", "material": "E6DEF2", "more": "EEEEEE",
}  # fmt: skip


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    lines: tuple[str, ...]
    full_label: str
    fill: str
    source: Source | None = None


class Line(NamedTuple):
    """Level or upright, from its top left end."""

    x: float
    y: float
    width: float
    height: float


class Label(NamedTuple):
    """Centred over the line that starts at (x, y)."""

    x: float
    y: float
    width: float
    text: str


def shortened(text: str, cells: int) -> str:
    return text if cell_len(text) <= cells else set_cell_size(text, cells - 1).rstrip() + "…"


def _wrapped(text: str, width: float, most: int) -> tuple[str, ...]:
    cells, lines = int((width - 6) / (FONT_SIZE * _LETTER)), list[str]()
    while len(lines) < most - 1 and cell_len(text) > cells:
        line = set_cell_size(text, cells + 1)
        line = line.rpartition(" ")[0] if line.isascii() and " " in line else set_cell_size(text, cells).rstrip()
        lines, text = [*lines, line], text[len(line) :].lstrip()
    return (*lines, shortened(text, cells))


@dataclass
class Layout:
    width: float = sum(width + gap for width, gap in _COLUMNS)
    height: float = 0
    boxes: list[Box] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    def place(self, node: Node, depth: int = 0) -> float:
        """Lay out a node below all that is there already, and return the height of its middle."""
        x = sum(width + gap for width, gap in _COLUMNS[:depth]) + _COLUMNS[depth][1]
        width, gap = _COLUMNS[depth]
        lines = _wrapped(node.label, width, 4 if depth < 2 else 1)
        height = BOX_HEIGHT + (len(lines) - 1) * (FONT_SIZE + 2)
        top = self.height
        middles = [self.place(child, depth + 1) for child in node.children]
        middle = max((middles[0] + middles[-1]) / 2 if middles else 0, top + (height + _ROW - BOX_HEIGHT) / 2)
        self.height = max(self.height, middle + (height + _ROW - BOX_HEIGHT) / 2)
        if middles:
            ends = min(middles[0], middle), max(middles[-1], middle)
            self.lines += [Line(x + width, middle, 5, 0), Line(x + width + 5, ends[0], 0, ends[1] - ends[0])]
        if depth:
            self.lines.append(Line(x - gap + 5, middle, gap - 5, 0))
            self.labels.append(Label(x - gap + 5, middle, gap - 5, node.relation))
        self.boxes.append(Box(x, middle - height / 2, width, height, lines, node.label, FILLS[node.kind], node.source))
        return middle


def _chart(chart: Chart) -> Layout:
    layout, (label, bars, note) = Layout(height=_ROW + 14), _CHART_COLUMNS
    fills = dict(zip(chart.series, _SERIES, strict=False))
    ends = (sum(max(value, 0) for _, value in bar.parts) for bar in chart.bars)
    scale = bars / (max(*ends, chart.limit[1] if chart.limit else 0) or 1)
    for n, name in enumerate(chart.series):
        layout.boxes.append(Box(label + n * 74, 0, 70, BOX_HEIGHT, (name,), name, fills[name]))
    for bar in chart.bars:
        lines, x, top = _wrapped(bar.label, label - 4, 2), float(label), layout.height
        more = (len(lines) - 1) * (FONT_SIZE + 2)
        layout.boxes.append(Box(0, top + 5 - more / 2, label - 4, BOX_HEIGHT + more, lines, bar.label, "FFFFFF"))
        for name, value in (part for part in bar.parts if part[1] > 0):
            text = (f"{value:,.0f}",) if value * scale > 28 else ()
            layout.boxes.append(Box(x, top + 5, value * scale, BOX_HEIGHT, text, f"{name} {value:,.1f}", fills[name]))
            x += value * scale
        layout.labels.append(Label(label + bars + 4, top + 18, note - 4, bar.note))
        layout.height += _ROW + FONT_SIZE + 2
    if chart.limit:
        x = label + chart.limit[1] * scale
        layout.lines.append(Line(x, _ROW + 12, 0, layout.height - _ROW - 12))
        layout.labels.append(Label(x - 50, _ROW + 12, 100, chart.limit[0]))
    return layout


def lay_out(root: Node | Chart) -> Layout:
    if isinstance(root, Chart):
        return _chart(root)
    layout = Layout()
    layout.place(root)
    return layout
