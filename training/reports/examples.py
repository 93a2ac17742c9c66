"""Marked paragraphs as batches, and new paragraphs made by exchanging their names."""

import random
import re
from collections import defaultdict

import numpy as np
import torch

from headworks.compliance.catalogue import catalogue
from headworks.compliance.sheet.amounts import amounts_in
from headworks.compliance.sheet.hints import all_hints, hints_of
from headworks.compliance.sheet.marks import BOUNDS, NO_VALUE, PHRASES, RELATIONS, ROLES, STANDINGS, UNLISTED
from headworks.compliance.sheet.windows import numbers_in, windows
from training.clauses.pretraining import by_length, padded
from training.reports.notation import FIELDS, Written

KINDS = (*PHRASES, NO_VALUE, UNLISTED, *catalogue().parameters)
HINTS = {hint: number for number, hint in enumerate(all_hints())}
# Where the words of a field stand several times, the nearest are wanted, and the others count neither way.
IGNORED = -1
_SHARE_EXCHANGED, _SHARE_OF_STRUCTURES_EXCHANGED = 0.4, 0.75
_SHARE_WITHOUT_HEADINGS, _SHARE_CUT = 0.2, 0.2


class Exchanger:
    """A name takes the words of another of its role and language throughout, so that none is learnt by heart."""

    def __init__(self, paragraphs):
        self._pool = defaultdict(list)
        for own in paragraphs:
            for letter, words in self._names(own):
                self._pool[letter, words.isascii()].append(words)

    @staticmethod
    def _names(paragraph):
        """Return each name with its role. A property's words are exchanged only for others of its parameter."""
        features = (("f", paragraph.text[m.start : m.end]) for m in paragraph.marks if m.kind in ("has", "lacks"))
        fields = ((m.kind if letter == "p" else letter, words) for m in paragraph.marks for letter, words in m.fields)
        named = (own for own in dict.fromkeys((*fields, *features)) if len(own[1]) > 1 and own[0] not in PHRASES)
        return [(role, words) for role, words in named if role == "s" or not re.search(r"\d", words)]

    def __call__(self, paragraph):
        shares = {"s": _SHARE_OF_STRUCTURES_EXCHANGED}
        chosen = [own for own in self._names(paragraph) if random.random() < shares.get(own[0], _SHARE_EXCHANGED)]
        others = {words: random.choice(self._pool[role, words.isascii()] or [words]) for role, words in chosen}
        if not others:
            return paragraph
        names = re.compile("|".join(map(re.escape, sorted(others, key=len, reverse=True))))

        def renamed(text):
            return names.sub(lambda found: others[found[0]], text)

        text, marks, at = "", [], 0
        for mark in paragraph.marks:
            text += renamed(paragraph.text[at : mark.start])
            words, at = renamed(paragraph.text[mark.start : mark.end]), mark.end
            fields = tuple((letter, renamed(quoted)) for letter, quoted in mark.fields)
            marks.append(mark._replace(start=len(text), end=len(text) + len(words), fields=fields))
            text += words
        text, headings = text + renamed(paragraph.text[at:]), tuple(map(renamed, paragraph.headings))
        is_whole = all(any(quoted in own for own in (text, *headings)) for m in marks for _, quoted in m.fields)
        if not is_whole:
            # Two of the names overlapped, so others are tried.
            return self(paragraph) if random.random() < 0.8 else paragraph
        return paragraph._replace(text=text, headings=headings, marks=tuple(marks))


def _places(window, quoted):
    """Return the tokens of each place where some words stand in a window."""
    for source in dict.fromkeys(window.sources):
        for found in re.finditer(re.escape(quoted), source):
            own = [
                n
                for n, token in enumerate(window.tokens)
                if window.sources[n] == source and token.start < found.end() and found.start() < token.end
            ]
            if own:
                yield own


def _roles(window, mark, anchor, places):
    wanted = np.zeros((len(window.tokens), len(ROLES)), np.int8)
    nearest = []
    for letter, quoted in mark.fields:
        role = FIELDS.index(letter)
        found = places[quoted] = places.get(quoted) or list(_places(window, quoted))
        for own in found:
            wanted[own, role] = IGNORED
        if found:
            # Words after the anchor seem twice as far, since a thing is mostly named first.
            nearest.append((min(found, key=lambda own: max(anchor[0] - own[-1], 2 * (own[0] - anchor[1]))), role))
    for own, role in nearest:
        wanted[own, role] = 1
    return wanted


def _classes(mark):
    flags = (next((n for n, name in enumerate(own) if name in mark.flags), 0) for own in (STANDINGS, BOUNDS, RELATIONS))
    return [KINDS.index(mark.kind), *flags]


def examples_of(paragraph):
    amounts = amounts_in(paragraph.text)
    measured = [mark for mark in paragraph.marks if mark.kind not in PHRASES]
    for window in windows(paragraph.text, paragraph.headings):
        numbers, marks = numbers_in(window, amounts), []
        for stretch, amount in numbers.items():
            own = (mark for mark in measured if mark.start < amount.end and amount.start < mark.end)
            marks.append((stretch, next(own, Written(0, 0, NO_VALUE, (), frozenset()))))
        phrases = [IGNORED] * window.first + [0] * (len(window.tokens) - window.first)
        for mark in paragraph.marks:
            if mark.kind in PHRASES and (stretch := window.stretch(mark.start, mark.end)):
                phrases[slice(*stretch)] = [1] + [2] * (stretch[1] - stretch[0] - 1)
                marks.append((stretch, mark))
        anchors, places = [stretch for stretch, _ in marks], {}
        yield {
            "words": window.words,
            "hints": hints_of(window, HINTS),
            "phrases": phrases,
            "anchors": anchors,
            "classes": [_classes(mark) for _, mark in marks],
            "roles": [_roles(window, mark, stretch, places) for stretch, mark in marks],
            "clues": list(window.clues(anchors, list(numbers))) if marks else [],
        }


def batch_of(examples):
    return {
        "words": [own["words"] for own in examples],
        "present": padded([[True] * len(own["words"]) for own in examples]),
        "hints": padded([own["hints"] for own in examples]),
        "phrases": padded([own["phrases"] for own in examples]),
        "anchors": padded([(row, *anchor) for row, own in enumerate(examples) for anchor in own["anchors"]]),
        **{key: padded([torch.as_tensor(one) for own in examples for one in own[key]]) for key in ("classes", "roles")},
        "clues": padded([torch.as_tensor(one).to(torch.uint8) for own in examples for one in own["clues"]]),
    }


def _without_its_opening(paragraph):
    """A short report begins in the middle of things."""
    stops = [found.end() for found in re.finditer("。(?=.{20})", paragraph.text)]
    cut = random.choice(stops or [0])
    marks = tuple(own._replace(start=own.start - cut, end=own.end - cut) for own in paragraph.marks if own.start >= cut)
    return paragraph._replace(text=paragraph.text[cut:], marks=marks)


def _varied(paragraph, exchange, share_made):
    if random.random() < share_made:
        paragraph = exchange(paragraph)
    if random.random() < _SHARE_WITHOUT_HEADINGS:
        paragraph = paragraph._replace(headings=())
    return _without_its_opening(paragraph) if random.random() < _SHARE_CUT else paragraph


def endless(paragraphs, tokens_a_batch, share_made):
    exchange = Exchanger(paragraphs)
    while True:
        varied = (_varied(own, exchange, share_made) for own in random.sample(paragraphs, len(paragraphs)))
        examples = [example for own in varied for example in examples_of(own) if example["anchors"]]
        groups = by_length(examples, lambda own: len(own["words"]) // 8 * 8 + 8, tokens_a_batch)
        yield from map(batch_of, random.sample(groups, len(groups)))
