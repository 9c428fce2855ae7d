"""A phone's recording, from the drop to its recap; and a recorded evening, from the page to its score."""

import json
import re
import shutil
from dataclasses import replace

import cv2
import platformdirs
import pytest
from playwright.sync_api import expect

from models import DEMOS
from tests.browser.test_screens import check_screen
from tests.browser.test_setup import type_names
from tests.support.flat_games import demo_table
from tests.support.games import cheat
from tests.support.helpers import PATIENT, see, tap
from tests.support.screens import moves
from tests.web.test_faults import until
from tests.web.test_video_upload import filmed
from vision.sources.open_source import Recording
from web.commands.main import main
from web.http.routes import video as routes
from web.storage.table_file import describe_layout, make_table, read_table

CLIP = DEMOS / "moths.mp4"


def drop(page, path):
    page.evaluate(
        "document.body.append(Object.assign(document.createElement('input'), {type: 'file', id: 'own'}))"
    )
    page.locator("#own").set_input_files(path)
    page.evaluate("""() => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(own.files[0]);
        own.remove();
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }""")


def test_a_dropped_video_waits_for_the_game_and_ends_in_its_recap(moths, screens, monkeypatch):
    monkeypatch.setattr(routes, "PART", CLIP.stat().st_size // 3)
    true, table = describe_layout(read_table(CLIP.with_suffix(".toml")).layout), moths.table
    guard, page = screens(2)
    held = []
    page.route("**/video/part?*", lambda route: held.append(route) if len(held) < 2 else route.continue_())
    # Who sits where is for the family to say.
    page.route(
        "**/proposal?video",
        lambda route: route.fulfill(json=route.fetch().json() | {"seats": list(true["seats"].values())}),
    )

    def part(number):
        until(lambda: page.evaluate("true") and len(held) > number)  # a call to the page lets routes in
        return held[number]

    drop(page, CLIP)
    part(0).continue_()
    lost = part(1)
    expect(page.locator("#video-count")).to_have_text("33%")
    tap(guard, "Draw")
    expect(guard.locator("#history")).to_contain_text("East draws")
    lost.abort()

    expect(page.locator(".step h2").first).to_have_text("The game starts at 0:00", timeout=PATIENT)
    for jump, at in (("+10 s", "0:10"), ("+2 s", "0:12"), ("+2 s", "0:14")):
        tap(page, jump)
        expect(page.locator(".step h2").first).to_have_text(f"The game starts at {at}", timeout=PATIENT)
    page.get_by_role("button", name="Just watch").tap()
    expect(page.locator(".view img")).to_have_js_property("naturalWidth", 1280)
    check_screen(page, "video-start")
    tap(page, "Next")
    expect(page.locator(".corner")).to_have_count(4, timeout=PATIENT)
    tap(page, "Next")
    type_names(page, ["Nora", "Eva", "Sam", "Wim"])
    tap(page, "Watch it")
    expect(page.locator("#video-count")).to_contain_text("waits while a game is being played")
    check_screen(page, "video-waits")
    assert page.request.get(f"{page.url}api/video").json()["reached"] < 14.2
    tap(page, "Later")
    expect(page.locator("#game")).to_be_visible()
    tap(guard, "Pause")
    tap(page, "Menu", "Open a video")
    expect(page.locator(".reel p")).to_contain_text("Suspected Eva", timeout=2 * PATIENT)
    expect(page.locator(".bars")).to_have_text("Nora0Eva1Sam0Wim0")
    tap(page, "The next moment")
    expect(page.locator(".happens")).to_contain_text("Eva's hand")
    page.get_by_role("slider").fill("15")
    expect(page.locator(".moment img")).to_have_attribute("src", re.compile("/15.jpg"))
    expect(page.locator(".moment img")).to_have_js_property("naturalWidth", 512)
    expect(page.locator(".happens li")).to_have_count(0)
    check_screen(page, "video-recap")
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save", exact=True).tap()
    assert len(list(Recording(saved.value.path()).frames())) > 15

    tap(page, "Close the video", "Close the video")
    expect(page.locator("#game")).to_be_visible()
    assert not (moths.data / "opened-video").exists()
    assert moths.table is table and moves(moths) == ["East draws"] and len(moths.log.games()) == 1


def test_a_game_that_starts_calls_the_guard_back_from_a_video(station, screens):
    station.lay_table(demo_table())
    guard, other = screens(2)
    tap(guard, "Menu", "Open a video")
    expect(guard.locator(".drop")).to_be_visible()
    tap(other, "Start")
    expect(guard.locator("#advice")).to_be_visible()
    tap(guard, "Menu", "Open a video")
    expect(guard.locator(".drop")).to_be_visible()
    see(station, cheat(0, "West"))
    expect(guard.locator("#alert")).to_be_visible()


def test_a_file_that_is_no_video_is_refused_in_dutch_and_the_set_up_is_kept(server, new_page, tmp_path):
    page = new_page(locale="nl-NL", color_scheme="dark")
    page.goto(server.url)
    tap(page, "Geen camera: tikken", "Volgende")
    page.locator(".names input").first.fill("Ann")
    tap(page, "Menu", "Een video openen")
    expect(page.locator(".drop")).to_contain_text("tot 10 GB en 3 uur")
    check_screen(page, "video-pick")
    (tmp_path / "notes.mp4").write_text("Shopping: milk")
    page.locator(".drop input").set_input_files(tmp_path / "notes.mp4")
    expect(page.locator("#toast")).to_contain_text("geen video die ik kan lezen")
    tap(page, "Volgende")
    expect(page.locator("#problem")).to_have_text("Kies eerst een video.")
    page.locator(".bottom button").first.tap()
    expect(page.locator(".names input").first).to_have_value("Ann")


def test_one_tap_exports_the_evening_as_a_folder_that_review_scores(
    station, screens, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(platformdirs, "user_downloads_path", lambda: tmp_path / "Downloads")
    layout, frame = read_table(CLIP.with_suffix(".toml")).layout, next(Recording(CLIP).frames())
    table = make_table({"game": "watch", "players": list(layout.seats), "guard": "Mum"}, tmp_path)
    station.recorder.wanted = True
    station.lay_table(replace(table, layout=replace(layout, has_piles=False)))
    (page,) = screens(1)
    for player, verdict in (("East", ("Caught", "Play on")), ("West", ("Innocent",))):
        tap(page, "Start")
        expect(page.locator(".accuse").first).to_be_visible()
        station.see(replace(frame, t=station.now))
        see(station, cheat(0, player))
        tap(page, *verdict)
        expect(page.locator("#alert")).to_be_hidden()
        tap(page, "Menu", "End the game", "End the game", *["Rematch"] * 2 * (player == "East"))
    tap(page, "Export the evening")
    folder = page.locator("dialog code").inner_text()
    check_screen(page, "exported")
    shutil.rmtree(station.data / "recordings")

    assert main(["review", folder, "--json"]) == 0
    *games, score = map(json.loads, capsys.readouterr().out.splitlines())
    assert [it["folder"][-6:] for it in games if it["event"] == "recording"] == ["game-1", "game-2"]
    assert (score["event"], score["cheats"], score["cheats_found"]) == ("score", 1, 0)


def test_the_marks_lie_on_a_video_that_was_filmed_upright(server, page, tmp_path):
    upright = cv2.rotate(next(Recording(CLIP).frames()).picture, cv2.ROTATE_90_CLOCKWISE)
    page.goto(server.url)
    drop(page, filmed(tmp_path / "upright.mp4", [cv2.resize(upright, (720, 1280))] * 3))
    expect(page.locator(".step h2").first).to_have_text("The game starts at 0:00", timeout=PATIENT)
    tap(page, "Next")
    expect(page.locator(".corner").first).to_be_visible(timeout=PATIENT)
    for size in ((1180, 820), (820, 1180), (390, 844), (844, 390)):
        page.set_viewport_size({"width": size[0], "height": size[1]})
        picture, marks = (page.locator(it).bounding_box() for it in (".view img", ".marks"))
        assert marks == pytest.approx(picture, abs=1)
        assert picture["width"] / picture["height"] == pytest.approx(720 / 1280, abs=0.01)


def test_one_goes_back_from_a_recap_to_change_a_name_with_no_new_upload(server, page, tmp_path):
    page.goto(server.url)
    drop(page, filmed(tmp_path / "still.mp4", [next(Recording(CLIP).frames()).picture] * 3))
    expect(page.locator(".step h2").first).to_have_text("The game starts at 0:00", timeout=PATIENT)
    page.get_by_role("button", name="Just watch").tap()
    tap(page, "Next")
    expect(page.locator(".corner").first).to_be_visible(timeout=PATIENT)
    tap(page, "Next")
    type_names(page, ["Nora", "Eva", "Sam"])
    tap(page, "Watch it")
    expect(page.locator(".bars")).to_contain_text("Nora", timeout=PATIENT)
    uploaded = page.request.get(f"{page.url}api/video").json()["id"]
    # This screen forgets its draft on the way.
    tap(page, "Later", "Menu", "Open a video", "Back")
    tap(page.locator("dialog"), "Back")
    expect(page.locator(".names input").first).to_have_value("Nora")
    page.locator(".names input").first.fill("Noor")
    tap(page, "Watch it")
    expect(page.locator(".bars li")).to_have_count(3, timeout=PATIENT)
    expect(page.locator(".bars")).to_contain_text("Noor")
    assert page.request.get(f"{page.url}api/video").json()["id"] == uploaded
