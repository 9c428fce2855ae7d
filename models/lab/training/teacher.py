"""DINOv2 as a teacher: the detector also learns to describe each patch of a scene as that model does.

The labelled photos show few people and few rooms, and DINOv2 has seen millions.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import nn
from torch.nn import functional

from models.lab.training.network import IMAGENET
from referee.errors import InputError

Describer = Callable[[torch.Tensor], torch.Tensor]
"""From pictures to `WIDTH` numbers for each of their 16 by 16 patches."""
DINO, DINO_SIDE, WIDTH = "facebook/dinov2-small", 224, 384
TAPPED, GAIN = 7, 4.0
"""The layer that joins the trunk's last stage to its surroundings, and the weight of this loss."""


def dino(device: torch.device) -> Describer:
    """Its weights are fetched from huggingface.co."""
    try:
        from transformers import Dinov2Model
    except ImportError:
        raise InputError(
            "The teacher needs transformers. Install it with: pip install transformers"
        ) from None
    model = Dinov2Model.from_pretrained(DINO).to(device).eval()
    mean, spread = torch.tensor(IMAGENET, device=device)[..., None, None]

    def describe(pictures: torch.Tensor) -> Any:
        small = functional.interpolate(pictures, DINO_SIDE, mode="bilinear")
        return model((small - mean) / spread).last_hidden_state[:, 1:]

    return describe


class Imitation(nn.Module):
    """The layers that turn the detector's features into the teacher's. They are not shipped."""

    def __init__(self, model: Any, teacher: Describer) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(WIDTH, 2 * WIDTH), nn.GELU(), nn.Linear(2 * WIDTH, WIDTH))
        self._teacher, self._features = teacher, list[torch.Tensor]()
        model.model[TAPPED].register_forward_hook(lambda _, __, features: self._features.append(features))

    def forward(self, pictures: torch.Tensor) -> torch.Tensor:
        """The loss on the `pictures` that the detector has just seen."""
        with torch.no_grad():
            wanted = self._teacher(pictures)
        given = self.layers(self._features.pop().flatten(2).transpose(1, 2))
        return GAIN * (1 - functional.cosine_similarity(given.float(), wanted.float(), dim=2)).mean()
