"""Strangers get nothing, other sites cannot drive it, and it tells nobody its secret."""

import io
import logging
import os
import re
import subprocess
import sys
from contextlib import closing

from PIL import Image

from tests.support.games import cheat
from tests.support.helpers import paired, see
from web.http.routes import limits
from web.http.server import Server
from web.live.station import Station


def every_route(server):
    rules = list(server.app.url_map.iter_rules())
    assert len(rules) > 40
    for rule in rules:
        path = re.sub("<[^>]*>", "1", re.sub(r"<any\((\w+)[^>]*>", r"\1", rule.rule))
        yield "POST" if "POST" in rule.methods else "GET", path


def test_no_route_answers_without_pairing(server, tablet):
    for cookie in (None, "guess", "é.x", f"{server.pairing.secret[:-1]}.x"):
        stranger = server.app.test_client()
        if cookie:
            stranger.set_cookie("mothguard-80", cookie)
        for method, path in every_route(server):
            answer = stranger.open(path, method=method, json={})
            assert (answer.status_code, "not paired" in answer.text) == (403, True)


def test_another_site_cannot_drive_it_even_with_the_cookie(server, station, tablet):
    before = station.revision
    for method, path in every_route(server):
        rebound = server.app.test_client()
        rebound.set_cookie("mothguard-80", f"{server.pairing.secret}.x", domain="rebound.example")
        assert (
            rebound.open(path, base_url="http://rebound.example", method=method, json={}).status_code == 403
        )
        if method == "POST":
            assert tablet.post(path, json={}, headers={"Origin": "http://other.example"}).status_code == 403
            for form in ("text/plain", "application/x-www-form-urlencoded", "multipart/form-data"):
                assert tablet.post(path, data="{}", content_type=form).status_code == 415
    assert station.revision == before and not server.quitting.is_set()


def test_every_answer_has_the_strict_policy_and_only_the_pairing_routes_the_secret(server, tablet):
    for path in (path for method, path in every_route(server) if method == "GET"):
        answer = tablet.get(path)
        assert answer.headers["Content-Security-Policy"].startswith("default-src 'self';")
        assert "unsafe" not in answer.headers["Content-Security-Policy"]
        assert (server.pairing.secret.encode() in answer.data) == (path == "/api/pairing")


def test_a_fault_in_a_route_is_logged_without_the_secret(server, caplog):
    server.app.view_functions["pairing.pair"] = lambda secret: 1 / 0
    with caplog.at_level(logging.DEBUG):
        answer = server.app.test_client().get(f"/pair/{server.pairing.secret}")
    assert answer.status_code == 500 and "ZeroDivisionError" in caplog.text
    assert server.pairing.secret not in caplog.text + answer.text


def test_pairing_survives_a_restart_until_it_is_revoked(server, station, tablet, detector):
    other, old = paired(server), server.pairing.secret
    with closing(Server("127.0.0.1", 0)) as again, closing(Station(station.data, detector)) as restarted:
        again.start(restarted)
        assert again.pairing.secret == old
    assert os.name == "nt" or (station.data / "settings.json").stat().st_mode & 0o077 == 0
    assert tablet.post("/api/unpair", json={}).status_code == 200
    assert [it.get("/api/state").status_code for it in (tablet, other)] == [200, 403]
    assert other.get(f"/pair/{old}").status_code == 403


def test_a_scoreboard_gets_no_suspicion_and_gives_no_verdict(server, station, tablet):
    scoreboard = paired(server)
    see(station, cheat(0, "West"))
    (alert,) = tablet.get("/api/state").json["alerts"]
    assert scoreboard.get("/api/state").json["alerts"] == []
    assert [it.get(f"/api/pictures/{alert['id']}.jpg").status_code for it in (tablet, scoreboard)] == [
        200,
        404,
    ]
    for path, body in ((f"alerts/{alert['id']}", {"answer": "caught"}), ("accuse", {"player": "West"})):
        assert "scoreboard" in scoreboard.post(f"/api/{path}", json=body).json["error"]
    assert tablet.get("/api/state").json["alerts"] == [alert]


def test_uploads_past_their_limits_are_refused(tablet):
    tablet.post("/api/cameras", json={"id": "phone"})
    huge = io.BytesIO()
    Image.new("L", (9500, 9500)).save(huge, "JPEG")
    for path, data, status, cause in (
        ("frames", b"x" * 4_000_001, 413, "over 4 MB"),
        ("frames", huge.getvalue(), 400, "sides of 100 to 4096"),
        ("frames", b"no picture", 400, "JPEG"),
        ("lesson/photos", b"x" * 40_000_001, 413, "over 40 MB"),
        ("lesson/photos", huge.getvalue(), 400, "80 megapixels"),
        ("lesson/photos", b"no picture", 400, "not a picture"),
    ):
        answer = tablet.post(f"/api/{path}", data=data, content_type="image/jpeg")
        assert (answer.status_code, cause in answer.json["error"]) == (status, True)
    for body, status in (("[" * 9000, 400), (" " * 20_001, 413)):
        assert tablet.post("/api/moves", data=body, content_type="application/json").status_code == status


def test_a_flood_of_requests_is_refused(server, monkeypatch):
    monkeypatch.setattr(limits, "BURST", 20)
    monkeypatch.setattr(limits, "RATE", 0.001)
    stranger = server.app.test_client()
    assert [stranger.get("/").status_code for _ in range(25)] == [403] * 20 + [429] * 5


def test_a_whole_game_opens_no_outside_connection_and_needs_no_torch(tmp_path):
    lines = subprocess.check_output(
        [sys.executable, "-m", "tests.support.offline_game", tmp_path], text=True
    ).splitlines()
    others = [line for line in lines if not re.match(r"reaches (\(')?127\.0\.0\.1\b", line)]
    assert others[-4:] == ["winner True", "moves True", "cheats True", "torch False"]
    assert set(others[:-4]) == {"socket 127.0.0.1 ()"}
