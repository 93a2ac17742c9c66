"""Whole numbers written in words: Chinese, English and Roman. All take folded text."""

_DIGITS = dict(zip("零一二三四五六七八九〇幺两", (*range(10), 0, 1, 2), strict=True))
_UNITS = {"十": 10, "百": 100, "千": 1000}
_ENGLISH = "one two three four five six seven eight nine ten eleven twelve"
_ROMAN = "i ii iii iv v vi vii viii ix x"
ENGLISH_NUMBERS = {word: n for n, word in enumerate(_ENGLISH.split(), 1)} | {"fifteen": 15, "twenty": 20, "thirty": 30}
_WHOLE_WORDS = ENGLISH_NUMBERS | {"单": 1, "双": 2}
_WHOLE_WORDS |= {word: n for words in (_ROMAN.split(), "ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩ") for n, word in enumerate(words, 1)}

IN_WORDS = f"[{''.join(_DIGITS | _UNITS)}]"
ROMAN = "[Ⅰ-Ⅹ]|vi{0,3}|i[vx]|i{1,3}|x"


def number_in_words(words: str) -> int:
    """
    >>> [number_in_words(words) for words in ("五三一", "五百三十一", "六百五", "Ⅳ", "three")]
    [531, 531, 650, 4, 3]
    """
    if words in _WHOLE_WORDS:
        return _WHOLE_WORDS[words]
    if not set(words) & set(_UNITS):
        return int("".join(str(_DIGITS[word]) for word in words))
    total, digit, last = 0, 0, 1
    for word in words:
        if word in _UNITS:
            total, digit, last = total + (digit or 1) * _UNITS[word], 0, _UNITS[word] // 10
        else:
            digit, last = _DIGITS[word], last if _DIGITS[word] else 1
    return total + digit * last
