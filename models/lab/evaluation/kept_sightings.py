"""Scores the judge of cheats on what the detector saw in rendered games, with no pictures and no piles."""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from models import SPOTTER
from models.lab.datasets.sightings import Sightings
from models.lab.evaluation.rendered_games import Watched, cheats, score
from referee.game import Setup
from referee.observations import CardGone, PileSeen, Reading
from vision.hands.people import People
from vision.networks.cheat_spotter import CheatSpotter
from web.pipeline import Look

SIGHTINGS = Path(__file__).parents[3] / "tests" / "sightings"


Takes = Callable[[int, People], bool]
"""Whether the look with this number is taken."""


def replayed(game: Sightings, spotter: Path | None = SPOTTER, takes: Takes = lambda *_: True) -> Watched:
    """As False Moths, or with no piles as Just watch."""
    layout, people = game.ruler.layout, People(game.ruler, spotter=CheatSpotter(spotter) if spotter else None)
    looks: list[Look] = [
        (t, [*people.update(t, sight), *people.new_visits(t)])
        for at, (t, sight) in enumerate(game.looks)
        if takes(at, people)
    ]
    if not layout.has_piles:
        return Watched(Setup("watch", tuple(layout.seats), "Parent"), game.truth, looks)
    setup = Setup("moths", tuple(layout.seats), "Parent", {"deal": 10})
    return Watched(setup, game.truth, [(0, [PileSeen(0, Reading("2"))]), *looks])


def recorded(paths: Iterable[Path], spotter: bool = True, skips: bool = False) -> dict[str, int]:
    """A laptop that `skips` loses a look in three."""
    counts = score(
        replayed(it, SPOTTER if spotter else None, lambda at, _: at % 3 > 0 or not skips)
        for it in map(Sightings.read, paths)
    )
    return {name: it for name, it in counts.items() if name.startswith(("cheats", "games", "seconds"))}


def _without_clues(game: Watched) -> Watched:
    looks = [(t, [it for it in seen if not isinstance(it, CardGone)]) for t, seen in game.looks]
    return replace(game, looks=looks)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m models.lab.evaluation.kept_sightings", description=__doc__
    )
    parser.add_argument("files", type=Path, nargs="+", metavar="NAME-SEED.json.xz")
    parser.add_argument("--watch", action="store_true", help="as Just watch")
    parser.add_argument("--spotter", type=Path, default=SPOTTER)
    parser.add_argument("--alone", choices=("spotter", "clues"), help="the one without the other")
    options, games = parser.parse_args(), {}
    for path in options.files:
        kept, spotter = Sightings.read(path), None if options.alone == "clues" else options.spotter
        game = replayed(kept.just_watched() if options.watch else kept, spotter)
        seed = int(path.name.removesuffix(".json.xz").split("-")[-1])
        games[seed] = _without_clues(game) if options.alone == "spotter" else game
    for name, count in cheats(games).items():
        print(f"{name}: {count}")


if __name__ == "__main__":
    main()
