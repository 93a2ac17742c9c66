"""A document's prose as a relation extractor reads it, and the extractor's triples as facts.

Prose seldom names the scheme or plan that it is part of, and most relations lead from there. So each sentence is
framed, "本方案|its heading|the sentence", and the opening stands for the whole.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from headworks.graph import ontology
from headworks.graph.extraction import Extraction
from headworks.graph.model import Entity, Evidence
from headworks.learning.tagging import Example, Reader, Signature, Tag
from headworks.text.folding import is_chinese, name_key

LEAST_CONFIDENCE = 0.7
_BAR, _LONGEST_HEADING = "|", 48
# A relation is found only within one window, so a sentence that would outrun one is cut at a comma.
_PIECES = {True: re.compile(r".{1,160}(?:$|[，；;、,])|.{1,160}"), False: re.compile(r".{1,500}(?:$|[;,] )|.{1,500}")}


class Sentence(NamedTuple):
    evidence: Evidence
    heading: str


def pieces(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    for (locator, quote), heading in sentences:
        found = (piece.strip() for piece in _PIECES[is_chinese(quote)].findall(quote))
        yield from (Sentence(Evidence(locator, piece), heading) for piece in found if len(piece) > 3)


@dataclass(frozen=True)
class Genre:
    """`kind` is that of the whole, and `openings` are its words in Chinese and in English.

    `settled` has the relations in which one end has only one partner, and says which end. `name` gives the graph's
    name for a tagged stretch of a text, or none if the text does not state such a thing.
    """

    kind: str
    openings: tuple[str, str]
    relations: Sequence[str]
    settled: Mapping[str, Literal["head", "tail"]]
    name: Callable[[str, Tag], str]

    @cached_property
    def signatures(self) -> list[Signature]:
        return [(head, relation, tail) for relation in self.relations for head, tail in ontology.ends(relation)]

    @cached_property
    def labels(self) -> list[str]:
        return sorted({kind for head, _, tail in self.signatures for kind in (head, tail)})

    def framed(self, text: str, heading: str = "") -> tuple[str, Tag, int]:
        """With the tag of its opening, and where `text` begins in it."""
        opening = self.openings[not is_chinese(text)]
        frame = _BAR.join((opening, heading[-_LONGEST_HEADING:].replace(_BAR, " "), ""))
        return frame + text, Tag(0, len(opening), self.kind), len(frame)

    def as_read(self, example: Example) -> Example:
        """An example that someone wrote with no frame is given one."""
        if example.text.partition(_BAR)[0] in self.openings:
            return example
        text, whole, by = self.framed(example.text)
        moved = example.moved(text, [Tag(start + by, end + by, label) for start, end, label in example.tags])
        return moved._replace(tags=(whole, *moved.tags))


class Triple(NamedTuple):
    """Each end is a kind and a name."""

    head: tuple[str, str]
    relation: str
    tail: tuple[str, str]
    confidence: float
    evidence: Evidence


def read_triples(genre: Genre, sentences: Sequence[Sentence], reader: Reader) -> Iterator[Triple]:
    """Those that are likely enough, that the ontology allows, and that have an end within the sentence itself."""
    framed = [genre.framed(evidence.quote, heading) for evidence, heading in sentences]
    readings = reader.read_all([text for text, _, _ in framed])
    for sentence, (text, _, begins), reading in zip(sentences, framed, readings, strict=True):
        for link, confidence in reading.links.items():
            head, tail = ((end.label, genre.name(text, end)) for end in (link.head, link.tail))
            is_sound = link.signature in genre.signatures and max(link.head.start, link.tail.start) >= begins
            if is_sound and confidence >= LEAST_CONFIDENCE and head[1] and tail[1]:
                yield Triple(head, link.label, tail, round(confidence, 2), sentence.evidence)


class _Known:
    """What is already said within one scope. Two names count as one thing if either holds the other."""

    def __init__(self, genre: Genre, extraction: Extraction, scope: Entity) -> None:
        self._genre, self._kinds = genre, dict[str, str]()
        self._pairs: dict[tuple[str, str], set[tuple[str, str]]] = defaultdict(set)
        for subject, _, target, within, _ in extraction.facts:
            if within == scope.id:
                self.add(extraction.entities[subject][:2], extraction.entities[target][:2])

    def _key(self, end: tuple[str, str]) -> str:
        return "" if end[0] == self._genre.kind else name_key(end[1])

    def add(self, head: tuple[str, str], tail: tuple[str, str]) -> None:
        self._pairs[head[0], tail[0]].add((self._key(head), self._key(tail)))
        self._kinds |= {self._key(end): end[0] for end in (head, tail) if end[0] in self._genre.labels}

    def covers(self, triple: Triple) -> bool:
        """Whether it repeats or contradicts anything: a method that was rejected, a name of another kind."""
        if any(self._kinds.get(self._key(end), end[0]) != end[0] for end in (triple.head, triple.tail)):
            return True
        head, tail, alone = self._key(triple.head), self._key(triple.tail), self._genre.settled.get(triple.relation)
        return any(
            (alone == "tail" or head in first or first in head)
            and (alone == "head" or tail in second or second in tail)
            for first, second in self._pairs[triple.head[0], triple.tail[0]]
        )


def add_triples(
    genre: Genre, sentences: Sequence[Sentence], reader: Reader, extraction: Extraction, whole: Entity
) -> None:
    """After the rules' facts, to which they only add. Each is marked as a model's."""
    known = _Known(genre, extraction, whole)
    for triple in sorted(read_triples(genre, sentences, reader), key=lambda triple: -triple.confidence):
        if not known.covers(triple):
            known.add(triple.head, triple.tail)
            head, tail = (
                whole if kind == genre.kind else extraction.entity(kind, name, triple.evidence)
                for kind, name in (triple.head, triple.tail)
            )
            extraction.fact(
                head, triple.relation, tail, triple.evidence, whole, by="model", confidence=triple.confidence
            )
