"""The words that name a number in prose: those before and after it, and those that it takes over from another."""

import re
from collections.abc import Iterable

from headworks.compliance.report.values import Value, head_of
from headworks.compliance.terms import Term, Wording, is_a_case, is_a_measure_of, role_of, set_of, wording
from headworks.conditions.logic import Operator
from headworks.reading.comparisons import BEFORE, operator_of
from headworks.text.quantities import Quantity

# After one of these, a new thing is brought in, and what follows is about it.
BRINGS_IN = re.compile(r"设(?![计施备防])|[接建做配铺埋]|布置|增加|采用|选用|\b(?:with|has|have|on an?|by an?)\b")
# A thing after one of these is only a point of reference: 与[翼墙]间的沉降差
_REFERS = re.compile(
    r"(?:[与距较比离]|(?<![流河横纵方])向|穿过|靠近?|自|[高低][出于]"
    r"|\b(?:from|to|above|below|than|along|between|beside|through|across) (?:the |each )?)[^,]{0,2}$"
)
_SIZE_AFTER = re.compile(
    r" ?(?:高程|[厚长宽高深](?![度程出于])"
    r"|(?:thick|wide|long|high|deep|tall|across|apart|cent(?:re|er)s|in diameter|diameter)\b)"
)
EVERY = re.compile(r"(?:每隔?|every)\s*$")
FROM, CHANGE = re.compile(r"(?:[由从].{0,5}|\bfrom) ?$"), re.compile(r"(?:[至到]|[整降增改高升]为|\bto) ?$")
# "from 7 m to 16 m" is a change, and no range.
_A_CHANGE = re.compile(
    r"\b((?:increas|widen|rais|reduc|extend|lengthen|lower|enlarg"
    r"|thicken|flatten|down|up)[^,]{0,60}? from \S+(?: [a-z/]+)?) to "
)
_BOX = re.compile(
    r"(?:尺寸)?\(?(?P<names>(?:[长宽高深厚]度?[×x*]){1,2}[长宽高深厚]度?)\)?[为=]?"
    r"(?P<sizes>(?:\d[\d.]* ?[a-z]{0,2}[×x*]){1,2}\d[\d.]* ?[a-z]{1,2})"
)
_SIDE_SLOPE = re.compile(r"(?:边坡|坡度)系数 ?m? ?[=为取]? ?(?=\d)")
_WHAT_IS_INCLUDED = re.compile(r"\((?:不?含|不?包括|已?计入)[^()\d]{1,12}\)")
# 由4级[提高一级，按]3级设计
_RAISED_BY_A_CLASS = re.compile(r"(?<=级)(?:提高|降低)[一两1]级,?[按为至]")
_NOMINAL_BORE = re.compile(r"(?<![a-z])dn ?(\d{2,4})(?![\d.])(?: ?mm)?")
# 底宽与沟深均为0.4m
_BOTH = re.compile(r"(.[宽深厚高长]度?)[与和及、](.{0,2}[宽深厚高长]度?)[均都]([为取]\d{1,5}(?:\.\d+)?[cm]?m)")
_BAR = re.compile(r"[φΦ](\d{1,2})(?: ?@ ?(\d{2,3}))?(?![\d.]|\s?[mc])")


def _is_a_place(said: Wording, term: Term) -> bool:
    """在[底板]内排成一排; [堤顶]以下3m处."""
    return (
        said.text.endswith("在", 0, term.start)
        and re.match("[顶底]?(?:[内中]|以[上下])", said.text[term.end : term.end + 3]) is not None
    )


def things_of(said: Wording) -> list[str]:
    """Those that a phrase is about, in the order in which they own each other."""
    things = (term for term in said.terms if term.kind == "thing" and not term.denied)
    kept = {
        t.name
        for t in things
        if not _REFERS.search(said.text, max(t.start - 24, 0), t.start) and not _is_a_place(said, t)
    }
    return [thing for thing in said.things if thing in kept]


def topic_of(text: str) -> list[str]:
    """The things that the next clauses will go on about: its subject, unless the clause brings in another."""
    said = wording(text)
    about = things_of(said)
    things = [term for term in said.terms if term.kind == "thing" and term.name in about]
    verb = re.search(r"[为用在]|\b(?:is|are|will)\b", said.text)
    brought_in = (
        things
        and (found := BRINGS_IN.search(said.text, things[0].end))
        and found.end() <= things[-1].start
        and "在" not in said.text[found.end() :][:1]
    )
    if things and verb and things[0].start < verb.start() and not brought_in:
        return things_of(wording(said.text[: verb.start()]))
    return things_of(said)


def spelt(said: Wording, terms: Iterable[Term]) -> str:
    """Some terms of a phrase as a phrase, in which words that stood together still do."""
    spans = sorted({(term.start, term.end) for term in terms})
    return "".join(
        " " * (n > 0 and start > spans[n - 1][1]) + said.text[start:end] for n, (start, end) in enumerate(spans)
    )


def merged(own: str, earlier: str) -> str:
    """下游长 after 上游河道直线段长: the earlier label's property and what qualifies it, less what is said anew."""
    mine, theirs = wording(own), wording(earlier)
    has_a_case, head = any(map(is_a_case, mine.terms)), theirs.head
    anew = {t[2:4] for t in theirs.terms if t.kind == "choice" and set_of(t.name) in mine.choices}

    def carries_over(term: Term) -> bool:
        if term == head or term[2:4] in anew or (is_a_case(term) and has_a_case):
            return term == head
        if term.kind == "word":
            return head is not None and 0 <= head.start - term.end <= 4 and not mine.things and len(mine.words) < 2
        return term.kind == "choice" or (term.kind == "thing" and not mine.things)

    cases = spelt(mine, filter(is_a_case, mine.terms))
    inherited = spelt(theirs, filter(carries_over, theirs.terms))
    # The property comes last, where it is looked for.
    return f"{inherited} {own}" if mine.head and mine.head.name != "系数" and not cases else f"{own} {inherited}"


def _sizes_in_words(match: re.Match[str]) -> str:
    """（长×宽×深）为8m×12m×0.4m"""
    names, sizes = (re.split("[×x*]", match[group]) for group in ("names", "sizes"))
    unit = re.sub(r"[\d. ]", "", sizes[-1])
    pairs = (name + size + unit * size.strip()[-1].isdigit() for name, size in zip(names, sizes, strict=False))
    return "、".join(pairs) if len(names) == len(sizes) else match[0]


def in_words(sentence: str) -> str:
    """Engineers' shorthand, spelt out."""
    sentence = _RAISED_BY_A_CLASS.sub("提高至", _WHAT_IS_INCLUDED.sub("", sentence))
    sentence = _NOMINAL_BORE.sub(r"\1 mm diameter" if sentence.isascii() else r"直径\1mm", sentence)
    sentence = _BOTH.sub(r"\1\3,\2\3", sentence)
    sentence = _SIDE_SLOPE.sub(r"边坡1:", _BOX.sub(_sizes_in_words, _BAR.sub(_bar_in_words, sentence)))
    return _A_CHANGE.sub(r"\1 then to ", sentence)


def _bar_in_words(match: re.Match[str]) -> str:
    """φ12@150 in words."""
    return f"直径{match[1]}mm" + (f"间距{match[2]}mm" if match[2] else "")


def bound_in(label: str) -> Operator | None:
    found = [
        match
        for match in BEFORE.finditer(label)
        if len(label) - match.end() < 2 and match[0] not in ("达到", "over", "under", "within")
    ]
    return operator_of(found[-1]) if found else None


def tail_words(amount: Quantity, label: str, tail: str, *, is_last: bool) -> tuple[str, int]:
    """The words after a number that belong to it (10cm[厚碎石垫层], C30[混凝土]), and how many characters they take."""
    if tail.isascii() and re.search("[a-z]", label + tail):
        own = (
            re.split(r"\b(?:and|will|is|are|which|over|with|then|but|carries|runs?)\b", tail)[0]
            if is_last or " and " in tail or " to " not in tail
            else tail.partition(" to ")[0]
        )
        if size := _SIZE_AFTER.match(tail):
            # In "6 m wide at mid-height", the first word is the one that says what is measured.
            return f"{size[0]} {'' if wording(own[size.end() :]).head else own[size.end() :]}", len(own)
        return (own, len(own)) if is_last or own != tail or _SIZE_AFTER.match(tail) else ("", 0)
    own = re.split("[、和及并]|后(?!的)", tail)[0]
    says_itself = head_of(wording(""), amount) not in ("", "slope")
    if CHANGE.search(tail) and not is_last:
        return "", 0
    belongs = (
        _SIZE_AFTER.match(tail)
        or own.startswith("的")
        or EVERY.search(label)
        or says_itself
        or (is_last and not wording(label).head and amount.unit != ":")
    )
    is_the_next_one_s = not is_last and own == tail and wording(own).head and not _SIZE_AFTER.match(tail)
    if is_the_next_one_s and says_itself:
        things = [term for term in wording(own).terms if term.kind == "thing"]
        return (wording(own).text[: things[0].end], 0) if things else ("", 0)
    return (own, len(own)) if belongs and not is_the_next_one_s else ("", 0)


def goes_on(said: Wording, earlier: Value, amount: Quantity, label: str) -> bool:
    """Whether a label is short for the one before it: 闸墩取4.5cm, 下游长310m, 梁底26.60m."""
    if (
        said.head is None
        or not is_a_measure_of(said.head.name, amount)
        or (is_a_case(said.head) and not earlier.head.endswith("_level") and amount.dimension != "length")
    ):
        most = 3 if said.text.isascii() or amount.dimension == "length" else 6
        is_brief = len(said.words) <= most or CHANGE.search(label)
        return bool(is_brief) and (amount.unit == ":") == (earlier.quantity.unit == ":") and amount.dimension != "count"
    if said.head.name == "系数" and earlier.head == "safety_factor" and len(said.terms) == 1:
        return True
    is_another_side = any(
        role_of(min(chosen)) != "project" and name in earlier.said.choices for name, chosen in said.choices.items()
    )
    return said.head.name == earlier.head and is_another_side and not said.things and not said.words
