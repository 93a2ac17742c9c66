"""What is kept of each document so that its other editions can be recognised."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import lru_cache

from headworks.documents.model import Document, Table
from headworks.graph.extraction import Extraction
from headworks.graph.model import content_id
from headworks.reading.imprints import Dating, Imprint, imprint_of, names_in
from headworks.text.folding import is_chinese, name_key

# Raise this whenever a change makes the same document give another profile.
REVISION = 1
_SKETCHED, _MOST_NAMES, _OPENING = 128, 300, 300
_LEAST_MENTIONS_OF_A_LEADING_NAME = 3
# For each kind of document, the kind of entity that says whose it is, and the kind that says what it is about.
_OWNERS = {"manual": "office", "table": "office", "response-plan": "jurisdiction"}
_TOPICS = {"manual": "work", "table": "material_point", "response-plan": "hazard", "scheme": "technology"}


@dataclass(frozen=True)
class Profile:
    """`sketch` has the lowest hashes of its runs of characters, of which it has `size` different ones.

    `names` are those of places and works in it. The `leading` ones, each with its kind, open it or recur.
    `stock` has the items of a stock list.
    """

    imprint: Imprint
    digest: str
    sketch: frozenset[int]
    size: int
    owners: frozenset[str]
    topics: frozenset[str]
    names: frozenset[str]
    leading: frozenset[tuple[str, str]]
    stock: frozenset[str]

    def as_json(self) -> str:
        """The title, the number and the date stand first, for the store to show."""
        own = self.imprint
        date = "-".join(f"{part:02}" for part in own.printed.date or own.filed.date)
        shown = {"title": own.title, "number": own.number, "date": date}
        return json.dumps(shown | {"profile": asdict(self)}, ensure_ascii=False, default=sorted)


@lru_cache(maxsize=4096)
def profile_from(text: str) -> Profile:
    own = json.loads(text)["profile"]
    datings = {name: Dating(**_with_tuples(own["imprint"][name])) for name in ("printed", "filed")}  # type: ignore[arg-type]
    sets = {name: frozenset(own[name]) for name in ("sketch", "owners", "topics", "names", "stock")}
    imprint = Imprint(**_with_tuples(own["imprint"]) | datings)  # type: ignore[arg-type]
    return Profile(**own | sets | {"imprint": imprint, "leading": frozenset(map(tuple, own["leading"]))})


def _with_tuples(fields: dict[str, object]) -> dict[str, object]:
    return {name: tuple(own) if isinstance(own, list) else own for name, own in fields.items()}


def _texts(document: Document) -> Iterable[str]:
    for block in document.blocks:
        yield from (cell.text for cell in block.cells) if isinstance(block, Table) else [block.text]


def _sketch(letters: str) -> tuple[frozenset[int], int]:
    import numpy as np

    # Four Chinese characters say about as much as twelve Latin ones.
    length = 4 if is_chinese(letters) else 12
    codes = np.frombuffer(letters.ljust(length).encode("utf-32-le", "replace"), np.uint32)
    hashes = np.zeros(len(codes) - length + 1, np.uint32)
    for start in range(length):
        hashes = (hashes ^ codes[start : start + len(hashes)]) * np.uint32(0x9E3779B1)
        hashes ^= hashes >> np.uint32(15)
    distinct = np.unique(hashes)
    return frozenset(distinct[:_SKETCHED].tolist()), len(distinct)


def shared_text(first: Profile, second: Profile) -> float:
    """Return an estimate of how much of the shorter document the longer one has too, from 0 to 1."""
    lowest = sorted(first.sketch | second.sketch)[:_SKETCHED]
    jaccard = len(first.sketch.intersection(second.sketch, lowest)) / len(lowest)
    return min(jaccard / (1 + jaccard) * (first.size + second.size) / min(first.size, second.size), 1.0)


def _entities(extraction: Extraction, kind: str | None) -> list[str]:
    """Each has a key with its chainage and one without, so that a work is still known after a new survey."""
    found = ((name, json.loads(data)) for own, name, data, _ in extraction.entities.values() if own == kind)
    keys = ((name_key(name), place) for name, data in found for place in ("", data.get("chainage", "")))
    return [content_id(*key)[:8] for key in keys]


def profile_of(document: Document, kind: str, extraction: Extraction) -> Profile:
    text = "\n".join(_texts(document))
    letters, counts = name_key(text), Counter(names_in(text))
    recurring = [own for own, count in counts.most_common(30) if count >= _LEAST_MENTIONS_OF_A_LEADING_NAME]
    # An office that is named after the file says nothing of whose the document is.
    is_unowned = any(own.message.key == "notice.no_office" for own in extraction.notices)
    topics = _entities(extraction, _TOPICS.get(kind))
    stock = [*_entities(extraction, "material"), *_entities(extraction, "equipment")] if kind == "table" else []
    imprint = imprint_of(document)
    return Profile(
        # Only a standard keeps its number from edition to edition.
        imprint if kind == "standard" else replace(imprint, series=""),
        content_id(letters),
        *_sketch(letters),
        frozenset(() if is_unowned else _entities(extraction, _OWNERS.get(kind))),
        # A scheme's first technology is its method.
        frozenset(topics[:1] if kind == "scheme" else sorted(set(topics))[:_MOST_NAMES]),
        frozenset(name for (name, _), _ in counts.most_common(_MOST_NAMES)),
        frozenset((*names_in(text[:_OPENING]), *recurring)),
        frozenset(sorted(set(stock))[:_MOST_NAMES]),
    )
