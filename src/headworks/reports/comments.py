"""A copy of a Word report, with a comment wherever a finding or a remark cites it."""

import io
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from headworks.compliance.review import WORST_FIRST, Review
from headworks.documents.model import Locator, Table
from headworks.documents.word.reading import FORMAT, for_editing, places_in
from headworks.graph.model import Source
from headworks.messages import HeadworksError, Language, say
from headworks.reports.review_report import explanation, headline, requirement, summary, worst_first
from headworks.text.folding import printable

_AUTHOR = "Headworks"


def _comments(review: Review, language: Language) -> Iterator[tuple[Source | None, str]]:
    yield None, f"{headline(review, language)}\n{summary(review, language)}"
    yield from ((None, own.text(language)) for own in review.cautions)
    for finding in (finding for verdict in WORST_FIRST for finding in worst_first(review, verdict)):
        verdict, severity = (
            say(key, language) for key in (f"verdict.{finding.verdict}", f"severity.{finding.severity}")
        )
        about = {"verdict": verdict, "severity": severity, "standard": finding.standard, "clause": finding.clause}
        text = say("review.comment", language, requirement=requirement(finding, language), **about)
        yield finding.source, f"{text}\n{explanation(finding, language)}".strip()
    yield from ((remark.source, remark.message.text(language)) for remark in review.remarks)


def _runs(element: Any, quote: str) -> list[Any]:
    """The runs of a paragraph or a cell that hold a quote; all of them, if it is not found as it was read."""
    paragraphs = [element] if element.tag == qn("w:p") else element.findall(qn("w:p")) or [element.add_p()]
    runs = [run for paragraph in paragraphs for run in paragraph.xpath("w:r | */w:r[w:t]")] or [paragraphs[0].add_r()]
    start, at, kept = "".join(run.text for run in runs).find(quote), 0, []
    for run in runs:
        if start >= 0 and at < start + len(quote) and start < at + len(run.text):
            kept.append(run)
        at += len(run.text)
    return kept or runs


def commented(review: Review, language: Language) -> bytes:
    """Findings with no place in the report, such as a missing value, follow the summary at its top."""
    try:
        document = docx.Document(io.BytesIO(for_editing(review.original)))
    except (KeyError, ValueError) as error:
        raise HeadworksError("error.corrupt", format=FORMAT, cause=error) from error
    places = places_in(review.original, document.element.body)
    tables = {block.locator.table: (block, cells) for block, _, cells in places if isinstance(block, Table)}
    paragraphs: dict[Locator, list[tuple[str, Any]]] = defaultdict(list)
    for block, element, _ in places:
        paragraphs[block.locator] += [] if isinstance(block, Table) else [(block.text, element)]

    def anchor(source: Source | None) -> tuple[Any, str]:
        if source and (where := source.locator).table in tables:
            table, cells = tables[where.table]
            row = table.grid.get(where.row) or table.grid[min(table.grid)]
            return cells[row.get(where.column) or row[min(row)]], source.quote
        if source and (found := [element for text, element in paragraphs[source.locator] if source.quote in text]):
            return found[0], source.quote
        return next(places[0][1].iter(qn("w:p"))), ""

    texts: dict[tuple[Any, str], dict[str, None]] = defaultdict(dict)
    for source, text in _comments(review, language):
        texts[anchor(source)][printable(text)] = None
    for (element, quote), said in texts.items():
        runs = [Run(run, Paragraph(run.getparent(), document)) for run in _runs(element, quote)]
        document.add_comment(runs, "\n".join(said), _AUTHOR, "HW")
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()
