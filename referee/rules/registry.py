"""The list of games, which `referee.games` fills from its folders."""

from referee.deck import Deck
from referee.errors import InputError
from referee.game import Game, Setup
from referee.shop import IN_THE_BOX, StandIn, counts_of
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
    """Each as in the first game that it can stand in for."""
    decks: dict[str, dict[str, str]] = {}
    for rules in GAMES.values():
        for name, cards in rules.shop_decks.items():
            decks.setdefault(name, dict(cards))
    return decks


def stand_ins(shop_deck: str, game: str) -> list[StandIn]:
    rules = GAMES[game]
    copies = {**IN_THE_BOX.get(shop_deck, {}), **rules.shop_copies.get(shop_deck, {})}
    return [
        StandIn(printed, card, copies.get(printed) or rules.own_deck.get(card, 1))
        for printed, card in rules.shop_decks.get(shop_deck, {}).items()
    ]


def stand_ins_of(deck: Deck) -> list[StandIn]:
    """A deck does not say which game its names are from, so that is the one that has most of them."""
    found = ([it for it in stand_ins(deck.kind, game) if it.card in deck.counts] for game in GAMES)
    return max(found, key=len) if deck.kind in IN_THE_BOX else []


def games_for(known: str) -> list[str]:
    return [game for game, rules in GAMES.items() if known in rules.shop_decks]


def known_deck(name: str, game: str | None = None) -> Deck:
    """`uno` or `52`, with the names that its cards have in the game, or else in the first that it suits."""
    game = game or games_for(name)[0]
    if game not in games_for(name):
        raise InputError(f"{GAMES[game].title} cannot be played with the deck {name}. Use deck {game}.")
    return Deck(counts_of(stand_ins(name, game)), {}, title=name, kind=name, learning=True)


def stands_for(shop_deck: str, printed: str) -> str:
    """Which of our cards a card from the shop is. Any other name stays as it is."""
    decks = shop_decks()
    return decks[choose(shop_deck, decks, "preset")].get(fold(printed.replace("-", " ")), printed)
