"""How a model is built and trained. Every paper's model, and every ablation, is a choice of these."""

from dataclasses import dataclass
from typing import Literal

from headworks.messages import Language

ENCODERS: dict[Language, str] = {"zh": "google-bert/bert-base-chinese", "en": "google-bert/bert-base-cased"}


@dataclass(frozen=True)
class Settings:
    """`encoder` is a Hugging Face name or a folder; empty for the language's own. `layers` keeps only its first ones.

    With no `bert`, only its tokenizer is used. `concatenate` gives the last layer the encoder's output beside the
    LSTM's. "bcrf" takes the labels to be incomplete. `patience` is the epochs without gain that end the training.
    `swap` is the share of entities that each epoch replaces by others of their label. `masking` is the epochs of
    pre-training with whole entities masked. `relations` names the scorer of pairs, and `dimension` is its width.
    """

    encoder: str = ""
    layers: int | None = None
    frozen: bool = False
    bert: bool = True
    lstm: Literal["both", "forward", "none"] = "both"
    concatenate: bool = False
    loss: Literal["crf", "bcrf", "softmax"] = "crf"
    masking: int = 0
    relations: Literal["icnn", "cnn"] = "icnn"
    interaction: bool = True
    dimension: int = 128
    dropout: float = 0.3
    epochs: int = 12
    patience: int = 5
    batch_size: int = 16
    swap: float = 0.2
    encoder_rate: float = 8e-5
    seed: int = 1
