"""A tap does what was meant, once: with two screens, two taps, a cut network and a restart."""

import shutil
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from models import DECKS
from referee.match.help_levels import Help
from referee.observations import PileSeen, Reading
from tests.browser.test_setup import drag, type_names
from tests.support.flat_games import demo_table
from tests.support.games import cheat
from tests.support.helpers import (
    PATIENT,
    PICTURE,
    free_port,
    seat,
    see,
    serving,
    table_without_camera,
    tap,
)
from tests.support.screens import enter, from_the_wifi, moves
from vision.sources.open_source import Frame
from web.http.server import Server
from web.live.restart import come_back
from web.live.station import Station
from web.storage.table_file import make_table, write_table


def tap_twice(page, name, landed):
    """The second comes once the first has `landed`. The page's clock stands still meanwhile."""
    button = page.get_by_role("button", name=name, exact=True).last
    button.tap(trial=True)
    box = button.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    page.touchscreen.tap(*spot)
    landed()
    page.clock.run_for(450)
    page.touchscreen.tap(*spot)
    expect(page.locator("body.sending")).to_have_count(0)
    page.clock.resume()


def test_a_double_tap_counts_once(moths, server, page):
    from_the_wifi(server)
    page.clock.install()
    page.goto(server.url)
    enter(moths, ("East", "draws"))
    heading, alert = page.locator("#stage h1"), page.locator("#alert")
    expect(heading).to_contain_text("South")
    tap_twice(page, "Draw", lambda: expect(heading).to_contain_text("West"))
    assert moves(moths) == ["East draws", "South draws"]
    tap_twice(page, "Undo", lambda: expect(heading).to_contain_text("South"))
    assert moves(moths) == ["East draws"]
    see(moths, cheat(0, "West"))
    see(moths, cheat(0, "South"))
    expect(alert).to_contain_text("1 earlier")
    tap_twice(page, "Innocent", lambda: expect(alert).to_contain_text("West"))
    assert [it.player for it in moths.umpire.match.now.alerts] == ["West"]


def test_two_screens_that_each_add_one_lion_add_one(station, screens):
    station.lay_table(table_without_camera("mbogo", ["Ann", "Bo"]), dealt=True)
    enter(
        station, ("Ann", "draws"), ("Ann", "herds", "lion", 3), ("Ann", "discards", "trap"), ("Bo", "draws")
    )
    first, second = screens(2)
    held = []
    second.route("**/api/moves", lambda route: held.append(route), times=1)
    tap(second, "Add", "lion", "1")
    tap(first, "Add", "lion", "1")
    expect(first.get_by_role("img", name="A safe herd of 4")).to_be_visible()
    second.wait_for_timeout(1)
    held[0].continue_()
    expect(second.locator("#toast")).to_contain_text("not entered")
    assert moves(station).count("Bo adds") == 1
    tap(second.locator("#stage"), "Discard")
    expect(second.locator("dialog")).to_be_visible()
    tap(first, "Discard", "gorilla")
    expect(second.locator("dialog")).to_be_hidden()


def test_a_tap_outlasts_a_cut_network_or_is_shown_as_not_entered(moths, server, page):
    from_the_wifi(server)
    page.clock.install()
    page.goto(server.url)
    tries = []
    page.route("**/api/moves", lambda route: (tries.append(1), route.abort()), times=5)
    tap(page, "Draw")
    expect(page.locator("#history")).to_contain_text("East draws", timeout=15_000)
    assert len(tries) == 5
    page.route("**/api/moves", lambda route: route.abort())
    tap(page, "Draw")
    page.clock.fast_forward(21_000)
    expect(page.locator("dialog")).to_contain_text("That tap was not entered")
    assert moves(moths) == ["East draws"]


def test_undo_takes_back_the_last_thing_done_says_so_and_can_be_redone(moths, screens):
    (page,) = screens(1)
    toast = page.locator("#toast")
    tap(page, "Play", "5")
    for cancel in ("Cancel", "Undo"):
        tap(seat(page, "West"), "Accuse")
        expect(page.locator("#alert")).to_be_visible()
        tap(page, cancel)
        expect(page.locator("#alert")).to_be_hidden()
    expect(toast).to_have_text("Undone: accusing West")
    tap(page, "Moves", "East plays 5", "This did not happen", "Undo")
    expect(toast).to_have_text("Undone: removing “East plays 5”")
    assert moves(moths) == ["East plays"]
    tap(page, "Redo")
    expect(page.locator("#history")).to_contain_text("No moves yet")
    enter(moths, ("East", "shows", None, 0), ("West", "caught"))
    expect(page.locator("#history")).to_contain_text("West is caught")
    tap(page, "Undo")
    expect(toast).to_have_text("Undone: West is caught")
    assert moves(moths) == ["East shows"]


def test_a_scoreboard_does_not_judge_and_an_unpaired_screen_goes_blank(moths, screens):
    guard, board = screens(2)
    enter(moths, ("West", "caught"))
    expect(board.locator("#history")).to_contain_text("West is caught")
    expect(board.get_by_role("button", name="Undo")).to_be_disabled()
    tap(board, "Menu")
    expect(board.locator(".tiles")).to_contain_text("Earlier games")
    for offer in ("End the game", "Help", "New game", "Set up"):
        expect(board.locator(".tiles")).not_to_contain_text(offer)
    catch, before = moths.umpire.match.now.steps[0].id, list(moths.umpire.match.entries)
    for path, body in (
        ("moves", {"player": "East", "verb": "caught"}),
        (f"moves/{catch}", {"player": "West", "verb": "draws"}),
        ("help", {"help": "off"}),
        ("players", {"player": "West", "choice": "help", "value": "off"}),
        *(
            (it, {})
            for it in ("undo", f"deeds/{catch}/undo", f"moves/{catch}/remove", "end", "games", "table")
        ),
    ):
        script = (
            "async (it) => (await import('/static/lib/api.js')).post(...it).catch((error) => error.message)"
        )
        assert "scoreboard" in board.evaluate(script, [path, body]), path
    assert moths.umpire.match.entries == before
    moths.cameras.chosen["floor"] = "phone"
    enter(moths, ("East", "draws"))
    expect(guard.locator("#history")).to_contain_text("East draws")
    tap(guard, "Menu", "Pair a tablet", "Unpair all other devices")
    expect(guard.locator("dialog")).to_contain_text("the phone that is a camera")
    tap(guard, "Unpair all other devices")
    expect(board.locator("main")).to_contain_text("not paired", timeout=9000)
    expect(board.locator("body")).not_to_contain_text("West")


def test_a_restart_comes_back_to_the_game_its_guard_and_a_tap_made_meanwhile(tmp_path, detector, new_page):
    port, guard, board = free_port(), new_page(), new_page()

    @contextmanager
    def laptop():
        with closing(Station(tmp_path, detector)) as station, closing(Server("127.0.0.1", port)) as server:
            come_back(station, table_without_camera("moths", ["Ann", "Bo", "Cas"], guard="Ann"))
            server.start(station)
            from_the_wifi(server)
            yield station, server

    with laptop() as (station, server):
        for player in ("Bo", "Cas"):
            station.deal_again()
            station.umpire.match.start("3")
            enter(station, (player, "draws"))
        station.resume(2)
        for page in (guard, board):
            page.goto(server.url)
            expect(page.locator("#history")).to_contain_text("Bo draws")
    guard.context.set_offline(True)
    tap(board, "Draw")
    with laptop() as (station, _):
        expect(board.locator("#history li")).to_have_text(["Cas draws", "Bo draws"], timeout=15_000)
        expect(board.locator("#note")).to_contain_text("tablet is away")
        guard.context.set_offline(False)
        tap(guard, "Menu", "End the game", "End the game")
        expect(guard.locator("#recap h1")).to_have_text("The game is over")
    with laptop():
        tap(guard, "Rematch")
        expect(seat(guard, "Bo")).to_contain_text("Guard", timeout=15_000)


def test_the_wizard_changes_only_what_was_changed(moths, screens):
    moths.camera_thread.frame = Frame(0, PICTURE)
    moths.buffer.add_unknown(moths.camera_thread.frame)
    moths.set_help("hint", None)
    enter(moths, ("East", "plays", "5"), ("West", "caught"))
    before, (page,) = moths.table, screens(1)
    page.route("**/api/check", lambda route: route.fulfill(json=[]))
    tap(page, "Menu", "Set up the table", "Next")
    expect(page.locator(".view img")).to_have_js_property("naturalWidth", 960)
    drag(page, page.locator(".pile-mark.draw"), 0.01, 0.01)
    tap(page, "Next")
    expect(page.locator("#problem")).to_contain_text("The draw pile is not on the table")
    tap(page, "Cancel", "Menu", "Set up the table", "Next", "Next")
    type_names(page, ["North", "East", "South", "West", "Fifth"])
    *old, new = (it.bounding_box() for it in page.locator(".handle.name").all())
    assert min(abs(it["x"] - new["x"]) + abs(it["y"] - new["y"]) for it in old) > 100
    tap(page, "Remove player 5")
    type_names(page, ["Noor", "Eva"])
    tap(page, "Still North", "Next")
    expect(page.locator("#problem")).to_contain_text("Is Eva still East, or a new player?")
    tap(page, "A new player", "Next")
    for game in ("MBOGO", "False Moths"):
        page.locator(".game-tiles").get_by_role("button", name=game).tap()
    tap(page, "Ready")
    expect(page.locator("#history li")).to_have_text(["West is caught", "Eva plays 5"])
    assert moths.table.setup == replace(before.setup, players=("Noor", "Eva", "South", "West"), guard="Noor")
    assert moths.umpire.match.now.help == Help("hint") and moths.umpire.match.number == 1
    assert list(moths.umpire.match.identities.values()) == ["north", "eva", "south", "west"]
    tap(page, "Menu", "Set up the table", "A phone", "Close", "Cancel")
    expect(page.locator("#game")).to_be_visible()
    assert moths.cameras.chosen["table"] == moths.settings.text("camera") == "none"


def test_the_recap_is_drawn_again_after_undo_and_waits_for_a_replay(station, screens, monkeypatch):
    station.lay_table(replace(demo_table(), help=Help("off")), dealt=True)
    see(station, PileSeen(0, Reading("3")))
    enter(station, ("East", "draws"))
    (page,) = screens(1)
    tap(page, "Menu", "End the game", "End the game")
    expect(page.locator(".chart")).to_be_visible()
    expect(page.locator(".figures li")).to_have_count(0)
    tap(page, "Undo")
    expect(page.locator("#game")).to_be_visible()
    see(station, cheat(0, "West"))
    monkeypatch.setattr(station.replays, "status", lambda _: "making")
    tap(page, "Menu", "End the game", "End the game", "Show the cheats")
    with page.expect_response(lambda it: it.url.endswith("/recap") and not it.json()["secret"]):
        tap(page, "Show the cheats")
    monkeypatch.setattr(station.replays, "status", lambda _: "ready")
    monkeypatch.setattr(station.replays, "read", lambda _, clear: b"the cheat")
    expect(page.locator(".figures li").last).to_have_text("0got away")
    expect(page.locator(".reel")).to_contain_text("Was this a cheat?")
    expect(page.locator(".awards li", has_text="Magician")).to_have_count(0)
    tap(page, "Cheat")
    expect(page.locator(".figures li").last).to_have_text("1got away")
    expect(page.locator(".reel video")).to_be_attached()
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save", exact=True).tap()
    assert saved.value.path().read_bytes() == b"the cheat"
    expect(page.locator(".awards li", has_text="Magician")).to_contain_text("West")
    expect(page.locator(".records tr", has_text="West").locator("td")).to_have_text(["1", "0", "0", "1"])


def test_the_wizard_keeps_a_games_deck_and_house_rules(station, screens):
    deck = shutil.copytree(DECKS / "moths", station.decks.folder / "ours")
    players = {"game": "moths", "players": ["Ann", "Bo", "Cas"], "guard": "Ann"}
    station.lay_table(make_table(players | {"deck": str(deck), "house": {"deal": 7}}, station.data))
    station.saved_table.in_use = True
    station.keep_table()
    before, (page,) = station.table, screens(1)

    def choose(*games):
        tap(page, "Menu", "Set up the table")
        if station.table.setup.game == "watch":
            page.get_by_role("button", name="Just watch").tap()
            expect(page.locator(".stepper")).to_contain_text("Game")
        tap(page, "Next", "Next")
        for game in games:
            page.locator(".game-tiles").get_by_role("button", name=game).tap()
        page.locator("#next").tap()
        expect(page.locator("#game")).to_be_visible(timeout=PATIENT)

    choose("Just watch", "False Moths")
    assert (station.table.setup, station.table.deck_name) == (before.setup, before.deck_name)
    choose("Just watch")
    assert station.table.setup.game == "watch"
    choose()
    assert (station.table.setup.house, station.table.deck_name) == ({"deal": 7}, before.deck_name)


@pytest.mark.parametrize("over", [True, False])
def test_a_restart_a_week_later_deals_anew(tmp_path, detector, page, over):
    table = make_table({"game": "watch", "players": ["Ann", "Bo"], "guard": "Mum"}, tmp_path)
    table = table_without_camera("moths", ["Ann", "Bo", "Cas"], guard="Ann") if over else table
    with closing(Station(tmp_path, detector)) as station:
        station.lay_table(table, dealt=True)
        enter(station, ("Bo", "shows", None, 0) if over else ("Bo", "caught"))
        if over:
            station.umpire.match.confirm()
        week_ago = datetime.now().astimezone() - timedelta(days=7)
        station.settings.set("playing", {"game": 1, "since": week_ago.isoformat()})
        station.settings.save()
    with closing(Station(tmp_path, detector)) as station, closing(Server("127.0.0.1", 0)) as server:
        come_back(station, table)
        server.start(station)
        from_the_wifi(server)
        page.goto(server.url)
        expect(page.get_by_role("button", name="Start")).to_be_visible()
        if over:
            expect(seat(page, "Bo")).to_contain_text("Guard")
        else:
            page.locator("#stage .choices span button").tap()
            expect(seat(page, "Bo")).to_contain_text("caught 1")


def test_the_live_picture_goes_on_in_a_pause_and_none_of_it_is_kept(moths, screens):
    def film(t):
        moths.camera_thread.frame = Frame(t, PICTURE)
        moths.see(moths.camera_thread.frame)

    film(1)
    (page,) = screens(1)
    tap(page, "Pause")
    expect(page.locator("#stage h1")).to_have_text("Paused")
    for t in (2, 3):
        with page.expect_response("**/live.jpg?*") as picture:
            film(t)
        assert picture.value.status == 200
    expect(page.locator("#live img")).not_to_have_js_property("naturalWidth", 0, timeout=PATIENT)
    assert [it.t for it in moths.buffer.between(0, 9)] == [3]


def test_a_late_catch_and_an_accident_did_not_get_away(moths, screens, monkeypatch):
    (page,) = screens(1)
    see(moths, cheat(0, "South"))
    tap(page, "Accident: put it back", "Done")
    moths.set_help("hint", None)
    see(moths, cheat(0, "West"))
    expect(page.locator("#note")).to_contain_text("Keep an eye")
    later = moths.now + 20
    monkeypatch.setattr(Station, "now", later)
    tap(seat(page, "West"), "Accuse")
    tap(page, "Caught", "I have it", "Menu", "End the game", "End the game", *["Show the cheats"] * 2)
    expect(page.locator(".figures li")).to_have_text(["1caught", "0wrongly accused", "0got away"])


def test_serve_with_a_table_and_no_camera_begins_after_the_deal(page, tmp_path):
    write_table(make_table({"game": "watch", "players": ["Ann", "Bo"]}, tmp_path), tmp_path / "given.toml")
    (tmp_path / "settings.json").write_text('{"version": 1, "camera": "none"}')
    with serving("--table", tmp_path / "given.toml", "--data", tmp_path) as (url, _):
        page.goto(url)
        expect(page.locator("#stage h1")).to_have_text("The guard is watching")


def test_a_sheet_closes_with_its_game(moths, screens):
    (page,) = screens(1)
    tap(page, "Menu", "End the game")
    expect(page.locator("dialog")).to_contain_text("without a winner")
    moths.deal_again()
    expect(page.locator("dialog")).to_be_hidden()
    tap(page, "Start")
    expect(page.locator("#advice")).to_be_visible()
    seat(page, "West").locator(".player").tap()
    tap(page, "Count my cards")
    moths.deal_again()
    expect(page.locator("dialog")).to_be_hidden()


def test_a_seat_can_take_the_turn_step_out_change_places_and_correct_its_count(moths, screens):
    (page,) = screens(1)
    for taps in (["It is my turn"], ["The count is wrong", "7"], ["Change seats", "East"], ["Step out"]):
        expect(page.locator("body.sending")).to_have_count(0)
        seat(page, "West").locator(".player").tap()
        tap(page.locator("dialog"), *taps)
    expect(seat(page, "West")).to_contain_text("7Weststepped out")
    expect(page.locator(".side.right")).to_contain_text("West")
    expect(page.locator("#stage h1")).to_contain_text("South")
    tap(page, "Menu", "Camera calls fouls: on", "Menu", "Camera calls fouls: off")


def test_a_card_in_a_foul_has_its_dutch_name(station, screens):
    station.lay_table(table_without_camera("mbogo", ["Ann", "Bo"]), dealt=True)
    enter(station, ("Ann", "draws"), ("Ann", "adds", "lion", 1, "Bo"))
    (page,) = screens(1, locale="nl-NL")
    expect(page.locator("#alert")).to_contain_text("leeuw")
    expect(page.locator("body")).not_to_contain_text("lion")
