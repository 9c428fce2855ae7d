"""What the hands did, from sightings alone. A card is 80 pixels long."""

import numpy as np
import pytest

from models.sprites.canvas import rectangle
from referee.cheats.scoring import weigh
from referee.observations import CardGone
from vision.hands.arm_direction import Arms
from vision.hands.carried_cards import Trips
from vision.hands.own_cards import Holdings
from vision.hands.pile_visits import Reaches
from vision.hands.tracker import Tracker
from vision.images.geometry import box_around, box_corners
from vision.networks.detector import Card, Hand, Sight
from vision.table.layout import Layout, Ruler
from vision.zones.floor import Floor

SEATS = {"North": (640, 115), "East": (1045, 360), "South": (640, 605), "West": (235, 360)}
LAYOUT = Layout(
    (1280, 720),
    box_corners((235, 115, 1045, 605)),
    np.array([700.0, 360]),
    np.array([575.0, 360]),
    {name: np.array(place, float) for name, place in SEATS.items()},
)
RULER, PICTURE = Ruler(LAYOUT, 80), np.full((720, 1280, 3), 90, np.uint8)
EAST, LAP, AHEAD = (960, 360), (1130, 300), (-50, 0)


def card_at(place):
    quad = rectangle(np.array(place, float), 57, 80, 0).astype(np.float32)
    return Card(box_around(quad), quad, 0.9, 1)


def hand_at(x, y):
    return Hand((x - 40, y - 40, x + 40, y + 40), 0.9)


def glide(start, end, card, lying=()):
    """Eight looks at one hand. `card` is where its card is from the hand's middle, or None."""
    for x, y in np.linspace(start, end, 8):
        yield Sight(
            [card_at(it) for it in [*lying, *([np.add((x, y), card)] if card else [])]], [hand_at(x, y)]
        )


def watch(*legs):
    tracker, reaches, holdings = Tracker(RULER), Reaches(RULER), Holdings(RULER)
    trips, seen = Trips(RULER, holdings, tracker.arms), []
    for look, sight in enumerate(sight for leg in legs for sight in leg):
        tracks = tracker.update(look / 10, PICTURE, sight)
        holdings.update(look / 10, PICTURE, sight, tracks)
        seen += [*reaches.update(look / 10, tracks), *trips.update(look / 10, PICTURE, sight, tracks)]
    return seen, reaches


def test_a_card_read_late_goes_to_who_laid_it_and_not_to_the_next_hand():
    _, reaches = watch(
        glide(EAST, (750, 360), AHEAD), glide((750, 360), EAST, None), glide((640, 130), (690, 280), (0, 50))
    )
    assert [reach.seat for reach in reaches.claim_discard(since=1.0)] == ["East"]
    assert [reach.seat for reach in reaches.claim_discard(since=2.4)] == ["North"]


def test_a_hand_that_passes_over_the_discard_pile_to_draw():
    seen, _ = watch(glide(EAST, (625, 360), None), glide((625, 360), EAST, AHEAD))
    assert [(type(it).__name__, it.seat) for it in seen] == [("CardDrawn", "East")]


@pytest.mark.parametrize(
    ("out", "back", "away", "suspects"),
    [(AHEAD, None, 0, ["East"]), (AHEAD, None, 120, ["East"]), (AHEAD, AHEAD, 20, []), (None, None, 20, [])],
)
def test_only_a_card_that_stays_past_the_edge_is_suspect(out, back, away, suspects):
    own, home, rest = [(930, 440)], (985, 430), (990, 280)
    seen, _ = watch(
        glide(home, home, None, own),
        glide(home, LAP, out, own),
        [Sight([card_at(own[0])], [])] * away,
        glide(LAP, rest, back, own),
        glide(rest, rest, back, own),
    )
    assert [
        it.seat for it in seen if isinstance(it, CardGone) and weigh(it, False, 0).score > 0.6
    ] == suspects


def test_hands_that_cross_keep_their_owners():
    tracker = Tracker(RULER)
    for look, x in enumerate(np.linspace(0, 1, 16)):
        hands = [hand_at(1000 - 500 * x, 350), hand_at(280 + 500 * x, 370)]
        hidden = abs(hands[0].box[0] - hands[1].box[0]) < 50
        tracks = tracker.update(look / 10, PICTURE, Sight([], hands[: 2 - hidden]))
    assert {track.seat: round(track.centre[0]) for track in tracks} == {"East": 500, "West": 780}


def test_a_hand_first_seen_mid_table_belongs_to_its_arm():
    arms, small = Arms(RULER), np.full((135, 240, 3), 90, np.float32)
    arms.update(small)
    assert arms.seat_of(np.array([640.0, 300])) is None
    small[56:, 115:125] = (30, 30, 200)
    arms.update(small)
    assert arms.seat_of(np.array([640.0, 300])) == "South"


def test_each_card_on_the_floor_is_new_once_even_when_kicked_or_stood_on():
    old, first, kicked, second = (100, 100), (300, 100), (420, 160), (350, 300)
    scenes = [[old], [old, first], [old], [old, first], [old, kicked], [old, kicked, second]]
    floor, new = Floor(), []
    for look in range(60):
        new += floor.update(look / 10, [(np.array(place), 40) for place in scenes[look // 10]])
    assert [tuple(card.place) for card in new] == [first, second]
