"""The games that the referee knows. Each folder here, or lone file, holds one and gives it its name."""

import importlib
import pkgutil

from referee.game import Game
from referee.rules.registry import GAMES, new_game

__all__ = ["GAMES", "find_games", "new_game"]


def find_games() -> dict[str, type[Game]]:
    """Imports every module of every game, so that a game's follower registers itself too."""
    found = [
        (it.name.split(".")[2], rules)
        for it in pkgutil.walk_packages(__path__, f"{__name__}.")
        for rules in vars(importlib.import_module(it.name)).values()
        if isinstance(rules, type) and issubclass(rules, Game) and rules.__module__ == it.name
    ]
    return dict(sorted(found, key=lambda game: (game[1].rank, game[1].title)))


GAMES.update(find_games())
