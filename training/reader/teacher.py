"""The papers' BERT-BiLSTM-CRF, with a label and a stance for each token beside the CRF's spans."""

import torch
from torch import nn

from headworks.learning.network import Network
from headworks.learning.settings import Settings
from headworks.reading.scheme import CONTINUES
from training.reader.batches import in_half_precision, padded
from training.reader.losses import loss_on_marks

_EDGES = CONTINUES + 1
_SHARE_HIDDEN = 0.03


class Teacher(nn.Module):
    def __init__(self, pretrained, scheme):
        super().__init__()
        settings = Settings(encoder=pretrained, concatenate=True, dropout=0.1)
        self.network = Network(settings, scheme.topic_columns.stop, torch.zeros(1))
        self.transitions = nn.Parameter(torch.zeros(_EDGES + 1, _EDGES + 1))
        self.scheme = scheme

    def forward(self, batch):
        """Return the scores, and each layer's vectors for the tokens."""
        with in_half_precision(batch["ids"]):
            layers = self.network.encoder(batch["ids"], batch["mask"], output_hidden_states=True).hidden_states
            firsts = batch["firsts"][:, :, None].expand(-1, -1, layers[0].shape[2])
            layers = [layer.gather(1, firsts) for layer in layers]
            return self.network.score(layers[-1], batch["backwards"]).float(), layers

    def loss(self, batch, hidden_id):
        """A few word pieces are hidden, so that no one word decides a label."""
        is_hidden = (torch.rand_like(batch["ids"], dtype=torch.float) < _SHARE_HIDDEN) & batch["mask"]
        is_hidden[:, :2] = False
        scores, _ = self(batch | {"ids": batch["ids"].masked_fill(is_hidden, hidden_id)})
        return loss_on_marks(scores, self.transitions, self.scheme, batch)


class TeacherAsScorer:
    """Stands in for the student, to measure what distilling loses."""

    def __init__(self, teacher, encoder):
        self._teacher, self._encoder = teacher.eval(), encoder
        self.scheme, self.transitions = teacher.scheme, teacher.transitions.detach().cpu().numpy()

    def scores(self, genre, words):
        batch = padded([self._encoder.inputs(genre, words)])
        with torch.no_grad():
            scores, _ = self._teacher({name: own.to(self._teacher.transitions.device) for name, own in batch.items()})
        return scores[0].cpu().numpy()
