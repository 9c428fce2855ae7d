"""Games for the flat renderer, which is quick enough to draw while a test runs."""

from models import DECKS
from models.lab.simulator.mbogo.game import MbogoGame
from models.lab.simulator.moths.demo_game import ActedGame
from referee.deck import read_deck
from web.storage.table_file import Table


def demo_game(name):
    return MbogoGame(46, plain=True) if name == "mbogo" else ActedGame(2)


def demo_table(name="moths"):
    game = demo_game(name)
    return Table(game.setup, name, read_deck(DECKS / name), game.stage.layout)
