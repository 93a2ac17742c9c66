"""Labelling, training and evaluating a store's taggers."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import get_args

from headworks.compliance.standard.labelling import label_clauses
from headworks.compliance.standard.tagger import LABELS as CLAUSE_LABELS
from headworks.compliance.standard.tagger import PatternTagger
from headworks.documents.reading import read_document
from headworks.emergency.patrol.labelling import label_notes
from headworks.emergency.patrol.mentions import MentionType
from headworks.emergency.planning.planner import Planner
from headworks.graph.model import StoredModel, content_id
from headworks.graph.store import Store
from headworks.learning.card import Card, Epoch
from headworks.learning.extras import needing
from headworks.learning.partial import with_unknowns
from headworks.learning.scoring import Evaluation, evaluate
from headworks.learning.settings import Settings
from headworks.learning.splitting import split
from headworks.learning.tagging import Example, Tagger, language_of
from headworks.learning.vectors import WordVectors
from headworks.messages import HeadworksError, Message
from headworks.schemes.reading import tagged
from headworks.text.folding import is_chinese
from headworks.workspace.models import Task, models_of

LABELS: dict[Task, Sequence[str]] = {
    "patrol": get_args(MentionType),
    "clauses": CLAUSE_LABELS,
    "schemes": tagged.LABELS,
}
MODEL_FILE = "model.zip"
_HELD_OUT_SHARE, _FEWEST_DOCUMENTS = 0.2, 3


@dataclass(frozen=True)
class Training:
    """`verdict` says why the model was `adopted` or not. `current` is how the tagger that it had to beat did."""

    adopted: bool
    verdict: Message
    folder: str
    card: Card
    evaluation: Evaluation
    current: Evaluation | None


class Teacher:
    def __init__(self, store: Store, task: Task, vectors: Callable[[], WordVectors]) -> None:
        self._store, self._task, self._vectors = store, task, vectors

    def _in_use(self, model: Tagger | None) -> Tagger:
        """A clause's tags are the model's alone. Elsewhere it works beside the graph's names and the lexicon."""
        if self._task == "patrol":
            return Planner(self._store.graph, self._vectors(), model)
        return (model or PatternTagger()) if self._task == "clauses" else tagged.DictionaryTagger(also=model)

    def _current(self) -> Tagger:
        return self._in_use(
            models_of(self._store).tagger(self._task, PatternTagger() if self._task == "clauses" else None)
        )

    def label(self, seed: int) -> list[Example]:
        store = self._store
        with store.reading():
            if self._task == "patrol":
                return label_notes(store.graph, seed)
            if self._task == "clauses":
                examples = label_clauses(store.graph, self._current())
            else:
                tagger = tagged.DictionaryTagger({label: store.graph.names(label) for label in tagged.LABELS})
                documents = (
                    read_document(d.name, store.original(d.id)) for d in store.documents() if d.kind == "scheme"
                )
                examples = [example for document in documents for example in tagged.label_scheme(document, tagger)]
        if not examples:
            raise HeadworksError("error.nothing_to_label")
        # Two documents cannot be dealt to three sides.
        is_few = len({example.group for example in examples}) < _FEWEST_DOCUMENTS
        return [example._replace(group="") for example in examples] if is_few else examples

    def evaluate(self, examples: Sequence[Example], tagger: Tagger | None = None) -> Evaluation:
        with self._store.reading():
            tagger = tagger or self._current()
            return evaluate(examples, [tagger.tag(example.text) for example in examples])

    def sides(
        self, examples: Sequence[Example], held_out: Sequence[Example] | None, settings: Settings
    ) -> tuple[Sequence[Example], Sequence[Example]]:
        """What is trained on never includes a held-out text. Incomplete labels are not held against a tagger."""
        # A model is for one language.
        chinese = language_of(examples) == "zh"
        examples = [example for example in examples if is_chinese(example.text) == chinese]
        if held_out is not None:
            texts = {example.text for example in held_out}
            return [example for example in examples if example.text not in texts], held_out
        rest, part = split(examples, _HELD_OUT_SHARE, settings.seed)
        if settings.loss == "bcrf":
            part = with_unknowns([*rest, *part], language_of(examples))[len(rest) :]
        return rest, part

    def train(
        self,
        examples: Sequence[Example],
        held_out: Sequence[Example],
        settings: Settings,
        folder: Path,
        watch: Callable[[int, int, Sequence[Epoch]], None],
    ) -> Training:
        with needing("train"):
            from headworks.learning.runs import run
            from headworks.learning.runtime import load_tagger

        foreign = sorted({tag.label for example in examples for tag in example.tags} - set(LABELS[self._task]))
        current = None if foreign else self.evaluate(held_out)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            model, card, evaluation, _ = run(self._task, settings, examples, held_out, folder, watch)
            (folder / MODEL_FILE).write_bytes(model)
        except OSError as error:
            raise HeadworksError("error.unwritable", path=folder, cause=error.strerror) from error
        if current is None:
            verdict = Message.of("train.foreign", labels=", ".join(foreign), choices=", ".join(LABELS[self._task]))
            return Training(False, verdict, str(folder), card, evaluation, None)
        with self._store.reading():
            in_use = self._in_use(load_tagger(model))
        f1 = self.evaluate(held_out, in_use).span.f1
        card = replace(card, scores={**card.scores, "span_f1_in_use": f1, "span_f1_to_beat": current.span.f1})
        if adopted := f1 > current.span.f1:
            self._store.put_model(
                StoredModel(content_id(model), self._task, card.language), json.dumps(asdict(card)), model
            )
        scores = {"new": f"{f1:.3f}", "old": f"{current.span.f1:.3f}"}
        verdict = Message.of("train.adopted" if adopted else "train.not_adopted", **scores)
        return Training(adopted, verdict, str(folder), card, evaluation, current)
