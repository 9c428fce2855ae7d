"""Trains the cheat spotter on drills. Stop it at any time: the same command goes on."""

import argparse
import warnings
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.random import Generator
from onnx.numpy_helper import to_array
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from models.lab.datasets.sightings import Sightings
from referee.review.accuracy import only
from vision.hands.people import People
from vision.hands.seat_signs import PARTS, SIGNS
from vision.images.geometry import Points

MEMBERS, STEPS, MEMORY = 6, 3600, 64
EXCERPTS, LOOKS, WARM_UP = 32, 128, 2.5
"""A step's excerpts, the looks of each, and the seconds that one which starts midway needs to catch up."""
SURE, ONCE, MAYBE = (1.3, 2.8), (-0.1, 3.3), (-0.3, 4.0)
"""Seconds after a cheat: in which the spotter has to be sure, has to be so once, and may be so."""
MOST_CHEATS = 4
GENTLY, HALFWAY = 0.6, 0.5
"""When going on from other weights: the share of the pace, and of the way that is kept, lest they forget."""
GATES, ONNX_GATE_ORDER = ("weight_ih", "weight_hh", "bias_ih", "bias_hh"), (0, 2, 3, 1)
WITHOUT_PILES = 3
"""One drill in so many is also learnt as Just watch."""
MIRROR = torch.tensor([-1.0 if name.endswith("side") else 1.0 for name in SIGNS])
PART_OF = torch.tensor([number for number, names in enumerate(PARTS.values()) for _ in names])
LEFT_OUT = {"free": 0, "holder": 0.05, "stranger": 0.2, "camera": 0.2}
"""The share of excerpts that lack a part of the signs, where that is not a tenth."""
ONE_LEFT_OUT = 0.08
"""The same for each sign alone, so that no verdict hangs on one."""


@dataclass(frozen=True, eq=False)
class Example:
    """One player's half minute."""

    t: Points
    signs: Points
    hand: Points
    """For each look, whether the free hand holds a card, and whether it is below the table."""
    cheats: Points


def seats_of(drill: Sightings, without: Collection[str] = ()) -> list[Example]:
    """But for those at which one of these tricks is done."""
    people, rows = People(drill.ruler), []
    for t, sight in drill.looks:
        people.update(t, sight)
        rows.append(people.signs.update(t, sight, people.tracks))
    # Two cards as one show at the pile, and not in the hands.
    cheats = [it for it in only(drill.truth, "cheat") if it["how"] != "double"]
    return [
        Example(
            np.array([t for t, _ in drill.looks]),
            signs,
            np.array([it["state"][name] for it in only(drill.truth, "hands")], np.float32),
            np.array([it["t"] for it in cheats if it["player"] == name]),
        )
        for name, signs in zip(drill.ruler.layout.seats, np.stack(rows, 1), strict=True)
        if not any(it["player"] == name and it["how"] in without for it in cheats)
    ]


class Member(nn.Module):
    """Besides a cheat, it learns what the free hand does: that teaches it something at every look."""

    def __init__(self) -> None:
        super().__init__()
        self.look = nn.Sequential(
            nn.Linear(len(SIGNS), 96), nn.ReLU(), nn.Dropout(0.25), nn.Linear(96, MEMORY), nn.ReLU()
        )
        self.remember = nn.LSTM(MEMORY, MEMORY, batch_first=True)
        self.says = nn.Sequential(nn.Dropout(0.25), nn.Linear(MEMORY, 3))
        self.at_a_glance = nn.Linear(MEMORY, 2)


class Spotter(nn.Module):
    """One look. Each member sees it as it is and in a mirror, and their log odds are averaged."""

    def __init__(self, members: list[Member]) -> None:
        super().__init__()
        self.members = members
        self.weights = nn.ModuleList(members)  # a plain list is not exported

    def forward(self, signs: torch.Tensor, memory: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        both = torch.stack([signs, signs * MIRROR], 1).reshape(-1, 1, len(SIGNS))
        states = memory.reshape(-1, len(self.members), 2, 1, MEMORY).permute(1, 2, 3, 0, 4)
        odds, kept = [], []
        for number, member in enumerate(self.members):
            said, state = member.remember(member.look(both), (states[number, 0], states[number, 1]))
            odds.append(member.says(said)[:, 0, 0].reshape(-1, 2))
            kept += [it[0] for it in state]
        return torch.cat(odds, 1).mean(1).sigmoid(), torch.cat(kept, 1).reshape(-1, 2 * len(kept) * MEMORY)


def _excerpt(rng: Generator, seat: Example) -> tuple[Points, ...]:
    """Quicker or slower: its signs, its hand, the looks with and without a cheat, and those after each."""
    last = len(seat.t) - 1
    span = min(LOOKS * np.exp(rng.uniform(-0.25, 0.25)), last)
    first = np.clip(rng.uniform(-30, last - span + 20), 0, last - span)
    looks = np.linspace(first, first + span, LOOKS).round().astype(int)
    t = seat.t[looks]
    begins, after = t[0] + WARM_UP * (first > 0), t - seat.cheats[:, None]
    sure, once, maybe = ((after > since) & (after < until) for since, until in (SURE, ONCE, MAYBE))
    seen = seat.cheats > begins
    whole = once[seen & (seat.cheats < t[-1] - WARM_UP)][:MOST_CHEATS]
    each = np.pad(whole, ((0, MOST_CHEATS - len(whole)), (0, 0)))
    return seat.signs[looks], seat.hand[looks], sure[seen].any(0), ~maybe.any(0) & (t >= begins), each


def _spoilt(signs: torch.Tensor) -> torch.Tensor:
    """As with other people, at another table, under another camera."""
    count, looks, width = signs.shape
    signs = torch.where(torch.rand(count, 1, 1) < 0.5, signs * MIRROR, signs)
    noise = 0.15 * torch.randn_like(signs) + 0.1 * torch.randn(count, 1, width)
    signs = signs * (1 + 0.12 * torch.randn(count, 1, width)) + (signs != 0) * noise
    kept = torch.rand(count, 1, len(PARTS)) >= torch.tensor([LEFT_OUT.get(it, 0.1) for it in PARTS])
    signs = signs * (torch.rand(count, 1, width) > ONE_LEFT_OUT)
    return signs * (kept & (torch.rand(count, looks, len(PARTS)) > 0.03))[..., PART_OF]


def _loss(member: Member, rng: Generator, seats: list[Example]) -> torch.Tensor:
    excerpts = [_excerpt(rng, seats[it]) for it in rng.integers(len(seats), size=EXCERPTS)]
    signs, hand, cheat, honest, each = (torch.from_numpy(np.array(it)) for it in zip(*excerpts, strict=True))
    seen = member.look(_spoilt(signs))
    said = member.says(member.remember(seen)[0])
    odds = said[..., 0]
    false = softplus(odds) * honest
    # An alert comes from the one highest look, so those count apart.
    highest = odds[:, None].masked_fill(~each, -1e4).amax(2)[each.any(2)]
    peaks = softplus(-highest).sum() + false.view(EXCERPTS, 4, -1).amax(2).sum()
    return (
        (false + softplus(-odds) * cheat).mean()
        + 0.75 * peaks / (4 * EXCERPTS)
        + binary_cross_entropy_with_logits(said[..., 1:], hand)
        + binary_cross_entropy_with_logits(member.at_a_glance(seen), hand) / 2
    )


def load(member: Member, path: Path, number: int) -> None:
    """From an export, which has no `at_a_glance`."""
    graph = onnx.load(path).graph
    stored = {it.name: torch.tensor(to_array(it)) for it in graph.initializer}
    products, memories = ([it.input for it in graph.node if it.op_type == op] for op in ("MatMul", "LSTM"))
    state = member.state_dict()
    for layer, inputs in zip(("look.0", "look.3", "says.1"), products[3 * number :], strict=False):
        state |= {
            f"{layer}.weight": stored[inputs[1]].T,
            f"{layer}.bias": stored[f"weights.{number}.{layer}.bias"],
        }
    seen, kept, biases = (stored[name][0] for name in memories[number][1:4])
    for name, gates in zip(GATES, (seen, kept, *biases.chunk(2)), strict=True):
        state[f"remember.{name}_l0"] = torch.cat([gates.chunk(4)[it] for it in ONNX_GATE_ORDER])
    member.load_state_dict(state)


def train(drills: list[list[Example]], seed: int, steps: int, run: Path, start: Path | None = None) -> Member:
    """Each member leaves out other drills, so that they err in different places, and can be tried there."""
    seats = [it for number, drill in enumerate(drills, 1) if number % MEMBERS != seed for it in drill]
    torch.manual_seed(seed)
    member, rng, kept = Member(), np.random.default_rng(seed), run / f"member-{seed}.pt"
    if not kept.exists():
        if start:
            load(member, start, seed)
        stepper = torch.optim.AdamW(member.parameters(), weight_decay=0.1)
        pace = torch.optim.lr_scheduler.OneCycleLR(
            stepper, 0.006 * (GENTLY if start else 1), steps, pct_start=0.1
        )
        for _ in range(steps):
            stepper.zero_grad()
            _loss(member, rng, seats).backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(member.parameters(), 1)
            stepper.step()
            pace.step()
        torch.save(member.state_dict(), kept.with_suffix(".tmp"))
        kept.with_suffix(".tmp").replace(kept)
        print(kept, flush=True)
    learnt = torch.load(kept, weights_only=True)
    if start:
        load(member, start, seed)
        learnt = {name: it.lerp(learnt[name], HALFWAY) for name, it in member.state_dict().items()}
    member.load_state_dict(learnt)
    return member.eval()


def export(members: list[Member], path: Path) -> None:
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            Spotter(members).eval(),
            (torch.zeros(3, len(SIGNS)), torch.zeros(3, 4 * len(members) * MEMORY)),
            path,
            input_names=["signs", "memory"],
            output_names=["chances", "kept"],
            dynamic_axes={name: {0: "seats"} for name in ("signs", "memory", "chances", "kept")},
            dynamo=False,
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.lab.training.spotter", description=__doc__)
    parser.add_argument(
        "drills", type=Path, help="from watched_drills or sketched_drills, in models.lab.datasets"
    )
    parser.add_argument(
        "--run", type=Path, default=Path("runs/spotter"), help="for the members and the result"
    )
    parser.add_argument("--steps", type=int, default=STEPS, help=f"for each of {MEMBERS} small networks")
    parser.add_argument("--start", type=Path, metavar="X.onnx", help="go on gently from these weights")
    parser.add_argument(
        "--without",
        nargs="+",
        default=(),
        metavar="TRICK",
        help="to measure on tricks that are new to it",
    )
    options = parser.parse_args()
    drills = [
        seats_of(drill, options.without)
        + (seats_of(drill.just_watched(), options.without) if number % WITHOUT_PILES == 0 else [])
        for number, drill in enumerate(map(Sightings.read, sorted(options.drills.glob("*.json.xz"))))
    ]
    if len(drills) < 2:
        parser.error(
            f"There are too few drills in {options.drills}. Run: python -m models.lab.datasets.watched_drills"
        )
    options.run.mkdir(parents=True, exist_ok=True)
    members = [train(drills, seed, options.steps, options.run, options.start) for seed in range(MEMBERS)]
    export(members, options.run / "spotter.onnx")
    print(options.run / "spotter.onnx")


if __name__ == "__main__":
    main()
