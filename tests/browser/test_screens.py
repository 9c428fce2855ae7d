"""Every screen passes axe-core, has targets of 48 pixels, and fits. `SCREENSHOTS=DIR` keeps a picture."""

import os
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from models.lab.simulator.mbogo.game import MbogoGame
from referee.game import Move
from referee.match import guarding
from tests.browser.test_setup import type_names
from tests.support.flat_games import demo_game, demo_table
from tests.support.games import book, cheat
from tests.support.helpers import see, table_without_camera, tap
from vision.sources.open_source import Frame
from web.storage.table_file import make_table

DEVICES = {
    "tablet": {"viewport": {"width": 1180, "height": 820}, "color_scheme": "light"},
    "phone": {"viewport": {"width": 390, "height": 844}, "color_scheme": "dark"},
}
if os.environ.get("SCREENSHOTS"):
    DEVICES["upright"] = {"viewport": {"width": 820, "height": 1180}, "color_scheme": "dark"}
    DEVICES["small"] = {"viewport": {"width": 1024, "height": 690}, "color_scheme": "dark"}
SMALL_TARGETS = """() => [...document.querySelectorAll("button, a, select, input")]
    .filter((it) => it.offsetParent && Math.min(it.offsetWidth, it.offsetHeight) < 48)
    .map((it) => it.outerHTML)"""


def axe_finds(page):
    found = Axe().run(page).response["violations"]
    return [(it["id"], it["nodes"][0]["html"]) for it in found if it["impact"] in ("serious", "critical")]


def misfits(page, picture):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{picture}.png"))
    wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    return [*page.evaluate(SMALL_TARGETS), *["too wide"] * wide]


def check_screen(page, name):
    """For a screen that takes long to reach, and so is reached only once."""
    faults = axe_finds(page)
    for device, settings in reversed(DEVICES.items()):
        page.set_viewport_size(settings["viewport"])
        faults += misfits(page, f"{device}-{name}")
    assert faults == []


@pytest.fixture(params=DEVICES)
def screen(request, new_page):
    page, faults = new_page(**DEVICES[request.param]), []

    def check(name, shown):
        expect(page.locator(shown).first).to_be_visible(timeout=30_000)
        faults.extend((name, it) for it in axe_finds(page) + misfits(page, f"{request.param}-{name}"))

    yield page, check
    assert faults == []


def test_set_up(station, server, screen):
    page, check = screen
    page.goto(server.url)
    check("no-camera", ".drawing")
    tap(page, "A phone")
    check("phone-code", "dialog .qr")
    tap(page, "Close")
    station.camera_thread.watch(None)
    station.camera_thread.frame = Frame(0, next(demo_game("moths").frames()).picture)
    check("camera", ".check .good")
    tap(page, "Next")
    check("table", ".corner")
    tap(page, "Next")
    type_names(page, ["Zoë", "Bram", "Grandma Henrietta", "Li"])
    check("players", ".handle.name")
    tap(page, "Next")
    check("game", ".game-tiles")
    for name, opener, shown in (
        ("print", "Print a deck", "dialog a"),
        ("teach", "Teach your own deck", "dialog select"),
    ):
        tap(page, opener)
        check(name, shown)
        tap(page, "Close")
    tap(page, "Next")
    check("practice", ".practice li")
    page.goto(f"{page.url}camera")
    check("phone", "#status")


def test_false_moths(station, server, screen):
    page, check = screen
    station.lay_table(demo_table())
    station.camera_thread.frame = next(demo_game("moths").frames())
    station.see(station.camera_thread.frame)
    page.goto(server.url)
    check("deal", ".steps")
    tap(page, "Start")
    check("play", "#advice")
    for name, taps, shown in (
        ("rules", ["Rules"], ".rules"),
        ("menu", ["Menu"], ".tiles"),
        ("help", ["Menu", "Help: Full"], ".settings"),
        ("pair", ["Menu", "Pair a tablet"], ".qr"),
        ("move", ["Other…"], "dialog .cards"),
    ):
        tap(page, *taps)
        check(name, shown)
        tap(page, "Close")
    tap(page, "Pause")
    check("pause", "#stage .big")
    tap(page, "Resume")
    expect(page.locator("#advice")).to_be_visible()
    book(station, Move("East", "plays", "?"))
    check("question", "#alert.question")
    tap(page, "6")
    see(station, cheat(0, "West"))
    check("alert", "#alert.suspicion")
    tap(page, "Caught")
    check("chore", "#chore")
    with station.changing():
        for move in (
            Move("South", "plays", "2"),
            Move("West", "draws"),
            Move("North", "shows", count=3),
            Move("East", "shows", count=0),
        ):
            station.umpire.match.enter(move)
    check("ending", "#stage.ending")
    tap(page, "East wins")
    check("secret-recap", ".chart")
    tap(page, "Show the cheats", "Show the cheats")
    check("recap", ".figures")
    tap(page, "Rematch", "Menu", "Earlier games")
    check("games", ".games li")


def test_mbogo(station, server, screen):
    page, check = screen
    game = MbogoGame(4)
    station.lay_table(table_without_camera("mbogo", game.setup.players))
    station.umpire.match.start()
    page.goto(server.url)
    for deed in game.dealer.deeds():
        with station.changing():
            station.umpire.match.enter(deed.move)
            for alert in station.umpire.match.now.alerts:
                guarding.lapse(station.umpire.match, alert)
        if deed.move.verb == "mbogo steal":
            check("steal", "#checklist")
        if (
            station.umpire.match.now.game.now.stole
            and deed.move.verb == "discards"
            and not station.umpire.match.now.checklist
        ):
            break
    check("herds", "#steps")


def test_just_watch(station, server, screen):
    page, check = screen
    station.lay_table(make_table({"game": "watch", "players": ["Ann", "Bo", "Cas"]}, station.data))
    page.goto(server.url)
    tap(page, "Start")
    expect(page.get_by_role("button", name="Start", exact=True)).to_be_hidden()
    with station.changing():
        station.umpire.match.catch("Bo")
    check("watch", ".seat .tag")
