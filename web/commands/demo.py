"""`mothguard demo`."""

import tempfile
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from models import DEMOS
from referee.messages import message
from vision.networks.detector import Detector
from web.commands.demo_camera import DemoCamera
from web.http.server import Server
from web.live.station import Station
from web.storage import data_folder
from web.storage.table_file import read_table

WHAT_TO_DO = {
    "moths": message(
        "demo.guard",
        "This is a demo with rendered people, and you are the guard. Keep an eye on East: when the alert "
        "comes, look at the replay and tap Caught.",
    ),
    "mbogo": message(
        "demo.rows",
        "This is a demo with rendered people. Watch the herds appear, and answer the foul when it comes.",
    ),
}


def run(options: Namespace) -> int:
    with (
        # A made-up game does not belong among the family's own.
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        closing(Server(options.host, options.port, options.plain_http, options.certificate)) as server,
        data_folder.claimed(options.data or Path(scratch)) as (data, notices),
        closing(DemoCamera(options.game)) as camera,
        closing(Station(data, Detector(options.weights, options.device), camera.show)) as station,
    ):
        station.notices += [*notices, WHAT_TO_DO[options.game]]
        station.passes_roles = False
        station.lay_table(read_table(DEMOS / f"{options.game}.toml"), dealt=True)
        station.watch(camera)
        server.run(station, open_browser=not options.no_browser)
    return 0
