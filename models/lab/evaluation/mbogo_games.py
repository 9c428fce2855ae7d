"""Scores the MBOGO referee: on whole rendered games, and on observations with some dropped or misread."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np

from models.lab.datasets.real_photos import cut_hands, read_set
from models.lab.evaluation.rendered_games import Figures, Part, Watched, chosen, command, rendered_rows, score
from models.lab.room.games import SeatedRound
from models.lab.simulator.habits import HONEST
from models.lab.simulator.mbogo.dealer import FOULS, Dealer
from models.lab.simulator.mbogo.game import NAMES, MbogoGame
from models.lab.simulator.mbogo.perfect_observations import Sights, spoil
from referee.following.umpire import Umpire
from referee.game import Game, Setup
from referee.games.mbogo.rules import RESET, STEAL
from referee.match.events import move_event
from referee.match.log import Log
from referee.match.match import Match
from referee.observations import PileSeen
from vision.images.geometry import Picture
from web.pipeline import Look

TRAIN = Path("../shared/data/train")
NOISY, WITH_FOULS = (range(1000, 1200), 0.05), range(4000, 4020)


def parts(train: Path) -> dict[str, Part]:
    """Every other flat game has photographed hands, from that folder."""

    @cache
    def hands() -> list[Picture]:
        return cut_hands(read_set(train / "hands-at-tables"))

    def flat(seed: int) -> MbogoGame:
        return MbogoGame(seed, hands() if seed % 2 else ())

    return {
        "tune": Part("mbogo", [*range(8), 9, *range(1000, 1005)], flat),
        "held-out": Part("mbogo", range(1005, 1010), flat),
        "family": Part(
            "mbogo-family", range(3102, 3112), lambda seed: SeatedRound(MbogoGame(seed, habits=HONEST))
        ),
    }


def open_cards(game: Game) -> tuple[object, ...]:
    state = game.state()
    herds = sorted(tuple(herd.values()) for herd in state["herds"])
    return herds, {player: sorted(animals) for player, animals in state["captures"].items()}


def true_fouls(seeds: Iterable[int]) -> dict[str, int]:
    """With every kind that the dealer knows, and perfect observations."""

    def unfilmed(seed: int) -> Watched:
        setup = Setup("mbogo", NAMES[: 2 + seed % 5])
        dealer = Dealer(np.random.default_rng([seed, 6]), setup, STEAL, FOULS)
        sights, truth, looks = Sights(dealer), [], list[Look]([(0, [PileSeen(0, None)])])
        for deed in dealer.deeds():
            began = sights.t
            for seen in sights.of(deed):
                looks += [(t, []) for t in np.arange(looks[-1][0], seen.t, 0.5)[1:].tolist()] + [
                    (seen.t, [seen])
                ]
            truth.append(dict(move_event(deed.move, sights.t)) | {"within": sights.t - began})
            truth += [
                {"t": sights.t, "event": "foul", "player": name, "rule": rule, "within": 4}
                for name, rule in deed.fouls
            ]
        return Watched(setup, truth, looks)

    return score(map(unfilmed, seeds))


def noisy(seeds: Iterable[int], share: float) -> Counter[str]:
    """A fault is mended if the open cards are right when its turn ends, or else when the next one does."""
    count: Counter[str] = Counter()
    for seed in seeds:
        rng = np.random.default_rng([seed, 6])
        setup = Setup("mbogo", NAMES[: 2 + seed % 5])
        dealer = Dealer(rng, setup, RESET if seed % 2 else STEAL)
        sights, umpire = Sights(dealer), Umpire(Match.begin(Log(), setup, ""))
        umpire.match.start()
        now, faults, earlier = 0.0, 0, 0
        for deed in dealer.deeds():
            for true in sights.of(deed):
                while now + 0.5 < true.t:
                    umpire.tick(now := now + 0.5)
                spoilt = rng.random() < share
                if seen := spoil(rng, true, dealer.game) if spoilt else true:
                    umpire.observe(seen)
                count.update(observations=1, faults=spoilt)
                faults += spoilt
            if dealer.game.turn != deed.move.player:
                sights.t += 2
                umpire.tick(now := sights.t)
                game, top = umpire.match.now.game, dealer.game.state()["top"]
                right = open_cards(game) == open_cards(dealer.game) and top in (None, game.top)
                count.update(turns=1, **{"turns right": right, "faults mended": (faults + earlier) * right})
                faults, earlier = 0, 0 if right else faults
        # A fault in the last turn has no next turn: it counts as not mended.
        count.update(games=1, **{"fouls false": sum(len(step.called) for step in umpire.match.now.steps)})
    return count


def figures(cache: Path, render: bool = False, train: Path = TRAIN) -> Figures:
    unfilmed = {"noisy": dict(noisy(*NOISY)), "true fouls": true_fouls(WITH_FOULS)}
    return unfilmed | rendered_rows(parts(train), cache, render)


if __name__ == "__main__":
    parser = command("mbogo_games", __doc__, [*parts(TRAIN), "noisy", "true-fouls"])
    parser.add_argument(
        "train", type=Path, nargs="?", default=TRAIN, help="the folder that holds hands-at-tables"
    )
    options = parser.parse_args()
    if options.part in ("noisy", "true-fouls"):
        print(dict(noisy(*NOISY)) if options.part == "noisy" else true_fouls(WITH_FOULS))
    else:
        print(score(chosen(parts(options.train), options).values()))
