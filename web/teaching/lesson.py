"""A deck that is being taught or edited in the page: photos come in, and go out as named faces."""

import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from referee.deck import BACK, MOST_COPIES, MOST_PICTURES, NO_DECK, Deck, number_on
from referee.errors import InputError
from referee.games import GAMES
from referee.messages import message
from vision.decks.drawings import likenesses
from vision.decks.reference_pictures import CutOut
from vision.images.geometry import Picture
from web.storage.deck_writer import DeckPicture
from web.teaching.kinds import Kind
from web.teaching.naming import LEFT_OUT, Clue, Naming

MOST_CARDS = 240
MOVED_ON = message("teach.moved-on", "That card is no longer in the list. Look again.")

Grouper = Callable[[list[Picture]], list[list[int]]]
NumberOf = Callable[[list[Picture]], int | None]


@dataclass(frozen=True)
class Photo:
    id: str
    name: str
    cards: int
    left_out: int


@dataclass(frozen=True, eq=False)
class Card:
    cut: CutOut
    photo: str | None = None
    source: Path | None = None
    """The file in the saved deck, for a card that came from no photo."""
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    """It is in the address of its picture, which a browser keeps. So no two cards ever share one."""


@dataclass(eq=False)
class Face:
    cards: list[Card]
    given: str | None = None
    """The name that a person gave it."""
    joined: list[Card] = field(default_factory=list)
    """One card of each face that a person joined with it. Those did not look alike, so each is kept."""

    @property
    def id(self) -> str:
        return self.cards[0].id


class Lesson:
    def __init__(self, kind: Kind, group: Grouper, read_number: NumberOf) -> None:
        self.kind, self.saved = kind, NO_DECK
        self.photos: list[Photo] = []
        self._counts: dict[str, int] = {}
        """Those that a person set. Each stays with its name, also while no face has that name."""
        self._counted_as: dict[Card, str] = {}
        """The name that a card had when that name's count was set."""
        self._group, self._read_number = group, read_number
        self._faces: list[Face] = []
        self._loose: list[Card] = []
        """Not compared yet: that is done once for a whole batch of photos."""
        self._numbers: dict[tuple[Card, ...], int | None] = {}
        self._likeness: dict[tuple[str, str], float] = {}

    def open(self, deck: Deck, cut_out: Callable[[Path], CutOut]) -> None:
        """Takes in the pictures that it does not have yet: a deck that learns gains some during play."""
        for name, paths in deck.pictures.items():
            for path in (it for it in paths if it not in self.saved.pictures.get(name, [])):
                card = Card(cut_out(path), source=path)
                self._faces.append(Face([card], name))
                self._counted_as[card] = name
        self.saved, self._counts = deck, deck.counts | self._counts

    def can_open(self, deck: Deck) -> bool:
        """Whether that is the saved deck, with nothing changed but for more pictures."""
        stay = all({*paths} <= {*deck.pictures.get(name, [])} for name, paths in self.saved.pictures.items())
        return stay and replace(deck, pictures=self.saved.pictures) == self.saved

    @property
    def names(self) -> list[str]:
        """Those that a face can have."""
        return list(self.kind.counts | self.saved.counts)

    @property
    def cards(self) -> list[Card]:
        return [card for face in self._faces for card in face.cards] + self._loose

    @property
    def faces(self) -> list[Face]:
        if self._loose:
            self._sort_in()
        return self._faces

    def _sort_in(self) -> None:
        """Faces stay as a person split or joined them. A new picture is not left out with a bad one."""
        known = [face for face in self._faces if face.given != LEFT_OUT]
        cards = [face.cards[0] for face in known] + self._loose
        for group in self._group([card.cut.card for card in cards]):
            new = [cards[index] for index in group if index >= len(known)]
            if group[0] < len(known):
                known[group[0]].cards += new
            else:
                self._faces.append(Face(new))
        self._loose = []

    def add(self, id: str, name: str, pages: Iterable[tuple[list[CutOut], int]]) -> Photo:
        """`pages` has the cards of each page, and how many others were covered or cut off."""
        if any(photo.id == id for photo in self.photos):
            raise InputError(message("teach.twice", "This photo is in the list already."))
        cards, left_out = list[Card](), 0
        for cuts, others in pages:
            cards, left_out = cards + [Card(cut, id) for cut in cuts], left_out + others
            if len(cards) + sum(photo.cards for photo in self.photos) > MOST_CARDS:
                raise InputError(
                    message(
                        "teach.too-many",
                        "That makes over {n} cards. Photograph each card once.",
                        n=MOST_CARDS,
                    )
                )
        if not cards:
            raise InputError(
                message(
                    "teach.no-card",
                    "I find no whole card. Lay the cards apart on a plain table, all in the picture.",
                )
            )
        self._loose += cards
        self.photos.append(Photo(id, name, len(cards), left_out))
        return self.photos[-1]

    def remove_photo(self, id: str) -> None:
        self.photos = [photo for photo in self.photos if photo.id != id]
        for face in self.faces:
            face.cards = [card for card in face.cards if card.photo != id]
        self._faces = [face for face in self._faces if face.cards]

    def _face_with(self, card: str) -> Face:
        if found := [face for face in self.faces if any(it.id == card for it in face.cards)]:
            return found[0]
        raise InputError(MOVED_ON)

    def split(self, card: str) -> None:
        """Makes one card a face of its own."""
        face = self._face_with(card)
        if len(face.cards) > 1:
            self._faces.append(Face([it for it in face.cards if it.id == card]))
            face.cards = [it for it in face.cards if it.id != card]

    def join(self, card: str, to: str) -> None:
        face, other = self._face_with(card), self._face_with(to)
        if face is not other:
            other.joined += [*_kept(other), *_kept(face)]
            other.cards += face.cards
            other.given = face.given if other.given is None else other.given
            self._faces.remove(face)

    def name(self, names: Mapping[str, str]) -> None:
        """By the id of a card of each face."""
        faces = {self._face_with(card): name for card, name in names.items()}
        if not {*faces.values()} <= {*self.names, BACK, LEFT_OUT}:
            raise InputError(message("teach.no-such-name", "This kind of deck has no such card. Look again."))
        for face, name in faces.items():
            face.given = name

    def set_counts(self, counts: Mapping[str, int]) -> None:
        self._counts |= {name: count for name, count in counts.items() if name in self.names}
        self._counted_as |= {
            card: it for card, it in self._named(self.naming().names).items() if it in counts
        }

    def set_kind(self, kind: Kind) -> None:
        if kind != self.kind and self.saved is NO_DECK:
            self.kind, self._counts, self._counted_as, self._likeness = kind, {}, {}, {}
            for face in self._faces:
                face.given = None

    @property
    def has_names(self) -> bool:
        """Whether a person has given a name or a count."""
        return bool(self._counts) or any(face.given is not None for face in self._faces)

    def naming(self) -> Naming:
        faces = self.faces
        for face in (face for face in faces if not face.cards[0].source):
            others = [it for it in faces if not {(face.id, it.id), (it.id, face.id)} & self._likeness.keys()]
            found = likenesses(
                [face.cards[0].cut.card], [it.cards[0].cut.card for it in others], self.kind.part
            )
            self._likeness |= {(face.id, it.id): value for it, value in zip(others, found[0], strict=True)}
        likeness = np.array([self._likeness.get((a.id, b.id), 0) for a in faces for b in faces])
        clues = [Clue(len(face.cards), self._number(face), face.given) for face in faces]
        return Naming(self.kind, clues, likeness.reshape(len(faces), len(faces)))

    def _number(self, face: Face) -> int | None:
        if face.cards[0].source:
            return number_on(face.given or "")
        if (cards := tuple(face.cards)) not in self._numbers:
            self._numbers[cards] = self._read_number([card.cut.card for card in cards])
        return self._numbers[cards]

    def _named(self, names: Mapping[int, str]) -> dict[Card, str]:
        return {card: name for face, name in names.items() for card in self.faces[face].cards}

    def counted(self, names: Mapping[int, str]) -> dict[str, int]:
        """The deck's counts, if its faces have these names.

        A name has the count that was set for it; or else that of the name which it took the place of, as a
        saved picture stands for all copies; or else it counts its cards.
        """
        named = self._named(names)
        seen = Counter(named.values())
        moves = [(self._counted_as.get(card), name) for card, name in named.items()]
        brought = {
            name: self._counts[was] for was, name in moves if was in self._counts and (was, was) not in moves
        }
        counts = dict(seen) | brought | self._counts
        kept = (name for name in self.names if name in seen or (self.saved.learning and name in self._counts))
        return {name: counts[name] for name in kept}

    def finished(self, leave_out: bool) -> tuple[Deck, list[DeckPicture]]:
        """With `leave_out`, faces that have no name are no reason to refuse."""
        names = self.naming().names
        if len(names) < len(self.faces) and not leave_out:
            raise InputError(
                message("teach.unnamed", "Some cards have no name yet. Name them, or leave them out.")
            )
        counts = self.counted(names)
        looks = [
            DeckPicture(name, card.cut, card.source)
            for face, name in sorted(names.items())
            for card in _kept(self.faces[face])
            if name != LEFT_OUT
        ]
        too_large = len(looks) > MOST_PICTURES or max(counts.values(), default=0) > MOST_COPIES
        if too_large or not counts or not GAMES[self.kind.game].suits(counts):
            raise InputError(
                message(
                    "teach.no-game",
                    "The game cannot be played with these cards. Name more of them, or check the counts.",
                )
            )
        kind = self.kind.name if self.saved is NO_DECK else self.saved.kind
        return replace(self.saved, counts=counts, kind=kind), looks


def _kept(face: Face) -> list[Card]:
    """Its saved pictures, and the largest of those from the photos."""
    new = [card for card in face.cards if not card.source]
    best = max(new, key=lambda card: card.cut.length, default=None)
    return [card for card in face.cards if card.source or card is best or card in face.joined]
