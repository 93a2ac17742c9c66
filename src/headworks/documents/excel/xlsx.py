"""How the sheets of an .xlsx file are shown."""

import posixpath
import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import cached_property

from lxml import etree

from headworks.documents import packages
from headworks.documents.excel.looks import Aside, Font, Look, Place, SheetLooks, Style, font_of, is_plain
from headworks.documents.excel.number_formats import BUILT_IN
from headworks.documents.limits import check_size
from headworks.documents.marks import may_be_a_logo

_Element = etree._Element
# Any namespace will do, so Strict files are read alike.
_X = "{*}"
_A_FILLED_CELL = re.compile(rb'<(?:\w{1,9}:)?c (?:[^<>]{0,99} )?r="([A-Z]{1,9})(\d{1,12})"[^<>]*+(?<!/)>')
_A_PLACE = re.compile(r"\$?([A-Z]{1,9})\$?(\d{1,12})")
_ON = ("1", "true")
_WHITE = (("rgb", "FFFFFFFF"), ("rgb", "00FFFFFF"), ("theme", "0"), ("indexed", "9"), ("indexed", "1"))
_LAST_COLUMN = 16384


def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _place(name: str | None) -> Place | None:
    found = _A_PLACE.match(name or "")
    return (int(found[2]), _column(found[1])) if found else None


def _check_extent(xml: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far away would take all the memory."""
    places = _A_FILLED_CELL.findall(xml)
    widest = max(((len(letters), letters) for letters, _ in places), default=(0, b""))[1]
    check_size(max(len(places), _column(widest.decode()) * max((int(row) for _, row in places), default=0) // 10))


def _value(element: _Element, name: str) -> str | None:
    found = element.find(_X + name)
    return None if found is None else found.get("val", "1")


def _is_white(colour: _Element | None) -> bool:
    if colour is None or float(colour.get("tint", 0)):
        return False
    return any(colour.get(name, "").upper() == value for name, value in _WHITE)


def _font(font: _Element) -> Font:
    return font_of(
        _value(font, "name") or _value(font, "rFont") or "",
        is_struck=_value(font, "strike") in _ON,
        is_raised=_value(font, "vertAlign") == "superscript",
        is_white=_is_white(font.find(f"{_X}color")),
    )


def _is_shaded(fill: _Element) -> bool:
    pattern = fill.find(f"{_X}patternFill")
    if pattern is None:
        return len(fill) > 0
    return pattern.get("patternType", "none") != "none" and not _is_white(pattern.find(f"{_X}fgColor"))


def _runs(text: _Element | None) -> tuple[tuple[str, Font | None], ...]:
    """A run with no font of its own has its cell's."""
    runs = () if text is None else text.iterchildren(f"{_X}r")
    return tuple((own.findtext(f"{_X}t", ""), next(map(_font, own.iterchildren(f"{_X}rPr")), None)) for own in runs)


def _words(element: _Element) -> str:
    paragraphs = list(element.iter(f"{_X}p")) or [element]
    return "\n".join("".join(text.text or "" for text in own.iter(f"{_X}t")) for own in paragraphs).strip()


def _is_small(anchor: _Element) -> bool:
    size = next((own for own in anchor.iter(f"{_X}ext") if own.get("cx")), None)
    return size is not None and may_be_a_logo(
        *(int(size.get(side, 0)) / packages.UNITS_A_POINT for side in ("cx", "cy"))
    )


def _drawn(drawing: _Element) -> Iterator[Aside]:
    """A chart only shows cells again, and so is passed over."""
    for anchor in drawing:
        row, column = (int(anchor.findtext(f".//{_X}from/{_X}{own}") or 0) + 1 for own in ("row", "col"))
        if next(anchor.iter(f"{_X}pic", f"{_X}relIds"), None) is not None:
            yield Aside("figure" if row == 1 and _is_small(anchor) else "picture", "", (row, column))
        if next(anchor.iter(f"{_X}oMath"), None) is not None:
            yield Aside("equation", _words(anchor), (row, column))
        elif words := _words(anchor):
            yield Aside(None, words, (row, column))


class _Workbook:
    def __init__(self, package: zipfile.ZipFile) -> None:
        self._package = package
        self._names = {name.lower().replace("\\", "/"): name for name in package.namelist()}
        self._styles_part = self._part("xl/styles.xml")

    def _bytes(self, name: str) -> bytes:
        return packages.part_of(self._package, self._names[name.lower()]) if name.lower() in self._names else b"<none/>"

    def _part(self, name: str) -> _Element:
        return packages.parsed(self._bytes(name))

    def _links(self, part: str) -> dict[str | None, tuple[str, str]]:
        """Return the kind and the name of each part that one refers to, by its id."""
        name = posixpath.join(posixpath.dirname(part), "_rels", f"{posixpath.basename(part)}.rels")
        links = self._part(name)
        return {
            own.get("Id"): (posixpath.basename(own.get("Type", "")), packages.target_of(own, name)) for own in links
        }

    @cached_property
    def _styles(self) -> dict[str, Style]:
        part = self._styles_part
        own_formats = part.iterfind(f"{_X}numFmts/{_X}numFmt")
        formats = BUILT_IN | {int(own.get("numFmtId", -1)): own.get("formatCode", "") for own in own_formats}
        fonts = dict(enumerate(map(_font, part.iterfind(f"{_X}fonts/{_X}font"))))
        fills = dict(enumerate(map(_is_shaded, part.iterfind(f"{_X}fills/{_X}fill"))))
        return {
            str(number): Style(
                formats.get(int(own.get("numFmtId", 0)), ""),
                fonts.get(int(own.get("fontId", 0)), Font()),
                fills.get(int(own.get("fillId", 0)), False),
            )
            for number, own in enumerate(part.iterfind(f"{_X}cellXfs/{_X}xf"))
        }

    @cached_property
    def _rich_texts(self) -> dict[str, tuple[tuple[str, Font | None], ...]]:
        texts = enumerate(self._part("xl/sharedStrings.xml").iterchildren(f"{_X}si"))
        return {str(number): runs for number, own in texts if (runs := _runs(own))}

    def _add_cell(self, cell: _Element, place: Place, looks: SheetLooks, *, may_be_shaded: bool) -> None:
        parts = {str(own.tag).rpartition("}")[2]: own for own in cell}
        kind, value = cell.get("t", "n"), parts["v"].text if "v" in parts else None
        if "f" in parts and value is None and "is" not in parts and not (kind == "str" and "v" in parts):
            looks.asides.append(Aside("unworked_formulas", parts["f"].text or "", place))
        style = self._styles.get(cell.get("s", "0"), Style())
        written = self._rich_texts.get(value or "", ()) if kind == "s" else _runs(parts.get("is"))
        runs = tuple((text, style.font if font is None else font) for text, font in written)
        if not is_plain(style, runs):
            style = style._replace(is_shaded=True) if may_be_shaded else style
            looks.cells[place] = Look(style, float(value) if kind == "n" and value else None, runs)

    def _asides(self, sheet: _Element, links: Iterable[tuple[str, str]]) -> Iterator[Aside]:
        yield from (Aside("margin", own.text or "") for own in sheet.iterfind(f"{_X}headerFooter/*"))
        if next(sheet.iter(f"{_X}oleObject", f"{_X}control"), None) is not None:
            yield Aside("embedded_part")
        # Whether such a rule holds for a cell would take all of Excel's formulas to tell.
        changes = dict(enumerate(self._styles_part.iterfind(f"{_X}dxfs/{_X}dxf")))
        for rule in sheet.iterfind(f"{_X}conditionalFormatting/{_X}cfRule"):
            change = changes.get(int(rule.get("dxfId", -1)))
            fonts = () if change is None else change.iterchildren(f"{_X}font")
            if any(_font(font).is_struck for font in fonts):
                yield Aside("formats_unread")
        for kind, target in links:
            if kind == "drawing":
                yield from _drawn(self._part(target))
            elif kind == "comments":
                comments = self._part(target).iter(f"{_X}comment")
                yield from (Aside("comment", _words(own), _place(own.get("ref")) or (0, 0)) for own in comments)

    def _sheet(self, name: str) -> SheetLooks:
        _check_extent(xml := self._bytes(name))
        sheet, looks, row = packages.parsed(xml), SheetLooks(), 0
        # A table's style and a rule can shade a cell too.
        may_be_shaded = any(sheet.find(_X + own) is not None for own in ("tableParts", "conditionalFormatting"))
        for line in sheet.iterfind(f"{_X}sheetData/{_X}row"):
            row, column = int(line.get("r", row + 1)), 0
            if line.get("hidden") in _ON or float(line.get("ht", 1)) == 0:
                looks.hidden_rows.add(row)
            for cell in line.iterchildren(f"{_X}c"):
                column = _column(cell.get("r", "").rstrip("0123456789")) or column + 1
                if len(cell):
                    self._add_cell(cell, (row, column), looks, may_be_shaded=may_be_shaded)
        for span in sheet.iterfind(f"{_X}cols/{_X}col"):
            if span.get("hidden") in _ON or float(span.get("width", 1)) == 0:
                looks.hidden_columns.update(
                    range(max(int(span.get("min", 1)), 1), min(int(span.get("max", 0)), _LAST_COLUMN) + 1)
                )
        links = self._links(name).values()
        tables = [self._part(target) for kind, target in links if kind == "table"]
        looks.is_filtered = any(own.find(f"{_X}autoFilter/{_X}filterColumn/*") is not None for own in (sheet, *tables))
        looks.asides += self._asides(sheet, links)
        return looks

    def sheets(self) -> dict[str, SheetLooks]:
        links, found = self._links("xl/workbook.xml"), {}
        for sheet in self._part("xl/workbook.xml").iterfind(f"{_X}sheets/{_X}sheet"):
            link = next((value for name, value in sheet.items() if name.endswith("}id")), None)
            found[sheet.get("name", "")] = self._sheet(links[link][1])
        return found


def looks_of(content: bytes) -> dict[str, SheetLooks]:
    with packages.opened(content, "Excel") as package:
        return _Workbook(package).sheets()
