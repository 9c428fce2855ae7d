"""`mothguard demo`."""

import tempfile
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from models import DECKS
from referee.deck import read_deck
from vision.networks.detector import Detector
from web.commands.demo_camera import DemoCamera, demo_game
from web.http.server import Server
from web.live.station import Station
from web.storage import data_folder
from web.storage.table_file import Table


def demo_table(name: str = "moths") -> Table:
    game = demo_game(name)
    return Table(game.setup, name, read_deck(DECKS / name), game.stage.layout)


def run(options: Namespace) -> int:
    with (
        # A made-up game does not belong among the family's own.
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        closing(Server(options.host, options.port)) as server,
        data_folder.claimed(options.data or Path(scratch)) as (data, notices),
        closing(DemoCamera()) as camera,
        closing(Station(data, Detector(options.weights, options.device), camera.show)) as station,
    ):
        station.notices += notices
        station.passes_roles = False
        station.lay_table(demo_table(options.game), dealt=True)
        station.watch(camera)
        server.run(station, open_browser=not options.no_browser)
    return 0
