"""A list within a phrase, spelt out: its members share the words before and after it."""

import re

from headworks.compliance.terms import Wording, vocabulary, wording

_LIST = re.compile(r"、|以及|(?<![之饱温])和|及(?!以)其?|, and |, | and ")
_IS_ONE_THING = re.compile("之[间和比差]|between|与.*相[连接联]|^在[^的]*[和、][^的]*[处内]")


def _ending(own: Wording, last: Wording) -> str:
    """The 护坡 of 上游和下游护坡."""
    if not own.terms:
        return ""
    kind = own.terms[-1].kind
    if kind != "word" and (alike := next((term for term in last.terms if term.kind == kind), None)):
        same_end = [t for t in last.terms if t.kind == kind == "thing" and t.name[-1] == own.terms[-1].name[-1]]
        return last.text[(same_end[0] if same_end else alike).end :]
    if own.head or last.head is None:
        return "" if own.head or "的" not in last.text else last.text[last.text.index("的") :]
    start = last.text.rfind("的", 0, last.head.start)
    return " " * own.text.isascii() + last.text[last.head.start if start < 0 else start :]


def _opening(first: Wording, last: Wording) -> str:
    """The 闸室的 of 闸室的底板和闸墩."""
    kind = last.terms[0].kind if last.terms else "word"
    if kind == "word":
        return first.text[: first.text.rfind("的") + 1]
    opening = next((first.text[: term.start] for term in reversed(first.terms) if term.kind == kind), "")
    is_structure = [
        [vocabulary().classes.get(thing) == "structures" for thing in said.things] for said in (wording(opening), last)
    ]
    is_shared = re.search("的$| (?:of|in|against) (?:the )?$", opening) or not last.things
    return opening if is_shared or (any(is_structure[0]) and not any(is_structure[1])) else ""


def coordinated(phrase: str) -> list[str]:
    """
    >>> coordinated("上游和下游护坡"), coordinated("空心板顶板和底板")
    (['上游护坡', '下游护坡'], ['空心板顶板', '空心板底板'])
    """
    pieces = [piece for piece in _LIST.split(wording(phrase).text) if piece.strip()]
    if len(pieces) < 2 or _IS_ONE_THING.search(phrase):
        return [phrase]
    first, last = wording(pieces[0]), wording(pieces[-1])
    whole = [*(piece + _ending(wording(piece), last) for piece in pieces[:-1]), pieces[-1]]
    opening = _opening(first, last)
    return [whole[0], *(opening + (piece.removeprefix("the ") if opening else piece) for piece in whole[1:])]
