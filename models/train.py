"""Trains the detector. Stop it at any time: the same command goes on from the last checkpoint."""

import argparse
import sys
import time
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch

from models import network
from models.export import export
from models.loss import Batch, Loss, collate
from models.optimiser import Muon
from models.photos import SETS, read_photos
from models.props import gather_props
from models.synthetic.scenes import Props, compose
from referee.errors import InputError

BATCH, STEPS, LEG = 16, 3800, 50


def batch_at(step: int, props: Props) -> Batch:
    """Scenes are seeded by the step, so a resumed run sees what an unbroken one would."""
    return collate([compose(np.random.default_rng([step, index]), props) for index in range(BATCH)])


def optimisers(model: Any) -> list[torch.optim.Optimizer]:
    old = {id(weight) for weight in model.model[: network.PRETRAINED].parameters()}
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


def pace(step: int, steps: int) -> float:
    """The share of the peak learning rate: a short climb, a plateau, and a long way down."""
    return min((step + 1) / min(60, steps / 5), 1.0, 0.02 + (1 - step / steps) / 0.6)


def train(props: Props, run: Path, steps: int, overfit: bool) -> Path:
    torch.manual_seed(0)
    model = network.build().to(memory_format=torch.channels_last)
    average = network.ultralytics.utils.torch_utils.ModelEMA(model, decay=0.995, tau=300)
    parts = [model, average.ema, *(steppers := optimisers(model))]
    checkpoint, first = run / "resume.pt", 0
    if checkpoint.exists():
        first, states = torch.load(checkpoint, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
        average.updates = first
    model.train().model[: network.FROZEN].eval()
    loss, recent, began = Loss(model), [], time.monotonic()
    for step in range(first, steps):
        batch = batch_at(step % 2 if overfit else step, props)
        losses = loss(model(batch["img"].permute(0, 3, 1, 2) / 255), batch)
        model.zero_grad()
        losses.sum().backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(model.parameters(), 30)
        for stepper in steppers:
            for group in stepper.param_groups:
                group["lr"] = group["peak"] * pace(step, steps)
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
    return export(average.ema, run)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.train", description=__doc__)
    parser.add_argument("photos", type=Path, help=f"the folder that holds {', '.join(SETS)}")
    parser.add_argument(
        "--run", type=Path, default=Path("runs/detector"), help="for checkpoints and the result"
    )
    parser.add_argument("--steps", type=int, default=STEPS, help=f"batches of {BATCH} scenes")
    parser.add_argument(
        "--overfit", action="store_true", help="learn 32 scenes by heart, to check the set-up"
    )
    options = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_flush_denormal(True)
    try:
        photos = [photo for photo in read_photos(options.photos) if not photo.held_out]
    except (InputError, OSError) as error:
        sys.exit(f"Cannot read the training photos: {error}. See models/README.md for the folder's layout.")
    options.run.mkdir(parents=True, exist_ok=True)
    print(train(gather_props(photos, options.photos, seed=0), options.run, options.steps, options.overfit))


if __name__ == "__main__":
    main()
