"""Any report as one sheet: a line for each thing that it says, with its source."""

from collections.abc import Iterator, Sequence

from headworks.messages import say
from headworks.reports.model import Block, Fields, Grid, MarkedText, Report, Sentence, Sheet, Steps, Text, citation


def _lines(block: Block) -> Iterator[tuple[str, Text]]:
    """Pictures are left out: they only repeat the text."""
    match block:
        case Sentence():
            yield "", Text(block.text)
        case MarkedText():
            yield "", Text("".join(text for text, _ in block.pieces))
        case Fields():
            yield from ((label, text) for label, content in block.rows for text in content)
        case Steps():
            yield from block.items
        case Grid():
            for row in block.rows:
                yield from ((name, text) for name, content in zip(block.headers, row, strict=True) for text in content)


def flat_sheets(reports: Sequence[Report]) -> list[Sheet]:
    language, rows = reports[0].language, []
    for report in reports:
        rows.append([report.title, "", report.subtitle])
        for section in report.sections:
            for label, text in (line for block in section.blocks for line in _lines(block) if line[1].text):
                rows.append([section.heading, label, text.text, citation(text.cited, language) if text.cited else ""])
        rows += [["", "", report.footer]] * bool(report.footer)
    columns = {"report.section": 28, "compare.item": 22, "review.quote": 80, "carbon.source": 50}
    return [Sheet("Headworks", {say(key, language): width for key, width in columns.items()}, rows)]
