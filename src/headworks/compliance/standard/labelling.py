"""The sentences of the store's standards, with a tagger's labels, for people to correct."""

from headworks.compliance.standard.clauses import Clause
from headworks.compliance.standard.passages import passages
from headworks.compliance.standard.sentences import LONGEST_SENTENCE
from headworks.graph.model import Evidence
from headworks.graph.queries import Graph
from headworks.learning.tagging import Example, Tagger


def label_clauses(graph: Graph, tagger: Tagger) -> list[Example]:
    texts: dict[str, str] = {}
    for entity, source in graph.mentions(kind="clause"):
        lines = [Evidence(source.locator, line) for line in entity.attributes["text"].splitlines()]
        found = passages(Clause(entity.name, "", lines[0], lines)) if lines else []
        texts |= {own.text: source.document for own in found if len(own.text) <= LONGEST_SENTENCE}
    return [Example(text, tuple(tagger.tag(text)), document) for text, document in texts.items()]
