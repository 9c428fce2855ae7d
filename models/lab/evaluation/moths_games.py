"""Scores the whole referee on games of False Moths, played by the simulator's seated people."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from models import SPOTTER
from models.lab.datasets.sightings import Sightings
from models.lab.evaluation.rendered_games import Figures, Part, Watched, chosen, command, refereed, score
from models.lab.room.drills import FIRST, Drill
from models.lab.room.games import FamilyMoths, SeatedGame, view_of
from referee.game import Setup
from referee.match.help_levels import ALERT_FROM
from referee.observations import PileSeen, Reading
from referee.review.accuracy import only, pair_off
from vision.hands.people import People
from vision.networks.cheat_spotter import CheatSpotter
from web.pipeline import Look

HONEST_SECONDS, FOULS = 60, 0.06
PARTS = {
    "tuning": Part("moths", [*range(1101, 1109), *range(1002, 1007)], SeatedGame),
    "held-out": Part("moths", range(1109, 1125), SeatedGame),
    "drills": Part("moths-drill", range(4001, 4023), lambda seed: Drill(seed - FIRST)),
    "honest": Part("moths", range(2001, 2061), lambda seed: SeatedGame(seed, HONEST_SECONDS, honest=True)),
    "family-tuning": Part("moths-family", [3103], lambda seed: FamilyMoths(seed, fouls=FOULS)),
    "family": Part("moths-family", range(3105, 3118), lambda seed: FamilyMoths(seed, fouls=FOULS)),
}
"""`held-out` has about 150 cheats, `honest` an hour with none, and `family` half an hour of whole games."""
PLAIN_SIGHT = 1 / 3
"""Seconds for which a cheat's card has to show, as in the room clips."""
SIGHTINGS = Path(__file__).parents[3] / "tests" / "sightings"


def cheats(games: Mapping[int, Watched]) -> dict[str, int]:
    """By view, by trick and by sensitivity, with the keys of `score`."""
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
            count["cheats noticed"] += is_usual * len(pair_off(true, only(said, "suspicion", "hunch")))
    return dict(sorted(count.items()))


def recorded(paths: Iterable[Path], spotter: bool = True, skips: bool = False) -> dict[str, int]:
    """The cheats in kept sightings, which have no piles. A laptop that `skips` loses a look in three."""

    def watched(path: Path) -> Watched:
        game = Sightings.read(path)
        people = People(game.ruler, spotter=CheatSpotter(SPOTTER) if spotter else None)
        looks: list[Look] = [(0, [PileSeen(0, Reading("2"))])]
        looks += [
            (t, list(people.update(t, it))) for at, (t, it) in enumerate(game.looks) if at % 3 or not skips
        ]
        return Watched(
            Setup("moths", tuple(game.ruler.layout.seats), "Parent", {"deal": 10}), game.truth, looks
        )

    counts = score(map(watched, paths))
    return {name: it for name, it in counts.items() if name.startswith(("cheats", "games", "seconds"))}


def figures(cache: Path, render: bool = False) -> Figures:
    watched = {name: part.watched(cache, render) for name, part in PARTS.items()}
    rows = {name: score(games.values()) | cheats(games) for name, games in watched.items() if games}
    return {"recorded sightings": recorded(sorted(SIGHTINGS.glob("*.json.xz")))} | rows


if __name__ == "__main__":
    games = chosen(PARTS, command("moths_games", __doc__, PARTS).parse_args())
    for name, count in (score(games.values()) | cheats(games)).items():
        print(f"{name}: {count}")
