"""A page's letters and lines, as PDFium finds them."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from ctypes import c_double, c_float, c_int
from itertools import pairwise
from typing import Any, NamedTuple
from unicodedata import normalize

import pypdfium2 as pdfium
from pypdfium2 import raw

from headworks.documents.pdf.page import Glyph, Page, Rule

Point = tuple[float, float]
_THICKEST_RULE, _MOST_SEGMENTS, _DEEPEST_FORM = 3.2, 5000, 8
FEW_LETTERS, _MANY_CURVES = 100, 50
# A picture with this caption is no scan.
_A_FIGURE = re.compile(r"(?:图|Fig\.|Figure) ?\d")


class _Letter(NamedTuple):
    text: str
    origin: Point
    corners: tuple[Point, Point]
    size: float
    degrees: int


def _letters(page: Any) -> Iterator[_Letter]:
    text, box, matrix, x, y = page.get_textpage(), raw.FS_RECTF(), raw.FS_MATRIX(), c_double(), c_double()
    for index in range(text.count_chars()):
        if raw.FPDFText_IsGenerated(own := text.raw, index):
            continue
        code = raw.FPDFText_GetUnicode(own, index)
        raw.FPDFText_GetLooseCharBox(own, index, box)
        raw.FPDFText_GetCharOrigin(own, index, x, y)
        raw.FPDFText_GetMatrix(own, index, matrix)
        # 2 is PDFium's mark for a hyphen that ends a line.
        letter = "-" if code == 2 else chr(code) if 32 <= code < 0xD800 or 0xF900 <= code < 0x110000 else "\ufffd"
        # Fonts map 水 to the radical that looks like it, and fi to one sign.
        letter = normalize("NFKC", letter) if 0x2E80 <= code < 0x2FE0 or 0xF900 <= code < 0xFB07 else letter
        scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
        size, degrees = raw.FPDFText_GetFontSize(own, index) * scale, math.degrees(math.atan2(matrix.b, matrix.a))
        if size > 1 and math.isfinite(size + box.left + box.right + box.top + box.bottom + x.value + y.value):
            corners = (box.left, box.bottom), (box.right, box.top)
            yield _Letter(letter, (x.value, y.value), corners, size, round(degrees) % 360)


def _upright(box: tuple[float, ...], degrees: int) -> Callable[[Point], Point]:
    """From the file's coordinates to those of a reader who has turned the page until its text is level."""
    left, bottom, right, top = box
    turns: dict[int, Callable[[Point], Point]] = {
        90: lambda p: (p[1] - bottom, p[0] - left),
        180: lambda p: (right - p[0], p[1] - bottom),
        270: lambda p: (top - p[1], right - p[0]),
    }
    return turns.get(degrees, lambda p: (p[0] - left, top - p[1]))


def _objects(page: Any, form: Any = None, outer: Any = None, depth: int = 0) -> Iterator[tuple[int, Any, Any]]:
    """Each with its type, and the matrix that puts it on the page."""
    count, get = (
        (raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject)
        if form
        else (raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject)
    )
    for index in range(count(form or page.raw)):
        kind = raw.FPDFPageObj_GetType(own := get(form or page.raw, index))
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            yield kind, own, None
            continue
        raw.FPDFPageObj_GetMatrix(own, found := raw.FS_MATRIX())
        matrix = pdfium.PdfMatrix.from_raw(found)
        matrix = matrix.multiply(outer) if outer else matrix
        yield from (
            _objects(page, own, matrix, depth + 1)
            if kind == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST_FORM
            else [(kind, own, matrix)]
        )


def _strokes(path: Any, matrix: Any) -> list[list[Point]] | None:
    """Each run of straight lines; None for a path with curves."""
    runs: list[list[Point]] = []
    x, y = c_float(), c_float()
    for index in range(min(raw.FPDFPath_CountSegments(path), _MOST_SEGMENTS)):
        kind = raw.FPDFPathSegment_GetType(segment := raw.FPDFPath_GetPathSegment(path, index))
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return None
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        runs += [[]] if kind == raw.FPDF_SEGMENT_MOVETO or not runs else []
        runs[-1].append(matrix.on_point(x.value, y.value))
    return runs


def _add_rules(page: Page, points: list[Point], is_stroked: bool) -> None:
    """A rule is a stroke, or a filled shape that is thin."""
    for part in pairwise(points) if is_stroked else [tuple(points)]:
        xs, ys = sorted(x for x, _ in part), sorted(y for _, y in part)
        wide, tall = xs[-1] - xs[0], ys[-1] - ys[0]
        if tall <= _THICKEST_RULE < wide < 1e5:
            page.levels.append(Rule((ys[0] + ys[-1]) / 2, xs[0], xs[-1]))
        elif wide <= _THICKEST_RULE < tall < 1e5:
            page.uprights.append(Rule((xs[0] + xs[-1]) / 2, ys[0], ys[-1]))


def drawn(source: Any, number: int) -> Page:
    letters, box = list(_letters(source)), source.get_bbox()
    ways = Counter(round(own.degrees / 90) % 4 * 90 for own in letters if (own.degrees + 5) % 90 <= 10)
    degrees = max(ways, key=ways.__getitem__, default=0)
    place, (width, height) = _upright(box, degrees), (box[2] - box[0], box[3] - box[1])
    page = Page(number, *((height, width) if degrees % 180 else (width, height)))
    # Slanting text is a watermark.
    for letter in (own for own in letters if (own.degrees + 5) % 90 <= 10):
        (x0, y0), (x1, y1) = map(place, letter.corners)
        is_level = (letter.degrees - degrees + 5) % 360 <= 10
        base = place(letter.origin)[1] if is_level else (y0 + y1) / 2 + 0.35 * letter.size
        page.glyphs.append(Glyph(letter.text, min(x0, x1), max(x0, x1), base, letter.size))
    pictured, curves, shown, mode, is_stroked = 0.0, 0, Counter[bool](), c_int(), c_int()
    for kind, own, matrix in _objects(source):
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            shown[raw.FPDFTextObj_GetTextRenderMode(own) != raw.FPDF_TEXTRENDERMODE_INVISIBLE] += 1
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            pictured += abs(matrix.a * matrix.d - matrix.b * matrix.c) / (width * height or 1)
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            raw.FPDFPath_GetDrawMode(own, mode, is_stroked)
            curves += (runs := _strokes(own, matrix)) is None
            for run in runs or ():
                _add_rules(page, list(map(place, run)), bool(is_stroked.value))
    # A font with no map to Unicode gives only nonsense, and text may have been turned into outlines.
    if 4 * sum(glyph.text == "\ufffd" for glyph in page.glyphs) > len(page.glyphs):
        page.glyphs, page.is_scan = [], True
    has_little_text = len(page.glyphs) < FEW_LETTERS and not _A_FIGURE.search("".join(g.text for g in page.glyphs))
    page.is_scan |= pictured > 0.3 and (has_little_text or shown[False] > shown[True])
    page.is_scan |= curves > _MANY_CURVES and has_little_text
    return page
