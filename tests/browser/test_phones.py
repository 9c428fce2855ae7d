"""Phones and tablets that differ from a desktop's browser. Each difference is a stand-in."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.helpers import tap
from tests.web.test_faults import until

ANDROID = """
    // The sensor sees white at its top left. Its frames are turned with the screen.
    window.angle = 0;
    Object.defineProperty(ScreenOrientation.prototype, "angle", { get: () => angle });
    navigator.mediaDevices.getUserMedia = async () => {
      const canvas = document.createElement("canvas");
      setInterval(() => {
        [canvas.width, canvas.height] = angle % 180 ? [320, 180] : [180, 320];
        const pen = canvas.getContext("2d");
        pen.fillRect(0, 0, 320, 320);
        pen.translate(canvas.width / 2, canvas.height / 2);
        pen.rotate(((90 - angle) * Math.PI) / 180);
        pen.fillStyle = "white";
        pen.fillRect(-160, -90, 60, 60);
      }, 50);
      return canvas.captureStream();
    };
"""
TILT = "beta => dispatchEvent(Object.assign(new Event('deviceorientation'), { beta, gamma: 0 }))"


def phone(server, new_page):
    page = new_page()
    page.add_init_script(ANDROID)
    page.goto(f"{server.url}?camera=table")
    return page


def sent(station):
    """The size of a frame that was taken after now, and its white corners."""
    after = station.now + 0.6
    until(lambda: station.camera_thread.frame and station.camera_thread.frame.t > after)
    picture = station.camera_thread.frame.picture
    return picture.shape[1::-1], np.flatnonzero(picture[[9, 9, -9, -9], [9, -9, -9, 9], 0] > 128).tolist()


def test_a_flat_phone_sends_one_picture_at_any_angle_and_one_that_stands_is_upright(
    station, server, new_page
):
    page = phone(server, new_page)
    for angle in (90, 180, 270, 0):
        page.evaluate(f"angle = {angle}")
        until(lambda: sent(station) == ((320, 180), [0]))
    page.evaluate(TILT, 60)
    until(lambda: sent(station) == ((180, 320), [1]))


def test_only_a_tap_takes_over_the_camera_of_a_game(moths, server, new_page):
    filming = phone(server, new_page)
    expect(filming.locator("#status")).to_contain_text("Sending")
    old = phone(server, new_page)
    expect(old.locator("#status")).to_contain_text("another camera")
    filming.reload()
    expect(filming.locator("#status")).to_contain_text("Sending")
    tap(old, "Use this phone")
    expect(old.locator("#status")).to_contain_text("Sending")
    expect(filming.locator("#status")).to_contain_text("another camera")


@pytest.mark.parametrize(
    ("locale", "listed", "chosen"),
    [
        ("nl-NL", ["nl-BE", "nl-NL"], "nl-NL"),
        ("nl-BE", ["nl-NL", "nl-BE"], "nl-BE"),
        ("nl", ["nl-BE", "nl-NL"], "nl-NL"),
        ("en-US", ["en_AU", "en_GB", "en_US"], "en_US"),
    ],
)
def test_the_voice_is_that_of_the_devices_own_language(server, new_page, locale, listed, chosen):
    page = new_page(locale=locale)
    page.goto(server.url)
    script = """async (listed) => {
        speechSynthesis.getVoices = () => listed.map((lang) => ({ lang, localService: true }));
        return (await import("/static/play/voice.js")).ownVoice().lang;
    }"""
    assert page.evaluate(script, listed) == chosen


def test_a_wake_lock_that_needs_a_tap_is_asked_for_again_and_no_video_plays(moths, server, page):
    page.add_init_script("""navigator.wakeLock.request = async () => {
        if (window.event?.type !== "click") throw new DOMException("", "NotAllowedError");
        document.documentElement.dataset.awake = "yes";
        return { released: false };
    }""")
    page.goto(server.url)
    tap(page, "Menu")
    expect(page.locator("html")).to_have_attribute("data-awake", "yes")
    expect(page.locator("#awake")).to_have_count(0)
