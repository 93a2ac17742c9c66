"""A scanned page's letters and lines, by OCR."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import cv2
import numpy as np
from rapidocr import RapidOCR

from headworks.documents.pdf.lines import is_wide
from headworks.documents.pdf.page import Glyph, Page, Rule

_LONGER_SIDE, _SHORTEST_RULE_IN_POINTS, _STEEPEST_DEGREES = 2000, 15, 4


@cache
def _engine() -> Any:
    """Its models come with its package."""
    return RapidOCR(
        params={"Global.log_level": "critical", "Global.use_cls": False, "Global.max_side_len": _LONGER_SIDE}
    )


def _ink(image: Any) -> Any:
    return cv2.adaptiveThreshold(image, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 31, 20)


def _turned(image: Any, degrees: float, paper: int) -> Any:
    height, width = image.shape
    turning = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    return cv2.warpAffine(image, turning, (width, height), borderValue=(paper,))


def _straightened(image: Any) -> Any:
    """Ink gathers in the fewest rows when the lines are level."""
    small = cv2.resize(_ink(image), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    angles = sorted((n / 10 for n in range(-10 * _STEEPEST_DEGREES, 10 * _STEEPEST_DEGREES + 1)), key=abs)
    return _turned(image, max(angles, key=lambda own: np.diff(_turned(small, own, 0).mean(axis=1)).var()), 255)


def _rules(ink: Any, scale: float) -> Iterator[Rule]:
    """The level ones; for the upright ones, the picture is given transposed."""
    stroke = np.ones((1, round(_SHORTEST_RULE_IN_POINTS * scale)), np.uint8)
    long = cv2.morphologyEx(np.ascontiguousarray(ink), cv2.MORPH_OPEN, stroke)
    for left, top, width, height, area in cv2.connectedComponentsWithStats(long)[2][1:].tolist():
        if area / width < 3 * scale:
            yield Rule((top + height / 2) / scale, left / scale, (left + width) / scale)


def _glyphs(image: Any, scale: float) -> Iterator[Glyph]:
    """The engine places letters only roughly, so a run of them is spread evenly over its stretch."""
    read = _engine()(image)
    for text, box in zip(getattr(read, "txts", None) or (), () if read.boxes is None else read.boxes, strict=True):
        (left, top), (right, foot) = (np.min(box, axis=0) / scale).tolist(), (np.max(box, axis=0) / scale).tolist()
        widths, edge = [1 if is_wide(letter) else 0.5 for letter in text], min(0.15 * (foot - top), (right - left) / 4)
        unit, left = (right - left - 2 * edge) / (sum(widths) or 1), left + edge
        for letter, width in zip(text, widths, strict=True):
            yield Glyph(letter, left, left := left + width * unit, (top + foot) / 2, unit if is_wide(letter) else 0)


def scanned(source: Any, number: int) -> Page:
    width, height = source.get_size()
    scale = _LONGER_SIDE / max(width, height)
    image = _straightened(source.render(scale=scale, grayscale=True).to_numpy().squeeze())
    ink, glyphs = _ink(image), list(_glyphs(image, scale))
    # Sizes that are guessed would only make false headings.
    sizes = [g.size for g in glyphs if g.size] or [2 * (g.right - g.left) for g in glyphs] or [0]
    size = float(np.median(sizes))
    glyphs = [glyph._replace(base=glyph.base + 0.35 * size, size=size) for glyph in glyphs]
    return Page(number, width, height, glyphs, list(_rules(ink, scale)), list(_rules(ink.T, scale)), is_scan=True)
