"""Films the clips that `mothguard demo` plays, and writes their table files."""

import argparse
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import numpy as np
import tomli_w

from models import DEMOS
from models.lab.room import tricks
from models.lab.room.filming import SeatedFilming
from models.lab.room.games import SeatedGame
from models.lab.simulator import cheats
from models.lab.simulator.actors import Act
from models.lab.simulator.mbogo.game import MbogoGame
from models.lab.sprites import furniture
from referee.game import Move, Setup
from vision.images.geometry import Picture
from vision.output.video_writer import VideoWriter
from vision.sources.frames import Frame
from vision.table.layout import Layout

SIZE = (1440, 1080)
MBOGO_SEED = 46


def _oak(rng: np.random.Generator) -> Picture:
    return furniture.wood(rng, (640, 640), (92, 142, 188))


def _write(path: Path, frames: Iterable[Frame]) -> None:
    with closing(VideoWriter(path, SIZE, quality=27, small=True)) as writer:
        for frame in frames:
            writer.write(frame.t, frame.picture)


def write_table(path: Path, setup: Setup, layout: Layout) -> None:
    camera = {
        "size": list(layout.size),
        "rim" if layout.is_round else "table": np.rint(layout.table).astype(int).tolist(),
        "discard": np.rint(layout.discard).astype(int).tolist(),
        "draw": np.rint(layout.draw).astype(int).tolist(),
        "seats": {name: np.rint(at).astype(int).tolist() for name, at in layout.seats.items()},
    }
    table = {"version": 1, "game": setup.game, "deck": setup.game, "players": list(setup.players)}
    table |= {"guard": setup.guard} if setup.guard else {}
    path.write_text(tomli_w.dumps(table | {"house": dict(setup.house), "camera": camera}), encoding="utf-8")


def film_moths(folder: Path) -> None:
    """It ends just after East's cheat. A second clip shows what follows if the guard catches East."""
    game = SeatedGame(0, guard="North")
    filming = SeatedFilming(np.random.default_rng(6), game, game.stage, 66, SIZE, _oak, noise=0)
    east, west = game.players["East"], game.players["West"]

    def turns(count: int) -> Act:
        for _ in range(count):
            player = game.players[str(game.game.turn)]
            yield from game.perform(player, game.take_turn(player))
            yield from game.wait(0.5)

    def story() -> Act:
        yield from game.wait(1)
        yield from turns(2)
        yield from game.perform(west, cheats.hand_to_lap(game, west))
        yield from turns(3)
        yield from game.perform(east, tricks.drop(game, east))
        yield from game.wait(2)

    def caught() -> Act:
        pile = game.moment.discard
        game.push(Move("East", "caught"))
        yield from game.reach(east, pile[-1].centre, 0.9)
        cards, pile[:] = [it.card for it in pile], []
        east.holding = cards[-1:]
        yield from game.perform(east, game.stow(east, cards))
        yield from game.wait(1.5)
        yield from turns(2)
        yield from game.wait(1)

    write_table(folder / "moths.toml", game.setup, filming.layout)
    _write(folder / "moths.mp4", filming.frames([story()]))
    _write(folder / "moths-caught.mp4", filming.frames([caught()]))


def film_mbogo(folder: Path) -> None:
    """A whole game for three, with a capture, a foul and a steal."""
    game = MbogoGame(MBOGO_SEED, plain=True)
    for player in game.players.values():
        player.shows_faces = True
    filming = SeatedFilming(np.random.default_rng(5), game, game.stage, 82, SIZE, _oak, noise=0)
    write_table(folder / "mbogo.toml", game.setup, filming.layout)
    _write(folder / "mbogo.mp4", filming.frames([game.whole_game()]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m models.lab.room.demo_clips", description=__doc__)
    parser.add_argument("game", choices=["moths", "mbogo"])
    {"moths": film_moths, "mbogo": film_mbogo}[parser.parse_args().game](DEMOS)
