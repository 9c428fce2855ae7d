"""`mothguard serve`."""

from argparse import Namespace
from contextlib import closing

import platformdirs

from vision.detector import Detector
from vision.source import open_source
from web.server import Server, data_folder
from web.station import Station
from web.table_file import read_table


def run(options: Namespace) -> int:
    data = options.data or platformdirs.user_data_path("mothguard", appauthor=False)
    saved = data / "table.toml"
    table = read_table(options.table or saved) if options.table or saved.exists() else None
    with (
        closing(Server(options.host, options.port)) as server,
        closing(Station(data_folder(data), Detector(options.weights), record=options.record)) as station,
    ):
        if table:
            station.lay_table(table, dealt=options.table is not None)
        station.watch(open_source(options.camera))
        if options.floor_camera:
            station.watch_floor(options.floor_camera)
        server.run(station, open_browser=not options.no_browser)
    return 0
