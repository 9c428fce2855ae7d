"""The games that the referee knows: each file in this folder holds one, and gives it its name."""

import importlib
import pkgutil

from referee.game import Game, Setup
from referee.spelling import choose


def find_games() -> dict[str, type[Game]]:
    modules = {
        it.name: importlib.import_module(f"{__name__}.{it.name}" + ".rules" * it.ispkg)
        for it in pkgutil.iter_modules(__path__)
    }
    found = [
        (name, rules)
        for name, module in modules.items()
        for rules in vars(module).values()
        if isinstance(rules, type) and issubclass(rules, Game) and rules.__module__ == module.__name__
    ]
    return dict(sorted(found, key=lambda game: game[1].title))


GAMES = find_games()


def new_game(setup: Setup) -> Game:
    return GAMES[choose(setup.game, GAMES, "game")](setup)
