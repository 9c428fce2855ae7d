"""What a start comes back to: the game that was being played, or else the next one at that table."""

from referee.errors import InputError
from referee.match.match import Match
from referee.messages import message
from web.live.rematch import fits, next_table, tonight
from web.live.station import Station
from web.storage.table_file import Table

GAME_LOST = message(
    "data.game-lost", "The game that was being played is damaged and cannot be opened, so this is a new deal."
)


def come_back(station: Station, table: Table) -> None:
    last = station.settings.section("playing")
    match, since = _last_match(station, last.get("game")), str(last.get("since"))
    if match is None or not fits(match, table):
        station.lay_table(table)
    elif tonight(since):
        station.go_on(match, table, since)
        if station.running:
            station.devices.restore(station.settings.section("screens"))
    else:
        station.lay_table(next_table(table, match, None, station.settings, station.decks))
        station.keep_table()


def _last_match(station: Station, number: object) -> Match | None:
    if not isinstance(number, int) or number not in station.log.details:
        return None
    try:
        return Match(station.log, number)
    except InputError:
        station.notices.append(GAME_LOST)
        return None
