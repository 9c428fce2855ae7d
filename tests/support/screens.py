"""Tablets that the server does not take for the laptop's own browser."""

from playwright.sync_api import expect

from referee.game import Move
from tests.support.live_sources import until


def from_the_wifi(server):
    """Everything still goes over loopback. Only the sender's address, as the app sees it, is changed."""
    inner = server.app.wsgi_app
    server.app.wsgi_app = lambda environ, start: inner(environ | {"REMOTE_ADDR": "192.0.2.7"}, start)


def open_screens(server, new_page, count, **settings):
    from_the_wifi(server)
    pages = [new_page(**settings) for _ in range(count)]
    for page in pages:
        page.goto(server.url)
        expect(page.locator("#tools button").first).to_be_visible(timeout=30_000)
    return pages


def moves(station):
    return [f"{step.move.player} {step.move.verb}" for step in station.umpire.match.now.steps]


def enter(station, *told):
    until(lambda: station.phase != "dealing")  # a tap on Start may still be on its way
    with station.changing():
        for move in told:
            station.umpire.match.enter(Move(*move))
