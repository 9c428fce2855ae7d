"""Tells whether twenty looks a second find more flicks and tosses than ten, in the same rendered frames."""

import argparse
import time
from collections import Counter, defaultdict
from functools import partial

from models import DECKS, WEIGHTS
from models.lab.evaluation.rendered_games import Watched, score
from models.lab.room.drills import FIRST, Drill
from models.lab.room.errands import Purpose, errand
from referee.deck import read_deck
from vision.networks.detector import Detector
from web.pipeline import Look, Pipeline

SEED, SECONDS = 4201, 20
PURPOSES: tuple[Purpose, ...] = "cheats", "cheats", "cheats", "empty", "brings back"


class Flicks(Drill):
    rate = 20

    def _prepare(self) -> None:
        super()._prepare()
        self.tricks = [partial(errand, purpose=it, place="flick") for it in PURPOSES]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.lab.evaluation.quick_hands", description=__doc__)
    parser.add_argument("--games", type=int, default=8, help="each takes up to two minutes")
    pipeline = Pipeline(Detector(WEIGHTS), read_deck(DECKS / "moths"))
    totals: dict[int, Counter[str]] = defaultdict(Counter)
    for seed in range(SEED, SEED + parser.parse_args().games):
        game = Flicks(seed - FIRST, SECONDS)
        frames = list(game.frames())
        for rate in (10, 20):
            began, eyes = time.process_time(), pipeline.eyes("moths", game.layout)
            looks: list[Look] = list(pipeline.looks(eyes, frames[:: game.rate // rate]))
            totals[rate].update(score([Watched(game.setup, game.truth, looks)]))
            totals[rate]["CPU seconds"] += round(time.process_time() - began)
            told = {it: n for it, n in totals[rate].items() if it.startswith(("moves", "cheats", "CPU"))}
            print(f"{rate} looks a second, so far: {told}", flush=True)


if __name__ == "__main__":
    main()
