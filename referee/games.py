"""The games that the referee knows."""

from referee.files import choose
from referee.game import Game, Setup
from referee.mbogo import Mbogo
from referee.moths import Moths

GAMES: dict[str, type[Game]] = {"moths": Moths, "mbogo": Mbogo}


def new_game(setup: Setup) -> Game:
    return GAMES[choose(setup.game, GAMES, "game")](setup)
