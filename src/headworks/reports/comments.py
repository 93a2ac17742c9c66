"""A copy of a Word report, with a comment of one paragraph for each failure, discrepancy and item to check."""

import io
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from headworks.compliance.review import Finding, Review
from headworks.documents.model import Locator, Table
from headworks.documents.word.reading import FORMAT, for_editing, places_in
from headworks.graph.model import Source
from headworks.messages import HeadworksError, Language, say
from headworks.reports import review_wording as wording
from headworks.reports.model import citation
from headworks.text.folding import printable

_AUTHOR, _LONGEST_COMMENT = "Headworks", 400


def _of_a_finding(finding: Finding, language: Language) -> str:
    verdict, severity = say(f"verdict.{finding.verdict}", language), say(f"severity.{finding.severity}", language)
    about = {"verdict": verdict, "severity": severity, "standard": finding.standard, "clause": finding.clause}
    asked = wording.cut(wording.requirement(finding, language), _LONGEST_COMMENT // 2)
    found = f"{wording.about(finding)} {wording.explanation(finding, language)}".strip()
    return say("review.then", language).join(
        filter(None, (say("review.comment", language, requirement=asked, **about), found))
    )


def _comments(review: Review, language: Language) -> Iterator[tuple[Source | None, str]]:
    """One verdict that a person has filtered for is given in full. Otherwise the rest is only counted."""
    yield None, f"{wording.headline(review, language)}{say('review.then', language)}{wording.summary(review, language)}"
    yield from ((None, own) for own in wording.provisos(review, language))
    verdict = review.filter and review.filter.verdict
    yield from ((own.source, _of_a_finding(own, language)) for own in wording.with_verdict(review, verdict or "fail"))
    if not verdict:
        yield from ((remark.source, remark.message.text(language)) for remark in review.remarks)
        yield from ((own.source, _of_a_finding(own, language)) for own in wording.to_check(review))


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
    """A finding with no place in this file, such as a missing value, follows the summary at its top."""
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

    for source, text in dict.fromkeys(_comments(review, language)):
        is_elsewhere = source is not None and source.document_id != review.id
        element, quote = anchor(None if is_elsewhere else source)
        said = wording.cut(" ".join(printable(text).split()), _LONGEST_COMMENT)
        said += f" ({citation(source, language)})" if source and is_elsewhere else ""
        document.add_comment(
            [Run(run, Paragraph(run.getparent(), document)) for run in _runs(element, quote)], said, _AUTHOR, "HW"
        )
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()
