"""Spellings that mean the same, made equal. NFKC is avoided: it changes lengths and turns 10⁴ into 104."""

import os
import re
from functools import cache
from typing import Any


class _Folding(dict[int, str]):
    """It learns each character when it first meets it, so that simplified text loads no dictionary."""

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        is_rare = 0x3400 <= code < 0xA000 and not letter.encode("gb2312", "ignore")
        simple = _simplifier().convert(letter) if is_rare else letter
        self[code] = simple if len(simple) == 1 else letter
        return self[code]


@cache
def _simplifier() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


# Simplified text has some rare use for these too.
_SIMPLIFIED = _Folding(zip(map(ord, "後於麽乾徵"), "后于么干征", strict=True))
_FOLDED = _Folding(_SIMPLIFIED | {code: chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)})
_FOLDED |= {code: chr(code).lower() for code in range(ord("A"), ord("Z") + 1)}
_FOLDED |= {ord(space): " " for space in "\u3000\u00a0\u200b\ufeff\t"}
_FOLDED |= {ord(tilde): "~" for tilde in "〜⁓∼"} | {ord("’"): "'", 0xB5: "μ"}
_IN_ASCII = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹×–—−“”‘", '-0123456789x---""\'') | {ord("≥"): ">=", ord("≤"): "<="}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
GARBLED = re.compile(
    "(?:[¡£][¡-ÿ]|â[€‰].|Â[°±²³]|锟斤拷)+|[À-Ö][¡-ÿ]{3,}"
    # Two bytes of GBK that are taken for UTF-8 give a letter of phonetics or of a far alphabet.
    "|[\u0180-\u01cc\u01dd-\u0250\u0252-\u0260\u0262-\u02b8\u02dd-\u02ff\u0460-\u07ff]+"
)
"""What is left of a sign or a word after some program has read it in the wrong encoding: ¡Ý was ≥."""
_HANZI = re.compile(r"[一-鿿]")
_SPACE_BESIDE_HANZI = re.compile(r"(?<=[、-〿一-鿿！-～]) | (?=[、-〿一-鿿！-～])")


def fold(text: str) -> str:
    """Half-width, lower case and simplified, character for character, so that offsets still hold.

    >>> fold("Ｋ９８＋５００滲漏")
    'k98+500渗漏'
    """
    return text.translate(_FOLDED)


def narrowed(text: str) -> str:
    """Folded, but with its capitals kept, since D15 and d15 are different things."""
    return "".join(own if own.isascii() else folded for own, folded in zip(text, fold(text), strict=True))


def simplified(text: str) -> str:
    """Character for character."""
    return text.translate(_SIMPLIFIED)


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


def mended(text: str) -> str:
    """A name or an argument from the system. Where its locale could not decode some bytes, they are taken as UTF-8."""
    return re.sub(r"[\udc80-\udcff]+", lambda found: os.fsencode(found[0]).decode(errors="replace"), text)


def printable(text: str) -> str:
    """Without the control characters that would steer a terminal or break an XML file."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))
