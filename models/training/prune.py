"""Halves the inner channels of the trunk's blocks, most of which ImageNet needs and a table does not."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import nn
from torch.nn import functional

from models.training.network import PRETRAINED

TAPS, PATCHES = 9, 4096
"""The pixels under a 3 by 3 filter, and how many such patches a batch gives."""


@torch.no_grad()
def prune(model: Any, batches: Sequence[torch.Tensor]) -> None:
    """A block that is narrow already stays as it is."""
    trunk = model.model[:PRETRAINED].eval()
    for block in (block for stage in trunk for block in stage if hasattr(block, "cv1")):
        keep = block.cv2.conv.out_channels // 2
        if block.cv2.conv.in_channels > keep:
            _narrow(block, _moments(trunk, block.cv2.conv, batches), keep)


def _moments(trunk: nn.Module, conv: nn.Conv2d, batches: Sequence[torch.Tensor]) -> torch.Tensor:
    """The mean products of the inputs of `conv`, with a constant one as the last input."""
    sums = []

    def note(_: nn.Module, inputs: tuple[torch.Tensor]) -> None:
        patches = functional.unfold(inputs[0], 3, padding=1).transpose(1, 2).flatten(0, 1)
        patches = functional.pad(patches[torch.randperm(len(patches))[:PATCHES]], (0, 1), value=1)
        sums.append((patches.T @ patches).double() / len(patches))

    with conv.register_forward_pre_hook(note):
        for batch in batches:
            trunk(batch)
    return torch.stack(sums).mean(dim=0)


def _narrow(block: Any, moments: torch.Tensor, keep: int) -> None:
    """Optimal Brain Surgeon: drops the channel that the others best stand in for, and lets them."""
    first, second = block.cv1, block.cv2
    gain = (second.bn.weight / (second.bn.running_var + second.bn.eps).sqrt())[:, None]
    weights = functional.pad(second.conv.weight.flatten(1).double(), (0, 1))
    inverse = torch.linalg.inv(moments + 1e-4 * moments.diag().mean() * torch.eye(len(moments)))
    alive = list(range(second.conv.in_channels))
    while len(alive) > keep:
        taps = torch.tensor(alive)[:, None] * TAPS + torch.arange(TAPS)
        each = (weights * gain)[:, taps].transpose(0, 1)
        harm = (each @ torch.linalg.inv(inverse[taps[:, :, None], taps[:, None, :]]) * each).sum((1, 2))
        gone = taps[least := int(harm.argmin())]
        stand_in = torch.linalg.solve(inverse[gone][:, gone], inverse[gone])
        weights.addmm_(weights[:, gone], stand_in, alpha=-1)
        inverse.addmm_(inverse[:, gone], stand_in, alpha=-1)
        del alive[least]
    second.conv.weight = nn.Parameter(weights[:, :-1].reshape(second.conv.weight.shape)[:, alive].float())
    second.bn.running_mean -= weights[:, -1].float()
    for layer, name in ((first.conv, "weight"), (first.bn, "weight"), (first.bn, "bias")):
        setattr(layer, name, nn.Parameter(getattr(layer, name)[alive]))
    first.bn.running_mean, first.bn.running_var = first.bn.running_mean[alive], first.bn.running_var[alive]
    first.conv.out_channels = first.bn.num_features = second.conv.in_channels = keep
