"""Fits the suspicion score on some short rendered games, and scores the whole referee on others."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from models import DECKS, WEIGHTS
from models.datasets.real_photos import cut_hands, read_set
from models.evaluation.video_cache import filmed
from models.pipeline import Pipeline, judge, video_umpire
from models.simulator.moths.short_game import ShortGame, view_of
from referee.cheats.incidents import explains
from referee.cheats.scoring import clues
from referee.deck import read_deck
from referee.errors import InputError
from referee.game import Setup
from referee.match.events import Event
from referee.match.help_levels import ALERT_FROM
from referee.observations import CardGone, CardLanded, Observation
from referee.review.accuracy import only, pair_off
from vision.networks.detector import Detector
from vision.sources.open_source import Recording

PARTS = {"fit": range(36), "held-out": range(999, 1017)}
LEAST = {
    "start": -1,
    "surely a card": 2.5,
    "from own cards": 1.5,
    "under and back empty": 1,
    "a whole fan": -3,
    "just drawn": -1.5,
    "shows no other cards": -2,
    "keeps cards in the lap": -2,
    "turned back": -1,
    "hurried back": -1,
    "went down empty": -1,
    "came up at own cards": -1,
    "left lying": -3,
    "something lies there": -1,
}
"""The least that these clues count, however rare in rendered games. No other counts for the player."""
SHRINK = 0.15
"""Pulls the weights toward zero, so that no rare clue decides alone."""


@dataclass(frozen=True)
class Watched:
    view: str
    setup: Setup
    truth: list[dict[str, Any]]
    looks: list[tuple[float, list[Observation]]]


def watch(seeds: Iterable[int], train: Path, cache: Path) -> list[Watched]:
    hands, detector, watched = cut_hands(read_set(train / "hands-at-tables")), Detector(WEIGHTS), []
    pipeline = Pipeline(detector, read_deck(DECKS / "moths"))
    for seed in seeds:
        game = ShortGame(seed, hands)
        video, truth = filmed(game, cache)
        looks = list(pipeline.looks(pipeline.eyes("moths", game.stage.layout), Recording(video).frames()))
        watched.append(Watched(view_of(seed), game.setup, truth, looks))
        print(f"watched {video}", file=sys.stderr)
    return watched


def refereed(game: Watched, sensitivity: str) -> list[Event]:
    return list(judge(video_umpire(game.setup, sensitivity), game.looks))


def tally(games: list[Watched], sensitivity: str) -> Counter[Any]:
    count: Counter[Any] = Counter()
    for game in games:
        said = refereed(game, sensitivity)
        for what, true, given in (
            ("cheats", only(game.truth, "cheat"), only(said, "suspicion")),
            ("moves", only(game.truth, "play", "draw"), only(said, "play", "draw")),
            ("fouls", only(game.truth, "foul"), only(said, "foul")),
        ):
            found = [event for event, _ in pair_off(true, given)]
            for group in ("all", game.view):
                count[what, group, "false"] += len(given) - len(found)
            for event in true:
                for group in ("all", game.view, event.get("how", "")):
                    count[what, group, "true"] += 1
                    count[what, group, "found"] += event in found
    return count


def report(games: list[Watched]) -> None:
    minutes = sum(game.looks[-1][0] for game in games) / 60
    innocent = sum(len(only(game.truth, "innocent")) for game in games)
    print(f"{len(games)} rendered games, {minutes:.1f} minutes, {innocent} innocent look-alikes")
    for sensitivity in ALERT_FROM:
        count = tally(games, sensitivity)
        rows = (
            [key[:2] for key in count if key[1] and key[2] == "true"]
            if sensitivity == "normal"
            else [("cheats", "all")]
        )
        for what, group in sorted(rows):
            found, true, false = (count[what, group, key] for key in ("found", "true", "false"))
            falsely = f", {false} false" * ((what, group, "false") in count)
            print(f"  sensitivity {sensitivity}, {what}, {group}: {found} of {true}{falsely}")


def examples(game: Watched) -> list[tuple[CardGone, bool, bool]]:
    """Each card that was gone, whether one landed then, and whether it was a cheat."""
    seen = [it for _, observations in game.looks for it in observations]
    trips = [it for it in seen if isinstance(it, CardGone)]
    landed = [it for it in seen if isinstance(it, CardLanded)]
    cheats, unclear = set(), set()
    for cheat in [cheat for cheat in only(game.truth, "cheat") if cheat["how"] != "double"]:
        near = [
            it
            for it in trips
            if it.seat == cheat["player"] and it.last_seen - 0.6 <= cheat["t"] <= it.t + 1.2
        ]
        cheats |= set(sorted(near, key=lambda it: it.looks)[-1:])
        unclear |= set(near)
    return [
        (trip, any(explains(trip, card) for card in landed), trip in cheats)
        for trip in trips
        if trip in cheats or trip not in unclear
    ]


def fit(games: list[Watched]) -> dict[str, float]:
    """Logistic regression, one weight at a time."""
    cases = [case for game in games for case in examples(game)]
    named = [clues(trip, landed) for trip, landed, _ in cases]
    x, y = np.array([list(row.values()) for row in named], float), np.array([case[2] for case in cases])
    weights = np.zeros(x.shape[1])
    for _ in range(1500):
        for index, (name, column) in enumerate(zip(named[0], x.T, strict=True)):
            p, shrink = 1 / (1 + np.exp(-x @ weights)), SHRINK * (name != "start")
            moved = weights[index] + (column @ (y - p) - shrink * weights[index]) / (
                column @ column / 4 + SHRINK
            )
            least = LEAST.get(name, 0)
            weights[index] = min(moved, least) if least < 0 else max(moved, least)
    return dict(zip(named[0], weights.round(1).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.evaluation.moths_games", description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("train", type=Path, help="the folder that holds hands-at-tables")
    parser.add_argument(
        "--cache", type=Path, default=Path("runs/suite"), help="delete it when the renderer changes"
    )
    options = parser.parse_args()
    games = watch(PARTS[options.part], options.train, options.cache)
    report(games)
    if options.part == "fit":
        print("For WEIGHTS in referee/suspicion.py:", fit(games))


if __name__ == "__main__":
    try:
        main()
    except (InputError, OSError) as error:
        sys.exit(f"Cannot run the suite: {error}. See models/README.md for the data folder's layout.")
