"""One run of training, from examples to an exported model with its card."""

import os
import platform
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import torch

from headworks.learning.card import Card
from headworks.learning.export import export
from headworks.learning.runtime import load_tagger
from headworks.learning.scoring import Evaluation, evaluate
from headworks.learning.settings import Settings
from headworks.learning.splitting import split
from headworks.learning.tagging import Example, language_of
from headworks.learning.training import Trainer, Watcher
from headworks.messages import HeadworksError

_TUNING_SHARE = 0.1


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


def run(
    task: str,
    settings: Settings,
    examples: Sequence[Example],
    held_out: Sequence[Example],
    folder: Path,
    watch: Watcher,
) -> Run:
    """A tenth of `examples` decides when to stop. `held_out` is seen only once the model is exported."""
    train, tuning = split(examples, _TUNING_SHARE, settings.seed)
    labels, language = sorted({tag.label for example in train for tag in example.tags}), language_of(examples)
    if not labels:
        raise HeadworksError("error.too_few_examples")
    trainer = Trainer(settings, language, labels)
    trainer.fit(train, tuning, folder, watch)
    model = export(trainer)
    evaluation = evaluate(held_out, load_tagger(model).tag_all([example.text for example in held_out]))
    sizes = {"train": len(train), "tuning": len(tuning), "held_out": len(held_out)}
    scores = {"span_f1": evaluation.span.f1, "character_f1": evaluation.character.f1}
    about = asdict(trainer.settings), _hardware(trainer.device), sizes, tuple(trainer.history), scores
    return Run(model, Card(task, language, tuple(labels), *about), evaluation, trainer)
