"""Scores the MBOGO referee: on whole rendered games, and on observations with some dropped or misread."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from models import DECKS, WEIGHTS
from models.lab.datasets.real_photos import cut_hands, read_set
from models.lab.evaluation.video_cache import filmed
from models.lab.simulator.mbogo.dealer import Dealer
from models.lab.simulator.mbogo.game import NAMES, MbogoGame
from models.lab.simulator.mbogo.perfect_observations import Sights, spoil
from referee.deck import read_deck
from referee.errors import InputError
from referee.following.umpire import Umpire
from referee.game import Game, Setup
from referee.games.mbogo.rules import RESET, STEAL
from referee.match.events import seen_moves
from referee.match.log import Log
from referee.match.match import Match
from referee.review.accuracy import only, pair_off
from vision.networks.detector import Detector
from vision.sources.open_source import Recording
from web.pipeline import Pipeline, judge, video_umpire

PARTS = {"tune": [*range(8), 9, *range(1000, 1005)], "held-out": range(1005, 1010)}


def open_cards(game: Game) -> tuple[object, ...]:
    state = game.state()
    herds = sorted(tuple(herd.values()) for herd in state["herds"])
    return herds, {player: sorted(animals) for player, animals in state["captures"].items()}


def rendered(seeds: Iterable[int], train: Path, cache: Path) -> Counter[str]:
    hands, detector = cut_hands(read_set(train / "hands-at-tables")), Detector(WEIGHTS)
    pipeline = Pipeline(detector, read_deck(DECKS / "mbogo"))
    total: Counter[str] = Counter()
    for seed in seeds:
        game = MbogoGame(seed, hands if seed % 2 else ())
        video, truth = filmed(game, cache)
        eyes, umpire = pipeline.eyes("mbogo", game.stage.layout), video_umpire(game.setup)
        said = list(judge(umpire, pipeline.looks(eyes, Recording(video).frames())))
        list(game.dealer.deeds())  # a film from the cache was not played out
        count = Counter(
            {"right at the end": int(open_cards(umpire.match.now.game) == open_cards(game.dealer.game))}
        )
        for what, kinds in (("moves", seen_moves()), ("fouls", ("foul",)), ("lost cards", ("lost",))):
            true, given = only(truth, *kinds), only(said, *kinds)
            found = len(pair_off(true, given))
            count.update({what: len(true), f"{what} found": found, f"{what} false": len(given) - found})
        print(f"seed {seed}, {len(game.players)} players: {dict(count)}", file=sys.stderr)
        total.update(count)
    return total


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
        count.update(games=1, **{"false fouls": sum(len(step.called) for step in umpire.match.now.steps)})
    return count


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.lab.evaluation.mbogo_games", description=__doc__)
    parser.add_argument("part", choices=[*PARTS, "noisy"])
    parser.add_argument(
        "train",
        type=Path,
        nargs="?",
        default=Path("../shared/data/train"),
        help="the folder that holds hands-at-tables",
    )
    parser.add_argument(
        "--cache", type=Path, default=Path("runs/suite"), help="delete it when the renderer changes"
    )
    options = parser.parse_args()
    noise = options.part == "noisy"
    print(
        dict(
            noisy(range(1000, 1200), 0.05)
            if noise
            else rendered(PARTS[options.part], options.train, options.cache)
        )
    )


if __name__ == "__main__":
    try:
        main()
    except (InputError, OSError) as error:
        sys.exit(f"Cannot run the suite: {error}. See models/README.md for the data folder's layout.")
