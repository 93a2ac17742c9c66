"""How far a network's scores are from the marks that were written."""

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from headworks.learning.crf import crf_loss
from headworks.reading.scheme import OUTSIDE
from training.reader.batches import IGNORED

_WEIGHT_OF_THE_CRF, _WEIGHT_OF_STANCES, _WEIGHT_OF_TOPICS = 0.5, 2, 20
# Most tokens are unmarked, and have little to teach.
_WEIGHT_IF_UNMARKED = 0.4


def loss_on_marks(scores, transitions, scheme, batch):
    of_tokens, present, edges = scores[:, 1:].float(), batch["present"][:, 1:], batch["edges"]
    is_unknown = edges == IGNORED
    allowed = is_unknown[:, :, None] | (edges[:, :, None] == torch.arange(len(transitions) - 1, device=edges.device))
    spans = crf_loss(of_tokens[:, :, scheme.edge_columns], transitions, allowed, present.sum(1))
    labels, stances = (
        cross_entropy(of_tokens[:, :, columns].transpose(1, 2), batch[name], reduction="none", label_smoothing=0.005)
        for name, columns in (("labels", scheme.label_columns), ("stances", scheme.stance_columns))
    )
    weights = torch.where(edges == OUTSIDE, _WEIGHT_IF_UNMARKED, 1.0)
    tokens = _WEIGHT_OF_THE_CRF * spans.sum() + (weights * (labels + _WEIGHT_OF_STANCES * stances)).sum()
    wanted, is_known = batch["topics"].clamp(0).float(), batch["topics"] != IGNORED
    topics = binary_cross_entropy_with_logits(scores[:, 0, scheme.topic_columns].float(), wanted, is_known.float())
    return tokens / present.sum() + _WEIGHT_OF_TOPICS * topics
