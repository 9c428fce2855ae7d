"""Batches of scenes for the detector: made by many cores, and used again where a GPU outruns them."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch.nn import functional

from models.lab.sprites.labels import SIDE, Scene
from models.lab.training.loss import Batch, collate

SceneMaker = Callable[[Generator], Scene]
SMALLEST_ZOOM = 0.85
KEPT = 300
"""Batches that can be used again. On a GPU, 128 scenes take 25 MB."""


class _Made(torch.utils.data.Dataset[Batch]):
    """Scenes are seeded by the step, so a resumed run goes on with new ones."""

    def __init__(self, scene: SceneMaker, size: int) -> None:
        self._scene, self._size = scene, size

    def __getitem__(self, step: Any) -> Batch:
        return collate([self._scene(np.random.default_rng([step, index])) for index in range(self._size)])


def batches(
    scene: SceneMaker, seeds: list[int], size: int, device: torch.device, workers: int = 0, uses: int = 1
) -> Iterator[Batch]:
    """One for each of `seeds`. Only one in `uses` is new."""
    made = torch.utils.data.DataLoader(
        _Made(scene, size),
        batch_size=None,
        sampler=seeds[::uses],
        num_workers=workers,
        multiprocessing_context="fork" if workers else None,
    )
    kept, rng = deque[Batch](maxlen=KEPT if uses > 1 else 1), np.random.default_rng(seeds[:1])
    for batch in made:
        kept.append({name: it.to(device) for name, it in batch.items()})
        yield kept[-1]
        for _ in range(uses - 1):
            again = kept[rng.integers(len(kept))]
            again = zoomed(again, rng.uniform(SMALLEST_ZOOM, 1))
            yield refilmed(mirrored(again) if rng.random() < 0.7 else again)


def mirrored(batch: Batch) -> Batch:
    boxes, corners, arms = batch["bboxes"].clone(), batch["corners"].flip(1), batch["arms"].clone()
    boxes[:, 0], corners[..., 0], arms[..., 0] = 1 - boxes[:, 0], SIDE - corners[..., 0], SIDE - arms[..., 0]
    pictures, labelled = batch["img"].flip(2), batch["labelled"].flip(3)
    return batch | {"img": pictures, "labelled": labelled, "bboxes": boxes, "corners": corners, "arms": arms}


def zoomed(batch: Batch, zoom: float) -> Batch:
    """From a little further off, so that no label is cut. What comes into view is grey."""
    side = round(SIDE * zoom)
    zoom, small = (
        side / SIDE,
        functional.interpolate(batch["img"].permute(0, 3, 1, 2).float(), side, mode="bilinear"),
    )
    pictures = (
        functional.pad(small, (0, SIDE - side) * 2, value=114).round().byte().permute(0, 2, 3, 1).contiguous()
    )
    cells = batch["labelled"].shape[-1]
    known = (torch.arange(cells, device=pictures.device) / zoom).round().long().clamp(max=cells - 1)
    places = torch.tensor([zoom, zoom, 1], device=pictures.device)
    return batch | {
        "img": pictures,
        "labelled": batch["labelled"][..., known[:, None], known],
        "bboxes": batch["bboxes"] * zoom,
        "corners": batch["corners"] * places,
        "arms": batch["arms"] * places,
    }


def refilmed(batch: Batch) -> Batch:
    """As by another camera, which is softer or sharpens more, and has other colours."""
    pictures = batch["img"].permute(0, 3, 1, 2) / 255

    def each(spread: float, channels: int = 1) -> torch.Tensor:
        return spread * torch.randn(len(pictures), channels, 1, 1, device=pictures.device)

    soft = functional.avg_pool2d(pictures, 3, 1, 1, count_include_pad=False)
    pictures = (pictures + each(0.7).clamp(min=-1) * (pictures - soft)).clamp(0, 1)
    pictures = pictures ** each(0.15).exp() * (each(0.1) + each(0.04, 3)).exp()
    return batch | {"img": (pictures * 255).clamp(0, 255).round().byte().permute(0, 2, 3, 1).contiguous()}
