"""A note cut into clauses, with what each denies, only supposes, or calls fine struck out."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from headworks.emergency.lexicon import lexicon
from headworks.text.folding import fold
from headworks.text.phrases import Phrase, Phrases

# Stands for each character of a proper name, so that 冰窖沟 is no ice and offsets still hold.
BLANK = "\u25a1"
_SENTENCE_END = re.compile(r"[。!?\n]|\.(?= |$)")
_CLAUSE_END = re.compile(r"[,;。!?\n…]|\.(?= |$)|(?<=[^\x00-\x7f]) +(?=[^\x00-\x7f])")
# What joins the items of a denied list: 无渗水[、]裂缝[及]冲刷
_AND = re.compile(r" ?(?:、|/|和|及|或者?|与|以及|跟|or |and |nor )")
# What may stand between 不 and the sign that it denies: 不[再]漏, 没[怎么]渗
_ADVERB = re.compile(r"(?:再|会|曾|怎么|咋|往外|往下|见|发生| |any|yet|been)*")
_REACH_OF_A_DENIAL = 8
# Things whose mere presence is trouble, and which are therefore denied as signs are.
_UNWANTED = frozenset({"debris", "algae", "ice", "frazil", "floe", "waste", "dust", "chemical", "fuel", "sand", "vessel"})


@dataclass(frozen=True)
class Clause:
    """`said` is the clause with what it does not assert blanked out; `reassures` if that was denied or called fine."""

    start: int
    said: str
    sentence: int
    reassures: bool
    contrasts: bool
    words: tuple[Phrase, ...]

    @property
    def end(self) -> int:
        return self.start + len(self.said)

    @property
    def signs(self) -> list[Phrase]:
        return [word for word in self.words if _is_sign(word)]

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


def _end_of_denial(text: str, cue: Phrase, after: Sequence[Phrase], end: int) -> int:
    """Where the list that a cue denies ends; the cue's start if it denies nothing known, as in 没有提起来."""
    reached = cue.start
    for word in filter(_is_deniable, after):
        if reached == cue.start:
            goes_on = word.start - cue.end <= _REACH_OF_A_DENIAL * (3 if text[cue.start].isascii() else 1)
        else:
            between = text[reached : word.start]
            goes_on = len(between.strip()) <= 1 or (_AND.search(between) is not None and len(between) <= 24)
        if not goes_on:
            return reached
        reached = word.end
    return reached if reached == cue.start or end - reached > 2 * _REACH_OF_A_DENIAL else end


def _struck(text: str, words: Sequence[Phrase], start: int, end: int) -> list[tuple[int, int, bool]]:
    """The stretches of one clause that assert no trouble, each with whether it reassures."""
    struck: list[tuple[int, int, bool]] = []
    subject = start
    for n, word in enumerate(words):
        labels, after = word.labels, words[n + 1 :]
        if word.start < subject:
            continue
        until = word.start
        if "supposed" in labels:
            struck.append((word.start, subject := end, False))
            continue
        if "denial_after" in labels and not text[word.end : end].strip("了啊呀的 "):
            return [*struck, (start, end, True)] if _only_lists(text, words[:n]) else struck
        if "denial" in labels:
            until = _end_of_denial(text, word, after, end)
        elif "no" in labels and after and _ADVERB.fullmatch(text, word.end, after[0].start):
            # 不干燥 is a complaint, and must not be read as 干燥.
            subject = after[0].end if "fine" in after[0].labels else subject
            until = after[0].end if _is_deniable(after[0]) and "fine" not in after[0].labels else until
        elif "fine" in labels:
            until = word.end
            if re.search(r"[异问毛隐险]|nothing|no ", text[word.start : word.end]) and _AND.match(text, word.end):
                until = max(until, _end_of_denial(text, word, after, end))
        if until > word.start:
            struck.append((subject, until, True))
            subject = until
        elif _is_sign(word) or "trouble" in labels:
            subject = word.end
    return struck


def _only_lists(text: str, words: Sequence[Phrase]) -> bool:
    """渗水、裂缝[都没有] denies its signs; 冲得土都[没有]了 does not."""
    return any(map(_is_deniable, words)) and not any(text[word.end : word.end + 1] in "得的了" for word in words)


def _is_exercise(words: Sequence[Phrase]) -> bool:
    """An exercise's hazards are made up, except what is found while it goes on."""
    cue = next((word for word in words if "exercise" in word.labels), None)
    return cue is not None and not any("found" in word.labels and word.start > cue.start for word in words)


def _words(text: str, events: Phrases | None) -> list[Phrase]:
    """The lexicon's words, and the names of the manuals' own events where the lexicon sees no sign in them."""
    words = lexicon().words.find(text)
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
    text = blank(fold(note), names)
    words = _words(text, events)
    stops = [0, *(mark.end() for mark in _SENTENCE_END.finditer(text)), len(text)]
    found: list[Clause] = []
    for sentence, (first, last) in enumerate(pairwise(stops)):
        here = [word for word in words if first <= word.start < last]
        cuts = {first, last, *(mark.end() for mark in _CLAUSE_END.finditer(text, first, last))}
        cuts |= {word.start for word in here if "contrast" in word.labels} | {at for at in places if first < at < last}
        pretended = _is_exercise(here)
        for start, end in pairwise(sorted(cuts)):
            own = [word for word in here if start <= word.start < end]
            bare = len(text[:end].rstrip(",;。!?.\n… ")) if end == last or _CLAUSE_END.match(text, end - 1) else end
            struck = [(start, end, False)] if pretended else _struck(text, own, start, max(bare, start))
            said = blank(text[start:end], [(left - start, right - start) for left, right, _ in struck])
            kept = tuple(word for word in own if said[word.start - start] != BLANK)
            contrasts = any("contrast" in word.labels for word in own[:1])
            found.append(Clause(start, said, sentence, any(fine for _, _, fine in struck), contrasts, kept))
    return found
