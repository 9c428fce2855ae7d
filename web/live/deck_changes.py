"""Keeps the table in step with a deck that is saved, deleted, or moved behind Mothguard's back."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from referee.deck import Deck, read_deck
from referee.errors import InputError
from referee.files import read_toml
from referee.games import new_game
from referee.messages import message
from referee.shop import IN_THE_BOX
from referee.spelling import fold
from web.live.station import Station
from web.storage import data_folder, table_file
from web.storage.deck_writer import DeckPicture, save_deck
from web.storage.table_file import Table, find_deck, make_table

IN_USE = message("deck.in-use", "A game is being played with this deck. End that game first.")


def save(station: Station, deck: Deck, looks: list[DeckPicture]) -> None:
    """During a game its pictures and its title can change, and its counts cannot."""
    assert deck.folder
    if table := _table_with(station, deck.folder):
        if station.running and deck.counts != table.deck.counts:
            raise InputError(IN_USE)
        _with_deck(table, deck, table.deck_name)
    save_deck(deck, looks)
    if table:
        station.lay_table(_with_deck(table, read_deck(deck.folder), table.deck_name))
        station.keep_table()


def delete(station: Station, folder: Path) -> None:
    """A table that had it gets the game's own deck, as the page has said."""
    table, name = _table_with(station, folder), station.decks.name_of(str(folder))
    if table and station.running:
        raise InputError(IN_USE)
    station.decks.delete(folder)
    last = station.settings.section("games")
    had_it = [game for game, it in last.items() if isinstance(it, dict) and it.get("deck") == name]
    station.settings.set("games", last | {game: last[game] | {"deck": game} for game in had_it})
    if table:
        game = table.setup.game
        station.lay_table(_with_deck(table, read_deck(station.decks.find(game)), game))
        station.keep_table()


def forget_pictures(station: Station, known: str) -> None:
    table = station.table if station.table and station.table.deck_name == known else None
    if table and station.running:
        raise InputError(IN_USE)
    station.decks.forget_pictures(known)
    if table:
        station.lay_table(replace(table, help=station.usual_help))


def _table_with(station: Station, folder: Path) -> Table | None:
    table = station.table
    return replace(table, help=station.usual_help) if table and Path(table.deck_name) == folder else None


def _with_deck(table: Table, deck: Deck, name: str) -> Table:
    """Without its house rules, if they ask for more cards than this deck has."""
    for house in (table.setup.house, {}):
        with suppress(InputError):
            setup = new_game(replace(table.setup, counts=deck.counts, house=house)).setup
            return replace(table, setup=setup, deck=deck, deck_name=name)
    raise InputError(
        message("deck.unfit", "The game on the table cannot be played with these cards. Check the counts.")
    )


def read_saved_table(station: Station) -> Table:
    """It follows a deck whose folder was renamed. If the deck is gone, it says so and keeps the seats."""
    path = station.data / data_folder.TABLE
    contents = read_toml(path, table_file.VERSION)
    name = contents.get("deck")
    if not isinstance(name, str) or "\0" in name or fold(name) in IN_THE_BOX:
        return table_file.read_table(path)
    if (folder := find_deck(name, station.data)).exists():
        return table_file.read_table(path)
    try:
        moved = station.decks.find_editable(folder.name)
    except InputError:
        del contents["deck"]
        table = make_table(contents, station.data)
        station.notices.append(
            message(
                "deck.replaced",
                "The saved table's deck, {x}, is gone, so Mothguard's own stands in. "
                "Set the table up again to pick another.",
                x=folder.name,
            )
        )
        return table
    return make_table(contents | {"deck": str(moved)}, station.data)
