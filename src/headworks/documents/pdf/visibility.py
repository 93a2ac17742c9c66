"""Which of a page's letters a person sees as its text.

A file has many ways to hide a letter: off the page, on a layer that is off, in white, under a box. So the page is
drawn with its text and without it, and a letter that changes nothing is hidden.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import raw

from headworks.documents.pdf.letters import Area, Letter, Run, is_within

_PIXELS_A_POINT, _LONGEST_SIDE = 2.0, 2400
# A letter's contrast is the most that it changes a pixel, of 255. Mid grey on white has 127.
_LEAST_TRACE, _FAINT, _PALE = 12, 90, 150
# Each of these takes two more drawings.
_MOST_OVERLAPS = 200
_MOST_COVERED_STRETCHES, _SMALLEST_PAGE = 2, 20
_Style = tuple[int, tuple[int, ...]]


class Sorted(NamedTuple):
    shown: list[Letter]
    hidden: list[Letter]
    watermark: list[Letter]


class _Canvas:
    """A part of an unturned page, as pixels."""

    def __init__(self, page: Any, area: Area, scale: float) -> None:
        self._page, self._area, self._scale = page, area, scale

    def _drawn(self) -> Any:
        left, bottom, right, top = self._page.get_bbox()
        margins = self._area[0] - left, self._area[1] - bottom, right - self._area[2], top - self._area[3]
        bitmap = self._page.render(scale=self._scale, crop=margins, grayscale=True, may_draw_forms=False)
        return bitmap.to_numpy().reshape(bitmap.height, bitmap.width).copy()

    def change_by(self, runs: Iterable[Run]) -> Any:
        """Return how much some runs change each pixel."""
        handles, with_them = [run.handle for run in runs], self._drawn()
        for handle in handles:
            raw.FPDFPageObj_SetIsActive(handle, False)
        without = self._drawn()
        for handle in handles:
            raw.FPDFPageObj_SetIsActive(handle, True)
        return np.maximum(with_them, without) - np.minimum(with_them, without)

    def pixels_of(self, letter: Letter) -> tuple[slice, slice]:
        """The outermost columns are left out, since a neighbour's ink may reach them."""
        (left, bottom, right, top), (origin, _, _, head), scale = letter.ink, self._area, self._scale
        start, end = math.floor((left - origin) * scale), math.ceil((right - origin) * scale)
        inset = 1 if end - start > 6 else -1
        rows = slice(max(math.floor((head - top) * scale) - 1, 0), max(math.ceil((head - bottom) * scale) + 1, 0))
        return rows, slice(max(start + inset, 0), max(end - inset, 0))


def _twins(letters: Sequence[Letter]) -> dict[Letter, Letter]:
    """Return the letters that are drawn twice at one place, as bold ones may be. Each leads to the first drawing."""
    by_place: dict[tuple[str, int, float, float], Letter] = {}
    twins: dict[Letter, Letter] = {}
    for letter in letters:
        # A place is looked for in two grids, in case it falls on a line of one.
        places = [
            (letter.text, shift, (letter.origin[0] + shift) // 4, (letter.origin[1] + shift) // 4) for shift in (0, 2)
        ]
        first = by_place.get(places[0]) or by_place.get(places[1])
        if first and first.run is not letter.run and math.dist(first.origin, letter.origin) < 0.1 * letter.size:
            twins |= {letter: first, first: first}
        else:
            by_place |= dict.fromkeys(places, letter)
    return twins


def _overlapping(places: dict[Letter, tuple[slice, slice]], shape: tuple[int, int]) -> set[tuple[Run, Run]]:
    """Return the runs of which one has the middle of a letter where the other has ink. The largest lie lowest."""
    pairs, owners = set(), np.zeros(shape, np.int32)
    letters = sorted(places, key=lambda letter: letter.size, reverse=True)
    for number, letter in enumerate(letters, 1):
        rows, columns = places[letter]
        middle = (
            min((rows.start + rows.stop) // 2, shape[0] - 1),
            min((columns.start + columns.stop) // 2, shape[1] - 1),
        )
        if (other := owners.item(middle)) and letters[other - 1].run is not letter.run:
            pairs.add((letters[other - 1].run, letter.run))
        owners[rows, columns] = number
    return pairs


def _contrasts(
    page: Any, letters: Sequence[Letter], twins: dict[Letter, Letter]
) -> tuple[dict[Letter, int], set[tuple[Run, Run]]]:
    """Return each letter's contrast, and the runs that overlap. Those are drawn one by one, to tell whose ink it is."""
    box = page.get_bbox()
    scale = min(_PIXELS_A_POINT, _LONGEST_SIDE / max(box[2] - box[0], box[3] - box[1]))
    by_run: dict[Run, list[Letter]] = defaultdict(list)
    for letter in letters:
        by_run[letter.run].append(letter)
    change = (canvas := _Canvas(page, box, scale)).change_by(by_run)
    places = {letter: canvas.pixels_of(letter) for letter in letters}
    contrasts = {letter: int(change[place].max(initial=0)) for letter, place in places.items()}
    pairs = _overlapping({letter: place for letter, place in places.items() if letter not in twins}, change.shape)
    entangled = {run for pair in pairs for run in pair}
    for run in [run for run in by_run if run in entangled][:_MOST_OVERLAPS]:
        left, bottom, right, top = zip(*(letter.ink for letter in by_run[run]), strict=True)
        near = (
            max(min(left) - 9, box[0]),
            max(min(bottom) - 9, box[1]),
            min(max(right) + 9, box[2]),
            min(max(top) + 9, box[3]),
        )
        change = (canvas := _Canvas(page, near, scale)).change_by([run])
        contrasts |= {
            letter: int(change[canvas.pixels_of(letter)].max(initial=0))
            for letter in by_run[run]
            if letter not in twins
        }
    return contrasts, pairs


def _can_be_drawn(letter: Letter) -> bool:
    """A letter also leaves no trace if its font is neither in the file nor on this computer."""
    font = raw.FPDFTextObj_GetFont(letter.run.handle)
    if raw.FPDFTextObj_GetTextRenderMode(letter.run.handle) == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
        return True
    has_strokes = letter.ink[0] < letter.ink[2] and letter.ink[1] < letter.ink[3]
    return has_strokes and bool(
        raw.FPDFFont_GetIsEmbedded(font) or raw.FPDFFont_GetGlyphPath(font, ord(letter.text[0]), 10.0)
    )


def _style(letter: Letter) -> _Style:
    return round(letter.size), letter.run.colour


def _watermark_styles(contrasts: dict[Letter, int], pairs: set[tuple[Run, Run]]) -> set[_Style]:
    """A watermark lies across the text and is paler or far larger; or it is faint, and large or tiled."""
    strongest, styles = dict[_Style, int](), {letter.run: _style(letter) for letter in contrasts}
    for letter, contrast in contrasts.items():
        strongest[_style(letter)] = max(strongest.get(_style(letter), 0), contrast)
    strong = Counter(_style(letter) for letter in contrasts if strongest[_style(letter)] >= _PALE)
    if not strong:
        return set()
    usual_size = strong.most_common(1)[0][0][0]
    met = [
        (styles[one], styles[other])
        for pair in pairs
        if set(pair) <= styles.keys()
        for one, other in (pair, pair[::-1])
    ]
    crossing = {one for one, other in met if other in strong and (one not in strong or one[0] >= 2 * other[0])}
    faint: dict[_Style, str] = defaultdict(str)
    for letter in (own for own in contrasts if strongest[_style(own)] < _FAINT and own.text.isalnum()):
        faint[_style(letter)] += letter.text
    tiled = {style for style, text in faint.items() if len(text) >= 6 and text.count(text[: len(text) // 3]) >= 3}
    large = {style for style in strongest if style not in strong and style[0] >= 2.5 * usual_size}
    return crossing | tiled | large | {style for style in faint if style[0] >= 1.4 * usual_size}


def _traceless(contrasts: dict[Letter, int]) -> Iterator[Letter]:
    """A line that its cell cuts along its length loses its small letters and its points, and is read all the same."""
    for _, letters in groupby(contrasts, key=lambda letter: letter.run):
        stretches = [
            (is_gone, list(own)) for is_gone, own in groupby(letters, lambda own: contrasts[own] < _LEAST_TRACE)
        ]
        gone = [own for is_gone, own in stretches if is_gone]
        if len(gone) <= _MOST_COVERED_STRETCHES:
            worded = (own for own in gone if len(stretches) == 1 or any(letter.text.isalnum() for letter in own))
            yield from filter(_can_be_drawn, chain.from_iterable(worded))


def sorted_out(page: Any, letters: Sequence[Letter]) -> Sorted:
    """A space goes with the letter before it."""
    box, turn = page.get_bbox(), page.get_rotation()
    inked = [own for own in letters if own.text.strip() and own.size > 1 and is_within(own.centre, box)]
    twins, is_a_page = _twins(inked), min(box[2] - box[0], box[3] - box[1]) > _SMALLEST_PAGE
    page.set_rotation(0)
    contrasts, pairs = _contrasts(page, inked, twins) if inked and is_a_page else ({}, set())
    page.set_rotation(turn)
    traceless = set(_traceless(contrasts))
    watermarks = _watermark_styles({own: value for own, value in contrasts.items() if value >= _LEAST_TRACE}, pairs)
    found = Sorted([], [], [])
    last, group = None, found.shown
    for letter in letters:
        if twins.get(letter, letter) is not letter:
            group = []
        elif letter in traceless or letter.size <= 1 or not is_within(letter.centre, box):
            group = found.hidden
        elif letter.text.strip() or letter.run is not last:
            group = found.watermark if letter.way is None or _style(letter) in watermarks else found.shown
        last = letter.run
        group.append(letter)
    return found
