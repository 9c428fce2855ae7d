"""Muon for convolutions. torch's takes only matrices, and ultralytics' needs bf16, slow on many CPUs."""

from typing import Any

import torch

HAS_BF16 = torch.cpu._is_avx512_bf16_supported()


def has_bf16(device: torch.device) -> bool:
    return torch.cuda.is_bf16_supported() if device.type == "cuda" else device.type == "cpu" and HAS_BF16


def _orthogonal(matrix: torch.Tensor, kind: torch.dtype) -> torch.Tensor:
    """Five Newton-Schulz steps, with the coefficients published for Muon."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T, kind).T
    matrix = (matrix / (matrix.norm() + 1e-7)).to(kind)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = matrix.addmm(gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix.float()


class Muon(torch.optim.Optimizer):
    """`lr` is the step as a share of the layer's first size, so pretrained and new layers move alike."""

    def __init__(self, groups: list[dict[str, Any]]) -> None:
        super().__init__(groups, {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        device = next(weight.device for group in self.param_groups for weight in group["params"])
        kind = torch.bfloat16 if has_bf16(device) else torch.float32
        for group in self.param_groups:
            for weight in group["params"]:
                state = self.state[weight]
                if not state:
                    state.update(momentum=torch.zeros_like(weight), size=weight.norm())
                state["momentum"].lerp_(weight.grad, 0.08)
                ahead = weight.grad.lerp(state["momentum"], 0.92)
                change = _orthogonal(ahead.reshape(len(weight), -1), kind).reshape(weight.shape)
                weight.mul_(1 - 0.04 * group["lr"])
                weight.sub_(change * (group["lr"] * state["size"] / (change.norm() + 1e-12)))


def pace(step: int, steps: int) -> float:
    """The share of the peak learning rate: a short climb, a plateau, and a long way down."""
    return min((step + 1) / min(60, steps / 5), 1.0, 0.02 + (1 - step / steps) / 0.6)
