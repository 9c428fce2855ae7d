"""Notices which known deck is on the table, and says so when it is not the one that was chosen."""

from collections import Counter, deque
from functools import cached_property

from models import DECKS, RANKS
from referee.deck import BACK, Deck
from referee.messages import message
from referee.observations import Observation, PileSeen
from vision.cards.ranks import deck_of
from vision.eyes import Eyes
from vision.images.geometry import Picture
from vision.networks.detector import Detector
from vision.networks.multi_scale import CLEAR_CARD
from vision.networks.rank_reader import RankReader

IN_A_ROW = 3
"""Cards on the pile that have to agree, unless it is the first of the game that is surely another deck's."""
SIDES = (480, 1056)
"""The picture's longest side in each look, in pixels."""
MOST_CARDS = 12
LOOKS_LIKE = {
    "uno": message(
        "deck.looks-uno", "These look like UNO cards. Set up the table again, and pick UNO as the deck."
    ),
    "52": message(
        "deck.looks-52", "These look like playing cards. Set up the table again, and pick them as the deck."
    ),
}
UNFIT = message(
    "deck.looks-other",
    "These cards do not look like the chosen deck. Set up the table again to pick another.",
)


def deck_in_sight(picture: Picture, detector: Detector) -> str | None:
    """The known deck of which a face shows, if they all agree."""
    reader = RankReader(RANKS)
    sights = (detector.find(picture, side / max(picture.shape[:2])) for side in SIDES)
    cards = [card for sight in sights for card in sight.cards[:MOST_CARDS] if card.score > CLEAR_CARD]
    decks = Counter(deck_of(reader, picture, card.corners) for card in cards)
    del decks[None]
    return next((deck for deck, count in decks.items() if count > 0.75 * decks.total()), None)


class DeckWatch:
    def __init__(self, deck: Deck, eyes: Eyes) -> None:
        self._deck, self._eyes = deck, eyes
        # A family's own deck may well be playing cards, of which one was not read.
        self._is_theirs = deck.folder is not None and deck.folder.resolve().parent != DECKS.resolve()
        self._last: deque[str | None] = deque(maxlen=IN_A_ROW)
        """What there is to say about each of the last cards."""

    @cached_property
    def _reader(self) -> RankReader:
        return RankReader(RANKS)

    @property
    def warnings(self) -> list[str]:
        last = list(self._last)
        agree = len(set(last)) == 1 and (len(last) == IN_A_ROW or not (self._is_theirs or last[0] == UNFIT))
        return [last[0]] if agree and last[0] else []

    def update(self, observations: list[Observation]) -> None:
        top, frame = self._eyes.top_card, self._eyes.frame
        if not (top and frame and any(isinstance(it, PileSeen) for it in observations)):
            return
        if top.reading.face == BACK:
            return
        is_read = top.reading.face is not None
        deck = None if is_read else deck_of(self._reader, frame.picture, top.corners)
        if deck and deck != self._deck.kind:
            self._last.append(LOOKS_LIKE[deck])
        else:
            is_stranger = self._deck.is_known and not (is_read or deck or top.reading.maybe)
            self._last.append(UNFIT if is_stranger else None)
