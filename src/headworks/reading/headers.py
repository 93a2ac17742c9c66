"""What a table's headers mean, and which row they stand in."""

import re
from collections.abc import Callable, Iterable, Mapping, Set
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from headworks.documents.model import Cell, Table
from headworks.text.folding import fold, name_key, one_line
from headworks.text.phrases import Phrases, expand

# （按重要性排序）, (m), and the * that marks a required column
REMARK = re.compile(r"\(([^()]*)\)|[*:]")
_LONGEST_HEADER, _ROWS_ABOVE_A_HEADER = 60, 10


class Header(NamedTuple):
    """`meanings` has those of the row's columns that are understood."""

    row: int
    meanings: dict[int, str]


class HeaderWords:
    """One kind of table's headers. Each has a meaning if it is `exactly` one of its words, or `contains` one."""

    def __init__(self, exactly: Mapping[str, Iterable[str]], contains: Mapping[str, Iterable[str]] = {}) -> None:
        entries = (*contains.items(), *exactly.items())
        self._exact = {name_key(own): meaning for meaning, group in entries for entry in group for own in expand(entry)}
        self._phrases = Phrases(contains)
        self.meaning_of = lru_cache(maxsize=8192)(self._meaning_of)

    def _meaning_of(self, header: str) -> str:
        bare = one_line(REMARK.sub("", fold(header)).replace("_", " "))
        if name_key(bare) in self._exact:
            return self._exact[name_key(bare)]
        longest = max(self._phrases.find_overlapping(bare), key=lambda own: own.end - own.start, default=None)
        # A sentence that merely uses a header's word is no header.
        return min(longest.labels) if longest and 3 * (longest.end - longest.start) >= len(bare) else ""

    def meanings(self, row: Mapping[int, Cell]) -> dict[int, str]:
        short = {column: cell.text for column, cell in row.items() if len(cell.text) <= _LONGEST_HEADER}
        return {column: meaning for column, text in short.items() if (meaning := self.meaning_of(text))}

    def find(self, table: Table, is_enough: Callable[[Set[str]], bool]) -> Header | None:
        """Return the first row whose meanings are enough. Empty rows and titles across the table may stand above it."""
        rows = ((number, row) for number, row in table.grid.items() if any(cell.text for cell in row.values()))
        for number, row in islice(rows, _ROWS_ABOVE_A_HEADER):
            meanings = self.meanings(row)
            if len(set(row.values())) > 1 and is_enough(set(meanings.values())):
                return Header(number, meanings)
        return None
