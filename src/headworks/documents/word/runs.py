"""What a run's looks do to its text: they may withdraw it, hide it, raise it, or draw it as other signs."""

import re
from collections.abc import Iterator
from functools import cache

from lxml import etree

from headworks.documents import symbols
from headworks.documents.marks import mark
from headworks.documents.notices import LeftOut
from headworks.documents.word.fields import SILENT
from headworks.documents.word.names import (
    OFF,
    TBL,
    TC,
    VAL,
    Element,
    M,
    P,
    R,
    T,
    W,
    around,
    new_text,
    text_of,
    value_of,
)
from headworks.documents.word.objects import lettering
from headworks.documents.word.styles import Styles
from headworks.text.formulas import SUPERSCRIPTS, lowered

_SWITCHES: dict[str, LeftOut] = {"vanish": "hidden", "strike": "struck", "dstrike": "struck"}
_TELLING = (*_SWITCHES, "vertAlign", "position", "rFonts", "color")
_USES_OF_A_STYLE = (f"{W}rStyle", f"{W}pStyle")
_NO_SHADE = ("", "AUTO", "FFFFFF")
_LEAST_RISE_IN_HALF_POINTS = 4


def _runs(body: Element, styles: Styles) -> Iterator[Element]:
    """Yield those that may have such looks, of their own or by a style. Most runs have none."""

    @cache
    def is_telling(use: str, name: str | None) -> bool:
        looks = _TELLING if use == f"{W}rStyle" else _SWITCHES
        return any(styles.says(name, "rPr", look) is not None for look in looks)

    for setting in body.iter(*_USES_OF_A_STYLE, *(W + look for look in _TELLING)):
        if setting.tag in _USES_OF_A_STYLE and not is_telling(setting.tag, setting.get(VAL)):
            continue
        holder = around(setting, R, f"{M}r", P)
        if holder is not None and holder.tag != P:
            yield holder
        elif holder is not None and setting.tag == f"{W}pStyle":
            yield from holder.iter(R, f"{M}r")


def _paragraph_style(run: Element) -> str | None:
    """A paragraph's settings stand first in it, so its runs need not be searched."""
    paragraph = around(run, P)
    return None if paragraph is None else value_of(paragraph[0], "pStyle")


def _is_on(run: Element, switch: str, styles: Styles) -> bool:
    """A run's own setting wins. A character style that repeats its paragraph's style turns the switch off again."""
    if (own := value_of(run, "rPr", switch)) is not None:
        return own not in OFF
    names = value_of(run, "rPr", "rStyle"), _paragraph_style(run)
    by_character, by_paragraph = (styles.says(name, "rPr", switch) not in (None, *OFF) for name in names)
    return by_character != by_paragraph


def _is_white_on_white(run: Element, styles: Styles) -> bool:
    style = value_of(run, "rPr", "rStyle")
    colour = value_of(run, "rPr", "color") or styles.says(style, "rPr", "color") or ""
    if colour.upper() != "FFFFFF" or around(run, f"{W}txbxContent") is not None:
        return False
    paragraph, cell, table = (around(run, tag) for tag in (P, TC, TBL))
    # The settings of each stand first in it.
    settings = [own[0] for own in (run, paragraph, cell, table) if own is not None]
    shades = [*(shade for own in settings for shade in own.iterchildren(f"{W}shd")), *styles.settings(style, "shd")]
    for name in (_paragraph_style(run), value_of(None if table is None else table[0], "tblStyle")):
        shades += styles.settings(name, "shd")
    is_shaded = any(own.get(f"{W}fill", "").upper() not in _NO_SHADE or own.get(VAL) == "solid" for own in shades)
    return not is_shaded and run.getroottree().getroot()[0].tag != f"{W}background"


def _why_left_out(run: Element, styles: Styles) -> LeftOut | None:
    found = next((kind for switch, kind in _SWITCHES.items() if _is_on(run, switch, styles)), None)
    return found or ("hidden" if _is_white_on_white(run, styles) else None)


def _is_raised(run: Element, styles: Styles) -> bool:
    own = value_of(run, "rPr", "vertAlign") or styles.says(value_of(run, "rPr", "rStyle"), "rPr", "vertAlign")
    if own == "superscript":
        return True
    # Whole lines are often lifted to sit level with a formula.
    rise, before = value_of(run, "rPr", "position") or "", next(run.itersiblings(R, preceding=True), None)
    is_lifted = rise.isdecimal() and int(rise) >= _LEAST_RISE_IN_HALF_POINTS
    is_alone = before is not None and value_of(before, "rPr", "position") != rise
    return is_lifted and is_alone and re.fullmatch(r"-?\d{1,2}", text_of(run)) is not None


def _font(run: Element, styles: Styles) -> str:
    chosen = (*run.iterfind(f"{W}rPr/{W}rFonts"), *styles.settings(value_of(run, "rPr", "rStyle"), "rFonts"))
    return next((name for own in chosen for kind in ("ascii", "hAnsi") if (name := own.get(W + kind))), "")


def _write_signs(body: Element) -> None:
    for sign in list(body.iter(f"{W}sym")):
        letter, font = chr(int(sign.get(f"{W}char", "FFFD"), 16)), sign.get(f"{W}font", "")
        sign.tag, sign.text = T, symbols.as_drawn(letter, font)


def apply_looks(body: Element, styles: Styles) -> None:
    _write_signs(body)
    for run in list(dict.fromkeys(_runs(body, styles))):
        font, is_raised = _font(run, styles), _is_raised(run, styles)
        for text in run.iterchildren(T):
            drawn = symbols.as_drawn(text.text or "", font)
            # This keeps 10⁴ from reading as 104.
            text.text = drawn.translate(SUPERSCRIPTS) if is_raised else drawn
            if value_of(run, "rPr", "vertAlign") == "subscript" and (before := run.getprevious()) is not None:
                text.text = lowered(text_of(before), drawn)
        if kind := _why_left_out(run, styles):
            codes = (own.text for own in run.iter(f"{W}instrText") if own.text and not SILENT.match(own.text.strip()))
            words = " ".join(filter(None, (text_of(run), lettering(run), *codes)))
            # A field's marks stay, so that its start and its end still pair off.
            run[:] = [new_text(mark(kind, words)), *run.iterchildren(f"{W}fldChar")]
    for hidden in body.iter(f"{W}vanish"):
        # Word gives no number to a hidden paragraph.
        if (settings := around(hidden, f"{W}pPr")) is not None and hidden.get(VAL) not in OFF:
            etree.strip_elements(settings, f"{W}numPr")
