"""Wins, games, commands, decks and exports, through corrections, restarts, kills and a wrong clock."""

import json
import os
import shutil
import sqlite3
import threading
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import platformdirs
import pytest

from models import DECKS
from referee.deck import read_deck
from referee.errors import InputError
from referee.match.match import Match
from tests.support.flat_games import demo_table
from tests.support.helpers import PICTURE
from tests.support.laptop import PLAYERS, started
from tests.support.live_sources import until
from vision.decks.prepared_deck import cache_folder, prepare_deck
from vision.decks.reference_pictures import CutOut
from vision.sources.open_source import Frame, Recording
from web.live import records, rematch, saved_table
from web.live.station import Station
from web.storage import atomic, evenings, recordings
from web.storage.deck_writer import DeckPicture, save_deck
from web.storage.decks import DeckStore
from web.storage.table_file import write_table

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture
def run(tmp_path):
    with started(tmp_path) as made:
        made.seat()
        yield made


def same_guard(run, name):
    """With `name` in the seat of Cas."""
    guard = run.get()["table"].get("guard")
    return {"guard": name if guard == "Cas" else guard} if guard else {}


def wins_in_records(run):
    return {name: it["wins"] for name, it in run.get(f"games/{run.get()['game']}/recap")["records"].items()}


@pytest.mark.parametrize("then", [[], ["games"], ["games", "start"]], ids=["over", "dealing", "playing"])
@pytest.mark.parametrize(("name", "says"), [("Sam", {}), ("Cass", {"corrected": {}})])
def test_a_newcomer_in_the_winners_seat_does_not_get_the_win(run, then, name, says):
    won = run.win("Cas")["game"]
    for path in then:
        run.post(path)
    assert run.seat("Ann", "Bo", name, **same_guard(run, name), **says)["wins"] == {
        "Ann": 0,
        "Bo": 0,
        name: 0,
    }
    assert [it["winner"] for it in run.get("games") if it["game"] == won] == ["Cas"]
    run.win("Bo")
    assert wins_in_records(run) == {"Ann": 0, "Bo": 1, name: 0}
    assert run.seat()["wins"] == {"Ann": 0, "Bo": 1, "Cas": 1}


@pytest.mark.parametrize("changes", [{}, {"game": "mbogo"}], ids=["alone", "with another game"])
@pytest.mark.parametrize(("name", "says"), [("Kas", {}), ("Grandpa", {"corrected": {"Cas": "Grandpa"}})])
def test_a_name_that_is_corrected_in_game_three_keeps_its_wins(tmp_path, name, says, changes):
    with started(tmp_path) as run:
        run.seat()
        for _ in range(2):
            run.win("Cas")
            run.post("games")
        run.draw()
        table = {"corrected": {"Cas": name}} | changes if changes else same_guard(run, name) | says
        assert run.seat("Ann", "Bo", name, **table)["wins"][name] == 2
    with started(tmp_path) as run:
        assert run.seat("Ann", "Bo", name, "Cas")["wins"] == {"Ann": 0, "Bo": 0, name: 2, "Cas": 0}
        run.win(name)
        assert wins_in_records(run) == {"Ann": 0, "Bo": 0, name: 3, "Cas": 0}


def test_a_mistyped_name_joins_the_player_who_was_meant(run):
    run.win("Cas")
    run.seat("Ann", "Bo", "Cs", corrected={})
    run.win("Cs")
    assert run.seat(corrected={"Cs": "Cas"})["wins"]["Cas"] == wins_in_records(run)["Cas"] == 2


def test_an_earlier_releases_games_count_for_the_names_with_which_they_ended(tmp_path):
    with closing(sqlite3.connect(tmp_path / "games.sqlite")) as old:
        old.executescript((STORED / "games-1-renamed.sql").read_text())
        rows = old.execute("SELECT * FROM entries").fetchall()
    for wins in (3, 4):
        with started(tmp_path) as run:
            run.seat("Kas", "Cas", "Bo")
            run.post("games")
            assert run.win("Kas")["warnings"] == []
            assert wins_in_records(run) == {"Kas": wins, "Cas": 0, "Bo": 0}
    with closing(sqlite3.connect(tmp_path / "games.sqlite")) as new:
        assert new.execute("SELECT * FROM entries").fetchall()[: len(rows)] == rows
        assert new.execute("PRAGMA auto_vacuum").fetchone() == (1,)


def test_a_table_that_a_full_disk_refused_is_saved_once_there_is_room(tmp_path, monkeypatch):
    def full(*_):
        raise InputError("full")

    with started(tmp_path) as run:
        run.seat()
        with monkeypatch.context() as disk:
            disk.setattr(saved_table, "write_table", full)
            assert "cannot be saved" in run.seat("Dee", "Eef", "Fay", "Gus")["warnings"][0]
            before = run.draw(2)
        until(lambda: not run.get()["warnings"])
    with started(tmp_path) as run:
        assert [run.get()[key] for key in ("players", "moves")] == [before["players"], before["moves"]]


@pytest.mark.parametrize("path", ["moves", "undo", "games"])
@pytest.mark.parametrize("with_revision", [False, True])
def test_a_command_counts_once_across_a_restart_and_its_key_serves_no_other(tmp_path, path, with_revision):
    key = {"Idempotency-Key": "one"}
    with started(tmp_path) as run:
        run.seat()
        state = run.draw(3)
        body = {"player": state["turn"], "verb": "draws"}
        body |= {"game_revision": state["game_revision"]} if with_revision else {}
        first = run.client.post(f"/api/{path}", json=body, headers=key)
        assert first.json["game_revision"] != state["game_revision"]
        assert "Idempotent-Replayed" not in first.headers
        assert run.client.post(f"/api/{path}", json=body | {"verb": "passes"}, headers=key).status_code == 422
        left_by_a_kill = shutil.copytree(
            tmp_path, tmp_path / "killed", ignore=shutil.ignore_patterns("*.tmp")
        )
    with started(left_by_a_kill) as run:
        again = run.client.post(f"/api/{path}", json=body, headers=key)
        assert (again.status_code, again.headers["Idempotent-Replayed"]) == (200, "true")
        other = run.client.post("/api/pause", json={}, headers=key)
        assert (other.status_code, "another command" in other.json["error"]) == (422, True)
        assert again.json["game_revision"] == run.get()["game_revision"] == first.json["game_revision"]


def test_other_screens_go_on_while_the_records_are_added_up(run, monkeypatch):
    run.win("Cas")
    served = []

    def meanwhile(log, number):
        other = threading.Thread(target=lambda: served.append(run.get()["phase"]))
        other.start()
        other.join(30)
        return Match(log, number)

    monkeypatch.setattr(records, "opened", meanwhile)
    assert (wins_in_records(run)["Cas"], served) == (1, ["over"])


@pytest.fixture
def clock(monkeypatch):
    """Sets it to so many hours from now."""
    zero = rematch.now()
    return lambda hours: monkeypatch.setattr(rematch, "now", lambda: zero + timedelta(hours=hours))


def test_restarts_do_not_stretch_an_evening(tmp_path, clock):
    with started(tmp_path) as run:
        run.seat()
        run.draw()
    for hours, phase in ((6, "playing"), (11, "playing"), (13, "dealing")):
        clock(hours)
        with started(tmp_path) as run:
            assert run.get()["phase"] == phase


def test_a_clock_that_is_set_back_keeps_two_evenings_apart(tmp_path, clock):
    with started(tmp_path) as run:
        run.seat()
        run.win("Cas")
        run.post("games")
        run.draw()
    clock(-5)
    with started(tmp_path) as run:
        assert (run.get()["phase"], run.get()["wins"]["Cas"]) == ("dealing", 0)
        run.win("Bo")
        for hours in (-5.5, 1):
            clock(hours)
            assert run.post("games")["wins"] == {"Ann": 0, "Bo": 1, "Cas": 0}


def test_a_game_that_was_dealt_last_week_counts_for_tonight(tmp_path, clock):
    with started(tmp_path) as run:
        run.seat()
    clock(7 * 24)
    with started(tmp_path) as run:
        run.win("Cas")
        assert run.post("games")["wins"]["Cas"] == 1


@pytest.fixture
def deck(tmp_path):
    folder = tmp_path / "data/decks/ours"
    shutil.copytree(DECKS / "moths/moth", folder / "moth")
    return read_deck(folder)


def save_again(deck):
    looks = [DeckPicture("moth", CutOut(PICTURE[:280, :200], 280), deck.pictures["moth"][0])]
    save_deck(replace(deck, title="New"), looks)


def test_a_kill_at_any_step_of_a_save_leaves_the_old_deck_or_the_new(deck, tmp_path, monkeypatch):
    left, move = [], os.replace

    def kill():
        left.append(shutil.copytree(tmp_path / "data", tmp_path / f"killed-{len(left)}"))

    monkeypatch.setattr(os, "replace", lambda *paths: (kill(), move(*paths), kill()))
    save_again(deck)
    monkeypatch.undo()
    titles = []
    for data in left:
        DeckStore(data).tidy()
        assert [it.name for it in (data / "decks").iterdir()] == ["ours"]
        titles.append(read_deck(data / "decks/ours").title)
    assert titles == ["ours", "ours", "ours", "New"]


def test_a_deleted_deck_leaves_the_cache(deck, tmp_path, detector, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    others = [shutil.copytree(deck.folder, deck.folder.with_name(it)) for it in ("by hand", "kept")]
    for folder in (deck.folder, *others):
        prepare_deck(read_deck(folder), detector.quick)
    store = DeckStore(tmp_path / "data")
    store.delete(deck.folder)
    assert len(list(cache_folder().iterdir())) == 2
    shutil.rmtree(others[0])
    store.tidy()
    assert len(list(cache_folder().iterdir())) == 1


def test_an_export_has_its_name_only_once_it_is_whole(tmp_path, monkeypatch):
    recording, downloads = tmp_path / "recordings/2026-01-01-190000-game-1", tmp_path / "downloads"
    recording.mkdir(parents=True)
    write_table(demo_table(), recording / "table.toml")
    for name in ("video.mp4", "notes.json"):
        (recording / name).write_text(name)
    (downloads / evenings.UNFINISHED / "left by a kill").mkdir(parents=True)
    meanwhile, copy = [], shutil.copyfile
    monkeypatch.setattr(platformdirs, "user_downloads_path", lambda: downloads)
    monkeypatch.setattr(shutil, "copyfile", lambda *it: (meanwhile.extend(os.listdir(downloads)), copy(*it)))
    exported = evenings.export_evening(tmp_path, 1)
    assert meanwhile == [evenings.UNFINISHED] * 2
    assert (os.listdir(downloads), os.listdir(exported)) == (["mothguard-2026-01-01"], [recording.name])


@pytest.fixture
def scanner(monkeypatch):
    """As on Windows: it holds each new file for two tries, and those whose names it lists for good."""
    held, tries, move = set(), {}, os.replace

    def scanned(source, target):
        tries[source] = tries.get(source, 0) + 1
        if tries[source] % 3 or Path(target).name in held:
            raise PermissionError(13, "The file is being used by another process")
        move(source, target)

    for name in ("replace", "rename"):
        monkeypatch.setattr(os, name, scanned)
    monkeypatch.setattr(atomic, "WAITS", [0] * len(atomic.WAITS))
    return held


def test_a_virus_scanner_costs_no_table_and_no_deck(deck, scanner, tmp_path):
    with started(tmp_path) as run:
        assert run.seat()["warnings"] == []
    with started(tmp_path) as run:
        assert run.get()["players"] == PLAYERS
    save_again(deck)
    assert read_deck(deck.folder).title == "New"
    DeckStore(tmp_path / "data").delete(deck.folder)
    assert not os.listdir(deck.folder.parent)


def test_notes_that_cannot_be_saved_never_stop_the_video(scanner, tmp_path, detector):
    scanner.add(recordings.NOTES)
    with closing(Station(tmp_path, detector, record=True)) as station:
        station.lay_table(demo_table())
        station.see(Frame(0, PICTURE))
        with station.changing():
            station.umpire.match.start()
        for t in (0.1, 0.2):
            station.recorder.film(recordings.VIDEO, Frame(t, PICTURE))
        until(lambda: list(tmp_path.glob("recordings/*/video.mp4")))
        assert not list(tmp_path.glob("recordings/*/notes.json"))
        scanner.clear()
    (folder,) = tmp_path.glob("recordings/*")
    assert station.recorder.trouble is None and json.loads((folder / recordings.NOTES).read_text())["before"]
    assert [round(it.t, 1) for it in Recording(folder / recordings.VIDEO).frames()] == [0, 0.1, 0.2]
