"""From one game to the next: the earlier games, the evening's score, and the rematch."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from referee.deck import NO_DECK, read_deck
from referee.errors import InputError
from referee.files import section
from referee.game import Setup, Zone
from referee.games import GAMES, new_game
from referee.match.log import Log
from referee.match.match import Match
from referee.match.recap import recap
from referee.spelling import choose
from web.storage.decks import DeckStore
from web.storage.settings import Settings
from web.storage.table_file import Table

EVENING = timedelta(hours=12)
MOST_GAMES = 40
"""Of one evening."""


def today() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def earlier(
    log: Log, current: int | None, most: int, when: Callable[[str], bool] = lambda _: True
) -> Iterator[tuple[int, str, Match | None]]:
    """The newest first, each with its number and when it began. None where even the set-up is damaged."""
    for number, began in [game for game in log.games() if game[0] != current][:most]:
        if not when(began):
            continue
        try:
            yield number, began, Match(log, number)
        except InputError:
            yield number, began, None


class Evening:
    """What the earlier games mean for this one."""

    def __init__(self, log: Log, current: int) -> None:
        self.wins: Counter[str] = Counter()
        self.look_for = 0
        """Cards that vanished in the last game."""
        self.games: list[Match] = []
        """The newest first."""
        try:
            games = [it for _, _, it in earlier(log, current, MOST_GAMES, tonight) if it]
        except InputError:
            return
        self.games = games
        self.wins.update(it.now.game.winner for it in games if it.now.phase == "over" and it.now.game.winner)
        if games and games[0].now.phase == "over":
            self.look_for = recap(games[0].now).to_find


def tonight(began: str) -> bool:
    try:
        return datetime.now().astimezone() - datetime.fromisoformat(began) < EVENING
    except (ValueError, TypeError):
        return False


def fits(match: Match, table: Table | None) -> bool:
    """Whether an earlier game can go on at this table."""
    if table is None:
        return False
    game, here = match.now.game, new_game(table.setup)
    return (type(game), {*game.players}, game.counts) == (type(here), {*here.players}, here.counts)


def other_games(table: Table) -> list[str]:
    """Those that these players can play next, with the camera as it is set up."""
    return [
        name
        for name, rules in GAMES.items()
        if name != table.setup.game and len(table.setup.players) in rules.seats and _has_zones(table, name)
    ]


def _has_zones(table: Table, game: str) -> bool:
    return table.layout is None or table.layout.has_piles == (Zone.PILES in GAMES[game].zones)


def _for_other_game(table: Table, game: str, settings: Settings, decks: DeckStore) -> Table:
    if not _has_zones(table, game):
        raise InputError(f"The camera is not set up for {GAMES[game].title}. Set the table up again.")
    choices = section(settings.section("games").get(game, {}), f"games.{game}")
    deck_name, deck = "", NO_DECK
    if GAMES[game].own_deck:
        folder = decks.find(str(choices.get("deck") or game))
        deck_name, deck = game if folder == decks.find(game) else str(folder), read_deck(folder)
    setup = Setup(game, table.setup.players, None, section(choices.get("house", {}), "house"), deck.counts)
    return replace(table, setup=new_game(setup).setup, deck=deck, deck_name=deck_name)


def remember_choices(table: Table, settings: Settings, decks: DeckStore) -> None:
    choices = {"deck": decks.name_of(table.deck_name), "house": dict(table.setup.house)}
    settings.set("games", settings.section("games") | {table.setup.game: choices})


def next_table(table: Table, last: Match, game: str | None, settings: Settings, decks: DeckStore) -> Table:
    """The same seats, for the same game or for another with the deck and house rules that it had last."""
    game = choose(game or table.setup.game, GAMES, "game")
    if game != table.setup.game:
        table = _for_other_game(table, game, settings, decks)
    if last.now.phase == "over" or game != last.now.setup.game:
        table = replace(table, setup=GAMES[game].rematch(last.now.game, table.setup))
    return table
