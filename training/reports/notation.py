"""The notation of GUIDE.md. Run on some files, it lists what is wrong with their marks."""

import re
import sys
from pathlib import Path
from typing import NamedTuple

from headworks.compliance.catalogue import catalogue
from headworks.compliance.sheet.windows import MOST_HEADINGS
from headworks.reading.numbers import find_quantities

_FILES = sorted(Path(__file__).with_name("written").glob("*.txt"))
# The last report of each series is held out, to measure the reader on.
HELD_OUT_FILES = [path for path in _FILES if path.stem.endswith("-8")]
TRAINING_FILES = [path for path in _FILES if path not in HELD_OUT_FILES]
FIELDS = "sopqcab"
NOT_NUMBERS = ("has", "lacks", "meets", "fails")
FLAGS = (
    ("computed", "allowable", "existing", "rejected", "deferred"),
    ("min", "max"),
    ("above", "below", "times", "total", "addend"),
)
_MARK = re.compile(r"\{([^{}|]+)\|([^{}]+)\}")


class Written(NamedTuple):
    """One mark. Each of its `fields` is a letter and the words that it quotes."""

    start: int
    end: int
    kind: str
    fields: tuple[tuple[str, str], ...]
    flags: frozenset[str]


class Marked(NamedTuple):
    headings: tuple[str, ...]
    text: str
    marks: tuple[Written, ...]
    line: int


def _paragraph(line, headings, number):
    text, marks, at = "", [], 0
    for found in _MARK.finditer(line):
        text += line[at : found.start()]
        kind, *rest = (part.strip() for part in found[2].split("|"))
        fields = tuple((part[0], part[2:].strip()) for part in rest if part[1:2] == ":")
        flags = frozenset(part for part in rest if part[1:2] != ":")
        marks.append(Written(len(text), len(text) + len(found[1]), kind, fields, flags))
        text, at = text + found[1], found.end()
    return Marked(headings, text + line[at:], tuple(marks), number)


def paragraphs_of(path):
    headings = {}
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if level := len(line) - len(line.lstrip("#")):
            headings = {own: text for own, text in headings.items() if own < level} | {level: line[level:].strip()}
        elif line.strip():
            yield _paragraph(line.strip(), tuple(headings.values()), number)


def as_it_is_read(paragraph):
    """The reader is not shown a report's title, nor more than the last few headings, so no field may quote those."""
    headings = paragraph.headings[1:][-MOST_HEADINGS:]
    shown = "\n".join((paragraph.text, *headings))
    marks = (own._replace(fields=tuple(field for field in own.fields if field[1] in shown)) for own in paragraph.marks)
    return paragraph._replace(headings=headings, marks=tuple(marks))


def faults_of(paragraph):
    if re.search("[{}|]", paragraph.text):
        yield "a mark is broken or nested"
    for mark in paragraph.marks:
        words = paragraph.text[mark.start : mark.end]
        if mark.kind not in (*NOT_NUMBERS, "other", *catalogue().parameters):
            yield f"{words}: {mark.kind!r} is no kind"
        if unknown := mark.flags.difference(*FLAGS):
            yield f"{words}: {min(unknown)!r} is no flag"
        if any(len(mark.flags.intersection(group)) > 1 for group in FLAGS):
            yield f"{words}: two of its flags exclude each other"
        for letter, quoted in mark.fields:
            if letter not in FIELDS:
                yield f"{words}: {letter!r} is no field"
            elif not quoted or not any(quoted in text for text in (paragraph.text, *paragraph.headings)):
                yield f"{words}: {quoted!r} is not in the paragraph or its headings"


def _unmarked(paragraph):
    for found in find_quantities(paragraph.text):
        words = paragraph.text[found.start : found.end]
        is_marked = any(mark.start < found.end and found.start < mark.end for mark in paragraph.marks)
        is_quoted = any(words in quoted for mark in paragraph.marks for _, quoted in mark.fields)
        if found.quantity.dimension in ("length", "pressure", "flow") and not is_marked and not is_quoted:
            yield words


def main(names):
    for path in map(Path, names):
        found = list(paragraphs_of(path))
        for paragraph in found:
            for fault in faults_of(paragraph):
                print(f"{path.name}:{paragraph.line}: {fault}")
            if unmarked := list(_unmarked(paragraph)):
                print(f"{path.name}:{paragraph.line}: perhaps left unmarked: {', '.join(unmarked)}")
        characters, marks = sum(len(own.text) for own in found), sum(len(own.marks) for own in found)
        print(f"{path.name}: {characters} characters, {marks} marks")


if __name__ == "__main__":
    main(sys.argv[1:])
