"""A text as a network reads it: units that keep their offsets, in windows that together hold them all."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from headworks.learning.tagging import Span, units
from headworks.messages import Language
from headworks.text.folding import fold

_MOST_PIECES_A_UNIT = 8


class Window(NamedTuple):
    """`firsts` say where in `ids` each unit begins; `start` is the number of its first unit in the text."""

    start: int
    ids: tuple[int, ...]
    firsts: tuple[int, ...]

    @property
    def end(self) -> int:
        return self.start + len(self.firsts)


class Cutter:
    def __init__(self, tokenizer: str, language: Language, size: int) -> None:
        """`tokenizer` is the text of a tokenizer.json, and `size` the most pieces in a window."""
        self._tokenizer, self.language, self._room = Tokenizer.from_str(tokenizer), language, size - 2
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        ends = self._tokenizer.encode("").ids
        self._opening, self._closing = tuple(ends[:1]), tuple(ends[1:2])
        self._pieces = lru_cache(maxsize=50_000)(self._pieces_of)

    def _pieces_of(self, unit: str) -> tuple[int, ...]:
        """A unit that the tokenizer drops, such as a control character, still has a place."""
        text = f" {fold(unit) if self.language == 'zh' else unit[:100]}".encode(errors="replace").decode()
        return tuple(self._tokenizer.encode(text, add_special_tokens=False).ids[:_MOST_PIECES_A_UNIT]) or (0,)

    def cut(self, text: str) -> tuple[list[Span], list[Window]]:
        """Each window overlaps the last by a quarter."""
        spans = units(text, self.language)
        pieces, windows, start = [self._pieces(text[a:b]) for a, b in spans], [], 0
        while start < len(spans):
            ids, firsts = list(self._opening), []
            for own in pieces[start : start + self._room]:
                if len(ids) + len(own) > self._room + 1:
                    break
                firsts.append(len(ids))
                ids += own
            windows.append(Window(start, (*ids, *self._closing), tuple(firsts)))
            start = len(spans) if windows[-1].end == len(spans) else windows[-1].end - len(firsts) // 4
        return spans, windows


INPUTS = ("ids", "mask", "firsts", "backwards")


def padded(windows: Sequence[Window]) -> dict[str, NDArray[np.int64]]:
    """A network's inputs. `backwards` turns each row's units round and leaves its padding where it is."""
    ids, mask = (np.zeros((len(windows), max(len(w.ids) for w in windows)), np.int64) for _ in range(2))
    firsts = np.zeros((len(windows), max(len(w.firsts) for w in windows)), np.int64)
    backwards = np.tile(np.arange(firsts.shape[1], dtype=np.int64), (len(windows), 1))
    for row, window in enumerate(windows):
        count = len(window.firsts)
        ids[row, : len(window.ids)], mask[row, : len(window.ids)] = window.ids, 1
        firsts[row, :count], backwards[row, :count] = window.firsts, range(count - 1, -1, -1)
    return dict(zip(INPUTS, (ids, mask, firsts, backwards), strict=True))
