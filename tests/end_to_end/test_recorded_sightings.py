"""The hands and the cheats of five rendered games, from what the detector saw in them."""

import pytest

from models.lab.evaluation.kept_sightings import SIGHTINGS, recorded


@pytest.mark.parametrize(
    ("spotter", "skips", "least", "most_false"),
    [
        pytest.param(False, False, 41, 4, id="by the clues alone"),
        pytest.param(True, False, 45, 1, id="with the spotter"),
        pytest.param(True, True, 41, 2, id="with the spotter, on a laptop that skips a look in three"),
    ],
)
def test_the_cheats_of_seated_people(spotter, skips, least, most_false):
    count = recorded(SIGHTINGS.glob("*.json.xz"), spotter, skips)
    assert (count["cheats"], count["cheats found"] >= least, count["cheats false"] <= most_false) == (
        54,
        True,
        True,
    ), count
