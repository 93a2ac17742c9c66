"""Finding works' names in a note: whole, shortened, in part, or mistyped."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cache
from itertools import accumulate
from typing import Literal, NamedTuple

from headworks.emergency.kinds import RIVER, work_kinds
from headworks.emergency.lexicon import lexicon
from headworks.emergency.patrol.gazetteer import Gazetteer, Work
from headworks.emergency.patrol.spelling import (
    DIRECTIONS,
    PLACE_ENDINGS,
    Spelling,
    bigrams,
    key_of,
    short_stems,
    spellings,
)
from headworks.text.folding import one_line
from headworks.text.phrases import Phrase, inside_word
from headworks.text.similarity import rhyme, sound_alike

Basis = Literal["name", "short_name", "typo", "chainage", "landmark", "event", "chosen"]

# A match of this quality names a place on its own. A weaker one needs the office or the event to agree.
SURE = 0.72
_LONG_STEM = 4
# How far from a stem its kind may stand and still be part of the name: 刁河[渡槽进口]节制闸
_GAP = 5
_FOR_EACH_FURTHER_WORD = 0.012
_NUMBER_OR_SIDE = re.compile(r"\d+|north|south|east|west|left|right|upper|lower")
_BEFORE_A_NAME = "到在了的是看从至和与处所段过去现查于把对往向离近让说天午上晚"


@dataclass(frozen=True)
class NameMatch:
    """`proper_end` is where the stem ends and the words for the kind of work begin."""

    work: Work
    start: int
    proper_end: int
    end: int
    quality: float
    basis: Basis

    @property
    def is_sure(self) -> bool:
        return self.quality >= SURE


class _Entry(NamedTuple):
    work: Work
    spelling: Spelling


def _is_unnamed(work: Work) -> bool:
    """A reach that is only called 高填方渠道 is found by its chainage."""
    return work.is_reach and (work.chainage is not None or len(work_kinds().generic.find(work.name)) == 1)


def _tells_works_apart(character: str) -> bool:
    return bool(character) and (character.isdigit() or character in DIRECTIONS)


class Names:
    """A name is taken apart only once a note shares a pair of characters with it, so that starting costs little."""

    def __init__(self, gazetteer: Gazetteer) -> None:
        by_id = {work.id: work for work in gazetteer.works}
        self._works: dict[str, list[Work]] = defaultdict(list)
        for work in gazetteer.works:
            self._works[work.name].append(work)
        for subject, alias in gazetteer.aliases:
            self._works[one_line(alias)] += [by_id[subject]] if subject in by_id else []
        self._names = list(self._works)
        self._joined = key_of("\n".join(self._names)).text
        self._keys = self._joined.split("\n")
        self._line_starts = list(accumulate((len(key) + 1 for key in self._keys), initial=0))
        # These have further spellings, which their keys do not show.
        keyed = zip(self._names, self._keys, strict=True)
        self._composite = [(name, set(key)) for name, key in keyed if "、" in name or "#" in name or name[-1] in ")）"]
        self._entries, self.holding = cache(self._entries_of), cache(self._holding)

    def _entries_of(self, name: str) -> list[_Entry]:
        return [_Entry(w, s) for s in spellings(name) for w in self._works[name] if s.stem or not _is_unnamed(w)]

    def _holding(self, text: str) -> list[str]:
        found, at = [], self._joined.find(text)
        while at >= 0:
            line = bisect_right(self._line_starts, at)
            found.append(self._names[line - 1])
            at = self._joined.find(text, self._line_starts[line])
        return found

    def of_family(self, family: str, ending: str) -> list[_Entry]:
        """Those that a text with this ending may be a slip for: of its last three characters, one must be right."""
        names = self._names if ending[-1:].isascii() else (name for own in ending[-3:] for name in self.holding(own))
        own = (name for name in dict.fromkeys(names) if any(work.family == family for work in self._works[name]))
        return [entry for name in own for entry in self._entries(name) if entry.work.family == family]

    def like(self, key: str, telling: Iterable[str]) -> list[_Entry]:
        """The names that hold one of a note's telling pairs of characters, or that have none of their own."""
        names = [name for pair in telling for name in self.holding(pair)]
        names += [name for name, own in zip(self._names, self._keys, strict=True) if own in key]
        letters = set(key)
        names += [name for name, own in self._composite if len(own & letters) > 1]
        return [entry for name in dict.fromkeys(names) for entry in self._entries(name)]

    def find(self, text: str, offices: list[Phrase]) -> list[NameMatch]:
        """Every reading of every name, less those that are part of a longer and better one."""
        search = _Search(self, text, offices)
        found = search.by_spelling()
        found += search.by_typo(found)
        best: dict[tuple[str, int], NameMatch] = {}
        for match in sorted(found, key=lambda match: match.quality):
            best[match.work.id, match.start] = match
        spans = {(match.start, match.proper_end, match.end, match.quality) for match in best.values()}
        return [match for match in best.values() if not any(_hides(span, match) for span in spans)]


def _names_a_kind(word: Phrase) -> bool:
    """A lone 管 or 洞 is more often a part than a work."""
    return any(word.labels) and (word.end - word.start > 1 or "bridge" in word.labels)


def has_unknown_name(text: str, offices: Sequence[Phrase]) -> bool:
    """Whether a word for a kind of work has something like a name before it, in a note where no name was found."""
    words = work_kinds().generic.find(text)
    edges = {word.end for word in (*words, *offices)}
    starts = [word.start for word in words if _names_a_kind(word) or word.end in {o.start for o in words}]
    before = [text[max(start - 3, 0) : start].rstrip()[-2:] for start in starts if start not in edges]
    return any(len(two) == 2 and two.isalpha() and two[1] not in _BEFORE_A_NAME + "个座条那这" for two in before)


def _hides(span: tuple[int, int, int, float], match: NameMatch) -> bool:
    """北沙河倒虹吸 hides 沙河倒虹吸, and 白河倒虹吸 hides any vaguer reading of its own letters."""
    start, proper_end, end, quality = span
    if match.proper_end == match.start:
        return start <= match.start and match.end <= end and end - start > match.end - match.start and quality >= SURE
    inside = start <= match.start and match.proper_end <= end
    longer = (start, proper_end) != (match.start, match.proper_end) and match.proper_end <= proper_end
    return inside and quality >= SURE and (quality > match.quality - 0.1 if longer else quality > match.quality + 0.27)


class _Search:
    def __init__(self, names: Names, text: str, offices: list[Phrase]) -> None:
        self._names, self._text, self._offices = names, text, offices
        self._key, self._offsets = key_of(text)
        self._bigrams = set(bigrams(self._key))
        self._words = work_kinds().generic.find(text)
        self._kind_words = [word for word in self._words if any(word.labels)]

    def _span(self, at: int, length: int) -> tuple[int, int]:
        return self._offsets[at], self._offsets[at + length - 1] + 1

    def _occurrences(self, key: str) -> Iterator[tuple[int, int, int]]:
        at = self._key.find(key)
        while at >= 0:
            start, end = self._span(at, len(key))
            before, after = self._key[at - 1 : at], self._key[at + len(key) : at + len(key) + 1]
            in_number = (key[0].isdigit() and before.isdigit()) or (key[-1].isdigit() and after.isdigit())
            apart = at > 0 and self._offsets[at - 1] < start - 1
            if (apart or not in_number) and not inside_word(self._text, start) and not inside_word(self._text, end):
                yield at, start, end
            at = self._key.find(key, at + 1)

    def _agreement(self, work: Work, word: Phrase) -> float:
        """Whether a word for a kind of work is this work's own, its family's, or another's."""
        if work.kind in word.labels or self._text[word.start : word.end] in work.name:
            return 1.0
        return 0.5 if work.family in map(work_kinds().family, word.labels) else 0.0

    def _kind_after(self, work: Work, end: int) -> tuple[float, int]:
        """How well what follows a stem bears it out, and where the name ends."""
        following = [w.shifted(end) for w in work_kinds().generic.find(self._text[end : end + 16])]
        kinds = [word for word in following if any(word.labels)]
        gaps = [self._gap(end, word, following) for word in kinds]
        near = [(self._agreement(work, w), gap, w) for w, gap in zip(kinds, gaps, strict=True) if gap <= _GAP]
        agreement, gap, word = max(near, key=lambda found: (found[0], -found[1]), default=(0.0, 0, None))
        taken = bool(kinds) and gaps[0] == 0 and kinds[0] is not word
        if word and agreement:
            specific = word.end - word.start > 2 or not taken
            return (0.93 if agreement == 1 else 0.78) - 0.03 * min(gap, 3) - 0.1 * (not specific), word.end
        # The 管 of 管身 or the 洞 of 洞顶 names no other work.
        if kinds and gaps[0] == 0 and not lexicon().part_words.find(self._text[kinds[0].start : kinds[0].end + 1]):
            return 0.0, end
        elsewhere = any(self._agreement(work, word) == 1 for word in self._kind_words)
        return 0.7 if elsewhere else 0.6, end

    def _gap(self, end: int, word: Phrase, words: list[Phrase]) -> int:
        """The characters between a stem and a word, not counting filler."""
        between = self._text[end : word.start]
        filler = sum(w.end - w.start for w in words if w.end <= word.start and not any(w.labels))
        broken = any(mark in between for mark in "，。；,;")
        return _GAP + 1 if broken else len("".join(c for c in between if c.isalnum() and c != "号")) - filler

    def _match(self, entry: _Entry, at: int, length: int, cost: float, basis: Basis) -> NameMatch:
        """The match of a stem that takes `length` characters of the key."""
        start, proper_end = self._span(at, length)
        quality, end = self._kind_after(entry.work, proper_end)
        if end == proper_end and quality:
            within = (word for word in self._kind_words if start + 1 < word.start and word.end <= end + 1)
            has_kind = any(self._agreement(entry.work, word) == 1 for word in within)
            quality = 0.9 if has_kind else quality + 0.05 * min(length - 2, 3)
        after = self._key[at + length : at + length + 2]
        if quality and end > proper_end and _tells_works_apart(after[:1]) and after[:1] not in "上下前后左右":
            # 李庄[北]桥 is not 李庄桥, unless nothing else is; it is never 李庄南桥.
            quality = 0.0 if cost else quality - 0.15
        further = len(self._bigrams & set(bigrams(entry.spelling.rest)))
        quality += _FOR_EACH_FURTHER_WORD * min(further, 5) - cost - self._cost_of_what_precedes(at)
        if end == proper_end and any(o.start <= start and end <= o.end for o in self._offices):
            quality -= 0.3
        return NameMatch(entry.work, start, proper_end, end, quality, basis)

    def _cost_of_what_precedes(self, at: int) -> float:
        """南[沙河渡槽] may well be another work than 沙河渡槽."""
        if at == 0 or self._key[at - 1] not in "东西南北小":
            return 0.0
        return 0.0 if any(office.end == self._offsets[at - 1] + 1 for office in self._offices) else 0.25

    def by_spelling(self) -> list[NameMatch]:
        inside = {at for word in self._words for at in range(word.start, word.end)}
        pairs = enumerate(bigrams(self._key))
        telling = [pair for at, pair in pairs if pair.isalnum() and not inside >= set(self._offsets[at : at + 2])]
        # 槐一 for 槐河(一)
        telling += [f"{pair[0]}河{pair[1]}" for pair in telling if _tells_works_apart(pair[1])]
        entries = self._names.like(self._key, telling)
        return [match for entry in entries for match in self._readings(entry) if match.quality > 0.45]

    def _readings(self, entry: _Entry) -> Iterator[NameMatch]:
        whole, stem = entry.spelling.whole, entry.spelling.stem
        if whole != stem:
            further = _FOR_EACH_FURTHER_WORD * min(len(self._bigrams & set(bigrams(entry.spelling.rest))), 5)
            for at, start, end in self._occurrences(whole):
                proper_end = self._span(at + whole.index(stem), len(stem))[1] if stem and stem in whole else start
                # 引水闸 or 调压塔 may be a name, or only a kind.
                is_its_office = any(entry.work.office_id in office.labels for office in self._offices)
                quality = 1.0 if stem else 0.95 if is_its_office else 0.85 if whole[0].isdigit() else 0.62
                quality += further - self._cost_of_what_precedes(at)
                yield NameMatch(entry.work, start, proper_end, end, quality, "name")
        if not stem:
            return
        is_whole = whole == stem and len(stem) > 3 and entry.work.kind != RIVER
        for at, _, _ in self._occurrences(stem):
            match = self._match(entry, at, len(stem), 0.0, "name" if whole == stem else "short_name")
            yield replace(match, quality=max(match.quality, 0.95)) if is_whole else match
        for short in short_stems(stem):
            for at, _, _ in self._occurrences(short):
                yield self._match(entry, at, len(short), 0.1 + 0.02 * (len(stem) - len(short)), "short_name")
        if len(stem) >= _LONG_STEM and not stem.isascii() and stem not in self._key:
            yield from self._in_part(entry)

    def _in_part(self, entry: _Entry) -> Iterator[NameMatch]:
        """A long name by its rarer pieces: 郑州市刘湾水厂中州大道输水管线 as 刘湾水厂的管子."""
        stem = entry.spelling.stem
        shared = [(n, pair) for n, pair in enumerate(bigrams(stem)) if pair in self._bigrams]
        places = [(n, self._key.index(pair), self._rarity(pair)) for n, pair in shared]
        weight = sum(rarity for _, at, rarity in places if not self._in_office_or_kind(at))
        if weight < 0.7:
            return
        centre = max(places, key=lambda place: place[2])[1]
        close = [(n, at) for n, at, _ in places if abs(at - centre) <= len(stem) + 4]
        (_, first), (n, last) = (extreme(close, key=lambda place: place[1]) for extreme in (min, max))
        mine, theirs = stem[n + 2 : n + 3], self._key[last + 2 : last + 3]
        if not (_tells_works_apart(mine) and _tells_works_apart(theirs) and mine.isdigit() == theirs.isdigit()):
            share = len(close) / (len(stem) - 1)
            cost = 0.3 - 0.05 * min(weight, 3) - 0.1 * share
            yield self._match(entry, first, last + 2 - first, cost, "short_name")

    def _rarity(self, pair: str) -> float:
        holding = self._names.holding(pair)
        stems = {spellings(name)[0].stem for name in holding} if len(holding) < 30 else holding
        return float(max(len(stems), 1) ** -0.5)

    def _in_office_or_kind(self, at: int) -> bool:
        start, end = self._span(at, 2)
        return any(word.start <= start and end <= word.end for word in (*self._offices, *self._words))

    def by_typo(self, found: list[NameMatch]) -> list[NameMatch]:
        """Stems that are a character or a sound away from what stands before a word for a kind of work."""
        matches: list[NameMatch] = []
        for word in self._kind_words:
            # A well-spelt name may still be the tail of a longer one that is mistyped: 僵[石河] for 礓石河.
            good = [m for m in found if m.quality > 0.85 and m.start <= word.start < m.end]
            if any(self._starts_cleanly(match.start) for match in good):
                continue
            ends = [word.start]
            while filler := next((w for w in self._words if w.end == ends[-1] and not any(w.labels)), None):
                ends.append(filler.start)
            ends += [ends[-1] - 1] if self._text[ends[-1] - 1 : ends[-1]] == "村" else []
            shortest = max((match.proper_end - match.start for match in good), default=1) + 1
            for family in set(map(work_kinds().family, word.labels)):
                for stop in {bisect_left(self._offsets, end) for end in ends}:
                    matches += self._typos(self._names.of_family(family, self._key[:stop]), stop, shortest)
        return [match for match in matches if match.quality > 0.45]

    def _typos(self, entries: Iterable[_Entry], stop: int, shortest: int) -> Iterator[NameMatch]:
        for entry in entries:
            stem = entry.spelling.stem
            # In Latin letters, a slip may also drop or add one.
            for length in (len(stem) - 1, len(stem), len(stem) + 1) if stem.isascii() else (len(stem),):
                at = stop - length
                if at >= 0 and length >= shortest and (cost := _cost_of_typo(stem, self._key[at:stop])):
                    start, end = self._span(at, length)
                    if not any(office.start <= start and end <= office.end for office in self._offices):
                        yield self._match(entry, at, length, cost + 0.08 * (not self._starts_cleanly(start)), "typo")

    def _starts_cleanly(self, start: int) -> bool:
        before = self._text[start - 1 : start] if start else ""
        return not before.isalpha() or before in _BEFORE_A_NAME or any(o.end == start for o in self._offices)


def _cost_of_typo(stem: str, typed: str) -> float | None:
    """None unless a slip could turn one into the other. A number or a direction is never a slip."""
    if stem.isascii() or typed.isascii():
        same_marks = _NUMBER_OR_SIDE.findall(stem) == _NUMBER_OR_SIDE.findall(typed)
        return 0.12 if stem != typed and same_marks and SequenceMatcher(None, stem, typed).ratio() >= 0.85 else None
    wrong = [(meant, got) for meant, got in zip(stem, typed, strict=True) if meant != got]
    if not 0 < len(wrong) <= min(2, len(stem) - 1) or not typed.isalnum():
        return None
    if any(_tells_works_apart(meant) and _tells_works_apart(got) for meant, got in wrong):
        return None
    right = [meant for meant, got in zip(stem, typed, strict=True) if meant == got]
    telling = sum(character not in PLACE_ENDINGS and not _tells_works_apart(character) for character in right)
    if all(sound_alike(*pair) for pair in wrong):
        return 0.07 * len(wrong) + 0.04 * (telling == 0)
    if len(wrong) > 1:
        return 0.2 if telling and sorted(stem) == sorted(typed) else None
    return (0.36, 0.26, 0.16)[min(telling, 2)] - 0.06 * rhyme(*wrong[0]) - 0.02 * min(len(right), 3)
