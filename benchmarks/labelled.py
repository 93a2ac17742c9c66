"""The public corpora that people labelled, as examples: each function gives a train side and a test side."""

import csv
from itertools import accumulate
from pathlib import Path

from headworks.learning.tagging import Example, from_marks


def example(words, marks, between=""):
    starts = accumulate((len(word) + len(between) for word in words), initial=0)
    spans = [(start, start + len(word)) for start, word in zip(starts, words, strict=False)]
    return Example(between.join(words), from_marks(marks, spans))


def clauses_zh(corpora):
    def side(name):
        files = (Path(corpora, "clauses-zh", name, f"{part}.txt") for part in ("sentences", "tags"))
        lines = (file.read_text(encoding="utf-8").splitlines() for file in files)
        return [example(words.split(), marks.split()) for words, marks in zip(*lines, strict=True)]

    return side("train"), side("val")


def clauses_en(corpora):
    def side(name):
        with Path(corpora, "clauses-en", f"{name}.csv").open(encoding="utf-8") as file:
            return [
                example(row["processed_content"].split(), row["label"].split(), " ") for row in csv.DictReader(file)
            ]

    return side("train"), side("test")
