"""The numbers that Word shows before paragraphs, and does not store: 第一条, 4.2.4, （1）."""

import re
from functools import partial

from headworks.documents.word.names import OFF, TC, Element, P, W, new_text, text_of, value_of
from headworks.documents.word.styles import Styles

_LEVELS, _LONGEST_PATTERN = 9, 100
_ROMAN = ((1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"), (50, "L"), (40, "XL"))
_ROMAN_UNITS = ((10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"))
_LISTS = {
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    **dict.fromkeys(("decimalEnclosedCircle", "decimalEnclosedCircleChinese"), "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
    "decimalEnclosedParen": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇",
    "ideographEnclosedCircle": "㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩",
}


def _in_chinese(number: int) -> str:
    places = zip(f"{number:04}", ("千", "百", "十", ""), strict=True)
    words = "".join("零一二三四五六七八九"[int(digit)] + unit * (digit != "0") for digit, unit in places)
    return re.sub("^一十", "十", re.sub("零+", "零", words).strip("零"))


def _in_roman(number: int) -> str:
    words = ""
    for size, letters in (*_ROMAN, *_ROMAN_UNITS):
        times, number = divmod(number, size)
        words += letters * times
    return words


def written(number: int, style: str) -> str:
    """
    >>> [written(n, "chineseCounting") for n in (10, 21, 105)], written(27, "lowerLetter"), written(4, "upperRoman")
    (['十', '二十一', '一百零五'], 'aa', 'IV')
    """
    if style in ("none", "bullet"):
        return ""
    if not 0 < number < 4000:
        return str(number)
    if style.endswith(("Letter", "Roman")):
        letters = chr(65 + (number - 1) % 26) * ((number + 25) // 26) if "Letter" in style else _in_roman(number)
        return letters.lower() if style.startswith("lower") else letters
    if style.startswith(("chinese", "japanese", "taiwanese", "ideographDigital", "ideographLegal")):
        return _in_chinese(number)
    return _LISTS.get(style, "")[number - 1 : number] or f"{number:0{1 + (style == 'decimalZero')}}"


class _List:
    """Lists that are made from one pattern count on from one another, unless one is told to start again."""

    def __init__(self, own: Element, pattern: Element, counts: list[int | None]) -> None:
        self.levels = {
            int(level.get(f"{W}ilvl", 0)): level for level in (*pattern.iter(f"{W}lvl"), *own.iter(f"{W}lvl"))
        }
        overrides = ((one.get(f"{W}ilvl", 0), value_of(one, "startOverride")) for one in own.iter(f"{W}lvlOverride"))
        self._starts = {int(depth): int(start) for depth, start in overrides if start}
        self._counts, self._restarts = counts, set(self._starts)

    def _start(self, depth: int) -> int:
        return self._starts.get(depth, int(value_of(self.levels.get(depth), "start") or 0))

    def _shown(self, level: Element, blank: re.Match[str]) -> str:
        depth = int(blank[1]) - 1
        style, count = value_of(self.levels.get(depth), "numFmt") or "decimal", self._counts[depth]
        is_legal = value_of(level, "isLgl") not in (None, *OFF)
        return written(self._start(depth) if count is None else count, "decimal" if is_legal else style)

    def next(self, depth: int) -> str:
        if (level := self.levels.get(depth)) is None or not 0 <= depth < _LEVELS:
            return ""
        counts = self._counts
        counts[:depth] = [self._start(n) if own is None else own for n, own in enumerate(counts[:depth])]
        last = counts[depth]
        counts[depth] = self._start(depth) if last is None or depth in self._restarts else last + 1
        self._restarts.discard(depth)
        for lower in range(depth + 1, _LEVELS):
            # 第十二条 goes on counting through the chapters.
            if depth < int(value_of(self.levels.get(lower), "lvlRestart") or lower):
                counts[lower] = None
        if value_of(level, "numFmt") == "bullet":
            return ""
        return re.sub("%([1-9])", partial(self._shown, level), (value_of(level, "lvlText") or "")[:_LONGEST_PATTERN])


def _lists(numbering: Element, styles: Styles) -> dict[str | None, _List]:
    patterns = {own.get(f"{W}abstractNumId"): own for own in numbering.iter(f"{W}abstractNum")}
    lists = {own.get(f"{W}numId"): own for own in numbering.iter(f"{W}num")}
    counts: dict[str | None, list[int | None]] = {}
    found = {}
    for key, own in lists.items():
        name = value_of(own, "abstractNumId")
        if link := value_of(patterns.get(name), "numStyleLink"):
            name = value_of(lists.get(styles.says(link, "pPr", "numPr", "numId")), "abstractNumId")
        if name in patterns:
            found[key] = _List(own, patterns[name], counts.setdefault(name, [None] * _LEVELS))
    return found


def write_numbers(body: Element, numbering: Element, styles: Styles) -> None:
    """Put each number into its paragraph's text."""
    lists, by_style = _lists(numbering, styles), styles.having(body.iter(f"{W}pStyle"), "pPr", "numPr", "numId")
    marks = body.iter(f"{W}numPr", f"{W}pStyle") if by_style else body.iter(f"{W}numPr")
    for settings in dict.fromkeys(mark.getparent() for mark in marks):
        if settings is None or (paragraph := settings.getparent()) is None or paragraph.tag != P:
            continue
        style = value_of(settings, "pStyle")
        if own := lists.get(value_of(settings, "numPr", "numId") or by_style.get(style)):
            linked = (str(n) for n, level in own.levels.items() if style and value_of(level, "pStyle") == style)
            depth = value_of(settings, "numPr", "ilvl") or next(linked, styles.says(style, "pPr", "numPr", "ilvl"))
            number = own.next(int(depth or 0))
            # A column of serial numbers is made of empty paragraphs.
            if number and (text_of(paragraph).strip() or next(paragraph.iterancestors(TC), None) is not None):
                paragraph.insert(0, new_text(f"{number} "))
