"""Whose manual it is: the office, the places that it lies in, and the stretch that it looks after."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from headworks.documents.model import Document, Heading, Locator, Paragraph
from headworks.emergency.kinds import OFFICE_WORD
from headworks.graph.model import Evidence
from headworks.text.chainage import Chainage, find_chainages
from headworks.text.folding import name_key, one_line

# 邓州管理处; "Millbrook Office"
_OFFICE = re.compile(
    rf"[一-鿿]{{2,20}}?(?:{OFFICE_WORD})|(?:[A-Z][a-z]+ ){{1,4}}(?:Office|Division|Depot)|(?:[A-Z]+ ){{1,4}}OFFICE"
)
# What a title may put before the office: 南水北调中线干线[邓州管理处]
_SCHEME = re.compile(r"^.*(?:中线|东线|干线|工程|分局|公司|关于)(?=.{2,}(?:管理|泵站))")
_OVERVIEW = re.compile(r"概况|概述|overview|introduction", re.IGNORECASE)
# 位于河南省淅川县、邓州市境内; 起自…; "lies in Fen County"
_WHERE = re.compile(r"(?:位于|地处|地跨|途[经径]|穿过|起自于?|止于|起点在|终点[在为]|[南北]?至)([^，。；,（(]{2,60})")
# The first one, two or three divisions of a place: 河南省淅川县
_PLACE = re.compile(r"(?:[一-鿿]{2,3}省)?(?:[一-鿿]{2,3}市)?(?:[一-鿿]{1,3}?[县区])?")
_NO_PLACE = re.compile(r"[渠段处个该本的]|[辖灌库地山水小市城][区县]$|\d")
_ENGLISH_PLACE = re.compile(r"(?:[A-Z][a-z]+ ){1,3}(?:County|District|Province)")
_TITLE_BLOCKS = 8


@dataclass(frozen=True)
class Office:
    """`other_name` is what the file's name calls the office, where that differs from the title."""

    name: str
    evidence: Evidence
    other_name: str = ""


def _office_in(text: str) -> str:
    found = _OFFICE.search(_SCHEME.sub("", one_line(text[:200])))
    return found[0] if found else ""


def find_office(document: Document) -> Office | None:
    """From the title, or else from the file's name."""
    filed_as = _office_in(PurePath(document.name).stem)
    for text, locator in _titles(document):
        if name := _office_in(text):
            differs = filed_as and name_key(name) not in name_key(filed_as)
            return Office(name, Evidence(locator, text), filed_as if differs else "")
    return Office(filed_as, Evidence(Locator(), document.name)) if filed_as else None


def _titles(document: Document) -> Iterator[tuple[str, Locator]]:
    for block in document.blocks[:_TITLE_BLOCKS]:
        if isinstance(block, Paragraph):
            if len(block.text) < 80 and not re.search("[。：；]", block.text):
                yield block.text, block.locator
        elif len({cell for cell in next(iter(block.grid.values())).values() if cell.text}) == 1:
            title = next(cell for cell in block.cells if cell.text)
            yield title.text, block.locate(title.row, title.column)


def overview(document: Document) -> list[Paragraph]:
    """The paragraphs under the heading 工程概况."""
    found: list[Paragraph] = []
    inside = False
    for paragraph in document.paragraphs:
        if isinstance(paragraph, Heading):
            inside = _OVERVIEW.search(paragraph.text) is not None
        elif inside:
            found.append(paragraph)
    return found


def find_addresses(paragraph: Paragraph) -> list[str]:
    """The counties and cities that a paragraph places the works in."""
    pieces = [piece for where in _WHERE.findall(paragraph.text) for piece in re.split("[、和与及]|以及|境内", where)]
    places = [found[0] for piece in pieces if (found := _PLACE.match(piece)) and found[0]]
    kept = [place for place in places if not _NO_PLACE.search(place) and not place.endswith("省")]
    kept = [place for place in kept if not any(place != other and place in other for other in kept)]
    return list(dict.fromkeys(kept + _ENGLISH_PLACE.findall(paragraph.text)))


def stated_extent(paragraphs: list[Paragraph]) -> dict[str, Chainage]:
    """For each route, the stretch from the first chainage that the overview gives to the last."""
    extent: dict[str, Chainage] = {}
    for paragraph in paragraphs:
        for written in find_chainages(paragraph.text):
            if found := written.chainage:
                known = extent.get(found.route, found)
                extent[found.route] = Chainage(found.route, min(known.start, found.start), max(known.end, found.end))
    return extent
