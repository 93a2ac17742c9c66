"""Training a tagger, with a scorer of relations if the examples have any."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from headworks.learning.augmenting import swapped
from headworks.learning.crf import crf_loss, softmax_loss
from headworks.learning.decoding import NetworkTagger, marks_for
from headworks.learning.linking import Linker, Numbers, placed, some_heads
from headworks.learning.loop import Loop
from headworks.learning.network import Network
from headworks.learning.partial import with_unknowns
from headworks.learning.scoring import evaluate_reader
from headworks.learning.settings import ENCODERS, Settings
from headworks.learning.tagging import UNKNOWN, Example, Signature, to_bio
from headworks.learning.viterbi import Scores
from headworks.learning.windows import Cutter, Window, padded
from headworks.messages import Language


class _Truth(NamedTuple):
    """The marks that each unit may have; the entities, as a linker takes them; and each pair's relation, or 0."""

    allowed: Tensor
    entities: Tensor
    relations: Tensor


class Trainer(Loop[_Truth]):
    def __init__(
        self, settings: Settings, language: Language, labels: Sequence[str], signatures: Sequence[Signature] = ()
    ) -> None:
        settings = replace(settings, encoder=settings.encoder or ENCODERS[language])
        self.labels, self.marks = labels, marks_for(labels)
        self.relations = sorted({relation for _, relation, _ in signatures})
        possible = torch.zeros(len(labels), len(labels), len(self.relations), dtype=torch.bool)
        for head, relation, tail in signatures:
            possible[labels.index(head), labels.index(tail), self.relations.index(relation)] = True
        torch.manual_seed(settings.seed)
        self.network = Network(settings, len(self.marks), possible)
        self.cutter = Cutter(self.network.tokenizer, language, self.network.window)
        self._encoded: dict[Window, Tensor] = {}
        super().__init__(settings, self.network)

    def _scores(self, windows: Sequence[Window]) -> Tensor:
        *inputs, backwards = (torch.from_numpy(own).to(self.device) for own in padded(windows).values())
        if is_fixed := self.settings.frozen and self.settings.bert:
            self.network.encoder.eval()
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
        @torch.no_grad()
        def score(windows: Sequence[Window]) -> Scores:
            self.network.eval()
            return self._scores(windows).cpu().numpy()

        @torch.no_grad()
        def link(features: Scores, entities: Numbers, heads: Numbers) -> Scores:
            inputs = (torch.from_numpy(own).to(self.device) for own in (features, entities, heads))
            scores: Scores = self.network.linker(*inputs).cpu().numpy()
            return scores

        linker = Linker(self.relations, link) if self.relations else None
        return NetworkTagger(self.cutter, self.marks, self.transitions, score, linker)

    def _windows(self, example: Example) -> Iterator[tuple[Window, _Truth]]:
        spans, windows = self.cutter.cut(example.text)
        allowed = torch.tensor([[mark in (own, UNKNOWN) for own in self.marks] for mark in to_bio(example.tags, spans)])
        linked = {(link.head, link.tail): self.relations.index(link.label) + 1 for link in example.links}
        known = [tag for tag in example.tags if tag.label != UNKNOWN] if self.relations else []
        for window, (tags, entities) in zip(windows, placed(known, spans, windows, self.labels), strict=True):
            relations = torch.tensor([[linked.get((head, tail), 0) for tail in tags] for head in tags])
            yield window, _Truth(allowed[window.start : window.end], torch.from_numpy(entities), relations)

    def _rows(self, examples: Sequence[Example], chance: random.Random) -> list[tuple[Window, _Truth]]:
        if self.settings.loss == "bcrf":
            examples = with_unknowns(examples, self.cutter.language)
        # A frozen encoder reads each text once, so its texts stay as they are.
        if self.settings.swap and not self.settings.frozen:
            examples = list(swapped(examples, self.settings.swap, chance))
        return [row for example in examples for row in self._windows(example)]

    def _link_losses(self, features: Tensor, truth: _Truth) -> Iterator[Tensor]:
        entities, relations = truth.entities.to(self.device), truth.relations.to(self.device)
        for own in some_heads(len(entities)):
            heads = torch.from_numpy(own).to(self.device)
            logs = self.network.linker(features[: len(truth.allowed)], entities, heads)
            yield -logs.gather(2, relations[heads, :, None]).sum()

    def _loss(self, windows: Sequence[Window], truths: Sequence[_Truth]) -> tuple[Tensor, int]:
        lengths = torch.tensor([len(truth.allowed) for truth in truths], device=self.device)
        scores, features = self._scores(windows).tensor_split([len(self.marks)], dim=2)
        known = pad_sequence([truth.allowed for truth in truths], batch_first=True, padding_value=1).to(self.device)
        if self.settings.loss == "softmax":
            loss = softmax_loss(scores, known, lengths).sum()
        else:
            loss = crf_loss(scores, self.network.transitions, known, lengths).sum()
        links = (own for row in zip(features, truths, strict=True) for own in self._link_losses(*row))
        return sum(links, loss), int(lengths.sum())

    def _tuning_score(self, examples: Sequence[Example]) -> float:
        return evaluate_reader(examples, self.tagger()).f1
