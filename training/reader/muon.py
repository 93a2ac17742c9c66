"""The Muon optimiser of Jordan and co-authors. PyTorch's own works in bfloat16, which most CPUs are very slow in."""

import torch

_MOMENTUM, _DECAY = 0.95, 0.05
# A few rounds of this odd polynomial bring a matrix's singular values near to one.
_ROUNDS, _LINEAR, _CUBIC, _QUINTIC = 4, 3.4445, -4.775, 2.0315


def _orthogonalised(matrix):
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(_ROUNDS):
        gram = matrix @ matrix.T
        matrix = _LINEAR * matrix + (_CUBIC * gram + _QUINTIC * gram @ gram) @ matrix
    return matrix


class Muon(torch.optim.Optimizer):
    """Steps along the orthogonalised momentum, as far as AdamW would at the same rate."""

    def __init__(self, matrices, rate):
        super().__init__(matrices, {"lr": rate})

    @torch.no_grad()
    def step(self):
        (group,) = self.param_groups
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
            direction = _orthogonalised(matrix.grad.lerp(momentum, _MOMENTUM))
            matrix.mul_(1 - group["lr"] * _DECAY).sub_(direction, alpha=0.2 * group["lr"] * max(matrix.shape) ** 0.5)
