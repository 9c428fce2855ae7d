"""Just watch, on the laptop's side. It needs no model until a picture comes."""

import json
from contextlib import closing

from tests.support.games import mothguard
from web.http.app import create_app
from web.live import station as station_module
from web.live.station import Station

CAMERA = {
    "size": [640, 480],
    "table": [[0, 0], [600, 0], [600, 400], [0, 400]],
    "seats": {"Ann": [300, 0], "Bo": [300, 400]},
}


def client_of(station):
    app = create_app(station)
    client = app.test_client()
    client.get(f"/pair/{app.config['PAIRING'].secret}")
    return client


def test_the_app_needs_no_server_and_no_model(tmp_path, monkeypatch):
    monkeypatch.setattr(station_module, "WEIGHTS", tmp_path / "missing.onnx")
    with closing(Station(tmp_path)) as station:
        client = client_of(station)
        assert client.get("/").status_code == 200
        assert client.get("/api/state").json["phase"] == "setup"
        assert client.get("/api/pairing").json["url"].startswith("http://localhost/pair/")


def test_its_table_has_no_deck_and_no_piles(station):
    client, table = client_of(station), {"game": "watch", "players": ["Ann", "Bo"]}
    with_extras = table | {"deck": "gone", "camera": CAMERA | {"discard": [9000, 0]}}
    for values in (table | {"camera": CAMERA}, with_extras):
        described = client.post("/api/table", json=values).json["table"]
        assert set(described["camera"]) == set(CAMERA)
        assert station.table.layout.discard.tolist() == station.table.layout.draw.tolist() == [300, 200]
    assert "Set the table up again" in client.post("/api/games", json={"game": "mbogo"}).json["error"]


def test_without_a_camera_it_changes_to_another_game_and_back(station):
    client = client_of(station)
    client.post("/api/table", json={"game": "watch", "players": ["Ann", "Bo"]})
    assert client.post("/api/games", json={"game": "mbogo"}).json["hands"] == {"Ann": 8, "Bo": 8}
    assert client.post("/api/games", json={"game": "watch"}).json["catches"] == {"Ann": 0, "Bo": 0}


def test_a_real_video_is_reviewed_to_its_end_with_no_alert(shared):
    video = shared / "data/real/blackjack.mp4"
    done = mothguard("review", video, "--table", video.with_suffix(".toml"), "--json")
    assert done.returncode == 0, done.stderr
    assert [json.loads(line)["event"] for line in done.stdout.splitlines()] == ["start"]
