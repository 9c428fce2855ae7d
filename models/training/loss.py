"""ultralytics' detection loss, taught about half-labelled photos and corners with no first corner."""

from typing import Any

import numpy as np
import torch
from torch.nn import functional

from models.datasets.detector_scenes import SIDE, Scene
from vision.networks.ultralytics_loader import import_ultralytics

Batch = dict[str, torch.Tensor]
CORNER_GAIN, COVERED_GAIN, CLASS_GAIN = 7.0, 0.5, 1.0


def collate(scenes: list[Scene]) -> Batch:
    labels = [(index, label) for index, scene in enumerate(scenes) for label in scene.labels]
    boxes = torch.tensor([label.box for _, label in labels]).reshape(-1, 4) / SIDE
    return {
        "img": torch.from_numpy(np.stack([scene.picture[..., ::-1] for scene in scenes])),
        "batch_idx": torch.tensor([float(index) for index, _ in labels]),
        "cls": torch.tensor([float(label.kind) for _, label in labels]),
        "bboxes": torch.cat([(boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2]], 1),
        "corners": torch.tensor(np.array([label.corners for _, label in labels])).float().reshape(-1, 4, 3),
        "labelled": torch.tensor([[scene.unlabelled != kind for kind in (0, 1)] for scene in scenes]),
    }


def corner_losses(guess: torch.Tensor, truth: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """For each card: the corners' error as a share of its size, and the error on which are covered."""
    turns = torch.stack([truth.roll(turn, 1) for turn in range(4)], 1)
    size = (truth[:, 0, :2] - truth[:, 2, :2]).norm(dim=1) + (truth[:, 1, :2] - truth[:, 3, :2]).norm(dim=1)
    error, turn = (guess[:, None, :, :2] - turns[..., :2]).abs().sum(3).mean(2).min(1)
    in_sight = (turns[torch.arange(len(turn)), turn, :, 2] > 1).float()
    covered = functional.binary_cross_entropy_with_logits(guess[..., 2], in_sight, reduction="none")
    return error / (size / 2), covered.mean(1)


class Loss:
    def __init__(self, model: Any) -> None:
        self.detection = import_ultralytics().utils.loss.v8DetectionLoss(model)
        self.detection.hyp.cls = CLASS_GAIN

    def __call__(self, guess: Batch, batch: Batch) -> torch.Tensor:
        """The box, class, box-edge, corner and covered-corner losses."""
        # One weight a picture and class: what a set leaves unlabelled is neither object nor background.
        self.detection.class_weights = batch["labelled"][:, None].float()
        (chosen, target, _, anchors, strides), boxes, _ = self.detection.get_assigned_targets_and_loss(
            guess, batch
        )
        picture, anchor = chosen.nonzero(as_tuple=True)
        counts = torch.bincount(batch["batch_idx"].long(), minlength=len(chosen))
        truth = batch["corners"][(counts.cumsum(0) - counts)[picture] + target[picture, anchor].long()]
        known = truth[:, 0, 2] > 0
        picture, anchor = picture[known], anchor[known]
        raw = guess["kpts"][picture, :, anchor].view(-1, 4, 3)
        points = (raw[..., :2] * 2 + anchors[anchor, None] - 0.5) * strides[anchor, None]
        place, covered = corner_losses(torch.cat([points, raw[..., 2:]], 2), truth[known])
        # Whole cards count for more: they are the ones whose faces get read.
        weight = (truth[known, :, 2] - 1).mean(1) + 0.3
        extra = [CORNER_GAIN * (place * weight).sum(), COVERED_GAIN * (covered * weight).sum()]
        return torch.cat([boxes, torch.stack(extra) / weight.sum().clamp(min=1)])
