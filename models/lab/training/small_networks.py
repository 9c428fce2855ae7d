"""What the small networks share: their layers, and a training that can be resumed."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import nn

from models.lab.training.optimiser import Muon, pace

LEG = 100
"""Steps between two checkpoints."""
GENTLY = 0.3
"""Of the learning rate, when going on from shipped weights."""

Lesson = Callable[[int], tuple[torch.Tensor, torch.Tensor]]
"""From a step's number to its losses, and which of its answers were wrong."""


def conv(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.change = nn.Sequential(conv(channels, channels), nn.Conv2d(channels, channels, 1))

    def forward(self, cells: torch.Tensor) -> torch.Tensor:
        return cells + self.change(cells)  # type: ignore[no-any-return]


def load(network: nn.Module, weights: Path, sample: torch.Tensor) -> None:
    """An export has its batch norms folded in. Here they are set so that they leave `sample` as it is."""
    graph = onnx.load(weights).graph
    stored = {it.name: torch.tensor(onnx.numpy_helper.to_array(it)) for it in graph.initializer}
    layers = iter(
        [stored[it] for it in node.input[1:]] for node in graph.node if node.op_type in ("Conv", "Gemm")
    )

    def unfold(norm: nn.BatchNorm2d, given: tuple[torch.Tensor]) -> None:
        spread, mean = torch.std_mean(given[0], (0, 2, 3))
        norm.running_mean, norm.running_var = mean, spread**2
        norm.weight.data, norm.bias.data = (spread**2 + norm.eps).sqrt(), norm.bias.data + mean

    hooks = []
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d | nn.Linear):
            filters, bias = next(layers)
            layer.weight.data.copy_(filters)
        if isinstance(getattr(layer, "bias", None), torch.Tensor):
            layer.get_parameter("bias").data.copy_(bias)
        if isinstance(layer, nn.BatchNorm2d):
            hooks.append(layer.register_forward_pre_hook(unfold))
    with torch.no_grad():
        network.eval()(sample)
    for hook in hooks:
        hook.remove()
    network.train()


def fit(network: nn.Module, lesson: Lesson, run: Path, steps: int, gently: float = 1) -> None:
    filters = [
        weight
        for name, weight in network.named_parameters()
        if name.endswith("0.weight") and weight.ndim == 4
    ]
    rest = [weight for weight in network.parameters() if not any(weight is other for other in filters)]
    steppers = [
        Muon([{"params": filters, "peak": 0.025}]),
        torch.optim.AdamW([{"params": rest, "peak": 0.004}], weight_decay=0),
    ]
    parts: list[nn.Module | torch.optim.Optimizer] = [network, *steppers]
    checkpoint, first, recent = run / "resume.pt", 0, []
    if checkpoint.exists():
        first, states = torch.load(checkpoint, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    for step in range(first, steps):
        losses, wrong = lesson(step)
        network.zero_grad()
        losses.sum().backward()  # type: ignore[no-untyped-call]
        for stepper in steppers:
            stepper.param_groups[0]["lr"] = stepper.param_groups[0]["peak"] * gently * pace(step, steps)
            stepper.step()
        recent.append([*losses.tolist(), wrong.float().mean().item()])
        if (step + 1) % LEG == 0 or step + 1 == steps:
            torch.save((step + 1, [part.state_dict() for part in parts]), run / "resume.tmp")
            (run / "resume.tmp").replace(checkpoint)
            print(
                f"step {step + 1}/{steps}  losses, share wrong {np.mean(recent, axis=0).round(3)}", flush=True
            )
            recent = []
