"""Whatever goes wrong on the laptop, the page says so, and the game goes on by taps."""

import http.client
import itertools
import json
import os
import random
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from referee.errors import NewerFormat
from tests.support.flat_games import demo_table
from tests.support.games import cheat, mothguard
from tests.support.helpers import PICTURE, see, serving, table_without_camera
from vision.sources.open_source import Frame
from web.live import health
from web.live.station import Station
from web.storage.settings import Settings
from web.storage.table_file import write_table

STORED = Path(__file__).parents[1] / "stored"
KILLS = int(os.environ.get("KILLS", 4))
PLAYERS = ["Ann", "Bo", "Cas"]


class Tablet:
    """Over a real connection."""

    def __init__(self, url):
        self._address = urlsplit(url)
        self._cookie = ""
        self._cookie = self.request("GET", self._address.path)[0].getheader("Set-Cookie").split(";")[0]

    def request(self, method, path, body=None, **headers):
        with closing(http.client.HTTPConnection(self._address.netloc, timeout=20)) as connection:
            connection.request(
                method, path, body, {"Cookie": self._cookie, "Content-Type": "application/json"} | headers
            )
            answer = connection.getresponse()
            return answer, answer.read()

    def get(self, path):
        return json.loads(self.request("GET", f"/api/{path}")[1])

    def post(self, path, headers=(), **body):
        return json.loads(self.request("POST", f"/api/{path}", json.dumps(body), **dict(headers))[1])


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def plays_on(tablet):
    """What the page warns of, once a move has been taken."""
    if tablet.get("state")["phase"] == "setup":
        tablet.post("table", players=PLAYERS)
    state = tablet.post("moves", player=tablet.post("start")["turn"], verb="draws")
    assert len(state["moves"]) == 1
    return " ".join(state["warnings"])


def test_after_a_kill_at_any_moment_every_move_that_was_shown_is_back(tmp_path):
    write_table(table_without_camera("moths", PLAYERS), tmp_path / "table.toml")
    rng, shown, earlier = random.Random(0), [], 0
    for kill in range(KILLS + 1):
        with serving("--data", tmp_path) as (url, process):
            tablet = Tablet(url)
            if shown:
                state = tablet.get("state")
                kept = tablet.get("moves")[earlier : earlier + len(shown)]
                assert (state["phase"], kept) == ("playing", shown)
            if kill % 10 == 9:
                tablet.post("games")
            state = tablet.post("moves", player=tablet.post("start")["turn"], verb="draws")
            assert state["warnings"] == []
            threading.Timer(rng.uniform(0, 0.3), process.kill).start()
            with suppress(OSError, http.client.HTTPException):
                while True:
                    shown, earlier = state["moves"], state["earlier_moves"]
                    state = tablet.post("moves", player=state["turn"], verb="draws")
            process.wait()


def test_a_given_table_begins_at_once_where_there_is_no_camera(tmp_path):
    write_table(demo_table(), tmp_path / "given.toml")
    Settings(tmp_path, []).set("camera", "none")
    with serving("--table", tmp_path / "given.toml", "--data", tmp_path) as (url, _):
        assert Tablet(url).get("state")["phase"] == "playing"


def test_a_second_instance_and_a_folder_that_cannot_be_made_play_without_keeping(tmp_path):
    with serving("--data", tmp_path) as (url, _):
        first = Tablet(url)
        assert plays_on(first) == ""
        with serving("--data", tmp_path) as (url, _):
            assert "Another Mothguard" in plays_on(Tablet(url))
        assert first.get("games") == []
    with serving("--data", tmp_path / "table.toml" / "inside") as (url, _):
        assert "cannot be written to" in plays_on(Tablet(url))


def test_damaged_files_are_set_aside_and_named(tmp_path):
    for name in ("games.sqlite", "settings.json", "table.toml"):
        (tmp_path / name).write_bytes(b"\xff[ garbage" * 500)
    with serving("--data", tmp_path) as (url, _):
        tablet = Tablet(url)
        assert "The saved table cannot be used" in str(tablet.get("state")["warnings"])
        warnings = plays_on(tablet)
    for name in ("games.sqlite", "settings.json"):
        (aside,) = tmp_path.glob(f"damaged-*-{name}")
        assert aside.name in warnings and aside.read_bytes().startswith(b"\xff[")


def test_newer_files_are_refused_and_left_alone(tmp_path):
    sqlite3.connect(tmp_path / "new.sqlite").execute("PRAGMA user_version = 2").connection.close()
    newer = {
        "games.sqlite": (tmp_path / "new.sqlite").read_bytes(),
        "settings.json": b'{"version": 2}',
        "table.toml": b"version = 2",
    }
    for name, contents in newer.items():
        (folder := tmp_path / name).mkdir()
        (folder / name).write_bytes(contents)
        done = mothguard("serve", "--data", folder, "--host", "127.0.0.1", "--port", 0, "--no-browser")
        assert (done.returncode, "newer Mothguard" in done.stderr, (folder / name).read_bytes()) == (
            1,
            True,
            contents,
        )


def test_a_data_folder_of_version_1_opens_whole(tmp_path):
    for name in ("settings.json", "table.toml"):
        (tmp_path / name).write_bytes((STORED / name.replace(".", "-1.")).read_bytes())
    sqlite3.connect(tmp_path / "games.sqlite").executescript(
        (STORED / "games-1-mbogo.sql").read_text()
    ).connection.close()
    with serving("--data", tmp_path) as (url, _):
        tablet = Tablet(url)
        state = tablet.post("games/1/resume")
        assert not url.endswith(json.loads((STORED / "settings-1.json").read_text())["secret"])
        assert (state["camera"]["table"], state["table"]["house"], state["warnings"]) == (
            "none",
            {"retire_mbogo": True},
            [],
        )
        assert (state["herds"], state["paused"], len(state["moves"])) == (
            [{"owner": "Zoë", "animal": "lion", "size": 4}],
            True,
            5,
        )
        assert [task["done"] for task in state["checklist"]["tasks"]] == [True, False, False]
        assert tablet.post("games", game="moths")["table"]["house"] == {"deal": 7}
    (tmp_path / "settings.json").write_text('{"version": 2}')
    with pytest.raises(NewerFormat):
        Settings(tmp_path, [])


def test_a_log_that_turns_read_only_keeps_the_moves_until_it_can_be_written(station, server):
    station.log._db.execute("PRAGMA query_only = ON")
    assert "cannot be saved yet" in plays_on(Tablet(server.url))
    station.log._db.execute("PRAGMA query_only = OFF")
    until(lambda: not station.warnings)
    with station.reading():
        assert len(station.log.games()) == 1


class Camera:
    trouble = granted = None

    def __init__(self, count):
        self.frames = lambda: (Frame(index / 10, PICTURE) for index in range(count))
        self.close = lambda: None


def test_a_fault_in_vision_and_a_slow_machine_are_said(station, server, monkeypatch):
    station.lay_table(demo_table())
    monkeypatch.setattr(station.view.eyes, "update", lambda frame: 1 / 0)
    station.watch(Camera(60))
    tablet = Tablet(server.url)
    until(lambda: "Something went wrong" in str(tablet.get("state")["camera"]["trouble"]))
    until(lambda: not station.camera_thread._thread.is_alive())
    assert plays_on(tablet) == ""
    station.camera_thread._spent.extend([0.2] * 50)
    assert station.camera_thread.looks_a_second == pytest.approx(5)
    assert "This computer is slow" in str(tablet.get("state")["warnings"])


def test_a_sleep_is_said(station, server, monkeypatch):
    tablet = Tablet(server.url)
    plays_on(tablet)
    hours = itertools.count(time.time(), 3600)
    monkeypatch.setattr(health, "time", SimpleNamespace(time=lambda: next(hours), monotonic=time.monotonic))
    until(lambda: "was asleep" in str(tablet.get("state")["warnings"]))


def test_two_guards_or_one_tap_sent_twice_give_one_verdict(station, server):
    station.lay_table(demo_table())
    tablet = Tablet(server.url)
    tablet.post("start", starter="3")
    see(station, cheat(0, "West"))
    (alert,) = tablet.get("state")["alerts"]
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: tablet.post(f"alerts/{alert['id']}", answer="caught"), range(8)))
        taps = list(
            pool.map(
                lambda _: tablet.post("moves", {"Idempotency-Key": "one"}, player="East", verb="draws"),
                range(8),
            )
        )
    assert sum("error" not in it for it in answers) == 1 and all(it == taps[0] for it in taps)
    assert [move["verb"] for move in tablet.get("state")["moves"]] == ["caught", "draws"]


def test_ten_tablets_and_two_hundred_pages_leave_no_thread_behind(station, server):
    station.lay_table(demo_table())
    tablets = [Tablet(server.url) for _ in range(10)]
    revision, threads = tablets[0].post("start", starter="3")["revision"], set(threading.enumerate())
    for _ in range(200):
        # A page that is closed leaves its wait for news behind.
        page = Tablet(server.url)
        with closing(http.client.HTTPConnection(page._address.netloc)) as connection:
            connection.request(
                "GET", f"/api/state?after={station.revision}", headers={"Cookie": page._cookie}
            )
    with ThreadPoolExecutor(10) as pool:
        tablets[0].post("moves", player="East", verb="draws")
        states = list(pool.map(lambda it: it.get(f"state?after={revision}"), tablets))
    assert [len(state["moves"]) for state in states] == [1] * 10
    until(lambda: not server._plain._serving[0].server_state.tasks)
    until(lambda: all(it.name.startswith("WSGI") for it in set(threading.enumerate()) - threads))


def test_while_paused_nothing_is_recorded(tmp_path, detector):
    with closing(Station(tmp_path, detector, record=True)) as station:
        station.lay_table(demo_table())
        station.see(Frame(0, PICTURE))
        for command, recording in (("start", True), ("pause", False)):
            with station.changing():
                getattr(station.umpire.match, command)()
            assert (station.recording, station.recorder.writer is not None) == (recording, recording)
