"""What a bill or a scheme holds that its account has not counted."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from headworks.documents.model import Document, Locator, Notice, Table, condensed, own_cells
from headworks.documents.notices import notice_of
from headworks.graph.model import Source
from headworks.reading.numbers import find_quantities
from headworks.schemes.carbon.account import Account, Unmatched
from headworks.schemes.carbon.materials import materials_named
from headworks.text.folding import name_key

_ADDS = re.compile("另[有计加需增]|未[列计]入|[追增]加|(?i:additional|not included)")
_SAMPLE_CELLS, _LONGEST_SAMPLE = 300, 2000


def _gives_an_amount(text: str) -> bool:
    return any(found.quantity.dimension in ("mass", "volume") for found in find_quantities(text[:_LONGEST_SAMPLE]))


def _additions(document: Document) -> Iterator[tuple[str, Locator]]:
    """Yield each footnote, and each note that says that it adds to the tables."""
    yield from ((own.text, own.locator) for own in document.paragraphs if own.locator.aside or _ADDS.search(own.text))
    for table in document.tables:
        lone = (cells[0] for row in table.grid.values() if len(cells := own_cells(row)) == 1)
        yield from ((own.text, table.locate(own.row, own.column)) for own in lone if _ADDS.search(own.text))


def _gaps(document: Document, sheets: Collection[str]) -> Iterator[Notice]:
    """Yield each gap and each amount that a note adds, but for those of the sheets that were not chosen.

    A number with two readings is not among them. If its line needs it, that line is not counted.
    """
    names = {name_key(table.locator.sheet) for table in document.tables}
    chosen = set(map(name_key, sheets))
    others = names - chosen if names & chosen else set()
    added = (Notice(notice_of("not_counted", text), at) for text, at in _additions(document) if _gives_an_amount(text))
    gaps = (gap for gap in document.gaps if gap.message.key != "notice.number")
    return (own for own in (*gaps, *added) if name_key(own.locator.sheet) not in others)


def _prose(document: Document) -> Iterator[Notice]:
    """Yield what may bear on the tables: a footnote, a text box, or a paragraph that gives an amount of a material."""
    for paragraph in document.paragraphs:
        text = paragraph.text[:_LONGEST_SAMPLE]
        if paragraph.locator.aside or (materials_named(text) and _gives_an_amount(text)):
            yield Notice(notice_of("not_counted", text), paragraph.locator)


def with_gaps(made: Account, bill: Document, origin: tuple[str, str], sheets: Collection[str]) -> Account:
    """Return an account that lists each gap once among what was not counted, and has the bill's other notices."""
    gaps, listed = dict.fromkeys(_gaps(bill, sheets)), {own.source.locator for own in made.unmatched}
    lost = [
        Unmatched(bill.name, None, "", gap.message, Source(*origin, gap.locator, ""))
        for gap in condensed(own for own in gaps if own.locator not in listed)
    ]
    reasons = {gap.locator: gap.message for gap in bill.gaps}
    explained = (replace(own, reason=reasons.get(own.source.locator, own.reason)) for own in made.unmatched)
    others = (own for own in (*bill.notices, *_prose(bill)) if own not in gaps)
    notices = condensed(own for own in others if not (own.is_a_gap and own.locator in listed))
    return replace(
        made, complete=made.complete and not gaps, unmatched=(*lost, *explained), notices=(*notices, *made.notices)
    )


def has_a_gap_in_its_materials(scheme: Document) -> bool:
    """Return whether a gap may hold anything, or stands in a table or a paragraph that names a material."""
    blocks = [scheme.blocks[number] for number in {gap.block for gap in scheme.gaps if gap.block >= 0}]
    cells = (cell.text for block in blocks if isinstance(block, Table) for cell in block.cells[:_SAMPLE_CELLS])
    texts = (*cells, *(block.text for block in blocks if not isinstance(block, Table)))
    return any(gap.is_a_wide_gap for gap in scheme.gaps) or any(materials_named(own[:_LONGEST_SAMPLE]) for own in texts)
