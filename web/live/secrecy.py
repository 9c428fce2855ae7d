"""A game that can go on keeps its secrets: the suspicions that its help level hid, and the clear replays."""

from referee.match.entries import Sighting
from referee.match.match import Match
from web.live.station import Station


def keeps_secrets(station: Station, match: Match) -> bool:
    """One that is over can go on, by Undo, until its secrets are revealed or the next game is dealt."""
    now = match.now
    if now.phase != "over":
        return True
    if now.revealed or match.number != station.game.match.number or not now.game.guarded:
        return False
    # Also with nothing to hide, as that would be worth knowing too.
    is_filmed = station.table is not None and station.table.layout is not None
    return is_filmed or any(isinstance(it.body, Sighting) for it in match.entries)
