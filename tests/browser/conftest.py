import pytest
from playwright.sync_api import expect

from referee.observations import PileSeen, Reading
from tests.support.flat_games import demo_table
from tests.support.helpers import PATIENT, see
from tests.support.screens import open_screens


@pytest.fixture
def moths(station):
    """North guards, and East is to play on a 3."""
    station.lay_table(demo_table(), dealt=True)
    see(station, PileSeen(0, Reading("3")))
    return station


@pytest.fixture
def screens(server, new_page):
    """Opens that many tablets. The first is the guard's."""
    return lambda count, **settings: open_screens(server, new_page, count, **settings)


@pytest.fixture
def patient():
    """Nearly every step waits for the laptop to look at pictures."""
    expect.set_options(timeout=PATIENT)
    yield
    expect.set_options(timeout=None)
