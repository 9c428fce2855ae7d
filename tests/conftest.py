import os
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from models import DECKS, MATCHER, WEIGHTS
from referee.deck import read_deck
from run import find_browser
from vision.detector import Detector
from vision.faces import FaceReader
from vision.looks import cut_out_looks
from vision.matcher import Matcher

SHARED = Path(__file__).parents[2] / "shared"
TABLET = {"width": 1180, "height": 820}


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
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=["--disable-quic"])


@pytest.fixture
def page(browser):
    """A tablet, on which any error in a script fails the test."""
    context = browser.new_context(viewport=TABLET, has_touch=True)
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(str(error)))
    yield page
    context.close()
    assert not errors
