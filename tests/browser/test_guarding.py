"""What a child needs to guard: pictures, a voice, a count, and the table in view."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from models.lab.simulator.table_state import Lying
from referee.cheats.scoring import weigh
from referee.errors import InputError
from referee.game import Move
from referee.match.help_levels import Help
from referee.observations import PileSeen, Reading
from tests.support.flat_games import demo_game, demo_table
from tests.support.games import book, cheat
from tests.support.helpers import PATIENT, seat, see, show_moves, table_without_camera, tap
from tests.support.screens import enter, from_the_wifi, moves
from vision.sources.open_source import Frame
from web.live import usual_view
from web.live.stored_games import delete_game
from web.storage.table_file import make_table

VOICES = """
    window.spoken = [];
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    const voices = ["en-GB", "nl-NL"]
      .flatMap((lang) => [false, true].map((localService) => ({ lang, localService })));
    speechSynthesis.getVoices = () => voices;
    speechSynthesis.speak = ({ text, voice }) => text && spoken.push([voice.lang, voice.localService, text]);
"""
NAMES = ["Annemarijn", "Bartholomew", "Christopher", "Dominique", "Evangeline", "Maximiliaan"]
SIZES = [(768, 954), (768, 1024), (1024, 700), (1180, 750), (390, 844)]
CUT_OFF = """() => {
    const faults = [], scrolls = innerWidth < 640;
    const seats = [...document.querySelectorAll(".seat")].filter((it) => it.offsetWidth);
    const parts = [...seats, ...document.querySelectorAll("#stage, #alert, aside")]
      .filter((it) => it.offsetWidth);
    for (const seat of seats) {
      const box = seat.getBoundingClientRect(), name = seat.querySelector(".who bdi");
      const overlaps = (it) => Math.min(it.right, box.right) - Math.max(it.left, box.left) > 1
        && Math.min(it.bottom, box.bottom) - Math.max(it.top, box.top) > 1;
      if (box.left < 0 || box.right > innerWidth || (!scrolls && (box.top < 0 || box.bottom > innerHeight)))
        faults.push(`${seat.ariaLabel} is off the screen`);
      if (parts.some((it) => it !== seat && overlaps(it.getBoundingClientRect())))
        faults.push(`${seat.ariaLabel} is covered`);
      if (name.scrollWidth > name.clientWidth || name.offsetHeight > 25)
        faults.push(`${seat.ariaLabel} is broken`);
    }
    for (const it of parts)
      if (it.tagName !== "ASIDE"
          && (it.scrollHeight > it.clientHeight + 2 || it.scrollWidth > it.clientWidth + 2))
        faults.push(`${it.ariaLabel ?? it.id} does not fit`);
    return faults;
}"""


@pytest.mark.parametrize(
    ("locale", "caught", "heard"),
    [
        ("en-GB", "Caught", ["East\u2019s turn. Play 3 or higher", "West, pick up the discard pile"]),
        ("nl-NL", "Betrapt", ["East is aan de beurt", "West, pak de aflegstapel"]),
    ],
)
def test_an_offline_voice_says_turns_and_penalties_and_no_secret(
    moths, server, new_page, locale, caught, heard
):
    from_the_wifi(server)
    page = new_page(locale=locale)
    page.add_init_script(VOICES)
    page.goto(server.url)
    see(moths, cheat(0, "West"))
    expect(page.locator("#alert")).to_contain_text("West")
    assert "West" not in str(page.evaluate("spoken"))
    tap(page, caught)
    expect(page.locator("#chore")).to_be_visible()
    spoken = page.evaluate("spoken")
    assert [
        [lang, local, text[: len(it)]] for (lang, local, text), it in zip(spoken, heard, strict=True)
    ] == [[locale, True, it] for it in heard]


def test_a_catch_is_picked_up_and_handed_over_before_the_next_alert_and_help_follows(moths, screens):
    (page,) = screens(1)
    seat(page, "West").locator(".player").tap()
    tap(page, "Creature and colour", "Cat", "Teal", "Close")
    expect(seat(page, "West").locator(".creature.teal")).to_be_visible()
    assert len({it["creature"] for it in moths.players.at_table(moths.game.people).values()}) == 4
    tap(page, "Menu", "Help: Full")
    with page.expect_response("**/api/players"):
        page.locator("dialog").get_by_label("West").select_option("off")
    tap(page, "Close")
    see(moths, cheat(0, "West"))
    see(moths, PileSeen(0, Reading("1"), "East", brought=True))
    tap(page, "Let it stand")
    tap(page.locator("#alert.suspicion"), "Caught")
    expect(page.locator("#alert")).to_contain_text("Give the tablet to West")
    expect(page.locator("#chore")).to_be_in_viewport(ratio=1)
    assert moths.umpire.match.now.help.level == "off"
    tap(page, "Undo")
    expect(page.locator("#alert.suspicion")).to_contain_text("West")
    assert moths.umpire.match.now.help.level == "full"
    tap(page, "Caught", "I have it")
    expect(page.locator("#alert")).to_be_hidden()
    tap(page, "Done", "Moves", "West is caught", "Is wrongly accused", "I have it")
    expect(seat(page, "North")).to_contain_text("Guard")
    assert moves(moths) == ["East plays", "West cleared"] and moths.umpire.match.now.help.level == "full"


def test_the_newest_alert_takes_the_screen_and_no_turn_foul_or_win_waits_behind_it(moths, server, new_page):
    from_the_wifi(server)
    page = new_page()
    page.add_init_script(VOICES)
    page.goto(server.url)
    expect(page.locator("#advice")).to_be_visible()
    expect(page.locator("#history, .hunch, .qr").filter(visible=True)).to_have_count(0)
    for player in ("West", "South"):
        see(moths, cheat(0, player))
    expect(page.locator("#alert h1")).to_contain_text("South")
    expect(page.locator("#ago")).to_have_text(re.compile("Just now|seconds ago"))
    enter(moths, ("East", "plays", "1"))
    expect(page.locator("#alert.foul .choices button").first).to_have_text("Take it back")
    assert any("South\u2019s turn" in text for *_, text in page.evaluate("spoken"))
    enter(moths, ("East", "shows", None, 0))
    tap(page, "East wins")
    expect(page.locator(".winner h1")).to_contain_text("East")


def test_a_count_settles_an_alert_and_an_older_shortfall_is_told_apart(moths, screens):
    (page,) = screens(1)
    offer, means = "West should have 5 cards: count them", page.locator("#counted")
    see(moths, cheat(0, "West"))
    for held, says in (("5", "All the cards are there"), ("6", "1 too many"), ("4", "1 card is missing")):
        tap(page, offer, held)
        expect(means).to_contain_text(says)
        expect(page.locator(".lit")).to_have_text("Caught" if held == "4" else "Innocent")
        if held == "5":
            tap(page, "Caught")
            expect(page.locator("dialog")).to_contain_text("The count shows no cheat")
            tap(page, "Cancel")
    tap(page, "Innocent", "Pause")
    tap(seat(page, "West"), "Accuse")
    for held, says in (("4", "as at the last count"), ("3", "1 card is missing")):
        tap(page, offer, held)
        expect(means).to_contain_text(says)
    assert moves(moths) == []


def test_the_camera_counts_the_cards_that_are_laid_out_and_the_guard_confirms(moths, screens):
    game = demo_game("moths")
    west = game.players["West"]
    west.cards, west.hand = [], west.at(25, -5)
    game.moment.aside += [Lying("back", west.at(8 * it - 12, 12), west.seat.facing) for it in range(4)]
    with moths.changing():
        moths.umpire.match.start("2")  # as in the picture
    moths.see(next(game.frames()))
    moths.camera_thread._came = math.inf  # as if frames kept coming
    (page,) = screens(1)
    see(moths, cheat(0, "West"))
    tap(page, "West should have 5 cards: count them", "Let the camera count")
    expect(page.locator("#camera-count button")).to_have_text("I see 4 cards. That is right", timeout=PATIENT)
    assert moths.umpire.match.now.counts == []
    page.locator("#camera-count button").tap()
    expect(page.locator("#counted")).to_contain_text("1 card is missing")


def test_the_moves_of_a_long_game_are_fetched_when_they_are_wanted(moths, screens, monkeypatch):
    monkeypatch.setattr("web.http.state_json.LISTED", 2)
    enter(moths, ("East", "plays", "9"), ("South", "draws"), ("West", "draws"))
    (page,) = screens(1)
    expect(page.locator("#history li")).to_have_count(2)
    tap(page, "Moves", "All moves")
    expect(page.locator("dialog li")).to_have_count(3)
    tap(page, "East plays 9", "7")
    expect(page.locator("#top img")).to_have_attribute("alt", "7")


def test_after_the_camera_was_wrong_no_row_of_fouls_follows(moths, screens):
    (page,) = screens(1)
    book(moths, Move("South", "plays", "9"), unless=Move("East", "draws"))
    tap(page, "No")
    expect(page.locator("#alert.foul")).to_contain_text("South")
    book(moths, Move("East", "plays", "4"))
    expect(page.locator("#alert")).to_contain_text("1 earlier")
    tap(page, "The camera was wrong")
    expect(page.locator("#alert")).to_be_hidden()
    book(moths, Move("West", "plays", "2"))
    show_moves(page)
    expect(page.locator("#history li")).to_have_count(3)
    expect(page.locator("#alert, #history .foul").filter(visible=True)).to_have_count(0)


@pytest.mark.parametrize(
    ("locale", "asks", "taps"),
    [
        ("en-GB", "Did East draw?", ("Yes", "Undo", "No")),
        ("nl-NL", "Heeft East getrokken?", ("Ja", "Ongedaan", "Nee")),
    ],
)
def test_a_foul_that_a_hidden_draw_explains_is_first_a_question(moths, server, new_page, locale, asks, taps):
    from_the_wifi(server)
    page = new_page(locale=locale)
    page.add_init_script(VOICES)
    page.goto(server.url)
    book(moths, Move("South", "plays", "9"), unless=Move("East", "draws"))
    expect(page.locator("#alert.choice")).to_contain_text(asks)
    expect(page.locator("#history .foul")).to_have_count(0)
    assert page.evaluate("spoken")[-2][2] == asks and "West" in page.evaluate("spoken")[-1][2]
    tap(page, taps[0])
    expect(page.locator("#alert")).to_be_hidden()
    assert moves(moths) == ["East draws", "South plays"]
    tap(page, *taps[1:])
    expect(page.locator("#alert.foul")).to_contain_text("South")


def test_a_hunch_is_a_mark_for_a_guard_with_full_help_alone(moths, screens):
    guard, board = screens(2)
    hunch = weigh(cheat(0, "West"), False, math.inf)  # it never lapses
    with moths.changing():
        moths.umpire.hunches["West"] = hunch
    tap(guard, "Moves")
    expect(seat(guard, "West").locator(".hunch")).to_be_visible()
    expect(guard.locator(".hunch, #alert").filter(visible=True)).to_have_count(1)
    assert board.request.get(f"{board.url}api/state").json()["hunches"] == []
    moths.set_help("hint", None)
    expect(seat(guard, "West").locator(".hunch")).to_be_hidden()
    with moths.reading():
        revision, moths.umpire.hunches["East"] = moths.revision, hunch
        moths._settle()
        assert moths.revision == revision
    assert guard.request.get(f"{guard.url}api/state").json()["hunches"] == []


def test_a_hint_turns_with_the_table(station, screens):
    station.lay_table(replace(demo_table(), help=Help("hint")), dealt=True)
    see(station, PileSeen(0, Reading("3")))
    see(station, cheat(0, "East"))
    (page,) = screens(1)
    expect(page.locator("#note")).to_contain_text("bottom right")
    tap(page, "Menu", "Turn a quarter", "Close")
    expect(page.locator("#note")).to_contain_text("bottom left")


@pytest.mark.parametrize(
    ("game", "players"), [("moths", 4), ("moths", 5), ("mbogo", 4), ("mbogo", 6), ("watch", 6)]
)
def test_no_seat_is_cut_off_and_no_name_is_broken(station, screens, game, players):
    names, guard = NAMES[:players], {} if game == "mbogo" else {"guard": NAMES[0]}
    station.lay_table(make_table({"game": game, "players": names, **guard}, station.data), dealt=True)
    (page,) = screens(1)

    def faults():
        for width, height in SIZES:
            page.set_viewport_size({"width": width, "height": height})
            yield from ((width, height, it) for it in page.evaluate(CUT_OFF))

    if game == "mbogo":
        for name, animal in zip(names, ("lion", "gorilla", "elephant", "warthog"), strict=False):
            enter(station, (name, "draws"), (name, "herds", animal, 3), (name, "discards", "trap"))
        expect(page.locator(".herd")).to_have_count(4)
    assert list(faults()) == []
    if guard:
        see(station, cheat(0, names[2]))
        expect(page.locator("#alert")).to_be_visible()
        assert list(faults()) == []


def test_mbogo_offers_only_what_can_be_meant(station, screens):
    station.lay_table(table_without_camera("mbogo", ["Ann", "Bo", "Cas"]), dealt=True)
    enter(station, ("Ann", "draws"), ("Ann", "herds", "lion", 4), ("Ann", "discards", "trap"))
    enter(station, ("Bo", "draws"), ("Bo", "herds", "lion", 3), ("Bo", "discards", "trap"), ("Cas", "draws"))
    (page,) = screens(1)
    tap(page, "Herd")
    expect(page.locator("dialog .cards button")).to_have_count(6)
    tap(page, "Close", "Capture", "lion")
    expect(page.locator("dialog .choices button")).to_have_text(
        ["Ann\u2019s herd", "Bo\u2019s herd", "From the hand"]
    )
    tap(page, "Close", "Reset")
    assert moves(station)[-1] == "Cas draws"
    tap(page, "Reset")
    for ticked in (1, 0):
        page.locator("#checklist button").first.tap()
        expect(page.locator("#checklist [aria-pressed=true]")).to_have_count(ticked)
    expect(page.locator("#stage .choices button")).to_have_text(["Done"])


def test_a_game_just_won_is_listed_and_dutch_stays_dutch(moths, server, screens, new_page, monkeypatch):
    enter(moths, ("East", "shows", None, 0))
    (page,) = screens(1, locale="nl-NL")
    page.locator("#stage .primary").tap()
    tap(page, "Menu", "Eerdere spellen")
    page.locator(".games button").first.tap()
    expect(page.locator("dialog h3").first).to_contain_text("East")
    tap(page, "Sluiten", "Menu", "Eerdere spellen")
    expect(page.locator(".games li")).to_have_count(1)
    delete_game(moths, 1)
    page.locator(".games a").tap()
    expect(page.locator("#toast")).to_contain_text("Spel 1 staat niet in het logboek")

    def busy(_):
        raise InputError("The port is in use.")

    monkeypatch.setattr(server, "phone_origin", busy)
    page.evaluate("import('/static/menu/pairing.js').then((it) => it.showPhoneCode('table'))")
    expect(page.locator("dialog .body")).to_have_text("The port is in use.")
    page.evaluate("import('/static/setup/decks.js').then((it) => it.showPrinting())")
    tap(page, "English")
    assert "language=en" in page.locator("dialog a").get_attribute("href")
    stranger = new_page(locale="nl-NL")
    stranger.goto(page.url)
    expect(stranger.locator("h1")).to_contain_text("niet gekoppeld")


def test_another_view_than_last_time_is_asked_about_before_the_deal(station, screens):
    picture = np.random.default_rng(0).integers(40, 250, (9, 16, 3), np.uint8).repeat(80, 0).repeat(80, 1)
    station.lay_table(demo_table())
    station.saved_table.in_use, station.camera_thread.frame = True, Frame(0, picture)
    station.accept_view()
    assert not usual_view.has_changed(station.settings, picture // 3), "less light is the same view"
    (page,) = screens(1)
    expect(page.locator("#stage h1")).to_have_text("Dealing")
    station.camera_thread.frame = Frame(1, picture[::-1].copy())
    expect(page.locator("#stage h1")).to_have_text("Is this the same table?")
    page.route("**/api/check", lambda route: route.fulfill(json=[]))
    tap(page, "Set up the table", "Cancel", "It is the same", "Start")
    expect(page.locator("#advice")).to_be_visible()
    assert not usual_view.has_changed(station.settings, station.camera_thread.frame.picture)
