"""The page where a browser lacks things. Chromium plays the old tablet, with those things taken away."""

import os

import pytest
from playwright.sync_api import expect

from referee.observations import PileSeen, Reading
from tests.support.flat_games import demo_table
from tests.support.games import cheat
from tests.support.helpers import seat, see, tap

SAFARI_14 = """
    window.webkitAudioContext = AudioContext;
    for (const [owner, names] of [
      [window, "AudioContext OscillatorNode GainNode structuredClone"],
      [AbortSignal, "timeout any"],
      [Object, "hasOwn groupBy"],
      [Array.prototype, "at findLast toSorted toReversed"],
      [Navigator.prototype, "wakeLock"],
      [HTMLDialogElement.prototype, "open show showModal close"],
      [HTMLElement.prototype, "inert"],
    ]) for (const name of names.split(" ")) delete owner[name];

    // A flex box knows its gap, but leaves none.
    const computed = getComputedStyle, gapless = new CSSStyleSheet();
    gapless.replaceSync("[data-flex] { gap: 0 !important }");
    document.adoptedStyleSheets = [gapless];
    window.getComputedStyle = (node, ...more) => {
      if (more.length || !computed(node).display.endsWith("flex")) return computed(node, ...more);
      node.removeAttribute("data-flex");
      const { rowGap, columnGap } = computed(node), known = { rowGap, columnGap };
      node.setAttribute("data-flex", "");
      return new Proxy(computed(node), { get: (style, name) => known[name] ?? style[name] });
    };
    const height = Object.getOwnPropertyDescriptor(Element.prototype, "scrollHeight").get;
    Object.defineProperty(Element.prototype, "scrollHeight", {
      get() { return getComputedStyle(this) && height.call(this); },
    });
"""


@pytest.fixture
def game(station):
    station.lay_table(demo_table(), dealt=True)
    see(station, PileSeen(0, Reading("3")))
    return station


def test_a_game_is_refereed_on_safari_14(game, server, page):
    page.add_init_script(SAFARI_14)
    page.goto(server.url)
    tap(page, "Menu", "On")
    expect(page.locator("dialog")).to_be_in_viewport(ratio=1)
    expect(page.locator("#tools")).to_have_css("pointer-events", "none")
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/safari-14-menu.png")
    tap(page, "Close", "Play", "5")
    expect(page.locator("dialog")).to_be_hidden()
    expect(seat(page, "East").locator(".count")).to_have_text("4")
    first, second = (it.bounding_box() for it in page.locator("#tools button").all()[:2])
    expect(page.locator("#tools")).to_have_css("column-gap", "0px")
    assert second["x"] - first["x"] - first["width"] == pytest.approx(8, abs=0.1)
    see(game, cheat(0, "West"))
    tap(page, "Caught", "I have it")
    expect(seat(page, "West")).to_contain_text("Guard")
    if folder:
        page.screenshot(path=f"{folder}/safari-14-game.png")


@pytest.mark.parametrize("path", ["", "?camera=table"])
@pytest.mark.parametrize(("locale", "says"), [("en-GB", "too old"), ("nl-NL", "te oud")])
def test_an_older_browser_says_so(server, new_page, path, locale, says):
    page = new_page(locale=locale)
    page.add_init_script("delete Element.prototype.replaceChildren; delete Promise.any;")
    page.route(lambda url: url.endswith(("/main.js", "/camera.js")), lambda route: route.abort())
    page.goto(server.url + path)
    expect(page.locator("body")).to_contain_text(says)


def test_in_low_power_mode_a_replay_waits_for_play(game, server, page):
    page.add_init_script("Object.defineProperty(HTMLMediaElement.prototype, 'autoplay', { set() {} })")
    page.goto(server.url)
    page.route(
        "**/api/replays/*", lambda route: route.fulfill(response=page.request.get(f"{page.url}awake.mp4"))
    )
    page.evaluate(
        """import("/static/play/replay.js").then(it => document.body.prepend(it.replayer({ id: 1 })))"""
    )
    replay = page.locator(".replay")
    tap(replay, "Play")
    expect(replay.locator("video")).to_have_js_property("paused", False)
    tap(replay, "Stop")
    expect(replay.locator("video")).to_have_js_property("paused", True)


PHONE = """
    // Android's toBlob, on a page that is never idle.
    HTMLCanvasElement.prototype.toBlob = () => {};
    Object.assign(window, { asked: 0, locked: false });
    navigator.mediaDevices.getUserMedia = async () => {
      [asked, locked] = [asked + 1, false];
      const canvas = Object.assign(document.createElement("canvas"), { width: 320, height: 180 });
      setInterval(() => canvas.getContext("2d").fillRect(0, 0, 9, 9), 50);
      return canvas.captureStream();
    };
    Object.defineProperty(MediaStreamTrack.prototype, "muted", { get: () => locked });
"""


def test_a_phone_waits_for_its_muted_camera_and_does_not_ask_again(station, server, page):
    page.add_init_script(SAFARI_14 + PHONE)
    page.goto(f"{server.url}?camera=table")
    status = page.locator("#status")
    expect(status).to_contain_text("320\u00d7180")
    page.evaluate("locked = true")
    expect(status).to_contain_text("busy")
    page.evaluate("locked = false")
    expect(status).to_contain_text("Sending")
    assert (page.evaluate("asked"), station.cameras.working) == (1, ["table"])
    # One that stays muted is asked for again at a tap.
    page.evaluate("locked = true")
    tap(page, "Use this phone")
    expect(status).to_contain_text("Sending")
    assert page.evaluate("asked") == 2
