"""Named rows of small integers, which is all that these models store. A file of them holds no code."""

import json
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Table:
    """`names` are sorted, and a stored value times `scale` is the real one."""

    names: Sequence[str]
    columns: Sequence[str]
    scale: float
    values: "array[int]"

    @classmethod
    def of(cls, rows: Mapping[str, Sequence[float]], columns: Sequence[str]) -> Self:
        names = sorted(rows)
        scale = max((max(map(abs, row)) for row in rows.values()), default=0.0) / 127 or 1.0
        return cls(names, columns, scale, array("b", [round(value / scale) for name in names for value in rows[name]]))

    def to_bytes(self) -> bytes:
        header = json.dumps([self.columns, self.scale, "\n".join(self.names)], ensure_ascii=False)
        return zlib.compress(header.encode() + b"\0" + self.values.tobytes())

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        header, _, values = zlib.decompress(content).partition(b"\0")
        columns, scale, names = json.loads(header)
        return cls(names.split("\n") if names else [], columns, scale, array("b", values))

    def row(self, name: str) -> Sequence[int] | None:
        at, width = bisect_left(self.names, name), len(self.columns)
        return self.values[at * width : (at + 1) * width] if self.names[at : at + 1] == [name] else None

    def total(self, names: Iterable[str]) -> list[float]:
        """The sum of the rows that have these names; an unknown name adds nothing."""
        rows = filter(None, map(self.row, names))
        return [self.scale * sum(column) for column in zip([0] * len(self.columns), *rows, strict=True)]
