"""Pretrained encoders, from Hugging Face or a folder. Code that comes with one is never run."""

from typing import Any

import torch
import transformers

from headworks.learning.settings import Settings
from headworks.messages import HeadworksError

_LONGEST_WINDOW = 256


def _pretrained(kind: Any, name: str, **options: object) -> Any:
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        return kind.from_pretrained(name, trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        raise HeadworksError("error.no_encoder", name=name, cause=str(error).partition("\n")[0][:160]) from error


def shape_of(settings: Settings) -> tuple[Any, Any, int]:
    """The encoder's configuration, cut to the layers wanted; its tokenizer; and the most pieces in a window."""
    config = _pretrained(transformers.AutoConfig, settings.encoder)
    config.num_hidden_layers = min(settings.layers or config.num_hidden_layers, config.num_hidden_layers)
    window = min(_LONGEST_WINDOW, getattr(config, "max_position_embeddings", _LONGEST_WINDOW + 2) - 2)
    return config, _pretrained(transformers.AutoTokenizer, settings.encoder), window


def load_encoder(kind: Any, settings: Settings, config: Any) -> Any:
    encoder = _pretrained(kind, settings.encoder, config=config, dtype=torch.float32)
    # A few hundred sentences would move only the few words that they have.
    encoder.get_input_embeddings().requires_grad_(False)
    return encoder
