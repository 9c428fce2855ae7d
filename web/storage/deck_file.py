"""Opens a deck's folder. Its kind is checked here, as `read_deck` knows no games."""

from dataclasses import replace
from pathlib import Path

from referee.deck import Deck, read_deck
from referee.errors import InputError
from referee.games import GAMES
from referee.rules.registry import shop_decks
from referee.spelling import choose


def open_deck(folder: Path) -> Deck:
    deck = read_deck(folder)
    kinds = [*shop_decks(), *(name for name, rules in GAMES.items() if rules.own_deck)]
    try:
        return replace(deck, kind=deck.kind and choose(deck.kind, kinds, "kind of deck"))
    except InputError as error:
        raise InputError(f"{folder / 'deck.toml'}: {error}") from None
