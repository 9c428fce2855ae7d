"""Scores the whole referee on short games of False Moths, played by the simulator's seated people."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from models import DECKS, WEIGHTS
from models.lab.datasets.sightings import Sightings
from models.lab.evaluation.video_cache import filmed
from models.lab.room.games import SeatedGame, view_of
from referee.deck import read_deck
from referee.game import Setup
from referee.match.events import Event
from referee.match.help_levels import ALERT_FROM
from referee.observations import Observation
from referee.review.accuracy import only, pair_off
from vision.networks.detector import Detector
from vision.sources.open_source import Recording
from web.pipeline import Pipeline, judge, video_umpire

PARTS: dict[str, Sequence[int]] = {
    "tuning": [*range(1101, 1109), *range(1002, 1007)],
    "held-out": range(1109, 1125),
    "honest": range(2001, 2061),
}
"""The last two are about 150 cheats, and an hour with none."""
HONEST_SECONDS = 60
PLAIN_SIGHT = 1 / 3
"""Seconds for which a cheat's card has to show, as in the room clips."""


@dataclass(frozen=True)
class Watched:
    view: str
    setup: Setup
    truth: list[dict[str, Any]]
    looks: list[tuple[float, list[Observation]]]


def watch(seeds: Iterable[int], detector: Detector, cache: Path) -> list[Watched]:
    pipeline, watched = Pipeline(detector, read_deck(DECKS / "moths")), []
    for seed in seeds:
        game = SeatedGame(seed, HONEST_SECONDS, honest=True) if seed in PARTS["honest"] else SeatedGame(seed)
        video, truth = filmed(game, cache)
        eyes, looks, sights = pipeline.eyes("moths", game.layout), [], []
        for look in pipeline.looks(eyes, Recording(video).frames()):
            looks.append(look)
            sights += [(look[0], eyes.stages.scanner.sight)] if eyes.stages else []
        if eyes.stages:
            Sightings(eyes.stages.ruler, sights, truth).write(video.with_suffix(".json.xz"))
        watched.append(Watched(view_of(seed), game.setup, truth, looks))
        print(f"watched {video}", file=sys.stderr)
    return watched


def refereed(game: Watched, sensitivity: str) -> list[Event]:
    return list(judge(video_umpire(game.setup, sensitivity), game.looks))


def in_sight(event: dict[str, Any]) -> str:
    return "in plain sight" if event.get("shown", 0) >= PLAIN_SIGHT else ""


def tally(games: list[Watched], sensitivity: str) -> Counter[Any]:
    count: Counter[Any] = Counter()
    for game in games:
        said = refereed(game, sensitivity)
        for what, true, given in (
            ("cheats", only(game.truth, "cheat"), only(said, "suspicion")),
            ("noticed", only(game.truth, "cheat"), only(said, "suspicion", "hunch")),
            ("moves", only(game.truth, "play", "draw"), only(said, "play", "draw")),
            ("fouls", only(game.truth, "foul"), only(said, "foul")),
        ):
            found = [event for event, _ in pair_off(true, given)]
            for group in ("all", game.view):
                count[what, group, "false"] += len(given) - len(found)
            for event in true:
                for group in ("all", game.view, event.get("how", ""), in_sight(event)):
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
            [key[:2] for key in count if key[1] and key[2] != "found"]
            if sensitivity == "normal"
            else [("cheats", "all")]
        )
        for what, group in sorted(set(rows)):
            found, true, false = (count[what, group, key] for key in ("found", "true", "false"))
            falsely = f", {false} false" * ((what, group, "false") in count)
            print(f"  sensitivity {sensitivity}, {what}, {group}: {found} of {true}{falsely}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.lab.evaluation.moths_games", description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--games", type=int, help="only the first so many; each takes minutes to render")
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    parser.add_argument(
        "--cache", type=Path, default=Path("runs/games"), help="delete it when the simulator changes"
    )
    options = parser.parse_args()
    report(watch(PARTS[options.part][: options.games], Detector(options.weights), options.cache))


if __name__ == "__main__":
    main()
