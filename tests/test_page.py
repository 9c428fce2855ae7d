"""The dashboard in a real browser. The camera's part is played by observations."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from referee.observations import PileSeen, Reading
from tests.helpers import cheat
from vision.pictures import jpeg
from vision.source import Frame
from web.commands.demo import demo_table
from web.server import Server
from web.station import Station
from web.table_file import read_table

PICTURE = np.full((720, 1280, 3), 90, np.uint8)


@pytest.fixture
def station(tmp_path, detector, page):
    with closing(Server("127.0.0.1", 0)) as server, closing(Station(tmp_path, detector)) as station:
        station.frame = Frame(0, PICTURE)
        server.start(station)
        page.goto(server.url)
        yield station


@pytest.fixture
def game(station, page):
    station.lay_table(demo_table(), dealt=True)
    page.reload()
    see(station, PileSeen(0, Reading("3")))
    expect(page.locator("#stage h1")).to_contain_text("East")
    return station


def see(station, observation):
    with station.changing():
        station.umpire.observe(replace(observation, t=station.now, picture=jpeg(PICTURE)))


def tap(within, name):
    within.get_by_role("button", name=name, exact=True).tap()


def seat(page, name):
    return page.locator(".seat", has=page.get_by_role("heading", name=name, exact=True))


def test_from_an_empty_data_folder_to_the_first_turn(station, page):
    names = ["<b>Zoë</b>", '"Q" #1', "🦋"]
    for number, name in enumerate(names, 1):
        page.get_by_label(f"Player {number}").fill(name)
    page.get_by_label("Cards for each player").fill("7")
    picture = page.locator("#setup img")
    expect(picture).to_have_js_property("naturalWidth", 960)
    box = picture.bounding_box()
    for x, y in [(2, 2), (8, 2), (8, 8), (2, 8), (5.5, 5), (4.5, 5), (5, 2), (8, 5), (5, 8)]:
        page.touchscreen.tap(box["x"] + box["width"] * x / 10, box["y"] + box["height"] * y / 10)
    tap(page, "Save and deal")

    expect(page.locator("#stage")).to_contain_text("give each player 7 cards")
    expect(page.locator("#stage")).to_contain_text('"Q" #1 starts')
    expect(page.locator(".seat h2")).to_have_text(names)
    assert read_table(station.data / "table.toml").layout.discard == pytest.approx([704, 360], abs=5)
    see(station, PileSeen(0, Reading("6"), names[0], brought=True))
    expect(page.locator("#stage img")).to_have_attribute("alt", "6")
    tap(page, "Start")
    expect(page.locator("#playable")).to_contain_text("Play 6 or higher")


def test_a_round_table_is_set_up_by_its_rim(station, page):
    for number, name in enumerate("ABC", 1):
        page.get_by_label(f"Player {number}").fill(name)
    page.get_by_label("The table is round").check()
    expect(page.locator("#setup img")).to_have_js_property("naturalWidth", 960)
    box = page.locator("#setup img").bounding_box()
    rim = [(5 + 2.25 * np.cos(turn), 5 + 4 * np.sin(turn)) for turn in range(6)]
    for x, y in [*rim, (5.5, 5), (4.5, 5), *rim[::2]]:
        page.touchscreen.tap(box["x"] + box["width"] * x / 10, box["y"] + box["height"] * y / 10)
    tap(page, "Save and deal")
    expect(page.locator("#stage h1")).to_have_text("Dealing")
    layout = read_table(station.data / "table.toml").layout
    assert layout.depth(np.array([640, 360])) == pytest.approx(288, abs=8)
    assert layout.depth(np.array([880, 600])) < 0


def test_a_move_is_entered_corrected_and_undone(game, page):
    tap(page, "Enter a move")
    tap(page, "5")
    expect(seat(page, "East")).to_contain_text("4 cards")
    tap(page, "East plays 5")
    tap(page, "spider")
    expect(page.locator("#direction")).to_contain_text("Anticlockwise")
    expect(seat(page, "North")).to_contain_text("To play")
    tap(page, "Undo")
    expect(page.locator("#top img")).to_have_attribute("alt", "3")


def test_caught_hands_over_the_pile_and_the_guards_role(game, page):
    see(game, cheat(0, "West"))
    expect(page.locator("#alert")).to_contain_text("West's hand took a card under the table")
    expect(page.locator("#alert img")).to_have_js_property("naturalWidth", 1280)
    tap(page, "Caught")
    expect(seat(page, "West")).to_contain_text("6 cards")
    expect(seat(page, "West")).to_contain_text("Guard")
    expect(page.locator("#chore")).to_contain_text("West, pick up the discard pile")
    tap(page, "Done")
    expect(page.locator("#chore")).to_be_hidden()


def test_a_foul_is_taken_back_and_an_unread_card_is_named(game, page):
    see(game, PileSeen(0, Reading(None), "East", brought=True))
    expect(page.locator("#alert")).to_contain_text("Which card did East play?")
    tap(page.locator("#alert"), "1")
    expect(page.locator("#alert")).to_contain_text("1 is lower than 3")
    tap(page, "Take it back")
    expect(seat(page, "East")).to_contain_text("5 cards")


def test_a_win_waits_for_alerts_is_confirmed_and_can_be_undone(game, page):
    tap(seat(page, "South"), "Count my cards")
    tap(page, "3")
    expect(seat(page, "South")).to_contain_text("2 vanished")
    see(game, cheat(0, "South"))
    tap(seat(page, "South"), "I'm out")
    expect(page.get_by_role("button", name="South wins")).to_be_disabled()
    tap(page, "Innocent")
    tap(page, "South wins")
    expect(page.locator("#stage h1")).to_have_text("South wins!")
    tap(page, "Undo")
    expect(seat(page, "South")).to_contain_text("3 cards")


def test_a_new_game_loses_no_old_one(game, page):
    see(game, PileSeen(0, Reading("9"), "East", brought=True))
    tap(page, "Games")
    tap(page, "New game")
    expect(page.locator("#stage h1")).to_have_text("Dealing")
    tap(page, "Go on with the last game (1 move)")
    expect(page.locator("#history")).to_contain_text("East plays 9")


@pytest.mark.parametrize(("width", "height"), [(1180, 820), (1024, 690), (820, 1180), (390, 844)])
def test_an_alerts_answers_are_in_reach_on_any_screen(game, page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    see(game, PileSeen(0, Reading("1"), "East", brought=True))
    for name in ("Caught", "Take it back", "Innocent: let it stand"):
        expect(page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)
    assert page.locator("html").evaluate("page => page.scrollWidth") <= width


@pytest.mark.parametrize(("width", "height"), [(1180, 820), (1024, 690), (820, 1180), (390, 844)])
def test_the_three_verdicts_are_in_reach_on_any_screen(game, page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    see(game, cheat(0, "West"))
    for name in ("Caught", "Innocent", "Accident: put it back"):
        expect(page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)


def test_the_pairing_code_shows(game, page):
    tap(page, "Pair a tablet")
    expect(page.locator(".qr")).not_to_have_js_property("naturalWidth", 0)
