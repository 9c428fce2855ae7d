"""From one game to the next: the earlier games, the evening's score, and the rematch."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from referee.deck import read_deck
from referee.errors import InputError
from referee.files import section
from referee.game import Setup
from referee.games import GAMES, new_game
from referee.match.log import Log
from referee.match.match import Match
from referee.match.recap import next_setup, recap
from referee.spelling import choose
from web.storage.decks import DeckStore
from web.storage.settings import Settings
from web.storage.table_file import Table

EVENING = timedelta(hours=12)


def today() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def earlier(log: Log, current: int, most: int) -> Iterator[tuple[Match, str]]:
    """The newest first, each with when it began. One that is damaged is passed over."""
    for number, began in [game for game in log.games() if game[0] != current][:most]:
        try:
            yield Match(log, number), began
        except (InputError, ValueError, KeyError, TypeError):
            continue


class Evening:
    """What the earlier games mean for this one."""

    def __init__(self, log: Log, current: int) -> None:
        self.wins: Counter[str] = Counter()
        self.look_for = 0
        """Cards that vanished in the last game."""
        try:
            games = [match for match, began in earlier(log, current, 40) if _tonight(began)]
        except InputError:
            return
        self.wins.update(it.now.game.winner for it in games if it.now.phase == "over" and it.now.game.winner)
        if games and games[0].now.phase == "over":
            self.look_for = sum(recap(games[0].now).vanished.values())


def _tonight(began: str) -> bool:
    try:
        return datetime.now().astimezone() - datetime.fromisoformat(began) < EVENING
    except (ValueError, TypeError):
        return False


def remember_choices(table: Table, settings: Settings, decks: DeckStore) -> None:
    choices = {"deck": decks.name_of(table.deck_name), "house": dict(table.setup.house)}
    settings.set("games", settings.section("games") | {table.setup.game: choices})


def next_table(table: Table, last: Match, game: str | None, settings: Settings, decks: DeckStore) -> Table:
    """The same seats, for the same game or for another with the deck and house rules that it had last."""
    game = choose(game or table.setup.game, GAMES, "game")
    if game != table.setup.game:
        choices = section(settings.section("games").get(game, {}), f"games.{game}")
        folder = decks.decks().get(str(choices.get("deck")), decks.find(game))
        deck = read_deck(folder)
        setup = new_game(
            Setup(game, table.setup.players, None, section(choices.get("house", {}), "house"), deck.counts)
        ).setup
        table = replace(
            table, setup=setup, deck=deck, deck_name=game if folder == decks.find(game) else str(folder)
        )
    if last.now.phase == "over" or game != last.now.setup.game:
        table = replace(table, setup=next_setup(last.now.setup, table.setup))
    return replace(table, help=last.now.help)
