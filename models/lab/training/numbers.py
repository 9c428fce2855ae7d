"""Trains the number reader on invented cards. Stop it at any time: the same command goes on."""

import argparse
import warnings
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

from models.lab.datasets.glyphs import Glyphs
from models.lab.datasets.number_parts import make_part
from models.lab.training.optimiser import HAS_BF16
from models.lab.training.small_networks import Residual, conv, fit
from vision.networks.number_reader import NOTHING, SIDE, prepared

PARTS, STEPS = 32, 6000
ECHO = 40
"""Steps after which a part is shown again."""


class Network(nn.Module):
    """Each cell says what stands there, and the one that is surest of something speaks for the part."""

    def __init__(self) -> None:
        super().__init__()
        self.cells = nn.Sequential(
            conv(3, 16, 2, 4),
            conv(16, 40, 2, 4),
            Residual(40),
            conv(40, 64, 2, 4),
            Residual(64),
            conv(64, 80),
            nn.Conv2d(80, NOTHING + 1, 1),
        )

    def forward(self, parts: torch.Tensor) -> torch.Tensor:
        odds = self.cells(parts).flatten(2)
        says = (-2 * odds.log_softmax(1)[:, NOTHING]).softmax(1)
        return (odds * says[:, None]).sum(2).softmax(1)  # type: ignore[no-any-return]


def _losses(odds: torch.Tensor, truth: torch.Tensor, places: torch.Tensor) -> torch.Tensor:
    """The cells at the sign must name it. The others may too, but nothing else."""
    middles = (torch.arange(odds.shape[2]) + 0.5) / odds.shape[2]
    away = torch.cdist(places.flip(1).float(), torch.cartesian_prod(middles, middles))
    chances = odds.flatten(2).log_softmax(1)
    right = chances[torch.arange(len(truth)), truth]
    allowed = torch.where(truth[:, None] == NOTHING, right, torch.logaddexp(right, chances[:, NOTHING]))
    named = right.gather(1, away.topk(3, largest=False).indices)
    return -torch.stack([named.mean(), 0.5 * allowed.topk(3, largest=False).values.mean()])


def train(glyphs: Glyphs, run: Path, steps: int) -> Network:
    torch.manual_seed(0)
    network = Network().to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    @lru_cache(4 * ECHO)
    def drawn(step: int) -> tuple[torch.Tensor, ...]:
        rng = np.random.default_rng([2, step + 2 * ECHO])
        parts, labels, places = zip(*(make_part(rng, glyphs) for _ in range(PARTS)), strict=True)
        return (
            torch.from_numpy(np.array([*map(prepared, parts)])),
            torch.tensor(labels),
            torch.tensor(np.array(places)),
        )

    def lesson(step: int) -> tuple[torch.Tensor, torch.Tensor]:
        # Drawing costs more than learning, so each part comes back twice in other colours.
        (new, older, oldest), labels, places = zip(
            *(drawn(step - age * ECHO) for age in range(3)), strict=True
        )
        batch, truth = torch.cat([new, -older.flip(1), oldest.roll(1, 1)]), torch.cat(labels)
        with torch.autocast("cpu", enabled=HAS_BF16):
            odds = network.cells(batch.contiguous(memory_format=torch.channels_last)).float()
        said = odds.detach().softmax(1).flatten(2)[:, :NOTHING].amax(2).max(1)
        wrong = torch.where(said.values > 0.5, said.indices, NOTHING) != truth
        return _losses(odds, truth, torch.cat(places)), wrong

    fit(network, lesson, run, steps)
    return network  # type: ignore[no-any-return]


def export(network: Network, path: Path) -> None:
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            (torch.zeros(2, 3, SIDE, SIDE),),
            path,
            input_names=["parts"],
            output_names=["chances"],
            dynamic_axes={name: {0: "count"} for name in ("parts", "chances")},
            dynamo=False,
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.lab.training.numbers", description=__doc__)
    parser.add_argument(
        "fonts", type=Path, help="where the packages of models/lab/datasets/fonts.txt are unpacked"
    )
    parser.add_argument(
        "--run", type=Path, default=Path("runs/numbers"), help="for checkpoints and the result"
    )
    parser.add_argument("--steps", type=int, default=STEPS, help=f"each with {PARTS} new parts of cards")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    options.run.mkdir(parents=True, exist_ok=True)
    export(train(Glyphs(options.fonts), options.run, options.steps), options.run / "numbers.onnx")
    print(options.run / "numbers.onnx")


if __name__ == "__main__":
    main()
