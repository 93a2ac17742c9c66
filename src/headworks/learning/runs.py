"""One run of training, from examples to an exported model with its card."""

import os
import platform
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import torch

from headworks.learning.card import Card
from headworks.learning.export import export
from headworks.learning.loop import Watcher
from headworks.learning.masking import Masker
from headworks.learning.runtime import load_tagger
from headworks.learning.scoring import Evaluation, evaluate_reader
from headworks.learning.settings import ENCODERS, Settings
from headworks.learning.splitting import apart_from, split
from headworks.learning.tagging import Example, language_of
from headworks.learning.training import Trainer
from headworks.messages import HeadworksError

_TUNING_SHARE = 0.1
ENCODER_FOLDER = "encoder"


class Run(NamedTuple):
    """`evaluation` is of the exported model, on the held-out examples."""

    model: bytes
    card: Card
    evaluation: Evaluation
    trainer: Trainer


def _hardware(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"{device.type}, {platform.machine()}, {os.cpu_count()} cores"


def _pretrained(
    settings: Settings, texts: Sequence[Example], tuning: Sequence[Example], folder: Path, watch: Watcher
) -> str:
    folder.mkdir(exist_ok=True)
    masker = Masker(settings, language_of(tuning))
    masker.fit(texts, tuning, folder, lambda done, total, _: watch(done, total, ()))
    masker.save(folder)
    return str(folder.resolve())


def run(
    task: str,
    settings: Settings,
    examples: Sequence[Example],
    held_out: Sequence[Example],
    folder: Path,
    watch: Watcher,
    texts: Sequence[Example] = (),
) -> Run:
    """A tenth of `examples` decides when to stop. `held_out` is seen only once the model is exported.

    With `masking`, the encoder is first pre-trained on `texts`, or on the examples if there are none.
    """
    train, tuning = split(examples, _TUNING_SHARE, settings.seed)
    labels, language = sorted({tag.label for example in train for tag in example.tags}), language_of(examples)
    signatures = sorted({link.signature for example in train for link in example.links})
    if not labels or (not signatures and any(example.links for example in examples)):
        raise HeadworksError("error.too_few_examples")
    settings = used = replace(settings, encoder=settings.encoder or ENCODERS[language])
    if settings.masking and settings.bert:
        unseen = apart_from(texts, [*tuning, *held_out]) or train
        used = replace(settings, encoder=_pretrained(settings, unseen, tuning, folder / ENCODER_FOLDER, watch))
    trainer = Trainer(used, language, labels, signatures)
    trainer.fit(train, tuning, folder, watch)
    model = export(trainer)
    evaluation = evaluate_reader(held_out, load_tagger(model))
    sizes = {"train": len(train), "tuning": len(tuning), "held_out": len(held_out)}
    scores = {"span_f1": evaluation.span.f1, "character_f1": evaluation.character.f1}
    scores |= {"relation_f1": evaluation.relation.f1} if evaluation.relation else {}
    about = asdict(settings), _hardware(trainer.device), sizes, tuple(trainer.history), scores
    return Run(model, Card(task, language, tuple(labels), tuple(trainer.relations), *about), evaluation, trainer)
