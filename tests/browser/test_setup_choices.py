"""The set-up changes nothing unasked, and keeps nothing that is out of date."""

from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from models.lab.simulator.moths.short_game import ShortGame
from referee.deck import NO_DECK
from referee.game import Setup
from tests.browser.test_setup import type_names
from tests.support.helpers import PICTURE, table_of, table_without_camera, tap
from tests.support.teaching import open_game_step
from vision.sources.open_source import Frame
from web.http import addresses
from web.live import usual_view
from web.storage.table_file import describe, read_table

pytestmark = pytest.mark.usefixtures("patient")


@pytest.fixture(scope="module")
def game():
    return ShortGame(3, guard="North")


@pytest.fixture(scope="module")
def frame(game):
    return Frame(0, game.room.draw(game.moment))


def go_to(page, *steps):
    for step in steps:
        tap(page, "Next")
        expect(page.locator(f".step.{step}")).to_be_visible()
        if step == "table":
            expect(page.locator(".corner").first).to_be_visible()


def chosen_game(page):
    return page.locator(".game-tiles [aria-pressed=true] b")


def test_cancel_after_the_practice_takes_everything_back(station, server, page, game, frame):
    station.lay_table(table_of(game))
    station.camera_thread.frame = frame
    before = describe(station.table)
    station.choose_for("North", "help", "challenge")
    page.goto(server.url)
    tap(page, "Menu", "Set up the table")
    go_to(page, "table", "players")
    type_names(page, ["Nora", "Eve"])
    for row, answer in enumerate(["first", "last"]):
        getattr(page.locator(".same-player").nth(row).get_by_role("button"), answer).tap()
    go_to(page, "game")
    page.get_by_label("Cards for each player").select_option("7")
    go_to(page, "practice")
    assert (station.table.setup.guard, station.table.setup.house) == ("Nora", {"deal": 7})
    tap(page, "Back", "Cancel")
    expect(page.locator("#setup")).to_be_hidden()
    assert describe(station.table) == describe(read_table(station.data / "table.toml")) == before
    assert (station.game.match.now.help.level, station.game.practice) == ("challenge", None)


def test_the_chosen_game_comes_back_with_the_third_player(server, page):
    open_game_step(page, server, ["Ann", "Bo"])
    expect(page.locator(".form .finding")).to_contain_text("players, so MBOGO is chosen now")
    tap(page, "Back")
    type_names(page, ["Ann", "Bo", "Cas"])
    go_to(page, "game")
    expect(chosen_game(page)).to_have_text("False Moths")
    expect(page.locator(".form .finding")).to_have_count(0)


def test_a_game_that_stood_in_stays_once_it_is_tapped(server, page):
    open_game_step(page, server, ["Ann", "Bo"])
    chosen_game(page).tap()
    tap(page, "Back")
    type_names(page, ["Ann", "Bo", "Cas"])
    go_to(page, "game")
    expect(chosen_game(page)).to_have_text("MBOGO")


@pytest.mark.parametrize(
    ("players", "picked", "hand"), [("ABC", None, 8), ("ABC", "all", 19), ("ABCD", None, 14)]
)
def test_eight_cards_are_proposed_where_all_would_be_too_many(station, server, page, players, picked, hand):
    open_game_step(page, server, players)
    expect(page.get_by_label("Cards for each player")).to_have_value("8" if len(players) == 3 else "all")
    if picked:
        page.get_by_label("Cards for each player").select_option(picked)
    tap(page, "Deal")
    expect(page.locator("#stage h1")).to_have_text("Dealing")
    assert station.game.match.now.game.hands["B"] == hand


def test_a_table_that_shares_all_cards_goes_on_doing_so(station, server, page):
    station.lay_table(table_without_camera("moths", "ABC", guard="A"))
    page.goto(server.url)
    tap(page, "Menu", "Set up the table")
    go_to(page, "players", "game")
    expect(page.get_by_label("Cards for each player")).to_have_value("all")


@pytest.mark.parametrize("why", ["moved", "no piles"])
def test_the_table_is_proposed_afresh(station, server, page, game, frame, monkeypatch, why):
    table = table_of(game)
    true, off = table.layout, np.array([70, 40])
    old = replace(true, table=true.table + off, seats={name: at + off for name, at in true.seats.items()})
    if why == "moved":
        monkeypatch.setattr(usual_view, "has_changed", lambda *_: True)
        table = replace(table, layout=replace(old, discard=true.discard + off, draw=true.draw + off))
    else:
        watched = Setup("watch", game.setup.players)
        table = replace(
            table, setup=watched, deck=NO_DECK, deck_name="", layout=replace(old, has_piles=False)
        )
    station.camera_thread.frame, station.saved_table.in_use = frame, True
    station.lay_table(table)
    page.goto(server.url)
    tap(page, "Menu", "Set up the table")
    if why == "no piles":
        page.get_by_role("button", name="Just watch").tap()
        expect(page.get_by_role("button", name="Just watch")).to_have_attribute("aria-pressed", "false")
    go_to(page, "table", "players", "game", "practice")
    new = station.table.layout
    for found, wanted in [(new.table, true.table), ([new.discard, new.draw], [true.discard, true.draw])]:
        assert np.linalg.norm(np.subtract(found, wanted), axis=1).max() < 25
    assert max(np.linalg.norm(at - true.seats[name]) for name, at in new.seats.items()) < 50


@pytest.mark.parametrize(("locale", "seeing"), [("en-GB", False), ("nl-NL", True)])
def test_the_first_screens_code_shows_whole(station, server, new_page, monkeypatch, locale, seeing):
    """On a small laptop, also under the long advice that a picture with no table gets."""
    monkeypatch.setattr(addresses, "addresses_of", lambda _: ["127.0.0.1", "127.0.0.2"])
    station.camera_thread.frame = Frame(0, PICTURE) if seeing else None
    page = new_page(viewport={"width": 1024, "height": 768}, locale=locale)
    page.goto(server.url)
    expect(page.locator(".check .finding")).to_have_count(int(seeing))
    expect(page.locator(".qr")).not_to_have_js_property("naturalWidth", 0)
    expect(page.locator(".qr")).to_be_in_viewport(ratio=1)
