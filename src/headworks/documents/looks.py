"""What a workbook's cell shows, where that is not what it stores: 10⁴, 5%, K15+500."""

import re
import zipfile
from decimal import Decimal

from lxml import etree

from headworks.documents import packages
from headworks.documents.outline import SUPERSCRIPTS, Outline, check_size

_X = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_BUILT_IN = {"9": "0%", "10": "0.00%"}
# K0+000, "桩号"0"+"000.00; 0.0"m"; 0"级"; "C"0
_A_CHAINAGE, _A_UNIT = (
    re.compile(r"([^#0]*)[#0]+\+000(?:\.[#0]+)?"),
    re.compile(r"([A-Za-z]?)[#0,.]+ ?([^\W\d_][\w³²]*)?"),
)
_A_FILLED_CELL = re.compile(rb'<(?:\w{1,9}:)?c (?:[^<>]{0,99} )?r="([A-Z]{1,9})(\d{1,12})"[^<>]*+(?<!/)>')
_AN_UNWORKED_FORMULA = re.compile(rb'(?<!t="str")><f>[^<]*+</f>(?:<v ?/>|<v></v>)?</c>')


def shown(number: str, pattern: str) -> str | None:
    """With every digit that is stored. None if the pattern adds nothing to the meaning.

    >>> shown("0.05", "0.0%"), shown("15040.5", '"K"0"+"000'), shown("3", '0"级"'), shown("3", "0.00")
    ('5%', 'K15+040.5', '3级', None)
    """
    first, value = pattern.partition(";")[0][:60], Decimal(f"{float(number):.15g}")
    bare = re.sub(r'_.|\[.*?\]|["\\]', "", first).strip()
    if bare.endswith("%"):
        is_literal = first.endswith(('%"', "\\%"))
        return f"{(value if is_literal else value * 100).normalize():f}%"
    if (chainage := _A_CHAINAGE.fullmatch(bare)) and value >= 0:
        whole, _, decimals = f"{value % 1000:f}".partition(".")
        return f"{chainage[1]}{value // 1000:f}+{whole:0>3}.{decimals}".rstrip(".")
    unit = _A_UNIT.fullmatch(bare) if re.search(r'["\\]', first) and not re.search("[,.][万千]|,$", bare) else None
    return f"{unit[1]}{value:f}{unit[2] or ''}" if unit and (unit[1] or unit[2]) else None


def _patterns(package: zipfile.ZipFile) -> dict[str, str]:
    """By a style's number, for those styles that matter."""
    if "xl/styles.xml" not in package.namelist():
        return {}
    styles = packages.parsed(packages.part_of(package, "xl/styles.xml"))
    codes = _BUILT_IN | {own.get("numFmtId", ""): own.get("formatCode", "") for own in styles.iter(f"{_X}numFmt")}
    used = (codes.get(own.get("numFmtId", ""), "") for own in styles.iterfind(f"{_X}cellXfs/{_X}xf"))
    return {str(number): code for number, code in enumerate(used) if shown("1", code)}


def _check_extent(xml: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far away would take all the memory."""
    places = _A_FILLED_CELL.findall(xml)
    widest = max(((len(letters), letters) for letters, _ in places), default=(0, b""))[1]
    columns = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(widest)))
    check_size(max(len(places), columns * max((int(row) for _, row in places), default=0) // 10))


def _rewritten(xml: bytes, patterns: dict[str, str]) -> bytes:
    root = packages.parsed(xml)
    for mark in root.iter(f"{_X}vertAlign"):
        for run in mark.iterancestors(f"{_X}r") if mark.get("val") == "superscript" else ():
            for text in run.iter(f"{_X}t"):
                text.text = (text.text or "").translate(SUPERSCRIPTS)
    for cell in root.iter(f"{_X}c"):
        pattern, value = patterns.get(cell.get("s", "")), cell.find(f"{_X}v")
        if pattern and cell.get("t", "n") == "n" and value is not None and value.text:
            cell.set("t", "str")
            value.text = shown(value.text, pattern) or value.text
    return etree.tostring(root)


def as_shown(content: bytes, outline: Outline) -> bytes:
    """An .xlsx file, with such cells turned into their text."""
    with packages.opened(content, "Excel") as package:
        patterns, changed = _patterns(package), {}
        for name in (own for own in package.namelist() if re.search(r"(?:sheets/[^/]*|strings)\.xml$", own.lower())):
            _check_extent(xml := packages.part_of(package, name))
            if _AN_UNWORKED_FORMULA.search(xml):
                outline.notice("unworked_formulas")
            styles = {own.decode() for own in re.findall(rb' s="(\d+)"', xml)} if patterns else set()
            if b"superscript" in xml or styles & patterns.keys():
                changed[name] = _rewritten(xml, patterns)
        return packages.rezipped(package, changed) if changed else content
