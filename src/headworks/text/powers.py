"""Raised digits: powers of ten, and marks that point to a note."""

import re
from decimal import Decimal

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
LOWERED = str.maketrans(RAISED + "⁻", "0123456789-")
_NUMBER = r"\d{1,12}(?:\.\d{1,12})?"
# 3.5×10⁴, 10⁴m³, and 3.5×104m3, as the first becomes when it is pasted into plain text
_POWER = re.compile(
    rf"(?<![\d.,])(?:(?P<number>{_NUMBER}) ?[×x*] ?)?10"
    rf"(?P<power>(?(number)[{RAISED}]{{1,2}}|[²-³⁴-⁹](?= ?[a-z㎡㎥]))"
    r"|(?(number)[48](?= ?(?:m[23²³]|[㎡㎥]|kw|t\b|元))|(?!)))"
)
# ¹, ¹⁾, (²), [3]
_MARK = rf"[(\[⁽][{RAISED},]{{1,6}}[)\]⁾]|\[\d\d?\]|[{RAISED}]{{1,3}}[)⁾]?"
_MARKED = re.compile(rf"(?<![\d.])(?P<number>{_NUMBER})(?P<mark>{_MARK})")
_LONE_MARK = re.compile(rf"(?<![m米^⁻{RAISED}])(?<!ft)(?<!in)(?:{_MARK})|(?<=m)(?:¹|\[[\d{RAISED}]{{1,2}}\])")


def _written_out(found: re.Match[str]) -> str:
    value = Decimal(found["number"] or 1).scaleb(int(found["power"].translate(LOWERED)))
    ways = (f"{value.scaleb(-zeros).normalize():f}{word}" for zeros, word in ((0, ""), (4, "万"), (8, "亿")))
    fitting = (own for own in ways if len(own) <= len(found[0]))
    return next(fitting, f"{found['number'] or 1}e{found['power'].translate(LOWERED)}").zfill(len(found[0]))


def _unmarked(found: re.Match[str]) -> str:
    is_a_grade = re.match("[a-z]", found.string[found.start() - 1 : found.start()])
    return found["number"].ljust(len(found[0])) if is_a_grade else found["number"].zfill(len(found[0]))


def plain_numbers(folded: str) -> str:
    """With positive powers worked out and note marks gone. Zeros make up the length, so that offsets still hold.

    >>> plain_numbers("3.5×10⁴m³, 2×10⁸t, 3¹m, 0.6m[2]")
    '0035000m³, 0002亿t, 03m, 0.6m   '
    """
    if folded.isascii() and "10" not in folded and "[" not in folded:
        return folded
    return _LONE_MARK.sub(lambda mark: " " * len(mark[0]), _MARKED.sub(_unmarked, _POWER.sub(_written_out, folded)))
