"""The hands and the cheats of five rendered games, from what the detector saw in them."""

from pathlib import Path

import pytest

from models import SPOTTER
from models.lab.datasets.sightings import Sightings
from referee.game import Setup
from referee.review.accuracy import only, pair_off
from vision.hands.people import People
from vision.networks.cheat_spotter import CheatSpotter
from web.pipeline import judge, video_umpire


@pytest.mark.parametrize(
    ("spotter", "skips", "least", "most_false"),
    [
        pytest.param(False, False, 41, 4, id="by the clues alone"),
        pytest.param(True, False, 45, 1, id="with the spotter"),
        pytest.param(True, True, 41, 2, id="with the spotter, on a laptop that skips a look in three"),
    ],
)
def test_the_cheats_of_seated_people(spotter, skips, least, most_false):
    cheats = found = false = 0
    for path in (Path(__file__).parents[1] / "sightings").glob("*.json.xz"):
        game = Sightings.read(path)
        people = People(game.ruler, spotter=CheatSpotter(SPOTTER) if spotter else None)
        seats = tuple(game.ruler.layout.seats)
        looks = [it for number, it in enumerate(game.looks) if number % 3 or not skips]
        umpire = video_umpire(Setup("moths", seats, "Parent", {"deal": 10}))
        umpire.match.start("2")
        said = list(judge(umpire, ((t, list(people.update(t, sight))) for t, sight in looks)))
        true, alerts = only(game.truth, "cheat"), only(said, "suspicion")
        right = len(pair_off(true, alerts))
        cheats, found, false = cheats + len(true), found + right, false + len(alerts) - right
    assert (cheats, found >= least, false <= most_false) == (54, True, True), (found, false)
