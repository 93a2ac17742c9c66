"""Chinese, English and Roman numerals. Each reader takes folded text, and reads a numeral whole or not at all."""

import re
from fractions import Fraction

_DIGITS = dict(zip("零一二三四五六七八九〇幺两俩仨", "012345678901223", strict=True))
_POWERS = {"亿": 10**8, "万": 10**4, "千": 1000, "百": 100, "十": 10}
_UP_TO_TWELVE = "one two three four five six seven eight nine ten eleven twelve"
_TEENS = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ROMAN = "i ii iii iv v vi vii viii ix x"
ENGLISH_NUMBERS = {word: n for n, word in enumerate(f"{_UP_TO_TWELVE} {_TEENS}".split(), 1)}
ENGLISH_NUMBERS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
ENGLISH_POWERS = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
_WHOLE_WORDS = ENGLISH_NUMBERS | {"单": 1, "双": 2}
_WHOLE_WORDS |= {word: n for words in (_ROMAN.split(), "ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩ") for n, word in enumerate(words, 1)}

IN_WORDS = "[零一二三四五六七八九〇幺两十百千]"
ROMAN = "[Ⅰ-Ⅹ]|vi{0,3}|i[vx]|i{1,3}|x"
# 四五米 and 二三十人 give two neighbouring digits, for a range.
_ONE_OR_THE_NEXT = re.compile(
    "(?<![一二三四五六七八九零〇点])(?:一[二两]|[二两]三|三[四五]|四五|五六|六七|七八|八九)(?![一二三四五六七八九零〇])"
)


def _chinese(words: str) -> Fraction:
    for word, size in _POWERS.items():
        count, found, rest = words.partition(word)
        if not found:
            continue
        below = _chinese(rest.lstrip("零〇") or "0")
        # A last digit by itself is of the next power down: 一万二 is 12,000.
        if len(rest) == 1 and rest not in _POWERS:
            below *= size // 10
        if below >= size or (size < 1000 and "点" in count):
            raise ValueError(words)
        return _chinese(count or "1") * size + below
    return Fraction("".join(_DIGITS.get(letter, letter) for letter in words).replace("点", "."))


def _english(words: str) -> Fraction:
    whole, _, decimals = words.removesuffix(" and a half").partition(" point ")
    total = group = Fraction(0)
    for word in re.split("[ -]", whole):
        if ENGLISH_POWERS.get(word, 0) >= 1000:
            total, group = total + (group or 1) * ENGLISH_POWERS[word], Fraction(0)
        elif word in ENGLISH_POWERS:
            group = (group or Fraction(1)) * ENGLISH_POWERS[word]
        elif word not in ("a", "and"):
            group += ENGLISH_NUMBERS.get(word) or Fraction(word)
    places = "5" if words.endswith(" half") else "".join(str(ENGLISH_NUMBERS[word]) for word in decimals.split())
    return total + group + Fraction(f"0.{places or 0}")


def step_of(number: Fraction) -> int:
    """Return the size of a number's last figure that is not zero, which is how much 多 may add to it."""
    digits = str(int(number))
    return int(10 ** (len(digits) - len(digits.rstrip("0")))) if number >= 1 else 1


def ends_of(words: str) -> tuple[Fraction, Fraction] | None:
    """Return the least and the most that a numeral may be, or None if it is ill-formed.

    >>> [tuple(map(float, ends_of(words))) for words in ("一点五", "5万6千", "七八十", "十几", "twenty-five")]
    [(1.5, 1.5), (56000.0, 56000.0), (70.0, 80.0), (11.0, 19.0), (25.0, 25.0)]
    """
    try:
        if words in _WHOLE_WORDS:
            return Fraction(_WHOLE_WORDS[words]), Fraction(_WHOLE_WORDS[words])
        if words.isascii():
            return _english(words), _english(words)
        words = words.replace("个", "").replace("数", "几").replace("廿", "二十").replace("卅", "三十")
        if over := re.fullmatch("(.+)[多余来]([万亿])", words):
            count = _chinese(over[1])
            return count * _POWERS[over[2]], (count + step_of(count)) * _POWERS[over[2]]
        low = _ONE_OR_THE_NEXT.sub(lambda pair: pair[0][0], words)
        high = _ONE_OR_THE_NEXT.sub(lambda pair: pair[0][1], words)
        return _chinese(low.replace("十几", "十一").replace("几", "二")), _chinese(high.replace("几", "九"))
    except (ValueError, KeyError):
        return None


def number_in_words(words: str) -> int | None:
    """Return a whole number that cannot be a range, as in a chainage, or None if it is ill-formed.

    >>> [number_in_words(words) for words in ("五三一", "四五", "六百五", "Ⅳ", "three", "十百十百")]
    [531, 45, 650, 4, 3, None]
    """
    try:
        return _WHOLE_WORDS[words] if words in _WHOLE_WORDS else int(_chinese(words))
    except ValueError:
        return None
