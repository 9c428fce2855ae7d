"""Learns a deck during play: the guard says what each new face on the pile is, and the deck keeps it."""

import secrets
from dataclasses import dataclass, field, replace

from referee.deck import BACK, Deck, number_on
from referee.errors import InputError
from referee.following.umpire import Umpire
from referee.messages import message
from referee.observations import Observation, PileSeen, Reading
from vision.decks.drawings import SAME_DRAWING, likenesses
from vision.decks.learning_reader import LearningReader, NewFace
from vision.eyes import Eyes
from vision.images.geometry import own_corners
from vision.zones.discard_pile import PileWatcher
from web.storage.deck_writer import DeckPicture, add_picture
from web.teaching.kinds import kind_of

MOST_WAITING = 12
"""Older questions are dropped: their cards will come again."""


@dataclass(eq=False)
class NewCard:
    face: NewFace
    game: int
    step: int | None
    """The move that laid it. None for the starter."""
    likely: str | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(6))


class Learner:
    def __init__(self, deck: Deck, reader: LearningReader, eyes: Eyes) -> None:
        self.kind, self._deck, self._reader, self._eyes = kind_of(deck), deck, reader, eyes
        self.names = [name for name, count in deck.counts.items() if count]
        self.waiting: list[NewCard] = []
        """The oldest first, so that no button is swapped from under a finger."""

    @property
    def _pile(self) -> PileWatcher | None:
        stages = self._eyes.stages
        return stages.plays.pile if stages and stages.plays else None

    def notice(self, observations: list[Observation], umpire: Umpire) -> None:
        """Call it once the umpire has had them."""
        changes = [it.t for it in observations if isinstance(it, PileSeen)]
        if not changes or not self._pile or not isinstance(face := self._pile.top, NewFace):
            return
        laid = [step for step in umpire.match.now.steps if step.move.card]
        move = next((step.id for step in reversed(laid) if step.t == round(changes[-1], 2)), None)
        if laid and move is None:
            return  # the pile was only pushed
        card = NewCard(face, umpire.match.number, move, self._guess(face))
        self.waiting = [*(it for it in self.waiting if it.step != card.step), card][-MOST_WAITING:]

    def choices(self, card: NewCard) -> list[str]:
        """The names with the number that was read, or those with none."""
        return [name for name in self.names if number_on(name) == card.face.number] or self.names

    def _guess(self, face: NewFace) -> str | None:
        """By its number, and by the drawing that it shares with a card that is known."""
        if face.reading.face:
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
        assert self._deck.folder
        add_picture(self._deck.folder, DeckPicture(name, card.face.cut))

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
