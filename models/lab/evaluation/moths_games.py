"""Scores the whole referee on games of False Moths, played by the simulator's seated people."""

from pathlib import Path

from models.lab.evaluation.kept_sightings import SIGHTINGS, recorded
from models.lab.evaluation.rendered_games import Figures, Part, cheats, chosen, command, score
from models.lab.room.drills import FIRST, Drill
from models.lab.room.games import FamilyMoths, SeatedGame


class _SmallFamily(FamilyMoths):
    size = (960, 720)


HONEST_SECONDS, FOULS = 120, 0.06
PARTS = {
    "tuning": Part("moths", [*range(1101, 1109), *range(1002, 1007)], SeatedGame),
    "held-out": Part("moths", range(1109, 1125), SeatedGame),
    "drills": Part("moths-drill", range(4001, 4023), lambda seed: Drill(seed - FIRST)),
    "honest": Part(
        "moths-honest", range(2001, 2031), lambda seed: _SmallFamily(seed, seconds=HONEST_SECONDS)
    ),
    "family-tuning": Part("moths-family", [3103], lambda seed: FamilyMoths(seed, fouls=FOULS)),
    "family": Part("moths-family", range(3105, 3118), lambda seed: FamilyMoths(seed, fouls=FOULS)),
}
"""`held-out` has about 150 cheats of tidy players, and `drills` as many with a family's habits.

`honest` is an hour with every habit and no cheat, and `family` half an hour of whole games with fouls.
"""


def figures(cache: Path, render: bool = False) -> Figures:
    watched = {name: part.watched(cache, render) for name, part in PARTS.items()}
    rows = {name: score(games.values()) | cheats(games) for name, games in watched.items() if games}
    return {"recorded sightings": recorded(sorted(SIGHTINGS.glob("*.json.xz")))} | rows


if __name__ == "__main__":
    games = chosen(PARTS, command("moths_games", __doc__, PARTS).parse_args())
    for name, count in (score(games.values()) | cheats(games)).items():
        print(f"{name}: {count}")
