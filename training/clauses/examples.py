"""Marked sentences as batches, and new sentences made by exchanging their spans."""

import random
from collections import defaultdict

from headworks.compliance.standard.links import clues, pairs_of
from headworks.compliance.standard.marks import ROLES, SORTS, Marking, Span
from headworks.compliance.standard.network import words_before
from headworks.reading.tokens import tokens
from training.clauses.corpus import Sentence
from training.clauses.pretraining import by_length, padded

_EXCHANGED = ("limit", "feature", "prop", "obj", "sobj", "ARprop", "Robj", "judgement")
_SHARE_EXCHANGED, _LONGEST_EXCHANGED = 0.3, 40


class Exchanger:
    """A span takes the words of another of its role, language and kind, so that no words are learnt by heart."""

    def __init__(self, sentences):
        self._pool = defaultdict(list)
        for own in sentences:
            for span in own.marking.spans:
                if span.end - span.start <= _LONGEST_EXCHANGED:
                    self._pool[self._kind(own.text, span)].append(own.text[span.start : span.end])

    @staticmethod
    def _kind(text, span):
        words = text[span.start : span.end]
        return span.role, text.isascii(), words.isascii(), words[0] in "表除其", any(map(str.isdecimal, words))

    def __call__(self, sentence):
        text, spans, at = "", [], 0
        for span in sentence.marking.spans:
            text += sentence.text[at : span.start]
            words, others = sentence.text[span.start : span.end], self._pool[self._kind(sentence.text, span)]
            if span.role in _EXCHANGED and others and random.random() < _SHARE_EXCHANGED:
                words = random.choice(others)
            spans.append(Span(len(text), len(text) + len(words), span.role))
            text, at = text + words, span.end
        marking = Marking(sentence.marking.sort, tuple(spans), sentence.marking.links)
        return Sentence(text + sentence.text[at:], sentence.lead_in, marking)


def example_of(sentence):
    """Return None if a span has no token of its own, as when it is the last letter of a symbol."""
    before, found = words_before(sentence.lead_in), tokens(sentence.text)
    own = {"words": [*before, *(token.word for token in found)], "start": len(before), "marks": [0] * len(found)}
    marking, stretches = sentence.marking or Marking("definition"), []
    for span in marking.spans:
        inside = [n for n, token in enumerate(found) if span.start <= token.start < span.end]
        if not inside:
            return None
        first = 1 + 2 * ROLES.index(span.role)
        own["marks"][inside[0] : inside[-1] + 1] = [first] + [first + 1] * (len(inside) - 1)
        stretches.append((len(before) + inside[0], len(before) + inside[-1] + 1))
    own["pairs"] = [
        (
            *stretches[demand],
            *stretches[n],
            int(marking.is_linked(demand, n)),
            *clues(sentence.text, marking.spans, demand, n),
        )
        for demand, n in pairs_of(marking.spans)
    ]
    return own | {"sort": SORTS.index(marking.sort)} if found else None


def batch_of(examples):
    pairs = [(row, *pair) for row, own in enumerate(examples) for pair in own["pairs"]]
    return {
        "words": [own["words"] for own in examples],
        "present": padded([[True] * len(own["words"]) for own in examples]),
        "marks": padded([own["marks"] for own in examples]),
        "facts": padded([(own["start"], len(own["marks"]), own["sort"]) for own in examples]),
        "pairs": padded(pairs) if pairs else None,
    }


def batches_of(sentences, tokens_a_batch):
    examples = list(filter(None, map(example_of, sentences)))
    # Lengths are blurred, so that a batch is not the same from one epoch to the next.
    random.shuffle(examples)
    groups = by_length(examples, lambda own: len(own["words"]) // 4 * 4 + 4, tokens_a_batch)
    return list(map(batch_of, random.sample(groups, len(groups))))


def endless(sentences, tokens_a_batch, share_made):
    exchange = Exchanger(sentences)
    while True:
        yield from batches_of(
            [exchange(own) if random.random() < share_made else own for own in sentences], tokens_a_batch
        )
