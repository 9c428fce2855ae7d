"""Trains the rank reader on invented and free cards. Stop it at any time: the same command goes on."""

import argparse
import pickle
import warnings
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

from models.lab.datasets.glyphs import Glyphs
from models.lab.shop_cards.views import Stock, gather, make_view
from models.lab.training.optimiser import HAS_BF16
from models.lab.training.small_networks import GENTLY, Residual, conv, fit, load
from vision.networks.rank_reader import FRAME, LABELS, SIZE, STEP, prepared

VIEWS, STEPS = 48, 6000
ECHO = 30
"""Steps after which a view is shown again."""


class Network(nn.Module):
    """An index counts wherever it stands. Pips and corners count by their places."""

    def __init__(self) -> None:
        super().__init__()
        self.cells = nn.Sequential(
            conv(3, 16, 2, 4),
            conv(16, 48, 2, 4),
            conv(48, 64, 2, 4),
            Residual(64),
            conv(64, 128, 2, 4),
            Residual(128),
        )
        self.signs, self.places = conv(128, 192, size=1), conv(128, 24, size=1)
        self.whole = conv(192 + 24 * (SIZE[0] // 16) * (SIZE[1] // 16), 192, size=1)
        self.answers = nn.Conv2d(192, len(LABELS) + 9, 1)

    def raw(self, views: torch.Tensor) -> tuple[torch.Tensor, ...]:
        cells = self.cells(views)
        both = torch.cat([self.signs(cells).amax((2, 3)), self.places(cells).flatten(1)], 1)
        answers = self.answers(self.whole(both[..., None, None])).flatten(1).float()
        return answers[:, : len(LABELS)], answers[:, len(LABELS) : -1], answers[:, -1:]

    def forward(self, views: torch.Tensor) -> tuple[torch.Tensor, ...]:
        odds, shifts, covered = self.raw(views)
        return odds.softmax(1), shifts, covered.sigmoid()


def train(stock: Stock, run: Path, steps: int, start: Path | None) -> Network:
    torch.manual_seed(0)
    network = Network().to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    @lru_cache(2 * ECHO + 2)
    def drawn(step: int) -> tuple[torch.Tensor, ...]:
        rng = np.random.default_rng([steps, step + ECHO])
        views = [make_view(rng, stock) for _ in range(VIEWS)]
        return (
            torch.from_numpy(np.array([prepared(it.picture) for it in views])),
            torch.tensor([it.label for it in views]),
            torch.from_numpy(np.array([(it.corners - FRAME) / STEP for it in views])),
            torch.tensor([(it.covered, it.exact) for it in views]),
        )

    def shown(step: int, way: int) -> tuple[torch.Tensor, ...]:
        views, labels, shifts, cover = drawn(step)
        if way & 1:
            views, shifts = views.flip(3), shifts[:, [1, 0, 3, 2]] * torch.tensor([-1, 1])
        if way & 2:
            views, shifts = views.flip(2), shifts[:, [3, 2, 1, 0]] * torch.tensor([1, -1])
        return views, labels, shifts.flatten(1), cover

    def lesson(step: int) -> tuple[torch.Tensor, torch.Tensor]:
        # Drawing costs as much as learning, so each view comes back turned another way.
        both = zip(shown(step, step % 4), shown(step - ECHO, (step + 1) % 4), strict=True)
        views, labels, shifts, cover = map(torch.cat, both)
        with torch.autocast("cpu", enabled=HAS_BF16):
            odds, moved, covered = network.raw(views.contiguous(memory_format=torch.channels_last))
        off = nn.functional.smooth_l1_loss(moved, shifts, reduction="none", beta=0.1).mean(1)
        hidden = nn.functional.binary_cross_entropy_with_logits(covered[:, 0], cover[:, 0], reduction="none")
        named = nn.functional.cross_entropy(odds, labels, label_smoothing=0.01)
        losses = named, 2 * (off * cover[:, 1]).mean(), (hidden * cover[:, 1]).mean()
        return torch.stack(losses), odds.argmax(1) != labels

    if start:
        load(network, start, torch.cat([drawn(step)[0] for step in range(-ECHO, 0, 5)]))
    fit(network, lesson, run, steps, GENTLY if start else 1)
    return network  # type: ignore[no-any-return]


def export(network: Network, path: Path) -> None:
    names = ["views", "chances", "shifts", "covered"]
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            (torch.zeros(2, 3, *SIZE[::-1]),),
            path,
            input_names=names[:1],
            output_names=names[1:],
            dynamic_axes={name: {0: "count"} for name in names},
            dynamo=False,
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.lab.training.ranks", description=__doc__)
    parser.add_argument("fonts", type=Path, help="where the packages of fonts.txt are unpacked")
    parser.add_argument("sources", type=Path, help="has a folder for each source, by its own name")
    parser.add_argument("--more", type=Path, default=Path("runs/more"))
    parser.add_argument("--cut-outs", type=Path, default=Path("runs/cut-outs"))
    parser.add_argument("--run", type=Path, default=Path("runs/ranks"), help="for checkpoints and the result")
    parser.add_argument("--steps", type=int, default=STEPS, help=f"each with {VIEWS} new views")
    parser.add_argument("--start", type=Path, metavar="X.onnx", help="go on gently from these weights")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    options.run.mkdir(parents=True, exist_ok=True)
    if not (kept := options.run / "stock.pickle").exists():
        stock = gather(Glyphs(options.fonts), options.sources, options.more, options.cut_outs)
        kept.write_bytes(pickle.dumps(stock))
    network = train(pickle.loads(kept.read_bytes()), options.run, options.steps, options.start)
    export(network, options.run / "ranks.onnx")
    print(options.run / "ranks.onnx")


if __name__ == "__main__":
    main()
