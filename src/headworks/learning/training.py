"""The training loop: checkpoints, resuming and early stopping."""

import json
import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, astuple, replace
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from headworks.graph.model import content_id
from headworks.learning.augmenting import swapped
from headworks.learning.card import Epoch
from headworks.learning.crf import crf_loss, softmax_loss
from headworks.learning.decoding import NetworkTagger, Scores, marks_for
from headworks.learning.network import Network
from headworks.learning.partial import with_unknowns
from headworks.learning.scoring import evaluate
from headworks.learning.settings import ENCODERS, Settings
from headworks.learning.tagging import UNKNOWN, Example, to_bio
from headworks.learning.windows import Cutter, Window, padded
from headworks.messages import Language

_HEAD_RATE, _TRANSITION_RATE, _WARM_UP = 2e-3, 2e-2, 0.1
CHECKPOINT = "checkpoint.safetensors"
Watcher = Callable[[int, int, Sequence[Epoch]], None]
"""Told how many steps are done, of how many, and the epochs so far."""
_Row = tuple[Window, Tensor]


class Trainer:
    def __init__(self, settings: Settings, language: Language, labels: Sequence[str]) -> None:
        self.settings = settings = replace(settings, encoder=settings.encoder or ENCODERS[language])
        self.marks, self.history = marks_for(labels), list[Epoch]()
        self.device = torch.device(
            "cuda" if torch.cuda.is_available() else "mps" if torch.mps.is_available() else "cpu"
        )
        torch.manual_seed(settings.seed)
        self.network = Network(settings, len(self.marks)).to(self.device)
        self.cutter = Cutter(self.network.tokenizer, language, self.network.window)
        self._learning = {name: own for name, own in self.network.named_parameters() if own.requires_grad}
        rates = {"encoder": settings.encoder_rate, "transitions": _TRANSITION_RATE}
        self._rates = [rates.get(name.partition(".")[0], _HEAD_RATE) for name in self._learning]
        self._optimiser = torch.optim.AdamW([{"params": [own]} for own in self._learning.values()], fused=True)
        self._best: dict[str, Tensor] = {}
        self._encoded: dict[Window, Tensor] = {}
        # Three times as fast on a processor that has it, and far slower on one that only imitates it.
        has_bfloat16 = (
            torch.cuda.is_bf16_supported() if self.device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
        )
        self._in_bfloat16 = torch.autocast(self.device.type, torch.bfloat16, enabled=has_bfloat16)

    def use_float32(self) -> None:
        self._in_bfloat16 = torch.autocast(self.device.type, enabled=False)

    def _scores(self, windows: Sequence[Window]) -> Tensor:
        *inputs, backwards = (torch.from_numpy(own).to(self.device) for own in padded(windows).values())
        is_fixed = self.settings.frozen and self.settings.bert
        if not (is_fixed and all(window in self._encoded for window in windows)):
            with self._in_bfloat16:
                encoded = self.network.encode(*inputs)
            if not is_fixed:
                return self.network.score(encoded, backwards)
            self._encoded |= {w: own[: len(w.firsts)].half() for w, own in zip(windows, encoded, strict=True)}
        kept = pad_sequence([self._encoded[window] for window in windows], batch_first=True)
        return self.network.score(kept.float(), backwards)

    @property
    def transitions(self) -> Scores | None:
        return None if self.settings.loss == "softmax" else self.network.transitions.detach().cpu().numpy()

    def tagger(self) -> NetworkTagger:
        def score(windows: Sequence[Window]) -> Scores:
            self.network.eval()
            with torch.no_grad():
                return self._scores(windows).cpu().numpy()

        return NetworkTagger(self.cutter, self.marks, self.transitions, score)

    def _rows(self, examples: Sequence[Example]) -> Iterator[_Row]:
        """Each window, with the marks that each of its units may have."""
        for example in examples:
            spans, windows = self.cutter.cut(example.text)
            marks = to_bio(example.tags, spans)
            allowed = torch.tensor([[mark in (own, UNKNOWN) for own in self.marks] for mark in marks])
            yield from ((window, allowed[window.start : window.end]) for window in windows)

    def _batches(self, rows: Sequence[_Row], chance: random.Random) -> list[Sequence[_Row]]:
        """Of roughly like lengths, so that little is padding."""
        ordered, size = (
            sorted(rows, key=lambda row: len(row[0].ids) * chance.uniform(0.85, 1.15)),
            self.settings.batch_size,
        )
        batches: list[Sequence[_Row]] = [ordered[at : at + size] for at in range(0, len(ordered), size)]
        chance.shuffle(batches)
        return batches

    def _step(self, batch: Sequence[_Row], done: float) -> float:
        """Returns the loss of all the batch's units. `done` is the share of the training that is over."""
        self.network.train()
        if self.settings.frozen and self.settings.bert:
            self.network.encoder.eval()
        windows, allowed = zip(*batch, strict=True)
        lengths = torch.tensor([len(own) for own in allowed], device=self.device)
        scores, known = (
            self._scores(windows),
            pad_sequence(list(allowed), batch_first=True, padding_value=1).to(self.device),
        )
        if self.settings.loss == "softmax":
            loss = softmax_loss(scores, known, lengths).sum()
        else:
            loss = crf_loss(scores, self.network.transitions, known, lengths).sum()
        for group, rate in zip(self._optimiser.param_groups, self._rates, strict=True):
            group["lr"] = rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        self._optimiser.zero_grad()
        (loss / lengths.sum()).backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(self._learning.values(), 1.0, foreach=True)
        self._optimiser.step()
        return loss.item()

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
            self.network.load_state_dict(parts.pop("now"), strict=False)
            self._best, self.history = parts.pop("best"), [Epoch(*own) for own in json.loads(about["history"])]
            states = {int(n): state for n, state in parts.items()}
            self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": states})

    def _has_stalled(self) -> bool:
        scores = [epoch.f1 for epoch in self.history]
        return any(scores) and len(scores) - scores.index(max(scores)) > self.settings.patience

    def fit(self, train: Sequence[Example], tuning: Sequence[Example], folder: Path | None, watch: Watcher) -> None:
        """Leaves the network as it was after the epoch that did best on `tuning`. Checkpoints go in `folder`."""
        settings = self.settings
        run = content_id(json.dumps([asdict(settings), self.marks, train, tuning]))
        if folder and (folder / CHECKPOINT).exists():
            self._resume(folder / CHECKPOINT, run)
        train = with_unknowns(train, self.cutter.language) if settings.loss == "bcrf" else train
        rows = list(self._rows(train))
        steps = math.ceil(len(rows) / settings.batch_size)
        while (epoch := len(self.history)) < settings.epochs and not self._has_stalled():
            chance, loss = random.Random(f"{settings.seed} {epoch}"), 0.0
            torch.manual_seed(chance.getrandbits(32))
            # A frozen encoder reads each text once, so its texts stay as they are.
            if settings.swap and not settings.frozen:
                rows = list(self._rows(list(swapped(train, settings.swap, chance))))
            for step, batch in enumerate(self._batches(rows, chance)[:steps], epoch * steps):
                watch(step, settings.epochs * steps, self.history)
                loss += self._step(batch, (step + 0.5) / (settings.epochs * steps))
            f1 = evaluate(tuning, self.tagger().tag_all([example.text for example in tuning])).span.f1
            if all(f1 >= earlier.f1 for earlier in self.history):
                self._best = {name: own.detach().cpu().clone() for name, own in self._learning.items()}
            self.history.append(Epoch(loss / sum(len(allowed) for _, allowed in rows), f1))
            if folder:
                self._save(folder / CHECKPOINT, run)
        watch(len(self.history) * steps, len(self.history) * steps, self.history)
        self.network.load_state_dict(self._best, strict=False)
