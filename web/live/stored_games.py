"""Getting games out of the log: to delete one, or to save by hand what the disk would not take."""

from referee.match.match import Match
from web.live.rematch import Evening
from web.live.station import Station
from web.storage.recordings import delete_recordings


def delete_game(station: Station, number: int) -> None:
    """With its pictures, replays and recordings."""
    station.log.setup(number)
    if number == station.game.match.number:
        station.deal_again()
    # The files go first, which on a full disk makes room for the log's own work.
    for entry in station.log.entry_numbers(number):
        station.replays.delete(entry)
    delete_recordings(station.data, number)
    with station.changing():
        station.log.delete(number)
        station.game.evening = Evening(station.log, station.game.match.number)


def unsaved_games(station: Station) -> list[str]:
    """As game text: those with moves that even now cannot be saved."""
    with station.reading():
        station.log.save()
        return [Match(station.log, game).export() for game in sorted({it for it, _ in station.log.unsaved})]
