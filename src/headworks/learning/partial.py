"""Labels that miss entities, as a dictionary's do: which of the unlabelled text can still be trusted to be none."""

from collections import Counter
from collections.abc import Sequence

from headworks.learning.tagging import OUTSIDE, UNKNOWN, Example, Tag, to_bio, units
from headworks.messages import Language

# With nothing known to be outside, calling everything an entity would cost nothing.
_SELDOM, _ENOUGH_SIGHTINGS = 0.15, 3


def with_unknowns(examples: Sequence[Example], language: Language) -> list[Example]:
    """An unlabelled unit is unknown, unless it is seen often enough, and seldom within an entity."""
    seen, within, cut = Counter[str](), Counter[str](), []
    for example in examples:
        spans = units(example.text, language)
        words = [example.text[start:end].lower() for start, end in spans]
        cut.append(list(zip(spans, words, to_bio(example.tags, spans), strict=True)))
        seen.update(words)
        within.update(word for _, word, mark in cut[-1] if mark != OUTSIDE)
    doubtful = {word for word, count in seen.items() if count < _ENOUGH_SIGHTINGS or within[word] > _SELDOM * count}
    unknown = ([Tag(*span, UNKNOWN) for span, word, mark in own if mark == OUTSIDE and word in doubtful] for own in cut)
    return [one._replace(tags=tuple(sorted((*one.tags, *more)))) for one, more in zip(examples, unknown, strict=True)]
