"""Pixels in, with the real model and the real referee."""

from itertools import chain

import pytest
from playwright.sync_api import expect

from models.lab.simulator import cheats
from referee.rules.game_text import read_game
from tests.support.flat_games import demo_game, demo_table
from tests.support.helpers import PATIENT, jpegs_of, mjpeg_camera, score, serving, tap
from web.replays.frame_buffer import LIVE_WIDTH
from web.review.run import review


def test_a_rendered_game_is_refereed_from_first_card_to_winner(detector):
    def only(events, *kinds):
        return [(e["player"], e.get("card"), e.get("rule")) for e in events if e["event"] in kinds]

    game = demo_game("moths")
    said = list(review(game.frames(), demo_table(), detector))
    assert only(said, "play", "draw", "foul") == only(game.truth, "play", "draw", "foul")
    assert only(said, "suspicion") == only(game.truth, "cheat") != []


def test_the_demo_plays_on_after_a_catch(page):
    with serving("demo") as (url, _):
        page.goto(url)
        expect(page.locator("body")).to_contain_text("Keep an eye on East")
        expect(page.locator("#history")).to_contain_text("East plays", timeout=PATIENT)
        expect(page.locator("#live img")).to_have_js_property("naturalWidth", LIVE_WIDTH)
        page.locator("#alert.suspicion").get_by_role("button", name="Caught").tap(timeout=PATIENT)
        expect(page.locator("#chore")).to_be_visible()
        expect(page.locator("#chore")).to_be_hidden(timeout=PATIENT)
        expect(page.locator("#top img")).to_be_visible(timeout=PATIENT)


@pytest.mark.alone
def test_a_live_stream_reaches_the_tablet_and_a_killed_game_is_not_lost(shared, page, tmp_path):
    clip = shared / "data/staged/moths-1.mp4"
    with mjpeg_camera(jpegs_of(clip, 24)) as camera:
        serve = ("serve", "--camera", camera, "--table", clip.with_suffix(".toml"), "--data", tmp_path)
        with serving(*serve) as (url, process):
            page.goto(url)
            expect(page.locator("#history")).to_contain_text("plays 4", timeout=PATIENT)
            expect(page.locator("#alert.suspicion h1")).to_contain_text("East", timeout=PATIENT)
            page.get_by_role("button", name="Caught").tap()
            expect(page.locator(".seat", has_text="Guard")).to_contain_text("East")
            process.kill()
            expect(page.locator("#trouble")).to_contain_text("No connection")
        with serving(*serve) as (url, _):
            page.goto(url)
            tap(page, "Menu", "Earlier games", "Go on")
            expect(page.locator("#history")).to_contain_text("East is caught")


@pytest.mark.alone
def test_the_mbogo_demo_is_followed_to_the_winners_screen(page):
    game = demo_game("mbogo")
    deeds = list(game.dealer.deeds())
    with serving("demo", "mbogo") as (url, _):
        page.goto(url)
        wins = page.get_by_role("button", name=f"{game.dealer.game.winner} wins")
        stands = page.get_by_role("button", name="Let it stand")
        stands.tap(timeout=4 * PATIENT)
        expect(page.locator(".herd:not(.caught)").first).to_be_visible()
        wins.tap(timeout=4 * PATIENT)
        expect(page.locator("#recap h1")).to_have_text(f"{game.dealer.game.winner} wins!")
        text = page.request.get(f"{page.url}api/games/1.txt").text()
    assert read_game(text).moves == [deed.move for deed in deeds]
    assert {"captures", "mbogo steal"} <= {deed.move.verb for deed in deeds}


def test_a_card_that_is_dropped_in_mbogo_is_lost(detector):
    game = demo_game("mbogo")
    east = game.players["East"]
    script = chain(game.wait(1), game.perform(east, cheats.drop(game, east)), game.wait(2.5))
    said = review(game.frames(script), demo_table("mbogo"), detector)
    assert [(event["event"], event.get("player")) for event in said] == [("start", None), ("lost", "East")]


@pytest.mark.parametrize("clip", ["moths-2", "moths-3", "mbogo-2"])
def test_a_staged_clip(shared, clip):
    """Those with a twist: a lamp goes off, or the camera is bumped."""
    scores = score(shared, "clips", shared / f"data/staged/{clip}.mp4")
    print(scores)
    assert (scores["fouls_false"], scores["moves_false"], scores["cheats_false"]) == (0, 0, 0)
    assert scores["fouls_found"] in (1, None)
    assert scores["moves_found"] >= 0.98
    assert scores["cheats_found"] is None or scores["cheats_found"] >= 0.9


@pytest.mark.parametrize(
    ("photos", "every", "label", "recall", "precision"),
    [
        ("cards", 3, "card", 0.96, 0.97),
        ("hands-at-tables", 3, "hand", 0.9, 0.9),
        ("hands-from-above", 1, "hand", 0.9, 0.9),
        pytest.param("cards", 1, "card", 0.96, 0.97, marks=pytest.mark.slow),
        pytest.param("hands-at-tables", 1, "hand", 0.9, 0.9, marks=pytest.mark.slow),
    ],
)
def test_real_photos(shared, tmp_path, photos, every, label, recall, precision):
    folder = shared / "data/test" / photos
    chosen = {it.name: it for it in sorted((folder / "images").iterdir())[::every]}
    (tmp_path / "images").mkdir()
    for name, photo in chosen.items():
        (tmp_path / "images" / name).symlink_to(photo)
    heading, *rows = (folder / "boxes.csv").read_text().splitlines()
    (tmp_path / "boxes.csv").write_text(
        "\n".join([heading, *(it for it in rows if it.split(",")[0] in chosen)])
    )
    scores = score(shared, "boxes", tmp_path, label)
    assert scores["recall"] >= recall
    assert scores["precision"] >= precision


def test_real_tables_of_other_games(shared):
    scores = score(shared, "points", shared / "data/test/tables")
    assert min(scores["hand_recall"], scores["hand_precision"]) >= 0.92
    assert scores["card_recall"] >= 0.92
    assert scores["held_recall"] >= 0.71
    assert scores["card_precision"] >= 0.97


def test_seated_people_seen_from_a_shelf_and_from_above(shared):
    scores = score(shared, "clips", *(shared / f"data/room/moths-{it}.mp4" for it in ("shelf", "overhead")))
    assert (scores["fouls_found"], scores["fouls_false"], scores["moves_false"]) == (1, 0, 0)
    assert scores["moves_found"] >= 0.98
    assert (scores["cheats_found"] >= 0.92, scores["cheats_false"]) == (True, 0)


def test_a_family_that_tosses_and_tidies_gets_no_false_foul(shared):
    scores = score(shared, "clips", *(shared / f"data/home/{it}-shelf.mp4" for it in ("five", "honest")))
    assert (scores["moves_found"] >= 0.96, scores["moves_false"] <= 1, scores["fouls_false"]) == (
        True,
        True,
        0,
    )


def test_real_cards_on_a_real_pile(shared):
    scores = score(shared, "clips", shared / "data/real/pile.mp4")
    assert (scores["moves_found"] >= 0.83, scores["moves_false"] <= 1, scores["cheats_false"]) == (
        True,
        True,
        0,
    )
