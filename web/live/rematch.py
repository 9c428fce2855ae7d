"""From one game to the next: the earlier games, the evening's score, and the rematch."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice

from referee.deck import NO_DECK
from referee.errors import InputError
from referee.files import section
from referee.game import Setup, Zone
from referee.games import GAMES, new_game
from referee.match.log import Log
from referee.match.match import Match
from referee.match.recap import recap
from referee.spelling import choose
from web.live.seating import as_seated
from web.storage.decks import DeckStore
from web.storage.settings import Settings
from web.storage.table_file import Table, deck_named

EVENING = timedelta(hours=12)
CLOCK_SLIP = timedelta(hours=1)
"""A clock that is set back by no more than this is being put right, and the evening goes on."""
MOST_GAMES = 100
"""Of one evening."""


def now() -> datetime:
    return datetime.now().astimezone()


def today() -> str:
    return now().isoformat(timespec="seconds")


def opened(log: Log, number: int) -> Match | None:
    """None where even the set-up is damaged."""
    try:
        return Match(log, number)
    except InputError:
        return None


class Evening:
    """What the earlier games mean for this one."""

    def __init__(self, log: Log, current: int) -> None:
        self.games = [
            match
            for number in islice(_tonights_games(log), MOST_GAMES)
            if number != current and (match := opened(log, number)) and match.now.steps
        ]
        """The newest first."""
        self.wins = Counter(winner for it in self.games if (winner := winner_of(it)))
        """By the players' identities."""
        last = self.games[0].now if self.games else None
        self.look_for = recap(last).to_find if last and last.phase == "over" else 0
        """Cards that vanished in the last game."""


def winner_of(match: Match) -> str | None:
    """That player's identity."""
    winner = match.now.game.winner
    return match.identities.get(winner) if winner and match.now.phase == "over" else None


def _tonights_games(log: Log) -> Iterator[int]:
    """The newest first. One that began well after the next is from before the clock was set back."""
    following = now()
    for number, details in sorted(log.details.items(), reverse=True):
        if (
            not tonight(details.began)
            or (began := datetime.fromisoformat(details.began)) > following + CLOCK_SLIP
        ):
            return
        following = began
        yield number


def tonight(began: str) -> bool:
    try:
        return -CLOCK_SLIP <= now() - datetime.fromisoformat(began) < EVENING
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
        deck_name, deck = deck_named(
            decks.deck_name(_deck_for(game, choices, table)), decks.folder.parent, game
        )
    setup = Setup(game, table.setup.players, None, section(choices.get("house", {}), "house"), deck.counts)
    return replace(table, setup=new_game(setup).setup, deck=deck, deck_name=deck_name)


def _deck_for(game: str, choices: Mapping[str, object], table: Table) -> str:
    """The one that it had last, or else the known deck that is on the table already."""
    on_the_table = table.deck_name in GAMES[game].shop_decks and table.deck.is_known
    return str(choices.get("deck") or (table.deck_name if on_the_table else game))


def remember_choices(table: Table, settings: Settings, decks: DeckStore) -> None:
    choices = {"deck": decks.name_of(table.deck_name), "house": dict(table.setup.house)}
    settings.set("games", settings.section("games") | {table.setup.game: choices})


def next_table(table: Table, last: Match, game: str | None, settings: Settings, decks: DeckStore) -> Table:
    """The same seats, for the same game or for another with the deck and house rules that it had last."""
    game, table = choose(game or table.setup.game, GAMES, "game"), as_seated(table, last.now.game)
    if game != table.setup.game:
        table = _for_other_game(table, game, settings, decks)
    if last.now.phase == "over" or game != last.now.setup.game:
        table = replace(table, setup=GAMES[game].rematch(last.now.game, table.setup))
    return table
