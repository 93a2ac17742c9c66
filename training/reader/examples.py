"""Marked text, as `training/marked/README.md` describes it."""

import re
from typing import NamedTuple

_MARK = re.compile(r"\[([^\[\]|]+)\|(\w+)(?:\|(\w+))?\]")
GENRES = {"notes": "note", "incidents": "incident", "criteria": "criterion"}


class Piece(NamedTuple):
    """A stretch of an example. It is unmarked if it has no label."""

    text: str
    label: str = ""
    stance: str = "stated"


class Example(NamedTuple):
    """`topics` is None where they are not known. An example that is not `is_marked` teaches no spans."""

    genre: str
    pieces: tuple[Piece, ...]
    topics: tuple[str, ...] | None = None
    is_marked: bool = True

    @property
    def text(self):
        return "".join(piece.text for piece in self.pieces)

    def spans(self):
        """Yield the start, the end and the piece of each mark."""
        at = 0
        for piece in self.pieces:
            if piece.label:
                yield at, at + len(piece.text), piece
            at += len(piece.text)


def parse(genre, line):
    topics = None
    if genre == "incident":
        named, _, line = line.partition("\t")
        topics = tuple(topic for topic in named.split(",") if topic != "none")
    pieces, at = [], 0
    for mark in _MARK.finditer(line):
        pieces += [Piece(line[at : mark.start()]), Piece(mark[1], mark[2], mark[3] or "stated")]
        at = mark.end()
    return Example(genre, tuple(piece for piece in (*pieces, Piece(line[at:])) if piece.text), topics)


def lines_of(file):
    return list(filter(None, file.read_text(encoding="utf-8").splitlines()))


def read_marked(file):
    """The file's folder says what genre it is of."""
    return [parse(GENRES[file.resolve().parent.name], line) for line in lines_of(file)]
