"""Labelled text in the formats of the tools that people correct it in: BIO or BMES, doccano, and Label Studio."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import Any

from headworks.documents.reading import load_text
from headworks.files.writing import written
from headworks.learning.tagging import OUTSIDE, Example, Link, Signature, Tag, apart, from_marks, to_bio, units
from headworks.messages import HeadworksError, in_file
from headworks.text.folding import is_chinese

_MARK = re.compile(r"O|[BIMES][-_]\S+")
_SPACE, _GROUP = "␣", "# group = "
_WRONG_SHAPE = (KeyError, IndexError, TypeError, ValueError, AttributeError, RecursionError)


def _sentence(lines: Iterable[tuple[int, str]]) -> Example:
    words, marks, group = [], [], ""
    for number, line in lines:
        fields = line.split()
        if line.startswith(_GROUP):
            group = line.removeprefix(_GROUP).strip()
        elif not _MARK.fullmatch(fields[-1]) or (len(fields) == 1 and not line[0].isspace()):
            raise HeadworksError("error.corpus_mark", line=number, text=line[:60])
        elif fields[0] != "-DOCSTART-":
            words.append(fields[0] if len(fields) > 1 and fields[0] != _SPACE else " ")
            marks.append(fields[-1])
    between = " " * (not is_chinese("".join(words)) and any(len(word) > 1 for word in words))
    starts = accumulate((len(word) + len(between) for word in words), initial=0)
    spans = [(start, start + len(word)) for start, word in zip(starts, words, strict=False)]
    return Example(between.join(words), from_marks(marks, spans), group)


def _read_columns(text: str) -> Iterator[Example]:
    runs = groupby(enumerate(text.split("\n"), 1), key=lambda pair: bool(pair[1].strip()))
    return (_sentence(run) for has_text, run in runs if has_text)


def _tags(text: str, spans: Iterable[Sequence[Any]], place: str, number: int) -> list[Tag]:
    """A span that a person dragged over a space as well is trimmed."""
    tags = []
    for start, end, label in spans:
        if not (0 <= start < end <= len(text) and (words := text[start:end]).strip() and label.strip()):
            raise HeadworksError(f"error.{place}_span", line=number, start=start, end=end)
        first = start + len(words) - len(words.lstrip())
        tags.append(Tag(first, first + len(words.strip()), label.strip()))
    if len(apart(sorted(set(tags)))) < len(set(tags)):
        raise HeadworksError(f"error.{place}_overlap", line=number)
    return tags


def _example(text: str, tags: Iterable[Tag], group: object, links: Iterable[Link] = ()) -> Example:
    return Example(text + "", tuple(sorted(set(tags))), str(group or ""), tuple(sorted(set(links))))


def _links(
    relations: Iterable[Any], by_id: dict[Any, Tag], possible: Collection[Signature], number: int
) -> Iterator[Link]:
    names, pairs = sorted({name for _, name, _ in possible}), dict[tuple[Tag, Tag], str]()
    for relation in relations:
        head, name, tail = by_id.get(relation["from_id"]), relation["type"].strip(), by_id.get(relation["to_id"])
        if name not in names:
            raise HeadworksError("error.unknown_relation", line=number, name=name, choices=", ".join(names))
        if head is None or tail is None or head == tail or pairs.setdefault((head, tail), name) != name:
            raise HeadworksError("error.relation_ends", line=number, name=name)
        if (head.label, name, tail.label) not in possible:
            ends = "; ".join(f"{first} → {second}" for first, own, second in sorted(possible) if own == name)
            raise HeadworksError(
                "error.relation_kinds", line=number, name=name, found=f"{head.label} → {tail.label}", ends=ends
            )
        yield Link(head, name, tail)


def _read_doccano(text: str, possible: Collection[Signature]) -> Iterator[Example]:
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                record = json.loads(line)
                listed = [record[key] for key in ("label", "labels", "entities") if key in record][0]  # noqa: RUF015
                spans = [(s["start_offset"], s["end_offset"], s["label"]) if isinstance(s, dict) else s for s in listed]
                tags = _tags(record["text"], spans, "line", number)
                by_id = {own.get("id"): tag for own, tag in zip(listed, tags, strict=True) if isinstance(own, dict)}
                links = _links(record.get("relations", ()), by_id, possible, number) if possible else ()
                yield _example(record["text"], tags, record.get("group"), links)
        except _WRONG_SHAPE as error:
            raise HeadworksError("error.corpus_line", line=number) from error


def _read_label_studio(text: str) -> Iterator[Example]:
    """The last annotation of each task. A task that nobody has annotated has its pre-labels."""
    try:
        tasks = list(json.loads(text))
    except _WRONG_SHAPE as error:
        raise HeadworksError("error.corpus_json", line=getattr(error, "lineno", 1)) from error
    for number, task in enumerate(tasks, 1):
        try:
            done = [own for own in task.get("annotations", ()) if not own.get("was_cancelled")]
            done = done or [own for own in task.get("predictions", ()) if isinstance(own, dict)]
            values = [r["value"] for own in done[-1:] for r in own["result"] if r["type"] == "labels"]
            data = task.get("data", task)
            if done or "label" in task:
                spans = [(v["start"], v["end"], v["labels"][0]) for v in values or task.get("label", ())]
                yield _example(data["text"], _tags(data["text"], spans, "task", number), data.get("group"))
        except _WRONG_SHAPE as error:
            raise HeadworksError("error.corpus_task", line=number) from error


def _bmes(marks: Sequence[str]) -> Iterator[str]:
    for mark, following in pairwise((*marks, OUTSIDE)):
        yield {"B": "SB", "I": "EM", "O": "OO"}[mark[0]][following[0] == "I"] + mark[1:]


def _columns(examples: Iterable[Example], spelt: Callable[[Sequence[str]], Iterable[str]]) -> Iterator[str]:
    """Chinese goes a character a line. English goes a word a line, and so loses its own spacing."""
    for text, tags, group, _ in examples:
        spans = [(at, at + 1) for at in range(len(text))] if is_chinese(text) else units(text, "en")
        yield from [_GROUP + group] * bool(group)
        for (start, end), mark in zip(spans, spelt(to_bio(tags, spans)), strict=True):
            yield f"{text[start:end].strip() or _SPACE} {mark}"
        yield ""


def _task(example: Example) -> dict[str, Any]:
    values = ({"start": a, "end": b, "text": example.text[a:b], "labels": [label]} for a, b, label in example.tags)
    result = [{"from_name": "label", "to_name": "text", "type": "labels", "value": value} for value in values]
    return {"data": {"text": example.text, "group": example.group}, "predictions": [{"result": result}]}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _records(examples: Sequence[Example]) -> Iterator[dict[str, Any]]:
    """doccano has one shape for a project with relations, and another for one without."""
    has_links = any(example.links for example in examples)
    for text, tags, group, links in examples:
        ids = {tag: n for n, tag in enumerate(tags, 1)}
        entities = [{"id": n, "label": t.label, "start_offset": t.start, "end_offset": t.end} for t, n in ids.items()]
        relations = [
            {"id": n, "from_id": ids[h], "to_id": ids[t], "type": name} for n, (h, name, t) in enumerate(links, 1)
        ]
        yield {
            "text": text,
            **({"entities": entities, "relations": relations} if has_links else {"label": tags}),
            "group": group,
        }


_WRITERS: dict[str, Callable[[Sequence[Example]], Iterable[str]]] = {
    ".jsonl": lambda examples: map(_json, _records(examples)),
    ".json": lambda examples: ("[", ",\n".join(_json(_task(example)) for example in examples), "]"),
    ".bio": lambda examples: _columns(examples, list),
    ".bmes": lambda examples: _columns(examples, _bmes),
}


def read_corpus(path: Path | str, possible: Collection[Signature] = ()) -> list[Example]:
    """doccano's .jsonl, Label Studio's .json, or columns under any other extension.

    With `possible` relations, it must be doccano's, and have some of those and no other.
    """
    readers = {".jsonl": lambda text: _read_doccano(text, possible), ".json": _read_label_studio}
    with in_file(path):
        text = re.sub("\r\n?", "\n", load_text(Path(path)))
        examples = [one for one in readers.get(Path(path).suffix.lower(), _read_columns)(text) if one.text.strip()]
        if not examples:
            raise HeadworksError("error.empty")
        if possible and not any(example.links for example in examples):
            raise HeadworksError("error.no_relations")
        return examples


def write_corpus(examples: Sequence[Example], path: Path | str) -> None:
    """It never replaces a file, which may hold someone's corrections."""
    path = Path(path)
    writers = {".jsonl": _WRITERS[".jsonl"]} if any(example.links for example in examples) else _WRITERS
    if (lines := writers.get(path.suffix.lower())) is None:
        raise HeadworksError("error.report_format", extension=path.suffix or path.name, choices=" ".join(writers))
    with written(path, may_replace=False) as file:
        file.writelines(f"{line}\n".encode(errors="replace") for line in lines(examples))
