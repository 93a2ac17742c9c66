"""Numbers with spaces or commas in them, as people type them and converters leave them: 1 860, 0. 8, 2,5.

Such a number is spelt plainly where it can be read in only one way. Where it can be read in two, that is said.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from headworks.text.folding import fold
from headworks.text.quantities import CLASSES, IN_LINE, decimal, units

_SPACES = str.maketrans("\u2009\u202f\u2002\u2003\u00ad\u200b\u2060\ufeff’", "    " + "\0" * 4 + "'")
# Every text is tried with this, and few need more.
_MAY_BE_IRREGULAR = re.compile(
    r"\d(?:[^\w.．+\-~～/:×\n]{1,3}[.．]? ?|[.．]\s)\d|[√∛∜¼½¾⅛⅜⅝⅞]|\d ?(?:[mck] m|[MkG] ?P a|[MkG] Pa|k N)"
)
_RUN = re.compile(r"(?<![\d.a-zφϕ+/#×*^])(?<!\d[-:])\d{1,15}(?:(?: ?[.。·] ?|, ?|[ '\0])\d{1,15}){1,15}")
_PLAIN = re.compile(r"\d+(?:\.\d+)*")
_ONE_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_DECIMAL_COMMA = re.compile(r"(?:0|\d{4,}|[1-9]\d{0,2}(?:[. ']\d{3})+),\d+|\d+,(?:\d{1,2}|\d{4,})")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:(?:(?:, ?|[ '])\d{3})+|(?:,\d\d)+,\d{3})(?:\.\d+)?")
_POINTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+")
_AFTER_A_LABEL = re.compile(r"(?:[表图式第§]|table|figure|fig\.|clause|section|no\.) ?\(?$")
_AT_A_START = re.compile(r"(?:^|[\n。;]|注\d?[: ]) *[(\-*•]? *$")
# These words lead to a value, so what follows them is no serial number: 厚度为, 不小于, "is".
_LEADS_TO_A_VALUE = re.compile(
    r"(?:[为是于取约达至到过用计共有了按厚宽高长深度距径量位程重速力率比数积差值移亡置灾=≥≤<>~≈:]"
    r"|\b(?:is|are|was|be|of|at|to|by|than|about|least|most|exceeds?"
    r"|thickness|width|length|depth|height|strength|diameter|spacing)) ?[(-]?$"
)
_AT_AN_END = re.compile(r" ?(?:$|[\n。,;)、]|\.(?!\d)|左右|以[上下内]|时)")
# A unit of these kinds follows small whole numbers, which people list: 3,4级.
_COUNTED = (*CLASSES, "count", "time", "years", "angle")
# More digits than this, with a space among them, are several numbers.
_LONGEST_CUT_NUMBER = 5
_SPACED_UNIT = re.compile(r"(?<=\d)( ?)([mck] m|[mkg] ?p a|[mkg] pa|k n)(?![a-z])")
_ROOT = re.compile(r"(?P<before>[\d.]{0,15}+)(?P<sign>[√∛∜])(?P<number>\d{1,12}(?:\.\d{1,12})?)")
_POWER = re.compile(r"(?<![\da-zα-ωΑ-Ω.])(?!10\^)(?<![×x*]1)\d{1,12}(?:\.\d{1,12})?\^\d{1,3}(?![\d.])")
_MIXED = re.compile(r"(?<![\d.])(?P<whole>\d{1,6})(?: (?P<part>\d/\d\d?)(?![\d.])| ?(?P<sign>[¼½¾⅛⅜⅝⅞]))|[¼½¾⅛⅜⅝⅞]")


class Respelling(NamedTuple):
    """A stretch of a text and its plain spelling, which is None if the stretch can be read in two ways."""

    start: int
    end: int
    plain: str | None


class _Setting(NamedTuple):
    """What stands around a run of digits. `dimension` is that of the unit after it, if one follows."""

    is_a_cell: bool
    is_at_a_start: bool
    is_led_to: bool
    is_english: bool
    is_apart: bool
    is_a_list: bool
    dimension: str
    ends_a_clause: bool

    @property
    def is_measured(self) -> bool:
        return bool(self.dimension) and self.dimension not in _COUNTED

    @property
    def is_one_value(self) -> bool:
        """Whether the words leave room for one value only, as in 厚度为…mm。"""
        return self.is_led_to and self.is_measured and self.ends_a_clause


@cache
def _unit() -> re.Pattern[str]:
    spellings = "|".join(map(re.escape, sorted(units().keys() - {"in", "a"}, key=len, reverse=True)))
    return re.compile(rf"(?: ?~ ?[\d.,]+)? ?[万亿]?({spellings}|[人户名])(?![a-z])")


def _setting(folded: str, start: int, end: int, *, is_in_a_cell: bool) -> _Setting:
    before, unit = folded[max(start - 12, 0) : start], _unit().match(folded, end)
    after = unit.end() if unit else end
    is_first = not before.rpartition("\n")[2].strip("(-+约≈≥≤<>= ")
    is_last = not folded[after : after + 3].partition("\n")[0].strip(") ")
    known = units().get(unit[1]) if unit else None
    is_of_people = unit is not None and unit[1] in "人户名"
    return _Setting(
        is_a_cell=is_in_a_cell and is_first and is_last,
        is_at_a_start=bool(_AT_A_START.search(before)),
        is_led_to=bool(_LEADS_TO_A_VALUE.search(before)),
        is_english=bool(re.search("[a-z]{2} $", before)),
        is_apart=before.endswith(" ") and not before[-2:].isascii(),
        is_a_list=bool(re.search("分别|依次", before) or re.search("respectively", folded[after : after + 16])),
        dimension="people" if is_of_people else known.dimension if known else "",
        ends_a_clause=bool(_AT_AN_END.match(folded, after)),
    )


def _may_be_two(first: str, second: str) -> bool:
    """Return whether two runs of digits are of like size, as the ends of a range or two sizes of bar are."""
    if not (first.isdecimal() and second.isdecimal()) or "0" in (first[0], second[0]):
        return False
    return max(int(first), int(second)) <= 3 * min(int(first), int(second))


def _with_its_point(run: str, setting: _Setting) -> str | None:
    """Close up "0. 8", and read the full stop that a Chinese keyboard types for a point."""
    closed = re.sub(r" ?[.。·] ?", ".", run)
    if closed == run or closed.count(".") > 1:
        return run
    if setting.is_a_cell or setting.is_one_value or re.match(r"0 ?\.", run):
        return closed
    if "." not in run:
        return closed if run[:2] in ("0。", "0·") and setting.is_measured else run
    if " ." in run:
        return closed
    if setting.is_english:
        # A sentence may end in a number, and the next begin with one.
        return None if setting.is_led_to and setting.is_measured else run
    is_a_value = setting.is_measured or (setting.is_led_to and setting.ends_a_clause)
    return closed if is_a_value and not setting.is_at_a_start else run


def _as_thousands(run: str, setting: _Setting, *, is_a_plain_comma: bool) -> str | None:
    first, second = re.split("[, ']+", run)[:2]
    joined = re.sub("[, ']", "", run)
    is_sure = second.startswith("0") or "." in run or len(first) == 1
    if setting.is_a_cell:
        # A converter puts the numbers of two cells in one, as in 576 849.
        if is_sure or is_a_plain_comma or ("," not in run and len(first) < 3):
            return joined
        return run if "," not in run or ", " in run else None
    if second.startswith("0") and (setting.dimension or setting.is_led_to or is_a_plain_comma):
        return joined
    is_of_sizes = setting.dimension in ("length", "pressure") and not setting.is_english
    if not is_sure and (setting.is_a_list or (is_of_sizes and (len(first) == 3 or _may_be_two(first, second)))):
        # 间距为150,200mm lists two sizes.
        return None
    if is_a_plain_comma:
        return joined if setting.is_measured or setting.is_led_to else run
    if setting.is_at_a_start:
        return run
    if "," not in run and setting.is_led_to and setting.ends_a_clause:
        return joined
    if not setting.is_measured:
        return run
    is_set_off = "," not in run and (setting.is_led_to or setting.is_apart)
    return joined if setting.is_one_value or is_set_off else None


def _as_a_decimal(run: str, setting: _Setting, *, is_a_plain_comma: bool, decimal_commas: bool) -> str | None:
    pointed = re.sub("[. ']", "", run).replace(",", ".")
    whole, _, part = pointed.partition(".")
    may_be_two = len(part) > 1 and _may_be_two(whole, part)
    if setting.is_a_cell and whole != "0" and not (decimal_commas and is_a_plain_comma):
        # 10,11 lists two numbers that follow one another, and 16,12 may be two sizes.
        is_a_list = (int(part) == int(whole) + 1 and part[0] != "0") or not is_a_plain_comma
        return run if is_a_list else None if may_be_two else pointed
    if setting.is_a_cell:
        return pointed
    if setting.is_a_list and whole != "0":
        return run
    if re.fullmatch(r"[1-9]\d{0,3},\d{4}", run):
        # 1,2000 may be grouped by myriads.
        return None if is_a_plain_comma and setting.is_measured else run
    if run.startswith("0,") and (setting.is_measured or (setting.is_led_to and setting.ends_a_clause)):
        return pointed
    if setting.is_one_value:
        return pointed if is_a_plain_comma and not may_be_two else None
    if not is_a_plain_comma:
        return run
    if setting.is_measured:
        return pointed if setting.is_english or "." in run else None
    return None if setting.is_led_to and setting.ends_a_clause and not setting.dimension else run


def _without_stray_spaces(run: str, setting: _Setting) -> str | None:
    pieces, joined = run.split(" "), run.replace(" ", "")
    if not _ONE_NUMBER.fullmatch(joined) or ". " in run:
        return run
    if any(piece.startswith("0.") for piece in pieces[1:]):
        return None if setting.is_one_value else run
    is_spelt_out = len(pieces) > 2 and all(len(piece.replace(".", "")) <= 2 for piece in pieces)
    cannot_stand_alone = any(re.match(r"0\d|0$", piece) for piece in pieces[1:])
    if (is_spelt_out or cannot_stand_alone) and (setting.is_measured or "." in run):
        return joined
    if setting.is_a_cell and len(joined) > _LONGEST_CUT_NUMBER:
        return run
    if setting.is_a_cell:
        return joined if cannot_stand_alone else None
    if setting.is_at_a_start:
        return run
    if setting.is_one_value or (setting.is_led_to and setting.ends_a_clause and "." in pieces[0]):
        # 40 50cm may be a range that has lost its sign.
        is_a_range = _may_be_two(*pieces[:2]) and int(pieces[0]) < int(pieces[1])
        return None if is_a_range or len(joined.partition(".")[0]) > _LONGEST_CUT_NUMBER else joined
    return None if setting.is_measured or (setting.is_led_to and setting.ends_a_clause) else run


def _plain(run: str, written: str, setting: _Setting, *, decimal_commas: bool) -> str | None:
    """Return the run itself if it is not one number, and None if that cannot be told."""
    pointed = _with_its_point(run.replace("\0", ""), setting)
    if pointed is None or _PLAIN.fullmatch(pointed):
        is_grouped = decimal_commas and setting.is_a_cell and pointed and _POINTED_THOUSANDS.fullmatch(pointed)
        return run.replace(".", "") if is_grouped else pointed
    is_a_plain_comma = "," in written and ", " not in written
    if _THOUSANDS.fullmatch(pointed):
        if re.search("[\u2009\u202f]", written):
            # A printer sets these thin spaces only within a number.
            return pointed.replace(" ", "")
        if decimal_commas and re.fullmatch(r"\d+,\d{3}", pointed):
            return pointed.replace(",", ".") if setting.is_a_cell else None
        return _as_thousands(pointed, setting, is_a_plain_comma=is_a_plain_comma)
    if _DECIMAL_COMMA.fullmatch(pointed):
        return _as_a_decimal(pointed, setting, is_a_plain_comma=is_a_plain_comma, decimal_commas=decimal_commas)
    return _without_stray_spaces(pointed, setting)


def _runs(folded: str) -> Iterator[tuple[int, str]]:
    """Yield each run of digits with its start. One that a number's decimals lead into is two: 1.25，300mm."""
    for found in _RUN.finditer(folded):
        if _AFTER_A_LABEL.search(folded[max(found.start() - 10, 0) : found.start()]):
            continue
        if _DECIMAL_COMMA.fullmatch(found[0]) and "," in found[0][5:]:
            yield found.start(), found[0]
            continue
        for part in re.finditer(r"\d[^.]*(?:\.[^,。]*)?", found[0]):
            yield found.start() + part.start(), part[0]


def _worked_out(folded: str, *, is_in_a_cell: bool) -> Iterator[Respelling]:
    """Yield each root, power and mixed number. Read digit by digit, ∛8 would be 8."""
    for found in _ROOT.finditer(folded):
        number, degree = Fraction(found["number"]), "√∛∜".index(found["sign"]) + 2
        near = Fraction(f"{float(number) ** (1 / degree):.6g}")
        yield Respelling(*found.span(), decimal(near) if near**degree == number and not found["before"] else None)
    # A converter writes a note's mark just as it writes a power.
    yield from (Respelling(*found.span(), None) for found in _POWER.finditer(folded))
    for found in _MIXED.finditer(folded):
        setting = _setting(folded, *found.span(), is_in_a_cell=is_in_a_cell)
        if not found["part"]:
            part = Fraction(unicodedata.numeric(found[0][-1]))
            yield Respelling(*found.span(), decimal(int(found["whole"] or 0) + part))
        elif (setting.is_led_to or setting.is_a_cell) and re.fullmatch("1/2|[13]/4|[1357]/8", found["part"]):
            yield Respelling(*found.span(), decimal(int(found["whole"]) + Fraction(found["part"])))
        elif setting.is_led_to or setting.is_a_cell or (setting.is_measured and not setting.is_at_a_start):
            yield Respelling(*found.span(), None)


def has_decimal_commas(texts: Iterable[str], *, is_a_column: bool, are_amounts: bool = False) -> bool:
    """Return whether some number can only be read so, as 12,5 can. On its own, 1,250 is over a thousand.

    Where each text is known to be one amount, 1,2 can only be read so too.
    """
    for text in texts:
        for own in respellings(text, is_in_a_cell=is_a_column, decimal_commas=are_amounts):
            if own.plain and "." in own.plain and _DECIMAL_COMMA.fullmatch(text[own.start : own.end]):
                return True
    return False


def respellings(text: str, *, is_in_a_cell: bool = False, decimal_commas: bool = False) -> list[Respelling]:
    """Return, in order, each number that is not spelt plainly. `decimal_commas` says that its neighbours have those.

    >>> [own.plain for own in respellings("强度为1 8 6 0 MPa，厚0. 8m，宽2,5m；方案1 25m；3,4级")]
    ['1860', '0.8', '2.5', None]
    """
    if not ((decimal_commas and is_in_a_cell) or "^" in text or _MAY_BE_IRREGULAR.search(text)):
        return []
    # Raised digits are not part of a number, but they are of a unit.
    folded = re.sub(
        "(?<=m)[²³]", lambda power: power[0].translate(IN_LINE), fold(text.translate(_SPACES).replace("\t", "\n"))
    )
    found = list(_worked_out(folded, is_in_a_cell=is_in_a_cell))
    found += [
        Respelling(*own.span(2), text[own.start(2) : own.end(2)].replace(" ", ""))
        for own in _SPACED_UNIT.finditer(folded)
    ]
    folded = _SPACED_UNIT.sub(lambda own: own[1] + own[2].replace(" ", "").ljust(len(own[2])), folded)
    for start, run in _runs(folded):
        end = start + len(run)
        setting = _setting(folded, start, end, is_in_a_cell=is_in_a_cell)
        plain = _plain(run, text[start:end], setting, decimal_commas=decimal_commas)
        if plain != run and not folded.startswith("/", end):
            found.append(Respelling(start, end, plain))
    apart: list[Respelling] = []
    for own in sorted(found, key=lambda own: (own.start, -own.end)):
        if not apart or apart[-1].end <= own.start:
            apart.append(own)
    return apart
