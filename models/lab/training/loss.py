"""ultralytics' detection loss, taught about half-labelled photos and corners with no first corner."""

from typing import Any

import numpy as np
import torch
from torch.nn import functional

from models.lab.sprites.labels import CARD, HAND, SIDE, Label, Scene
from vision.images.geometry import Picture, box_area, box_centre
from vision.networks.ultralytics_loader import import_ultralytics

Batch = dict[str, torch.Tensor]
CORNER_GAIN, COVERED_GAIN, CLASS_GAIN = 7.0, 0.5, 1.0
ARM_GAIN, STATE_GAIN = 1.0, 3.0
FINEST = 8
"""Pixels a cell of the first of the network's three levels. Each next has twice as many."""


def _arm(label: Label) -> list[list[float]]:
    """The grip, and two points toward the elbow and the chest, each with a state. NaN where not known."""
    middle, size = box_centre(label.box), np.sqrt(box_area(label.box))
    ways = [
        None if it is None else middle + it * size / (np.hypot(*it) + 1e-6)
        for it in (label.forearm, label.body)
    ]
    return [
        [*((np.nan, np.nan) if point is None else point), np.nan if state is None else state]
        for point, state in zip(
            [label.grip, *ways], (label.with_card, label.with_fan, label.below), strict=True
        )
    ]


def collate(scenes: list[Scene]) -> Batch:
    labels = [(index, label) for index, scene in enumerate(scenes) for label in scene.labels]
    boxes = torch.tensor([label.box for _, label in labels]).reshape(-1, 4) / SIDE
    return {
        "img": torch.from_numpy(np.stack([scene.picture[..., ::-1] for scene in scenes])),
        "batch_idx": torch.tensor([float(index) for index, _ in labels]),
        "cls": torch.tensor([float(label.kind) for _, label in labels]),
        "bboxes": torch.cat([(boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2]], 1),
        "corners": torch.tensor(np.array([label.corners for _, label in labels])).float().reshape(-1, 4, 3),
        "arms": torch.tensor(np.array([_arm(label) for _, label in labels])).float().reshape(-1, 3, 3),
        "labelled": torch.from_numpy(np.stack([_labelled(scene) for scene in scenes])),
    }


def _labelled(scene: Scene) -> Picture:
    """For cards, hands and fans: the finest cells in which what has no label is surely background."""
    cells = np.ones((3, SIDE // FINEST, SIDE // FINEST), bool)
    cells[[scene.unlabelled == kind for kind in (CARD, HAND, CARD)]] = False
    if scene.unsure is not None:
        cells[HAND] &= ~scene.unsure[FINEST // 2 :: FINEST, FINEST // 2 :: FINEST]
    return cells


def corner_losses(guess: torch.Tensor, truth: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """For each card: the corners' error as a share of its size, and the error on which are covered."""
    turns = torch.stack([truth.roll(turn, 1) for turn in range(4)], 1)
    size = (truth[:, 0, :2] - truth[:, 2, :2]).norm(dim=1) + (truth[:, 1, :2] - truth[:, 3, :2]).norm(dim=1)
    error, turn = (guess[:, None, :, :2] - turns[..., :2]).abs().sum(3).mean(2).min(1)
    in_sight = (turns[torch.arange(len(turn), device=turn.device), turn, :, 2] > 1).float()
    covered = functional.binary_cross_entropy_with_logits(guess[..., 2], in_sight, reduction="none")
    return error / (size / 2), covered.mean(1)


def arm_losses(guess: torch.Tensor, truth: torch.Tensor, size: torch.Tensor) -> list[torch.Tensor]:
    """The mean error of the known points, in hand sizes, and of the known states."""
    known, truth = ~truth.isnan(), truth.nan_to_num()
    place = (guess[..., :2] - truth[..., :2]).abs().sum(2) / size.clamp(min=16)[:, None]
    state = functional.binary_cross_entropy_with_logits(guess[..., 2], truth[..., 2], reduction="none")
    return [
        gain * (error * mask).sum() / mask.sum().clamp(min=1)
        for gain, error, mask in ((ARM_GAIN, place, known[..., 0]), (STATE_GAIN, state, known[..., 2]))
    ]


class Loss:
    def __init__(self, model: Any) -> None:
        self.detection = import_ultralytics().utils.loss.v8DetectionLoss(model)
        self.detection.hyp.cls = CLASS_GAIN

    def __call__(self, guess: dict[str, Any], batch: Batch) -> torch.Tensor:
        """The box, class, box-edge, corner, covered-corner, arm and state losses."""
        # One weight a cell and class: what is left unlabelled is neither object nor background.
        levels = [functional.avg_pool2d(batch["labelled"].float(), cells).flatten(2) for cells in (1, 2, 4)]
        self.detection.class_weights = torch.cat(levels, 2).transpose(1, 2)
        (chosen, target, _, anchors, strides), boxes, _ = self.detection.get_assigned_targets_and_loss(
            guess | {"feats": [level.float() for level in guess["feats"]]}, batch
        )
        picture, anchor = chosen.nonzero(as_tuple=True)
        counts = torch.bincount(batch["batch_idx"].long(), minlength=len(chosen))
        label = (counts.cumsum(0) - counts)[picture] + target[picture, anchor].long()
        raw = guess["kpts"][picture, :, anchor].view(-1, 7, 3)
        points = (raw[..., :2] * 2 + anchors[anchor, None] - 0.5) * strides[anchor, None]
        points, truth = torch.cat([points, raw[..., 2:]], 2), batch["corners"][label]
        known = truth[:, 0, 2] > 0
        place, covered = corner_losses(points[known, :4], truth[known])
        # Whole cards count for more: they are the ones whose faces get read.
        weight = (truth[known, :, 2] - 1).mean(1) + 0.3
        cards = [CORNER_GAIN * (place * weight).sum(), COVERED_GAIN * (covered * weight).sum()]
        arms = arm_losses(points[:, 4:], batch["arms"][label], batch["bboxes"][label, 2:].mean(1) * SIDE)
        return torch.cat([boxes, torch.stack(cards) / weight.sum().clamp(min=1), torch.stack(arms)])
