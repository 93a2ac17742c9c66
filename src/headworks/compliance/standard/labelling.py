"""The statements of the store's standards, with a tagger's labels, for people to correct."""

from headworks.compliance.standard.statements import sentences, statements
from headworks.graph.queries import Graph
from headworks.learning.tagging import Example, Tagger


def label_clauses(graph: Graph, tagger: Tagger) -> list[Example]:
    texts = {
        statement.text: source.document
        for clause, source in graph.mentions(kind="clause")
        for line in clause.attributes["text"].splitlines()
        for sentence in sentences(line)
        for statement in statements(sentence)
    }
    return [Example(text, tuple(tagger.tag(text)), document) for text, document in texts.items() if text.strip()]
