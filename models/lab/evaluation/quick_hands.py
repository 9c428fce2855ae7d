"""Tells whether twenty looks a second find more cheats than ten. Stop it at any time: it goes on."""

import argparse
from functools import partial
from pathlib import Path

from models import WEIGHTS
from models.lab.datasets.sightings import Sightings
from models.lab.datasets.watched_drills import watched
from models.lab.evaluation.kept_sightings import Takes, replayed
from models.lab.evaluation.rendered_games import cheats
from models.lab.room.drills import FIRST, Drill
from models.lab.room.errands import Purpose, errand
from referee.match.help_levels import ALERT_FROM
from vision.networks.detector import Detector

PURPOSES: tuple[Purpose, ...] = "cheats", "cheats", "cheats", "empty", "brings back"


class AnyTricks(Drill):
    rate = 20


class Flicks(AnyTricks):
    def _prepare(self) -> None:
        super()._prepare()
        self.tricks = [partial(errand, purpose=it, place="flick") for it in PURPOSES]


LOOKS: dict[str, Takes] = {
    "ten a second": lambda at, _: at % 2 == 0,
    "twenty at a quick hand": lambda at, people: at % 2 == 0 or people.has_a_quick_hand,
    "always twenty": lambda *_: True,
}
PARTS = (Flicks, range(4201, 4209), 20), (AnyTricks, range(4211, 4218), 30)
"""The drill, its seeds and its seconds. More alerts are worth nothing if the look-alikes get them too."""


def _filmed(drill: type[Drill], seed: int, seconds: float, cache: Path) -> Sightings:
    path = cache / f"quick-{seed}.json.xz"
    if not path.exists():
        game = drill(seed - FIRST, seconds)
        sightings = watched(game, game.layout, game.frames(), Detector(WEIGHTS))
        assert sightings
        sightings.write(path)
    return Sightings.read(path)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.lab.evaluation.quick_hands", description=__doc__)
    parser.add_argument("--cache", type=Path, default=Path("runs/games"))
    (cache := parser.parse_args().cache).mkdir(parents=True, exist_ok=True)
    games = {seed: _filmed(drill, seed, seconds, cache) for drill, seeds, seconds in PARTS for seed in seeds}
    for name, takes in LOOKS.items():
        count = cheats({seed: replayed(it, takes=takes) for seed, it in games.items()})
        for key in (f"cheats, sensitivity {it}" for it in ALERT_FROM):
            print(
                f"{name}: {count[f'{key} found']} of {count[key]} {key}, {count[f'{key} false']} false alerts"
            )


if __name__ == "__main__":
    main()
