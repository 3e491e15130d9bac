"""Muon (Jordan et al., 2024), which moves a matrix equally far in all directions, and so needs fewer pictures."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

_MOMENTUM = 0.95


class Muon(torch.optim.AdamW):
    """For the given matrices and convolutions, with AdamW for the rest. PyTorch's own takes no convolutions."""

    def __init__(self, matrices: Sequence[nn.Parameter], rest: Sequence[nn.Parameter], weight_decay: float) -> None:
        groups = [{"params": matrices, "weight_decay": weight_decay}, {"params": rest, "weight_decay": 0.0}]
        super().__init__([group | {"multiple": 1.0} for group in groups], betas=(0.9, 0.98), fused=True)

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        group = self.param_groups[0]
        for matrix in group["params"]:
            state = self.state[matrix]
            if not state:
                state.update(step=torch.zeros(()), momentum=torch.zeros_like(matrix))
            ahead = matrix.grad.lerp(state["momentum"].lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM).flatten(1)
            rate = group["lr"] * 0.2 * max(ahead.shape) ** 0.5  # As large a step as AdamW's (Liu et al., 2025).
            matrix.mul_(1 - group["lr"] * group["weight_decay"]).sub_(_orthogonal(ahead).view(matrix.shape), alpha=rate)
            matrix.grad = None  # So AdamW passes over it.
        return super().step(closure)


def _orthogonal(matrix: Tensor) -> Tensor:
    """With all its singular values near 1, by Newton and Schulz's iteration."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T.contiguous()
    x = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        square = x @ x.T
        x = torch.addmm(x, torch.addmm(square, square, square, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x
