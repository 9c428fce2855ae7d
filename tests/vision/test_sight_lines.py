"""What the camera's place tells about each seat."""

import pytest

from tests.support.viewpoints import seen_from
from vision.calibration.sight_lines import SightLines
from vision.calibration.view_check import Finding, check_seats


@pytest.mark.parametrize(
    ("elevation", "bearing", "backs"),
    [
        (25, 0, ["South"]),
        (45, 10, ["South"]),
        (45, 90, ["East"]),
        (45, 180, ["North"]),
        (60, 50, []),
        (85, 0, []),
    ],
)
def test_a_low_camera_behind_a_player_sees_their_back(elevation, bearing, backs):
    ruler = seen_from(elevation, bearing)
    assert check_seats(ruler) == [Finding("back", (it,)) for it in backs]
    assert SightLines(ruler.layout, ruler.length).elevation == pytest.approx(elevation, abs=4)
