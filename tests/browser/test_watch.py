"""Just watch, from the first screen to the recap."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_setup import type_names
from tests.support.games import cheat
from tests.support.helpers import PICTURE, seat, see, tap
from vision.sources.open_source import Frame
from web.storage.table_file import read_table


def test_it_is_the_quickest_way_in_and_tallies_catches(station, server, page):
    station.camera_thread.frame = Frame(0, PICTURE)
    page.goto(server.url)
    page.get_by_role("button", name="Just watch").tap()
    expect(page.locator(".stepper li")).to_have_count(3)
    tap(page, "Next")
    expect(page.locator(".handle.corner").first).to_be_visible(timeout=30_000)
    expect(page.locator(".pile-mark")).to_have_count(0)
    tap(page, "Next")
    type_names(page, ["Ann", "Bo"])
    tap(page, "Ready", "Start")
    expect(page.locator("#stage h1")).to_contain_text("watching")
    expect(page.locator(".pile, .count")).to_have_count(0)
    saved = station.data / "table.toml"
    assert not {"deck", "discard", "draw"} & set(saved.read_text().split())
    assert not read_table(saved).layout.has_piles

    see(station, cheat(0, "Ann"))
    expect(page.locator("#alert")).to_contain_text("Ann's hand took a card")
    tap(page, "Caught", "Play on")
    for answer in (("Caught", "Play on"), ("Innocent",)):
        expect(page.locator("#alert")).to_be_hidden()
        tap(seat(page, "Ann"), "Accuse")
        tap(page, *answer)
    expect(seat(page, "Ann")).to_contain_text("caught 2")
    tap(page, "Who won?")
    tap(page.locator("#sheet"), "Bo")
    tap(page.locator("#stage"), "Bo wins")
    expect(page.locator("#recap h1")).to_have_text("Bo wins!")
    expect(page.locator(".panel", has_text="Times caught")).to_contain_text("Ann2Bo0")
    assert station.umpire.match.text().endswith("caught Ann\ncaught Ann\ncleared Ann\nBo wins\n")
    expect(page.get_by_role("button", name="Play MBOGO")).to_have_count(0)
    tap(page, "Rematch", "Rematch", "Start")
    expect(seat(page, "Ann")).not_to_contain_text("caught")


@pytest.mark.parametrize(
    ("locale", "taps", "watching"),
    [
        ("en-GB", ("No camera: by taps", "Next", "Just watch", "Ready"), "The guard is watching"),
        ("nl-NL", ("Geen camera: tikken", "Volgende", "Alleen opletten", "Klaar"), "De bewaker let op"),
    ],
)
def test_it_is_the_first_of_the_games(station, server, new_page, locale, taps, watching):
    by_taps, onward, title, ready = taps
    page = new_page(locale=locale)
    page.goto(server.url)
    tap(page, by_taps, onward)
    for index, name in enumerate(["Ann", "Bo"]):
        page.locator(".names input").nth(index).fill(name)
    tap(page, onward)
    first = page.locator(".game-tiles button").first
    expect(first).to_contain_text(title)
    first.tap()
    tap(page, ready, "Start")
    expect(page.locator("#stage h1")).to_have_text(watching)
    expect(page.locator(".accuse")).to_have_count(2)
