"""Trains the grip reader on close-ups of hands. Stop it at any time: the same command goes on."""

import argparse
import warnings
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from models.lab.datasets import close_ups
from models.lab.datasets.close_ups import KEPT_SIDE, KEPT_SPAN, SEATED, CloseUp
from models.lab.sprites.paint import pick
from models.lab.training.optimiser import HAS_BF16
from models.lab.training.small_networks import GENTLY, Residual, conv, fit, load
from vision.images.geometry import Picture
from vision.networks.grip_reader import BEYOND, SIDE, SPAN, prepared

STEPS = 14_500
BATCH = {"a card": 26, "nothing": 38, "a fan": 8, "other scenes": 20, "real people": 36}
WORTH = torch.tensor([1, 0.3, 0.3])
"""Of the three answers. The product asks only for the first: the others teach it to see."""


def build() -> nn.Module:
    stages = [it for pair in ((24, 48), (48, 96), (96, 128)) for it in (conv(*pair, 2), Residual(pair[1]))]
    end = nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(128, 3)
    return nn.Sequential(conv(3, 24, 2), *stages, *end)


def _kind(hand: CloseUp) -> str:
    card, fan, _ = hand.truth
    return hand.source if hand.source != SEATED else "a card" if card else "a fan" if fan else "nothing"


def _spoilt(rng: Generator, hand: CloseUp) -> Picture:
    """As under another camera, in another light."""
    kept = np.asarray(cv2.imdecode(np.frombuffer(hand.jpeg, np.uint8), cv2.IMREAD_COLOR))
    length = KEPT_SIDE / KEPT_SPAN
    step = SPAN * length / SIDE * np.exp(rng.normal(0, 0.13))
    angle = rng.normal(0, 14) + (rng.random() < 0.3) * rng.uniform(0, 360)
    linear = cv2.getRotationMatrix2D((0, 0), angle, step)[:, :2] * (pick(rng, [1, -1]), 1)
    middle = rng.normal((KEPT_SIDE - 1) / 2, 0.07 * length, 2)
    back = np.c_[linear, middle - linear.sum(1) * (SIDE - 1) / 2]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    part = cv2.warpAffine(kept, back, (SIDE, SIDE), flags=flags, borderValue=BEYOND)
    if rng.random() < 0.3:
        part = cv2.GaussianBlur(part, (0, 0), rng.uniform(0.4, 1))
    vivid = 0 if rng.random() < 0.06 else rng.uniform(0.5, 1.3)
    colours = (np.eye(3) * vivid + (1 - vivid) / 3 + rng.normal(0, 0.06, (3, 3))) * rng.lognormal(-0.05, 0.22)
    return cv2.transform(part, np.c_[colours, np.full(3, rng.normal(0, 10))])


def train(hands: list[CloseUp], run: Path, steps: int, start: Path | None = None) -> nn.Module:
    torch.manual_seed(0)
    network: nn.Module = build().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    kinds = {kind: [it for it in hands if _kind(it) == kind] for kind in BATCH}

    def lesson(step: int) -> tuple[torch.Tensor, torch.Tensor]:
        rng = np.random.default_rng([10, step])
        batch = [pick(rng, kinds[kind]) for kind, count in BATCH.items() for _ in range(count)]
        truth = torch.from_numpy(np.array([it.truth for it in batch], np.float32))
        with torch.autocast("cpu", enabled=HAS_BF16):
            odds = network(torch.from_numpy(prepared([_spoilt(rng, it) for it in batch]))).float()
        losses = binary_cross_entropy_with_logits(odds, truth.nan_to_num(), reduction="none") * ~truth.isnan()
        return losses.mean(0) * WORTH, (odds[:, 0] > 0) != (truth[:, 0] > 0)

    if start:
        rng = np.random.default_rng(0)
        load(network, start, torch.from_numpy(prepared([_spoilt(rng, pick(rng, hands)) for _ in range(256)])))
    fit(network, lesson, run, steps, GENTLY if start else 1)
    return network


def export(network: nn.Module, path: Path) -> None:
    with warnings.catch_warnings(action="ignore"):
        example = (torch.zeros(1, 3, SIDE, SIDE),)
        torch.onnx.export(network.eval(), example, path, input_names=["hands"], dynamo=False)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.lab.training.grips", description=__doc__)
    parser.add_argument("hands", type=Path, help="from python -m models.lab.datasets.close_ups")
    parser.add_argument("--run", type=Path, default=Path("runs/grips"), help="for checkpoints and the result")
    parser.add_argument("--steps", type=int, default=STEPS, help=f"batches of {sum(BATCH.values())} hands")
    parser.add_argument("--start", type=Path, metavar="X.onnx", help="go on gently from these weights")
    options = parser.parse_args()
    hands = close_ups.read(options.hands)
    if set(map(_kind, hands)) != set(BATCH):
        parser.error(f"There are too few hands in {options.hands}. Run models.lab.datasets.close_ups.")
    cv2.setNumThreads(1)
    options.run.mkdir(parents=True, exist_ok=True)
    export(train(hands, options.run, options.steps, options.start), options.run / "grips.onnx")
    print(options.run / "grips.onnx")


if __name__ == "__main__":
    main()
