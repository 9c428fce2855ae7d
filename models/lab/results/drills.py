"""The tables about cheats in games of our own simulator. They are filmed first, which takes hours."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from models.lab.datasets.sightings import Sightings
from models.lab.evaluation import mogel_games, moths_games, quick_hands
from models.lab.evaluation.kept_sightings import replayed
from models.lab.evaluation.rendered_games import CACHE, Part, Watched, cheats
from models.lab.results.page import Rows, of

HONEST_GAMES = 2
"""Of the thirty that make an hour."""


def _found(counts: dict[str, int], which: str) -> str:
    return (
        of(counts[f"cheats, {which} found"], counts[f"cheats, {which}"])
        if f"cheats, {which}" in counts
        else ""
    )


def _both_ways(part: Part) -> Iterator[tuple[str, dict[int, Watched]]]:
    yield "False Moths", part.watched(CACHE, render=True)
    kept = {seed: Sightings.read(CACHE / f"{part.name}-{seed}.json.xz") for seed in part.seeds}
    yield "Just watch", {seed: replayed(it.just_watched()) for seed, it in kept.items()}


def held_out(_: Path) -> Rows:
    honest = moths_games.PARTS["honest"]
    rows = [(f"Drills, {name}", games) for name, games in _both_ways(moths_games.PARTS["drills"])]
    rows += [("Drills, the boxed game", mogel_games.PARTS["drills"].watched(CACHE, render=True))]
    honest = replace(honest, seeds=honest.seeds[:HONEST_GAMES])
    rows += [(f"Honest games, {name}", games) for name, games in _both_ways(honest)]
    yield (
        "Rendered",
        "Minutes",
        "Cheats with an alert",
        "Of those in plain sight",
        "False alerts",
        "False hunches",
    )
    for name, games in rows:
        counts, minutes = cheats(games), sum(it.looks[-1][0] for it in games.values()) / 60
        found = _found(counts, "sensitivity normal"), _found(counts, "in plain sight")
        yield (
            name,
            round(minutes),
            *found,
            counts["cheats, sensitivity normal false"],
            counts["hunches false"],
        )


def looks_a_second(_: Path) -> Rows:
    yield "Looks a second", "Cheats with an alert", "False alerts"
    for name, counts in quick_hands.figures(CACHE).items():
        yield name, _found(counts, "sensitivity normal"), counts["cheats, sensitivity normal false"]
