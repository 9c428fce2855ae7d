"""The guard's screen in a real browser. The camera's part is played by observations."""

import re

import pytest
from playwright.sync_api import expect

from referee.game import Move
from referee.observations import PileSeen, Reading
from tests.support.flat_games import demo_table
from tests.support.games import book, cheat
from tests.support.helpers import PICTURE, seat, see, table_without_camera, tap
from vision.sources.open_source import Frame
from web.live.stored_games import delete_game


@pytest.fixture
def game(station, server, page):
    station.lay_table(demo_table(), dealt=True)
    page.goto(server.url)
    see(station, PileSeen(0, Reading("3")))
    expect(page.locator("#stage h1")).to_contain_text("East")
    return station


def open_seat(page, name):
    seat(page, name).locator(".player").tap()


def test_the_seats_are_where_the_players_sit(game, page):
    def middle(name):
        box = seat(page, name).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    north, east, south, west = map(middle, ("North", "East", "South", "West"))
    assert west[0] < north[0] < east[0] and north[1] < east[1] < south[1]
    tap(page, "Menu", "Turn a quarter", "Close")
    assert middle("West")[1] < middle("North")[1] < middle("East")[1]


def test_a_move_is_entered_corrected_and_undone(game, page):
    tap(page, "Play", "5")
    expect(seat(page, "East").locator(".count")).to_have_text("4")
    tap(page, "Moves", "East plays 5", "spider")
    expect(page.locator("#direction")).to_contain_text("Anticlockwise")
    expect(seat(page, "North")).to_contain_text("To play")
    for top in ("5", "3"):
        tap(page, "Undo")
        expect(page.locator("#top img")).to_have_attribute("alt", top)


def test_caught_hands_over_the_pile_and_the_guards_role(game, page):
    see(game, cheat(0, "West"))
    expect(page.locator("#alert")).to_contain_text("West's hand took a card out of sight")
    expect(page.locator("#alert img")).to_have_js_property("naturalWidth", 1280)
    tap(page, "Caught")
    expect(page.locator("#alert h1")).to_have_text("Gotcha, West!")
    expect(page.locator("#chore")).to_contain_text("West, pick up the discard pile")
    expect(page.locator(".pick-up img")).to_have_count(2)
    tap(page, "I have it", "Done")
    expect(seat(page, "West").locator(".count")).to_have_text("6")
    expect(seat(page, "West")).to_contain_text("Guard")
    expect(page.locator("#chore")).to_be_hidden()


def test_a_foul_is_taken_back_and_an_unread_card_is_named(game, page):
    book(game, Move("East", "plays", "?"))
    expect(page.locator("#alert")).to_contain_text("Which card did East play?")
    tap(page.locator("#alert"), "1")
    expect(page.locator("#alert")).to_contain_text("1 is lower than 3")
    tap(page, "Take it back")
    expect(seat(page, "East").locator(".count")).to_have_text("5")


def test_a_win_is_confirmed_told_and_followed_by_a_rematch(game, page):
    open_seat(page, "South")
    tap(page, "Count my cards", "3")
    expect(seat(page, "South")).to_contain_text("2 vanished")
    tap(seat(page, "West"), "Accuse")
    tap(page, "Innocent")
    open_seat(page, "South")
    tap(page, "I'm out", "South wins")
    expect(page.locator("#recap h1")).to_have_text("South wins!")
    tap(page, "Undo", "No, undo that")
    open_seat(page, "South")
    tap(page, "I'm out", "South wins")
    tap(page, "Show the cheats", "Show the cheats")
    expect(page.locator(".bars li", has_text="South")).to_contain_text("5")
    expect(page.locator(".figures li")).to_have_text(["0caught", "1wrongly accused", "5got away"])
    expect(page.locator(".chart")).to_have_attribute("aria-label", re.compile("South went from 5 to 0"))
    tap(page, "Rematch")
    expect(page.locator("#stage")).to_contain_text("Find the 5 cards that vanished")
    expect(seat(page, "East")).to_contain_text("Guard")
    tap(page, "Start", "Menu", "End the game", "End the game")
    expect(page.locator("#recap h1")).to_have_text("The game is over")
    tap(page, "Play MBOGO", "Play MBOGO")
    expect(page.locator("#stage")).to_contain_text("give each player 8 cards")
    expect(seat(page, "South")).to_contain_text("1 win")


def test_an_earlier_game_is_taken_up_opened_exported_and_deleted(game, page):
    see(game, PileSeen(0, Reading("9"), "East", brought=True))
    expect(page.locator("#history")).to_contain_text("East plays 9")
    tap(page, "Menu", "New game", "New game", "Go on with the last game (1 move)")
    expect(page.locator("#history")).to_contain_text("East plays 9")
    footage = [game.data / "replays/alert+2.mp4", game.data / "recordings/2026-01-01-190000-game-1/video.mp4"]
    for path in footage:
        path.parent.mkdir(parents=True)
        path.touch()
    tap(page, "Menu", "New game", "New game")
    expect(page.locator("#stage h1")).to_have_text("Dealing")
    tap(page, "Menu", "Earlier games", "Open")
    expect(page.locator("dialog .timeline")).to_contain_text("East plays 9")
    tap(page, "Back")
    with page.expect_download() as saved:
        page.locator(".games").get_by_role("link", name="Save as text").tap()
    assert saved.value.path().read_text().endswith("East plays 9\n")
    tap(page, "Delete", "Delete")
    expect(page.locator("dialog")).to_contain_text("There are none yet")
    assert game.log.games() == [] and not any(path.exists() for path in footage)


def test_the_recap_forgets_a_game_that_is_deleted(game, page):
    for _ in range(2):
        if game.phase == "over":
            game.deal_again()
        with game.changing():
            game.umpire.match.start("3")
            game.umpire.match.enter(Move("West", "shows", count=0))
            game.umpire.match.confirm()
    tap(page, "Show the cheats", "Show the cheats")
    wins, games = page.locator(".score li").last, page.locator(".records tr").last.locator("td").first
    expect(wins).to_have_text("West2")
    expect(games).to_have_text("2")
    delete_game(game, 1)
    expect(wins).to_have_text("West1")
    expect(games).to_have_text("1")


def test_a_pause_stops_judging_and_resume_checks_the_pile(game, page):
    tap(page, "Pause")
    expect(page.locator("#stage h1")).to_have_text("Paused")
    see(game, cheat(0, "West"))
    see(game, PileSeen(0, Reading("7"), "West", brought=True))
    tap(page, "Resume")
    expect(page.locator("#chore")).to_contain_text("the 3 lay on top, and now I see the 7")
    see(game, PileSeen(0, Reading("3"), "West"))
    expect(page.locator("#chore")).to_be_hidden()
    assert game.umpire.match.now.steps == game.umpire.match.now.suspicions == []


def test_a_player_leaves(game, page):
    open_seat(page, "East")
    tap(page, "Leave the game", "Leave the game")
    expect(seat(page, "East")).to_contain_text("has left")
    expect(page.locator("#stage h1")).to_contain_text("South")


def test_a_second_screen_is_a_scoreboard_until_it_takes_over(game, page, server, new_page):
    second = new_page()
    second.goto(server.url)
    see(game, PileSeen(0, Reading("9"), "East", brought=True))
    see(game, cheat(0, "West"))
    expect(page.locator("#alert")).to_contain_text("West")
    expect(second.locator("#history")).to_contain_text("East plays 9")
    expect(second.locator("#alert, .accuse").filter(visible=True)).to_have_count(0)
    tap(second, "I am the guard")
    expect(second.locator("#alert")).to_contain_text("West")
    expect(page.locator("#note")).to_contain_text("scoreboard")
    expect(page.locator("#alert")).to_be_hidden()


def test_a_lost_connection_shows_and_mends_and_a_tap_whose_answer_is_lost_counts_once(game, page):
    page.context.set_offline(True)
    expect(page.locator("#trouble")).to_contain_text("No connection", timeout=9000)
    see(game, PileSeen(0, Reading("4"), "East", brought=True))
    page.context.set_offline(False)
    expect(page.locator("#history")).to_contain_text("East plays 4")
    expect(page.locator("#trouble")).not_to_contain_text("No connection")
    page.route("**/api/moves", lambda route: (route.fetch(), route.abort()), times=1)
    with page.expect_response("**/api/moves"):
        tap(page, "Draw")
    assert [step.move.verb for step in game.umpire.match.now.steps] == ["plays", "draws"]


def test_on_plain_http_a_video_keeps_the_screen_on_and_a_tap_unlocks_the_sound(station, server, page):
    page.add_init_script("""
        delete Navigator.prototype.wakeLock;
        const start = OscillatorNode.prototype.start;
        OscillatorNode.prototype.start = function (at) {
          document.documentElement.dataset.tones = Number(document.documentElement.dataset.tones ?? 0) + 1;
          start.call(this, at);
        };""")
    station.lay_table(demo_table(), dealt=True)
    see(station, PileSeen(0, Reading("3")))
    page.goto(server.url)
    tap(page, "Menu", "On", "Close")
    expect(page.locator("#awake")).not_to_have_js_property("currentTime", 0)
    expect(page.locator("#awake")).to_have_js_property("paused", False)
    see(station, cheat(0, "West"))
    expect(page.locator("html")).to_have_attribute("data-tones", "4")


def test_a_live_picture_that_hangs_is_asked_for_again(game, page):
    page.route("**/api/live.jpg*", lambda route: None, times=1)
    game.camera_thread.frame = Frame(0, PICTURE)
    game.buffer.add_unknown(game.camera_thread.frame)
    with game.changing():
        pass
    expect(page.locator("#live img")).to_have_js_property("naturalWidth", 960, timeout=9000)


@pytest.mark.parametrize(("width", "height"), [(1180, 820), (1024, 690), (820, 1180), (390, 844), (844, 390)])
def test_an_alerts_answers_are_in_reach_on_any_screen(game, page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    see(game, cheat(0, "West"))
    see(game, PileSeen(0, Reading("1"), "East", brought=True))
    for names in (
        ("Take it back", "Caught", "Let it stand"),
        ("Caught", "Let it go", "Accident: put it back", "Innocent"),
    ):
        for name in names:
            expect(page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)
        tap(page, name)
    assert page.locator("html").evaluate("page => page.scrollWidth") <= width


def test_a_whole_game_of_mbogo_is_kept_by_taps(station, server, page):
    station.lay_table(table_without_camera("mbogo", ["Ann", "Bo"]))
    page.goto(server.url)
    tap(page, "Start", "Draw", "Herd", "lion", "3")
    expect(seat(page, "Ann").get_by_role("img", name="A herd of 3, open to capture: lion")).to_be_visible()
    tap(page.locator("#stage"), "Discard")
    tap(page, "trap", "Take the discard", "Capture", "lion", "Ann\u2019s herd")
    expect(seat(page, "Bo").get_by_role("img", name="may not be trapped again: lion")).to_be_visible()
    expect(page.locator("#steps [aria-current]")).to_have_text("Discard")
    tap(page, "Steal", "Steal")
    expect(page.locator("#checklist li")).to_have_text(
        ["Ann Let Bo take a card.", re.compile("^Bo Then discard")]
    )
    tap(page, "Discard", "gorilla")
    expect(page.locator("#advice")).to_contain_text("End with the MBOGO card")
    tap(page, "Discard", "mbogo", "Take the discard", "Reset", "Reset")
    page.locator("#checklist button").first.tap()
    expect(page.locator("#checklist [aria-pressed=true]")).to_have_count(1)
    tap(page, "Done", "Herd", "gorilla", "2")
    expect(page.locator("#alert")).to_contain_text("Rule 7: a herd is three or more")
    tap(page, "Take it back", "Done", "Herd", "elephant", "4")
    expect(seat(page, "Ann").get_by_role("img", name="A safe herd of 4: elephant")).to_be_visible()
    tap(page, "Herd", "warthog", "3", "Ann wins")
    expect(page.locator("#recap h1")).to_have_text("Ann wins!")


def test_the_rules_are_one_tap_away_and_all_is_also_in_dutch(game, page):
    tap(page, "Rules")
    expect(page.locator("dialog")).to_contain_text("Spider: the direction changes")
    tap(page, "Close", "Menu", "Nederlands")
    expect(page.locator("#stage h1")).to_have_text("East is aan de beurt")
    book(game, Move("South", "plays", "1"), unless=Move("East", "plays", "?"))
    expect(page.locator("#alert")).to_contain_text("Heeft East een kaart gespeeld?")
    tap(page, "Nee")
    expect(page.locator("#alert")).to_contain_text("East was aan de beurt. 1 is lager dan 3.")


def test_quit_stops_the_laptop(game, page, server):
    tap(page, "Menu", "Quit", "Quit")
    expect(page.locator("#goodbye")).to_contain_text("has stopped")
    assert server.quitting.is_set()
