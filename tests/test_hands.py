"""What the hands did, from sightings alone. A card is 80 pixels long."""

import numpy as np

from models.synthetic.canvas import rectangle
from models.synthetic.room import CARD_LENGTH, LAYOUT
from vision.detector import Card, Hand, Sight
from vision.geometry import box_around
from vision.reaches import Reaches
from vision.tracks import Tracker
from vision.trips import Trips


def glide(start, end, card):
    """Eight looks at one hand. `card` is where its card is from the hand's middle, or None."""
    for x, y in np.linspace(start, end, 8):
        quads = [rectangle(np.add((x, y), card), 57, 80, 0)] if card else []
        cards = [Card(box_around(quad), quad, 0.9, 1) for quad in quads]
        yield Sight(cards, [Hand((x - 40, y - 40, x + 40, y + 40), 0.9)])


def watch(*legs):
    tracker, reaches, trips = (stage(LAYOUT, CARD_LENGTH) for stage in (Tracker, Reaches, Trips))
    seen = []
    for look, sight in enumerate(sight for leg in legs for sight in leg):
        tracks = tracker.update(look / 10, sight)
        seen += reaches.update(look / 10, tracks)
        seen += [trip.seen for trip in trips.update(look / 10, None, sight, tracks)]
    return [(type(it).__name__, it.seat) for it in seen], reaches


EAST, LAP, AHEAD = (960, 360), (1130, 360), (-50, 0)


def test_a_card_read_late_goes_to_who_laid_it_and_not_to_the_next_hand():
    _, reaches = watch(
        glide(EAST, (750, 360), AHEAD), glide((750, 360), EAST, None), glide((640, 130), (690, 280), (0, 50))
    )
    assert reaches.claim_discard(since=1.0).seat == "East"
    assert reaches.claim_discard(since=2.4).seat == "North"


def test_a_hand_that_passes_over_the_discard_pile_to_draw():
    seen, _ = watch(glide(EAST, (625, 360), None), glide((625, 360), EAST, AHEAD))
    assert seen == [("CardDrawn", "East")]


def test_only_a_card_that_stays_past_the_edge_is_reported():
    def trip(out, back):
        return watch(glide(EAST, LAP, out), glide(LAP, EAST, back), glide(EAST, EAST, back))[0]

    assert trip(AHEAD, None) == [("EdgeCrossed", "East")]
    assert trip(AHEAD, AHEAD) == trip(None, None) == []
