"""What a parent does and sees in the sheets about decks."""

import os
from pathlib import Path

import cv2
import numpy as np
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.test_screens import DEVICES, SMALL_TARGETS
from tests.browser.test_setup import type_names
from tests.support.helpers import PATIENT, paired, tap


def open_game_step(page, server, players=("North", "East", "South", "West")):
    page.goto(server.url)
    tap(page, "No camera: by taps", "Next")
    type_names(page, players)
    tap(page, "Next")


def settled(page):
    expect(page.locator("dialog fieldset")).to_have_js_property("disabled", False, timeout=3 * PATIENT)


def add_photos(page, *paths):
    settled(page)
    page.locator("input[type=file]").set_input_files(paths)
    settled(page)


def likest(card, sprites):
    """The parent's eyes: the key of the sprite that this card is, either way up."""

    def small(picture):
        return cv2.resize(picture[..., :3], (42, 58), interpolation=cv2.INTER_AREA)

    ways = [
        cv2.copyMakeBorder(small(it), 2, 2, 2, 2, cv2.BORDER_REPLICATE) for it in (card, cv2.flip(card, -1))
    ]

    def difference(key):
        return min(cv2.matchTemplate(it, small(sprites[key])[4:-4, 4:-4], cv2.TM_SQDIFF).min() for it in ways)

    return min(sprites, key=difference)


def shown_in(picture, server, sprites):
    jpeg = paired(server).get(picture.get_attribute("src")).data
    return likest(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR), sprites)


def asked_about(page, server, sprites):
    pictures = page.locator(".which img")
    return shown_in(pictures.first, server, sprites) if pictures.count() else None


def check_screen(page, name):
    """It passes axe-core, has large targets and fits, on each device. `SCREENSHOTS=DIR` keeps pictures."""
    assert [(it["id"], it["nodes"][0]["html"]) for it in Axe().run(page).response["violations"]] == []
    usual = page.viewport_size
    for device, settings in DEVICES.items():
        page.set_viewport_size(settings["viewport"])
        assert page.evaluate(SMALL_TARGETS) == []
        assert page.evaluate(
            "[document.documentElement, sheet].every((it) => it.scrollWidth <= it.clientWidth)"
        )
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{device}-deck-{name}.png"))
    page.set_viewport_size(usual)
