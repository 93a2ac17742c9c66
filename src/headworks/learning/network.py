"""BERT-BiLSTM-CRF, with each of its parts optional."""

from typing import Any

import torch
import transformers
from torch import Tensor, nn

from headworks.learning.settings import Settings
from headworks.messages import HeadworksError

_EMBEDDING, _HIDDEN, _DROPOUT, _LONGEST_WINDOW = 128, 128, 0.3, 256


def _pretrained(kind: Any, name: str, **options: object) -> Any:
    """Code that comes with a model is never run."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        return kind.from_pretrained(name, trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        raise HeadworksError("error.no_encoder", name=name, cause=str(error).partition("\n")[0][:160]) from error


def _rows(values: Tensor, numbers: Tensor) -> Tensor:
    return values.gather(1, numbers[:, :, None].expand(-1, -1, values.shape[2]))


class Network(nn.Module):
    def __init__(self, settings: Settings, marks: int) -> None:
        super().__init__()
        config = _pretrained(transformers.AutoConfig, settings.encoder)
        config.num_hidden_layers = min(settings.layers or config.num_hidden_layers, config.num_hidden_layers)
        self.tokenizer: str = _pretrained(transformers.AutoTokenizer, settings.encoder).backend_tokenizer.to_str()
        self.window = min(_LONGEST_WINDOW, getattr(config, "max_position_embeddings", _LONGEST_WINDOW + 2) - 2)
        self.settings, width = settings, config.hidden_size if settings.bert else _EMBEDDING
        if settings.bert:
            self.encoder = _pretrained(transformers.AutoModel, settings.encoder, config=config, dtype=torch.float32)
            self.encoder.requires_grad_(not settings.frozen)
            # A few hundred sentences would move only the few words that they have.
            self.encoder.get_input_embeddings().requires_grad_(False)
        else:
            self.embedding = nn.Embedding(config.vocab_size, _EMBEDDING)
            nn.init.normal_(self.embedding.weight, std=0.3)
        # A direction each: the second reads the units turned round, so that padding never reaches a text.
        directions = ("none", "forward", "both").index(settings.lstm)
        self.lstms = nn.ModuleList(nn.LSTM(width, _HIDDEN, batch_first=True) for _ in range(directions))
        self._keeps_encoding = settings.concatenate or not directions
        self.output = nn.Linear(directions * _HIDDEN + width * self._keeps_encoding, marks)
        self.dropout = nn.Dropout(_DROPOUT)
        self.transitions = nn.Parameter(torch.zeros(marks + 1, marks + 1))

    def encode(self, ids: Tensor, mask: Tensor, firsts: Tensor) -> Tensor:
        """A vector for each unit."""
        pieces = self.encoder(input_ids=ids, attention_mask=mask)[0] if self.settings.bert else self.embedding(ids)
        return _rows(pieces, firsts).float()

    def score(self, encoded: Tensor, backwards: Tensor) -> Tensor:
        encoded = self.dropout(encoded)
        parts = [encoded] * self._keeps_encoding
        for n, lstm in enumerate(self.lstms):
            parts.append(self.dropout(_rows(lstm(_rows(encoded, backwards))[0], backwards) if n else lstm(encoded)[0]))
        scores: Tensor = self.output(torch.cat(parts, 2))
        return scores

    def forward(self, ids: Tensor, mask: Tensor, firsts: Tensor, backwards: Tensor) -> Tensor:
        return self.score(self.encode(ids, mask, firsts), backwards)
