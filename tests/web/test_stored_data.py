"""A damaged data folder, and a disk that is really full."""

import os
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from referee.errors import InputError
from referee.files import read_text
from referee.game import Move
from referee.rules.game_text import read_game
from tests.support.flat_games import demo_table
from tests.support.games import started_match
from tests.support.helpers import PICTURE, paired, table_without_camera, tap
from tests.support.live_sources import until
from vision.sources.open_source import Frame, Recording
from web.http.server import Server
from web.live.station import Station
from web.storage import data_folder, recordings
from web.storage.table_file import read_table

PLAYERS = ["Ann", "Bo", "Cas"]
posix = pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")


@contextmanager
def laptop(folder):
    """One run of Mothguard, with a paired tablet."""
    with (
        data_folder.claimed(folder) as (data, notices),
        closing(Station(data)) as station,
        closing(Server("127.0.0.1", 0)) as server,
    ):
        station.notices += notices
        station.lay_table(table_without_camera("moths", PLAYERS))
        server.start(station)
        yield station, server, paired(server)


def play(tablet, moves=2):
    state = tablet.post("/api/start", json={"starter": "3"}).json
    for _ in range(moves):
        state = tablet.post("/api/moves", json={"player": state["turn"], "verb": "draws"}).json
    return state


@pytest.mark.parametrize(
    ("lose", "says"),
    [
        (lambda log: log.write_bytes(b"garbage" * 999), "was damaged"),
        (lambda log: log.write_bytes(log.read_bytes()[:5000]), "was damaged"),
        (lambda log: log.write_bytes(b""), "games.sqlite in the data folder was empty"),
        (Path.unlink, ""),
    ],
    ids=["garbled", "cut off", "emptied", "removed"],
)
def test_a_new_log_never_takes_the_old_ones_footage_for_its_own(tmp_path, lose, says):
    with laptop(tmp_path) as (_, _, tablet):
        assert play(tablet)["game"] == 1
    old = [tmp_path / "recordings/2026-01-01-190000-game-1/video.mp4"]
    old += [tmp_path / f"replays/alert{number:+}.mp4" for number in range(-2, 20) if number]
    for path in old:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"the old game")
    lose(tmp_path / "games.sqlite")
    with laptop(tmp_path) as (_, _, tablet):
        state = play(tablet)
        assert says in " ".join(state["warnings"]) and bool(says) == bool(state["warnings"])
        (alert,) = tablet.post("/api/accuse", json={"player": "Bo"}).json["alerts"]
        assert tablet.get(f"/api/replays/{alert['id']}.mp4").status_code == 404
        assert tablet.post(f"/api/games/{state['game']}/delete", json={}).status_code == 200
    assert all(path.exists() for path in old)


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=3m", "tmpfs", tmp_path]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the right to mount a small disk")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def fill(disk):
    with suppress(OSError), open(disk / "films", "ab", buffering=0) as films:
        while films.write(bytes(4096)):
            pass
    assert shutil.disk_usage(disk).free == 0


def test_unpairing_on_a_full_disk_outlasts_a_restart(small_disk):
    with laptop(small_disk / "data") as (station, server, tablet):
        station.settings.set("camera", "phone")
        revoked = server.pairing.secret
        fill(small_disk)
        assert tablet.post("/api/unpair", json={}).status_code == 200
    for _ in ("still full", "with room"):
        with laptop(small_disk / "data") as (station, server, _):
            assert server.app.test_client().get(f"/pair/{revoked}").status_code == 403
            assert station.settings.text("camera") == "phone"
        (small_disk / "films").unlink(missing_ok=True)
    assert [it.name for it in small_disk.glob("data/settings*")] == ["settings.json"]


def test_unpairing_that_cannot_last_says_so(tmp_path):
    with laptop(tmp_path), laptop(tmp_path) as (_, server, tablet):
        other = paired(server)
        assert "only until Mothguard stops" in tablet.post("/api/unpair", json={}).json["error"]
        assert [it.get("/api/state").status_code for it in (tablet, other)] == [200, 403]


def test_on_a_full_disk_deleting_a_game_makes_room_for_this_one(small_disk):
    with laptop(small_disk / "data") as (station, _, tablet):
        with station.changing():
            old = started_match(station.log)
            for _ in range(20):
                old.see(Move(old.now.game.turn, "draws"), 0, False, os.urandom(50_000))
        fill(small_disk)
        state = play(tablet)
        assert "cannot be saved yet" in state["warnings"][0]
        assert tablet.post(f"/api/games/{old.number}/delete", json={}).status_code == 200
        assert shutil.disk_usage(small_disk).free > 900_000
        until(lambda: not tablet.get("/api/state").json["warnings"])
    with laptop(small_disk / "data") as (_, _, tablet):
        assert [(it["game"], it["moves"]) for it in tablet.get("/api/games").json] == [(state["game"], 2)]


def test_quitting_with_unsaved_moves_asks_first_and_prints_them(small_disk, page, capsys):
    with laptop(small_disk / "data") as (station, server, tablet):
        fill(small_disk)
        play(tablet)
        page.goto(server.url)
        tap(page, "Menu", "Quit")
        expect(page.locator("dialog")).to_contain_text("The last moves are not saved")
        with closing(Server("127.0.0.1", 0)) as quitting:
            quitting.quitting.set()
            quitting.run(station, open_browser=False)
    said, text = capsys.readouterr().err.split("\n\n", 1)
    assert "could not be saved" in said and len(read_game(text).moves) == 2


def test_no_bad_byte_in_an_entry_hides_its_game_or_breaks_a_route(station, tablet):
    for player in ("East", "South", "West"):
        tablet.post("/api/moves", json={"player": player, "verb": "plays", "card": "4"})
    tablet.post("/api/undo", json={})
    tablet.post("/api/games", json={})

    def write(entry, body):
        with station.reading(), station.log._db as database:
            database.execute("UPDATE entries SET body = CAST(? AS TEXT) WHERE id = ?", (body, entry))

    with station.reading():
        rows = station.log._rows("SELECT id, kind, CAST(body AS BLOB) FROM entries WHERE game = 1")
    for entry, kind, whole in rows:
        for at in range(len(whole)):
            write(entry, whole[:at] + (b"\xff", b"x", b"7")[at % 3] + whole[at + 1 :])
            (listed,) = tablet.get("/api/games").json
            text = tablet.get("/api/games/1.txt").text
            assert len(read_game(text).moves) == listed["moves"] >= 1, (kind, at)
            assert ("damaged" in text) == listed["damaged"] and (listed["damaged"] or listed["moves"] == 2)
            assert tablet.get("/api/games/1/recap").status_code == 200
        write(entry, whole)
    write(rows[-2][0], b"{\xff")
    assert len(tablet.post("/api/games/1/resume", json={}).json["moves"]) == 2
    assert tablet.post("/api/games/1/delete", json={}).status_code == 200
    assert tablet.get("/api/games").json == []


def test_the_page_marks_damaged_games_and_deletes_one_that_cannot_be_opened(tmp_path, page):
    with laptop(tmp_path) as (_, _, tablet):
        for _ in range(2):
            play(tablet)
            tablet.post("/api/games", json={})
    with closing(sqlite3.connect(tmp_path / "games.sqlite")) as database, database:
        database.execute("UPDATE games SET setup = replace(setup, 'players', 'pl@yers') WHERE id = 1")
        database.execute("DELETE FROM details WHERE game = 1")  # or the copy would stand in
        database.execute(
            "UPDATE entries SET body = '{' WHERE id = (SELECT max(id) FROM entries WHERE game = 2)"
        )
    with laptop(tmp_path) as (_, server, tablet):
        assert "Game 1 is damaged" in tablet.get("/api/games/1.txt").json["error"]
        page.goto(server.url)
        tap(page, "Menu", "Earlier games")
        expect(page.locator(".games li")).to_contain_text(["a move may be missing", "cannot be opened"])
        tap(page, "Delete", "Delete")
        expect(page.locator(".games li")).to_have_count(1)


def test_garbage_in_the_lock_does_no_harm(tmp_path):
    (tmp_path / "in-use.lock").write_bytes(b"\xff garbage" * 500)
    with data_folder.claimed(tmp_path) as claim:
        assert claim == (tmp_path, [])


@posix
@pytest.mark.parametrize(("mode", "then"), [(0o755, 0o700), (0o770, 0o700), (0o1777, 0o1777)])
def test_an_existing_data_folder_is_closed_to_others_unless_it_is_everyones(tmp_path, mode, then):
    tmp_path.chmod(mode)
    with data_folder.claimed(tmp_path) as (folder, warnings):
        assert (folder, folder.stat().st_mode & 0o7777) == (tmp_path, then)
        assert ["Other users" in it for it in warnings] == [True] * (then != 0o700)


@pytest.fixture
def recording(tmp_path, detector, monkeypatch):
    """A game that is being recorded, of which the camera has given one frame. The wall clock stands."""
    now = recordings.datetime.now()
    monkeypatch.setattr(recordings, "datetime", SimpleNamespace(now=lambda: now))
    with closing(Station(tmp_path, detector, record=True)) as station:
        station.lay_table(demo_table())
        station.see(Frame(0, PICTURE))
        with station.changing():
            station.umpire.match.start()
        yield station


def test_resuming_twice_within_a_second_goes_on_recording(recording, tmp_path):
    match = recording.umpire.match
    for command in [match.pause, lambda: match.go_on(None)] * 2:
        with recording.changing():
            command()
    recording.recorder.close()
    assert recording.recorder.trouble is None
    assert [bool(list(Recording(it).frames())) for it in tmp_path.glob("recordings/*/video.mp4")] == [
        True
    ] * 3


def test_a_kill_costs_a_recording_its_last_frame_at_most(recording, tmp_path):
    def left_by_a_kill():
        with suppress(StopIteration, InputError):
            copy = shutil.copy(next(tmp_path.glob("recordings/*/video.mp4")), tmp_path)
            return [round(frame.t, 1) for frame in Recording(Path(copy)).frames()]

    until(lambda: left_by_a_kill() == [0])
    for t in (0.1, 0.5, 0.6, 1.3):
        recording.recorder.film(recordings.VIDEO, Frame(t, PICTURE))
    until(lambda: left_by_a_kill() == [0, 0.1, 0.5, 0.6])


@pytest.mark.parametrize("twin", ["O\u2019Neil", "o\u02bcneil", "O'Neil\ufeff", "O'\u200bNeil", "\u200b"])
def test_a_name_that_only_looks_different_is_refused(tablet, twin):
    answer = tablet.post("/api/table", json={"players": ["O'Neil", twin, "Cas"]})
    assert answer.status_code == 400 and re.search(
        "Two players are called|needs a name", answer.json["error"]
    )


def test_odd_names_survive_the_table_file_and_the_export(station, tablet):
    names = ["A\ufeffnn", "B\ufeff", "\U0001f469\u200d\U0001f467", "O\u2019Neil"]
    players = tablet.post("/api/table", json={"players": names}).json["players"]
    assert players == ["Ann", "B", *names[2:]]
    (station.data / "game.txt").write_bytes(tablet.get(f"/api/games/{play(tablet)['game']}.txt").data)
    assert list(read_game(read_text(station.data / "game.txt")).setup.players) == players
    assert list(read_table(station.data / "table.toml").setup.players) == players


def test_an_old_log_with_names_that_look_alike_opens_and_exports_whole(station, tablet):
    with station.changing():
        old = started_match(station.log, "game moths\nplayers A A\ufeff O'Neil O\u2019Neil\n")
        for player in old.now.game.players:
            old.enter(Move(player, "draws"))
    (station.data / "game.txt").write_bytes(tablet.get(f"/api/games/{old.number}.txt").data)
    record = read_game(read_text(station.data / "game.txt"))
    assert [move.player for move in record.moves] == list(record.setup.players)


@pytest.mark.parametrize("number", ["9" * 30, "-" + "9" * 30, "9" * 5000, "x"], ids=len)
def test_no_number_in_a_query_is_a_fault(server, tablet, number):
    query = "&".join(f"{key}={number}" for key in ("game", "most", "after"))
    assert tablet.get(f"/api/replays/1.mp4?{query}").status_code == 400
    for rule in server.app.url_map.iter_rules():
        if "GET" in rule.methods:
            assert tablet.get(f"{re.sub('<[^>]*>', '1', rule.rule)}?{query}").status_code < 500
