"""Decks in the data folder: their names, their files, and the table that uses one."""

import random
import shutil
from dataclasses import replace

import pytest

from models import DECKS
from referee.deck import Deck, card_name, read_deck
from referee.errors import InputError
from tests.support.helpers import paired
from vision.decks.learning_reader import BLANK
from vision.decks.reference_pictures import CutOut
from web.live.deck_changes import read_saved_table
from web.storage import deck_writer
from web.storage.deck_writer import DeckPicture, save_deck
from web.storage.decks import DeckStore

LOOK = DeckPicture("5", CutOut(BLANK, 200))


@pytest.fixture
def client(station, server):
    """The saved table has a deck that is being learnt."""
    client = paired(server)
    deck = client.post("/api/decks", json={"kind": "uno", "name": "Uno Jr."}).json["deck"]
    client.post("/api/table", json={"players": ["A", "B", "C"], "deck": deck})
    return client


def test_any_title_is_kept_as_typed_in_a_folder_of_its_own(tmp_path):
    rng, store = random.Random(0), DeckStore(tmp_path)
    scraps = [*"./\\:*?<>|\"'_é🦋 ", "..", "NUL", "Moths", "mogel", "a", "A"]
    typed = ["NUL", "Moths", "..", *("".join(rng.choices(scraps, k=3)) + "." for _ in range(20))]
    for title in map(store.free_title, typed):
        folder = store.new_folder(title)
        save_deck(Deck({"5": 4}, {}, folder, title, learning=True), [])
        assert (folder.parent, card_name(folder.name) != "") == (store.folder, True)
        assert read_deck(store.find(folder.name)).title == title
    assert len(list(store.folder.iterdir())) == len(typed)


def test_a_deck_that_cannot_be_saved_stays_as_it_was(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    before = read_deck(shutil.copytree(DECKS / "moths", tmp_path / "mine"))
    monkeypatch.setattr(deck_writer, "save_cut_out", full)
    with pytest.raises(InputError, match="No space left"):
        save_deck(replace(before, counts={"5": 4}), [LOOK])
    assert (read_deck(before.folder), list(tmp_path.iterdir())) == (before, [before.folder])


def test_the_saved_table_follows_a_renamed_folder_and_misses_a_deleted_one(station, client):
    renamed = station.table.deck.folder.rename(station.decks.folder / "Holiday")
    assert (read_saved_table(station).deck.folder, station.notices) == (renamed, [])
    shutil.rmtree(renamed)
    table = read_saved_table(station)
    assert (table.deck_name, table.setup.players) == ("moths", ("A", "B", "C"))
    assert "Uno Jr, is gone" in station.notices[0]


def test_the_next_game_does_not_swap_a_deleted_deck_silently(station, client):
    folder = station.table.deck.folder
    client.post("/api/games", json={"game": "mbogo"})
    shutil.rmtree(folder)
    assert "no deck Uno Jr any more" in client.post("/api/games", json={"game": "moths"}).json["error"]


def test_during_a_game_its_deck_can_be_renamed_but_not_recounted_or_deleted(station, client):
    game = client.post("/api/start", json={"starter": "3"}).json["game"]
    assert "End that game" in client.post("/api/decks/delete", json={"deck": "Uno Jr"}).json["error"]
    client.post("/api/lesson/save?deck=Uno Jr", json={"name": "Ours"})
    assert (station.table.deck.title, client.get("/api/state").json["game"]) == ("Ours", game)
    client.post("/api/lesson/counts?deck=Uno Jr", json={"counts": {"5": 7}})
    assert "End that game" in client.post("/api/lesson/save?deck=Uno Jr", json={"name": "Ours"}).json["error"]
    assert sum(read_deck(station.table.deck.folder).counts.values()) == 108
