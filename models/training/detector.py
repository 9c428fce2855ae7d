"""Trains the detector. Stop it at any time: the same command goes on from the last checkpoint."""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from numpy.random import Generator

from models.datasets.detector_scenes import compose
from models.datasets.real_photos import SETS, read_photos
from models.datasets.room_stills import Stills
from models.datasets.scene_parts import gather_props
from models.sprites.labels import Scene
from models.training import network
from models.training.export import export
from models.training.loss import Batch, Loss, collate
from models.training.optimiser import HAS_BF16, Muon, pace
from models.training.quantise import SCENES, quantise
from referee.errors import InputError

BATCH, STEPS, LEG = 16, 4000, 50
SIMULATED = 0.46
"""The share of scenes that show the simulator's people."""


SceneMaker = Callable[[Generator], Scene]


def batch_at(step: int, scene: SceneMaker) -> Batch:
    """Scenes are seeded by the step, so a resumed run sees what an unbroken one would."""
    return collate([scene(np.random.default_rng([step, index])) for index in range(BATCH)])


def optimisers(model: Any, pretrained: int) -> list[torch.optim.Optimizer]:
    old = {id(weight) for weight in model.model[:pretrained].parameters()}
    learning = [(name, weight) for name, weight in model.named_parameters() if weight.requires_grad]
    # Depthwise filters and the head's last layers are no matrices that gain from being orthogonal.
    hidden = [weight for name, weight in learning if name.endswith("conv.weight") and weight.shape[1] > 1]
    rest = [weight for _, weight in learning if not any(weight is other for other in hidden)]

    def groups(weights: list[Any], pretrained: float, new: float) -> list[dict[str, Any]]:
        return [
            {"params": [weight for weight in weights if id(weight) in old], "peak": pretrained},
            {"params": [weight for weight in weights if id(weight) not in old], "peak": new},
        ]

    return [Muon(groups(hidden, 0.004, 0.02)), torch.optim.AdamW(groups(rest, 0.001, 0.003), weight_decay=0)]


def train(
    model: Any, scene: SceneMaker, run: Path, steps: int, overfit: bool = False, gently: float = 1
) -> Path:
    """`gently` scales the learning rate."""
    model = model.to(memory_format=torch.channels_last)
    frozen, pretrained = (network.FROZEN, network.PRETRAINED) if network.has_trunk(model) else (0, 0)
    model.requires_grad_(True).model[:frozen].requires_grad_(False)
    model.model[-1].dfl.requires_grad_(False)
    average = network.ultralytics.utils.torch_utils.ModelEMA(model, decay=0.995, tau=300)
    parts = [model, average.ema, *(steppers := optimisers(model, pretrained))]
    checkpoint, first = run / "resume.pt", 0
    if checkpoint.exists():
        first, states = torch.load(checkpoint, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
        average.updates = first
    model.train().model[:frozen].eval()
    loss, recent, began = Loss(model), [], time.monotonic()
    for step in range(first, steps):
        batch = batch_at(step % 2 if overfit else step, scene)
        with torch.autocast("cpu", enabled=HAS_BF16):
            guess = model(batch["img"].permute(0, 3, 1, 2) / 255)
        losses = loss(guess | {key: guess[key].float() for key in ("boxes", "scores", "kpts")}, batch)
        model.zero_grad()
        losses.sum().backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(model.parameters(), 30)
        for stepper in steppers:
            for group in stepper.param_groups:
                group["lr"] = gently * group["peak"] * pace(step, steps)
            stepper.step()
        average.update(model)
        recent.append(losses.detach().numpy())
        if (step + 1) % LEG == 0 or step + 1 == steps:
            torch.save((step + 1, [part.state_dict() for part in parts]), run / "resume.tmp")
            (run / "resume.tmp").replace(checkpoint)
            rate = len(recent) * BATCH / (time.monotonic() - began)
            print(
                f"step {step + 1}/{steps}  losses {np.mean(recent, axis=0).round(3)}  {rate:.1f} scenes/s",
                flush=True,
            )
            recent, began = [], time.monotonic()
    weights = export(average.ema, run)
    quantise(weights, (scene(np.random.default_rng(seed)).picture for seed in range(SCENES)))
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.train", description=__doc__)
    parser.add_argument("photos", type=Path, help=f"the folder that holds {', '.join(SETS)}")
    parser.add_argument(
        "--run", type=Path, default=Path("runs/detector"), help="for checkpoints and the result"
    )
    parser.add_argument("--steps", type=int, default=STEPS, help=f"batches of {BATCH} scenes")
    parser.add_argument(
        "--cut-outs", type=Path, metavar="DIR", help="what models/datasets/cut_out_hands.py wrote"
    )
    parser.add_argument("--more", type=Path, metavar="DIR", help="card art, cut-outs and other photos")
    parser.add_argument("--stills", type=Path, metavar="DIR", help="what room_stills.py wrote")
    parser.add_argument(
        "--gently", type=float, default=1, metavar="SHARE", help="of the learning rate, for a short run"
    )
    origin = parser.add_mutually_exclusive_group()
    origin.add_argument("--start", type=Path, metavar="X.pt", help="go on from these weights")
    origin.add_argument("--scratch", action="store_true", help="a stock YOLO11n, with no pretrained trunk")
    parser.add_argument(
        "--overfit", action="store_true", help="learn 32 scenes by heart, to check the set-up"
    )
    options = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    try:
        build = network.build_from_scratch if options.scratch else network.build
        model = network.load(options.start) if options.start else build()
        photos = read_photos(options.photos, held_out=False)
    except (InputError, OSError) as error:
        sys.exit(f"Cannot start training: {error}. See models/README.md for what it needs.")
    options.run.mkdir(parents=True, exist_ok=True)
    props = gather_props(photos, 0, options.cut_outs, options.more)
    stills = Stills(options.stills) if options.stills else None

    def scene(rng: Generator) -> Scene:
        return stills.scene(rng) if stills and rng.random() < SIMULATED else compose(rng, props)

    print(train(model, scene, options.run, options.steps, options.overfit, options.gently))


if __name__ == "__main__":
    main()
