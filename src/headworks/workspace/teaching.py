"""Training and evaluating a store's models, and deciding whether to use one."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from headworks.compliance.standard.tagger import ClauseTagger
from headworks.emergency.planning.planner import Planner
from headworks.files.writing import write_file
from headworks.graph.model import StoredModel, content_id
from headworks.graph.store import Store
from headworks.learning.card import Card, Epoch, Trial
from headworks.learning.extras import needing
from headworks.learning.partial import with_unknowns
from headworks.learning.prose import LEAST_CONFIDENCE
from headworks.learning.scoring import Evaluation, evaluate, evaluate_reader
from headworks.learning.settings import Settings
from headworks.learning.splitting import apart_from, split
from headworks.learning.tagging import Example, Model, Tagger, language_of
from headworks.messages import Message, writing_to
from headworks.schemes.reading.tagged import DictionaryTagger
from headworks.text.folding import is_chinese
from headworks.workspace.labelling import GENRES, LABELS, texts_to_mask
from headworks.workspace.models import Task, models_of

if TYPE_CHECKING:
    from headworks.learning.loop import Watcher

__all__ = ["Epoch", "Settings", "Teacher", "Training"]
MODEL_FILE = "model.zip"
_HELD_OUT_SHARE = 0.2
# With no extractor in use, any at all would be better by F1.
LEAST_PRECISION = 0.8


@dataclass(frozen=True)
class Training:
    """`verdict` says why the model was `adopted` or not. `current` is how what it had to beat did."""

    adopted: bool
    verdict: Message
    folder: str
    card: Card
    evaluation: Evaluation
    current: Evaluation | None


class Teacher:
    def __init__(self, store: Store, task: Task) -> None:
        self._store, self._task = store, task

    def _in_use(self, model: Model | None) -> Tagger:
        if self._task == "patrol":
            return Planner(self._store.graph, model)
        return ClauseTagger(model) if self._task == "clauses" else DictionaryTagger(also=model)

    def _as_read(self, examples: Sequence[Example]) -> list[Example]:
        return list(map(GENRES[self._task].as_read, examples) if self._task in GENRES else examples)

    def evaluate(self, examples: Sequence[Example], model: Model | None = None, *, alone: bool = False) -> Evaluation:
        """The product with `model` in place of the store's; or that model `alone`."""
        examples = self._as_read(examples)
        if model and alone:
            return evaluate_reader(examples, model)
        with self._store.reading():
            model = model or models_of(self._store).of(self._task)
            if self._task in GENRES:
                return evaluate_reader(examples, model, LEAST_CONFIDENCE)
            tagger = self._in_use(model)
            return evaluate(examples, [tagger.tag(example.text) for example in examples])

    def sides(
        self, examples: Sequence[Example], held_out: Sequence[Example] | None, settings: Settings
    ) -> tuple[Sequence[Example], Sequence[Example]]:
        """What is trained on never includes a held-out text. Incomplete labels are not held against a tagger."""
        # A model is for one language.
        chinese = language_of(examples) == "zh"
        examples = [example for example in self._as_read(examples) if is_chinese(example.text) == chinese]
        if held_out is not None:
            texts = {example.text for example in self._as_read(held_out)}
            return [example for example in examples if example.text not in texts], self._as_read(held_out)
        rest, part = split(examples, _HELD_OUT_SHARE, settings.seed)
        if settings.loss == "bcrf":
            part = with_unknowns([*rest, *part], language_of(examples))[len(rest) :]
        return rest, part

    def _verdict(self, new: Evaluation, old: Evaluation) -> Message:
        if self._task in GENRES and (precision := new.relation.precision if new.relation else 0) < LEAST_PRECISION:
            return Message.of("train.imprecise", precision=f"{precision:.3f}", least=LEAST_PRECISION)
        return Message.of(
            "train.adopted" if new.f1 > old.f1 else "train.not_adopted", new=f"{new.f1:.3f}", old=f"{old.f1:.3f}"
        )

    def train(
        self,
        examples: Sequence[Example],
        held_out: Sequence[Example],
        settings: Settings,
        sweep: Mapping[str, Sequence[Any]],
        folds: int | None,
        folder: Path,
        watch: "Watcher",
    ) -> Training:
        with needing("train"):
            from headworks.learning.runs import run
            from headworks.learning.runtime import load_tagger
            from headworks.learning.trials import trials

        foreign = sorted({tag.label for example in examples for tag in example.tags} - set(LABELS[self._task]))
        current, tried = None if foreign else self.evaluate(held_out), tuple[Trial, ...]()
        texts = texts_to_mask(self._store, self._task) if settings.masking or "masking" in sweep else []
        texts = [
            text for text in apart_from(texts, held_out) if is_chinese(text.text) == (language_of(examples) == "zh")
        ]
        with writing_to(folder):
            folder.mkdir(parents=True, exist_ok=True)
            if sweep or folds:
                tried = tuple(trials(settings, sweep, folds, examples, texts, folder, watch))
                settings = replace(settings, **max(tried, key=lambda trial: trial.mean).changes)
            model, card, evaluation, _ = run(self._task, settings, examples, held_out, folder, watch, texts)
            write_file(folder / MODEL_FILE, model)
        card = replace(card, trials=tried)
        if current is None:
            verdict = Message.of("train.foreign", labels=", ".join(foreign), choices=", ".join(LABELS[self._task]))
            return Training(False, verdict, str(folder), card, evaluation, None)
        in_use = self.evaluate(held_out, load_tagger(model))
        card = replace(card, scores={**card.scores, "f1_in_use": in_use.f1, "f1_to_beat": current.f1})
        verdict = self._verdict(in_use, current)
        if adopted := verdict.key == "train.adopted":
            stored = StoredModel(content_id(model), self._task, card.language)
            self._store.put_model(stored, json.dumps(asdict(card)), model)
        return Training(adopted, verdict, str(folder), card, evaluation, current)
