"""The whole of vision: frames in, observations out."""

from itertools import pairwise

from referee.observations import CardLanded, HandDown, Observation, PileSeen, TwoCardsLaid
from vision.detector import Detector, Sight
from vision.faces import FaceReader
from vision.floor import Floor
from vision.geometry import Picture, Points, card_length
from vision.holdings import Holdings
from vision.layout import Layout, Ruler
from vision.measure import measure_cards
from vision.pile import Change, PileWatcher
from vision.reaches import Reach, Reaches
from vision.scanner import Scanner
from vision.source import Frame
from vision.steady import Steadier
from vision.tracks import Track, Tracker
from vision.trips import Trips

ON_THE_FLOOR = 0.8
"""A card beyond the edge that looks this much smaller is on the floor. A larger one is in a lap."""


class Eyes:
    def __init__(self, detector: Detector, reader: FaceReader, layout: Layout) -> None:
        self.layout = layout
        self.watch: Watch | None = None
        """Nothing can be watched until a card on a pile has shown how large cards are."""
        self.frame: Frame | None = None
        """The latest, with any knock against the camera undone."""
        self._detector, self._reader, self._steadier = detector, reader, Steadier()
        self._measure_at = 0.0

    def update(self, frame: Frame) -> list[Observation]:
        size = frame.picture.shape[1], frame.picture.shape[0]
        if size != self.layout.size:
            self.layout, self.watch, self._steadier = self.layout.fitted(size), None, Steadier()
        self.frame = frame = Frame(frame.t, self._steadier.update(frame.t, frame.picture))
        if self.watch is None:
            if frame.t < self._measure_at:
                return []
            self._measure_at = frame.t + 1
            if not (length := measure_cards(self._detector, self.layout, frame.picture)):
                return []
            self.watch = Watch(self._detector, self._reader, Ruler(self.layout, length))
        return self.watch.update(frame.t, frame.picture)


class Watch:
    """The stages, for one view of one table."""

    def __init__(self, detector: Detector, reader: FaceReader, ruler: Ruler) -> None:
        self.ruler = ruler
        self.scanner = Scanner(detector, ruler.length_at)
        self.tracker = Tracker(ruler)
        self.pile = PileWatcher(detector, reader, ruler.layout.discard, ruler.length)
        self._reaches = Reaches(ruler)
        self._holdings = Holdings(ruler)
        self._trips = Trips(ruler, self._holdings, self.tracker.arms)
        self._floor = Floor()
        self._last_play: Reach | None = None

    def update(self, t: float, picture: Picture) -> list[Observation]:
        sight, motion = self.scanner.update(picture), self.scanner.motion
        self.tracker.arms.update(motion.small)
        tracks = self.tracker.update(t, picture, sight)
        self._holdings.update(t, picture, sight, tracks)
        draws = self._reaches.update(t, tracks)
        seen: list[Observation] = []
        if change := self.pile.update(t, picture, motion, tracks):
            seen += self._plays(t, change)
        if self.pile.two_were_laid(motion) and (play := self._last_play) and play.seat:
            seen.append(TwoCardsLaid(t, play.seat, play.began))
        seen += [*draws, *self._hands_down(t, tracks), *self._trips.update(t, picture, sight, tracks)]
        for card in self._floor.update(t, self._on_floor(sight, tracks)):
            seen.append(CardLanded(t, card.since, self._seats_near(card.place)))
        return seen

    def _plays(self, t: float, change: Change) -> list[PileSeen]:
        reaches, seen = self._reaches.claim_discard(change.since), []
        for reach, following in pairwise(reaches):
            if top := self.pile.between(reach.turned, following.turned):
                seen.append(PileSeen(t, top, reach.seat, brought=True))
        if not reaches:
            self._last_play = None
            return [PileSeen(t, change.top, same_face=change.same_face)]
        last = reaches[-1]
        self._last_play = last if last.brought else None
        return [*seen, PileSeen(t, change.top, last.seat, last.brought, last.came_empty, change.same_face)]

    def _hands_down(self, t: float, tracks: list[Track]) -> list[HandDown]:
        seats = {
            track.seat
            for track in tracks
            if t - track.last_seen < 2 and self.ruler.depth(track.centre) < (-0.4 if track.in_sight else 0.2)
        }
        return [HandDown(t, seat) for seat in self.ruler.layout.seats if seat in seats]

    def _on_floor(self, sight: Sight, tracks: list[Track]) -> list[tuple[Points, float]]:
        ruler, hands = self.ruler, [track for track in tracks if track.in_sight]
        return [
            (card.centre, length)
            for card in sight.cards
            if ruler.depth(card.centre) < -0.1
            and (length := card_length(card.corners)) < ON_THE_FLOOR * ruler.length_at(card.centre)
            and all(hand.gap_to(card.centre) > 0.3 * length for hand in hands)
        ]

    def _seats_near(self, place: Points) -> tuple[str, ...]:
        gaps = sorted(
            (self.ruler.between(seat, place), name) for name, seat in self.ruler.layout.seats.items()
        )
        return tuple(name for gap, name in gaps if gap < gaps[0][0] + 2.5)
