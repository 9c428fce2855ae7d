"""The one place where the detector, the face reader, the eyes and the umpire are joined.

`serve`, `review`, the evaluation and the tests all come here, so a published figure is the product's.
"""

import heapq
from collections.abc import Iterable, Iterator

from models import GRIPS, MATCHER, NUMBERS, RANKS, SPOTTER
from referee.deck import Deck
from referee.following.umpire import Umpire
from referee.game import Setup, Zone
from referee.games import GAMES
from referee.match.events import Event
from referee.match.help_levels import Help
from referee.match.log import Log
from referee.match.match import Match
from referee.observations import Observation
from referee.rules.registry import stand_ins_of
from vision.cards.face_reader import FaceReader
from vision.cards.ranks import Ranks
from vision.decks.known_reader import KnownReader
from vision.decks.learning_reader import LearningReader
from vision.decks.prepared_deck import prepare_deck
from vision.eyes import Eyes
from vision.networks.cheat_spotter import CheatSpotter
from vision.networks.detector import Detector
from vision.networks.grip_reader import GripReader
from vision.networks.matcher import Matcher
from vision.networks.number_reader import NumberReader
from vision.networks.rank_reader import RankReader
from vision.sources.open_source import Frame
from vision.table.layout import Layout
from vision.zones.floor_camera import FloorCamera

Look = tuple[float, list[Observation]]
"""A frame's time, and what was seen in it."""


def reader_for(deck: Deck, detector: Detector) -> FaceReader | None:
    references = prepare_deck(deck, detector.quick) if deck.pictures else None
    if deck.is_known:
        ranks = Ranks(RankReader(RANKS), deck.kind, {it.printed: it.card for it in stand_ins_of(deck)})
        return KnownReader(references, Matcher(MATCHER), ranks)
    if deck.learning:
        return LearningReader(references, Matcher(MATCHER), NumberReader(NUMBERS), deck.counts)
    return FaceReader(references, Matcher(MATCHER)) if references else None


class Pipeline:
    """For one deck. Preparing it takes seconds, so it is kept from game to game."""

    def __init__(self, detector: Detector, deck: Deck) -> None:
        self.detector, self.deck = detector, deck
        self.reader = reader_for(deck, detector)

    def eyes(self, game: str, layout: Layout) -> Eyes:
        rules = GAMES[game]
        spotter, grips = (CheatSpotter(SPOTTER), GripReader(GRIPS)) if rules.guarded else (None, None)
        return Eyes(self.detector, self.reader, layout, Zone.ROWS in rules.zones, spotter, grips)

    def looks(self, eyes: Eyes, frames: Iterable[Frame], floor: Iterable[Frame] = ()) -> Iterator[Look]:
        """Through a video, and through one from under the table that began with it."""
        below = FloorCamera(self.detector)
        cameras = ((frame, False) for frame in frames), ((frame, True) for frame in floor)
        for frame, of_floor in heapq.merge(*cameras, key=lambda it: it[0].t):
            yield frame.t, list(below.update(frame.t, frame.picture) if of_floor else eyes.update(frame))
            if isinstance(self.reader, KnownReader):
                self.reader.keeps(eyes.top_card)
        if last := eyes.finish():
            yield frame.t, last


def video_umpire(setup: Setup, sensitivity: str = Help.sensitivity) -> Umpire:
    """For a video that begins after the deal. It tells all, and its log is not kept."""
    match = Match.begin(Log(), setup, began="")
    match.set_help(Help("full", sensitivity))
    return Umpire(match, dealt=True)


def judge(umpire: Umpire, looks: Iterable[Look]) -> Iterator[Event]:
    """`looks` may come from the eyes, or from an earlier run that kept them."""
    t = 0.0
    for t, observations in looks:
        for seen in observations:
            yield from umpire.observe(seen)
        yield from umpire.tick(t)
    yield from umpire.finish(t)
