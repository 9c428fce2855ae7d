"""Names the faces of a deck by their numbers, their drawings and their counts, and asks about the rest."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from referee.deck import BACK, number_on
from vision.decks.drawings import SAME_DRAWING
from vision.images.geometry import Points
from web.teaching.kinds import Kind

LEFT_OUT = ""
"""The name of a face that is no card of the deck."""
NEARLY_WHOLE = 0.9
"""The share of a deck from which the number of a face's copies says something."""


@dataclass(frozen=True)
class Clue:
    """What is known of one face."""

    copies: int
    number: int | None = None
    given: str | None = None
    """The name that a person gave it."""


@dataclass(frozen=True)
class Choice:
    names: dict[int, str]
    """What it would call each face."""
    likely: bool


class Naming:
    """Faces are known by their place in `clues`. `likeness` is that of their drawings, each to each."""

    def __init__(self, kind: Kind, clues: list[Clue], likeness: Points) -> None:
        self._kind, self._clues = kind, clues
        self._numbers = [it.number if kind.with_number(it.number) else None for it in clues]
        self._families = self._join(np.maximum(likeness, likeness.T))
        self.names = {face: it.given for face, it in enumerate(clues) if it.given is not None}
        self._by_number()
        self._by_family()
        self._doubt_numbers()
        if self._cards(list(range(len(clues)))) >= NEARLY_WHOLE * sum(kind.counts.values()):
            self._by_count()

    def _cards(self, faces: list[int]) -> int:
        return sum(self._clues[face].copies for face in faces)

    def _join(self, likeness: Points) -> list[list[int]]:
        """The faces that have one drawing, in whichever colour."""
        families = [[face] for face in range(len(self._clues))]
        # A card that was photographed twice is no reason to keep its family apart.
        most = max(copies for _, copies in self._kind.lots) + 2
        pairs = np.argwhere(np.triu(likeness > SAME_DRAWING, 1)).tolist()
        for pair in sorted(pairs, key=lambda pair: -likeness[*pair]):
            first, second = (next(it for it in families if face in it) for face in pair)
            numbers = {self._numbers[face] for face in first + second} - {None}
            agree = len(numbers) < 2 or self._kind.shares_numbers
            if first is not second and agree and self._cards(first + second) <= most:
                first += second
                families.remove(second)
        return sorted(map(sorted, families))

    def _open(self, family: list[int]) -> list[int]:
        return [face for face in family if face not in self.names]

    def _room(self, drawing: str) -> int:
        """How many cards with this drawing a whole deck has beyond those that are named."""
        cards = self._kind.with_drawing(drawing)
        named = [face for face, name in self.names.items() if name in cards]
        return sum(self._kind.counts[card] for card in cards) - self._cards(named)

    def _by_number(self) -> None:
        for face in self._open(list(range(len(self._clues)))):
            cards = self._kind.with_number(self._numbers[face])
            if len(cards) > 1:
                cards = [card for card in cards if self._kind.counts[card] + 1 >= self._clues[face].copies]
            if len(cards) == 1:
                self.names[face] = cards[0]

    def _drawing_of(self, family: list[int]) -> str | None:
        named = {self._kind.drawing(name) for face in family if (name := self.names.get(face))}
        return named.pop() if len(named) == 1 else None

    def _by_family(self) -> None:
        for family in sorted(self._families, key=lambda it: len(self._open(it))):
            drawing, unnamed = self._drawing_of(family), self._open(family)
            # One "+2" that is read as a 2 must not make twos of the others.
            if drawing is not None and (
                2 * len(unnamed) <= len(family) or self._room(drawing) >= self._cards(unnamed)
            ):
                self._name(family, drawing)

    def _doubt_numbers(self) -> None:
        """A wild card that is read as a 0 makes too many zeros, and its drawing is the odd one out."""
        for family in [] if self._kind.shares_numbers else sorted(self._families, key=len):
            drawing = self._drawing_of(family)
            if drawing is None or self._room(drawing) >= 0:
                continue
            if any(len(it) > len(family) and self._drawing_of(it) == drawing for it in self._families):
                for face in (it for it in family if self._clues[it].given is None):
                    self.names.pop(face, None)

    def _name(self, family: list[int], drawing: str) -> None:
        self.names |= self._called(self._open(family), drawing)
        missing = [card for card in self._kind.with_drawing(drawing) if card not in self.names.values()]
        if len(missing) == len(unnamed := self._open(family)) == 1:
            self.names[unnamed[0]] = missing[0]

    def _called(self, faces: list[int], drawing: str) -> dict[int, str]:
        """The names of those faces that have one, if this is their drawing."""
        if not self._kind.shares_numbers or drawing == BACK:
            return dict.fromkeys(faces, drawing)
        cards = self._kind.with_drawing(drawing)
        return {face: card for face in faces for card in cards if number_on(card) == self._numbers[face]}

    def _by_count(self) -> None:
        """In UNO only the wild cards come in fours, and the back comes once."""
        unknown = [family for family in self._families if self._open(family) == family]
        sizes = Counter(map(self._cards, unknown))
        for family in unknown:
            size = self._cards(family)
            fits = {it for it, copies in self._kind.lots if copies == size and self._room(it) >= size}
            if len(fits) == 1 and self._room(drawing := fits.pop()) >= size * sizes[size]:
                self._name(family, drawing)
                sizes[size] -= 1
            elif (
                size == sizes[size] == 1
                and self._numbers[family[0]] is None
                and BACK not in self.names.values()
            ):
                self.names[family[0]] = BACK

    def questions(self) -> Iterator[list[Choice]]:
        """One for each drawing that has no name yet, the commonest first."""
        for family in sorted(self._families, key=lambda it: -self._cards(self._open(it))):
            if faces := self._open(family):
                if not self._kind.shares_numbers:
                    faces = [face for face in family if self._clues[face].given is None]
                yield self._choices(faces, self._drawing_of(family))

    def _choices(self, faces: list[int], known: str | None) -> list[Choice]:
        kind, numbered = self._kind, [face for face in faces if self._numbers[face] is not None]
        if kind.shares_numbers and numbered:
            faces, drawings = numbered, dict.fromkeys(it for it, _ in kind.lots)
            choices = [Choice(self._called(faces, it), self._room(it) > 0) for it in drawings]
        elif kind.shares_numbers:
            faces = faces[:1]
            choices = [Choice({faces[0]: card}, kind.drawing(card) == known) for card in kind.counts]
        else:
            choices = [
                Choice(self._called(faces, card), self._is_likely(card, faces)) for card in kind.counts
            ]
        back = Choice(
            dict.fromkeys(faces, BACK), len(faces) == 1 and not numbered and BACK not in self.names.values()
        )
        return [it for it in choices if it.names] + [back, Choice(dict.fromkeys(faces, LEFT_OUT), False)]

    def _is_likely(self, card: str, faces: list[int]) -> bool:
        """A number would have been read, unless the deck shows that just this one is missing."""
        if number_on(card) is None:
            return self._room(card) > 0
        numbers = [it for it in self._kind.counts if number_on(it) is not None]
        missing = [it for it in numbers if it not in self.names.values()]
        return card in map(self.names.get, faces) or (card in missing and 2 * len(missing) < len(numbers))
