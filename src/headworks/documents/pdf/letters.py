"""A page's letters as PDFium finds them, in the file's own coordinates."""

import math
from collections.abc import Iterator
from ctypes import addressof, c_double, c_uint, create_string_buffer
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

from pypdfium2 import raw

from headworks.documents import symbols
from headworks.documents.notices import GAP

Point = tuple[float, float]
Area = tuple[float, float, float, float]
"""Left, bottom, right and top."""


@dataclass(frozen=True, eq=False)
class Run:
    """Letters that the file draws together. `handle` is PDFium's, and is None for the text of an annotation."""

    handle: Any = None
    font: str = ""
    colour: tuple[int, ...] = ()


@dataclass(eq=False, slots=True)
class Letter:
    """`area` is the room that it takes in its line, and `ink` that of its strokes.

    `way` is the right angle that it runs at, and is None if it slants.
    """

    text: str
    origin: Point
    area: Area
    ink: Area
    size: float
    way: int | None
    run: Run

    @property
    def centre(self) -> Point:
        return (self.area[0] + self.area[2]) / 2, (self.area[1] + self.area[3]) / 2


def is_within(point: Point, area: Area) -> bool:
    return area[0] <= point[0] <= area[2] and area[1] <= point[1] <= area[3]


def _run(handle: Any) -> Run:
    name, colour = create_string_buffer(128), [c_uint() for _ in range(4)]
    raw.FPDFFont_GetBaseFontName(raw.FPDFTextObj_GetFont(handle), name, len(name))
    raw.FPDFPageObj_GetFillColor(handle, *colour)
    font = name.value.decode("latin-1")
    return Run(handle, font if symbols.is_of_signs(font) else "", tuple(own.value for own in colour))


def _text(code: int, font: str) -> str:
    # 2 is PDFium's mark for a hyphen that ends a line.
    letter = "-" if code == 2 else chr(code) if 32 <= code < 0xD800 or 0xE000 <= code < 0x110000 else GAP
    # Fonts map 水 to the radical that looks like it, and fi to one sign. Formulas have italic letters of their own.
    if 0x2E80 <= code < 0x2FE0 or 0xF900 <= code < 0xFB07 or 0x1D400 <= code < 0x1D800:
        return normalize("NFKC", letter)
    return symbols.as_drawn(letter, font) if font else letter


def letters_of(page: Any) -> Iterator[Letter]:
    text, box, matrix, x, y = page.get_textpage(), raw.FS_RECTF(), raw.FS_MATRIX(), c_double(), c_double()
    (left, right, bottom, top), runs = (c_double() for _ in range(4)), dict[int, Run]()
    for index in range(text.count_chars()):
        if raw.FPDFText_IsGenerated(own := text.raw, index) or not (handle := raw.FPDFText_GetTextObject(own, index)):
            continue
        if (address := addressof(handle.contents)) not in runs:
            runs[address] = _run(handle)
        raw.FPDFText_GetLooseCharBox(own, index, box)
        raw.FPDFText_GetCharBox(own, index, left, right, bottom, top)
        raw.FPDFText_GetCharOrigin(own, index, x, y)
        raw.FPDFText_GetMatrix(own, index, matrix)
        scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
        size, degrees = raw.FPDFText_GetFontSize(own, index) * scale, math.degrees(math.atan2(matrix.b, matrix.a))
        area, ink = (box.left, box.bottom, box.right, box.top), (left.value, bottom.value, right.value, top.value)
        if math.isfinite(size + degrees + sum(area) + sum(ink) + x.value + y.value):
            letter = _text(raw.FPDFText_GetUnicode(own, index), runs[address].font)
            way = round(degrees / 90) % 4 * 90 if (degrees + 5) % 90 <= 10 else None
            yield Letter(letter, (x.value, y.value), area, ink, size, way, runs[address])
