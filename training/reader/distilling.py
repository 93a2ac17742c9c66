"""The student learns the teacher's scores for a text, and its vectors for the tokens."""

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, kl_div, layer_norm, mse_loss, normalize

from headworks.reading.student import UNKNOWN
from training.reader.batches import in_half_precision
from training.reader.student import BLOCKS, WIDTH, normalised

_TEMPERATURE = 2
# Each of these blocks of the student is drawn to this layer of the teacher.
_LAYERS = {BLOCKS // 2: 7, BLOCKS: 12}
_SHARE_UNKNOWN = 0.005


class Distilling(nn.Module):
    """Holds the student, and the maps from its vectors to the teacher's, which are thrown away afterwards."""

    def __init__(self, student, teacher, entry_of):
        super().__init__()
        words = teacher.network.encoder.get_input_embeddings().weight
        self.student = student
        self.maps = nn.ModuleList(nn.Linear(WIDTH, words.shape[1]) for _ in _LAYERS)
        self.word_map = nn.Linear(WIDTH, words.shape[1], bias=False)
        is_shared = entry_of != UNKNOWN
        self._entries, self._words = entry_of[is_shared], normalize(words[is_shared] - words[is_shared].mean(0))

    def loss_on_words(self):
        """Even a character that the text seldom has is drawn to those that the teacher finds like it."""
        mapped = self.word_map(self.student.embedding(self._entries))
        return 1 - (normalize(mapped) * self._words).sum(1).mean()

    def loss_on_text(self, batch, teacher):
        scheme, present = self.student.scheme, batch["present"]
        with torch.no_grad():
            taught, teachers_layers = teacher(batch)
        is_unknown = torch.rand(present.shape, device=present.device) < _SHARE_UNKNOWN
        is_unknown[:, 0] = False
        with in_half_precision(present):
            scores, layers = self.student(batch["entries"].masked_fill(is_unknown, UNKNOWN), present)
            mapped = [own(normalised(layers[block])) for own, block in zip(self.maps, _LAYERS, strict=True)]
        scores, apart = scores.float(), 0
        for columns in (scheme.edge_columns, scheme.label_columns, scheme.stance_columns):
            own, wanted = ((each[:, :, columns] / _TEMPERATURE).log_softmax(2) for each in (scores, taught))
            apart = apart + _TEMPERATURE**2 * kl_div(own, wanted, reduction="none", log_target=True).sum(2)
        for own, layer in zip(mapped, _LAYERS.values(), strict=True):
            wanted = layer_norm(teachers_layers[layer].float(), own.shape[-1:])
            apart = apart + mse_loss(own.float(), wanted, reduction="none").mean(2)
        own, wanted = (each[:, 0, scheme.topic_columns] / _TEMPERATURE for each in (scores, taught))
        topics = binary_cross_entropy_with_logits(own, wanted.sigmoid(), reduction="none").sum(1).mean()
        return (apart * present).sum() / present.sum() + topics
