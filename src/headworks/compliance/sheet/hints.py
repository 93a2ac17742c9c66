"""What the catalogue says of each token, which spares the report reader from learning every name of a part."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

import numpy as np

from headworks.compliance.sheet.structures import works_in
from headworks.compliance.sheet.windows import Numbers, Window
from headworks.compliance.terms import role_of, vocabulary
from headworks.text.folding import fold

# A token has one hint of each of these sorts: a type of works, a thing, a choice, a parameter, and a word's opening.
_SORTS = ("works", "thing", "choice", "property", "opening")


def _hint(label: str) -> str:
    sort, _, name = label.partition(":")
    if sort == "thing":
        return f"thing:{vocabulary().classes[name]}"
    return f"choice:{role_of(name)}" if sort == "choice" else label


@lru_cache(maxsize=1 << 8)
def _stretches(text: str) -> list[tuple[int, int, str]]:
    def found() -> Iterator[tuple[int, int, str]]:
        yield from ((start, end, "works:") for start, end, _ in works_in(fold(text)))
        for start, end, labels in vocabulary().words.find_longest_first(text):
            hints = [_hint(label) for label in sorted(labels) if label != "filler:"]
            yield from ((start, end, hint) for hint in hints)
            yield from [(start, start + 1, "opening:")] if hints else []

    return list(found())


def all_hints() -> list[str]:
    """Return those that a network can be trained on. The first is for a token that has none."""
    known = vocabulary()
    things, choices = (
        (f"thing:{own}" for own in known.classes.values()),
        (f"choice:{own.of}" for own in known.sets.values()),
    )
    return ["", "works:", "opening:", *sorted({*things, *choices}), *(f"property:{own}" for own in sorted(known.known))]


def hints_of(window: Window, numbers: Mapping[str, int]) -> Numbers:
    """Return the numbers of each token's hints."""
    found = np.zeros((len(window.tokens), len(_SORTS)), np.int64)
    places = {
        (source, own.start): n
        for n, (source, own) in enumerate(zip(window.sources, window.tokens, strict=True))
        if own.end
    }
    for source in dict.fromkeys(window.sources):
        for start, end, hint in _stretches(source):
            rows = [places[source, at] for at in range(start, end) if (source, at) in places]
            found[rows, _SORTS.index(hint.partition(":")[0])] = numbers.get(hint, 0)
    return found
