"""Learns a deck during play: it keeps what was read surely, and the guard says what another new face is."""

import math
import secrets
from contextlib import suppress
from dataclasses import dataclass, field, replace

from referee.deck import BACK, Deck, number_on
from referee.errors import InputError
from referee.following.umpire import Umpire
from referee.messages import message
from referee.observations import Observation, PileSeen, Reading
from referee.rules.registry import stand_ins_of
from vision.decks.drawings import SAME_DRAWING, likenesses
from vision.decks.known_reader import KnownReader, SureFace
from vision.decks.learning_reader import LearningReader, NewFace
from vision.decks.reference_pictures import CutOut
from vision.eyes import Eyes
from vision.images.geometry import own_corners
from vision.zones.discard_pile import PileWatcher
from web.storage.deck_writer import DeckPicture, add_picture
from web.teaching.kinds import kind_of

MOST_WAITING = 12
"""Older questions are dropped: their cards will come again."""
ASKS_EVERY = 60.0
"""Seconds between two questions about a known deck."""


@dataclass(eq=False)
class NewCard:
    face: NewFace
    game: int
    step: int | None
    """The move that laid it. None for the starter."""
    likely: str | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(6))


class Learner:
    def __init__(self, deck: Deck, reader: LearningReader | KnownReader, eyes: Eyes) -> None:
        self.kind, self._deck, self._reader, self._eyes = kind_of(deck), deck, reader, eyes
        self.names = [name for name, count in deck.counts.items() if count]
        self.printed = stand_ins_of(deck) or self.kind.printed
        self._asked_at = -math.inf
        self.waiting: list[NewCard] = []
        """The oldest first, so that no button is swapped from under a finger."""

    @property
    def _pile(self) -> PileWatcher | None:
        stages = self._eyes.stages
        return stages.plays.pile if stages and stages.plays else None

    def notice(self, observations: list[Observation], umpire: Umpire) -> None:
        """Call it once the umpire has had them."""
        changes = [it.t for it in observations if isinstance(it, PileSeen)]
        face, reader = self._eyes.top_card, self._reader
        if isinstance(reader, KnownReader) and isinstance(face, SureFace) and reader.keeps(face):
            with suppress(InputError):  # a full disk costs only the next game's picture
                self._save(str(face.reading.face), face.cut)
        if not changes or not isinstance(face, NewFace):
            return
        # The camera's clock begins anew with another camera.
        if self._deck.is_known and 0 <= changes[-1] - self._asked_at < ASKS_EVERY:
            return
        laid = [step for step in umpire.match.now.steps if step.move.card]
        move = next((step.id for step in reversed(laid) if step.t == round(changes[-1], 2)), None)
        if laid and move is None:
            return  # the pile was only pushed
        self._asked_at = changes[-1]
        card = NewCard(face, umpire.match.number, move, self._guess(face))
        self.waiting = [*(it for it in self.waiting if it.step != card.step), card][-MOST_WAITING:]

    def choices(self, card: NewCard) -> list[str]:
        """The rank reader's guesses; or the names with the number that was read, or those with none."""
        if self._deck.is_known:
            return [name for name in card.face.reading.maybe if name in self.names] or self.names
        return [name for name in self.names if number_on(name) == card.face.number] or self.names

    def _guess(self, face: NewFace) -> str | None:
        """By its number, and by the drawing that it shares with a card that is known."""
        if face.reading.face or self._deck.is_known:
            return face.reading.face
        kind, known = self.kind, [(name, card) for name, card in self._reader.known if name != BACK]
        alike = likenesses([face.cut.card], [card for _, card in known], kind.part)[0]
        if known and alike.max() > SAME_DRAWING:
            drawing = kind.drawing(known[alike.argmax()][0])
            cards = [it for it in self.names if kind.drawing(it) == drawing]
            if fitting := [it for it in cards if len(cards) == 1 or number_on(it) == face.number]:
                return fitting[0]
        # Of the drawings that have not come yet, the commonest.
        seen = {kind.drawing(name) for name, _ in known}
        unseen = [it for it in face.reading.maybe if kind.drawing(it) not in seen]
        return max(unseen or face.reading.maybe, key=self._deck.counts.__getitem__, default=None)

    def find(self, id: str) -> NewCard | None:
        return next((card for card in self.waiting if card.id == id), None)

    def answer(self, id: str, name: str | None, umpire: Umpire) -> None:
        """With no `name` nothing is learnt, as for a picture with a hand on it."""
        if (card := self.find(id)) is None:
            raise InputError(message("learn.answered", "That card has been named already."))
        if name is not None and name not in self.names:
            raise InputError(message("teach.no-such-name", "This kind of deck has no such card. Look again."))
        if name is None:
            self.waiting.remove(card)
            return
        self._settle(card, name, umpire)
        self._reader.learn(name, card.face.cut.card)
        for other in list(self.waiting):
            again = self._reader.read(other.face.cut.card, own_corners(other.face.cut.card))
            if again.reading.face in self.names and not isinstance(again, NewFace):
                self._settle(other, str(again.reading.face), umpire)
            else:
                other.likely = self._guess(other.face)
        # Last, so that a full disk costs this game nothing.
        self._save(name, card.face.cut)

    def _save(self, name: str, cut: CutOut) -> None:
        assert self._deck.folder
        add_picture(self._deck.folder, DeckPicture(name, cut))

    def _settle(self, card: NewCard, name: str, umpire: Umpire) -> None:
        """Puts the name in the game, where that had another or none."""
        self.waiting.remove(card)
        match, now = umpire.match, umpire.match.now
        if self._pile and self._pile.top is card.face:
            self._pile.top, umpire.top = self._reader.named(card.face, name), Reading(name)
        if card.game != match.number or now.phase == "over":
            return
        if (
            card.step is None
            and now.phase != "dealing"
            and now.game.has_starter
            and now.setup.starter != name
        ):
            match.start(name)
        for step in now.steps:
            if step.id == card.step and step.move.card not in (None, name):
                match.correct(step.id, replace(step.move, card=name))
