"""The tables about games of our own simulator, from kept sightings or with no pictures at all."""

from pathlib import Path

from models.lab.evaluation import mbogo_games, mogel_games, moths_games
from models.lab.results.page import Rows, of

NO_VIDEOS = Path("runs/no-videos")
"""Filming the other suites takes hours, so the table is the same with and without them."""


def simulated(_: Path) -> Rows:
    yield (
        "Game",
        "Suite",
        "Moves",
        "False moves",
        "True fouls called",
        "False fouls",
        "Cheats with an alert",
        "False alerts",
    )
    for game, module in (
        ("False Moths", moths_games),
        ("The boxed game", mogel_games),
        ("MBOGO", mbogo_games),
    ):
        for suite, counts in module.figures(NO_VIDEOS).items():
            cells: list[object] = []
            for kind in ("moves", "fouls", "cheats"):
                cells += [
                    of(counts.get(f"{kind} found", 0), counts[kind]) if counts.get(kind) else "",
                    counts.get(f"{kind} false", ""),
                ]
            if "turns" in counts:
                cells[0] = f"{of(counts['turns right'], counts['turns'])} turns end with the right cards"
            yield game, suite, *cells
