"""Trains the detector. Stop it at any time: the same command goes on from the last checkpoint."""

import argparse
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from numpy.random import Generator

from models.lab.datasets.detector_scenes import compose, laid_table
from models.lab.datasets.real_people import PEOPLE_SETS, RealPeople, read_people
from models.lab.datasets.real_photos import SETS, read_photos
from models.lab.datasets.room_stills import Stills
from models.lab.datasets.scene_parts import gather_props
from models.lab.sprites import printed_things
from models.lab.sprites.labels import Scene
from models.lab.training import network
from models.lab.training.batches import SceneMaker, batches
from models.lab.training.export import export
from models.lab.training.learner import Learner
from models.lab.training.optimiser import pace
from models.lab.training.quantise import SCENES, quantise
from models.lab.training.teacher import Describer, dino
from referee.errors import InputError
from vision.networks.ultralytics_loader import select_device

CPU = torch.device("cpu")
BATCH, STEPS, LEG = 16, 4000, 50
PAINTED_DECKS = 450
SIMULATED, REAL_PEOPLE = 0.25, 0.27
"""The shares of scenes that show the simulator's people, and whole real people."""


@dataclass(frozen=True)
class Means:
    """What a run can draw on. These defaults suit a laptop."""

    device: torch.device = CPU
    batch: int = BATCH
    workers: int = 0
    uses: int = 1
    thaw: bool = False
    teacher: Describer | None = None


def train(
    model: Any,
    scene: SceneMaker,
    run: Path,
    steps: int,
    overfit: bool = False,
    gently: float = 1,
    means: Means = Means(),
) -> Path:
    """`gently` scales the learning rate."""
    device = means.device
    learner = Learner(model, device, means.thaw, means.teacher)
    checkpoint, first = run / "resume.pt", 0
    if checkpoint.exists():
        first, states = torch.load(checkpoint, device, weights_only=True)
        for part, state in zip(learner.parts, states, strict=True):
            part.load_state_dict(state)
        learner.average.updates = first
    seeds = [step % 2 if overfit else step for step in range(first, steps)]
    supply = batches(scene, seeds, means.batch, device, means.workers, means.uses)
    recent, began = [], time.monotonic()
    for step, batch in zip(range(first, steps), supply, strict=False):
        recent.append(learner.learn(batch, gently * pace(step, steps)))
        if (step + 1) % LEG == 0 or step + 1 == steps:
            torch.save((step + 1, [part.state_dict() for part in learner.parts]), run / "resume.tmp")
            (run / "resume.tmp").replace(checkpoint)
            losses = torch.stack(recent).mean(0).cpu().numpy().round(3)
            rate = len(recent) * means.batch / (time.monotonic() - began)
            print(f"step {step + 1}/{steps}  losses {losses}  {rate:.1f} scenes/s", flush=True)
            recent, began = [], time.monotonic()
    weights = export(learner.average.ema.cpu(), run)
    quantise(weights, (scene(np.random.default_rng(seed)).picture for seed in range(SCENES)))
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.lab.train", description=__doc__)
    parser.add_argument("photos", type=Path, help=f"the folder that holds {', '.join(SETS)}")
    parser.add_argument(
        "--run", type=Path, default=Path("runs/detector"), help="for checkpoints and the result"
    )
    parser.add_argument("--steps", type=int, default=STEPS, help="each learns from one batch")
    parser.add_argument("--batch", type=int, default=BATCH, metavar="SCENES")
    parser.add_argument("--device", help="such as 0 for a GPU")
    parser.add_argument("--workers", type=int, default=0, help="processes that make scenes; not on Windows")
    parser.add_argument("--uses", type=int, default=1, help="of each scene, where a GPU waits for them")
    parser.add_argument(
        "--cut-outs", type=Path, metavar="DIR", help="what models/lab/datasets/cut_out_hands.py wrote"
    )
    parser.add_argument("--more", type=Path, metavar="DIR", help="card art, cut-outs and other photos")
    parser.add_argument("--stills", type=Path, metavar="DIR", help="what room_stills.py wrote")
    parser.add_argument(
        "--gently", type=float, default=1, metavar="SHARE", help="of the learning rate, for a short run"
    )
    parser.add_argument("--thaw", action="store_true", help="the whole trunk learns; for a long run")
    parser.add_argument("--teacher", action="store_true", help="also learn from DINOv2; for a GPU")
    origin = parser.add_mutually_exclusive_group()
    origin.add_argument(
        "--start",
        type=Path,
        action="append",
        metavar="X.pt",
        help="go on from these weights; repeat it for a mean",
    )
    origin.add_argument("--scratch", action="store_true", help="a stock YOLO11n, with no pretrained trunk")
    parser.add_argument(
        "--overfit", action="store_true", help="learn 32 scenes by heart, to check the set-up"
    )
    options = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    try:
        device = select_device(options.device) if options.device else CPU
        if options.teacher and options.scratch:
            raise InputError("The teacher fits the pretrained trunk only. Leave out --teacher or --scratch")
        teacher = dino(device) if options.teacher else None
        means = Means(device, options.batch, options.workers, options.uses, options.thaw, teacher)
        build = network.build_from_scratch if options.scratch else network.build
        model = network.load(*options.start) if options.start else build()
        photos = read_photos(options.photos, held_out=False)
    except (InputError, OSError) as error:
        sys.exit(f"Cannot start training: {str(error).rstrip('.')}. See models/README.md for what it needs.")
    options.run.mkdir(parents=True, exist_ok=True)
    props = gather_props(photos, 0, options.cut_outs, options.more)
    stills = Stills(options.stills) if options.stills else None
    taught = [it for name in PEOPLE_SETS if options.more for it in read_people(options.more / name)]
    # These photos teach that a screen is no card, so cards that bear such pictures have to show too.
    paintings, rng = [it.picture for it in taught], np.random.default_rng(0)
    painted = [printed_things.trading_deck(rng, paintings) for _ in range(PAINTED_DECKS if taught else 0)]
    props.invented += painted + [printed_things.in_plain_sleeves(rng, it) for it in painted]
    people = RealPeople(taught, props.invented, lambda rng, card: laid_table(rng, props, card))

    def scene(rng: Generator) -> Scene:
        kind = rng.random()
        if stills and kind < SIMULATED:
            return stills.scene(rng)
        return people.scene(rng) if taught and kind > 1 - REAL_PEOPLE else compose(rng, props)

    print(train(model, scene, options.run, options.steps, options.overfit, options.gently, means))


if __name__ == "__main__":
    main()
