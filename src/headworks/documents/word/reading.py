"""A Word file's paragraphs and tables, in order."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import cache

from lxml import etree

from headworks.documents import packages
from headworks.documents.model import Block, Cell
from headworks.documents.outline import Outline
from headworks.documents.word.names import MAIN, TBL, TC, TR, Element, P, W, new_text, text_of, value_of
from headworks.documents.word.numbering import write_numbers
from headworks.documents.word.styles import Styles
from headworks.documents.word.tables import cells_of
from headworks.documents.word.tidying import LOOKS, tidy

FORMAT = "Word (.docx)"
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_NUMBER = "number"
Places = list[tuple[Block, Element, dict[Cell, Element]]]
"""Each block with its element, and for a table those of its cells."""


def _part(package: zipfile.ZipFile, name: str) -> Element | None:
    """Word's online edition writes document2.xml."""
    names = (own for own in package.namelist() if re.fullmatch(rf"word[/\\]{name}\d*\.xml", own.lower()))
    if (found := min(names, key=len, default=None)) is None:
        return None
    return packages.parsed(LOOKS.sub(b"", packages.part_of(package, found)).replace(_STRICT, MAIN.encode(), 1))


def _as_lines(table: Element) -> Iterator[Element]:
    for row in table.iterchildren(TR):
        line = etree.Element(P)
        line.append(new_text("  ".join(" ".join(map(text_of, cell.iter(P))) for cell in row.iterchildren(TC))))
        yield line


def _blocks(parent: Element) -> Iterator[Element]:
    """A table of one column that holds others is only their frame. Any other keeps them as lines, and they follow."""
    for block in list(parent.iterchildren(P, TBL)):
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


def _read(package: zipfile.ZipFile, body: Element, outline: Outline) -> Places:
    styles, places = Styles(_part(package, "styles")), Places()
    if tidy(body, styles):
        outline.notice("tracked_changes")
    if body.find(f"{W}altChunk") is not None:
        outline.notice("embedded_part")
    if (numbering := _part(package, "numbering")) is not None:
        write_numbers(body, numbering, styles)
    level_of = cache(styles.heading_level)
    for block in _blocks(body):
        count, cells = len(outline.blocks), cells_of(block) if block.tag == TBL else {}
        if block.tag == TBL:
            outline.add_table(cells)
        else:
            outline.add_text(text_of(block), level_of(value_of(block, "pPr", "pStyle")))
        places += [(outline.blocks[-1], block, cells)] if len(outline.blocks) > count else []
    return places


def read_word(content: bytes, outline: Outline) -> None:
    with packages.opened(content, FORMAT) as package:
        if (root := _part(package, "document")) is None or (body := root.find(f"{W}body")) is None:
            raise ValueError("no document body")
        _read(package, body, outline)


def places_in(content: bytes, body: Element) -> Places:
    """For a body that was loaded from this content, and which is not changed. A text box is placed at its anchor."""
    originals, copy = list(body.iter(P, TBL, TC)), packages.parsed(etree.tostring(body))
    for number, element in enumerate(copy.iter(P, TBL, TC)):
        element.set(_NUMBER, str(number))

    def original(element: Element) -> Element:
        own = originals[int(element.get(_NUMBER, 0))]
        return (own, *own.iterancestors(P))[-1]

    with packages.opened(content, FORMAT) as package:
        places = _read(package, copy, Outline())
    return [(block, original(own), {cell: original(cells[cell]) for cell in cells}) for block, own, cells in places]


def without_dangling_links(content: bytes) -> bytes:
    """WPS leaves links to parts that are not there, such as NULL. Word passes over them, and python-docx does not."""
    with packages.opened(content, FORMAT) as package:
        changed, names = {}, set(package.namelist())
        for name in (own for own in names if own.endswith(".rels")):
            links = packages.parsed(packages.part_of(package, name))
            for link in links:
                target = posixpath.join("/", posixpath.dirname(name), "..", link.get("Target", ""))
                if link.get("TargetMode") != "External" and posixpath.normpath(target)[1:] not in names:
                    # Whatever refers to its id must still find it.
                    link.set("TargetMode", "External")
                    changed[name] = etree.tostring(links)
        return packages.rezipped(package, changed) if changed else content
