"""The training loop: checkpoints, resuming and early stopping."""

import json
import math
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Generic, TypeVar

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from headworks.graph.model import content_id
from headworks.learning.card import Epoch
from headworks.learning.settings import Settings
from headworks.learning.tagging import Example
from headworks.learning.windows import Window

_HEAD_RATE, _TRANSITION_RATE, _WARM_UP = 2e-3, 2e-2, 0.1
CHECKPOINT = "checkpoint.safetensors"
Watcher = Callable[[int, int, Sequence[Epoch]], None]
"""Told how many steps are done, of how many, and the epochs so far."""
Truth = TypeVar("Truth")


class Loop(ABC, Generic[Truth]):
    """Trains a network on windows, each with its `Truth`. What is named `encoder` in it learns slowly."""

    def __init__(self, settings: Settings, network: nn.Module) -> None:
        self.settings, self.history = settings, list[Epoch]()
        self._start = sum(own.detach().double().sum().item() for own in network.parameters())
        self.device = torch.device(
            "cuda" if torch.cuda.is_available() else "mps" if torch.mps.is_available() else "cpu"
        )
        self._network = network.to(self.device)
        self._learning = {name: own for name, own in network.named_parameters() if own.requires_grad}
        rates = {"encoder": settings.encoder_rate, "transitions": _TRANSITION_RATE}
        self._rates = [rates.get(name.partition(".")[0], _HEAD_RATE) for name in self._learning]
        self._optimiser = torch.optim.AdamW([{"params": [own]} for own in self._learning.values()], fused=True)
        self._best: dict[str, Tensor] = {}
        # Three times as fast on a processor that has it, and far slower on one that only imitates it.
        has_bfloat16 = (
            torch.cuda.is_bf16_supported() if self.device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
        )
        self._in_bfloat16 = torch.autocast(self.device.type, torch.bfloat16, enabled=has_bfloat16)

    @abstractmethod
    def _rows(self, examples: Sequence[Example], chance: random.Random) -> list[tuple[Window, Truth]]:
        """For one epoch."""

    @abstractmethod
    def _loss(self, windows: Sequence[Window], truths: Sequence[Truth]) -> tuple[Tensor, int]:
        """The total, and the number of units that it is for."""

    @abstractmethod
    def _tuning_score(self, examples: Sequence[Example]) -> float: ...

    def use_float32(self) -> None:
        self._in_bfloat16 = torch.autocast(self.device.type, enabled=False)

    def _batches(self, examples: Sequence[Example], chance: random.Random) -> list[list[tuple[Window, Truth]]]:
        """Of roughly like lengths, so that little is padding."""
        ordered = sorted(self._rows(examples, chance), key=lambda row: len(row[0].ids) * chance.uniform(0.85, 1.15))
        size = self.settings.batch_size
        batches = [ordered[at : at + size] for at in range(0, len(ordered), size)]
        chance.shuffle(batches)
        return batches

    def _step(self, batch: Sequence[tuple[Window, Truth]], done: float) -> tuple[float, int]:
        """`done` is the share of the training that is over."""
        self._network.train()
        loss, count = self._loss([window for window, _ in batch], [truth for _, truth in batch])
        for group, rate in zip(self._optimiser.param_groups, self._rates, strict=True):
            group["lr"] = rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        self._optimiser.zero_grad()
        (loss / count).backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(self._learning.values(), 1.0, foreach=True)
        self._optimiser.step()
        return loss.item(), count

    def _save(self, path: Path, run: str) -> None:
        tensors = {f"now/{name}": own.detach() for name, own in self._learning.items()}
        tensors |= {f"best/{name}": own for name, own in self._best.items()}
        for n, state in self._optimiser.state_dict()["state"].items():
            tensors |= {f"{n}/{name}": own for name, own in state.items()}
        about = {"run": run, "history": json.dumps(list(map(astuple, self.history)))}
        # Renamed once whole, so that a kill leaves the last one.
        save_file({name: own.cpu().contiguous() for name, own in tensors.items()}, path.with_suffix(".part"), about)
        path.with_suffix(".part").replace(path)

    def _resume(self, path: Path, run: str) -> None:
        """Only from the same settings and examples."""
        with safe_open(path, "pt") as file:
            about = file.metadata()
        if about["run"] == run:
            parts: dict[str, dict[str, Tensor]] = {}
            for key, tensor in load_file(path).items():
                parts.setdefault(key.partition("/")[0], {})[key.partition("/")[2]] = tensor.clone()
            self._network.load_state_dict(parts.pop("now"), strict=False)
            self._best, self.history = parts.pop("best"), [Epoch(*own) for own in json.loads(about["history"])]
            states = {int(n): state for n, state in parts.items()}
            self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": states})

    def _has_stalled(self) -> bool:
        scores = [epoch.f1 for epoch in self.history]
        return any(scores) and len(scores) - scores.index(max(scores)) > self.settings.patience

    def fit(self, train: Sequence[Example], tuning: Sequence[Example], folder: Path | None, watch: Watcher) -> None:
        """Leaves the network as it was after the epoch that did best on `tuning`. Checkpoints go in `folder`."""
        settings = self.settings
        run = content_id(json.dumps([asdict(settings), f"{self._start:.6g}", train, tuning]))
        if folder and (folder / CHECKPOINT).exists():
            self._resume(folder / CHECKPOINT, run)
        steps = math.ceil(len(self._rows(train, random.Random(settings.seed))) / settings.batch_size)
        while (epoch := len(self.history)) < settings.epochs and not self._has_stalled():
            chance, losses = random.Random(f"{settings.seed} {epoch}"), []
            torch.manual_seed(chance.getrandbits(32))
            for step, batch in enumerate(self._batches(train, chance)[:steps], epoch * steps):
                watch(step, settings.epochs * steps, self.history)
                losses.append(self._step(batch, (step + 0.5) / (settings.epochs * steps)))
            f1 = self._tuning_score(tuning)
            if all(f1 >= earlier.f1 for earlier in self.history):
                self._best = {name: own.detach().cpu().clone() for name, own in self._learning.items()}
            self.history.append(Epoch(sum(loss for loss, _ in losses) / sum(count for _, count in losses), f1))
            if folder:
                self._save(folder / CHECKPOINT, run)
        watch(len(self.history) * steps, len(self.history) * steps, self.history)
        self._network.load_state_dict(self._best, strict=False)
