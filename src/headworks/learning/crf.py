"""A linear-chain CRF, whose loss is the BCRF's in its corrected form.

The bridge-schemes paper's equations 5 and 6 reduce to -log(1 - p(y*)), which makes the true labels less likely.
Here the loss is -log of the total probability of every sequence that agrees with what is known. Where every mark is
known, that is the ordinary CRF's.
"""

import torch
from torch import Tensor

_NEVER = -1e4


def _log_total(scores: Tensor, transitions: Tensor, lengths: Tensor) -> Tensor:
    """The forward algorithm: the log of the sum of exp(score) over all sequences."""
    totals = transitions[-1, :-1] + scores[:, 0]
    for at, own in enumerate(scores.unbind(1)[1:], 1):
        onward = torch.logsumexp(totals[:, :, None] + transitions[:-1, :-1], dim=1) + own
        totals = torch.where((at < lengths)[:, None], onward, totals)
    return torch.logsumexp(totals + transitions[:-1, -1], dim=1)


def crf_loss(scores: Tensor, transitions: Tensor, allowed: Tensor, lengths: Tensor) -> Tensor:
    """For each row. `allowed` is true for each mark that a unit may have; `transitions` are as `best_path` has them."""
    both = torch.cat([scores, scores.masked_fill(~allowed, _NEVER)])
    every, agreeing = _log_total(both, transitions, lengths.repeat(2)).chunk(2)
    return every - agreeing


def softmax_loss(scores: Tensor, allowed: Tensor, lengths: Tensor) -> Tensor:
    """The same with no transitions."""
    each = scores.logsumexp(2) - scores.masked_fill(~allowed, _NEVER).logsumexp(2)
    return (each * (torch.arange(scores.shape[1], device=scores.device) < lengths[:, None])).sum(1)
