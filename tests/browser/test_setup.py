"""From an empty data folder to a refereed game, in the page alone."""

import json
import os
import re
from contextlib import closing
from difflib import SequenceMatcher

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect
from pypdfium2 import PdfDocument

from models.lab.simulator import cheats
from models.lab.simulator.moths.short_game import ShortGame
from referee.match.events import seen_moves
from referee.review.accuracy import only
from run import find_browser
from tests.support.helpers import PATIENT, jpegs_of, looks, seat, serving, table_of, tap
from vision.output.overlay import GOLD, SKY
from vision.sources.open_source import Frame
from web.http import addresses
from web.storage.table_file import read_table

NAMES = ["Zoë", "<b>🦋</b>", "=1+1", '"Q" #1']


def type_names(page, names):
    expect(page.get_by_label("Player 1", exact=True)).to_be_visible()
    for number, name in enumerate(names, 1):
        if not page.get_by_label(f"Player {number}", exact=True).count():
            tap(page, "Add a player")
        page.get_by_label(f"Player {number}", exact=True).fill(name)


def drag(page, handle, x, y):
    """To those shares of the picture."""
    box = page.locator(".view img").bounding_box()
    handle.hover()
    page.mouse.down()
    page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=3)
    page.mouse.up()


def test_a_staged_clip_is_set_up_and_refereed_within_twelve_taps(shared, page, tmp_path):
    clip = shared / "data/staged/moths-1.mp4"
    page.add_init_script(
        "addEventListener('pointerdown', () => (sessionStorage.taps = 1 + Number(sessionStorage.taps ?? 0)))"
    )
    with serving("--camera", clip, "--deck", clip.with_name("uno-moths"), "--data", tmp_path) as (url, _):
        page.goto(url)
        expect(page.locator(".check")).to_contain_text("The picture is good", timeout=PATIENT)
        tap(page, "Next")
        expect(page.locator(".corner")).to_have_count(4, timeout=PATIENT)
        tap(page, "Next")
        type_names(page, NAMES)
        page.reload()
        expect(page.locator(".handle.name")).to_have_text(NAMES)
        tap(page, "Next", "uno-moths · 60", "Next", "Deal")
        expect(page.locator("#top img")).to_have_attribute("alt", "2", timeout=PATIENT)
        tap(page, "Start")
        expect(page.locator("#history")).to_contain_text(f"{NAMES[1]} plays 4", timeout=PATIENT)
        assert int(page.evaluate("sessionStorage.taps")) <= 12
        assert '"<b>🦋</b>" plays 4' in page.request.get(f"{page.url}api/games/1.txt").text()
    saved, true = read_table(tmp_path / "table.toml"), read_table(clip.with_suffix(".toml"))
    assert np.linalg.norm(saved.layout.table - true.layout.table, axis=1).max() < 0.03 * 1920
    with serving("--camera", clip, "--data", tmp_path) as (url, _):
        page.goto(url)
        expect(page.locator("#history")).to_contain_text(f"{NAMES[1]} plays 4")
        tap(page, "Menu", "New game", "New game")
        expect(page.get_by_role("button", name="Start")).to_be_visible()


def test_the_outline_and_the_names_are_dragged_and_a_practice_is_seen(station, server, page):
    game = ShortGame(3, guard="North")
    east = game.players["East"]
    east.keeps, east.fan = "hand", east.fan_place("hand")
    station.lay_table(table_of(game))
    station.camera_thread.frame = Frame(0, game.room.draw(game.moment) // 6)
    page.goto(server.url)
    tap(page, "Menu", "Set up the table")
    expect(page.locator(".check")).to_contain_text("Too dark")
    tap(page, "Next", "Round")
    expect(page.locator(".corner")).to_have_count(6)
    tap(page, "Square")
    drag(page, page.locator(".corner").first, 0.15, 0.12)
    tap(page, "Next")
    for names, cause in (
        (["North", "", "South"], "Player 2 has no name"),
        (["North", " north"], "Two players are called"),
    ):
        type_names(page, names)
        tap(page, "Next")
        expect(page.get_by_role("alert")).to_contain_text(cause)
    type_names(page, ["North", "East"])
    drag(page, page.locator(".handle.name", has_text="West"), 0.35, 0.02)
    tap(page, "Next")
    page.get_by_label("Cards for each player").select_option("7")
    tap(page, "Someone who does not play")
    page.get_by_role("button", name="Challenge").tap()
    tap(page, "Next")
    expect(page.locator(".practice li")).to_have_count(4)
    saved = read_table(station.data / "table.toml")
    assert saved.layout.table[0] == pytest.approx(np.array(saved.layout.size) * (0.15, 0.12), abs=4)
    assert saved.layout.seats["West"][1] < 0.2 * saved.layout.size[1]
    assert (saved.setup.house, saved.setup.guard, saved.help.level) == ({"deal": 7}, "Grown-up", "challenge")

    def script():
        yield from game.wait(0.6)
        yield from game.perform(east, game.play(east, east.cards[0]))
        yield from game.perform(east, cheats.drop(game, east))
        yield from game.wait(2)

    for frame in looks(game.frames(script())):
        station.see(frame)
    expect(page.locator(".practice .done")).to_have_text(["Play seen", "Drop seen"])
    expect(page.locator(".practice li", has=page.locator(".done"))).to_contain_text("East")
    expect(page.locator(".practice li", has=page.locator(".grade.good"))).to_contain_text("East")
    expect(page.locator(".grade.untried")).to_have_count(3)
    boxed = cv2.imdecode(np.frombuffer(page.request.get(f"{page.url}api/practice.jpg").body(), np.uint8), 1)
    for colour in (GOLD, SKY):
        assert (np.abs(boxed.astype(int) - colour).max(axis=2) < 25).sum() > 200
    expect(page.locator(".view img")).to_have_attribute("src", re.compile("practice.jpg"))
    assert station.umpire.match.now.steps == station.umpire.match.now.suspicions == []


def test_without_a_camera_the_score_is_kept_by_taps(server, page):
    page.goto(server.url)
    tap(page, "Next")
    expect(page.get_by_role("alert")).to_contain_text("no picture yet")
    tap(page, "No camera: by taps", "Next")
    type_names(page, ["Ann", "Bo"])
    tap(page, "Next")
    expect(page.get_by_role("button", name="False Moths")).to_be_disabled()
    tap(page, "Bo", "Deal", "Start", "Draw")
    expect(seat(page, "Bo").locator(".count")).to_have_text("9")
    expect(page.locator("#trouble")).to_be_hidden()


def test_the_laptop_offers_its_addresses_and_explains_when_no_tablet_comes(server, page, monkeypatch):
    monkeypatch.setattr(addresses, "addresses_of", lambda _: ["127.0.0.1", "127.0.0.2"])
    page.clock.install()
    page.goto(server.url)
    tap(page, "127.0.0.2")
    expect(page.locator(".link")).to_contain_text("http://127.0.0.2:")
    expect(page.locator(".qr")).not_to_have_js_property("naturalWidth", 0)
    expect(page.locator(".pairing")).not_to_contain_text("firewall")
    page.clock.set_system_time(page.evaluate("Date.now()") / 1000 + 31)
    expect(page.locator(".pairing")).to_contain_text(re.compile("Guest Wi-Fi.*firewall"))


def test_a_deck_is_printed_from_the_page(server, page):
    page.goto(server.url)
    tap(page, "Menu", "Print a deck", "MBOGO", "Letter", "Low ink")
    with page.expect_download() as saved:
        page.get_by_role("link", name="Get the PDF").tap()
    assert saved.value.suggested_filename == "mbogo.pdf"
    assert PdfDocument(saved.value.path())[0].get_size() == pytest.approx((612, 792), abs=0.1)


PHONE_SECONDS = int(os.environ.get("PHONE_SECONDS", 24))


@pytest.mark.alone
def test_a_phone_is_the_camera_through_a_locked_screen_and_lost_wifi(shared, playwright, page, tmp_path):
    clip, fake = shared / "data/staged/moths-1.mp4", tmp_path / "camera.mjpeg"
    frames = jpegs_of(clip, PHONE_SECONDS)
    # Chromium plays it at 30 frames a second, and from the start again at its end.
    fake.write_bytes(b"".join(frames[:1] * 60 + frames + frames[-1:] * 240))
    truth = only(
        [json.loads(line) for line in clip.with_suffix(".truth.jsonl").read_text().splitlines()],
        *seen_moves(),
    )
    wanted = [(it["player"], it.get("card")) for it in truth if it["t"] < PHONE_SECONDS - 1]
    flags = [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={fake}",
        "--use-fake-ui-for-media-stream",
    ]
    with (
        serving("--table", clip.with_suffix(".toml"), "--data", tmp_path / "data") as (url, _),
        closing(playwright.chromium.launch(executable_path=find_browser(), args=flags)) as browser,
    ):
        page.goto(url)
        tap(page, "Menu", "Set up the table", "A phone")
        expect(page.locator("dialog")).to_contain_text("your laptop made its own certificate")
        link, base = page.locator("dialog .link").inner_text(), page.url
        page.goto("about:blank")
        phone = browser.new_page(ignore_https_errors=True, viewport={"width": 390, "height": 844})
        phone.goto(link)
        assert phone.url.startswith("https://")
        expect(phone.locator("#status")).to_contain_text("1920\u00d71080", timeout=PATIENT)
        phone.wait_for_timeout(1000 * (PHONE_SECONDS + 3))

        def state():
            return page.request.get(f"{base}api/state").json()

        seen = [(move["player"], move["card"]) for move in state()["moves"]]
        found = sum(block.size for block in SequenceMatcher(None, wanted, seen).get_matching_blocks())
        print(f"{found} of {len(wanted)} moves, and {len(seen)} seen")
        assert found >= 0.95 * len(wanted) > 5
        phone.context.set_offline(True)
        expect(phone.locator("#status")).to_contain_text("No connection")
        phone.wait_for_timeout(3300)
        assert "No picture from the phone" in state()["camera"]["trouble"]
        # A locked screen ends the track.
        phone.locator("video").evaluate("video => video.srcObject.getTracks()[0].stop()")
        phone.context.set_offline(False)
        expect(phone.locator("#status")).to_contain_text("Sending", timeout=15_000)
        assert state()["camera"]["working"] == ["table"]
        phone.goto(link.replace("camera=table", "camera=floor"))
        expect(phone.locator("#status")).to_contain_text("Sending", timeout=15_000)
        assert state()["camera"]["floor"] == "phone"
