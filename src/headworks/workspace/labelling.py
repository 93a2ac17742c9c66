"""Each task's labels, and text to train on, labelled from a store's graph."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import get_args

from headworks.compliance.standard.grammar import LABELS as CLAUSE_LABELS
from headworks.compliance.standard.labelling import label_clauses
from headworks.compliance.standard.tagger import ClauseTagger
from headworks.documents.model import Document
from headworks.documents.respelling import Respelt
from headworks.emergency.patrol.labelling import label_notes
from headworks.emergency.patrol.mentions import MentionType
from headworks.emergency.response import relations as plan_relations
from headworks.graph.model import Fact
from headworks.graph.store import Store
from headworks.learning.corpora import read_corpus, write_corpus
from headworks.learning.prose import Genre
from headworks.learning.tagging import Example, Tag
from headworks.messages import HeadworksError
from headworks.reading.sentences import sentences
from headworks.schemes import relations as scheme_relations
from headworks.schemes.reading import tagged
from headworks.text.phrases import Phrases
from headworks.workspace.models import KINDS, Task, models_of
from headworks.workspace.readings import document_of
from headworks.workspace.report_files import MISREAD, NUMBER

__all__ = ["GENRES", "LABELS", "corpus_for", "label", "texts_to_mask", "write_corpus"]
GENRES: dict[Task, Genre] = {"scheme-relations": scheme_relations.GENRE, "plan-relations": plan_relations.GENRE}
LABELS: dict[Task, Sequence[str]] = {
    "patrol": get_args(MentionType),
    "clauses": CLAUSE_LABELS,
    "schemes": tagged.LABELS,
    **{task: genre.labels for task, genre in GENRES.items()},
}
_FROM_FACTS: dict[Task, Callable[[Document, Sequence[Fact]], Iterator[Example]]] = {
    "scheme-relations": scheme_relations.label,
    "plan-relations": plan_relations.label,
}
_FEWEST_DOCUMENTS, _LONGEST_NAME, _SHORTEST_SENTENCE = 3, 30, 6


def corpus_for(task: Task, path: Path) -> list[Example]:
    """Read a corpus, which may have only the task's own relations."""
    return read_corpus(path, GENRES[task].signatures if task in GENRES else [])


def _documents(store: Store, task: Task) -> Iterator[tuple[str, Document]]:
    return (
        (d.id, Respelt(document_of(store, d.name, store.original(d.id))).document)
        for d in store.documents()
        if d.kind == KINDS[task]
    )


def _examples(store: Store, task: Task) -> Iterator[Example]:
    if task == "clauses":
        yield from label_clauses(store.graph, ClauseTagger(models_of(store).of(task)))
    elif task == "schemes":
        tagger = tagged.DictionaryTagger({label: store.graph.names(label) for label in tagged.LABELS})
        yield from (one for _, document in _documents(store, task) for one in tagged.label_scheme(document, tagger))
    else:
        for document_id, document in _documents(store, task):
            yield from _FROM_FACTS[task](
                document, [f for f in store.graph.facts(document=document_id) if not f.by_model]
            )


def label(store: Store, task: Task, seed: int) -> list[Example]:
    with store.reading():
        if task == "patrol":
            return label_notes(store.graph, seed)
        examples = list(dict.fromkeys(_examples(store, task)))
    if not examples or (task in GENRES and not any(example.links for example in examples)):
        raise HeadworksError("error.nothing_to_label")
    # Two documents cannot be dealt to three sides.
    is_few = len({example.group for example in examples}) < _FEWEST_DOCUMENTS
    return [example._replace(group="") for example in examples] if is_few else examples


def label_reports(store: Store) -> list[Example]:
    """Return the numbers that reviewers pointed at and the words that they marked as misread, each in its own text.

    A label is `standing|structure|name|case`, or `misread|name`, with no spaces.
    """
    examples = []
    with store.reading():
        names = {own.id: own.name for own in store.files.all("report")}
        for own in (*store.graph.decisions(NUMBER), *store.graph.decisions(MISREAD)):
            said, seen = json.loads(own.value), json.loads(own.basis)
            keys = ("standing", "structure", "name", "case")
            fields = [said[key] for key in keys] if own.action == NUMBER else [MISREAD, said["name"]]
            tag = Tag(seen["start"], seen["end"], "_".join("|".join(fields).split()))
            examples.append(Example(seen["text"], (tag,), names.get(own.subject.partition(" ")[0], "")))
    if not examples:
        raise HeadworksError("error.no_report_labels")
    return examples


def texts_to_mask(store: Store, task: Task) -> list[Example]:
    """The sentences of the task's documents, each once, tagged with the names that the graph has from them."""
    texts: dict[str, Example] = {}
    with store.reading():
        for document_id, document in _documents(store, task):
            named = {entity.name for entity, _ in store.graph.mentions(document=document_id)}
            names = Phrases({"": (name for name in named if 1 < len(name) <= _LONGEST_NAME)})
            cells = (cell.text for table in document.tables for cell in table.cells)
            found = sentences("\n".join((*(own.text for own in document.paragraphs), *cells)))
            for text in (own.text for own in found if len(own.text) >= _SHORTEST_SENTENCE):
                tags = tuple(Tag(start, end, "") for start, end, _ in names.find(text))
                texts.setdefault(text, Example(text, tags, document.name))
    return [example for text, example in texts.items() if text.strip()]
