"""A page's letters, lines and pictures, as a person who reads it has them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from ctypes import c_float, c_int
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from headworks.documents.marks import PICTURE, may_be_a_logo
from headworks.documents.notices import GAP
from headworks.documents.pdf.annotations import annotations_of
from headworks.documents.pdf.grid import table_areas
from headworks.documents.pdf.letters import Area, Letter, Point, Run, is_within, letters_of
from headworks.documents.pdf.lines import is_wide
from headworks.documents.pdf.page import Glyph, Page, Rule
from headworks.documents.pdf.strokes import apply_strokes
from headworks.documents.pdf.visibility import sorted_out

_THICKEST_RULE, _MOST_SEGMENTS, _DEEPEST_FORM = 3.2, 5000, 8
FEW_LETTERS, _MANY_CURVES = 100, 50
_SMALLEST_PICTURE, _LETTERS_ON_A_BACKGROUND, _MOST_PICTURES = 5, 10, 200
_FEWEST_DOWNWARDS = 10
# A picture with this caption is no scan.
_A_FIGURE = re.compile(r"(?:图|Fig\.|Figure) ?\d")


@dataclass
class _Shapes:
    """A page's straight lines, each with whether it is stroked; its pictures; and how many curves it has."""

    lines: list[tuple[list[Point], bool]] = field(default_factory=list)
    pictures: list[Area] = field(default_factory=list)
    curves: int = 0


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


def _shapes(source: Any) -> _Shapes:
    shapes, mode, is_stroked = _Shapes(), c_int(), c_int()
    for kind, own, matrix in _objects(source):
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            shapes.pictures.append(matrix.on_rect(0, 0, 1, 1))
        elif kind == raw.FPDF_PAGEOBJ_PATH and (runs := _strokes(own, matrix)) is None:
            shapes.curves += 1
        elif kind == raw.FPDF_PAGEOBJ_PATH and runs:
            raw.FPDFPath_GetDrawMode(own, mode, is_stroked)
            shapes.lines += [(run, bool(is_stroked.value)) for run in runs]
    return shapes


def _size(area: Area) -> float:
    return (area[2] - area[0]) * (area[3] - area[1])


def _main_way(letters: Iterable[Letter]) -> int:
    ways = Counter(own.way for own in letters if own.way is not None)
    return max(ways, key=ways.__getitem__, default=0)


def _as_letters(pictures: Sequence[Area], letters: Sequence[Letter]) -> Iterator[Letter]:
    """Yield each picture as a letter, so that it finds its line or its cell. One under the text is a background."""
    size, way = sorted(own.size for own in letters)[len(letters) // 2] if letters else 10, _main_way(letters)
    for area in pictures:
        covered = sum(is_within(own.centre, area) for own in letters)
        if min(area[2] - area[0], area[3] - area[1]) >= _SMALLEST_PICTURE and covered < _LETTERS_ON_A_BACKGROUND:
            yield Letter(PICTURE, ((area[0] + area[2]) / 2, (area[1] + area[3]) / 2), area, area, size, way, Run())


def _page(
    number: int, box: Area, way: int, letters: Iterable[Letter], lines: Iterable[tuple[list[Point], bool]]
) -> Page:
    place, (width, height) = _upright(box, way), (box[2] - box[0], box[3] - box[1])
    page = Page(number, *((height, width) if way % 180 else (width, height)))
    for letter in letters:
        (x0, y0), (x1, y1) = place(letter.area[:2]), place(letter.area[2:])
        is_level = letter.way == way and letter.text != PICTURE
        base = place(letter.origin)[1] if is_level else (y0 + y1) / 2 + 0.35 * letter.size
        page.glyphs.append(Glyph(letter.text, min(x0, x1), max(x0, x1), base, letter.size))
    for points, is_stroked in lines:
        _add_rules(page, list(map(place, points)), is_stroked)
    return page


def _by_way(number: int, box: Area, letters: Sequence[Letter], shapes: _Shapes) -> list[Page]:
    """Return a page for each way that text runs, the upright one first. A table runs as most of its letters do."""
    if len({own.way for own in letters}) < 2:
        return [_page(number, box, _main_way(letters), letters, shapes.lines)]
    tables = [
        (box[0] + left, box[3] - foot, box[0] + right, box[3] - top)
        for left, top, right, foot in table_areas(_page(number, box, 0, (), shapes.lines))
    ]
    ways = {
        area: _main_way(own for own in letters if is_within(own.centre, area)) for area in sorted(tables, key=_size)
    }

    def way_at(point: Point, otherwise: int | None) -> int | None:
        return next((way for area, way in ways.items() if is_within(point, area)), otherwise)

    owned = [(way_at(own.centre, own.way), own) for own in letters]
    return [
        _page(
            number,
            box,
            way,
            [letter for own, letter in owned if own == way],
            [line for line in shapes.lines if way_at(line[0][0], way) == way],
        )
        for way in sorted({way for way, _ in owned if way is not None})
    ]


def _is_written_downwards(page: Page) -> bool:
    wide = [own for own in page.glyphs if is_wide(own.text)]
    down = [a for a, b in pairwise(wide) if abs(a.left - b.left) < a.size / 2 and 0 < b.base - a.base < 1.3 * a.size]
    return len(down) > max(0.7 * len(wide), _FEWEST_DOWNWARDS) and not page.levels


def _words(letters: Sequence[Letter]) -> str:
    """A space stands between letters that are not neighbours."""
    apart = (abs(a.origin[0] - b.origin[0]) + abs(a.origin[1] - b.origin[1]) > 2 * a.size for a, b in pairwise(letters))
    return "".join(
        f" {own.text}" if is_apart else own.text for own, is_apart in zip(letters, (False, *apart), strict=False)
    )


def _is_a_scan(shown: Sequence[Letter], hidden: Sequence[Letter], shapes: _Shapes, box: Area) -> bool:
    """Text may also have been turned into outlines."""
    has_little_text = len(shown) < FEW_LETTERS and not _A_FIGURE.search("".join(own.text for own in shown))
    is_pictured = sum(map(_size, shapes.pictures)) > 0.3 * _size(box)
    if is_pictured and (has_little_text or len(hidden) > len(shown)):
        return True
    return has_little_text and shapes.curves > _MANY_CURVES


def drawn(source: Any, number: int) -> list[Page]:
    """Return the page, as several if its text runs several ways."""
    letters, box, shapes = list(letters_of(source)), source.get_bbox(), _shapes(source)
    # A font with no map to Unicode gives only nonsense.
    if 4 * sum(own.text == GAP for own in letters) > len(letters):
        return [Page(number, source.get_width(), source.get_height(), is_scan=True)]
    shown, hidden, watermark = sorted_out(source, letters)
    if _is_a_scan(shown, hidden, shapes, box):
        read = [own for own in (*shown, *hidden) if is_within(own.centre, box) and own.way is not None and own.size > 1]
        page = _page(number, box, _main_way(read), read, shapes.lines)
        page.is_scan = True
        return [page]
    added = annotations_of(source)
    struck = dict.fromkeys(own for area in added.struck for own in shown if is_within(own.centre, area))
    kept = [own for own in shown if own not in struck] + added.letters
    top = max((own.centre[1] for own in kept), default=box[3]) if number == 1 else box[3]
    logos = [own for own in shapes.pictures if own[1] > top and may_be_a_logo(own[2] - own[0], own[3] - own[1])]
    pictures = [own for own in shapes.pictures[:_MOST_PICTURES] if own not in logos[:1]]
    pages = _by_way(number, box, [*kept, *_as_letters(pictures, kept)], shapes)
    notices = pages[0].notices
    notices += [("figure", "") for _ in logos[:1]]
    notices += [("hidden", _words(hidden)), ("watermark", _words(watermark)), ("struck", _words(list(struck)))]
    notices += [("hidden", words) for words in added.hidden]
    notices += [("comment", words) for words in added.comments]
    for page in pages:
        apply_strokes(page)
        if _is_written_downwards(page):
            page.notices.append(("vertical_writing", "".join(own.text for own in page.glyphs)))
            page.glyphs = []
    return pages
