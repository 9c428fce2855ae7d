"""The lessons that are under way: one for a new deck, and one for each saved deck that was opened."""

import hashlib
import threading
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

from models import MATCHER, NUMBERS
from referee.errors import InputError
from vision.decks.group_faces import group_faces
from vision.decks.learning_reader import BLANK
from vision.decks.reference_pictures import CutOut, cut_out
from vision.decks.sheets import cut_out_page
from vision.images.geometry import Picture
from vision.networks.detector import Detector
from vision.networks.matcher import Matcher
from vision.networks.number_reader import NumberReader
from web.storage.deck_file import open_deck
from web.teaching.kinds import Kind, all_kinds, kind_of
from web.teaching.lesson import Card, Lesson, Photo


class Lessons:
    def __init__(self, detector: Callable[[], Detector]) -> None:
        self._detector = detector
        self._new: Lesson | None = None
        self._edited: dict[Path, Lesson] = {}
        self.lock = threading.Lock()
        """One step at a time: a photo takes seconds, and much memory."""

    @cached_property
    def _numbers(self) -> NumberReader:
        return NumberReader(NUMBERS)

    def _begin(self, kind: Kind) -> Lesson:
        return Lesson(
            kind,
            lambda cards: group_faces(cards, Matcher(MATCHER), self._numbers),
            lambda cards: self._numbers.read_copies(cards),
        )

    def of(self, folder: Path | None) -> Lesson:
        """For the saved deck in `folder`, or for a new one."""
        if folder is None:
            self._new = self._new or self._begin(next(iter(all_kinds().values())))
            return self._new
        deck, lesson = open_deck(folder), self._edited.get(folder)
        if lesson is None or not lesson.can_open(deck):
            lesson = self._edited[folder] = self._begin(kind_of(deck))
        lesson.open(deck, self._cut_out)
        return lesson

    def _cut_out(self, path: Path) -> CutOut:
        """A picture with no card in it shows as a blank, so that it can be left out."""
        try:
            return cut_out(path, self._detector())
        except InputError:
            return CutOut(BLANK, 0)

    def end(self, lesson: Lesson) -> None:
        if lesson is self._new:
            self._new = self._begin(lesson.kind)
        elif lesson.saved.folder:
            self.forget(lesson.saved.folder)

    def forget(self, folder: Path) -> None:
        self._edited.pop(folder, None)

    def add_photo(self, lesson: Lesson, name: str, contents: bytes, pages: Iterable[Picture]) -> Photo:
        id = hashlib.sha256(contents).hexdigest()[:16]
        return lesson.add(id, name, (cut_out_page(page, self._detector()) for page in pages))

    def card(self, id: str) -> Card | None:
        cards = (card for lesson in (self._new, *self._edited.values()) if lesson for card in lesson.cards)
        return next((card for card in cards if card.id == id), None)
