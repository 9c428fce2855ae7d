"""What the table can tell the referee: who is there, who sits where, whose turn it is, and the counts."""

import pytest
from playwright.sync_api import expect

from referee.observations import PileSeen, Reading, SeatsEmpty, Unobserved
from tests.support.flat_games import demo_table
from tests.support.games import cheat
from tests.support.helpers import PICTURE, seat, see, table_without_camera, tap
from tests.support.screens import enter, moves
from vision.sources.open_source import Frame
from web.live.station import Station


@pytest.fixture
def wait(station, monkeypatch):
    """Lets that many seconds go by, on a clock that otherwise stands still."""
    monkeypatch.setattr(Station, "now", 0.0)

    def wait(seconds):
        with station.changing():
            monkeypatch.setattr(Station, "now", station.now + seconds)
            station.game.judge([], station.now, ticks=True)

    return wait


def at_seat(page, name, *taps):
    expect(page.locator("body.sending")).to_have_count(0)
    seat(page, name).locator(".player").tap()
    tap(page.locator("dialog"), *taps)


def lays(station, wait, player, card):
    wait(3)
    see(station, PileSeen(0, Reading(card), player, brought=True))


def test_an_empty_seat_is_offered_to_step_out_and_a_tap_brings_its_player_back(wait, moths, screens):
    (page,) = screens(1)
    see(moths, SeatsEmpty(0, ("South",)))
    wait(15)
    tap(page, "Has South stepped out?")
    expect(seat(page, "South")).to_contain_text("5Southstepped out")
    expect(page.locator("#stage")).not_to_contain_text("stepped out")
    lays(moths, wait, "East", "4")
    expect(page.locator("#stage h1")).to_contain_text("West")
    see(moths, SeatsEmpty(0, ()))
    at_seat(page, "South", "I am back")
    expect(seat(page, "South")).not_to_contain_text("stepped out")


def test_one_tap_on_any_screen_says_whose_turn_it_is(moths, screens):
    moths.camera_thread.frame = Frame(0, PICTURE)
    _, board = screens(2)
    tap(board, "It is West\u2019s turn")
    expect(board.locator("#stage h1")).to_contain_text("West")
    at_seat(board, "West", "Play goes the other way")
    expect(board.locator("#direction")).to_contain_text("Anticlockwise")
    assert moves(moths) == ["West is next", "West reverses"]


def test_a_count_in_doubt_is_a_range_until_anyone_sets_it_however_high(wait, moths, screens):
    _, board = screens(2)
    wait(2)
    with moths.changing():
        moths.umpire.observe(Unobserved(2, since=0.5))
    lays(moths, wait, "South", "4")
    lays(moths, wait, "West", "5")
    expect(seat(board, "East").locator(".count")).to_have_text("4 to 6")
    at_seat(board, "East", "The count is wrong", "More", "17")
    expect(seat(board, "East").locator(".count")).to_have_text("17")
    assert not any(moths.umpire.match.judged()["vanished"].values())


@pytest.mark.parametrize("fouls", ["on", "off"])
def test_the_cameras_fouls_stay_off_once_switched_and_its_alerts_still_come(wait, moths, screens, fouls):
    (page,) = screens(1)
    tap(page, "Menu", "Camera calls fouls: on" if fouls == "off" else "Close")
    expect(page.locator("body.sending")).to_have_count(0)
    for player, card in (("East", "1"), ("South", "5"), ("West", "6")):
        lays(moths, wait, player, card)
    wait(10)
    see(moths, cheat(moths.now, "East"))
    wait(5)
    expect(page.locator("#alert.foul" if fouls == "on" else "#alert.suspicion")).to_be_visible()
    assert [it.kind for it in moths.umpire.match.now.alerts] == ["foul"] * (fouls == "on") + ["suspicion"]
    moths.deal_again()
    expect(page.locator(".steps")).to_be_visible()
    tap(page, "Menu", f"Camera calls fouls: {fouls}")


def test_two_who_changed_seats_stay_there_in_the_next_game_and_on_going_back(wait, moths, screens):
    (page,) = screens(1)
    right, places = page.locator(".side.right"), demo_table().layout.seats
    enter(moths, ("East", "swaps with", None, None, "West"))
    expect(right).to_contain_text("West")
    for change in (moths.deal_again, lambda: moths.resume(1)):
        change()
        game = moths.umpire.match.now.game
        expect(page.locator(f"#stage.{moths.phase}")).to_be_visible()
        expect(right).to_contain_text("West")
        assert game.players == ("North", "West", "South", "East")
        assert (moths.table.layout.seats[game.seat_of("West")] == places["East"]).all()


def test_a_game_that_is_under_way_is_joined_and_a_catch_takes_its_whole_pile(station, screens):
    station.lay_table(table_without_camera("moths", ["Ann", "Bo", "Cas"], guard="Ann"))
    (page,) = screens(1)
    tap(page, "We are already playing", "Ann: one more", *["Bo: one fewer"] * 3, "Cas: one fewer")
    expect(page.locator("dialog output")).to_have_text(["20", "16", "18", "4"])
    tap(page, "Anticlockwise", "Cas", "7")
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator("#stage h1")).to_contain_text("Cas")
    expect(page.locator("#advice")).to_contain_text("Play 7 or higher")
    expect(page.locator("#direction")).to_contain_text("Anticlockwise")
    tap(seat(page, "Bo"), "Accuse")
    tap(page, "Caught", "I have it")
    expect(seat(page, "Bo").locator(".count")).to_have_text("20")
    state = station.umpire.match.judged()
    assert (state["hands"]["Ann"], state["draw"], state["fouls"]) == (20, 2, [])


def test_the_camera_reads_the_top_card_of_a_joined_game_and_catches_up_with_it(wait, station, screens):
    station.lay_table(demo_table())
    see(station, PileSeen(0, Reading("3")))
    (page,) = screens(1)
    tap(page, "We are already playing", "East")
    expect(page.locator("#advice")).to_contain_text("Play 3 or higher")
    for player, card in (("West", "4"), ("North", "5"), ("East", "6"), ("South", "7")):
        lays(station, wait, player, card)
    expect(page.locator("#advice")).to_contain_text("Play 7 or higher")
    assert station.umpire.match.judged()["fouls"] == []
