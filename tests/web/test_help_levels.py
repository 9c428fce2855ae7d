"""Each level gives the guard what it allows, on the page and in the API, from a rendered cheat."""

import json
import math
import re
from contextlib import closing
from dataclasses import replace
from itertools import chain

import av
import pytest
from playwright.sync_api import expect

from models.lab.simulator import cheats
from models.lab.simulator.moths.short_game import ShortGame
from referee.match.help_levels import Help
from tests.support.helpers import PATIENT, looks, seat, table_of, tap
from web.http.server import Server
from web.live.station import Station


@pytest.fixture(scope="module")
def footage():
    """East drops a card."""
    game = ShortGame(3, guard="North")
    east = game.players["East"]
    east.keeps, east.fan = "hand", east.fan_place("hand")
    frames = list(game.frames(chain(game.wait(1), game.perform(east, cheats.drop(game, east)), game.wait(3))))
    return table_of(game), list(looks(frames))


@pytest.fixture
def play(tmp_path, detector, page, footage):
    with closing(Server("127.0.0.1", 0)) as server, closing(Station(tmp_path, detector)) as station:

        def play(level):
            table, frames = footage
            station.lay_table(replace(table, help=Help(level)), dealt=True)
            station.camera_thread._came = math.inf  # so that the frames alone tell the time
            server.start(station)
            page.goto(server.url)
            for frame in frames:
                station.camera_thread.frame = frame
                if frame is frames[8]:
                    before = get(page, "state").json()
                station.see(frame)
            station.replays.close()
            assert [alert.player for alert in station.umpire.match.now.suspicions] == ["East"]
            return before

        yield play


def get(page, path):
    return page.request.get(f"{page.url}api/{path}")


def served(page, kind):
    return [n for n in range(-3, 9) if get(page, f"{kind}s/{n}.{'mp4' if kind == 'replay' else 'jpg'}").ok]


def accuse(page, name):
    page.locator(".seat", has_text=name).get_by_role("button", name="Accuse").tap()
    if get(page, "state").json()["help"] == "challenge":
        tap(page.locator("dialog"), "Accuse")
    expect(page.locator("#alert")).to_contain_text(f"The guard accuses {name}")


def expect_playing(page, video):
    expect(video).to_have_js_property("videoWidth", 640, timeout=PATIENT)
    expect(video).not_to_have_js_property("currentTime", 0)


def test_full_names_the_player_and_plays_the_replay(play, page, tmp_path):
    play("full")
    expect(page.locator("#alert")).to_contain_text("East's hand took a card past the edge")
    video = page.locator("#alert video")
    expect_playing(page, video)
    tap(page, "One frame back")
    tap(page, "One frame on")
    then = video.evaluate("video => video.currentTime")
    tap(page, "One frame back")
    assert video.evaluate("video => [video.paused, video.currentTime]") == [
        True,
        pytest.approx(then - 0.1, abs=0.03),
    ]
    tap(page, "Slow")
    expect(video).to_have_js_property("playbackRate", 0.25)
    with av.open(str(next((tmp_path / "replays").iterdir()))) as replay:
        assert (replay.streams.video[0].codec_context.name, replay.duration > 4e6) == ("h264", True)
    masked, clear = sorted((tmp_path / "replays").iterdir())
    assert video.evaluate("video => video.src").startswith("blob:")
    assert get(page, f"replays/{served(page, 'replay')[0]}.mp4").body() == masked.read_bytes()
    assert masked.read_bytes() != clear.read_bytes()
    tap(page, "Innocent", "Menu", "Help: Full")
    with page.expect_response("**/api/help"):
        page.get_by_role("button", name="Challenge").tap()
    assert served(page, "replay") == served(page, "picture") == []


def test_hint_points_between_two_seats_until_the_guard_accuses(play, page):
    play("hint")
    expect(page.locator("#note")).to_contain_text("Keep an eye on the bottom right")
    expect(page.locator(".spot")).to_be_visible()
    (hint,) = get(page, "state").json()["alerts"]
    refusal = page.request.post(f"{page.url}api/alerts/{hint['id']}", data={"answer": "caught"})
    assert not re.search("East|card", json.dumps(hint) + refusal.text() + page.locator("#note").inner_html())
    assert served(page, "replay") == served(page, "picture") == []
    accuse(page, "East")
    expect_playing(page, page.locator("#alert video"))
    tap(page, "Caught", "I have it")
    expect(page.locator("#alert")).to_be_hidden()


@pytest.mark.parametrize("level", ["challenge", "off"])
def test_a_cheat_leaves_no_trace_until_the_game_is_over(play, page, level, tmp_path):
    before = play(level)
    assert get(page, "state").json() == before
    assert served(page, "replay") == served(page, "picture") == []
    accuse(page, "South")
    assert get(page, "state").json()["alerts"][0]["id"] == 3, "the help and the start, and no gap"
    if level == "challenge":
        expect_playing(page, page.locator("#alert video"))
    assert len(served(page, "replay")) == (level == "challenge")
    expect(page.locator("#opinion", has_text="saw no card go")).to_have_count(int(level == "challenge"))
    tap(page, "Innocent")
    if level == "challenge":
        accuse(page, "East")
        expect(page.locator("#opinion")).to_contain_text("thinks so too. East's hand took a card")
        expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
        tap(page, "Innocent")
    seat(page, "West").locator(".player").tap()
    tap(page, "I'm out", "West wins")
    tap(page, "Show the cheats", "Show the cheats")
    expect(page.locator(".reel")).to_contain_text("East's hand took a card")
    expect_playing(page, page.locator(".reel video"))
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save").first.tap()
    assert saved.value.path().read_bytes() == (tmp_path / "replays/clear-1.mp4").read_bytes()


def test_a_game_that_can_go_on_keeps_its_secrets_and_one_that_has_shown_them_cannot(play, page, tmp_path):
    def post(path):
        return page.request.post(f"{page.url}api/{path}", data={})

    def told():
        recap = get(page, "games/1/recap").json()
        cheats = len(recap["uncaught"]), recap["vanished"]["East"], get(page, "state").json()["to_find"]
        magicians = [it for it in recap["awards"] if it["kind"] == "magician"]
        return any(cheats) or bool(magicians or recap["records"]), get(page, "replays/-1.mp4?game=1").ok

    play("off")
    tap(page, "Menu", "End the game", "End the game")
    expect(page.locator("#recap h1")).to_have_text("The game is over")
    assert told() == (False, False) and served(page, "picture") == []
    tap(page, "Undo")
    expect(page.locator("#stage h1")).to_contain_text("turn")
    assert post("games").json()["look_for"] == 0 and told() == (False, False)
    assert post("games/1/resume").ok and post("end").ok
    tap(page, "Rematch")
    expect(page.locator("dialog")).to_contain_text("over for good")
    tap(page, "Cancel", "Show the cheats")
    expect(page.locator("dialog")).to_contain_text("over for good")
    ending = get(page, "state").json()["undo"]["id"]
    tap(page, "Show the cheats")
    expect(page.locator(".reel")).to_contain_text("East's hand took a card")
    assert told() == (True, True)
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    assert not any(post(it).ok for it in ("undo", f"deeds/{ending}/undo", "games/1/resume"))
    assert post("games").ok and not post("games/1/resume").ok
