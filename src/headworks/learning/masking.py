"""Continued pre-training of an encoder, in which whole entities are masked."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
import transformers
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from headworks.learning.encoders import load_encoder, shape_of
from headworks.learning.linking import placed
from headworks.learning.loop import Loop
from headworks.learning.settings import ENCODERS, Settings
from headworks.learning.tagging import UNKNOWN, Example
from headworks.learning.windows import Cutter, Window, padded
from headworks.messages import HeadworksError, Language

_SHARE, _NOT_MASKED = 0.15, -100


def masked_units(count: int, entities: Sequence[tuple[int, int]], chance: random.Random) -> set[int]:
    """About 15% of `count` units: whole entities first, given by their first and last, and then units outside them.

    An entity that is over a third of the text, such as an action, could not be guessed, and counts as plain text.
    """
    whole = [range(first, last + 1) for first, last in entities if 3 * (last - first) < count]
    within = {unit for own in whole for unit in own}
    single = [range(unit, unit + 1) for unit in range(count) if unit not in within]
    masked = set[int]()
    for own in (*chance.sample(whole, len(whole)), *chance.sample(single, len(single))):
        if len(masked) < _SHARE * count:
            masked.update(own)
    return masked


class Masker(Loop[Tensor]):
    """Its score is the share of masked pieces that it restores."""

    def __init__(self, settings: Settings, language: Language) -> None:
        settings = replace(settings, encoder=settings.encoder or ENCODERS[language], epochs=settings.masking)
        torch.manual_seed(settings.seed)
        config, self._tokenizer, window = shape_of(settings)
        if self._tokenizer.mask_token_id is None:
            raise HeadworksError("error.cannot_mask", name=settings.encoder)
        self._encoder = load_encoder(transformers.AutoModelForMaskedLM, settings, config)
        self._cutter = Cutter(self._tokenizer.backend_tokenizer.to_str(), language, window)
        super().__init__(settings, nn.ModuleDict({"encoder": self._encoder}))

    def _rows(self, examples: Sequence[Example], chance: random.Random) -> list[tuple[Window, Tensor]]:
        rows = []
        for example in examples:
            spans, windows = self._cutter.cut(example.text)
            tags = [tag._replace(label="") for tag in example.tags if tag.label != UNKNOWN]
            for window, (_, entities) in zip(windows, placed(tags, spans, windows, [""]), strict=True):
                ids, truth = list(window.ids), torch.full((len(window.ids),), _NOT_MASKED)
                bounds = (*window.firsts, max(len(ids) - 1, window.firsts[-1] + 1))
                for unit in masked_units(len(window.firsts), [(first, last) for first, last, _ in entities], chance):
                    for at in range(bounds[unit], bounds[unit + 1]):
                        truth[at], ids[at] = ids[at], self._tokenizer.mask_token_id
                rows.append((window._replace(ids=tuple(ids)), truth))
        return rows

    def _guesses(self, windows: Sequence[Window], truths: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        ids, mask, *_ = (torch.from_numpy(own).to(self.device) for own in padded(windows).values())
        truth = pad_sequence(list(truths), batch_first=True, padding_value=_NOT_MASKED).to(self.device)
        with self._in_bfloat16:
            scores = self._encoder(input_ids=ids, attention_mask=mask).logits
        return scores[truth != _NOT_MASKED].float(), truth[truth != _NOT_MASKED]

    def _loss(self, windows: Sequence[Window], truths: Sequence[Tensor]) -> tuple[Tensor, int]:
        scores, truth = self._guesses(windows, truths)
        return nn.functional.cross_entropy(scores, truth, reduction="sum"), len(truth)

    @torch.no_grad()
    def _tuning_score(self, examples: Sequence[Example]) -> float:
        self._encoder.eval()
        guesses = (self._guesses(*zip(*own, strict=True)) for own in self._batches(examples, random.Random(0)))
        return torch.cat([scores.argmax(1) == truth for scores, truth in guesses]).float().mean().item()

    def save(self, folder: Path) -> None:
        """As an encoder that any training can start from."""
        self._encoder.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)
