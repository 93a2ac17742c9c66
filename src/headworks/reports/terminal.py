"""A report in the terminal. Every string goes out as `rich.text.Text`, so that none is read as markup."""

from collections.abc import Iterator
from itertools import groupby

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Table
from rich.text import Text as Styled
from rich.tree import Tree

from headworks.messages import Language, say
from headworks.reports.layout import shortened
from headworks.reports.model import Block, Chart, Content, Fields, Grid, MarkedText, Node, Report, Sentence, Steps
from headworks.text.folding import printable

_TONES = {"act": "bold red", "ask": "bold yellow", "clear": "bold green"}
_MENTIONS = {"event": "bold red", "factor": "yellow", "part": "yellow", "risk_value": "red", "": ""}
_LONGEST_NODE, _LONGEST_BAR = 48, 30
_BARS = "█▒░▓"


def plain(text: str, style: str = "") -> Styled:
    return Styled(printable(text), style, overflow="fold")


def _content(content: Content, between: str) -> Styled:
    cited = (plain(text) + plain(f" [{number}]" if number else "", "dim") for text, number, _ in content)
    return plain(between).join(cited)


def grid(*headers: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for header in headers:
        table.add_column(plain(header), overflow="fold")
    return table


def _tree(node: Node, parent: Tree | None = None) -> Tree:
    label = plain(shortened(node.label, _LONGEST_NODE), "bold" if node.children else "")
    tree = parent.add(plain(f"{node.relation} → ", "dim") + label) if parent else Tree(label, guide_style="dim")
    for child in node.children:
        _tree(child, tree)
    return tree


def _chart(chart: Chart) -> Table:
    marks, table = dict(zip(chart.series, _BARS, strict=False)), Table.grid(padding=(0, 2))
    longest = max(sum(max(value, 0) for _, value in bar.parts) for bar in chart.bars) or 1
    table.add_row("", plain("  ".join(f"{mark} {name}" for name, mark in marks.items()), "dim"))
    for bar in chart.bars:
        drawn = "".join(marks[name] * round(_LONGEST_BAR * value / longest) for name, value in bar.parts)
        table.add_row(plain(shortened(bar.label, _LONGEST_BAR)), plain(drawn, "cyan"), plain(bar.note))
    return table


def _block(block: Block, language: Language) -> Iterator[RenderableType]:
    match block:
        case Sentence(text, is_warning):
            yield plain(text, "yellow" if is_warning else "")
        case MarkedText(pieces):
            yield plain("").join(plain(text, _MENTIONS.get(kind, "cyan")) for text, kind in pieces)
        case Fields(rows):
            fields = Table.grid(padding=(0, 2))
            fields.add_column(style="dim", no_wrap=True)
            for label, content in rows:
                fields.add_row(plain(label), _content(content, say("report.list", language)))
            yield fields
        case Grid(headers, _, cells):
            table = grid(*headers)
            for row in cells:
                table.add_row(*(_content(content, "\n") for content in row))
            yield Padding(table, (1, 0, 0, 0))
        case Steps(items):
            for heading, step in items:
                yield plain(f"■ {heading}", "bold")
                yield Padding(_content((step,), ""), (0, 0, 1, 2))
        case Chart():
            yield _chart(block)
        case Node():
            yield _tree(block)


def _parts(report: Report) -> Iterator[RenderableType]:
    yield Rule(plain(report.title, _TONES[report.tone]), style=_TONES[report.tone])
    for section in report.sections:
        yield plain(f"\n{section.heading}", "bold cyan")
        yield Padding(
            Group(*(part for block in section.blocks for part in _block(block, report.language))), (0, 0, 0, 2)
        )
    if report.sources:
        yield plain(f"\n{say('report.sources', report.language)}", "bold cyan")
    numbered = sorted(enumerate(report.sources, 1), key=lambda pair: pair[1].document)
    for document, cited in groupby(numbered, key=lambda pair: pair[1].document):
        yield plain(f"  {document}")
        yield from (plain(f"    [{number}] {source.locator.text(report.language)}", "dim") for number, source in cited)
    yield plain(f"\n{report.footer}".rstrip(), "dim")


def render(report: Report) -> RenderableType:
    return Group(*_parts(report))
