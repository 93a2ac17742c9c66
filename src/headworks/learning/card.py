"""A model's card: what it is, how it was trained, and how well it did."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from headworks.messages import Language


@dataclass(frozen=True)
class Epoch:
    """`loss` is for a unit of the training text, and `f1` is by relation, or else by span, on the tuning text."""

    loss: float
    f1: float


@dataclass(frozen=True)
class Trial:
    """`scores` are the F1 on each fold, with these `changes` to the settings."""

    changes: Mapping[str, Any]
    scores: tuple[float, ...]

    @property
    def mean(self) -> float:
        return sum(self.scores) / len(self.scores)


@dataclass(frozen=True)
class Card:
    """`examples` counts those of each side. `scores` are F1s on the held-out side, the model's and its rival's."""

    task: str
    language: Language
    labels: tuple[str, ...]
    relations: tuple[str, ...]
    settings: Mapping[str, Any]
    hardware: str
    examples: Mapping[str, int]
    history: tuple[Epoch, ...]
    scores: Mapping[str, float]
    trials: tuple[Trial, ...] = ()
