"""A Word file's paragraphs and tables, in order."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import cache

from lxml import etree

from headworks.documents import packages
from headworks.documents.model import Block, Cell, Locator, Table
from headworks.documents.outline import Outline
from headworks.documents.word.asides import Asides
from headworks.documents.word.names import (
    TBL,
    TC,
    TR,
    Element,
    P,
    W,
    around,
    new_paragraph,
    text_of,
    value_of,
)
from headworks.documents.word.numbering import write_numbers
from headworks.documents.word.styles import Styles
from headworks.documents.word.tables import cells_of
from headworks.documents.word.tidying import tidy, without_looks

FORMAT = "Word (.docx)"
_NUMBER = "number"
_LEVELS = tuple("012345678")
_A_TITLE = re.compile(r"[^。；;，\n]{1,60}(?<![.:：])")
Places = list[tuple[Block, Element, dict[Cell, Element]]]
"""Each block with its element, and for a table those of its cells."""


def _parts(package: zipfile.ZipFile, name: str, *, keeps_rare_looks: bool = True) -> list[Element]:
    """Return header1.xml, header2.xml and so on. Word's online edition writes document2.xml too."""
    names = (own for own in package.namelist() if re.fullmatch(rf"word[/\\]{name}\d*\.xml", own.lower()))
    found = (packages.transitional(packages.part_of(package, own)) for own in sorted(names, key=len))
    return [packages.parsed(without_looks(xml, keeps_rare_ones=keeps_rare_looks)) for xml in found]


def _as_lines(table: Element) -> Iterator[Element]:
    for row in table.iterchildren(TR):
        yield new_paragraph("  ".join(" ".join(map(text_of, cell.iter(P))) for cell in row.iterchildren(TC)))


def _blocks(parent: Element) -> Iterator[Element]:
    """A table of one column that holds others is only their frame. Any other keeps them as lines, and they follow."""
    for block in list(parent):
        if block.tag not in (P, TBL):
            # Whatever else stands among paragraphs is a wrapper around more, or is read as one.
            yield from _blocks(block) if next(block.iter(P, TBL), None) is not None else [block]
            continue
        inner = [own for own in block.iterdescendants(TBL) if next(own.iterancestors(TBL)) is block]
        if inner and all(len(row.findall(TC)) == 1 for row in block.iterchildren(TR)):
            yield from (own for cell in block.iterfind(f"{TR}/{TC}") for own in _blocks(cell))
            continue
        holder = etree.Element(TC)
        for own in inner:
            for line in _as_lines(own):
                own.addprevious(line)
            holder.append(own)
        yield block
        yield from _blocks(holder) if inner else ()


def _outline_level(paragraph: Element, text: str, of_its_style: str | None) -> int:
    """People leave a level on whole sentences by mistake, so only a short line is a heading by that alone."""
    level = value_of(paragraph, "pPr", "outlineLvl") or of_its_style or ""
    return int(level) + 1 if level in _LEVELS and _A_TITLE.fullmatch(text) else 0


def _add_notes(notes: Iterable[tuple[Element, str]], element: Element, placed: Places, outline: Outline) -> None:
    """Add those that an element refers to. `placed` holds its block, unless that was empty, and gains the notes."""
    where = placed[0][0].locator if placed else None
    in_cells: dict[Element | None, Locator] = {}
    if placed and isinstance(table := placed[0][0], Table):
        in_cells = {own: table.locate(cell.row, cell.column) for cell, own in placed[0][2].items()}
    for reference, text in notes:
        count = len(outline.blocks)
        outline.add_aside(text, in_cells.get(around(reference, TC), where))
        placed += [(block, element, {}) for block in outline.blocks[count:]]


def _styles(package: zipfile.ZipFile) -> Styles:
    return Styles(next(iter(_parts(package, "styles")), None))


def _read(package: zipfile.ZipFile, body: Element, styles: Styles, outline: Outline) -> Places:
    places = Places()

    def tidied(parts: list[Element]) -> list[Element]:
        if [part for part in parts if tidy(part, styles)]:
            outline.notice("tracked_changes", where=Locator())
        return parts

    tidied([body])
    asides = Asides(lambda name: tidied(_parts(package, name)))
    asides.mark_comments(body)
    for numbering in _parts(package, "numbering")[:1]:
        write_numbers(body, numbering, styles)
    heading_level, outline_level, has_notes = (
        cache(styles.heading_level),
        cache(styles.outline_level),
        asides.are_in(body),
    )
    for block in _blocks(body):
        count, cells = len(outline.blocks), {}
        if block.tag == TBL:
            written = cells_of(block)
            cells = dict(zip(outline.add_table(written).cells, written.values(), strict=True))
        else:
            text, style = text_of(block), value_of(block, "pPr", "pStyle")
            outline.add_text(
                text, heading_level(style), unnumbered_level=_outline_level(block, text, outline_level(style))
            )
        own = [(outline.blocks[-1], block, cells)] if len(outline.blocks) > count else []
        if has_notes:
            _add_notes(asides.notes_of(block), block, own, outline)
        places += own
    outline.notice("hidden", " ".join(asides.unplaced()))
    for text in asides.margins():
        outline.notice("margin", text)
    return places


def read_word(content: bytes, outline: Outline) -> None:
    with packages.opened(content, FORMAT) as package:
        styles = _styles(package)
        parts = _parts(package, "document", keeps_rare_looks=styles.have_white_letters())
        if not (bodies := [body for part in parts for body in part.iterchildren(f"{W}body")]):
            raise ValueError("no document body")
        _read(package, bodies[0], styles, outline)


def places_in(content: bytes, body: Element) -> Places:
    """For a body that was loaded from this content, and which is not changed. A text box is placed at its anchor."""
    originals, copy = list(body.iter(P, TBL, TC)), packages.parsed(etree.tostring(body))
    for number, element in enumerate(copy.iter(P, TBL, TC)):
        element.set(_NUMBER, str(number))

    def original(element: Element) -> Element:
        own = originals[int(element.get(_NUMBER, 0))]
        return (own, *own.iterancestors(P))[-1]

    with packages.opened(content, FORMAT) as package:
        places = _read(package, copy, _styles(package), Outline())
    return [(block, original(own), {cell: original(cells[cell]) for cell in cells}) for block, own, cells in places]


def for_editing(content: bytes) -> bytes:
    """Return a file as python-docx can open it, which is not in the Strict form.

    WPS also leaves links to parts that are not there, such as NULL. Word passes over them, and python-docx does not.
    """
    with packages.opened(content, FORMAT) as package:
        names = set(package.namelist())
        parts = (name for name in names if name.endswith((".xml", ".rels")))
        changed = {name: packages.transitional(packages.part_of(package, name)) for name in parts}
        for name in (own for own in names if own.endswith(".rels")):
            links = packages.parsed(changed[name])
            for link in links:
                if packages.target_of(link, name) not in names:
                    # Whatever refers to its id must still find it.
                    link.set("TargetMode", "External")
            changed[name] = etree.tostring(links)
        return packages.rezipped(package, changed)
