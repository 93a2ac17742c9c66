"""The report reader in PyTorch: the twin of `headworks.compliance.sheet.network`, with its losses."""

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, dropout, embedding, pad

from headworks.compliance.sheet.marks import ROLES
from headworks.compliance.sheet.network import (
    ANCHOR_COLUMNS,
    CLASS_COLUMNS,
    PAIR_WIDTH,
    PHRASE_COLUMNS,
    TOKEN_COLUMNS,
    class_sizes,
)
from headworks.compliance.sheet.windows import CLUES
from headworks.compliance.standard.network import entries_of
from headworks.reading.student import UNKNOWN
from training.clauses.pretraining import padded
from training.reader.student import WIDTH, SmallNetwork, normalised
from training.reports.examples import HINTS, IGNORED, KINDS

_SIZES = class_sizes(KINDS)
_WEIGHT_OF_ROLES, _WEIGHT_OF_THE_FIRST_LOOK, _WEIGHT_OF_PHRASES = 0.35, 0.4, 0.5


def _matrix(rows, columns):
    return nn.Parameter(torch.randn(rows, columns) * rows**-0.5)


class Heads(nn.Module):
    def __init__(self):
        super().__init__()
        self.clues = nn.Parameter(torch.randn(CLUES, PAIR_WIDTH) * 0.3)
        self.first, self.second = _matrix(PAIR_WIDTH, len(ROLES)), _matrix(PAIR_WIDTH, len(ROLES))
        self.first_bias, self.second_bias = (nn.Parameter(torch.full([len(ROLES)], -4.0)) for _ in range(2))
        self.around, self.summary = _matrix(PAIR_WIDTH + 3 * len(ROLES), PAIR_WIDTH), _matrix(PAIR_WIDTH, PAIR_WIDTH)
        self.hints = nn.Parameter(torch.randn(len(HINTS), WIDTH) * 0.1 * (torch.arange(len(HINTS)) > 0)[:, None])
        self.classes = nn.Parameter(torch.zeros(PAIR_WIDTH, sum(_SIZES)))

    def forward(self, outputs, batch):
        """Return the scores of both looks at each pair, and those of each anchor's classes."""
        rows, starts, ends = batch["anchors"].T
        sums = pad(outputs.cumsum(1), (0, 0, 1, 0))
        means = (sums[rows, ends] - sums[rows, starts]) / (ends - starts)[:, None]
        clues = torch.zeros(*batch["clues"].shape[:2], CLUES, device=outputs.device)
        clues = clues.scatter_(2, batch["clues"].long(), 1) @ self.clues
        anchors = means[:, None, ANCHOR_COLUMNS].to(clues.dtype).chunk(2, 2)
        offered = [own.to(clues.dtype).index_select(0, rows) for own in outputs[:, :, TOKEN_COLUMNS].chunk(2, 2)]
        hidden = torch.addcmul(anchors[0] + offered[0] + clues, anchors[1], offered[1]).relu()
        present = batch["present"][rows, :, None]
        hidden = hidden * present
        scores = (hidden @ self.first).float() + self.first_bias
        first = pad(scores.detach().sigmoid() * present, (0, 0, 1, 1))
        begun = (first[:, 1:-1] - first[:, :-2]).relu().cumsum(1)
        nearer = (begun - begun[torch.arange(len(starts)), starts][:, None]).abs().log1p()
        summary = hidden.max(1).values
        around = torch.cat([hidden, *(own.to(hidden.dtype) for own in (nearer, first[:, :-2], first[:, 2:]))], 2)
        second = (around @ self.around + (summary @ self.summary)[:, None]).relu()
        classes = means[:, CLASS_COLUMNS] + (summary @ self.classes).float()
        return scores, (second @ self.second).float() + self.second_bias, classes

    def loss(self, outputs, batch):
        first, second, classes = self(outputs, batch)
        counted = ((batch["roles"] != IGNORED) & batch["present"][batch["anchors"][:, 0], :, None]).float()
        wanted = batch["roles"].clamp(min=0).float()
        looks = [binary_cross_entropy_with_logits(own, wanted, counted, reduction="sum") for own in (first, second)]
        loss = _WEIGHT_OF_ROLES * (_WEIGHT_OF_THE_FIRST_LOOK * looks[0] + looks[1])
        for scores, own in zip(classes.split(_SIZES, 1), batch["classes"].T, strict=True):
            loss = loss + cross_entropy(scores, own, reduction="sum", label_smoothing=0.01)
        phrases = batch["phrases"].masked_fill(~batch["present"], IGNORED)
        scores = outputs[:, :, PHRASE_COLUMNS].transpose(1, 2)
        loss = loss + _WEIGHT_OF_PHRASES * cross_entropy(scores, phrases, ignore_index=IGNORED, reduction="sum")
        return loss * 10 / batch["present"].numel()


class Reader(nn.Module):
    def __init__(self, tagger, vocabulary):
        """It starts from the clause `tagger`, with whose vocabulary its own begins."""
        super().__init__()
        self.network, self.heads = SmallNetwork(vocabulary, CLASS_COLUMNS.start + sum(_SIZES)), Heads()
        self.to_vectors = nn.Linear(WIDTH, WIDTH)
        with torch.no_grad():
            for name, weights in self.network.named_parameters():
                if not name.startswith("output"):
                    known = torch.as_tensor(tagger.weights[name])
                    weights[: len(known)] = known
        self._numbers = {entry: number for number, entry in enumerate(vocabulary)}

    def forward(self, batch, share_hidden=0.0):
        """Return the outputs, and the last block's vectors."""
        ids = padded([[self._numbers.get(own, UNKNOWN) for own in entries_of(words)] for words in batch["words"]])
        is_hidden = torch.rand(ids.shape, device=ids.device) < share_hidden
        hints = 0
        if "hints" in batch:
            # Some paragraphs go without, so that the reader also finds the names that the catalogue lacks.
            kept = torch.rand(len(ids), 1, 1, device=ids.device) >= share_hidden
            hints = embedding(batch["hints"] * kept, self.heads.hints, padding_idx=0).sum(2)
        _, layers = self.network(ids.masked_fill(is_hidden, UNKNOWN), batch["present"], hints)
        return self.network.output(dropout(normalised(layers[-1]), share_hidden)).float(), layers[-1]

    def save(self, file):
        heads = {name: weights.detach().cpu().numpy() for name, weights in self.heads.named_parameters()}
        self.network.write(file, {"kinds": KINDS, "hints": list(HINTS)}, **heads)
