"""The list of games, which `referee.games` fills from its folders."""

from referee.game import Game, Setup
from referee.spelling import choose, fold
from referee.verbs import Usage

GAMES: dict[str, type[Game]] = {}


def new_game(setup: Setup) -> Game:
    return GAMES[choose(setup.game, GAMES, "game")](setup)


def games_with_decks() -> list[str]:
    """The first is the one that set-up starts from."""
    return [name for name, rules in GAMES.items() if rules.own_deck]


def all_verbs() -> dict[str, Usage]:
    """A verb that two games have means the same in both."""
    return {verb: usage for rules in GAMES.values() for verb, usage in rules.verbs.items()}


def shop_decks() -> dict[str, dict[str, str]]:
    return {name: dict(cards) for rules in GAMES.values() for name, cards in rules.shop_decks.items()}


def stands_for(shop_deck: str, printed: str) -> str:
    """Which of our cards a card from the shop is. Any other name stays as it is."""
    decks = shop_decks()
    return decks[choose(shop_deck, decks, "preset")].get(fold(printed.replace("-", " ")), printed)
