"""Examples as tensors, with a row for the whole text and one for each of its tokens."""

import random
from collections import Counter
from functools import lru_cache

import torch
from torch.nn.utils.rnn import pad_sequence

from headworks.reading.scheme import BEGINS, CONTINUES, OUTSIDE, UNMARKED, WINDOW, Scheme
from headworks.reading.stance import STANCES
from headworks.reading.student import UNKNOWN
from headworks.reading.tokens import entry_of, tokens
from training.reader.composing import Composer

# The teacher is told the genre by a character before the text.
_GENRE_WORDS = {"note": "巡", "incident": "报", "criterion": "规"}
_BATCHES_SORTED_AT_ONCE, _MOST_PIECES_A_TOKEN = 40, 3
IGNORED = -100


def scheme_of(sources):
    by_genre = {genre: {UNMARKED} for genre in _GENRE_WORDS}
    for example in sources.marked:
        by_genre[example.genre].update(piece.label for piece in example.pieces)
    topics = {topic for example in (*sources.marked, *sources.by_topic) for topic in example.topics or ()}
    labels = {genre: sorted(own) for genre, own in by_genre.items()}
    return Scheme(sorted(set().union(*by_genre.values())), labels, sorted(topics))


def vocabulary_of(sources):
    """Return the words that the sources use more than once, and the 3,755 commonest Chinese characters."""
    texts = (own.text for own in (*sources.marked, *sources.clauses, *sources.by_topic, *sources.unmarked))
    counts = Counter(entry_of(token.word) for text in (*texts, *sources.places) for token in tokens(text))
    codes = (bytes((row, column)) for row in range(0xB0, 0xD8) for column in range(0xA1, 0xFF))
    common = {code.decode("gb2312", "ignore") for code in codes} - {""}
    entries = {entry for entry, count in counts.items() if count > 1} | common
    return ["<unknown>", *(f"<{genre}>" for genre in _GENRE_WORDS), *sorted(entries)]


class Encoder:
    def __init__(self, scheme, vocabulary, tokenizer):
        self.scheme, self.vocabulary, self.tokenizer = scheme, vocabulary, tokenizer
        self.entries = {entry: number for number, entry in enumerate(vocabulary)}
        self._labels = {label: number for number, label in enumerate(scheme.labels)}
        self._pieces = lru_cache(maxsize=None)(self._pieces_of)

    def _pieces_of(self, word):
        pieces = self.tokenizer.encode(word.lower(), add_special_tokens=False)
        return pieces[:_MOST_PIECES_A_TOKEN] or [self.tokenizer.unk_token_id]

    def inputs(self, genre, words):
        """Return the teacher's word pieces, where each token's first is among them, and the student's entries."""
        ids, firsts = [self.tokenizer.cls_token_id, *self._pieces(_GENRE_WORDS[genre])], [0]
        for word in words:
            firsts.append(len(ids))
            ids += self._pieces(word)
        entries = [self.entries[f"<{genre}>"], *(self.entries.get(entry_of(word), UNKNOWN) for word in words)]
        return {"ids": [*ids, self.tokenizer.sep_token_id], "firsts": firsts, "entries": entries}

    def row(self, example):
        found = tokens(example.text)[:WINDOW]
        edges = [OUTSIDE if example.is_marked else IGNORED] * len(found)
        labels = [self._labels[UNMARKED] if example.is_marked else IGNORED] * len(found)
        stances = [0 if example.is_marked else IGNORED] * len(found)
        for start, end, piece in example.spans():
            inside = [at for at, token in enumerate(found) if start <= token.start < end]
            for at in inside:
                edges[at] = BEGINS if at == inside[0] else CONTINUES
                labels[at], stances[at] = self._labels[piece.label], STANCES.index(piece.stance)
        topics = [IGNORED if example.topics is None else int(own in example.topics) for own in self.scheme.topics]
        targets = {"edges": edges, "labels": labels, "stances": stances, "topics": topics}
        return self.inputs(example.genre, [token.word for token in found]) | targets


def padded(rows):
    """Return a batch. `backwards` turns each row's tokens round, as the teacher's second LSTM reads them."""
    inputs = ("ids", "firsts", "entries")
    batch = {
        name: pad_sequence([torch.tensor(row[name]) for row in rows], True, 0 if name in inputs else IGNORED)
        for name in rows[0]
    }
    lengths, places = (
        torch.tensor([len(row["firsts"]) for row in rows])[:, None],
        torch.arange(batch["firsts"].shape[1]),
    )
    batch["present"] = places < lengths
    batch["backwards"] = torch.where(batch["present"], lengths - 1 - places, places)
    batch["mask"] = torch.arange(batch["ids"].shape[1]) < torch.tensor([len(row["ids"]) for row in rows])[:, None]
    return batch


class Stream(torch.utils.data.IterableDataset):
    """Batches of like lengths, without end. `make` is the method of `Composer` that gives an example."""

    def __init__(self, sources, encoder, make, size, seed):
        self._sources, self._encoder, self._make, self._size, self._seed = sources, encoder, make, size, seed

    def __iter__(self):
        chance = random.Random(f"{self._seed} {torch.utils.data.get_worker_info().id}")
        composer = Composer(self._sources, chance)
        while True:
            rows = (self._encoder.row(self._make(composer)) for _ in range(self._size * _BATCHES_SORTED_AT_ONCE))
            ordered = sorted((row for row in rows if row["edges"]), key=lambda row: len(row["ids"]))
            batches = [padded(ordered[at : at + self._size]) for at in range(0, len(ordered), self._size)]
            chance.shuffle(batches)
            yield from batches
