"""The papers' BERT-BiLSTM-CRF, with a label and a stance for each token beside the CRF's spans."""

import torch
from torch import nn

from headworks.learning.network import Network
from headworks.learning.settings import Settings
from headworks.reading.scheme import CONTINUES
from training.reader.batches import padded
from training.reader.losses import loss_on_marks

_EDGES = CONTINUES + 1
_SHARE_HIDDEN = 0.03
# With BERT's first six layers, of which three are left as they are, it trains on two cores in under an hour.
_LAYERS, _FROZEN_LAYERS = 6, 3


class Teacher(nn.Module):
    def __init__(self, pretrained, scheme):
        super().__init__()
        settings = Settings(encoder=pretrained, layers=_LAYERS, concatenate=True, dropout=0.1)
        self.network = Network(settings, scheme.topic_columns.stop, torch.zeros(1))
        self.transitions = nn.Parameter(torch.zeros(_EDGES + 1, _EDGES + 1))
        self.scheme, bert = scheme, self.network.encoder
        bert.set_attn_implementation("eager")
        for frozen in (bert.embeddings, *bert.encoder.layer[:_FROZEN_LAYERS]):
            frozen.requires_grad_(False)

    def train(self, mode=True):
        """BERT's own dropout stays off. It is slow on a CPU, and the text is different each time."""
        super().train(mode)
        self.network.encoder.eval()
        return self

    def forward(self, batch):
        """Return the scores, and each layer's vectors for the tokens."""
        layers = self.network.encoder(batch["ids"], batch["mask"], output_hidden_states=True).hidden_states
        firsts = batch["firsts"][:, :, None].expand(-1, -1, layers[0].shape[2])
        layers = [layer.gather(1, firsts) for layer in layers]
        return self.network.score(layers[-1], batch["backwards"]), layers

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
