"""The teacher, which is the paper's BERT-BiLSTM-CRF, and the student that ships. Both have the same heads."""

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, one_hot

from headworks.compliance.standard import network
from headworks.compliance.standard.links import CLUE_SIZES
from headworks.compliance.standard.network import LINK_COLUMNS, LINK_WIDTH, MARK_COLUMNS, MARKS, SORT_COLUMNS
from headworks.learning.crf import crf_loss
from headworks.learning.network import Network
from headworks.learning.settings import ENCODERS, Settings
from headworks.reading.student import UNKNOWN
from training.clauses.pretraining import Pieces, padded
from training.reader.student import SmallNetwork

_LAYERS, _FROZEN_LAYERS, _NEVER = 8, 4, -30.0
_TOKENS_A_SENTENCE = 20


def _impossible():
    """A span cannot go on unless it has begun."""
    barred = torch.zeros(MARKS + 1, MARKS + 1)
    for goes_on in range(2, MARKS, 2):
        barred[:, goes_on] = _NEVER
        barred[goes_on - 1 : goes_on + 1, goes_on] = 0
    return barred


def own_rows(outputs, batch):
    """Return the rows of each sentence without those of its lead-in, and the row for its sort."""
    starts = batch["facts"][:, :1]
    places = (starts + torch.arange(-1, batch["marks"].shape[1], device=starts.device)).clamp(max=outputs.shape[1] - 1)
    rows = outputs.gather(1, places[:, :, None].expand(-1, -1, outputs.shape[2]))
    return rows[:, 1:], rows[:, 0]


class Heads(nn.Module):
    """The twin of `compliance.standard.links.link_chances`, with the losses."""

    def __init__(self):
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(MARKS + 1, MARKS + 1))
        self.clues = nn.Parameter(torch.randn(sum(CLUE_SIZES), LINK_WIDTH) * 0.3)
        self.verdict = nn.Parameter(torch.randn(LINK_WIDTH) * 0.15)
        self.affinity = nn.Parameter(torch.zeros(LINK_WIDTH))
        self.register_buffer("barred", _impossible(), persistent=False)

    def arrays(self):
        own = {name: weights.detach() for name, weights in self.named_parameters()}
        own["transitions"] = own["transitions"] + self.barred
        return {name: weights.cpu().numpy() for name, weights in own.items()}

    def _link_loss(self, outputs, pairs):
        sums = nn.functional.pad(outputs[:, :, LINK_COLUMNS].cumsum(1), (0, 0, 1, 0))

        def mean(start, end):
            return (sums[pairs[:, 0], end] - sums[pairs[:, 0], start]) / (end - start)[:, None]

        asking = mean(pairs[:, 1], pairs[:, 2])[:, :LINK_WIDTH]
        offered = mean(pairs[:, 3], pairs[:, 4])[:, LINK_WIDTH:]
        hidden = (asking + offered + self.clues[pairs[:, 6:]].sum(1)).relu()
        scores = hidden @ self.verdict + (asking * offered) @ self.affinity
        return binary_cross_entropy_with_logits(scores, pairs[:, 5].float(), reduction="sum")

    def loss(self, outputs, batch):
        with torch.autocast(outputs.device.type, enabled=False):
            rows, whole = own_rows(outputs := outputs.float(), batch)
            lengths, allowed = batch["facts"][:, 1], one_hot(batch["marks"], MARKS).bool()
            loss = crf_loss(rows[:, :, MARK_COLUMNS], self.transitions + self.barred, allowed, lengths).sum()
            loss = loss + cross_entropy(whole[:, SORT_COLUMNS], batch["facts"][:, 2], reduction="sum")
            if batch["pairs"] is not None:
                loss = loss + self._link_loss(outputs, batch["pairs"])
            return loss * _TOKENS_A_SENTENCE / batch["present"].numel()


class Tagging(nn.Module):
    @torch.no_grad()
    def _rows(self, words):
        return self({"words": [list(words)], "present": padded([[True] * len(words)])})[0][0].float().cpu().numpy()

    def as_a_network(self):
        return network.Network(self.eval()._rows, self.heads.arrays())


class Teacher(Tagging):
    def __init__(self):
        super().__init__()
        settings = Settings(encoder=ENCODERS["zh"], layers=_LAYERS, concatenate=True, dropout=0.1)
        self.network, self.heads = Network(settings, LINK_COLUMNS.stop, torch.zeros(1)), Heads()
        self._pieces, bert = Pieces(), self.network.encoder
        bert.set_attn_implementation("eager")
        for frozen in (bert.embeddings, *bert.encoder.layer[:_FROZEN_LAYERS]):
            frozen.requires_grad_(False)

    def train(self, mode=True):
        """BERT's own dropout stays off, since it is slow on a CPU."""
        super().train(mode)
        self.network.encoder.eval()
        return self

    def forward(self, batch):
        """Return the outputs, and BERT's vectors."""
        present = batch["present"]
        vectors = self.network.encoder(padded(map(self._pieces.of, batch["words"])), present)[0].float()
        places = torch.arange(present.shape[1], device=present.device)
        backwards = torch.where(present, present.sum(1, keepdim=True) - 1 - places, places)
        return self.network.score(vectors, backwards), vectors


class Student(Tagging):
    def __init__(self, pretrained, vocabulary):
        """The `vocabulary` begins with that of the `pretrained` network."""
        super().__init__()
        self.network, self.heads = SmallNetwork(vocabulary, LINK_COLUMNS.stop), Heads()
        self.network.blocks, self.to_vectors = pretrained.blocks, pretrained.output
        with torch.no_grad():
            self.network.embedding.weight[: len(pretrained.vocabulary)] = pretrained.embedding.weight
        self._numbers = {entry: number for number, entry in enumerate(vocabulary)}

    def forward(self, batch, share_hidden=0.0):
        """Return the outputs, and the last block's vectors."""
        ids = padded(
            [[self._numbers.get(own, UNKNOWN) for own in network.entries_of(words)] for words in batch["words"]]
        )
        is_hidden = torch.rand(ids.shape, device=ids.device) < share_hidden
        outputs, layers = self.network(ids.masked_fill(is_hidden, UNKNOWN), batch["present"])
        return outputs, layers[-1]

    def save(self, file):
        self.network.write(file, {}, **self.heads.arrays())
