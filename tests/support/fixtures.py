"""Fixtures for the tests that look at pictures or serve a table."""

import sys
from contextlib import closing

import cv2
import pytest

from models import DECKS, WEIGHTS
from referee.deck import read_deck
from tests.support.flat_games import demo_table
from tests.support.helpers import paired
from vision.networks.detector import Detector
from web.http import addresses
from web.http.server import Server
from web.live.station import Station
from web.pipeline import Pipeline

cv2.setNumThreads(1)


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Prepared decks stay out of the developer's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def detector():
    return Detector(WEIGHTS)


@pytest.fixture(scope="session")
def reader(detector):
    return Pipeline(detector, read_deck(DECKS / "moths")).reader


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
def wifi(monkeypatch):
    """A second loopback address, which Mothguard takes for the laptop's address on the Wi-Fi."""
    if sys.platform == "darwin":
        pytest.skip("macOS has one loopback address")
    monkeypatch.setattr(addresses, "is_loopback", lambda host: host in ("127.0.0.1", "localhost"))
    return "127.0.0.2"


@pytest.fixture
def wifi_server(station, wifi):
    with closing(Server(wifi, 0)) as made:
        made.start(station)
        yield made


@pytest.fixture
def tablet(station, server):
    """A paired program, in a game that has begun."""
    station.lay_table(demo_table())
    client = paired(server)
    client.post("/api/start", json={"starter": "3"})
    return client
