"""The example of the docs: one file and one deck give game text, the camera and the page."""

import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from models import DECKS
from referee import games
from referee.deck import write_counts
from referee.observations import CardDrawn, PileSeen, Reading
from referee.rules.game_text import read_game
from tests.browser.test_setup import type_names
from tests.referee.test_random_play import test_random_games_keep_the_invariants as play_at_random
from tests.support.helpers import see, tap
from web.storage import decks as deck_store

EXAMPLE = Path(__file__).parents[2] / "docs/ladder.py"


@pytest.fixture(params=["file", "folder"])
def ladder(request, tmp_path_factory, monkeypatch):
    """As a lone file, and as the folder of docs/architecture.md with texts and a part of the page."""
    place = tmp_path_factory.mktemp("games")
    if request.param == "file":
        shutil.copy(EXAMPLE, place)
    else:
        (place / "ladder/texts").mkdir(parents=True)
        (place / "ladder/__init__.py").touch()
        shutil.copy(EXAMPLE, place / "ladder/rules.py")
        (place / "ladder/texts/en.json").write_text('{"rules": [["1", "Climb."]]}')
        (place / "ladder/page.js").write_text("export default { seat: (_, player) => `Rung of ${player}` };")
    monkeypatch.setattr(games, "__path__", [*games.__path__, str(place)])
    monkeypatch.setitem(games.GAMES, "ladder", games.find_games()["ladder"])
    decks = tmp_path_factory.mktemp("decks")
    for card in games.GAMES["ladder"].own_deck:
        shutil.copytree(DECKS / "moths" / card, decks / "ladder" / card)
    write_counts(decks / "ladder", games.GAMES["ladder"].own_deck)
    monkeypatch.setattr(deck_store, "DECKS", decks)
    yield request.param
    for name in ("referee.games.ladder", "referee.games.ladder.rules"):
        sys.modules.pop(name, None)


def test_it_has_game_text_and_keeps_the_invariants(ladder):
    state = read_game("game ladder\nplayers A B\nstarter 3\nA plays 4\nB plays 9\n").judge()
    assert [foul["rule"] for foul in state["fouls"]] == ["no-step"]
    play_at_random("ladder", 0)


def test_it_is_set_up_tapped_and_seen(ladder, station, server, page):
    page.goto(server.url)
    tap(page, "No camera: by taps", "Next")
    type_names(page, ["A", "B"])
    tap(page, "Next")
    page.get_by_role("button", name="Ladder").tap()
    tap(page, "Deal", "Start", "3", "Play", "4")
    expect(page.locator("#history")).to_contain_text("A plays 4")
    if ladder == "folder":
        expect(page.locator("#seats")).to_contain_text("Rung of B")
        tap(page, "Rules")
        expect(page.locator(".rules")).to_have_text("Climb.")
        tap(page, "Close")
    see(station, PileSeen(0, Reading("4"), "A", brought=True))
    see(station, CardDrawn(0, "B", True, pile_stirred=0))
    see(station, PileSeen(0, Reading("9"), "A", brought=True, pile_stirred=0, stock_stirred=0))
    expect(page.locator("#alert")).to_contain_text("Lay the next number up.")
