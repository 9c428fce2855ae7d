"""Mothguard on a data folder, started as `serve` starts it, with no server."""

from contextlib import closing, contextmanager

from web.commands.serve import lay_saved_table
from web.http.app import create_app
from web.live.station import Station

PLAYERS = ["Ann", "Bo", "Cas"]


class Run:
    def __init__(self, station):
        self.station, app = station, create_app(station)
        self.client = app.test_client()
        self.client.get(f"/pair/{app.config['PAIRING'].secret}")

    def get(self, path="state"):
        return self.client.get(f"/api/{path}").json

    def post(self, path, **body):
        answer = self.client.post(f"/api/{path}", json=body)
        assert answer.status_code == 200, answer.json
        return answer.json

    def draw(self, times=1):
        state = self.post("start")
        for _ in range(times):
            state = self.post("moves", player=state["turn"], verb="draws")
        return state

    def win(self, player):
        self.draw()
        self.post("moves", player=player, verb="shows", count=0)
        return self.post("confirm")

    def seat(self, *players, **more):
        return self.post("table", players=players or PLAYERS, **more)


@contextmanager
def started(data):
    with closing(Station(data)) as station:
        lay_saved_table(station)
        yield Run(station)
