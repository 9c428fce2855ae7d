"""Scores the referee on rounds of the boxed game: rendered, or as observations of which some are spoilt."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from models.lab.evaluation.rendered_games import (
    Figures,
    Part,
    Watched,
    cheats,
    chosen,
    command,
    rendered_rows,
    score,
)
from models.lab.room.drills import BoxedDrill
from models.lab.room.games import SeatedRound
from models.lab.simulator.habits import HONEST
from models.lab.simulator.mogel.observations import observations, spoil
from models.lab.simulator.mogel.round import MogelRound
from web.pipeline import Look

PARTS = {
    "tuning": Part("mogel", range(1018, 1024), MogelRound),
    "held-out": Part("mogel", range(1024, 1030), MogelRound),
    "crowded": Part("mogel", [1016], MogelRound),
    "drills": Part("mogel-drill", range(4101, 4119), BoxedDrill),
    "family": Part("mogel-family", range(3102, 3115), lambda seed: SeatedRound(MogelRound(seed, HONEST))),
}
NOISY = range(1000, 1040), 0.05
TICK = 0.5


def spoilt_looks(played: MogelRound, share: float) -> Iterator[Look]:
    rng, t = np.random.default_rng([played.seed, 10]), 0.0
    for true in observations(played):
        while t + TICK < true.t:
            yield (t := t + TICK), []
        seen = spoil(rng, true, played.setup.players) if true.t and rng.random() < share else true
        yield true.t, [seen] if seen else []


def noisy(seeds: Iterable[int], share: float) -> dict[str, int]:
    def unfilmed(played: MogelRound) -> Watched:
        played.play_unfilmed()
        truth = [event for event in played.truth if event["event"] != "cheat"]
        return Watched(played.setup, truth, list(spoilt_looks(played, share)))

    return score(map(unfilmed, map(MogelRound, seeds)))


def figures(cache: Path, render: bool = False) -> Figures:
    return {"noisy": noisy(*NOISY)} | rendered_rows(PARTS, cache, render)


if __name__ == "__main__":
    options = command("mogel_games", __doc__, [*PARTS, "noisy"]).parse_args()
    games = {} if options.part == "noisy" else chosen(PARTS, options)
    print(score(games.values()) | cheats(games) if games else noisy(*NOISY))
