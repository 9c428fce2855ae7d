"""`mothguard demo`."""

import tempfile
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from models import DECKS
from models.synthetic.acted_game import SETUP, STAGE
from referee.deck import read_deck
from vision.detector import Detector
from web.demo_camera import DemoCamera
from web.server import Server, data_folder
from web.station import Station
from web.table_file import Table


def demo_table() -> Table:
    return Table(SETUP, "moths", read_deck(DECKS / "moths"), STAGE.layout)


def run(options: Namespace) -> int:
    with (
        # A made-up game does not belong among the family's own.
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        closing(Server(options.host, options.port)) as server,
        closing(DemoCamera()) as camera,
        closing(
            Station(data_folder(options.data or Path(scratch)), Detector(options.weights), camera.show)
        ) as station,
    ):
        station.lay_table(demo_table(), dealt=True)
        station.watch(camera)
        server.run(station, open_browser=not options.no_browser)
    return 0
