import os
from contextlib import ExitStack, closing
from pathlib import Path

import cv2
import pytest
from playwright.sync_api import sync_playwright

from models import DECKS, MATCHER, WEIGHTS
from referee.deck import read_deck
from run import find_browser
from tests.support.helpers import paired
from vision.cards.face_reader import FaceReader
from vision.decks.reference_pictures import cut_out_looks
from vision.networks.detector import Detector
from vision.networks.matcher import Matcher
from web.commands.demo import demo_table
from web.http.server import Server
from web.live.station import Station

SHARED = Path(__file__).parents[2] / "shared"
TABLET = {"width": 1180, "height": 820}

cv2.setNumThreads(1)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """A test marked `alone` waits for the other workers, and holds them up meanwhile."""
    if not os.environ.get("PYTEST_XDIST_WORKER"):
        return (yield)
    import fcntl

    folder = Path(item.config.option.basetemp).parent
    with open(folder / "turnstile", "w") as turnstile, open(folder / "room", "w") as room:
        fcntl.flock(turnstile, fcntl.LOCK_EX)
        fcntl.flock(room, fcntl.LOCK_EX if item.get_closest_marker("alone") else fcntl.LOCK_SH)
        fcntl.flock(turnstile, fcntl.LOCK_UN)
        try:
            return (yield)
        finally:
            fcntl.flock(room, fcntl.LOCK_UN)


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the photos and clips in ../shared/data")
    return SHARED


@pytest.fixture(scope="session")
def detector():
    return Detector(WEIGHTS)


@pytest.fixture(scope="session")
def reader(detector):
    return FaceReader(cut_out_looks(read_deck(DECKS / "moths"), detector), Matcher(MATCHER))


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    return playwright.chromium.launch(executable_path=find_browser(), args=["--disable-quic"])


@pytest.fixture
def new_page(browser):
    """Makes tablets, each a device of its own. Any error in a script fails the test."""
    errors = []
    with ExitStack() as stack:

        def made(**settings):
            context = stack.enter_context(
                closing(browser.new_context(**{"viewport": TABLET, "has_touch": True} | settings))
            )
            page = context.new_page()
            page.on("pageerror", lambda error: errors.append(error.stack))
            page.on("console", lambda it: "Content Security Policy" in it.text and errors.append(it.text))
            return page

        yield made
    assert not errors


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def station(tmp_path, detector):
    with closing(Station(tmp_path, detector)) as made:
        yield made


@pytest.fixture
def server(station):
    with closing(Server("127.0.0.1", 0)) as made:
        made.start(station)
        yield made


@pytest.fixture
def tablet(station, server):
    """A paired program, in a game that has begun."""
    station.lay_table(demo_table())
    client = paired(server)
    client.post("/api/start", json={"starter": "3"})
    return client
