"""The entities of a scheme's prose: labelled from a dictionary to train on, and then found by the trained tagger."""

from collections.abc import Iterator, Mapping, Sequence

from headworks.documents.model import Document
from headworks.graph.model import Evidence
from headworks.learning.tagging import Example, Tag, Tagger, apart
from headworks.schemes.reading.draft import Mention
from headworks.schemes.reading.passages import Outline, outline
from headworks.schemes.vocabulary import concept_phrases, is_denied, named, technologies, wordings
from headworks.text.folding import fold, is_chinese, name_key
from headworks.text.phrases import Phrase, Phrases

# The label of each list of a case. A material with no quantity is tagged, and joins no list.
_LABELS = {
    "machinery": "machinery",
    "members": "member",
    "materials": "building_material",
    "environment": "environment",
    "geology": "geology",
    "risks": "construction_risk",
    "technologies": "technology",
    "organizations": "organization",
}
LABELS = tuple(_LABELS.values())
_LONGEST_NAME = 16


class DictionaryTagger:
    """The lexicon's words, and any `names` of entities by their label. The longest match is read.

    What `also` finds takes part as well.
    """

    def __init__(self, names: Mapping[str, Sequence[str]] = {}, also: Tagger | None = None) -> None:
        self._also = also
        longest = {True: _LONGEST_NAME, False: 3 * _LONGEST_NAME}
        own = {label: [n for n in listed if len(n) <= longest[is_chinese(n)]] for label, listed in names.items()}
        self._lists = [(concept_phrases(field), label) for field, label in _LABELS.items() if field != "organizations"]
        self._lists += [(named("methods"), "technology"), (technologies(), "technology")]
        self._lists += [(Phrases({label: listed}), label) for label, listed in own.items()]

    def tag(self, text: str) -> tuple[Tag, ...]:
        found = [Tag(start, end, label) for words, label in self._lists for start, end, _ in words.find(text)]
        found += self._also.tag(text) if self._also else ()
        return apart(sorted((tag for tag in found if tag.end - tag.start > 1), key=lambda tag: tag.start - tag.end))


def is_not_adopted(sentence: str) -> bool:
    """What a sentence weighs, turns down or leaves to others is no part of the scheme."""
    return any(wordings("words", name).find(sentence) for name in ("rejected", "considered", "elsewhere"))


def _prose(read: Outline) -> Iterator[Evidence]:
    return (sentence for passage in read.passages if not passage.is_heading for sentence in passage.sentences())


def label_scheme(document: Document, tagger: Tagger) -> Iterator[Example]:
    return (Example(text, tuple(tagger.tag(text)), document.name) for _, text in _prose(outline(document)))


def further(read: Outline, tagger: Tagger, lists: Mapping[str, list[Mention]]) -> Iterator[tuple[str, Mention]]:
    """What the rules' `lists` lack, each with the list that it would belong to."""
    fields = {label: field for field, label in _LABELS.items() if field in lists}
    known = {name_key(own.name) for field in (*fields.values(), "method", "rejected_methods") for own in lists[field]}
    for sentence in _prose(read):
        for start, end, label in () if is_not_adopted(sentence.quote) else tagger.tag(sentence.quote):
            key = name_key(name := sentence.quote[start:end])
            is_new = len(name) > 1 and not any(key in other or other in key for other in known)
            if label in fields and is_new and not is_denied(fold(sentence.quote), Phrase(start, end, frozenset())):
                known.add(key)
                yield fields[label], Mention(name, sentence)
