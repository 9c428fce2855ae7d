"""Which names are suggested, and which are asked for, from numbers, drawings and counts."""

import random

import numpy as np
import pytest

from referee.deck import BACK, number_on
from web.teaching.kinds import all_kinds
from web.teaching.naming import Clue, Naming

KINDS = all_kinds()


def whole(kind):
    """Each face as its name, its drawing and its copies."""
    faces = [(BACK, BACK, 1)]
    for it in kind.printed:
        looks = 4 if kind.name in ("uno", "52") and it.copies > 2 and "wild" not in it.printed else 1
        drawing = kind.drawing(it.card) if kind.shares_numbers else it.printed
        faces += [(it.card, drawing, it.copies // looks)] * looks
    return faces


def taught(kind, faces, numbers):
    """The names in the end, and the questions that a parent who knows the cards has answered."""
    likeness = np.array([[a[1] == b[1] for b in faces] for a in faces], float)
    given, questions = {}, 0
    while True:
        clues = [Clue(it[2], numbers[face], given.get(face)) for face, it in enumerate(faces)]
        naming = Naming(kind, clues, likeness)
        if not (choices := next(naming.questions(), None)):
            return [naming.names[face] for face in range(len(faces))], questions
        given |= next(it.names for it in choices if all(faces[f][0] == name for f, name in it.names.items()))
        questions += 1


@pytest.mark.parametrize(("kind", "questions"), [("uno", 2), ("52", 3), ("mogel", 3)])
def test_a_whole_deck_takes_a_few_questions(kind, questions):
    faces = whole(KINDS[kind])
    names = [it[0] for it in faces]
    assert taught(KINDS[kind], faces, [*map(number_on, names)]) == (names, questions)


@pytest.mark.parametrize("kind", KINDS)
def test_unread_numbers_and_missing_cards_never_give_a_wrong_name(kind):
    for seed in range(15):
        rng, faces = random.Random(seed), whole(KINDS[kind])
        faces = rng.sample(faces[1:], len(faces) - 1 - seed % 3) + faces[:1]
        numbers = [number_on(it[0]) if rng.random() < 0.9 else None for it in faces]
        assert taught(KINDS[kind], faces, numbers)[0] == [it[0] for it in faces], seed


@pytest.mark.parametrize(("card", "misread"), [("cockroach", 2), ("moth", 0), ("moth", 4), ("back", 8)])
def test_a_sign_that_is_read_as_a_number_is_put_right(card, misread):
    faces = whole(KINDS["uno"])
    names = [it[0] for it in faces]
    numbers = [*map(number_on, names)]
    numbers[names.index(card)] = misread
    assert taught(KINDS["uno"], faces, numbers)[0] == names
