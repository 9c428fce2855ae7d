"""Trains the matcher on invented decks. Stop it at any time: the same command goes on."""

import argparse
import warnings
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from models.lab.datasets.matcher_pairs import Stock, gather_stock, make_pairs
from models.lab.datasets.scene_parts import read_sprites
from models.lab.training.small_networks import Residual, conv, fit
from vision.networks.matcher import SIZE

CARDS, STEPS, DECKS = 24, 10_600, 1800


class Network(nn.Module):
    """Both pictures go through one eye. What differs is then weighed against the rest of the card."""

    def __init__(self) -> None:
        super().__init__()
        self.eye = nn.Sequential(conv(4, 16, 2, 4), conv(16, 32, 2, 4), Residual(32))
        self.compare = nn.Sequential(conv(96, 32, size=1), conv(32, 32), Residual(32), conv(32, 48, 2, 4))
        self.context = nn.Linear(48, 48)
        self.weigh = nn.Sequential(conv(48, 48), conv(48, 48))
        self.maps = nn.Conv2d(48, 2, 1)
        self.odds = nn.Sequential(nn.Linear(96, 48), nn.ReLU(), nn.Linear(48, 1))

    def forward(self, looks: torch.Tensor, cards: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        look, card = self.eye(torch.cat([looks, cards])).chunk(2)
        cells = self.compare(torch.cat([look, card, (look - card).abs()], 1))
        cells = cells + self.weigh(cells + self.context(cells.mean((2, 3)))[..., None, None])
        return self.odds(torch.cat([cells.mean((2, 3)), cells.amax((2, 3))], 1))[:, 0], self.maps(cells)


def train(stock: Stock, run: Path, steps: int) -> Network:
    torch.manual_seed(0)
    network = Network().to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def lesson(step: int) -> tuple[torch.Tensor, torch.Tensor]:
        rng = np.random.default_rng([1, step])
        pairs = [pair for _ in range(CARDS) for pair in make_pairs(rng, stock)]
        looks, cards, same, maps = (
            torch.from_numpy(np.array([getattr(pair, key) for pair in pairs], np.float32))
            for key in ("look", "card", "same", "maps")
        )
        odds, guessed = network(*(it.contiguous(memory_format=torch.channels_last) for it in (looks, cards)))
        losses = torch.stack([cross_entropy(odds, same), 3 * cross_entropy(guessed, maps)])
        return losses, (odds > 0) != same

    fit(network, lesson, run, steps)
    return network  # type: ignore[no-any-return]


def export(network: Network, path: Path) -> None:
    names = ["looks", "cards", "odds", "maps"]
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            (torch.zeros(2, 4, *SIZE[::-1]),) * 2,
            path,
            input_names=names[:2],
            output_names=names[2:],
            dynamic_axes={name: {0: "pairs"} for name in names},
            dynamo=False,
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.lab.training.matcher", description=__doc__)
    parser.add_argument(
        "--cut-outs", type=Path, metavar="DIR", help="what models/lab/datasets/cut_out_hands.py wrote"
    )
    parser.add_argument(
        "--run", type=Path, default=Path("runs/matcher"), help="for checkpoints and the result"
    )
    parser.add_argument("--steps", type=int, default=STEPS, help=f"batches of {2 * CARDS} pairs")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    options.run.mkdir(parents=True, exist_ok=True)
    stock = gather_stock(np.random.default_rng(0), DECKS, read_sprites(options.cut_outs, "hand"))
    export(train(stock, options.run, options.steps), options.run / "matcher.onnx")
    print(options.run / "matcher.onnx")


if __name__ == "__main__":
    main()
