"""The names in a sentence: what is left between its punctuation, its counts and its small words."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import rjieba

from headworks.schemes.amounts import Amount, amount_of
from headworks.schemes.vocabulary import break_words, concept_phrases, wordings
from headworks.text.folding import fold
from headworks.text.numerals import ENGLISH_NUMBERS, number_in_words
from headworks.text.powers import plain_numbers

_DIMENSIONS = ("environment", "geology", "machinery", "members", "risks", "materials")
_NUMBER = r"\d{1,3}(?:[, ]\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?"
_IN_WORDS = "[一二两三四五六七八九十][零一二两三四五六七八九十百千]{0,9}(?:万[零一二三四五六七八九十百千]{0,9})?"
_MEASURES = (
    r"立方米|平方米|延米|千克|公斤|千瓦时|工日|台班|吨|方|米|升|度|㎡|㎥|(?:m[23²³]?|t|kg|l|kwh)(?![a-z/\d²³])"
    r"|(?:tonnes?|tons?|(?:cubic|square) met(?:re|er)s|met(?:re|er)s|litres|cu\.? ?m)\b"
)
_PIECES = "台套|[台辆艘部套只根把个架组副对条座片块件张束榀樘道孔卷盏]|(?:nos?|nr|pcs|sets?|pieces|units?)\\b\\.?"
_COUNT = re.compile(
    rf"(?<![a-z\d.φΦ#+~-])(?P<number>{_NUMBER}"
    rf"|{_IN_WORDS}) ?(?P<myriads>万?)余? ?(?P<unit>{_MEASURES}|{_PIECES}|[人名位])"
    rf"|(?<!c\d\d)[×/] ?(?P<after>\d+)(?![\d.a-z])|\((?P<bracketed>\d+)\)"
    r"|(?:(?<=[一-鿿])|(?<=\s\s))(?P<bare>\d{1,3})(?=[、,;。]|$|\s\s)"
    rf"|(?<![\w.,/-])(?<!c\d\d/)(?P<english>{_NUMBER}|{'|'.join(ENGLISH_NUMBERS)}"
    r"|(?:thir|four|fif|six|seven|eigh|nine)t(?:een|y)|forty|a pair of)(?: x)?(?= [a-z])"
)
_MARKS = re.compile(r"《[^》]{0,60}》|[,;:。、!?()\[\]“”\"…→\n—]|\.(?!\d)| [-–] |\s{2,}|(?<=[一-鿿]) (?=[一-鿿])")
# Modifiers that begin with a small word.
_WHOLE = re.compile("中(?:等?风化|密|粗|细)|[上下]承式|[内外]模|自重|自密实")
_SIZE = re.compile(
    r"[厚深宽长高达]+$|^(?:[厚深宽长高]?约?[\d.~]++ ?[ck]?m|\d++月|[\d.~]++"
    r"|[一二两三四五六七八九十百]++[米处个月级层])++$"
)


class Count(NamedTuple):
    """`kind` is "measure" (t, m³), "pieces" (台), "people" (人) or "" for a bare number."""

    amount: Amount
    kind: str


class Name(NamedTuple):
    """With the counts that stand directly before it and after it. `lead` is the word or mark that it follows."""

    text: str
    start: int
    before: Count | None
    after: Count | None
    lead: str

    @property
    def counts(self) -> list[Count]:
        return [count for count in (self.after, self.before) if count]


def _value(number: str) -> Fraction:
    if amount := amount_of(number):
        return amount.value
    if number.isascii():
        return Fraction(ENGLISH_NUMBERS.get(number, 0))
    return Fraction(number_in_words(number) or 0)


def _count(found: re.Match[str], text: str) -> Count:
    number = found["number"] or found["after"] or found["bracketed"] or found["bare"] or found["english"]
    unit = text[found.start("unit") : found.end("unit")] if found["unit"] else ""
    kind = (
        ""
        if not unit
        else "people"
        if unit in "人名位"
        else "pieces"
        if re.fullmatch(_PIECES, fold(unit))
        else "measure"
    )
    return Count(Amount(_value(number) * (10**4 if found["myriads"] else 1), unit), kind)


def _words(folded: str, kept: list[bool]) -> Iterator[tuple[int, int]]:
    """Each small word. One that lies within a known name, as 和 does in 拌和站, is none."""
    breaks = break_words()
    for run in re.finditer(r"[一-鿿]+|(?<![\w-])[a-z]+(?![\w-])", folded):
        at = run.start()
        words = [run[0]] if run[0].isascii() else rjieba.cut(run[0])
        for n, word in enumerate(words):
            start, at = at, at + len(word)
            if n + 1 < len(words) and word + words[n + 1] in breaks and not any(kept[start : at + len(words[n + 1])]):
                yield start, at + len(words[n + 1])
            elif word in breaks and not any(kept[start:at]):
                yield start, at
            elif (
                not word.isascii()
                and word[0] in "为有是的和及与由用配需"
                and not kept[start]
                and at - start > 1
                and kept[start + 1]
            ):
                yield start, start + 1
            elif not word.isascii() and len(word) > 1 and word[-1] in "为有是的于" and not kept[at - 1]:
                yield start if not any(kept[start:at]) else at - 1, at


def _pieces(text: str) -> Iterator[tuple[int, int, Count | None]]:
    """The stretches that are no name, in order, each with its count if it is one."""
    folded, kept = plain_numbers(fold(text)), [False] * len(text)
    for phrase in (*concept_phrases(*_DIMENSIONS).find_longest_first(text), *wordings("endings").find(text)):
        if phrase.end - phrase.start > 1:
            kept[phrase.start : phrase.end] = [True] * (phrase.end - phrase.start)
    for whole in _WHOLE.finditer(text):
        kept[whole.start() : whole.end()] = [True] * len(whole[0])
    counts = [(m.start(), m.end(), _count(m, text)) for m in _COUNT.finditer(folded) if not kept[m.end() - 1]]
    for start, end, _ in counts:
        kept[start:end] = [True] * (end - start)
    marks = [(m.start(), m.end(), None) for m in _MARKS.finditer(folded) if not kept[m.start()]]
    yield from sorted([*counts, *marks, *((*span, None) for span in _words(folded, kept))], key=lambda piece: piece[:2])


@lru_cache(maxsize=2048)
def names_in(text: str) -> list[Name]:
    """
    >>> [(name.text, name.after.amount.value) for name in names_in("另备300kW发电机1台，配拌和站2座") if name.after]
    [('300kW发电机', Fraction(1, 1)), ('拌和站', Fraction(2, 1))]
    """
    names: list[Name] = []
    at, lead, last, is_open = 0, "", None, False
    for start, end, count in [*_pieces(text), (len(text), len(text), None)]:
        between = text[at:start].strip(" ·-–/*")
        is_a_spec = not text.isascii() and re.fullmatch(r"[a-zφΦ]*\d[a-z\d./²³-]*", fold(between)) and names and is_open
        if between and not is_a_spec and not _SIZE.match(fold(between)):
            names.append(Name(between, text.index(between, at), last, None, lead))
            last, is_open = None, True
        piece = fold(text[start:end])
        # After a comma, 两辆罐车 begins the next name.
        is_next = count and lead == "," and not re.match(r" ?(?:$|[,;。、.)]|用于)", fold(text[end:]))
        if count and is_open and not is_next and names[-1].after is None:
            names[-1] = names[-1]._replace(after=count)
        if count:
            # In 一台100t履带吊, the count is the first.
            last = last if last and not between and count.kind == "measure" and last.kind != "measure" else count
        elif piece not in ("of", "x", " "):
            last = None
        # A name's count may stand after a colon, a bracket, a row of dots or a word such as 共.
        is_open = (
            is_open
            and not count
            and bool(
                re.fullmatch(
                    r"[:(.…,\s—]+|总计|各|共|约|备|为|需|用|计|共计|合计|用量|数量|需要|需用|共用|共需|about", piece
                )
            )
        )
        at, lead = max(at, end), piece if not count else lead
    return names


def ending(text: str, topic: str) -> int:
    """The length of a name's end, if it is that of a topic's names: 机 for machinery, 工 for members."""
    found = wordings("endings", topic).find_overlapping(text)
    return len(text) - found[-1].start if found and found[-1].end == len(text) > 1 else 0
