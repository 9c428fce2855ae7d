"""Tells whether twenty looks a second find more cheats than ten."""

from functools import partial
from pathlib import Path

from models import WEIGHTS
from models.lab.datasets.sightings import Sightings
from models.lab.datasets.watched_drills import watched
from models.lab.evaluation.kept_sightings import Takes, replayed
from models.lab.evaluation.rendered_games import Figures, cheats
from models.lab.room.drills import FIRST, Drill
from models.lab.room.errands import Purpose, errand
from vision.networks.detector import Detector

PURPOSES: tuple[Purpose, ...] = "cheats", "cheats", "cheats", "empty", "brings back"


class AnyTricks(Drill):
    rate = 20


class Flicks(AnyTricks):
    def _prepare(self) -> None:
        super()._prepare()
        self.tricks = [partial(errand, purpose=it, place="flick") for it in PURPOSES]


LOOKS: dict[str, Takes] = {
    "Ten": lambda at, _: at % 2 == 0,
    "Twenty at a quick hand, as it ships": lambda at, people: at % 2 == 0 or people.has_a_quick_hand,
    "Always twenty": lambda *_: True,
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


def figures(cache: Path) -> Figures:
    cache.mkdir(parents=True, exist_ok=True)
    games = {seed: _filmed(drill, seed, seconds, cache) for drill, seeds, seconds in PARTS for seed in seeds}
    return {
        name: cheats({seed: replayed(it, takes=takes) for seed, it in games.items()})
        for name, takes in LOOKS.items()
    }
