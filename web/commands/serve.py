"""`mothguard serve`."""

from argparse import Namespace
from contextlib import closing

from referee.errors import InputError, NewerFormat
from referee.messages import joined, message
from vision.networks.detector import Detector
from web.http.server import Server
from web.live.cameras import NONE
from web.live.deck_changes import read_saved_table
from web.live.restart import come_back
from web.live.station import Station
from web.storage import data_folder
from web.storage.table_file import deck_named, read_table


def run(options: Namespace) -> int:
    table = read_table(options.table) if options.table else None
    decks = [deck_named(name)[1] for name in options.deck]
    with (
        closing(Server(options.host, options.port, options.plain_http, options.certificate)) as server,
        data_folder.claimed(options.data or data_folder.usual_folder()) as (data, notices),
        closing(Station(data, Detector(options.weights, options.device), record=options.record)) as station,
    ):
        station.notices += notices
        # The known decks have no folder, and are always on offer.
        for folder in filter(None, (deck.folder for deck in decks)):
            station.decks.add(folder)
        if table:
            station.lay_table(table, dealt=True)
        else:
            lay_saved_table(station)
        station.cameras.begin(options.camera, options.floor_camera, waits=table is None)
        if table and station.cameras.chosen["table"] == NONE and station.phase == "dealing":
            # No camera will see the deal end.
            with station.changing():
                station.umpire.match.start()
        server.run(station, open_browser=not options.no_browser)
    return 0


def lay_saved_table(station: Station) -> None:
    if not (station.data / data_folder.TABLE).exists():
        return
    try:
        table = read_saved_table(station)
        station.saved_table.in_use = True
        come_back(station, table)
    except NewerFormat:
        raise
    except InputError as error:
        station.notices.append(
            joined(
                message("data.bad-table", "The saved table cannot be used, so set it up again."), str(error)
            )
        )
