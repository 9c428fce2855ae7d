"""Keeps what can be kept of a game whose log has a bad byte."""

from contextlib import suppress

from referee.game import Game, Move, Setup
from referee.match.entries import Asked, Corrected, Entry, Moved, Renamed
from referee.match.history import History
from referee.match.log import DAMAGE
from referee.rules.game_text import write_move
from referee.rules.registry import new_game


def salvaged(setup: Setup, entries: list[Entry]) -> History:
    """Replays `entries`, after removing from that list those that make no sense. The log stays as it is."""
    game = new_game(setup)
    names = [*game.players, game.setup.guard]
    names += [name for it in entries if isinstance(it.body, Renamed) for name in it.body.new]
    entries[:] = [it for it in entries if all(_has_known_names(move, game, names) for move in _moves(it))]
    with suppress(*DAMAGE):
        return History(setup, entries)
    sound: list[Entry] = []
    for entry in entries:
        with suppress(*DAMAGE):
            History(setup, [*sound, entry])
            sound.append(entry)
    entries[:] = sound
    return History(setup, entries)


def _moves(entry: Entry) -> list[Move]:
    if isinstance(entry.body, Asked):
        return [it.move for it in entry.body.choices if it.move]
    return [entry.body.move] if isinstance(entry.body, Moved | Corrected) else []


def _has_known_names(move: Move, game: Game, names: list[str | None]) -> bool:
    try:
        write_move(move, type(game))
        return (
            move.player in names
            and move.owner in (None, *names)
            and (move.card is None or game.card(move.card) == move.card)
            and isinstance(move.count, int | None)
        )
    except DAMAGE:
        return False
