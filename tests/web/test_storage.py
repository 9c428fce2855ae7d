"""Replays, recordings, and a disk with no room."""

import json
import os
import re
import shutil
import time
from contextlib import closing
from itertools import chain
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from playwright.sync_api import expect

from models.lab.simulator import cheats
from models.lab.simulator.moths.short_game import ShortGame
from referee.errors import InputError
from referee.game import Move
from referee.match import guarding
from referee.match.log import Log
from referee.match.match import Match
from tests.support.flat_games import demo_table
from tests.support.games import mothguard, started_match
from tests.support.helpers import looks, serving, table_of
from vision.images.pixels import jpeg
from vision.networks.detector import Sight
from vision.output.mask_cards import Whereabouts
from vision.output.video_writer import VideoWriter
from vision.table.layout import Ruler
from web.live.station import Station
from web.replays import clips
from web.replays.frame_buffer import BufferedFrame, FrameBuffer
from web.storage.recordings import read_notes
from web.storage.table_file import write_table

STORED = Path(__file__).parents[1] / "stored"


def made(folder, alerts):
    reel, noise = FrameBuffer(), np.random.default_rng(0).integers(0, 255, (540, 960, 3), np.uint8)
    where = Whereabouts(Ruler(demo_table().layout, 60), Sight(), [], [], [])
    for tenth in range(3):
        reel.append(BufferedFrame(tenth / 10, jpeg(noise), where), noise)
    store = clips.Replays(folder, reel, lambda: None)
    for alert in alerts:
        store.order(alert, "East", 0, 0.2)
        store.close()
        time.sleep(0.02)  # files are told apart by their times
    return store


def test_the_oldest_replays_make_way(tmp_path, monkeypatch):
    size = len(made(tmp_path, [1]).read(1))
    monkeypatch.setattr(clips, "BUDGET", int(size * 3.5))
    store = made(tmp_path, [2, -1, 3, 4])
    assert [store.status(alert) for alert in (1, 2, -1, 3, 4)] == [None, None, "ready", "ready", "ready"]


def test_a_replay_is_kept_though_a_virus_scanner_holds_it_for_a_moment(tmp_path, monkeypatch):
    tries, move = [PermissionError()] * 2, os.replace

    def scanned(*paths):
        if tries:
            raise tries.pop()
        move(*paths)

    monkeypatch.setattr(os, "replace", scanned)
    made(tmp_path, [1])
    assert (tries, os.listdir(tmp_path)) == ([], ["alert+1.mp4"])


def test_a_replay_plays_from_memory_when_the_disk_is_nearly_full(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**6))
    assert made(tmp_path, [1]).read(1)[4:8] == b"ftyp"
    assert list(tmp_path.iterdir()) == []


def test_a_full_disk_loses_no_move(tmp_path):
    asked = []
    log = Log(tmp_path / "games.sqlite", lambda: asked.append("room"))
    match = started_match(log)
    log._db.execute("PRAGMA max_page_count = 1")
    for _ in range(80):
        match.see(Move(match.now.game.turn, "draws"), 0, False, b"picture" * 2000)
    assert asked and 0 < len(log.unsaved) < 80
    assert Match(log, match.number).text() == match.text()
    log._db.execute("PRAGMA max_page_count = 100000")
    log.save()
    assert len(Match(Log(tmp_path / "games.sqlite"), match.number).now.steps) == 80


def test_a_recorded_game_is_reviewed_against_the_guards_notes(tmp_path, detector):
    game = ShortGame(3, guard="Parent")
    north, east = game.players["North"], game.players["East"]
    east.keeps, east.fan = "hand", east.fan_place("hand")
    acts = [(north, game.take_turn(north)), (east, cheats.drop(game, east)), (east, game.take_turn(east))]
    script = chain(game.wait(1), *(chain(game.perform(*act), game.wait(0.8)) for act in acts))
    with closing(Station(tmp_path, detector, record=True)) as station:
        station.lay_table(table_of(game), dealt=True)
        for frame in looks(game.frames(script)):
            station.see(frame)
        match = station.umpire.match
        with station.changing():
            guarding.answer(match, match.now.alerts[0].id, "accident")
            match.correct(match.now.steps[0].id, Move("North", "plays", "1"))
    (folder,) = (tmp_path / "recordings").iterdir()
    score = json.loads(mothguard("review", folder, "--json").stdout.splitlines()[-1])
    assert [score[key] for key in ("moves", "moves_found", "moves_false", "cheats", "cheats_found")] == [
        2,
        1,
        1,
        1,
        1,
    ]


def test_the_page_tells_of_recording_and_of_a_floor_camera_that_is_missing_or_dies(tmp_path, page):
    game = ShortGame(0)
    write_table(table_of(game), tmp_path / "t.toml")
    for name, picture in (("top", game.room.draw(game.moment)), ("floor", game.room.draw_floor(game.moment))):
        with closing(VideoWriter(tmp_path / f"{name}.mp4", (1280, 720), 23)) as video:
            for t in (0, 0.1, 0.2, 0.3):
                video.write(t, picture)
    serve = ("serve", "--camera", tmp_path / "top.mp4", "--table", tmp_path / "t.toml", "--data", tmp_path)
    for floor, says, more in (
        ("gone.mp4", "no video file", []),
        ("floor.mp4", "The video has ended", ["--record"]),
    ):
        with serving(*serve, "--floor-camera", tmp_path / floor, *more) as (url, _):
            page.goto(url)
            expect(page.locator("#trouble")).to_contain_text(re.compile(f"Floor camera: .*{says}.*goes on"))
            expect(page.locator("#stage h1")).to_contain_text("turn", timeout=30_000)
            assert page.locator("#recording").is_visible() == (tmp_path / "recordings").exists() == bool(more)


def test_notes_of_version_1_open_whole_and_others_are_refused(tmp_path):
    text = (STORED / "notes-1.json").read_text()
    notes = read_notes(STORED / "notes-1.json")
    assert (len(notes.before.moves), len(notes.events)) == (1, 7)
    for changed, cause in (
        (text.replace('"version": 1', '"version": 2'), "newer Mothguard"),
        (text[:200], "damaged"),
        (text.replace('"t": 9.5', '"t": "soon"'), "damaged"),
        (text.replace('"player": "South"', '"player": "Sam"'), "no player 'Sam'"),
    ):
        (tmp_path / "notes.json").write_text(changed)
        with pytest.raises(InputError, match=cause):
            read_notes(tmp_path / "notes.json")
