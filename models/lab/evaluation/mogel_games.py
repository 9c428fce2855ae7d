"""Scores the referee on rounds of the boxed game: rendered, or as observations of which some are spoilt."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from models import DECKS, WEIGHTS
from models.lab.evaluation.video_cache import filmed
from models.lab.simulator.mogel.observations import observations, spoil
from models.lab.simulator.mogel.round import MogelRound
from models.lab.simulator.moths.short_game import view_of
from referee.deck import read_deck
from referee.match.events import Event
from referee.review.accuracy import only, pair_off
from vision.networks.detector import Detector
from vision.sources.open_source import Recording
from web.pipeline import Look, Pipeline, judge, video_umpire

PARTS = {"tuning": range(1018, 1024), "held-out": range(1024, 1030), "crowded": [1016]}
SCORED = {
    "moves": (("play", "draw", "race"),) * 2,
    "gifts and slaps": (("give", "slap"),) * 2,
    "fouls": (("foul",),) * 2,
    "cheats": (("cheat",), ("suspicion",)),
}
"""The kinds of true event, and of what the referee says of them."""
TICK = 0.5


def score(truth: Sequence[Mapping[str, Any]], said: list[Event]) -> Counter[str]:
    count = Counter(rounds=1)
    for what, (happened, told) in SCORED.items():
        true, given = only(truth, *happened), only(said, *told)
        found = sum(one.get("owner") == other.get("owner") for one, other in pair_off(true, given))
        count.update({what: len(true), f"{what} found": found, f"{what} false": len(given) - found})
    return count


def rendered(seeds: Iterable[int], cache: Path) -> Counter[str]:
    pipeline, total = Pipeline(Detector(WEIGHTS), read_deck(DECKS / "mogel")), Counter[str]()
    for seed in seeds:
        game = MogelRound(seed)
        video, truth = filmed(game, cache)
        looks = pipeline.looks(pipeline.eyes("mogel", game.stage.layout), Recording(video).frames())
        count = score(truth, list(judge(video_umpire(game.setup), looks)))
        print(f"seed {seed}, {view_of(seed)}, {len(game.players)} players: {dict(count)}", file=sys.stderr)
        total.update(count)
    return total


def spoilt_looks(played: MogelRound, share: float) -> Iterator[Look]:
    rng, t = np.random.default_rng([played.seed, 10]), 0.0
    for true in observations(played):
        while t + TICK < true.t:
            yield (t := t + TICK), []
        seen = spoil(rng, true, played.setup.players) if true.t and rng.random() < share else true
        yield true.t, [seen] if seen else []


def noisy(seeds: Iterable[int], share: float) -> Counter[str]:
    total = Counter[str]()
    for seed in seeds:
        played = MogelRound(seed)
        played.play_unfilmed()
        truth = [event for event in played.truth if event["event"] != "cheat"]
        total.update(score(truth, list(judge(video_umpire(played.setup), spoilt_looks(played, share)))))
    return total


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.lab.evaluation.mogel_games", description=__doc__)
    parser.add_argument("part", choices=[*PARTS, "noisy"])
    parser.add_argument(
        "--cache", type=Path, default=Path("runs/suite"), help="delete it when the renderer changes"
    )
    options = parser.parse_args()
    is_noisy = options.part == "noisy"
    print(dict(noisy(range(1000, 1040), 0.05) if is_noisy else rendered(PARTS[options.part], options.cache)))


if __name__ == "__main__":
    main()
