"""Model-labelled sentences of documents that no extractor is trained on.

The plans are not ours to publish, so a label file holds no text: each line has a sentence's id, and offsets into it.
"""

import json
import random
from pathlib import Path

from headworks.documents.reading import open_document
from headworks.emergency.response import relations as plans
from headworks.graph.model import content_id
from headworks.learning.tagging import Example, Link, Tag
from headworks.reading.outline import read_lines
from headworks.schemes import relations as schemes

HERE = Path(__file__).parent


def plan_sides(data):
    """Twenty plans to train on, and six to score on."""
    files = sorted((data / "response-plans").iterdir())
    held = random.Random(1).sample(files, 6)
    return [file for file in files if file not in held], held


def scheme_sides(_):
    return sorted((HERE.parent / "training/schemes").iterdir()), sorted((HERE / "bridges/schemes").glob("*.md"))


def framed(task, files):
    documents = (open_document(file)[0] for file in files)
    if task == "plan-relations":
        return [plans.GENRE.framed(e.quote, h)[0] for own in documents for e, h in plans.sentences_of(read_lines(own))]
    return [schemes.GENRE.framed(e.quote, h)[0] for own in documents for e, h in schemes.sentences(own)]


def labelled(task, files):
    texts = {content_id(text): text for text in framed(task, files)}
    for line in (HERE / f"labels/{task}.jsonl").read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        tags = [Tag(*own) for own in record["tags"]]
        links = (Link(tags[head], name, tags[tail]) for head, name, tail in record["links"])
        yield Example(texts[record["id"]], tuple(tags), "", tuple(links))
