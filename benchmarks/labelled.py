"""The public corpora that people labelled, as examples: each function gives a train side and a test side."""

import csv
import json
import re
from itertools import accumulate
from pathlib import Path

from headworks.learning.tagging import Example, Link, Tag, apart, from_marks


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


def conll04(corpora):
    """Train with dev, as SpERT's final model has it."""

    def side(name):
        for record in json.loads(Path(corpora, "conll04", f"conll04_{name}.json").read_text(encoding="utf-8")):
            marks = [{"L": "E", "U": "S"}.get(mark[0], mark[0]) + mark[1:] for mark in record["tags"]]
            one = example(record["tokens"], marks, " ")
            links = (Link(one.tags[own["head"]], own["type"], one.tags[own["tail"]]) for own in record["relations"])
            yield one._replace(links=tuple(links))

    return [*side("train"), *side("dev")], list(side("test"))


def somuut(corpora):
    """Examples, and each text's triples of names. It gives no offsets, so a name is put where it first stands clear
    of a longer one; a name that has no such place is lost to training, and still counts in the score."""
    examples, triples = [], {}
    for record in json.loads(Path(corpora, "somuut.json").read_text(encoding="utf-8")):
        text, said, tags = record["text"], record["spo_list"], {}
        names = {(own[end], own[f"{end}_type"]) for own in said for end in ("subject", "object")}
        for name, kind in sorted(names, key=lambda own: (-len(own[0]), own)):
            places = (Tag(*found.span(), kind) for found in re.finditer(re.escape(name), text))
            if clear := [tag for tag in places if tag in apart((*tags.values(), tag))]:
                tags.setdefault(name, clear[0])
        triples[text] = {(own["subject"], own["predicate"], own["object"]) for own in said}
        links = {Link(tags[h], name, tags[t]) for h, name, t in triples[text] if h != t and h in tags and t in tags}
        examples.append(Example(text, apart(tags.values()), "", tuple(sorted(links))))
    return examples, triples
