"""Which of a sentence's markings to take, and whether it accounts for all that the sentence says."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from headworks.compliance.rules import Doubt
from headworks.compliance.standard.clauses import MODAL, table_numbers
from headworks.compliance.standard.marks import DEMANDS, Marking
from headworks.compliance.standard.statements import Statement
from headworks.reading.numbers import find_quantities
from headworks.text.folding import fold

# Words that make a condition or an exception of what stands beside them
_OF_A_CONDITION = re.compile(r"(?<![同及小此随临暂])时(?![间段期效])|除外|除非|\b(?:where|when|if|unless|except)\b")
_A_LOST_DENIAL = re.compile(r"(?:不[应宜得]?|严禁|禁止|\bnot )[\ue000\ue001]")
_CITES = re.compile(r"\d+(?:\.\d+){2,}|[a-z]{2,4}(?:/t)? ?\d+(?:[-—]\d+)?|[图式款项] ?\(?[a-z]?[\d.\-]+")
# (含0.6m), 两种情况均应满足, "where provided"
_SAYS_NO_MORE = re.compile(
    r"\(不?含[^()]{0,10}\)|[两二三][者种项]|应(?:同时)?满足(?=[。;]|$)"
    r"|(?:where|if) (?:an? |the )?(?:\ue000 )?(?:is |are )?(?:used|provided|fitted|installed)"
    r"|(?<=\ue000 )(?:shall|should|must) be (?:used|provided)"
)
_GAP, _A_CONDITION = "\ue000", "\ue001"
_LEADS_TO_A_CONDITION = r"(?:(?:where|when|if|unless|except) (?:\w+ ){0,2})"
_AROUND_A_CONDITION = re.compile(
    rf"{_LEADS_TO_A_CONDITION}*{_A_CONDITION}[^,;。{_GAP}]{{0,4}}?(?:时|除外|(?=[,;。{_GAP}])|$)"
    rf"|{_LEADS_TO_A_CONDITION}+{_A_CONDITION}"
)
# 应根据…确定,但[不宜小于]; 应[设置]; "shall be [at least]"
_LEADS_TO_A_MARK = re.compile(
    rf"[应宜]?(?:根据|按|经|由|结合|视|通过|在|对|将|使)[^;。]*{_GAP}|[应宜][^,;。]{{0,3}}{_GAP}"
    rf"|(?:shall|should|must)[^,;]*{_GAP}"
)
_LEAST_SHARE = 0.15


def unmarked(text: str, marking: Marking) -> str:
    """Return a folded sentence with a stand-in for each span. That of a condition takes in the words around it."""
    pieces, at = [], 0
    for start, end, role in marking.spans:
        pieces += [fold(text[at:start]), _A_CONDITION if role == "ARprop" else _GAP]
        at = end
    rest = _SAYS_NO_MORE.sub(_GAP, "".join(pieces) + fold(text[at:]))
    return _AROUND_A_CONDITION.sub(_GAP, rest)


def _has_another_way(text: str, marking: Marking, n: int) -> bool:
    """A demand need not be met where the sentence offers something else: 不应小于80mm或采用焊接."""
    own, later = marking.spans[n], [span for span in marking.spans[n + 1 :] if span.role in DEMANDS]
    if own.role == "feature":
        return bool(re.match("[^;。应宜]*,[也亦]可", text[own.end :]))
    is_offered = own.role == "limit" and re.match(",?或", text[own.end :])
    return bool(is_offered) and (not later or later[0].role != "limit")


def omissions(text: str, marking: Marking) -> Iterator[Doubt]:
    """Yield what the marks leave out: a number, a table, or a condition."""
    rest = unmarked(text, marking)
    if find_quantities(_CITES.sub(" ", rest)):
        yield "number"
    if marking.demands() and (_OF_A_CONDITION.search(rest) or _A_LOST_DENIAL.search(rest)):
        yield "unread"
    demands = marking.demands()
    verbless = [n for n in demands if all(span.role != "cmp" for span in marking.linked_to(n))]
    if any(marking.spans[n].role == "feature" for n in verbless) and MODAL.search(rest):
        yield "unread"
    excepted = [own.span() for own in re.finditer("(?<![清挖拆消])除[^,;除应宜]*外,", text)]
    features = [span for span in marking.spans if span.role == "feature"]
    if any(start < span.start < end for span in features for start, end in excepted):
        yield "unread"
    if any(_has_another_way(text, marking, n) for n in demands):
        yield "unread"
    qualifiers = [n for n, span in enumerate(marking.spans) if span.role in ("ARprop", "Robj")]
    if demands and not all(any(marking.is_linked(demand, n) for demand in demands) for n in qualifiers):
        yield "unread"


def asks_more(text: str, marking: Marking) -> bool:
    """Return whether a sentence has a requirement or a table that no mark stands for."""
    rest = unmarked(text, marking)
    return bool(table_numbers(rest)) or any(
        not _LEADS_TO_A_MARK.match(rest, own.start()) for own in MODAL.finditer(rest)
    )


def chosen(markings: Sequence[Marking], is_sound: Callable[[Marking], bool]) -> Marking:
    """Return the likeliest marking that the checks accept, if it is not far less likely than the best."""
    likely = (own for own in markings if own.chance >= _LEAST_SHARE * markings[0].chance)
    return next(filter(is_sound, likely), markings[0])


def _letters(words: Iterable[str]) -> set[str]:
    return set(re.sub("[的 、和及与或]", "", "".join(words)))


def _agree(one: Statement, other: Statement) -> bool:
    """Markings that differ only in how fully they name a subject give the same requirement."""
    if (one.role, one.when) != (other.role, other.when):
        return False
    mine, theirs = (_letters((*own.subjects, *own.properties)) for own in (one, other))
    is_named_alike = (mine <= theirs or theirs <= mine) and len(mine & theirs) > len(mine ^ theirs)
    is_the_same = (one.value, one.datum) == (other.value, other.datum) and (mine == theirs or is_named_alike)
    return is_the_same or one.role in ("judgement", "waiver")


def with_agreement(
    statements: Sequence[Statement], read: Sequence[tuple[Marking, Sequence[Statement]]]
) -> list[Statement]:
    """Give each statement the chance that it is right: that of all the markings which have it, and of its links.

    A long sentence has many likely markings, of which the first few are only a part. They stand for the others.
    """

    total = sum(marking.chance for marking, _ in read)
    shares = [
        sum(marking.chance for marking, others in read if any(_agree(own, other) for other in others))
        for own in statements
    ]
    return [replace(own, chance=own.chance * share / total**0.5) for own, share in zip(statements, shares, strict=True)]
