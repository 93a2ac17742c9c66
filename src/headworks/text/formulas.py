"""A formula on one line. Word's formulas, MathML and LaTeX are all written out with these parts."""

import re

SUPERSCRIPTS = str.maketrans("0123456789０１２３４５６７８９+-−－–", "⁰¹²³⁴⁵⁶⁷⁸⁹" * 2 + "⁺⁻⁻⁻⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_ROOTS = {"": "√", "2": "√", "3": "∛", "4": "∜"}
# This stands at each end of a part, until it is known whether a digit stands beside it.
SEAM = "\u2063"
_SEAMS_BETWEEN_DIGITS = re.compile(rf"(?<=\d){SEAM}+(?=\d)")
_A_WHOLE_NUMBER = re.compile(r"[-−+]?\d+")


def without_seams(text: str) -> str:
    """Return the text with a space wherever two numbers would run together.

    >>> without_seams("1" + fraction("1", "2") + "m")
    '1 1/2m'
    """
    return _SEAMS_BETWEEN_DIGITS.sub(" ", text).replace(SEAM, "")


def _grouped(text: str) -> str:
    return text if text.replace(".", "").replace(SEAM, "").isalnum() else f"({text})"


def fraction(top: str, bottom: str) -> str:
    return f"{SEAM}{_grouped(top)}/{_grouped(bottom)}{SEAM}"


def root(degree: str, number: str) -> str:
    if degree in _ROOTS:
        return f"{_ROOTS[degree]}{_grouped(number)}{SEAM}"
    return f"{SEAM}{_grouped(number)}^(1/{degree})"


def raised(before: str, power: str) -> str:
    """Return a power as it follows the text before it. Raised digits after a number would pass for a note's mark.

    >>> raised("3×10", "-4"), raised("m", "3"), raised("2", "3"), raised("10", "∘")
    ('⁻⁴', '³', '^3\u2063', '°')
    """
    before, power = before.replace(SEAM, ""), without_seams(power)
    if power in ("∘", "°", "o") and not before[-1:].isalpha():
        return "°"
    if not power.strip("′″'*") or power.startswith(("[", "①", "②", "③")) or re.fullmatch(r"\(?\d\)", power):
        return power.translate(SUPERSCRIPTS)
    is_after_a_number = before[-1:].isdecimal() and not re.search(r"(?<![\d.])10$|[A-Za-zΑ-ω]\d+$", before[-20:])
    if _A_WHOLE_NUMBER.fullmatch(power) and (power == "1" or not is_after_a_number):
        return power.translate(SUPERSCRIPTS)
    return f"^{_grouped(power)}{SEAM}"


def lowered(before: str, index: str) -> str:
    """Return an index on the line, as people type it, unless it would become part of a number."""
    return (index.translate(_SUBSCRIPTS) if before[-1:].isdecimal() else index) + SEAM
