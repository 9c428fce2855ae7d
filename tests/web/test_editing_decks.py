"""The names, counts and pictures of a deck while it is edited."""

import random
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from models import DECKS
from referee.deck import Deck
from tests.support.helpers import paired
from vision.decks.learning_reader import BLANK
from vision.decks.reference_pictures import CutOut
from web.teaching.kinds import find_kind
from web.teaching.lesson import Lesson
from web.teaching.naming import LEFT_OUT

COUNTS = {"1": 9, "2": 8, "3": 7, "moth": 6}
SAVED = Deck(COUNTS, {name: [Path(name)] for name in COUNTS})


@pytest.fixture
def lesson():
    """Every new card is a 2, and looks like the first face that is."""

    def group(cards):
        return [[index for index, card in enumerate(cards) if card is BLANK]]

    lesson = Lesson(find_kind("moths"), group, lambda _: 2)
    lesson.open(SAVED, lambda path: CutOut(BLANK if path.name == "2" else BLANK.copy(), 200))
    return lesson


def rename(lesson, face, name):
    lesson.name({lesson.faces[face].id: name})


def counts(lesson):
    return lesson.counted(lesson.naming().names)


def test_whatever_the_cards_were_called_in_between_the_counts_are_as_entered(lesson):
    rng = random.Random(0)
    lesson.set_counts({"2": 5})
    for _ in range(30):
        for _ in range(5):
            rename(lesson, rng.randrange(4), rng.choice([*COUNTS, "4", "ant", "back", LEFT_OUT]))
        for face in rng.sample(range(4), 4):
            rename(lesson, face, list(COUNTS)[face])
        assert lesson.finished(leave_out=False)[0].counts == COUNTS | {"2": 5}


def test_a_count_stays_with_its_name_and_a_new_name_takes_that_of_its_card(lesson):
    for face, name in [(0, "2"), (1, "1"), (2, LEFT_OUT), (2, "4")]:
        rename(lesson, face, name)
    assert counts(lesson) == {"1": 9, "2": 8, "4": 7, "moth": 6}


def test_a_new_photo_takes_the_place_of_a_picture_that_was_left_out(lesson):
    rename(lesson, 1, LEFT_OUT)
    lesson.add("new", "new.jpg", [([better := CutOut(BLANK, 300)], 0)])
    deck, looks = lesson.finished(leave_out=False)
    assert (deck.counts, [it.cut for it in looks if it.name == "2"]) == (COUNTS, [better])


def test_edits_outlast_a_picture_that_is_learnt_meanwhile(lesson):
    lesson.set_counts({"1": 3})
    grown = replace(SAVED, pictures=SAVED.pictures | {"3": [Path("3"), Path("another")]})
    assert lesson.can_open(grown) and not lesson.can_open(replace(grown, counts=COUNTS | {"3": 1}))
    lesson.open(grown, lambda _: CutOut(BLANK, 200))
    assert (counts(lesson), len(lesson.faces)) == (COUNTS | {"1": 3}, 5)


def test_each_deck_keeps_its_edits_until_it_is_deleted(station, server):
    client = paired(server)
    for name in ("One", "Two"):
        client.post("/api/decks", json={"kind": "uno", "name": name})
    client.post("/api/lesson/counts?deck=One", json={"counts": {"5": 7}})
    assert [client.get(f"/api/lesson?deck={it}").json["counts"]["5"] for it in ("Two", "One")] == [8, 7]
    client.post("/api/decks/delete", json={"deck": "One"})
    client.post("/api/decks", json={"kind": "uno", "name": "One"})
    assert client.get("/api/lesson?deck=One").json["counts"]["5"] == 8


def test_a_deck_of_an_unknown_kind_is_listed_as_damaged(station):
    listing = shutil.copytree(DECKS / "moths", station.decks.folder / "mine") / "deck.toml"
    listing.write_text(f'kind = "unoo"\n{listing.read_text()}')
    assert [it["name"] for it in station.decks.listing() if it["damaged"]] == ["mine"]
