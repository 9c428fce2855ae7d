"""Films and watches rendered games once, as both are slow, and counts what the referee got right."""

import argparse
import hashlib
import json
import pickle
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import referee.observations
import vision
from models import DECKS, WEIGHTS
from models.lab.datasets.sightings import Sightings
from models.lab.room.games import view_of
from referee.deck import read_deck
from referee.game import Setup
from referee.match.alerts import AlertKind
from referee.match.events import Event, seen_moves
from referee.match.help_levels import ALERT_FROM, Help
from referee.review.accuracy import only, pair_off
from vision.networks.detector import Detector
from vision.output.video_writer import VideoWriter
from vision.sources.frames import Frame
from vision.sources.open_source import Recording
from vision.table.layout import Layout
from web.pipeline import Look, Pipeline, judge, video_umpire

Figures = dict[str, dict[str, int]]
"""For each row of a table, its counts."""
Truth = Sequence[Mapping[str, Any]]
HANDOVERS = ("give", "slap")
CACHE = Path("runs/games")
PLAIN_SIGHT = 1 / 3
"""Seconds for which a cheat's card has to show, as in the room clips."""


class Filmable(Protocol):
    setup: Setup
    truth: list[dict[str, Any]]

    @property
    def layout(self) -> Layout: ...

    def frames(self) -> Iterator[Frame]: ...


@dataclass(frozen=True)
class Watched:
    setup: Setup
    truth: Truth
    looks: Sequence[Look]


@dataclass(frozen=True)
class Part:
    """Some rendered games."""

    name: str
    """Of their files, before the seed."""
    seeds: Sequence[int]
    game: Callable[[int], Filmable]

    def watched(self, cache: Path, render: bool, weights: Path = WEIGHTS) -> dict[int, Watched]:
        """Without `render`, only those that have been filmed."""
        videos = {seed: cache / f"{self.name}-{seed}.mp4" for seed in self.seeds}
        return {
            seed: _watched(lambda seed=seed: self.game(seed), video, weights)  # type: ignore[misc]
            for seed, video in videos.items()
            if render or video.with_suffix(".truth.jsonl").exists()
        }


@cache
def _eyes_digest(weights: Path) -> str:
    """Changes with all that the observations depend on."""
    files = [weights, *sorted(WEIGHTS.parent.glob("*.onnx")), Path(referee.observations.__file__)]
    files += sorted(Path(vision.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(it.read_bytes() for it in files)).hexdigest()[:12]


def _watched(make: Callable[[], Filmable], video: Path, weights: Path) -> Watched:
    kept, truth = video.with_suffix(f".{_eyes_digest(weights)}.pickle"), video.with_suffix(".truth.jsonl")
    if not kept.exists():
        game = make()
        if not truth.exists():
            video.parent.mkdir(parents=True, exist_ok=True)
            with closing(VideoWriter(video, game.layout.size, quality=23)) as writer:
                for frame in game.frames():
                    writer.write(frame.t, frame.picture)
            truth.write_text("".join(json.dumps(event) + "\n" for event in game.truth))
        happened = [json.loads(line) for line in truth.read_text().splitlines()]
        pipeline = Pipeline(Detector(weights), read_deck(DECKS / game.setup.game))
        eyes, looks, sights = pipeline.eyes(game.setup.game, game.layout), [], []
        for look in pipeline.looks(eyes, Recording(video).frames()):
            looks.append(look)
            sights += [(look[0], eyes.stages.scanner.sight)] if eyes.stages else []
        if eyes.stages:
            Sightings(eyes.stages.ruler, sights, happened).write(video.with_suffix(".json.xz"))
        kept.write_bytes(pickle.dumps(Watched(game.setup, happened, looks)))
        print(f"watched {video}", file=sys.stderr)
    watched: Watched = pickle.loads(kept.read_bytes())
    return watched


def refereed(game: Watched, sensitivity: str = Help.sensitivity) -> tuple[list[Event], Counter[str]]:
    """What `review` says, and what a tablet would have shown on the way."""
    umpire, questions = video_umpire(game.setup, sensitivity), set[int]()
    fouls: dict[int, tuple[str, float, int]] = {}

    def looks() -> Iterator[Look]:
        entries = 0
        for look in game.looks:
            yield look
            if entries != (entries := len(umpire.match.entries)):
                now = umpire.match.now
                for alert in now.alerts:
                    if alert.kind in (AlertKind.QUESTION, AlertKind.CHOICE):
                        questions.add(alert.id)
                    elif alert.kind == AlertKind.FOUL and alert.id not in fouls:
                        step = now.step(alert.id)
                        later = {it.move.player for it in now.steps[now.steps.index(step) + 1 :]}
                        fouls[alert.id] = alert.player, step.t or 0, len(later)

    said = list(judge(umpire, looks()))
    true = [{"t": it["t"], "event": "foul", "player": it["player"]} for it in only(game.truth, "foul")]
    shown = [
        {"t": t, "event": "foul", "player": player, "turns": turns} for player, t, turns in fouls.values()
    ]
    pairs = pair_off(true, shown)
    in_time = sum(it["turns"] <= 2 for _, it in pairs)  # type: ignore[operator]
    return said, Counter(
        {
            "questions": len(questions),
            "fouls shown in time": in_time,
            "fouls shown falsely": len(shown) - len(pairs),
        }
    )


def score(games: Iterable[Watched]) -> dict[str, int]:
    kinds = {
        "moves": ([it for it in seen_moves() if it not in HANDOVERS],) * 2,
        "gifts and slaps": (HANDOVERS,) * 2,
        "fouls": (("foul",),) * 2,
        "cheats": (("cheat",), ("suspicion",)),
        "lost cards": (("lost",),) * 2,
    }
    total = Counter[str]()
    for game in games:
        said, shown = refereed(game)
        total.update(shown, games=1, seconds=round(game.looks[-1][0]))
        for what, (happened, told) in kinds.items():
            true, given = only(game.truth, *happened), only(said, *told)
            pairs = pair_off(true, given)
            found = sum(
                what != "gifts and slaps" or one.get("owner") == other.get("owner") for one, other in pairs
            )
            total.update({what: len(true), f"{what} found": found, f"{what} false": len(given) - found})
    return dict(total)


def cheats(games: Mapping[int, Watched]) -> dict[str, int]:
    """By view, by trick and by sensitivity, with the keys of `score`. `games` has their seeds."""
    count = Counter[str]()
    for seed, game in games.items():
        true = only(game.truth, "cheat")
        for sensitivity in ALERT_FROM:
            said = refereed(game, sensitivity)[0]
            alerts = only(said, "suspicion")
            found = [event for event, _ in pair_off(true, alerts)]
            is_usual = sensitivity == "normal"
            groups = [f"sensitivity {sensitivity}", *[view_of(seed)] * is_usual]
            count.update({f"cheats, {it} false": len(alerts) - len(found) for it in groups})
            for event in true:
                is_plain = event.get("shown", 0) >= PLAIN_SIGHT
                for it in groups + [event["how"], *["in plain sight"] * is_plain] * is_usual:
                    count.update({f"cheats, {it}": 1, f"cheats, {it} found": event in found})
            if is_usual:
                told = only(said, "suspicion", "hunch")
                noticed = len(pair_off(true, told))
                count["cheats noticed"] += noticed
                count["hunches false"] += len(told) - noticed - len(alerts) + len(found)
    return dict(sorted(count.items()))


def rendered_rows(parts: Mapping[str, Part], cache: Path, render: bool) -> Figures:
    watched = {name: part.watched(cache, render) for name, part in parts.items()}
    return {name: score(games.values()) for name, games in watched.items() if games}


def command(module: str, about: str | None, rows: Iterable[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m models.lab.evaluation.{module}", description=about)
    parser.add_argument("part", choices=list(rows))
    parser.add_argument("--games", type=int, help="only the first so many; each takes minutes to render")
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    parser.add_argument("--cache", type=Path, default=CACHE, help="delete it when the simulator changes")
    return parser


def chosen(parts: Mapping[str, Part], options: argparse.Namespace) -> dict[int, Watched]:
    part = parts[options.part]
    return Part(part.name, part.seeds[: options.games], part.game).watched(
        options.cache, True, options.weights
    )
