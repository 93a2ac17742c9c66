"""Spellings that mean the same, made equal. NFKC is avoided: it changes lengths and turns 10⁴ into 104."""

import re

_FOLDED = {code: chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)}
_FOLDED |= {code: chr(code).lower() for code in range(ord("A"), ord("Z") + 1)}
_FOLDED |= {ord(space): " " for space in "\u3000\u00a0\u200b\ufeff\t"}
_FOLDED |= {ord(tilde): "~" for tilde in "〜⁓∼"} | {ord("’"): "'"}
_IN_ASCII = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹×–—−“”‘", '-0123456789x---""\'') | {ord("≥"): ">=", ord("≤"): "<="}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_HANZI = re.compile(r"[一-鿿]")
_SPACE_BESIDE_HANZI = re.compile(r"(?<=[、-〿一-鿿！-～]) | (?=[、-〿一-鿿！-～])")


def fold(text: str) -> str:
    """Half-width and lower case, character for character, so that offsets still hold.

    >>> fold("Ｋ９８＋５００")
    'k98+500'
    """
    return text.translate(_FOLDED)


def name_key(text: str) -> str:
    """What two spellings of one name share: folded, and without white space."""
    return "".join(fold(text).split())


def one_line(text: str) -> str:
    """A wrapped name on one line.

    >>> one_line("渠坡\\n失稳"), one_line("Slope\\nfailure")
    ('渠坡失稳', 'Slope failure')
    """
    return _SPACE_BESIDE_HANZI.sub("", " ".join(text.split()))


def is_chinese(text: str) -> bool:
    return _HANZI.search(text) is not None


def plain_english(text: str) -> str:
    """English with its signs in ASCII, so that `isascii` tells it from Chinese. Other text is left alone.

    >>> plain_english("≥ 3×10⁻⁹ m³")
    '>= 3x10^-9 m3'
    """
    if text.isascii() or is_chinese(text):
        return text
    return re.sub("(?<=10)(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", "^", text).translate(_IN_ASCII)


def printable(text: str) -> str:
    """Without the control characters that would steer a terminal or break an XML file."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))
