"""What a family sees on the tablet is what the published figures were measured on."""

import json
import subprocess

from referee.match.events import move_event, seen_moves
from referee.review.accuracy import only
from referee.rules.game_text import read_game
from tests.support.helpers import MOTHGUARD, PATIENT, serving


def test_serve_and_review_tell_the_same_of_one_clip(shared, page, tmp_path):
    clip, table = shared / "data/field/hidden.mp4", shared / "data/field/table.toml"
    with serving("serve", "--camera", clip, "--table", table, "--data", tmp_path) as (url, _):
        page.goto(url)
        state, alerts = {"revision": -1, "camera": {"trouble": None}}, {}
        while "has ended" not in str(state["camera"]["trouble"]):
            state = page.request.get(f"{page.url}api/state?after={state['revision']}", timeout=PATIENT).json()
            alerts |= {it["id"]: it for it in state["alerts"]}
        moves = read_game(page.request.get(f"{page.url}api/games/1.txt").text()).moves
    lines = subprocess.check_output([MOTHGUARD, "review", clip, "--table", table, "--json"], text=True)
    said = [json.loads(line) for line in lines.splitlines()]

    def without_times(events):
        return [(it["event"], it["player"], it.get("card")) for it in events]

    assert len(moves) == 5
    assert without_times(move_event(it, 0) for it in moves) == without_times(only(said, *seen_moves()))
    assert [(it["player"], it["says"]) for it in alerts.values()] == [
        (it["player"], it["why"]) for it in only(said, "suspicion")
    ]
