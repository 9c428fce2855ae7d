"""A table names each seat after who had it at the deal, and players can change seats during a game."""

from collections.abc import Mapping
from dataclasses import replace

from referee.game import Game
from web.storage.table_file import Table


def has_swaps(game: Game) -> bool:
    return game.players != game.setup.players


def as_seated(table: Table, game: Game) -> Table:
    """For the game after this one: each seat gets the name of whoever sits there now."""
    return _renamed(table, {it: game.seat_of(it) for it in game.players}) if has_swaps(game) else table


def as_dealt(table: Table, game: Game) -> Table:
    """For going on with `game`, with everyone staying where `table` has them."""
    return _renamed(table, {it: game.sits_at(it) for it in game.setup.players}) if has_swaps(game) else table


def _renamed(table: Table, was: Mapping[str, str]) -> Table:
    """`was` has each seat's new name, clockwise, and its old one."""
    if layout := table.layout:
        layout = replace(layout, seats={new: layout.seats[old] for new, old in was.items()})
    return replace(table, setup=replace(table.setup, players=tuple(was)), layout=layout)
