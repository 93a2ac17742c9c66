"""How well a network marks the examples that it was not trained on."""

from collections import Counter
from unittest.mock import patch

from headworks.reading import reader


def reading_with(scorer):
    """Return a context in which the product reads with another network than the one that ships."""
    return patch.object(reader, "scorer", lambda: scorer)


def _is_found(start, end, piece, marks):
    """Writers differ on where a span ends, so a mark need only overlap it."""
    return any(m.start < end and start < m.end and (m.label, m.stance) == piece[1:] for m in marks)


def scores(scorer, examples):
    """Return for each genre the F1 of spans with the right label and stance."""
    right, counted = Counter(), Counter()
    with reading_with(scorer):
        for example in examples:
            marks, spans = reader.read(example.genre, example.text).marks(), list(example.spans())
            right[example.genre] += sum(_is_found(*span, marks) for span in spans)
            right[example.genre] += sum(any(_is_found(*span, [mark]) for span in spans) for mark in marks)
            counted[example.genre] += len(spans) + len(marks)
    return {genre: round(right[genre] / count, 3) for genre, count in counted.items()}
