"""Fonts that draw other signs than the letters that a file stores: in Symbol, "m" is μ and "³" is ≥."""

import re

from headworks.documents.notices import GAP

# Adobe's encoding of the Symbol font, from code 0x20 and from code 0xA0.
_SYMBOL = dict(
    enumerate(" !∀#∃%&∋()*+,-./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιφκλμνοπθρστυϖωξψζ{|}~", 0x20)
)
_SYMBOL |= dict(enumerate("€ϒ′≤/∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√·¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑", 0xA0))
# These are the boxes, ticks and bullets of a form. The fonts' other signs are pictures.
_WINGDINGS = dict(
    zip(
        b" \xfb\xfc\xfd\xfe\x78\x6f\x70\x71\x72\xa8\x6c\x6e\x75\x76\x9f\xa7\xb2\xd8", " ✗✓☒☑☒☐☐☐☐☐●■◆◆•▪◆➢", strict=True
    )
)
_WINGDINGS_2 = dict(zip(b" OPQRST\xa3\x2a\x97", " ✗✓☒☑☒☒☐☐•", strict=True))
# Chinese drawings write the grades of reinforcing bar in this font.
_REBAR = dict.fromkeys(b"ABCDE", "Φ") | {code: chr(code) for code in b" 0123456789@.,-"}
_FONTS = {"symbol": _SYMBOL, "symbolmt": _SYMBOL, "wingdings": _WINGDINGS, "wingdings2": _WINGDINGS_2, "sjqy": _REBAR}
_FONTS |= {"wingdings3": {}, "webdings": {}, "mtextra": {}}
FONT_NAMES = rb"(?i:Symbol|Wingdings|Webdings|MT Extra|SJQY)"
# Windows stores such a font's code 0xB3 as U+F0B3.
_PRIVATE = 0xF000
# A program that knows the font has already turned its codes into these.
_ALREADY_SIGNS = "×÷·µ¬"


def is_of_signs(font: str) -> bool:
    return _key(font) in _FONTS


def _key(font: str) -> str:
    """A PDF calls a font ABCDEF+Wingdings-Regular."""
    return re.sub(r"^[a-z]{6}\+|[-,](?:regular|bold|italic).*|[ '\"]", "", font.lower())


def as_drawn(text: str, font: str) -> str:
    """Return a text as a font draws it. A sign that is not known is a gap.

    >>> as_drawn("\uf0b30.95, 5 m", "Symbol"), as_drawn("5 m", "Arial")
    ('≥0.95, 5 μ', '5 m')
    """
    if (signs := _FONTS.get(_key(font))) is None:
        return text

    def sign(letter: str) -> str:
        if _PRIVATE <= ord(letter) <= _PRIVATE + 0xFF:
            return signs.get(ord(letter) - _PRIVATE, GAP)
        is_a_code = ord(letter) <= 0xFF and letter not in _ALREADY_SIGNS and not letter.isspace()
        return signs.get(ord(letter), GAP) if is_a_code else letter

    return "".join(map(sign, text))
