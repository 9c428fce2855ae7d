"""The main paths in WebKit, Safari's engine, as Debian builds it. It is far newer than Safari 14."""

import os
import shutil
import signal
import subprocess
from contextlib import suppress

import av
import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.utils import is_connectable
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.remote_connection import RemoteConnection
from selenium.webdriver.support.wait import WebDriverWait

from referee.observations import PileSeen, Reading
from tests.support.flat_games import demo_table
from tests.support.games import cheat
from tests.support.helpers import PICTURE, free_port, see, table_without_camera
from tests.support.live_sources import until


class Tablet:
    def __init__(self, driver):
        self.driver = driver
        self._wait = WebDriverWait(driver, 30, 0.05, [WebDriverException])

    def tap(self, *names):
        """The last button of that name, as one in a dialog comes after the page's."""

        def tapped(name):
            path = f"(//button[normalize-space()='{name}' or @aria-label='{name}' or .//img[@alt='{name}']])"
            self.driver.find_element(By.XPATH, f"{path}[not(ancestor::*[@hidden or @inert])][last()]").click()
            return True

        for name in names:
            self._wait.until(lambda _, name=name: tapped(name), f"there is no button {name}")

    def shows(self, selector, text):
        self._wait.until(lambda it: text in it.find_element(By.CSS_SELECTOR, selector).text, f"no {text}")


@pytest.fixture(scope="module")
def webkit(tmp_path_factory):
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Debian's webkit2gtk-driver and xvfb")
    port = free_port()
    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
    environment = os.environ | {
        "HOME": str(tmp_path_factory.mktemp("home")),
        "WEBKIT_DISABLE_DMABUF_RENDERER": "1",
    }
    with subprocess.Popen(command, env=environment, start_new_session=True) as process:
        try:
            until(lambda: is_connectable(port, "127.0.0.1"))
            line = RemoteConnection(client_config=ClientConfig(f"http://127.0.0.1:{port}", timeout=60))
            options = webdriver.WebKitGTKOptions()
            options.accept_insecure_certs = True
            with webdriver.Remote(line, options=options) as driver:
                driver.set_window_size(1180, 860)
                yield Tablet(driver)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


def test_a_game_of_false_moths_from_a_move_to_the_recap(station, server, webkit):
    station.lay_table(demo_table(), dealt=True)
    see(station, PileSeen(0, Reading("3")))
    webkit.driver.get(server.url)
    webkit.tap("Play", "5", "Moves")
    webkit.shows("#history", "East plays 5")
    see(station, cheat(0, "West"))
    webkit.shows("#alert", "out of sight")
    webkit.tap("Caught")
    webkit.shows("#chore", "West, pick up the discard pile")
    webkit.tap("I have it", "Done", "Rules")
    webkit.shows("dialog", "Spider: the direction changes")
    webkit.tap("Close", "Menu", "End the game", "End the game")
    webkit.shows("#recap h1", "The game is over")


def test_a_turn_of_mbogo_by_taps(station, server, webkit):
    station.lay_table(table_without_camera("mbogo", ["Ann", "Bo"]))
    webkit.driver.get(server.url)
    webkit.tap("Start", "Draw", "Herd", "lion", "3", "Moves")
    webkit.shows("#history", "lion")
    assert [step.move.verb for step in station.umpire.match.now.steps] == ["draws", "herds"]


def test_a_replay_plays_over_https_with_the_laptops_own_certificate(station, wifi_server, webkit, tmp_path):
    station.lay_table(demo_table(), dealt=True)
    see(station, PileSeen(0, Reading("3")))
    (tmp_path / "replays").mkdir()
    # Debian's WebKit comes without H.264, so this replay is in a format that it has.
    with av.open(str(tmp_path / f"replays/alert{station.umpire.match.newest + 1:+}.mp4"), "w") as replay:
        stream = replay.add_stream("libvpx-vp9", 10, width=320, height=240)
        for frame in [*(av.VideoFrame.from_ndarray(PICTURE[:240, :320].copy()) for _ in range(20)), None]:
            replay.mux(stream.encode(frame))
    see(station, cheat(0, "West"))
    webkit.driver.get(wifi_server.url)
    webkit.shows("#alert", "out of sight")
    script = (
        "const it = document.querySelector('#alert video'); return it?.videoWidth && it.currentTime && it.src"
    )
    until(lambda: webkit.driver.execute_script(script))
    assert webkit.driver.execute_script(script).startswith("blob:https://")
