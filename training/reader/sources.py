"""All the text that the reader learns from. Of the real documents, only government plans and standards are used."""

import hashlib
import json
import re
from pathlib import Path
from typing import NamedTuple

from training.reader.examples import Example, Piece, lines_of, read_marked

TRAINING = Path(__file__).parents[1]
REAL_CRITERIA = TRAINING / "marked" / "real-criteria.jsonl"
_CLAUSE_LABELS = {"clear": "fine", "routine": "", "off_topic": "chat", "other_trouble": "other"}
# A clause was given one label as a whole, which may not be how its denial or its reading would be marked.
_NEEDS_MARKS = {
    "clear": re.compile(r"[无没未不莫木冇]|\bno|n't"),
    "routine": re.compile(r"水位|水尺|[雨流]量|测压|振动|浊度|氨氮|pH|level|rain|reading|flow"),
}
_ONE_IN_HELD_OUT, _WEIGHT_OF_REAL_CRITERIA = 30, 3


class Sources(NamedTuple):
    """`clauses` are pieces to build notes from, and `unmarked` is only for the student, which the teacher labels."""

    marked: list[Example]
    held_out: list[Example]
    clauses: list[Piece]
    by_topic: list[Example]
    unmarked: list[Example]
    places: list[str]


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _unmarked(genre, text, topics=None):
    return Example(genre, (Piece(text),), topics, is_marked=False)


def _real_criteria(plans):
    """Their marks are kept as offsets, under a hash of each criterion's text."""
    from headworks.emergency.response.levels import grade_levels, read_criteria
    from headworks.reading.outline import read_lines

    marks = {own["text"]: own["marks"] for own in map(json.loads, lines_of(REAL_CRITERIA))}
    for lines in map(read_lines, plans):
        for text in (criterion.text for criterion in read_criteria(lines, grade_levels(lines))):
            if (own := marks.pop(digest(text), None)) is not None:
                pieces, at = [], 0
                for start, end, label, stance in own:
                    pieces += [Piece(text[at:start]), Piece(text[start:end], label, stance)]
                    at = end
                yield Example("criterion", tuple(piece for piece in (*pieces, Piece(text[at:])) if piece.text))


def _documents(paths):
    from headworks.documents.reading import open_document

    return [open_document(path)[0] for path in sorted(paths)]


def _prose(documents):
    from headworks.reading.sentences import sentences

    found = (own.text for document in documents for p in document.paragraphs for own in sentences(p.text))
    return sorted({text for text in found if 8 <= len(text) <= 150 and "\\" not in text})


def gather(shared):
    from headworks.reading.places import place_names

    plans = _documents(Path(shared, "data", "response-plans").iterdir())
    marked = [example for file in sorted(TRAINING.glob("marked/*/*.txt")) for example in read_marked(file)]
    held_out = [example for example in marked if int(digest(example.text), 16) % _ONE_IN_HELD_OUT == 0]
    clauses, unmarked = [], []
    for file in sorted(TRAINING.glob("notes/*/*.txt")):
        for text in lines_of(file):
            if file.stem in _NEEDS_MARKS and _NEEDS_MARKS[file.stem].search(text):
                unmarked.append(_unmarked("note", text))
            else:
                clauses.append(Piece(text, _CLAUSE_LABELS.get(file.stem, file.stem)))
    by_topic = [
        _unmarked("incident", text, () if file.stem == "none" else (file.stem,))
        for file in sorted(TRAINING.glob("incidents/*.txt"))
        for text in lines_of(file)
    ]
    technical = _documents([*Path(shared, "data", "standards").glob("SL*"), *TRAINING.glob("schemes/*.md")])
    unmarked += [_unmarked("note", text) for text in _prose(technical)]
    unmarked += [_unmarked(genre, text) for text in _prose(plans) for genre in ("incident", "criterion")]
    kept = [example for example in marked if example not in held_out]
    # These are the plans that users have, so none is held out, and each counts for more.
    kept += list(_real_criteria(plans)) * _WEIGHT_OF_REAL_CRITERIA
    return Sources(kept, held_out, clauses, by_topic, unmarked, place_names())
