"""With five long names, no text is cut off or broken inside a word. `SCREENSHOTS=DIR` keeps the pictures."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from referee.game import Move
from referee.observations import PileSeen, Reading, SeatsEmpty
from tests.support.flat_games import demo_game, demo_table
from tests.support.games import book, cheat
from tests.support.helpers import seat, see, show_moves, table_without_camera
from tests.support.screens import enter
from web.storage.table_file import make_table

NAMES = ["Annemarijn", "Bartholomew", "Christopher", "Evangeline", "Maximiliaan"]
SIZES = [(360, 740), (740, 360), (768, 1024), (1024, 768)]
ILLEGIBLE = """() => {
    const faults = [], root = document.querySelector("dialog[open]") ?? document.body;
    if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is too wide");
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const node = texts.currentNode, parent = node.parentElement;
      if (parent.closest(".unseen, svg, option")) continue;
      const whole = new Range(), words = node.data.trim().split(/\\s+/).length;
      whole.selectNode(node);
      if (words > 4 && whole.getClientRects().length >= words) faults.push(`${node.data}: one word a line`);
      for (const word of node.data.matchAll(/[\\p{L}\\d]+/gu)) {
        const range = new Range();
        range.setStart(node, word.index);
        range.setEnd(node, word.index + word[0].length);
        const lines = [...range.getClientRects()].filter((it) => it.width);
        if (!lines.length) continue;
        if (lines.some((it) => it.top > lines[0].top + 3)) faults.push(`${word[0]} is broken`);
        for (let it = parent; it !== root; it = it.parentElement) {
          if (getComputedStyle(it).overflowX === "visible" && !it.matches("button, .seat")) continue;
          const { left, right, width } = it.getBoundingClientRect();
          if (width && (lines[0].left < left - 1 || lines[0].right > right + 1))
            faults.push(`${word[0]} is cut off`);
        }
      }
    }
    const toast = document.querySelector("#toast").getBoundingClientRect();
    for (const it of root === document.body ? root.querySelectorAll("button") : []) {
      const box = it.getBoundingClientRect();
      if (Math.min(box.right, toast.right) > Math.max(box.left, toast.left)
          && Math.min(box.bottom, toast.bottom) > Math.max(box.top, toast.top))
        faults.push(`the toast covers ${it.textContent}`);
    }
    return [...new Set(faults)];
}"""


@pytest.fixture(params=["en-GB", "nl-NL"])
def screen(request, screens):
    (page,), faults = screens(1, locale=request.param, reduced_motion="reduce"), []

    def check(name, shown):
        expect(page.locator(shown).first).to_be_visible(timeout=30_000)
        for width, height in SIZES:
            page.set_viewport_size({"width": width, "height": height})
            faults.extend((name, width, it) for it in page.evaluate(ILLEGIBLE))
            if folder := os.environ.get("SCREENSHOTS"):
                page.locator(shown).first.evaluate("it => it.scrollIntoView({block: 'nearest'})")
                page.screenshot(path=Path(folder, f"{request.param[:2]}-{name}-{width}.png"))

    yield page, check
    assert not faults, "\n".join(map(str, faults))


def test_the_check_finds_what_it_is_for(page):
    page.set_content(
        "<p id=toast hidden></p><p style='width: 2em; word-break: break-word'>Beschuldigd</p>"
        "<p style='width: 2em; overflow: hidden'>Onschuldig</p>"
        "<p style='width: 1em'>Bo pak de hele stapel</p>"
    )
    assert page.evaluate(ILLEGIBLE) == [
        "Beschuldigd is broken",
        "Onschuldig is cut off",
        "Bo pak de hele stapel: one word a line",
    ]


def test_a_game_with_a_camera(station, screen):
    page, check = screen
    table = demo_table()
    places = [*table.layout.seats.values()]
    places.insert(1, np.mean(places[:2], axis=0))
    layout = replace(table.layout, seats=dict(zip(NAMES, places, strict=True)))
    station.lay_table(
        replace(table, setup=replace(table.setup, players=tuple(NAMES), guard=NAMES[0]), layout=layout)
    )
    station.camera_thread.frame = next(demo_game("moths").frames())
    station.see(station.camera_thread.frame)
    see(station, PileSeen(0, Reading("3")))
    check("deal", ".steps")
    page.locator("#stage .choices button").nth(1).tap()
    check("join", ".count-row")
    page.keyboard.press("Escape")
    page.locator("#stage .primary").tap()
    enter(station, (NAMES[1], "plays", "5"), (NAMES[2], "plays", "7"), (NAMES[3], "draws"))
    expect(page.locator("#stage h1")).to_contain_text(NAMES[4])
    page.locator("#tools button:enabled").first.tap()
    expect(page.locator("#toast")).to_be_visible()
    check("play", "#live")
    show_moves(page)
    check("moves", "#history")
    page.locator("#tools [aria-pressed=true]").tap()
    seat(page, NAMES[1]).locator(".player").tap()
    check("seat", "dialog .choices")
    page.keyboard.press("Escape")
    with station.changing():
        station.umpire.count_range = lambda _: (10, 12)
        station.umpire.observe(SeatsEmpty(-60, (NAMES[4],)))
    enter(station, (NAMES[0], "steps out"))
    check("doubts", ".doubted")
    enter(station, (NAMES[0], "comes back"))
    with station.changing():
        del station.umpire.count_range
        station.umpire.observe(SeatsEmpty(0, ()))
    book(station, Move(NAMES[3], "plays", "1"))
    check("foul", "#alert.foul")
    page.locator(".answer-innocent").tap()
    for name in (NAMES[4], NAMES[1]):
        see(station, cheat(0, name))
    check("alert", "#waiting button")
    page.locator(".count-them").tap()
    check("count", ".count-cards")
    page.locator(".count-cards button").nth(3).tap()
    check("counted", ".lit")
    page.locator(".answer-caught").tap()
    check("gotcha", ".pick-up")
    page.locator("#alert .primary").tap()
    check("chore", "#stage #chore")
    enter(station, (NAMES[2], "shows", None, 0))
    check("ending", "#stage.ending")
    page.locator("#stage .primary").tap()
    check("win", ".secret")
    page.locator(".secret button").tap()
    page.locator("dialog .danger").tap()
    check("reel", ".verdicts")


def test_the_menu_and_a_game_by_taps(station, screen):
    page, check = screen
    station.lay_table(table_without_camera("moths", NAMES, guard=NAMES[0]), dealt=True)
    check("taps", "#advice")
    page.locator("#stage .choices button").last.tap()
    check("move", "dialog .cards")
    page.keyboard.press("Escape")
    book(station, Move(NAMES[2], "plays", "9"), unless=Move(NAMES[1], "draws"))
    check("question", "#alert.choice")
    station.deal_again()
    expect(page.locator(".steps")).to_be_visible()
    for name, tile, shown in (("menu", None, ".tiles"), ("help", 0, "select"), ("games", 2, ".games")):
        page.locator("#tools button").last.tap()
        if tile is not None:
            page.locator(".tiles button").nth(tile).tap()
        check(name, f"dialog {shown}")
        page.keyboard.press("Escape")


def test_mbogo_and_just_watch(station, screen):
    page, check = screen
    station.lay_table(table_without_camera("mbogo", NAMES), dealt=True)
    for name, animal in zip(NAMES, ("rhinoceros", "gorilla", "elephant", "warthog"), strict=False):
        enter(station, (name, "draws"), (name, "herds", animal, 3), (name, "discards", "trap"))
    enter(station, (NAMES[4], "draws"))
    expect(page.locator(".herd")).to_have_count(4)
    check("herds", "#steps")
    enter(station, (NAMES[4], "mbogo steal"))
    check("steal", "#checklist")
    station.lay_table(make_table({"game": "watch", "players": NAMES}, station.data), dealt=True)
    enter(station, (NAMES[1], "caught"))
    check("watch", ".seat .foul")


def test_the_points_of_five_rounds(station, screen):
    page, check = screen
    station.lay_table(table_without_camera("mogel", NAMES, guard=NAMES[0]))
    for winner in NAMES:
        if winner != NAMES[0]:
            station.deal_again()
        with station.changing():
            station.umpire.match.start("3")
        if winner == NAMES[-1]:
            enter(station, (station.umpire.match.now.game.turn, "plays", "ant-2"))
            check("ant", "#action")
        enter(station, (winner, "shows", None, 0))
        with station.changing():
            station.umpire.match.confirm()
        enter(station, *((it, "holds", None, None, None, (1, 2, 3)) for it in NAMES if it != winner))
    expect(page.locator(".evening .quiet")).to_have_count(20)
    check("points", ".evening")
