"""The relations in a response plan's prose: labelled from the facts that cite each sentence, to train on."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from headworks.documents.model import Document, Locator
from headworks.emergency.response.levels import level_mentions, levels_in
from headworks.emergency.response.stages import bodies_in, may_name_a_body
from headworks.emergency.response.vocabulary import hazard_phrases
from headworks.graph.model import Evidence, Fact
from headworks.learning.prose import Genre, Sentence, pieces
from headworks.learning.tagging import Example, Link, Tag, apart
from headworks.reading.outline import Line, read_lines
from headworks.reading.sentences import statements
from headworks.text.folding import fold


def _name(text: str, tag: Tag) -> str:
    words = text[tag.start : tag.end]
    return next(iter(levels_in(f"{words}响应")), "") if tag.label == "response_level" else words * (len(words) > 1)


GENRE = Genre(
    "response_plan",
    ("本预案", "This plan"),
    ("covers", "leaves_out", "issued_by", "triggered_by", "done_by", "has_deadline"),
    {"triggered_by": "tail", "issued_by": "head"},
    _name,
)
_STOPS = " ，,。.；;：:"
# 30分钟内
_WITHIN = re.compile(r"[\d.一二两三四五六十半]+个?(?:小时|分钟)(?:[之以]?内)?|within \w+ (?:hours?|minutes?)")
_LEAD_IN = 24


def sentences_of(lines: Sequence[Line]) -> list[Sentence]:
    """A list's lead-in counts as its heading: that is where a criterion's level stands."""

    def of(line: Line) -> Iterator[Sentence]:
        heading = " ".join(filter(None, (*(own.title or own.text[-_LEAD_IN:] for own in line.above[-2:]), line.title)))
        return (Sentence(Evidence(line.evidence.locator, own.text), heading) for own in statements(line.text))

    return list(pieces(sentence for line in lines for sentence in of(line)))


class _Labels:
    """Of one sentence. Each method says whether it could place its fact there."""

    def __init__(self, sentence: Sentence) -> None:
        self.text, self._whole, self._by = GENRE.framed(sentence.evidence.quote, sentence.heading)
        self._own = sentence.evidence.quote
        self._levels = {Tag(start, end, "response_level"): level for start, end, level in level_mentions(self.text)}
        self.links: list[Link] = []

    def _found(self, words: str, kind: str) -> list[Tag]:
        start = self.text.find(words, self._by)
        return [Tag(start, start + len(words), kind)] * (start >= 0 and bool(words))

    def triggered_by(self, fact: Fact) -> bool:
        name, own = fact.object.name.strip(_STOPS), self._own.strip(_STOPS)
        found = self._found(own if own in name else name, "criterion")
        for criterion in found:
            levels = [
                t for t, level in self._levels.items() if level == fact.subject.name and len(apart((criterion, t))) > 1
            ]
            self.links += [Link(level, "triggered_by", criterion) for level in levels[-1:]]
            return bool(levels)
        return False

    def requires(self, _: Fact) -> bool:
        """What a body is to do runs from its name to the next body's."""
        bodies = [Tag(start + self._by, end + self._by, "body") for start, end in bodies_in(self._own)]
        for body, following in pairwise((*bodies, Tag(len(self.text), 0, ""))):
            words = re.sub("[，,]由?$", "", self.text[body.end : following.start]).strip(_STOPS)
            start = self.text.index(words, body.end)
            self.links += [Link(Tag(start, start + len(words), "action"), "done_by", body)] * (len(words) > 1)
        return bool(bodies) or not may_name_a_body(self._own)

    def has_deadline(self, _: Fact) -> bool:
        found = [Tag(*own.span(), "deadline") for own in _WITHIN.finditer(fold(self.text), self._by)]
        self.links += [Link(self._whole, "has_deadline", tag) for tag in found]
        return True

    def issued_by(self, fact: Fact) -> bool:
        self.links += [Link(self._whole, "issued_by", tag) for tag in self._found(fact.object.name, "body")]
        return True

    def hazards(self, relation: str, keys: set[str]) -> None:
        for start, end, labels in hazard_phrases().find_longest_first(self._own):
            tag = Tag(start + self._by, end + self._by, "hazard")
            self.links += [Link(self._whole, relation, tag)] * (not labels.isdisjoint(keys))

    def example(self, group: str) -> Example:
        """Of two that overlap, the one labelled first is kept."""
        tags = apart((self._whole, *(end for link in self.links for end in (link.head, link.tail)), *self._levels))
        links = {link for link in self.links if link.head in tags and link.tail in tags}
        return Example(self.text, tags, group, tuple(sorted(links)))


def label(document: Document, facts: Sequence[Fact]) -> Iterator[Example]:
    """A sentence is left out if a fact cannot be placed in it, or if none cites it and yet it may name a body."""
    citing: dict[Locator, list[Fact]] = defaultdict(list)
    keys: dict[tuple[str, str], set[str]] = defaultdict(set)
    for fact in facts:
        citing[fact.source.locator].append(fact)
        keys[fact.scope, fact.relation].add(fact.attributes.get("key", ""))
    for sentence in sentences_of(read_lines(document)):
        (locator, quote), labels = sentence.evidence, _Labels(sentence)
        own = [fact for fact in citing[locator] if quote in fact.source.quote or fact.source.quote in quote]
        placed = [
            getattr(labels, relation)(fact)
            for relation in ("triggered_by", "issued_by", "has_deadline", "requires")
            for fact in own
            if fact.relation == relation
        ]
        for fact in own:
            if relation := {"has_scope": "covers", "excludes": "leaves_out"}.get(fact.relation):
                labels.hazards(relation, keys[fact.scope, relation])
        if all(placed) and (placed or labels.links or not may_name_a_body(quote)):
            yield labels.example(document.name)
