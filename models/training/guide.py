"""A large network that has seen millions of real photos says what the detector's middle should tell apart.

Our scenes are mostly drawn. Left alone with them, a long run forgets what real things look like.
"""

from typing import Any

import torch
from torch import nn
from torch.nn import functional

MODEL = "facebook/dinov2-small"
PATCH, STRIDE, GAIN = 14, 16, 4.0
MIDDLE = 7
"""The detector's layer that joins the trunk's last stage to the coarsest one."""
MEAN, SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Guide:
    def __init__(self, name: str, device: torch.device) -> None:
        """`name` is a folder, or a model at huggingface.co."""
        from transformers import AutoModel

        self._network = AutoModel.from_pretrained(name).eval().to(device)
        self._mean, self._spread = (torch.tensor(it, device=device)[:, None, None] for it in (MEAN, SPREAD))
        self.width: int = self._network.config.hidden_size

    @torch.no_grad()
    def features(self, pictures: torch.Tensor) -> torch.Tensor:
        """One vector for each cell of the detector's middle, row by row."""
        small = functional.interpolate(pictures, scale_factor=PATCH / STRIDE, mode="bilinear")
        return torch.as_tensor(self._network((small - self._mean) / self._spread).last_hidden_state[:, 1:])


class Echo(nn.Module):
    """Guesses the guide's features from the detector's. It is not shipped."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.guess = nn.Sequential(nn.Linear(384, 2 * width), nn.GELU(), nn.Linear(2 * width, width))

    def forward(self, middle: torch.Tensor, wanted: torch.Tensor) -> Any:
        guess = self.guess(middle.flatten(2).mT)
        return GAIN * (1 - functional.cosine_similarity(guess.float(), wanted.float(), dim=2).mean())
