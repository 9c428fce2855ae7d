"""Pixels in, with the real model and the real referee."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from models.synthetic.acted_game import ActedGame
from tests.helpers import jpegs_of, mjpeg_camera, serving
from web.commands.demo import demo_table
from web.demo_camera import SEED
from web.reviewing import review

PATIENT = 90_000


def score(shared, *arguments):
    path = str(Path(sys.executable).parent) + os.pathsep + os.environ["PATH"]
    command = [sys.executable, shared / "score.py", *arguments]
    return json.loads(subprocess.check_output(command, env=os.environ | {"PATH": path}))


@pytest.mark.parametrize("seed", [SEED, 6])
def test_a_rendered_game_is_refereed_from_first_card_to_winner(detector, seed):
    def only(events, *kinds):
        return [(e["player"], e.get("card"), e.get("rule")) for e in events if e["event"] in kinds]

    game = ActedGame(seed)
    said = list(review(game.frames(), demo_table(), detector))
    assert only(said, "play", "draw", "foul") == only(game.truth, "play", "draw", "foul")
    assert only(said, "suspicion") == only(game.truth, "cheat") != []


def test_the_demo_plays_on_after_a_catch(page):
    with serving("demo") as (url, _):
        page.goto(url)
        expect(page.locator("#history")).to_contain_text("East plays", timeout=PATIENT)
        expect(page.locator("#live img")).to_have_js_property("naturalWidth", 960)
        page.locator("#alert.suspicion").get_by_role("button", name="Caught").tap(timeout=PATIENT)
        expect(page.locator("#chore")).to_be_visible()
        expect(page.locator("#chore")).to_be_hidden(timeout=PATIENT)
        expect(page.locator("#top img")).to_be_visible(timeout=PATIENT)


def test_a_live_stream_reaches_the_tablet_and_a_killed_game_is_not_lost(shared, page, tmp_path):
    clip = shared / "data/staged/moths-1.mp4"
    with mjpeg_camera(jpegs_of(clip, 24)) as camera:
        serve = ("serve", "--camera", camera, "--table", clip.with_suffix(".toml"), "--data", tmp_path)
        with serving(*serve) as (url, process):
            page.goto(url)
            expect(page.locator("#history")).to_contain_text("plays 4", timeout=PATIENT)
            expect(page.locator("#alert.suspicion h2")).to_contain_text("East", timeout=PATIENT)
            page.get_by_role("button", name="Caught").tap()
            expect(page.locator(".seat", has_text="Guard")).to_contain_text("East")
            process.kill()
            expect(page.locator("#trouble")).to_contain_text("No connection")
        with serving(*serve) as (url, _):
            page.goto(url)
            page.get_by_role("button", name="Games").tap()
            page.get_by_role("button", name="Go on", exact=True).last.tap()
            expect(page.locator("#history")).to_contain_text("East is caught")


def test_the_staged_clips(shared):
    scores = score(shared, "clips", *sorted(shared.glob("data/staged/moths-*.mp4")))
    assert (scores["fouls_found"], scores["fouls_false"], scores["moves_false"]) == (1, 0, 0)
    assert scores["moves_found"] >= 0.98
    assert scores["cheats_found"] >= 0.9
    assert scores["cheats_false"] <= 1


@pytest.mark.parametrize(
    ("photos", "label", "recall", "precision"),
    [("cards", "card", 0.96, 0.97), ("hands-at-tables", "hand", 0.8, 0.9)],
)
def test_real_photos(shared, photos, label, recall, precision):
    scores = score(shared, "boxes", shared / "data/test" / photos, label)
    assert scores["recall"] >= recall
    assert scores["precision"] >= precision
