"""The bridge-schemes paper's 17 relations in a scheme's prose: labelled from the graph's facts, to train on."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from headworks.documents.model import Document
from headworks.graph.model import Fact
from headworks.learning.prose import Genre, Sentence, pieces
from headworks.learning.tagging import Example, Link, Tag
from headworks.schemes.reading.passages import outline
from headworks.schemes.reading.tagged import DictionaryTagger, is_not_adopted
from headworks.schemes.vocabulary import is_denied
from headworks.text.folding import fold, name_key
from headworks.text.phrases import Phrase


def _name(text: str, tag: Tag) -> str:
    is_stated = tag.end - tag.start > 1 and not is_denied(fold(text), Phrase(tag.start, tag.end, frozenset()))
    return text[tag.start : tag.end] * is_stated


GENRE = Genre(
    "scheme",
    ("本方案", "This scheme"),
    (
        *("contains", "uses_scheme", "set_in", "needs_technology", "has_step", "suits", "staffed_by", "equipped_with"),
        *("consumes", "member_of", "considered_in", "has_risk", "influenced_by", "calculated_by", "based_on"),
        *("analyses", "corresponds_to"),
    ),
    {"member_of": "head"},
    _name,
)


def sentences(document: Document) -> list[Sentence]:
    passages = (passage for passage in outline(document).passages if not (passage.is_heading or passage.in_table))
    return list(pieces(Sentence(own, passage.heading) for passage in passages for own in passage.sentences(whole=True)))


def label(document: Document, facts: Sequence[Fact]) -> Iterator[Example]:
    """A sentence has a fact if it names both its ends, and does not deny one or turn it down.

    One that names a thing on which the graph is silent is left out: the rules may only have missed it.
    """
    facts = [fact for fact in facts if fact.relation in (*GENRE.relations, "rejects", "carried_out_by")]
    ends = {end for fact in facts for end in (fact.subject, fact.object) if end.kind != GENRE.kind}
    # The rules name a step, or a feature of the site, by any few words around it, which are no name elsewhere.
    named = set(GENRE.labels) - {"step", "environment"}
    tagger = DictionaryTagger({kind: [end.name for end in ends if end.kind == kind] for kind in named})
    for evidence, heading in sentences(document):
        text, whole, by = GENRE.framed(evidence.quote, heading)
        tags = [Tag(start + by, end + by, kind) for start, end, kind in tagger.tag(evidence.quote)]
        things = {whole: {fact.scope for fact in facts}}
        for tag in tags:
            words = name_key(text[tag.start : tag.end])
            things[tag] = {end.id for end in ends if end.kind == tag.label and words in name_key(end.name)}
        stated = [tag for tag in tags if _name(text, tag)]
        stated = [] if is_not_adopted(evidence.quote) else stated
        links = {
            Link(head, fact.relation, tail)
            for head, tail in permutations((whole, *stated), 2)
            for fact in facts
            if fact.subject.id in things[head] and fact.object.id in things[tail] and fact.relation in GENRE.relations
        }
        if all(things[tag] for tag in stated):
            yield Example(text, (whole, *tags), document.name, tuple(sorted(links)))
