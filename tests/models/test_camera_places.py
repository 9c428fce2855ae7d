from models.lab.evaluation import camera_places
from models.lab.evaluation.camera_places import BETWEEN, cheats_at


def test_a_card_on_a_lap_shows_from_overhead_and_not_from_the_floor(monkeypatch):
    monkeypatch.setattr(camera_places, "ELEVATIONS", {BETWEEN: (88,), camera_places.BEHIND: ()})
    monkeypatch.setattr(camera_places, "FLOOR_CAMERAS", {"on the floor": 0.1})
    monkeypatch.setattr(camera_places, "MOMENTS", (12,))
    cheats = list(cheats_at(3, ["thumb"]))
    assert [sum(it.seen(place) for it in cheats) for place in ((88, BETWEEN), (0, "on the floor"))] == [3, 0]
