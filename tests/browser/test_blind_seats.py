"""The page says which seats cannot be judged, and the practice grades them and notices the wrong deck."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
from playwright.sync_api import expect

from referee.observations import PileSeen, Reading
from tests.browser.test_screens import check_screen
from tests.support.flat_games import demo_table
from tests.support.games import cheat
from tests.support.helpers import PATIENT, seat, tap
from tests.support.viewpoints import SEATS, seen_from, sitting
from vision.eyes import Stages
from vision.sources.open_source import Frame

PICTURE = np.full((960, 1280, 3), 90, np.uint8)


def from_behind_south(station):
    """Gives a way to let seconds go by, in which these seats show their hands and their fans."""
    ruler = seen_from(40)
    station.lay_table(replace(demo_table(), layout=ruler.layout))

    def stages(seconds, hands=SEATS, fans=SEATS):
        eyes = station.view.eyes
        eyes.stages = eyes.stages or Stages(station.detector, None, ruler, False)
        eyes.stages.scanner.sight = sitting(ruler.layout, hands, fans)
        with station.changing():
            for _ in range(seconds):
                eyes.frame = Frame(eyes.frame.t + 1 if eyes.frame else 0, PICTURE)
                eyes.stages.people.update(eyes.frame.t, eyes.stages.scanner.sight)
                station.view.blind_seats.update(eyes, station.is_looking)

    return stages


def test_the_guard_is_told_whom_the_camera_cannot_see_and_why(station, screens):
    stages = from_behind_south(station)
    guard, board = screens(2)
    note = guard.locator("#blind")
    stages(90, hands=["North"], fans=[])
    expect(note).to_have_text("Hard to see: South")
    with station.changing():
        station.umpire.match.start("3")
    stages(90, hands=[], fans=[])
    stages(30, hands=["North", "West"], fans=["North"])
    assert [it.kind for it in station.view.blind_seats.findings] == ["back"], "an empty table hides nobody"
    stages(30, hands=["North", "West"], fans=["North"])
    expect(note).to_have_text("Hard to see: East, South, West")
    expect(guard.locator(".seat .blind").filter(visible=True)).to_have_count(3)
    check_screen(guard, "blind")
    expect(board.locator("#blind")).to_be_hidden()
    note.locator("button").tap()
    expect(guard.locator("dialog .finding")).to_contain_text(
        [
            "back hides their hands: South. Raise",
            "hardly see their hands: East",
            "hardly see their cards: West",
        ]
    )
    check_screen(guard, "blind-why")
    tap(guard, "Close")
    stages(20)
    expect(note).to_have_text("Hard to see: South")
    seat(guard, "South").locator(".player").tap()
    expect(guard.locator("dialog .finding")).to_contain_text("back hides their hands")


def test_a_seats_own_plays_say_how_well_it_is_seen(station, screens):
    stages = from_behind_south(station)
    (guard,) = screens(1)
    stages(1)
    plays = {"South": [True] * 9 + [False], "East": [False] * 3 + [True], "West": [False]}
    station.view.eyes.stages.plays = SimpleNamespace(cards_seen=plays)
    with station.changing():
        station.umpire.match.start("3")
    expect(guard.locator("#blind")).to_have_text("Hard to see: East")
    seat(guard, "South").locator(".player").tap()
    expect(guard.locator("dialog .cards-seen")).to_contain_text("I see 9 of 10 of these cards")


def test_the_set_up_names_that_seat_and_the_practice_grades_it(station, screens):
    stages = from_behind_south(station)
    station.camera_thread.frame = Frame(0, PICTURE)
    (page,) = screens(1)
    tap(page, "Menu", "Set up the table")
    expect(page.locator(".check")).to_contain_text("I cannot make out a table", timeout=PATIENT)
    tap(page, "Next")
    expect(page.locator(".check")).to_contain_text("back hides their hands: South", timeout=PATIENT)
    tap(page, "Next", "Next", "Next")
    expect(page.locator(".practice li")).to_have_count(4, timeout=PATIENT)
    stages(1)

    def practise(*observations):
        with station.changing():
            station.game.judge(observations, 60, ticks=False)

    practise(PileSeen(0, Reading("3"), "North"), PileSeen(1, Reading(None), "East"), cheat(9, "East"))
    expect(page.locator(".grade")).to_have_text(["Partly seen", "Well seen", "Hard to see", "Not tried"])
    expect(page.locator(".step [role=alert]")).to_have_count(0)
    practise(PileSeen(20, Reading(None), "West", same_face=True))
    expect(page.locator(".step [role=alert]")).to_contain_text("I do not know these cards")
    check_screen(page, "grades")
    practise(PileSeen(21, Reading("4"), "West"))
    expect(page.locator(".step [role=alert]")).to_have_count(0)
