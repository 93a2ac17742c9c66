"""What has been added to a page since it was printed: typed text, filled fields, strikings-out and comments."""

from collections.abc import Callable
from ctypes import POINTER, c_ushort, cast, create_string_buffer
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pypdfium2 import raw

from headworks.documents.marks import PICTURE
from headworks.documents.pdf.letters import Area, Letter, Run
from headworks.documents.pdf.lines import is_wide

_STRIKING = (raw.FPDF_ANNOT_STRIKEOUT, raw.FPDF_ANNOT_REDACT)
_PICTURED = (raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_FILEATTACHMENT, raw.FPDF_ANNOT_CARET)
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_USUAL_SIZE = 10.5


@dataclass
class Annotations:
    letters: list[Letter] = field(default_factory=list)
    struck: list[Area] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)


def _string(get: Callable[[Any, int], int]) -> str:
    """PDFium is first asked for the length."""
    buffer = create_string_buffer(max(get(None, 0), 2))
    get(cast(buffer, POINTER(c_ushort)), len(buffer))
    return buffer.raw[:-2].decode("utf-16-le", "replace").strip()


def _laid_out(text: str, area: Area) -> list[Letter]:
    """Return a text as letters on one line through the middle of an area, narrowed if need be to fit it."""
    left, bottom, right, top = area
    size, widths = min(_USUAL_SIZE, max(top - bottom, 2)), [1 if is_wide(letter) else 0.5 for letter in text]
    unit, base, letters, run = (
        min(size, (right - left) / (sum(widths) or 1)),
        (bottom + top) / 2 - 0.35 * size,
        [],
        Run(),
    )
    for letter, width in zip(text, widths, strict=True):
        own = left, base, left + width * unit, base + 0.7 * size
        letters.append(Letter(letter, (left, base), own, own, size, 0, run))
        left += width * unit
    return letters


def _stroked_areas(annotation: Any) -> list[Area]:
    areas = []
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, own := raw.FS_QUADPOINTSF())
        xs, ys = (own.x1, own.x2, own.x3, own.x4), (own.y1, own.y2, own.y3, own.y4)
        areas.append((min(xs), min(ys), max(xs), max(ys)))
    return areas


def _filled(form: Any, widget: Any) -> str:
    if form and raw.FPDFAnnot_GetFormFieldType(form, widget) in _TICKED:
        return "☑" if raw.FPDFAnnot_IsChecked(form, widget) else "☐"
    own = _string(partial(raw.FPDFAnnot_GetStringValue, widget, b"V"))
    return own or (_string(partial(raw.FPDFAnnot_GetFormFieldValue, form, widget)) if form else "")


def _add(annotation: Any, page: Any, found: Annotations) -> None:
    kind, words = (
        raw.FPDFAnnot_GetSubtype(annotation),
        _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")),
    )
    raw.FPDFAnnot_GetRect(annotation, box := raw.FS_RECTF())
    area = min(box.left, box.right), min(box.bottom, box.top), max(box.left, box.right), max(box.bottom, box.top)
    if kind == raw.FPDF_ANNOT_WIDGET:
        words = _filled(page.formenv and page.formenv.raw, annotation)
    if raw.FPDFAnnot_GetFlags(annotation) & (raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW):
        found.hidden.append(words)
    elif kind in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT):
        found.letters += _laid_out(" ".join(words.split()), area)
    elif kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
        found.comments.append(words)
        found.struck += _stroked_areas(annotation) or [area] if kind in _STRIKING else []
        found.letters += _laid_out(PICTURE, area) if kind in _PICTURED else []


def annotations_of(page: Any) -> Annotations:
    found = Annotations()
    for index in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        if annotation := raw.FPDFPage_GetAnnot(page.raw, index):
            _add(annotation, page, found)
            raw.FPDFPage_CloseAnnot(annotation)
    return found
