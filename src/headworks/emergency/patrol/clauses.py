"""A note cut into clauses, with what each denies, only supposes, or calls fine struck out."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from headworks.emergency.lexicon import lexicon
from headworks.text.folding import fold
from headworks.text.phrases import Phrase, Phrases

# Stands for each character of a proper name, so that 冰窖沟 is no ice and offsets still hold.
BLANK = "\u25a1"
_SENTENCE_END = re.compile(r"[。!?\n]|\.(?= |$)")
_CLAUSE_END = re.compile(r"[,;。!?\n…]|\.(?= |$)|(?<=[^\x00-\x7f]) +(?=[^\x00-\x7f])(?![无否](?![一-鿿]))")
# What joins the items of a denied list: 无渗水[、]裂缝[及]冲刷
_AND = re.compile(r" ?(?:、|/|和|及|或者?|与|以及|跟|or |and |nor )")
# What may stand between 不 and the sign that it denies: 不[再]漏, 没[怎么]渗
_ADVERB = re.compile(r"(?:再|会|曾|怎么|咋|往外|往下|见|发生|形成|产生|造成|受|被|遭| |any|yet|been)*")
_MODIFIER = re.compile(
    r"明显|任何|什么|新增?|其他|较?大|严重|[的有过、/和及或与跟]|\b(?:any|new|obvious|visible|or|and|nor|the|of)\b"
)
_THEN = re.compile("情况下|[就却竟还时后人]|when|then")
_ASSERTS = re.compile("[了有着]|出现|发生|严重|明显")
_NEXT_ITEM = re.compile("[^有是却见现]?")
# The commas of "no cracks, seepage or slips" end no clause.
_ENGLISH_LIST = re.compile(r"\bno(?: [a-z]+){1,2}(?:,(?: [a-z]+){1,2}){1,8},? n?or\b")
_NEGATIVE = re.compile("[无没未]|no")
_CLOSE_OF_A_LIST = re.compile(
    r"等?的?(?:异常)?(?:现象|情况|迹象|问题|痕迹|声音?|点|了)?|(?: (?:seen|found|today|at all))*"
)
_WITHIN_A_LIST = re.compile(r"(?:[、/和及或与跟等的: ]|现象|情况|迹象|啥|什么|一概|or|and|was|were){0,5}")
_UNKNOWN_WITHIN_A_DENIAL, _LONGEST_SUBJECT = 3, 5
# Things whose mere presence is trouble, and which are therefore denied as signs are.
_UNWANTED = frozenset(
    {"debris", "algae", "ice", "frazil", "floe", "waste", "dust", "chemical", "fuel", "sand", "vessel"}
)


@dataclass(frozen=True)
class Clause:
    """`said` is the clause with what it does not assert blanked out; `reassures` if that was denied or called fine."""

    start: int
    said: str
    sentence: int
    reassures: bool
    contrasts: bool
    supposes: bool
    words: tuple[Phrase, ...]

    @property
    def end(self) -> int:
        return self.start + len(self.said)

    @property
    def signs(self) -> list[Phrase]:
        return [word for word in self.words if _is_sign(word)]

    def pieces(self) -> list["Clause"]:
        """Itself cut between the signs that it lists: 管涌[和]滑坡."""
        joins = (_AND.search(self.said, a.end - self.start, b.start - self.start) for a, b in pairwise(self.signs))
        cuts = [0, *(join.end() for join in joins if join), len(self.said)]
        spans = [(self.start + left, self.said[left:right]) for left, right in pairwise(cuts)]
        return [
            replace(self, start=at, said=said, words=tuple(w for w in self.words if at <= w.start < at + len(said)))
            for at, said in spans
        ]

    def has(self, group: str) -> bool:
        return any(group in word.labels for word in self.words)


def _is_sign(word: Phrase) -> bool:
    return bool(word.labels & lexicon().signs) or "hazard_name" in word.labels


def _is_deniable(word: Phrase) -> bool:
    return _is_sign(word) or bool(word.labels & _UNWANTED) or "trouble" in word.labels


def blank(text: str, spans: Iterable[tuple[int, int]]) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = BLANK * (end - start)
    return "".join(characters)


def _is_one_phrase(text: str, start: int, end: int, words: Sequence[Phrase]) -> bool:
    """Whether a denial reaches over a stretch, as in 未见[明显的坡面]渗水 but not in 没有[指令就]自己落了."""
    inside = [word for word in words if start <= word.start and word.end <= end]
    unknown = _MODIFIER.sub("", blank(text[:end], [(word.start, word.end) for word in inside])[start:]).replace(
        BLANK, ""
    )
    is_cause = any("command" in word.labels for word in inside) or _THEN.search(unknown)
    return not is_cause and len(unknown.split() if unknown.isascii() else unknown) <= _UNKNOWN_WITHIN_A_DENIAL


def _end_of_denial(text: str, cue: Phrase, after: Sequence[Phrase], end: int) -> int:
    """Where the list that a cue denies ends; the cue's start if it denies nothing known, as in 没有提起来."""
    reached = cue.start
    for word in filter(_is_deniable, after):
        between = text[reached : word.start]
        in_a_list = reached == cue.start or _NEXT_ITEM.fullmatch(between) or _AND.search(between)
        if not in_a_list or not _is_one_phrase(text, max(reached, cue.end), word.start, after):
            return reached
        reached = word.end
    return end if reached > cue.start and _CLOSE_OF_A_LIST.fullmatch(text, reached, end) else reached


def _start_of_subject(text: str, words: Sequence[Phrase], earliest: int, cue: Phrase) -> int:
    """What is denied or called fine is the few words before the cue. Anything earlier must speak for itself."""
    start = max(earliest, cue.start - (_LONGEST_SUBJECT * 4 if text[cue.start].isascii() else _LONGEST_SUBJECT))
    for word in reversed(words):
        if word.start < start <= word.end + 1 and word.start >= earliest:
            start = word.start
    return start


def _struck(text: str, words: Sequence[Phrase], start: int, end: int) -> list[tuple[int, int, bool]]:
    """The stretches of one clause that assert no trouble, each with whether it reassures."""
    struck: list[tuple[int, int, bool]] = []
    if any("doubt" in word.labels for word in words):
        return struck
    earliest = start
    for n, word in enumerate(words):
        labels, after, until = word.labels, words[n + 1 :], word.start
        if word.start < earliest:
            continue
        if "supposed" in labels:
            return [*struck, (word.start, end, False)]
        is_last = not text[word.end : end].strip("了啊呀的 ")
        if "denial_after" in labels and is_last and (first := _start_of_list(text, words[:n], word)):
            return [*struck, (_start_of_subject(text, words[:n], start, first), end, True)]
        if "denial" in labels:
            until = _end_of_denial(text, word, after, end)
        elif "no" in labels and after and _ADVERB.fullmatch(text, word.end, after[0].start):
            # 不干燥 is a complaint, and must not be read as 干燥.
            earliest = after[0].end if "fine" in after[0].labels else earliest
            until = _end_of_denial(text, word, after, end) if _is_deniable(after[0]) else until
        elif "fine" in labels and not _is_negated(word, words[:n]):
            # 未见异常[及渗水] goes on denying.
            goes_on = _AND.match(text, word.end) and _NEGATIVE.match(text, word.start)
            until = max(word.end, _end_of_denial(text, word, after, end) if goes_on else 0)
        if until > word.start:
            struck.append((_start_of_subject(text, words[:n], earliest, word), until, True))
            earliest = until
        elif _is_sign(word) or "trouble" in labels:
            earliest = word.end
    return struck


def _is_negated(fine: Phrase, before: Sequence[Phrase]) -> bool:
    """未[恢复]正常"""
    return any("no" in word.labels and fine.start - word.end <= 3 for word in before[-1:])


def _start_of_list(text: str, before: Sequence[Phrase], cue: Phrase) -> Phrase | None:
    """The first of the signs that a cue after them denies: 渗水、裂缝[都没有]. In 冲得土都[没有]了 there is none."""
    first = cue
    for word in reversed(list(filter(_is_deniable, before))):
        if not _WITHIN_A_LIST.fullmatch(text, word.end, first.start):
            break
        first = word
    return None if first is cue else first


def _denied_list(text: str, sentence: Sequence[Phrase], start: int) -> tuple[int, int] | None:
    """From the clause where a bare list of signs starts to the words that deny them all."""
    cue = next((word for word in reversed(sentence) if "none_of_them" in word.labels), None)
    signs = [word for word in sentence if cue and word.end <= cue.start and _is_deniable(word)]
    if cue is None or len(signs) < 2 or text[cue.end : cue.end + 1].isalpha():
        return None
    left = max((mark.end() for mark in _CLAUSE_END.finditer(text, start, signs[0].start)), default=start)
    is_bare = all("、" in text[a.end : b.start] or b.start - a.end < 2 for a, b in pairwise(signs))
    goes_on = any(word.labels & {"contrast", "found"} for word in sentence if left <= word.start < cue.start)
    asserts = _ASSERTS.search(text, left, signs[-1].end + 2)
    return (left, cue.end) if is_bare and not goes_on and not asserts else None


def _is_exercise(words: Sequence[Phrase]) -> bool:
    """An exercise's hazards are made up, except what is found while it goes on."""
    cue = next((word for word in words if "exercise" in word.labels), None)
    return cue is not None and not any("found" in word.labels and word.start > cue.start for word in words)


def _without_refuted_rumours(found: list[Clause], words: Sequence[Phrase]) -> list[Clause]:
    """群众说漏水，查了不漏: what others said falls only if a later clause denies each of its signs."""
    kept = {word for clause in found for word in clause.words}
    reassuring = [(clause.start, clause.end) for clause in found if clause.reassures]
    denied = [w for w in words if w not in kept and any(start <= w.start < end for start, end in reassuring)]
    heard = {clause.sentence: clause.start for clause in found if clause.has("hearsay")}

    def is_refuted(clause: Clause) -> bool:
        later = {label for word in denied if word.start >= clause.end for label in word.labels}
        is_rumour = 0 <= clause.start - heard.get(clause.sentence, clause.end + 1) <= 20
        dismissed = any("refuted" in word.labels for word in words if word.start >= clause.end)
        return is_rumour and bool(clause.signs) and (dismissed or all(sign.labels & later for sign in clause.signs))

    return [replace(c, said=BLANK * len(c.said), words=()) if is_refuted(c) else c for c in found]


def _words(text: str, events: Phrases | None) -> list[Phrase]:
    """The lexicon's words, and the names of the manuals' own events where the lexicon sees no sign in them."""
    words = lexicon().words.find_longest_first(text)
    for start, end, _ in events.find(text) if events else ():
        outside = [word for word in words if word.end <= start or end <= word.start]
        if not any(_is_sign(word) for word in words if start < word.end and word.start < end):
            words = sorted([*outside, Phrase(start, end, frozenset({"hazard_name"}))])
    return words


def clauses(
    note: str, names: Sequence[tuple[int, int]] = (), places: Sequence[int] = (), events: Phrases | None = None
) -> list[Clause]:
    """Cut at punctuation, before each "but", and before each place. `names` are the spans of proper names.

    >>> [clause.said.strip(BLANK + ",") for clause in clauses("未见渗水、裂缝，但外坡滑了")]
    ['', '但外坡滑了']
    """
    text = _ENGLISH_LIST.sub(lambda found: found[0].replace(",", "、"), blank(fold(note), names))
    words = _words(text, events)
    stops = [0, *(mark.end() for mark in _SENTENCE_END.finditer(text)), len(text)]
    found: list[Clause] = []
    for sentence, (first, last) in enumerate(pairwise(stops)):
        here = [word for word in words if first <= word.start < last]
        cuts = {first, last, *(mark.end() for mark in _CLAUSE_END.finditer(text, first, last))}
        cuts |= {word.start for word in here if "contrast" in word.labels}
        governed = {word.end for word in here if word.labels & {"supposed", "denial"} and word.end - word.start > 1}
        cuts |= {at for at in places if first < at < last} - governed
        pretended, listed = _is_exercise(here), _denied_list(text, here, first)
        for start, end in pairwise(sorted(cuts)):
            own = [word for word in here if start <= word.start < end]
            bare = len(text[:end].rstrip(",;。!?.\n… ")) if end == last or _CLAUSE_END.match(text, end - 1) else end
            struck = [(start, end, False)] if pretended else _struck(text, own, start, max(bare, start))
            if listed and listed[0] < end and start < listed[1]:
                struck.append((max(start, listed[0]), min(end, listed[1]), True))
            said = blank(text[start:end], [(left - start, right - start) for left, right, _ in struck])
            kept = tuple(word for word in own if said[word.start - start] != BLANK)
            contrasts = any("contrast" in word.labels for word in own[:1])
            supposes = any(not fine and _is_sign(w) and left <= w.start for left, _, fine in struck for w in own)
            found.append(Clause(start, said, sentence, any(fine for _, _, fine in struck), contrasts, supposes, kept))
    return _without_refuted_rumours(found, words)
