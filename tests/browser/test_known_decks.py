"""UNO and playing cards, straight from the drawer."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_setup import type_names
from tests.support.helpers import serving, tap
from tests.support.teaching import check_screen, open_game_step

pytestmark = pytest.mark.usefixtures("patient")


@pytest.mark.alone
def test_six_taps_and_the_names_lead_to_a_refereed_card_of_uno(shared, page, tmp_path):
    with serving("--camera", shared / "data/room/moths-shelf.mp4", "--data", tmp_path) as (url, _):
        page.goto(url)
        expect(page.locator(".check")).to_contain_text("The picture is good")
        tap(page, "Next")
        expect(page.locator(".corner")).to_have_count(4)
        tap(page, "Next")
        type_names(page, ["Ann", "Bo", "Cas", "Dee"])
        tap(page, "Next")
        expect(page.get_by_role("button", name="UNO · 108")).to_have_attribute("aria-pressed", "true")
        expect(page.get_by_label("Cards for each player")).to_have_value("8")
        tap(page, "Next", "Deal")
        # The clip begins after the deal, so the camera cannot see that end.
        expect(page.get_by_role("figure", name="First card").get_by_role("img")).to_have_attribute("alt", "2")
        tap(page, "Start")
        expect(page.locator("#history")).to_contain_text(" plays ")
        assert page.request.get(f"{page.url}api/state").json()["new_card"] is None


@pytest.mark.parametrize(
    ("players", "deck", "line"),
    [("ABC", "UNO · 108", "wild, +4"), ("AB", "Playing cards · 53", "1 × joker")],  # noqa: RUF001
)
def test_the_rules_show_which_card_stands_for_what(server, page, players, deck, line):
    open_game_step(page, server, players)
    tap(page, deck, "Deal", "Rules")
    expect(page.locator(".stand-ins")).to_contain_text(line, ignore_case=True)
    expect(page.locator(".stand-ins .sign").first).to_be_visible()
    check_screen(page, f"stand-ins-{len(players)}")
