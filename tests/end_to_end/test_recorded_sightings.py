"""The hands and the cheats of five rendered games, from what the detector saw in them."""

from pathlib import Path

from models.evaluation.sightings import Sightings
from models.pipeline import judge, video_umpire
from referee.game import Setup
from referee.review.accuracy import only, pair_off
from vision.hands.people import People


def test_the_cheats_of_seated_people():
    cheats = found = false = 0
    for path in (Path(__file__).parents[1] / "sightings").glob("*.json.xz"):
        game = Sightings.read(path)
        people, seats = People(game.ruler), tuple(game.ruler.layout.seats)
        umpire = video_umpire(Setup("moths", seats, "Parent", {"deal": 10}))
        umpire.match.start("2")
        said = list(judge(umpire, ((t, list(people.update(t, sight))) for t, sight in game.looks)))
        true, alerts = only(game.truth, "cheat"), only(said, "suspicion")
        right = len(pair_off(true, alerts))
        cheats, found, false = cheats + len(true), found + right, false + len(alerts) - right
    assert (cheats, found >= 41, false <= 4) == (54, True, True), (found, false)
