"""Referees the demo in a process of its own, and prints every connection that it makes."""

import sys
from contextlib import closing
from pathlib import Path

import psutil

from models import WEIGHTS
from tests.support.flat_games import demo_game, demo_table
from tests.support.helpers import paired
from vision.networks.detector import Detector
from web.http.server import Server
from web.live.station import Station


def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        print("reaches", arguments[1] if event in ("socket.connect", "socket.sendto") else arguments[0])


sys.addaudithook(watch)
with (
    closing(Server("127.0.0.1", 0)) as server,
    closing(Station(Path(sys.argv[1]), Detector(WEIGHTS))) as station,
):
    station.lay_table(demo_table(), dealt=True)
    server.start(station)
    tablet, game = paired(server), demo_game("moths")
    for frame in game.frames():
        station.see(frame)
        tablet.get("/api/state")
        # The hook hears Python alone, and this sees what the libraries' own code opens.
        for connection in psutil.Process().net_connections() if round(frame.t * 10) % 10 == 0 else ():
            print("socket", connection.laddr.ip, connection.raddr)
    print("winner", station.umpire.match.now.game.winner == game.game.winner is not None)
    said = [(it.move.player, it.move.card) for it in station.umpire.match.now.steps]
    print(
        "moves",
        said == [(it["player"], it.get("card")) for it in game.truth if it["event"] in ("play", "draw")],
    )
    print(
        "cheats",
        [it.player for it in station.umpire.match.now.suspicions]
        == [it["player"] for it in game.truth if it["event"] == "cheat"],
    )
    print("torch", "torch" in sys.modules)
