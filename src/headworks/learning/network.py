"""BERT-BiLSTM-CRF, with each of its parts optional; and beside it, a scorer of relations."""

import torch
import transformers
from torch import Tensor, nn

from headworks.learning.encoders import load_encoder, shape_of
from headworks.learning.pairs import Pairs
from headworks.learning.settings import Settings

_EMBEDDING, _HIDDEN = 128, 128


def _rows(values: Tensor, numbers: Tensor) -> Tensor:
    return values.gather(1, numbers[:, :, None].expand(-1, -1, values.shape[2]))


class Network(nn.Module):
    """The ICNN is trained jointly, on the encoder's output. The CNN has only the word vectors, and changes none."""

    def __init__(self, settings: Settings, marks: int, possible: Tensor) -> None:
        super().__init__()
        config, tokenizer, self.window = shape_of(settings)
        self.tokenizer: str = tokenizer.backend_tokenizer.to_str()
        if settings.bert:
            self.encoder = load_encoder(transformers.AutoModel, settings, config)
            if settings.frozen:
                self.encoder.requires_grad_(False)
        else:
            self.embedding = nn.Embedding(config.vocab_size, _EMBEDDING)
            nn.init.normal_(self.embedding.weight, std=0.3)
        self.settings, self._width = settings, config.hidden_size if settings.bert else _EMBEDDING
        # A direction each: the second reads the units turned round, so that padding never reaches a text.
        directions = ("none", "forward", "both").index(settings.lstm)
        self.lstms = nn.ModuleList(nn.LSTM(self._width, _HIDDEN, batch_first=True) for _ in range(directions))
        self._keeps_encoding = settings.concatenate or not directions
        self.output = nn.Linear(directions * _HIDDEN + self._width * self._keeps_encoding, marks)
        self.dropout = nn.Dropout(settings.dropout)
        self.transitions = nn.Parameter(torch.zeros(marks + 1, marks + 1))
        self._links = settings.relations if possible.any() else None
        if self._links:
            width = self._words().embedding_dim if self._links == "cnn" else self._width + directions * _HIDDEN
            self.features, self.linker = nn.Linear(width, 2 * settings.dimension), Pairs(settings, possible)

    def _words(self) -> nn.Embedding:
        return self.encoder.get_input_embeddings() if self.settings.bert else self.embedding

    def encode(self, ids: Tensor, mask: Tensor, firsts: Tensor) -> Tensor:
        """A vector for each unit; and after it, for the CNN, its word vector."""
        pieces = self.encoder(input_ids=ids, attention_mask=mask)[0] if self.settings.bert else self.embedding(ids)
        if self._links == "cnn":
            words = self._words()(ids).detach()
            pieces = torch.cat([pieces, nn.functional.layer_norm(words, [self._words().embedding_dim])], 2)
        return _rows(pieces, firsts).float()

    def score(self, encoded: Tensor, backwards: Tensor) -> Tensor:
        """For each unit, a score for each mark; and after those, its features for the linker."""
        dropped = self.dropout(encoded)
        encoded, words = dropped[:, :, : self._width], dropped[:, :, self._width :]
        read = [
            self.dropout(_rows(lstm(_rows(encoded, backwards))[0], backwards) if n else lstm(encoded)[0])
            for n, lstm in enumerate(self.lstms)
        ]
        parts = [self.output(torch.cat([encoded] * self._keeps_encoding + read, 2))]
        if self._links:
            parts.append(self.features(words if self._links == "cnn" else torch.cat([encoded, *read], 2)))
        return torch.cat(parts, 2)

    def forward(self, ids: Tensor, mask: Tensor, firsts: Tensor, backwards: Tensor) -> Tensor:
        return self.score(self.encode(ids, mask, firsts), backwards)
