"""What a bill or a scheme holds that its account has not counted."""

from collections.abc import Collection, Iterator

from headworks.documents.model import Document, Notice, Table, notice_of
from headworks.reading.numbers import find_quantities
from headworks.schemes.carbon.materials import materials_named
from headworks.text.folding import name_key

_SAMPLE_CELLS, _LONGEST_SAMPLE = 300, 2000


def _gives_an_amount(text: str) -> bool:
    return any(found.quantity.dimension in ("mass", "volume") for found in find_quantities(text[:_LONGEST_SAMPLE]))


def gaps_of_a_bill(document: Document, sheets: Collection[str]) -> Iterator[Notice]:
    """Yield each gap but those of the sheets that were not chosen, and each footnote that gives an amount."""
    others = {name_key(table.locator.sheet) for table in document.tables} - set(map(name_key, sheets))
    is_of_sheets = len(others) < len({table.locator.sheet for table in document.tables})
    yield from (gap for gap in document.gaps if not (is_of_sheets and name_key(gap.locator.sheet) in others))
    for paragraph in document.paragraphs:
        if paragraph.locator.aside and _gives_an_amount(paragraph.text):
            yield Notice(notice_of("not_counted", paragraph.text), paragraph.locator)


def prose_of_a_bill(document: Document) -> Iterator[Notice]:
    """Yield what may bear on the tables: a footnote, a text box, or a paragraph that gives an amount of a material."""
    for paragraph in document.paragraphs:
        text = paragraph.text[:_LONGEST_SAMPLE]
        if paragraph.locator.aside or (materials_named(text) and _gives_an_amount(text)):
            yield Notice(notice_of("not_counted", text), paragraph.locator)


def has_a_gap_in_its_materials(scheme: Document) -> bool:
    """Return whether a gap may hold anything, or stands in a table or a paragraph that names a material."""
    blocks = [scheme.blocks[number] for number in {gap.block for gap in scheme.gaps if gap.block >= 0}]
    cells = (cell.text for block in blocks if isinstance(block, Table) for cell in block.cells[:_SAMPLE_CELLS])
    texts = (*cells, *(block.text for block in blocks if not isinstance(block, Table)))
    return any(gap.is_a_wide_gap for gap in scheme.gaps) or any(materials_named(own[:_LONGEST_SAMPLE]) for own in texts)
